"""A question about probabilities, taken apart so that changed forms of it can be put to the engine."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import product

from grader.closeness import gap
from grader.numeric import numbers_of
from ppl import limits
from ppl.inference import Options
from ppl.model.events import And, Event, Evidence, InStates, Not, conjuncts, is_state, variables_of
from ppl.model.network import Network
from ppl.model.notation import spell_event, spell_evidence
from ppl.questions.decisions.question import ExpectedUtility
from ppl.questions.probability.question import Posterior, Probability, Score

Numbers = tuple[Fraction, ...]
Detail = Numbers | Callable[[], str]  # a number for each entry, or text that is spelled only if it is shown
Chance = Posterior | Probability | Score

_BOUNDED = Options(max_work=limits.DIAGNOSIS_WORK)
_NOISE = 10**9  # floats that differ by less than one part in this many are the same


@dataclass(frozen=True, slots=True)
class Mistake:
    """What one mistake gives for each entry of the answer.

    `message` is not yet translated. Its fields are `value`, those of `Asked.notation`, and `details`.
    """

    id: str
    values: Numbers
    message: str
    details: Mapping[str, Detail] | None = None
    context: Evidence | None = None  # the part of the evidence that the student kept as given
    credit: Fraction = Fraction(0)


@lru_cache(maxsize=1024)
def numbers(network: Network, question: Chance | ExpectedUtility) -> Numbers:
    """Kept, since the rules, and the questions of one problem, ask much the same."""
    return numbers_of(question.answer(network, _BOUNDED))


def same(first: Fraction, second: Fraction) -> bool:
    difference, scaled, _one = gap(first, second)
    return abs(difference) * _NOISE <= abs(scaled)


def together(pieces: Iterable[Evidence]) -> Evidence:
    return reduce(Evidence.plus, pieces, Evidence())


def variables_in(evidence: Evidence) -> set[int]:
    return {*variables_of(And(evidence.events)), *(soft.variable for soft in evidence.likelihoods)}


def plain(event: Event, network: Network) -> Event:
    """`not X=a` as the other states of X, so that one event has one form."""
    if isinstance(event, Not) and isinstance(inner := plain(event.event, network), InStates):
        return InStates(inner.variable, frozenset(range(network.sizes[inner.variable])) - inner.states)
    return event


@dataclass(frozen=True, eq=False)
class Asked:
    network: Network
    question: Chance
    values: Numbers  # the key

    @cached_property
    def events(self) -> tuple[Event, ...]:
        """What each entry is the probability of."""
        if not isinstance(self.question, Posterior):
            return (self.question.event,)
        return events_of(self.network, self.question.variables)

    @cached_property
    def pieces(self) -> tuple[Evidence, ...]:
        """Each observation by itself."""
        evidence = self.question.evidence
        hard = [Evidence((event,)) for event in conjuncts(And(evidence.events))]
        observed = [piece for piece in hard if not self._is_decided(piece)]
        return (*observed, *(Evidence(likelihoods=(soft,)) for soft in evidence.likelihoods))

    @cached_property
    def fixed(self) -> Evidence:
        """Interventions and decisions, which set the scene and are not observations."""
        evidence = self.question.evidence
        decided = [event for event in conjuncts(And(evidence.events)) if self._is_decided(Evidence((event,)))]
        return Evidence(tuple(decided), evidence.interventions)

    def _is_decided(self, piece: Evidence) -> bool:
        return bool(self.network.decisions) and variables_in(piece) <= set(self.network.decisions)

    def given(self, *pieces: Evidence) -> Numbers:
        """The answer if these were the only observations."""
        return numbers(self.network, replace(self.question, evidence=together((self.fixed, *pieces))))

    def weight(self, *pieces: Evidence) -> Fraction:
        """The probability of these observations."""
        if not pieces:
            return Fraction(1)
        observed = together(pieces)
        events, likelihoods = observed.events, observed.likelihoods
        if not likelihoods:
            event = events[0] if len(events) == 1 else And(events)
            return numbers(self.network, Probability(event, self.fixed))[0]
        variable = likelihoods[0].variable
        anything = InStates(variable, frozenset(range(self.network.sizes[variable])))
        return numbers(self.network, Score(anything, self.fixed.plus(observed)))[0]

    def differs(self, values: Numbers) -> bool:
        return not all(map(same, values, self.values))

    def spell(self, part: Event | Evidence) -> str:
        if isinstance(part, Evidence):
            return ", ".join(spell_evidence(part, self.network.variables))
        return ", ".join(spell_event(event, self.network.variables) for event in conjuncts(part))

    def notation(self, place: int, context: Evidence | None) -> dict[str, str]:
        """The parts of Bayes' rule for one entry, written out."""
        kept = [piece for piece in self.pieces if context and variables_in(piece) <= variables_in(context)]
        event, known = self.spell(self.events[place]), self.spell(together((self.fixed, *kept)))
        seen = self.spell(together(piece for piece in self.pieces if piece not in kept))
        opposite = self.spell(plain(Not(self.events[place]), self.network))

        def chance(left: str, *right: str) -> str:
            given = ", ".join(filter(None, (*right, known)))
            return f"P({left} | {given})" if given else f"P({left})"

        joint = chance(f"{event}, {seen}" if seen else event)
        return {
            "asked": joint if isinstance(self.question, Score) else chance(event, seen),
            "opposite": chance(opposite, seen),
            "prior": chance(event),
            "likelihood": chance(seen, event),
            "false_alarm": chance(seen, opposite),
            "joint": joint,
            "evidence": chance(seen),
        }


def events_of(network: Network, variables: tuple[int, ...]) -> tuple[Event, ...]:
    """Each way that the variables can be, with the last changing fastest."""
    rows = product(*([is_state(v, state) for state in range(network.sizes[v])] for v in variables))
    return tuple(row[0] if len(row) == 1 else And(row) for row in rows)
