"""The ways in which Bayes' rule itself goes wrong. Each rule yields what it would give, where it applies."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial

from grader.mistakes.asked import Asked, Mistake, Numbers, events_of, numbers, plain, together, variables_in
from ppl import limits
from ppl.i18n import N_
from ppl.model.events import Event, Evidence, InStates, Not, conjuncts, variables_of
from ppl.model.graph import ancestors
from ppl.model.table import Domain
from ppl.questions.probability.question import Posterior, Probability, Score


@dataclass(frozen=True, slots=True)
class Hypotheses:
    """Events of which exactly one holds. The answer's entries are those at `places`."""

    events: tuple[Event, ...]
    places: tuple[int, ...]
    variables: tuple[int, ...] | None  # None if they are just an event and its opposite


@dataclass(frozen=True, slots=True)
class Terms:
    """The numbers of Bayes' rule, for each hypothesis that is possible beforehand."""

    hypotheses: Hypotheses
    context: Evidence
    priors: Numbers
    joints: Numbers
    likelihoods: Numbers
    total: Fraction
    backwards: bool  # the question runs against the arrows, so that Bayes' rule is the way to answer it

    def asked(self, row: Numbers, divisor: Fraction | int | None = None) -> Numbers:
        """The entries that the question asks for."""
        return tuple(row[p] if divisor is None else row[p] / divisor for p in self.hypotheses.places)


def hypotheses_of(asked: Asked) -> Hypotheses:
    if isinstance(asked.question, Posterior):
        return Hypotheses(asked.events, tuple(range(len(asked.events))), asked.question.variables)
    network, event = asked.network, asked.question.event
    parts = [plain(part, network) for part in conjuncts(event)]
    states = {p.variable: min(p.states) for p in parts if isinstance(p, InStates) and len(p.states) == 1}
    if len(states) < len(parts) or math.prod(network.sizes[v] for v in states) > limits.DIAGNOSIS_HYPOTHESES:
        return Hypotheses((event, Not(event)), (0,), None)
    place = Domain.of(states, network.variables).index(states)
    return Hypotheses(events_of(network, tuple(states)), (place,), tuple(states))


def chances(asked: Asked, hypotheses: Hypotheses, *pieces: Evidence) -> Numbers:
    """The probability of each hypothesis, given these observations."""
    evidence = together((asked.fixed, *pieces))
    if hypotheses.variables:
        return numbers(asked.network, Posterior(hypotheses.variables, evidence))
    (chance,) = numbers(asked.network, Probability(hypotheses.events[0], evidence))
    return chance, 1 - chance


@lru_cache(maxsize=1)
def readings(asked: Asked) -> list[Terms]:
    """Bayes' rule over all the evidence and, where some of it lies upstream of the hypothesis, over the rest:
    students take the season as given and turn only the sensor's reading round."""
    if not asked.pieces:
        return []
    network, hypotheses = asked.network, hypotheses_of(asked)
    above = ancestors(network.parents, variables_of(hypotheses.events[0]))
    upstream = [piece for piece in asked.pieces if piece.events and variables_in(piece) <= above]
    some_below = len(upstream) < len(asked.pieces)
    contexts = [[], upstream] if upstream and some_below and not isinstance(asked.question, Score) else [[]]
    backwards = some_below or bool(network.joints)  # a joint table has no direction
    if isinstance(asked.question, Posterior):
        posteriors = asked.values
    elif isinstance(asked.question, Probability) and len(hypotheses.events) == 2:
        posteriors = (asked.values[0], 1 - asked.values[0])[:: -1 if hypotheses.places[0] else 1]
    else:
        posteriors = chances(asked, hypotheses, *asked.pieces)
    found, weight = [], asked.weight(*asked.pieces)
    for context in contexts:
        priors = chances(asked, hypotheses, *context)
        total = weight / asked.weight(*context) if context else weight
        joints = tuple(posterior * total for posterior in posteriors)
        likelihoods = tuple(j / p if p else p for j, p in zip(joints, priors, strict=True))
        found.append(Terms(hypotheses, together(context), priors, joints, likelihoods, total, backwards))
    return found


def _posteriors(asked: Asked) -> list[Terms]:
    return [] if isinstance(asked.question, Score) else readings(asked)


def _by_bayes(found: list[Terms]) -> list[Terms]:
    """Nobody misuses Bayes' rule on the way from a cause to its effect."""
    return [terms for terms in found if terms.backwards]


def inverse(asked: Asked) -> Iterator[Mistake]:
    message = N_("{value} is {likelihood}, but the question asks for {asked}: the two sides are swapped.")
    for terms in _posteriors(asked):
        yield Mistake("inverse", terms.asked(terms.likelihoods), message, context=terms.context)


def unnormalised(asked: Asked) -> Iterator[Mistake]:
    message = N_("{value} is {joint}. It still has to be divided by {evidence}.")
    for terms in _posteriors(asked):
        yield Mistake("unnormalised", terms.asked(terms.joints), message, context=terms.context)


def prior(asked: Asked) -> Iterator[Mistake]:
    message = N_("{value} is the prior {prior}: the evidence was not used.")
    for terms in readings(asked)[:1]:
        yield Mistake("prior", terms.asked(terms.priors), message)


def base_rate(asked: Asked) -> Iterator[Mistake]:
    message = N_("{value} comes from the likelihoods alone: the prior {prior} = {weight} was left out.")
    for terms in _by_bayes(readings(asked)):
        divisor = 1 if isinstance(asked.question, Score) else sum(terms.likelihoods)
        details = {"weight": terms.asked(terms.priors)}
        yield Mistake("base-rate", terms.asked(terms.likelihoods, divisor), message, details, terms.context)


def complement(asked: Asked) -> Iterator[Mistake]:
    if len(asked.values) <= 2 and not isinstance(asked.question, Score):
        message = N_("{value} is {opposite}, the complement of {asked}.")
        yield Mistake("complement", tuple(1 - value for value in asked.values), message)


def _totals(
    priors: Numbers, likelihoods: Numbers, total: Fraction, own: int
) -> Iterator[tuple[Fraction, list[int]]]:
    """Each wrong total, and the terms in it that lack their prior: one, all but `own`, or all."""
    places = [place for place, chance in enumerate(likelihoods) if chance and priors[place] != 1]
    choices = [[place] for place in places] if len(places) <= limits.DIAGNOSIS_PIECES else []
    choices += [bare for bare in ([place for place in places if place != own], places) if len(bare) > 1]
    excess = {place: likelihoods[place] * (1 - priors[place]) for place in places}
    for bare in choices:
        yield sum((excess[place] for place in bare), total), bare


def denominator(asked: Asked) -> Iterator[Mistake]:
    message = N_("{value} comes from a total {evidence} in which the prior is missing for {terms}.")
    for terms in _by_bayes(_posteriors(asked)):
        events, places = terms.hypotheses.events, terms.hypotheses.places
        for total, bare in _totals(terms.priors, terms.likelihoods, terms.total, places[0]):
            details = {"terms": partial(_spell_some, asked, events, bare)}
            yield Mistake("denominator", terms.asked(terms.joints, total), message, details, terms.context)


def total_probability(asked: Asked) -> Iterator[Mistake]:
    """The same slip where the question asks for the total itself, of a variable with one parent."""
    network, question = asked.network, asked.question
    if not isinstance(question, Probability) or asked.pieces or asked.fixed.interventions:
        return
    variable, *others = variables_of(question.event) or (None,)
    if variable is None or others or len(parents := network.parents[variable]) != 1:
        return
    if network.sizes[parents[0]] > limits.DIAGNOSIS_PIECES or parents[0] in network.decisions:
        return
    priors = numbers(network, Posterior(parents, asked.fixed))
    posteriors = numbers(network, Posterior(parents, asked.fixed.given(question.event)))
    likelihoods = tuple(q * asked.values[0] / p if p else p for q, p in zip(posteriors, priors, strict=True))
    message = N_("{value} is a total {asked} in which the prior is missing for {terms}.")
    for total, bare in _totals(priors, likelihoods, asked.values[0], 0):
        if total < 1:
            details = {"terms": partial(_spell_some, asked, events_of(network, parents), bare)}
            yield Mistake("denominator", (total,), message, details)


def _spell_some(asked: Asked, events: tuple[Event, ...], places: list[int]) -> str:
    return "; ".join(asked.spell(events[place]) for place in places[:3]) + "; …" * (len(places) > 3)


def evidence(asked: Asked) -> Iterator[Mistake]:
    message = N_("{value} is {evidence}, the probability of the evidence, but the question asks for {asked}.")
    for terms in readings(asked) if len(asked.values) <= 2 else ():
        yield Mistake("evidence", (terms.total,) * len(asked.values), message, context=terms.context)


def subtraction(asked: Asked) -> Iterator[Mistake]:
    message = N_(
        "{value} is {likelihood} − {false_alarm} = {hit} − {miss}. Bayes' rule divides; it does not subtract."
    )
    for terms in _by_bayes(_posteriors(asked)) if len(asked.values) <= 2 else ():
        pairs = list(zip(terms.asked(terms.joints), terms.asked(terms.priors), strict=True))
        if all(0 < weight < 1 for _joint, weight in pairs):
            hits = terms.asked(terms.likelihoods)
            misses = tuple((terms.total - joint) / (1 - weight) for joint, weight in pairs)
            values = tuple(hit - miss for hit, miss in zip(hits, misses, strict=True))
            if max(values) > 0:
                yield Mistake("subtraction", values, message, {"hit": hits, "miss": misses}, terms.context)
