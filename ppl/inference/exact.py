"""The exact kernel: Python integers over one denominator per table."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import product
from operator import mul

from ppl.inference.factor_graph import InputFactor
from ppl.model.factor import Ratios


class ExactTable:
    __slots__ = ("cells", "denominator", "scope", "shape")

    def __init__(
        self, scope: Sequence[int], shape: Sequence[int], cells: Sequence[int], denominator: int
    ) -> None:
        self.scope, self.shape, self.cells, self.denominator = scope, shape, cells, denominator

    @staticmethod
    def load(leaf: InputFactor) -> ExactTable:
        table: ExactTable | None = leaf.exact
        if table is None:
            cells = leaf.cells.ratios()
            table = leaf.exact = ExactTable(leaf.scope, leaf.shape, cells.numerators, cells.denominator)
        return table

    @staticmethod
    def of(sizes: Mapping[int, int], cells: Sequence[Fraction]) -> ExactTable:
        ratios = Ratios.of(cells)
        return ExactTable(list(sizes), list(sizes.values()), ratios.numerators, ratios.denominator)

    def restrict(self, states: Mapping[int, int]) -> ExactTable:
        free = {v: size for v, size in zip(self.scope, self.shape, strict=True) if v not in states}
        if len(free) == len(self.scope):
            return self
        return ExactTable(list(free), list(free.values()), self._spread(free, states), self.denominator)

    def _spread(self, sizes: Mapping[int, int], states: Mapping[int, int]) -> Sequence[int]:
        """The cell for each assignment of the variables of `sizes`, with the others at `states`."""
        strides, stride, offsets = {}, 1, [0]
        for variable, size in zip(reversed(self.scope), reversed(self.shape), strict=True):
            strides[variable] = stride
            if variable not in sizes:
                offsets[0] += stride * states[variable]
            stride *= size
        for variable, size in sizes.items():
            moves = (
                range(0, size * strides[variable], strides[variable]) if variable in strides else [0] * size
            )
            offsets = [offset + move for offset in offsets for move in moves]
        cells = self.cells
        return [cells[offset] for offset in offsets]

    @staticmethod
    def contract(
        tables: Sequence[ExactTable], scope: Collection[int], cells: int, maximise: bool
    ) -> ExactTable:
        kept: dict[int, int] = {}
        dropped: dict[int, int] = {}
        for table in tables:
            for variable, size in zip(table.scope, table.shape, strict=True):
                (kept if variable in scope else dropped)[variable] = size
        sizes = kept | dropped
        values: Sequence[int] = tables[0]._spread(sizes, {}) if tables else [1]
        for table in tables[1:]:
            values = list(map(mul, values, table._spread(sizes, {})))
        if dropped:
            runs = zip(*[iter(values)] * math.prod(dropped.values()), strict=True)
            values = list(map(max, runs) if maximise else map(sum, runs))
        return ExactTable(list(kept), list(kept.values()), values, math.prod([t.denominator for t in tables]))

    def possible(self) -> bool:
        return any(self.cells)

    def fractions(self, sizes: Mapping[int, int], normalise: bool = False) -> list[Fraction]:
        """The cells, laid out over the variables of `sizes`."""
        cells = self._spread(sizes, {})
        denominator = sum(cells) if normalise else self.denominator
        return [Fraction(cell, denominator) for cell in cells]

    def shares(self) -> list[float]:
        total = sum(self.cells)
        return [cell / total for cell in self.cells]

    def best(self) -> list[tuple[int, ...]]:
        """The assignments of the scope that hold the largest cell."""
        top = max(self.cells)
        rows = product(*map(range, self.shape))
        return [row for row, cell in zip(rows, self.cells, strict=True) if cell == top]
