"""What every form needs: the model, the engine, and how both are written in symbols."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Protocol, TypeVar

from ppl import limits
from ppl.explain.document import Block, Tabular, say
from ppl.explain.formula import (
    Formula,
    Identifier,
    Numeral,
    Sign,
    Symbol,
    applied,
    arithmetic,
    enclosed,
    joined,
    row,
    shortened,
)
from ppl.i18n import _
from ppl.inference.options import Options
from ppl.model.answers import Scalar
from ppl.model.events import And, Comparison, Event, Evidence, InStates, Likelihood, Not, Or, Term, conjuncts
from ppl.model.network import Network
from ppl.model.notation import spell_evidence
from ppl.model.table import Domain
from ppl.model.variable import Variable

States = Mapping[int, int]
Steps = Iterator[Block]
Shape = TypeVar("Shape", covariant=True)

_RELATIONS = {"!=": "≠", "<=": "≤", ">=": "≥"}
_MOST_COLUMNS = 5
_LONGEST_EVIDENCE = 24  # characters; several pieces longer than this are called e


@dataclass(frozen=True, slots=True)
class EvidenceSymbols:
    """Evidence in symbols. What was `fixed` by do() or a decision always stays right of the bar."""

    seen: tuple[Formula, ...]
    fixed: tuple[Formula, ...]
    legend: tuple[Block, ...]  # what e stands for
    letter: str  # P; p for a density; w where undirected factors give weights that do not add up to 1

    @property
    def pieces(self) -> tuple[Formula, ...]:
        return self.seen + self.fixed

    def posterior(self, *arguments: Formula) -> Formula:
        return applied("P", arguments, self.pieces)

    def joint(self, *arguments: Formula) -> Formula:
        return applied(self.letter, arguments + self.seen, self.fixed)

    def prior(self, *arguments: Formula) -> Formula:
        return applied("P", arguments, self.fixed)

    def likelihood(self, *hypothesis: Formula) -> Formula:
        return applied("p" if self.letter == "p" else "P", self.seen, hypothesis + self.fixed)


class Solvable(Protocol[Shape]):
    """A question. Those are defined above this layer."""

    def answer(self, network: Network, options: Options) -> Shape: ...


@dataclass(frozen=True, slots=True)
class Board:
    network: Network
    options: Options
    variables: tuple[Variable, ...]  # the network's, then any helpers of a run
    nested: bool = False  # this working is only a step on the way to something else

    @property
    def method_is_free(self) -> bool:
        """Nobody asked for a certain way of working, so the shortest may be shown."""
        return self.options.prune and not self.options.method and not self.options.order

    def solve(self, question: Solvable[Shape]) -> Shape:
        return question.answer(self.network, replace(self.options, method=None, order=()))

    def value(self, question: Solvable[Scalar]) -> Fraction:
        return self.solve(question).value

    def domain(self, variables: Iterable[int]) -> Domain:
        return Domain.of(variables, self.variables)

    def cells(self, variables: Iterable[int]) -> int:
        return self.domain(variables).count

    def assignments(self, variables: Iterable[int]) -> Iterator[dict[int, int]]:
        return self.domain(variables).assignments()

    def name(self, variable: int) -> Identifier:
        return Identifier(self.variables[variable].name)

    def names(self, variables: Iterable[int]) -> Formula:
        return shortened(map(self.name, variables))

    def state(self, variable: int, state: int) -> Identifier:
        return Identifier(self.variables[variable].states[state])

    def labels(self, variables: Iterable[int], states: States) -> list[Formula]:
        """The first cells of a table's row."""
        return [self.state(variable, states[variable]) for variable in variables]

    def grid(self, scope: Sequence[int], title: Formula, cell: Callable[[States], Formula]) -> Tabular:
        """A table over `scope`, with a column for each state of the last variable if they are few."""
        split = -1 if len(scope) > 1 and self.cells(scope[-1:]) <= _MOST_COLUMNS else len(scope)
        down, across = scope[:split], list(self.assignments(scope[split:]))
        head = (*map(self.name, down), *(self.assigned(column) if column else title for column in across))
        rows = (
            (*self.labels(down, states), *(cell({**states, **column}) for column in across))
            for states in self.assignments(down)
        )
        return Tabular(head, tuple(rows))

    def has(self, variable: int, state: int) -> Formula:
        return row(self.name(variable), Sign("="), self.state(variable, state))

    def mention(self, variables: Iterable[int], states: States) -> list[Formula]:
        """`X=x` where the state is known, else `X`."""
        return [self.has(v, states[v]) if v in states else self.name(v) for v in variables]

    def assigned(self, states: States) -> Formula:
        return shortened(self.mention(states, states))

    def conditional(self, family: Sequence[int], states: States) -> Formula:
        """`P(child | parents)`."""
        *parents, child = self.mention(family, states)
        return applied("P", [child], [shortened(parents)] if parents else [])

    def term(self, term: Term) -> Formula:
        return arithmetic(term, lambda leaf: self.name(leaf.variable), limits.SOLUTION_ITEMS)

    def event(self, event: Event) -> Formula:
        """As the argument of P, where a comma means "and"."""
        return shortened(map(self._event, conjuncts(event)))

    def _event(self, event: Event) -> Formula:
        def operand(part: Event) -> Formula:
            return enclosed("()", [self._event(part)]) if isinstance(part, And | Or) else self._event(part)

        match event:
            case InStates(variable, states) if len(states) == 1:
                return self.has(variable, *states)
            case InStates(variable, states):
                listed = shortened(self.state(variable, state) for state in sorted(states))
                return row(self.name(variable), Sign("∈", spaced=True), enclosed("{}", [listed]))
            case Comparison(left, relation, right):
                return row(self.term(left), Sign(_RELATIONS.get(relation, relation), True), self.term(right))
            case Not(inner):
                return row(Sign("¬"), enclosed("()", [self._event(inner)]))
        return joined("∧" if isinstance(event, And) else "∨", list(map(operand, event.events)))

    def soft(self, soft: Likelihood) -> Formula:
        if not soft.feature:
            weights = enclosed("⟨⟩", [shortened(map(Numeral, soft.weights))])
            return applied("likelihood", [self.name(soft.variable), weights])
        name, value = soft.feature
        text = value if len(value) <= 60 else value[:59] + "…"
        return row(
            Identifier(name), Sign("="), Identifier(f"“{text}”") if soft.exact else Numeral(Fraction(value))
        )

    def given(self, evidence: Evidence, *, spelled_out: bool = False) -> EvidenceSymbols:
        seen: list[Formula] = []
        fixed = [applied("do", [self.has(*setting)]) for setting in evidence.interventions]
        for event in dict.fromkeys(conjuncts(And(evidence.events))):
            chosen = isinstance(event, InStates) and event.variable in self.network.decisions
            (fixed if chosen else seen).append(self._event(event))
        seen += map(self.soft, evidence.likelihoods)
        legend: tuple[Block, ...] = ()
        if seen and not spelled_out and self._is_long(evidence, len(seen)):
            e = Symbol("e")
            legend = (say(_("Write {e} for the evidence: {pieces}."), e=e, pieces=shortened(seen)),)
            seen = [e]
        density = not all(soft.exact for soft in evidence.likelihoods)
        letter = "w" if self.network.potentials else "p" if density else "P"
        return EvidenceSymbols(_at_most_one(seen), _at_most_one(fixed), legend, letter)

    def _is_long(self, evidence: Evidence, pieces: int) -> bool:
        if pieces > 2 or evidence.likelihoods:
            return True
        return len("".join(spell_evidence(Evidence(evidence.events), self.variables))) > _LONGEST_EVIDENCE


def _at_most_one(pieces: list[Formula]) -> tuple[Formula, ...]:
    return (shortened(pieces),) if pieces else ()


def plain_states(events: Iterable[Event]) -> dict[int, int] | None:
    """The states that the events fix, if that is all they say and they agree."""
    states: dict[int, int] = {}
    for event in conjuncts(And(tuple(events))):
        if not isinstance(event, InStates) or len(event.states) != 1:
            return None
        (state,) = event.states
        if states.setdefault(event.variable, state) != state:
            return None
    return states


def event_of(states: States) -> Event:
    return And(Evidence.of(states).events)
