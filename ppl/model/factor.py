"""Tables of numbers over variables. Cells are flat, with the scope's last variable changing fastest."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Ratios:
    """Exact cells: integers over one denominator, far quicker than a Fraction each."""

    numerators: Sequence[int]
    denominator: int = 1

    @property
    def written(self) -> Sequence[int]:
        """As `Decimals` has it: a number for each cell, which is 0 only where the cell is."""
        return self.numerators

    @classmethod
    def of(cls, values: Iterable[Fraction | int]) -> Ratios:
        pairs = [value.as_integer_ratio() for value in values]
        denominator = math.lcm(*{below for _, below in pairs})
        return cls(tuple(above * (denominator // below) for above, below in pairs), denominator)

    def ratios(self) -> Ratios:
        return self

    def fractions(self) -> list[Fraction]:
        return [Fraction(above, self.denominator) for above in self.numerators]

    def floats(self) -> list[float]:
        return [above / self.denominator for above in self.numerators]


@dataclass(frozen=True, slots=True)
class Decimals:
    """Cells read in bulk, as they were written. Each float stands for its shortest decimal.

    If `row` is not 0, each run of that many cells is a distribution, to be divided by its sum.
    """

    written: Sequence[float] | NDArray[np.float64]
    row: int = 0

    def ratios(self) -> Ratios:
        return Ratios.of(self.fractions())

    def fractions(self) -> list[Fraction]:
        cells = [Fraction(repr(float(cell))) for cell in self.written]
        if self.row:
            for start in range(0, len(cells), self.row):
                row = cells[start : start + self.row]
                if (total := sum(row)) != 1:
                    cells[start : start + self.row] = [cell / total for cell in row]
        return cells

    def floats(self) -> list[float]:
        cells = list(map(float, self.written))
        if self.row:
            for start in range(0, len(cells), self.row):
                row = cells[start : start + self.row]
                if abs((total := math.fsum(row)) - 1) > 1e-15:
                    cells[start : start + self.row] = [cell / total for cell in row]
        return cells


@dataclass(frozen=True, slots=True)
class Factor:
    """As a variable's table, the scope is its parents and then itself, so each row is a distribution."""

    scope: tuple[int, ...]
    cells: Ratios | Decimals
