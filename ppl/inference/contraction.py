"""Products and sums of arrays whose axes are named by variables."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ppl.inference.plan import SMALL_STEP

Array = NDArray[np.float64]
Scope = Sequence[int]

_BLOCK = 2**16  # cells that stay in the cache


def sum_product(
    arrays: Sequence[Array], scopes: Sequence[Scope], keep: Collection[int], cells: int
) -> tuple[Scope, Array]:
    if cells > SMALL_STEP and len(arrays) == 2:
        return _pair(arrays[0], scopes[0], arrays[1], scopes[1], keep)
    if cells > SMALL_STEP and len(arrays) == 1:
        return _sum(arrays[0], scopes[0], keep)
    return _einsum(arrays, scopes, keep)


def _einsum(arrays: Sequence[Array], scopes: Sequence[Scope], keep: Collection[int]) -> tuple[Scope, Array]:
    labels: dict[int, int] = {}  # einsum has only 52, so each step numbers its own
    operands: list[Any] = []
    for array, scope in zip(arrays, scopes, strict=False):
        operands += array, [labels.setdefault(variable, len(labels)) for variable in scope]
    kept = [variable for variable in labels if variable in keep]
    return kept, np.einsum(*operands, [labels[variable] for variable in kept])


def _fuse(array: Array, scope: Scope, groups: Sequence[Scope]) -> Array:
    """One axis for each group of variables."""
    axes = [[scope.index(variable) for variable in group] for group in groups]
    shape = array.shape
    return array.transpose([axis for group in axes for axis in group]).reshape(
        [math.prod([shape[axis] for axis in group]) for group in axes]
    )


def _sum(array: Array, scope: Scope, keep: Collection[int]) -> tuple[Scope, Array]:
    kept = [variable for variable in scope if variable in keep]
    if len(kept) == len(scope):
        return scope, array
    matrix = _fuse(array, scope, (kept, [variable for variable in scope if variable not in keep]))
    shape = [array.shape[scope.index(variable)] for variable in kept]
    return kept, (matrix @ np.ones(matrix.shape[1])).reshape(shape)


def _pair(a: Array, a_scope: Scope, b: Array, b_scope: Scope, keep: Collection[int]) -> tuple[Scope, Array]:
    """A batch of matrix products. The larger table's order of axes leads, since moving it costs most."""
    a_scope, a = _sum(a, a_scope, {*keep, *b_scope})
    b_scope, b = _sum(b, b_scope, {*keep, *a_scope})
    if a.size < b.size:
        a, a_scope, b, b_scope = b, b_scope, a, a_scope
    batch = [v for v in a_scope if v in b_scope and v in keep]
    summed = [v for v in a_scope if v not in keep]
    left = [v for v in a_scope if v not in b_scope]
    right = [v for v in b_scope if v not in a_scope]
    sizes = dict(zip((*a_scope, *b_scope), a.shape + b.shape, strict=True))
    if summed:
        kept = batch + right + left
        result = _fuse(b, b_scope, (batch, right, summed)) @ _fuse(a, a_scope, (batch, summed, left))
    else:
        kept = batch + right + left
        result = _fuse(b, b_scope, (batch, right, ())) * _fuse(a, a_scope, (batch, (), left))
    return kept, result.reshape([sizes[variable] for variable in kept])


def align(array: Array, scope: Scope, axes: Scope) -> Array:
    """A view with one axis for each of `axes`, of length 1 where the array lacks it."""
    moved = array.transpose([scope.index(variable) for variable in axes if variable in scope])
    return moved[tuple([slice(None) if variable in scope else None for variable in axes])]


def max_product(
    arrays: Sequence[Array], scopes: Sequence[Scope], keep: Collection[int]
) -> tuple[Scope, Array]:
    return _sweep(arrays, scopes, keep, np.multiply, np.maximum)


def log_sum_product(
    arrays: Sequence[Array], scopes: Sequence[Scope], keep: Collection[int], maximise: bool
) -> tuple[Scope, Array]:
    return _sweep(arrays, scopes, keep, np.add, np.maximum if maximise else np.logaddexp2)


def _sweep(
    arrays: Sequence[Array], scopes: Sequence[Scope], keep: Collection[int], times: np.ufunc, plus: np.ufunc
) -> tuple[Scope, Array]:
    """Any semiring, by broadcasting. A large product is made a part at a time and never held whole."""
    sizes: dict[int, int] = {}
    for array, scope in sorted(zip(arrays, scopes, strict=True), key=lambda pair: -pair[0].size):
        sizes.update(zip(scope, array.shape, strict=True))
    kept = [variable for variable in sizes if variable in keep]
    dropped = [variable for variable in sizes if variable not in keep]
    aligned = [align(array, scope, dropped + kept) for array, scope in zip(arrays, scopes, strict=True)]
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
