"""Mistakes in putting several observations or events together."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sized
from fractions import Fraction
from functools import partial

from grader.mistakes.asked import Asked, Detail, Mistake, numbers
from grader.mistakes.bayes import chances, readings
from ppl import limits
from ppl.i18n import N_
from ppl.model.events import And, Or, conjuncts, variables_of
from ppl.questions.probability.question import Posterior, Probability, Score


def _several(items: Sized) -> bool:
    return 2 <= len(items) <= limits.DIAGNOSIS_PIECES


def dropped_evidence(asked: Asked) -> Iterator[Mistake]:
    message = N_("{value} is what comes out when the observation {piece} is left out.")
    for place, piece in enumerate(asked.pieces if _several(asked.pieces) else ()):
        rest = asked.pieces[:place] + asked.pieces[place + 1 :]
        if isinstance(asked.question, Score):
            values = asked.given(*rest)
        else:
            terms = readings(asked)[0]
            values = terms.asked(chances(asked, terms.hypotheses, *rest))
        yield Mistake("dropped-evidence", values, message, {"piece": partial(asked.spell, piece)})


def multiplied_events(asked: Asked) -> Iterator[Mistake]:
    message = N_(
        "{value} comes from multiplying probabilities as if the events were independent. They are not."
    )
    if isinstance(asked.question, Posterior) and len(asked.question.variables) < 2:
        return
    if isinstance(asked.question, Score):
        values = [terms.asked(terms.priors)[0] * terms.total for terms in readings(asked)]
    else:
        evidence = asked.question.evidence
        values = [
            math.prod(
                (numbers(asked.network, Probability(part, evidence))[0] for part in parts), start=Fraction(1)
            )
            for event in asked.events
            if _several(parts := list(conjuncts(event)))
        ]
    if values:
        yield Mistake("independence", tuple(values), message)


def added_events(asked: Asked) -> Iterator[Mistake]:
    question = asked.question
    if (
        isinstance(question, Probability)
        and isinstance(question.event, Or)
        and _several(question.event.events)
    ):
        each = [numbers(asked.network, Probability(e, question.evidence))[0] for e in question.event.events]
        message = N_("{value} is the sum of the probabilities, which counts the overlap of the events twice.")
        yield Mistake("independence", (sum(each, Fraction(0)),), message)
        message = N_(
            "{value} takes the overlap to be a product, as if the events were independent. They are not."
        )
        yield Mistake("independence", (1 - math.prod((1 - p for p in each), start=Fraction(1)),), message)


def multiplied_evidence(asked: Asked) -> Iterator[Mistake]:
    if not _several(asked.pieces):
        return
    terms, is_score = readings(asked)[0], isinstance(asked.question, Score)
    weights = [asked.weight(piece) for piece in asked.pieces]
    if not is_score and not any(piece.likelihoods for piece in asked.pieces):
        message = N_(
            "{value} comes from taking {evidence} as a product, but the observations are not independent."
        )
        yield Mistake("independence", terms.asked(terms.joints, math.prod(weights)), message)
    scores = terms.priors
    for piece, weight in zip(asked.pieces, weights, strict=True):
        rows = zip(scores, chances(asked, terms.hypotheses, piece), terms.priors, strict=True)
        scores = tuple(score * after * weight / before if before else before for score, after, before in rows)
    message = N_(
        "{value} comes from taking {likelihood} as a product, but the observations are not independent there."
    )
    yield Mistake("independence", terms.asked(scores, 1 if is_score else sum(scores)), message)


def unweighted_joint(asked: Asked) -> Iterator[Mistake]:
    """A score written as a joint, P(Spam, diskon, gratis), without its prior."""
    question, network = asked.question, asked.network
    if not isinstance(question, Probability) or not isinstance(question.event, And) or asked.pieces:
        return
    parts = list(conjuncts(question.event))
    roots = [part for part in parts if not any(network.parents[v] for v in variables_of(part))]
    if len(roots) == 1 and (weight := numbers(network, Probability(roots[0], asked.fixed))[0]):
        message = N_("{value} comes from the likelihoods alone: the prior P({root}) = {weight} was left out.")
        details: dict[str, Detail] = {"root": partial(asked.spell, roots[0]), "weight": (weight,)}
        yield Mistake("base-rate", (asked.values[0] / weight,), message, details)
