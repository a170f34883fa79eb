"""What the model says of a quantity that a student names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from grader.mistakes.asked import numbers, together, variables_in
from grader.reading.brief import Brief, Quantity
from grader.reading.names import Mention
from ppl.diagnostics import Error
from ppl.model.events import And, Event, Evidence, InStates, conjuncts
from ppl.questions.decisions.question import ExpectedUtility
from ppl.questions.most_probable.question import MostProbable
from ppl.questions.probability.question import Probability, Score

_EVERY_SUBSET = 3  # observations; of more than this, only each one and each beginning are tried


def values_of(brief: Brief, quantity: Quantity, is_symbol: bool, strict: bool) -> Iterator[Fraction]:
    """Its value as written, and then what else it may fairly mean. Nothing, if the model can't say.

    Students leave out evidence that is understood, so the question's evidence may be added to any condition.
    """
    event, evidence = _events(quantity.event, brief), _events(quantity.evidence, brief)
    if not event or evidence is None:
        return
    variables = {part.variable for part in event}
    if not is_symbol and variables != {v for mention in brief.asked.event for v in mention.states}:
        return
    named = variables | {part.variable for part in evidence}
    if named & dict(brief.evidence.interventions).keys():
        return  # the bar may stand for `do`
    with suppress(Error):
        contexts = _contexts(brief, frozenset(named))
        yield from _values(brief, quantity.role, tuple(event), Evidence(tuple(evidence)), contexts, strict)


def _events(mentions: Sequence[Mention], brief: Brief) -> list[InStates] | None:
    """None unless each names some states, and not all, of a variable of its own."""
    sizes = brief.network.sizes
    found = [
        InStates(v, states)
        for m in mentions
        for v, states in m.states.items()
        if v < len(sizes) and len(states) < sizes[v]
    ]
    return found if len({part.variable for part in found}) == len(mentions) else None


@lru_cache(maxsize=4096)
def _contexts(brief: Brief, named: frozenset[int]) -> list[tuple[Evidence, ...]]:
    """The parts of the question's evidence that may be understood: none first, and all last."""
    seen = brief.evidence
    pieces = [Evidence((event,)) for event in conjuncts(And(seen.events))]
    pieces += [Evidence(likelihoods=(soft,)) for soft in seen.likelihoods]
    pieces = [piece for piece in pieces if piece.likelihoods or not variables_in(piece) <= named]
    pieces += [Evidence((), seen.interventions)] * bool(seen.interventions)
    if len(pieces) <= _EVERY_SUBSET:
        return [part for size in range(len(pieces) + 1) for part in combinations(pieces, size)]
    return [
        (),
        *((piece,) for piece in pieces[:20]),
        *(tuple(pieces[:n]) for n in range(2, 20)),
        tuple(pieces),
    ]


def _values(
    brief: Brief,
    role: str,
    parts: tuple[InStates, ...],
    given: Evidence,
    contexts: list[tuple[Evidence, ...]],
    strict: bool,
) -> Iterator[Fraction]:
    network = brief.network
    event: Event = parts[0] if len(parts) == 1 else And(parts)

    def value(question: type[Probability | Score], context: Sequence[Evidence]) -> Fraction:
        return numbers(network, question(event, given.plus(together(context))))[0]

    if (
        role == "eu"
        and len(parts) == 1
        and parts[0].variable in network.decisions
        and len(parts[0].states) == 1
    ):
        for context in reversed(contexts):
            yield numbers(
                network,
                ExpectedUtility(parts[0].variable, min(parts[0].states), given.plus(together(context))),
            )[0]
    elif role in ("chance", "prior", "posterior"):
        yield from (value(Probability, own) for own in (contexts[::-1] if role == "posterior" else contexts))
        if (role != "prior" and isinstance(brief.question, Score | MostProbable)) or (
            not strict and given.events
        ):
            yield value(Score, contexts[-1])
    elif role in ("joint", "likelihood"):
        # Each may be taken over all the evidence, or over what is new since an earlier update.
        for after in reversed(contexts):
            for before in (own for own in contexts if set(own) <= set(after)):
                if score := value(Score, before):
                    yield value(Score, after) / score * (value(Probability, before) if role == "joint" else 1)
        yield value(Score, ())
