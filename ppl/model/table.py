"""A table over variables, and the one place that knows the order of its cells."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Generic, TypeVar

from ppl.model.variable import Variable

Cell = TypeVar("Cell", covariant=True)


@dataclass(frozen=True, slots=True)
class Domain:
    """The assignments of some variables. They are counted with the last variable changing fastest."""

    scope: tuple[int, ...]
    sizes: tuple[int, ...]

    @classmethod
    def of(cls, scope: Iterable[int], variables: Sequence[Variable]) -> Domain:
        scope = tuple(scope)
        return cls(scope, tuple([len(variables[variable].states) for variable in scope]))

    @property
    def count(self) -> int:
        return math.prod(self.sizes)

    def index(self, states: Mapping[int, int]) -> int:
        """`states` may hold other variables too."""
        index = 0
        for variable, size in zip(self.scope, self.sizes, strict=True):
            index = index * size + states[variable]
        return index

    def states_at(self, index: int) -> dict[int, int]:
        states = dict.fromkeys(self.scope, 0)
        for variable, size in zip(reversed(self.scope), reversed(self.sizes), strict=True):
            index, states[variable] = divmod(index, size)
        return states

    def matching(self, allowed: Iterable[Sequence[int]]) -> list[int]:
        """The indices at which each variable, in turn, has one of the states allowed for it."""
        indices = [0]
        for size, states in zip(self.sizes, allowed, strict=True):
            indices = [index * size + state for index in indices for state in states]
        return indices

    def assignments(self) -> Iterator[dict[int, int]]:
        for states in product(*map(range, self.sizes)):
            yield dict(zip(self.scope, states, strict=True))


@dataclass(frozen=True, slots=True)
class Table(Generic[Cell]):
    domain: Domain
    cells: Sequence[Cell]

    @property
    def scope(self) -> tuple[int, ...]:
        return self.domain.scope

    def at(self, states: Mapping[int, int]) -> Cell:
        return self.cells[self.domain.index(states)]

    def items(self) -> list[tuple[dict[int, int], Cell]]:
        return list(zip(self.domain.assignments(), self.cells, strict=True))
