"""The float kernel. Nothing underflows: tables are rescaled, and one too wide for that holds logarithms."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction

import numpy as np

from ppl.inference.contraction import Array, align, einsum, matmul, sweep
from ppl.inference.factor_graph import Determined, InputFactor
from ppl.inference.plan import SMALL_STEP
from ppl.model.factor import Decimals, Ratios
from ppl.numerals import power_of_two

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
    def load(leaf: InputFactor) -> FloatTable:
        table: FloatTable | None = leaf.floats
        if table is not None:
            return table
        cells = leaf.cells
        if isinstance(cells, Determined):  # mostly zeros, and quick to make again, so never kept
            array = np.zeros((len(cells.outputs), cells.row))
            array[np.arange(len(array)), cells.outputs] = 1
            return FloatTable(leaf.scope, array.reshape(leaf.shape), 0, math.log2(array.size))
        if isinstance(cells, Decimals):
            FloatTable.prepare([leaf])
        else:
            leaf.floats = _from_ratios(leaf, cells)
        return FloatTable.load(leaf)

    @staticmethod
    def prepare(leaves: Iterable[InputFactor | None]) -> None:
        """Load all the tables that were read in bulk, in bulk: one at a time takes five times as long."""
        fresh = [(leaf, leaf.cells) for leaf in leaves if leaf and isinstance(leaf.cells, Decimals)]
        if not fresh:
            return
        flat = np.concatenate([cells.written for _leaf, cells in fresh], dtype=np.float64)
        lengths = np.array([len(cells.written) for _leaf, cells in fresh])
        rows = np.array([cells.row for _leaf, cells in fresh])
        runs = np.where(rows, rows, lengths)
        widths = runs.repeat(lengths // runs)
        totals = np.add.reduceat(
            np.where(rows.repeat(lengths), flat, 0) if not rows.all() else flat, widths.cumsum() - widths
        )
        flat /= np.where(totals, totals, 1).repeat(widths)
        ends = lengths.cumsum()
        lows = np.minimum.reduceat(np.where(flat, flat, 1), ends - lengths)
        highs = np.maximum(np.maximum.reduceat(flat, ends - lengths), 1)
        spreads = np.maximum(-np.log2(lows), np.log2(highs) + np.log2(lengths))
        start = 0
        for (leaf, _cells), end, spread in zip(fresh, ends.tolist(), spreads.tolist(), strict=True):
            array = flat[start:end].reshape(leaf.shape)
            safe = spread <= _RANGE  # otherwise even the table's own sum may overflow
            leaf.floats = (
                FloatTable(leaf.scope, array, 0, spread) if safe else _measured(leaf.scope, array, 0)
            )
            start = end

    def restrict(self, states: Mapping[int, int]) -> FloatTable:
        scope, index = [], []
        for variable in self.scope:
            index.append(state := states.get(variable, _ALL))
            if state is _ALL:
                scope.append(variable)
        return FloatTable(scope, self.array[tuple(index)], self.shift, self.spread)

    @staticmethod
    def contract(
        tables: Sequence[FloatTable], scope: Collection[int], cells: int, maximise: bool
    ) -> FloatTable:
        shift, spread = 0, 0.0
        for table in tables:
            shift += table.shift
            spread += table.spread
        if spread > _RANGE:
            tables = _tightened(tables)
            shift, spread = sum(t.shift for t in tables), sum(t.spread for t in tables)
            if spread > _RANGE:
                logs = [FloatTable(table.scope, table.logs(), 0, _LOGS) for table in tables]
                return from_logs(
                    *sweep(logs, scope, np.add, np.maximum if maximise else np.logaddexp2), shift
                )
        if maximise:
            kept, array = sweep(tables, scope, np.multiply, np.maximum)
        elif cells <= SMALL_STEP or len(tables) > 2:
            kept, array = einsum(tables, scope)
        else:
            kept, array = matmul(tables, scope)
        return FloatTable(kept, array, shift, spread)

    def logs(self) -> Array:
        if self.spread == _LOGS:
            return self.array
        with np.errstate(divide="ignore"):
            return np.log2(self.array)

    def support(self) -> Array:
        """An array that is zero just where the table is."""
        return np.isfinite(self.array) * 1.0 if self.spread == _LOGS else self.array

    def possible(self) -> bool:
        return bool(np.count_nonzero(self.support()))

    def fractions(self, sizes: Mapping[int, int], normalise: bool = False) -> list[Fraction]:
        array = np.broadcast_to(align(self.array, self.scope, list(sizes)), tuple(sizes.values()))
        if self.spread != _LOGS:
            cells = list(map(Fraction, array.ravel().tolist()))
            total = Fraction(float(array.sum()))
        else:
            cells = list(map(_from_log2, array.ravel().tolist()))
            total = _from_log2(float(np.logaddexp2.reduce(array.ravel())))
        scale = 1 / total if normalise else Fraction(2) ** self.shift
        return [cell * scale for cell in cells]

    def shares(self) -> list[float]:
        array = np.exp2(self.array - self.array.max()) if self.spread == _LOGS else self.array
        cells: list[float] = array.ravel().tolist()
        total = sum(cells)
        return [cell / total for cell in cells]

    def best(self) -> list[tuple[int, ...]]:
        top = self.array.max()
        close = top - TIE * max(1, abs(top) / 100) if self.spread == _LOGS else top * (1 - TIE)
        return list(map(tuple, np.argwhere(self.array >= close).tolist()))


def _from_log2(power: float) -> Fraction:
    return Fraction(0) if power == -math.inf else power_of_two(power)


def _from_ratios(leaf: InputFactor, cells: Ratios) -> FloatTable:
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
    if top - bottom > 1.5 * _RANGE:
        return from_logs(scope, FloatTable(scope, array, 0, 0).logs(), shift)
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
