"""All that reading may know of a question, and what a reading is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Generic, TypeVar

from grader.reading import words
from grader.reading.lexemes import END, lex
from grader.reading.names import Lexicon, Mention, States
from grader.reading.numbers import Spelling, read_typed
from ppl import limits
from ppl.model.answers import Sort
from ppl.model.events import NO_EVIDENCE, And, Event, Evidence, conjuncts, holds, variables_of
from ppl.model.factor import Factor
from ppl.model.network import Network
from ppl.model.variable import Variable
from ppl.questions.averages.question import Expectation
from ppl.questions.base import AnyQuestion
from ppl.questions.decisions.question import (
    ActionUtilities,
    BestAction,
    ExpectedUtility,
    InformationValue,
    MaxUtility,
)
from ppl.questions.most_probable.question import MostProbable
from ppl.questions.probability.question import Marginals, Posterior, Probability, Score, Update

Said = TypeVar("Said", covariant=True)


class Unclear(Exception):
    """An answer can't be read with certainty. The text is the reason, for a person to read."""


@dataclass(frozen=True, slots=True)
class Reading(Generic[Said]):
    """One way to take a passage. It may have several."""

    answer: Said | None  # None where it may be no answer to this question at all
    text: str  # what was taken for the answer; with no answer, the reason
    remote: bool = False  # so unlikely that it only matters if it would earn more


@dataclass(frozen=True, slots=True)
class Quantity:
    """What a number is the value of."""

    role: str  # "chance" for P(…), one of `words.ROLES`, another function's name, or nothing
    event: tuple[Mention, ...] = ()
    evidence: tuple[Mention, ...] = ()


_ROLES: dict[type, str] = {
    **dict.fromkeys((Probability, Posterior, Marginals, Update, MostProbable), "chance"),
    **dict.fromkeys((ExpectedUtility, ActionUtilities, BestAction), "eu"),
    Score: "joint",
    MaxUtility: "meu",
    InformationValue: "vpi",
    Expectation: "e",
}
_lexicon = lru_cache(maxsize=256)(Lexicon)


@dataclass(frozen=True, eq=False)
class Brief:
    network: Network
    question: AnyQuestion | None
    sort: Sort = "amount"
    targets: tuple[int, ...] = ()  # the variables whose states name the entries of the answer
    size: int = 1  # how many numbers are asked for
    text: str = ""  # the question's wording
    story: str = ""  # and its problem's
    language: str = "en"

    @cached_property
    def names(self) -> Lexicon:
        return _lexicon(self.network.variables + tuple(Variable(f.name, ()) for f in self.network.features))

    @cached_property
    def givens(self) -> frozenset[Fraction]:
        return _givens(self.network)

    @cached_property
    def evidence(self) -> Evidence:
        return self.question.all_evidence if self.question else NO_EVIDENCE

    @cached_property
    def asked(self) -> Quantity:
        event = [Mention({target: self.names.every(target)}, True) for target in self.targets]
        if isinstance(self.question, Probability | Score):
            event = self._mentions([self.question.event])
        elif isinstance(self.question, ExpectedUtility):
            event = [Mention({self.question.decision: frozenset((self.question.action,))})]
        seen = self.evidence
        features = {own.name: len(self.network.variables) + n for n, own in enumerate(self.network.features)}
        soft = (features[own.feature[0]] if own.feature else own.variable for own in seen.likelihoods)
        evidence = (
            *self._mentions(seen.events),
            *(Mention({variable: frozenset((state,))}) for variable, state in seen.interventions),
            *(Mention({variable: self.names.every(variable)}, exact=False) for variable in soft),
        )
        return Quantity(_ROLES.get(type(self.question), ""), tuple(event), evidence)

    @cached_property
    def wanted(self) -> States:
        return {variable: states for own in self.asked.event for variable, states in own.states.items()}

    @cached_property
    def observed(self) -> States:
        return {variable: states for own in self.asked.evidence for variable, states in own.states.items()}

    def _mentions(self, events: Sequence[Event]) -> list[Mention]:
        """A part that ties several variables together leaves each of them free."""
        variables, found = self.network.variables, []
        for part in conjuncts(And(tuple(events))):
            for v in (scope := variables_of(part)):
                states = (s for s in self.names.every(v) if len(scope) > 1 or holds(part, variables, {v: s}))
                found.append(Mention({v: frozenset(states)}, exact=len(scope) == 1))
        return found

    @cached_property
    def in_percent(self) -> bool:
        return any(lexeme.word in words.PERCENT for lexeme in lex(self.text))

    @cached_property
    def unit(self) -> int:
        """The power of ten that is stated: "in millions", or "80 million" where the model has 80."""
        lexemes = lex(f"{self.text}\n{self.story}") if self.sort == "amount" else []
        powers, mark = [], "," if self.language == "id" else "."
        for before, lexeme in pairwise([END, *lexemes]):
            digits, word = re.split(r"(?<![^\W\d])(?=[^\W\d]*$)", lexeme.text.casefold(), maxsplit=1)
            number, power = read_typed(digits.strip(), Spelling(mark)), words.SCALES.get(word, 0)
            if power and number and number.value * 10**power in self.givens:
                return 0
            is_stated = before.word in words.IN_UNITS or before.text == "("
            powers += [power] * bool(power and (number.value in self.givens if number else is_stated))
        return powers[0] if powers else 0


@lru_cache(maxsize=1024)
def _givens(network: Network) -> frozenset[Fraction]:
    """The numbers of the model's tables, as far as a sheet could print them."""
    tables = (*network.tables, *(utility.table for utility in network.utilities))
    small = [t for t in tables if isinstance(t, Factor) and len(t.cells.written) <= limits.GIVENS_ROWS]
    return frozenset(abs(cell) for table in small[: limits.GIVENS_ROWS] for cell in table.cells.fractions())
