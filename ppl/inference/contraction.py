"""Products and sums of arrays whose axes are named by variables."""

from __future__ import annotations

import math
import threading
from collections.abc import Collection, Sequence
from functools import cache
from itertools import product
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Scope = Sequence[int]
_Axes = dict[int, int]  # variable -> size

_BLOCK = 2**16  # cells that stay in the cache
_TINY_MATRICES = 400  # multiplications in one product
_THREADED = 200_000  # multiplications from which BLAS would start threads
_blas_turn = threading.Lock()  # the number of threads is set for the whole process


class Named(Protocol):
    scope: Scope
    array: Array


def einsum(tables: Sequence[Named], keep: Collection[int]) -> tuple[Scope, Array]:
    """For small tables, where only the number of calls counts."""
    labels: dict[int, int] = {}  # einsum has only 52, so each step numbers its own
    operands: list[Any] = []
    kept, output = [], []
    for table in tables:
        own = []
        for variable in table.scope:
            if variable not in labels:
                if variable in keep:
                    kept.append(variable)
                    output.append(len(labels))
                labels[variable] = len(labels)
            own.append(labels[variable])
        operands += table.array, own
    return kept, np.einsum(*operands, output) if operands else np.ones(())


def matmul(tables: Sequence[Named], keep: Collection[int]) -> tuple[Scope, Array]:
    """For one or two large tables: a batch of matrix products."""
    if len(tables) == 1:
        return _sum(tables[0].array, tables[0].scope, keep)
    large, small = tables if tables[0].array.size >= tables[1].array.size else tables[::-1]
    a_scope, a = _sum(large.array, large.scope, {*keep, *small.scope})
    b_scope, b = _sum(small.array, small.scope, {*keep, *a_scope})
    # The larger table's order of axes leads, since moving it costs most.
    batch, summed, left = _Axes(), _Axes(), _Axes()
    for variable, size in zip(a_scope, a.shape, strict=True):
        (left if variable not in b_scope else batch if variable in keep else summed)[variable] = size
    right = {
        variable: size for variable, size in zip(b_scope, b.shape, strict=True) if variable not in a_scope
    }
    repeats = math.prod(batch.values())
    if repeats >= 8 and a.size * math.prod(right.values()) <= _TINY_MATRICES * repeats:
        # A call to BLAS for each would cost far more than its product, so the batch is the inner loop.
        a = np.ascontiguousarray(_fuse(a, a_scope, summed, left, batch))
        b = np.ascontiguousarray(_fuse(b, b_scope, right, summed, batch))
        kept, result = right | left | batch, np.einsum("rsb,slb->rlb", b, a)
    else:
        if summed and a_scope[-1] in summed:  # BLAS takes a transposed matrix as it lies
            a = _fuse(a, a_scope, batch, left, summed).swapaxes(1, 2)
        else:
            a = _fuse(a, a_scope, batch, summed, left)
        b = _fuse(b, b_scope, batch, right, summed)
        kept, result = batch | right | left, _times(b, a) if summed else b * a
    return list(kept), result.reshape(tuple(kept.values()))


def _times(a: Array, b: Array) -> Array:
    """On one thread. These products wait on memory, so more gain little, and on a busy machine lose 5×."""
    if math.prod(a.shape[-2:]) * (b.shape[-1] if b.ndim > 1 else 1) < _THREADED:
        return a @ b
    with _blas_turn, _blas().limit(limits=1, user_api="blas"):
        return a @ b


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _fuse(array: Array, scope: Scope, *groups: _Axes) -> Array:
    """One axis for each group of variables."""
    axes: list[int] = []
    shape = []
    for group in groups:
        axes += map(scope.index, group)
        shape.append(math.prod(group.values()))
    return array.transpose(axes).reshape(shape)


def _sum(array: Array, scope: Scope, keep: Collection[int]) -> tuple[Scope, Array]:
    if all(map(keep.__contains__, scope)):
        return scope, array
    kept, summed = _Axes(), _Axes()
    for variable, size in zip(scope, array.shape, strict=True):
        (kept if variable in keep else summed)[variable] = size
    matrix = _fuse(array, scope, summed, kept).T if scope[-1] in kept else _fuse(array, scope, kept, summed)
    return list(kept), _times(matrix, np.ones(matrix.shape[1])).reshape(tuple(kept.values()))


def align(array: Array, scope: Scope, axes: Scope) -> Array:
    """A view with one axis for each of `axes`, of length 1 where the array lacks it."""
    moved = array.transpose([scope.index(variable) for variable in axes if variable in scope])
    return moved[tuple([slice(None) if variable in scope else None for variable in axes])]


def sweep(
    tables: Sequence[Named], keep: Collection[int], times: np.ufunc, plus: np.ufunc
) -> tuple[Scope, Array]:
    """Any semiring, by broadcasting. A large product is made a part at a time and never held whole."""
    sizes = _Axes()
    for table in sorted(tables, key=lambda table: -table.array.size):
        sizes.update(zip(table.scope, table.array.shape, strict=True))
    kept = [variable for variable in sizes if variable in keep]
    dropped = [variable for variable in sizes if variable not in keep]
    aligned = [align(table.array, table.scope, dropped + kept) for table in tables]
    looped, cells = 0, math.prod(sizes.values())
    while looped < len(dropped) and cells > _BLOCK:
        cells //= sizes[dropped[looped]]
        looped += 1
    result: Any = None
    for states in product(*[range(sizes[variable]) for variable in dropped[:looped]]):
        part: Any = None
        for array in aligned:
            piece = array[tuple([state % size for state, size in zip(states, array.shape, strict=False)])]
            part = piece if part is None else times(part, piece)
        if looped < len(dropped):
            part = plus.reduce(part.reshape(-1, *part.shape[len(dropped) - looped :]))
        result = part if result is None else plus(result, part)
    return kept, result
