"""A network as plain factors, with what every query needs worked out once."""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ppl import limits
from ppl.diagnostics import LimitError
from ppl.i18n import _
from ppl.model.factor import Decimals, Ratios
from ppl.model.network import Network
from ppl.model.variable import Variable
from ppl.numerals import format_count

Origin = Literal["table", "potential", "event", "likelihood"]


@dataclass(frozen=True, slots=True)
class Determined:
    """A table of ones and zeros, kept as the one possible state of each row."""

    outputs: Sequence[int]
    row: int

    def ratios(self) -> Ratios:
        cells = [0] * (len(self.outputs) * self.row)
        for row, state in enumerate(self.outputs):
            cells[row * self.row + state] = 1
        return Ratios(cells)


class InputFactor:
    """A factor as the kernels take it. What they derive from it is kept here, and never changes."""

    __slots__ = ("_zeros", "cells", "exact", "floats", "origin", "scope", "shape")

    def __init__(
        self,
        scope: tuple[int, ...],
        sizes: Sequence[int],
        cells: Ratios | Decimals | Determined,
        origin: Origin,
    ) -> None:
        self.scope, self.cells, self.origin = scope, cells, origin
        self.shape = tuple([sizes[variable] for variable in scope])
        if 1 in self.shape:  # such an axis says nothing, and numpy has few to spare
            self.scope = tuple(variable for variable in scope if sizes[variable] > 1)
            self.shape = tuple(size for size in self.shape if size > 1)
        self.exact: Any = None
        self.floats: Any = None
        self._zeros: dict[tuple[int, int], bool] = {}

    def has_zero(self, start: int = 0, step: int = 1) -> bool:
        """Whether there is a zero in the table, or with a state and a row length, in that state's column."""
        if isinstance(self.cells, Determined):
            return True
        if (start, step) not in self._zeros:
            self._zeros[start, step] = 0 in self.cells.written[start::step]
        return self._zeros[start, step]


class FactorGraph:
    """The network's variables, then helpers. It changes only while it is being built."""

    def __init__(self, network: Network) -> None:
        self.variables = list(network.variables)
        self.sizes = list(network.sizes)
        self.stated = len(self.sizes)  # how many are the network's own
        self.parents: list[tuple[int, ...]] = [()] * self.stated
        self.children: list[Sequence[int]] = [()] * self.stated
        self.tables: list[InputFactor | None] = [None] * self.stated
        self.potentials: list[InputFactor] = []
        self.decisions = frozenset(network.decisions)
        self.bare: frozenset[int] = frozenset()  # variables that nothing gives numbers
        self.shared: dict[str, Any] = {}  # what was prepared for this graph and all its copies

    def copy(self) -> FactorGraph:
        twin = copy.copy(self)
        for name in ("variables", "sizes", "parents", "children", "tables", "potentials"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def add_variable(self, variable: Variable) -> int:
        self.variables.append(variable)
        self.sizes.append(len(variable.states))
        self.parents.append(())
        self.children.append(())
        self.tables.append(None)
        return len(self.sizes) - 1

    def set_table(self, child: int, parents: tuple[int, ...], cells: Ratios | Decimals | Determined) -> None:
        self.parents[child] = parents
        self.tables[child] = InputFactor((*parents, child), self.sizes, cells, "table")
        for parent in parents:
            self.children[parent] = (*self.children[parent], child)

    def add_potential(self, scope: tuple[int, ...], cells: Ratios | Decimals, origin: Origin) -> None:
        self.potentials.append(InputFactor(scope, self.sizes, cells, origin))

    def cells(self, scope: Sequence[int]) -> int:
        return math.prod([self.sizes[variable] for variable in scope])


def check_table_size(cells: int) -> None:
    if cells > limits.TABLE_CELLS:
        message = _("this needs a table of more than {limit} cells").format(
            limit=format_count(limits.TABLE_CELLS)
        )
        raise LimitError.of("table-too-large", message, help=_("use fewer variables or fewer states"))
