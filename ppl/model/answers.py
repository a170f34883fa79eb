"""The five shapes of an answer. JSON, text, `expect`, marking and export depend on these alone.

Each has `kind` and `value` as the JSON shows them, with Fractions for numbers. An answer from floating
point is not `exact`. Its Fractions hold a float's digits but have no limit of range, so that 1e-700 is
still a positive number.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import ClassVar, Literal

from ppl.i18n import _
from ppl.model.events import Evidence
from ppl.model.notation import spell_evidence
from ppl.model.table import Table
from ppl.model.variable import Variable

Kind = Literal["number", "distribution", "marginals", "assignment", "utilities", "steps", "boolean", "set"]
Sort = Literal["probability", "count", "amount"]
Named = Fraction | Mapping[str, "Named"] | Sequence["Named"]  # numbers under the names of their states


@dataclass(frozen=True, slots=True)
class Scalar:
    kind: ClassVar[Kind] = "number"

    value: Fraction
    exact: bool = True
    sort: Sort = "amount"


@dataclass(frozen=True, slots=True)
class Tables:
    """One table, but for `marginals` one for each variable, and for `steps` one for each step."""

    kind: Literal["distribution", "utilities", "marginals", "steps"]
    tables: tuple[Table[Fraction], ...]
    variables: Sequence[Variable]  # of the network
    exact: bool = True
    pieces: tuple[Evidence, ...] = ()  # what is seen between the steps

    @property
    def sort(self) -> Sort:
        return "amount" if self.kind == "utilities" else "probability"

    @property
    def table(self) -> Table[Fraction]:
        """The only one, or the last."""
        return self.tables[-1]

    @property
    def value(self) -> Named:
        nested = list(map(self._nested, self.tables))
        if self.kind == "marginals":
            return dict(zip(self.titles(), nested, strict=True))
        return nested if self.kind == "steps" else nested[0]

    def titles(self) -> list[str]:
        """Of each table; empty if it is the only one."""
        if self.kind == "marginals":
            return [self.variables[table.scope[0]].name for table in self.tables]
        if self.kind != "steps":
            return [""]
        seen = (", ".join(spell_evidence(piece, self.variables)) for piece in self.pieces)
        return [_("at first"), *(_("after {evidence}").format(evidence=piece) for piece in seen)]

    def entries(self) -> Iterator[tuple[str, list[tuple[str, Fraction]]]]:
        """Each table's title, and each of its numbers under the states that lead to it."""
        for title, table in zip(self.titles(), self.tables, strict=True):
            labels = map(", ".join, product(*(self.variables[variable].states for variable in table.scope)))
            yield title, list(zip(labels, table.cells, strict=True))

    def _nested(self, table: Table[Fraction]) -> Named:
        cells: Sequence[Named] = table.cells
        for variable in reversed(table.scope):
            size = len(states := self.variables[variable].states)
            cells = [dict(zip(states, cells[n : n + size], strict=True)) for n in range(0, len(cells), size)]
        return cells[0]


@dataclass(frozen=True, slots=True)
class BestStates:
    kind: ClassVar[Kind] = "assignment"

    best: tuple[dict[int, int], ...]  # all that are equally good
    variables: Sequence[Variable]  # of the network
    exact: bool = True
    probability: Fraction | None = None  # of one together with the evidence; None for an action
    more_ties: bool = False  # there are more ties than the limit lets us list

    @property
    def value(self) -> dict[str, str]:
        return self._named(self.best[0])

    @property
    def ties(self) -> list[dict[str, str]]:
        return list(map(self._named, self.best[1:]))

    def _named(self, states: Mapping[int, int]) -> dict[str, str]:
        return {self.variables[v].name: self.variables[v].states[state] for v, state in states.items()}


@dataclass(frozen=True, slots=True)
class Truth:
    kind: ClassVar[Kind] = "boolean"
    exact: ClassVar[bool] = True

    value: bool


@dataclass(frozen=True, slots=True)
class VariableSet:
    kind: ClassVar[Kind] = "set"
    exact: ClassVar[bool] = True

    value: list[str]  # in order. These are names, since a feature has no index


Answer = Scalar | Tables | BestStates | Truth | VariableSet
