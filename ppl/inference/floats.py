"""The float kernel. Nothing underflows: tables are rescaled, and one too wide for that holds logarithms."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

import numpy as np

from ppl.inference.contraction import Array, align, log_sum_product, max_product, sum_product
from ppl.inference.factor_graph import Function, Leaf
from ppl.model.factor import Decimals, Ratios

_RANGE = 1000  # floats keep all their digits between 2^-1000 and 2^1000
_LOGS = math.inf
TIE = 1e-11  # cells this close, relatively, differ only by rounding
_ALL = slice(None)


class FloatTable:
    """The numbers `array * 2**shift`; or if `spread` is infinite, `2**(array + shift)`.

    `spread` bounds, in powers of two, how far from 1 this table can move a product or a sum of products.
    Bounds just add up from step to step, so the cells are looked at only when a bound gets too large.
    """

    __slots__ = ("array", "scope", "shift", "spread")

    def __init__(self, scope: Sequence[int], array: Array, shift: int, spread: float) -> None:
        self.scope, self.array, self.shift, self.spread = scope, array, shift, spread

    @staticmethod
    def load(leaf: Leaf) -> FloatTable:
        table: FloatTable | None = leaf.floats
        if table is not None:
            return table
        cells = leaf.cells
        if isinstance(cells, Function):  # mostly zeros, and quick to make again, so never kept
            array = np.zeros((len(cells.outputs), cells.row))
            array[np.arange(len(array)), cells.outputs] = 1
            return FloatTable(leaf.scope, array.reshape(leaf.shape), 0, math.log2(array.size))
        table = leaf.floats = (
            _from_decimals(leaf, cells) if isinstance(cells, Decimals) else _from_ratios(leaf, cells)
        )
        return table

    def restrict(self, states: Mapping[int, int]) -> FloatTable:
        scope = [variable for variable in self.scope if variable not in states]
        if len(scope) == len(self.scope):
            return self
        index = tuple([states.get(variable, _ALL) for variable in self.scope])
        return FloatTable(scope, self.array[index], self.shift, self.spread)

    @staticmethod
    def contract(
        tables: Sequence[FloatTable], scope: Collection[int], cells: int, maximise: bool
    ) -> FloatTable:
        if not tables:
            return FloatTable((), np.ones(()), 0, 0)
        shift, spread = 0, 0.0
        for table in tables:
            shift += table.shift
            spread += table.spread
        if spread > _RANGE:
            tables = _tightened(tables)
            shift, spread = sum(t.shift for t in tables), sum(t.spread for t in tables)
        if spread > _RANGE:
            kept, logs = log_sum_product(
                [t.logs() for t in tables], [t.scope for t in tables], scope, maximise
            )
            return from_logs(kept, logs, shift)
        arrays, scopes = [table.array for table in tables], [table.scope for table in tables]
        kept, array = (
            max_product(arrays, scopes, scope) if maximise else sum_product(arrays, scopes, scope, cells)
        )
        return FloatTable(kept, array, shift, spread)

    def logs(self) -> Array:
        if self.spread == _LOGS:
            return self.array
        with np.errstate(divide="ignore"):
            return np.log2(self.array)

    def possible(self) -> bool:
        return self.spread == _LOGS or bool(np.count_nonzero(self.array))

    def fractions(self, sizes: Mapping[int, int], normalise: bool = False) -> list[Fraction]:
        array = np.broadcast_to(align(self.array, self.scope, list(sizes)), tuple(sizes.values()))
        if self.spread != _LOGS:
            cells = list(map(Fraction, array.ravel().tolist()))
            total = Fraction(float(array.sum()))
        else:
            cells = list(map(_power_of_two, array.ravel().tolist()))
            total = Fraction(float(np.exp2(array).sum()))
        scale = 1 / total if normalise else Fraction(2) ** self.shift
        return [cell * scale for cell in cells]

    def shares(self) -> list[float]:
        cells: list[float] = (np.exp2(self.array) if self.spread == _LOGS else self.array).ravel().tolist()
        total = sum(cells)
        return [cell / total for cell in cells]

    def best(self) -> list[tuple[int, ...]]:
        top = self.array.max()
        close = top - TIE * max(1, abs(top) / 100) if self.spread == _LOGS else top * (1 - TIE)
        return list(map(tuple, np.argwhere(self.array >= close).tolist()))


def _power_of_two(power: float) -> Fraction:
    if power == -math.inf:
        return Fraction(0)
    whole, part = divmod(power, 1)
    return Fraction(2**part) * Fraction(2) ** int(whole)


def _from_decimals(leaf: Leaf, cells: Decimals) -> FloatTable:
    array = np.asarray(cells.written, dtype=np.float64)
    if cells.row:
        rows = array.reshape(-1, cells.row)
        array = rows / rows.dot(np.ones(cells.row))[:, None]
    return _measured(leaf.scope, array.reshape(leaf.shape), 0)


def _from_ratios(leaf: Leaf, cells: Ratios) -> FloatTable:
    smallest, unit = min(filter(None, cells.numerators), default=1), cells.denominator.bit_length()
    largest = max(cells.numerators).bit_length()
    if unit - smallest.bit_length() < _RANGE > largest - unit:
        return _measured(leaf.scope, np.array(cells.floats()).reshape(leaf.shape), 0)
    logs = np.array([math.log2(cell) if cell else -math.inf for cell in cells.numerators])
    return from_logs(leaf.scope, logs.reshape(leaf.shape) - math.log2(cells.denominator), 0)


def _measured(scope: Sequence[int], array: Array, shift: int) -> FloatTable:
    """The table with its true spread, and centred on 1 if it has drifted far."""
    if array.size <= 64:
        cells = array.ravel().tolist()
        low, high = min(filter(None, cells), default=1.0), max(cells)
    else:
        # Floats sort like their bits, and subtracting 1 sends zero to the far end.
        bits = int((array.view(np.uint64) - np.uint64(1)).min()) + 1
        low, high = float(np.uint64(bits % 2**64).view(np.float64)), float(array.max())
    if not high:
        return FloatTable(scope, array, 0, 0)
    bottom, top = math.log2(low), math.log2(high)
    if abs(centre := int(bottom + top) // 2) > 64:
        array, shift, bottom, top = np.ldexp(array, -centre), shift + centre, bottom - centre, top - centre
    return FloatTable(scope, array, shift, max(-bottom, top + math.log2(array.size)))


def _tightened(tables: Sequence[FloatTable]) -> list[FloatTable]:
    """Replace the loosest bounds by true ones until the product is safe."""
    result = list(tables)
    for place in sorted(range(len(result)), key=lambda place: -result[place].spread):
        table = result[place]
        if table.spread == _LOGS or sum(other.spread for other in result) < _RANGE / 2:
            break
        result[place] = _measured(table.scope, table.array, table.shift)
    return result


def from_logs(scope: Sequence[int], logs: Array, shift: int) -> FloatTable:
    """From base-2 logarithms; back to plain numbers as soon as they fit."""
    top = float(logs.max())
    if top == -math.inf:
        return FloatTable(scope, np.zeros(logs.shape), 0, 0)
    width = top - float(np.where(logs == -math.inf, top, logs).min())
    if width > _RANGE * 0.8:
        return FloatTable(scope, logs - int(top), shift + int(top), _LOGS)
    centre = int(top - width / 2)
    return FloatTable(scope, np.exp2(logs - centre), shift + centre, width / 2 + 1 + math.log2(logs.size))
