"""Events, arithmetic over variables, and evidence. Long sums and lists are flat, never nested."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from ppl.model.arithmetic import Arithmetic, evaluate, leaves
from ppl.model.variable import Variable

Relation = Literal["=", "!=", "<", "<=", ">", ">="]
RELATIONS: dict[Relation, Callable[[Fraction, Fraction], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True, slots=True)
class ValueOf:
    """The number that an integer-state variable takes."""

    variable: int


Term = Fraction | ValueOf | Arithmetic


@dataclass(frozen=True, slots=True)
class InStates:
    """`X = a`, `X != a` and `X in {a, b}`."""

    variable: int
    states: frozenset[int]


@dataclass(frozen=True, slots=True)
class Comparison:
    left: Term
    relation: Relation
    right: Term


@dataclass(frozen=True, slots=True)
class Not:
    event: Event


@dataclass(frozen=True, slots=True)
class And:
    events: tuple[Event, ...]


@dataclass(frozen=True, slots=True)
class Or:
    events: tuple[Event, ...]


Event = InStates | Comparison | Not | And | Or


@dataclass(frozen=True, slots=True)
class Likelihood:
    """Soft evidence: a weight for each state. An observed Gaussian or word feature is one on its class."""

    variable: int
    weights: tuple[Fraction, ...]
    exact: bool = True  # False for densities, whose weights only hold a float's digits
    feature: tuple[str, str] | None = None  # the feature's name and the value observed


@dataclass(frozen=True, slots=True)
class Evidence:
    events: tuple[Event, ...] = ()
    interventions: tuple[tuple[int, int], ...] = ()  # do(variable = state)
    likelihoods: tuple[Likelihood, ...] = ()

    @classmethod
    def of(cls, observed: Mapping[int, int]) -> Evidence:
        return cls(tuple(is_state(variable, state) for variable, state in observed.items()))

    def plus(self, other: Evidence) -> Evidence:
        return Evidence(
            self.events + other.events,
            self.interventions + other.interventions,
            self.likelihoods + other.likelihoods,
        )

    def given(self, *events: Event) -> Evidence:
        return replace(self, events=self.events + events)

    def observed(self) -> dict[int, int]:
        """The variables that the evidence plainly fixes, and their states."""
        fixed = dict(self.interventions)
        for event in conjuncts(And(self.events)):
            if isinstance(event, InStates) and len(event.states) == 1:
                (fixed[event.variable],) = event.states
        return fixed


NO_EVIDENCE = Evidence()


def is_state(variable: int, state: int) -> InStates:
    return InStates(variable, frozenset((state,)))


def conjuncts(event: Event) -> Iterator[Event]:
    if isinstance(event, And):
        for part in event.events:
            yield from conjuncts(part)
    else:
        yield event


def variables_of(item: Event | Term) -> tuple[int, ...]:
    """The variables that an event or term mentions, once each, in order."""
    parts: Sequence[Event | Term]
    if isinstance(item, InStates | ValueOf):
        return (item.variable,)
    if isinstance(item, Comparison):
        parts = (item.left, item.right)
    elif isinstance(item, Not):
        parts = (item.event,)
    elif isinstance(item, And | Or):
        parts = item.events
    else:
        parts = list(leaves(item))
    return tuple(dict.fromkeys(variable for part in parts for variable in variables_of(part)))


def value_of(term: Term, variables: Sequence[Variable], states: Mapping[int, int]) -> Fraction:
    return evaluate(term, lambda leaf: Fraction(int(variables[leaf.variable].states[states[leaf.variable]])))


def holds(event: Event, variables: Sequence[Variable], states: Mapping[int, int]) -> bool:
    if isinstance(event, InStates):
        return states[event.variable] in event.states
    if isinstance(event, Comparison):
        left, right = (value_of(side, variables, states) for side in (event.left, event.right))
        return RELATIONS[event.relation](left, right)
    if isinstance(event, Not):
        return not holds(event.event, variables, states)
    combine = all if isinstance(event, And) else any
    return combine(holds(part, variables, states) for part in event.events)
