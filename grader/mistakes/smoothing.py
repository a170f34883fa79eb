"""Mistakes in smoothing the tables that were learned from data."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from grader.mistakes.asked import Asked, Mistake, numbers, variables_in
from ppl.i18n import N_
from ppl.model.events import Evidence, Likelihood, variables_of
from ppl.model.factor import Factor, Ratios
from ppl.model.features import Words, split_words
from ppl.model.graph import ancestors
from ppl.model.network import Network
from ppl.model.variable import Variable
from ppl.questions.probability.question import Score

Miscount = Callable[[int], int]  # from the number of classes, what is taken for the number of states


def _rows(network: Network, variable: int) -> list[tuple[int, ...]]:
    counts, size = network.counts[variable].counts, network.sizes[variable]
    return [counts[start : start + size] for start in range(0, len(counts), size)]


def _smoothed_words(asked: Asked) -> dict[Likelihood, tuple[Words, str]]:
    """Each observed text whose feature is smoothed."""
    features = {f.name: f for f in asked.network.features if isinstance(f, Words) and f.smoothing}
    observed = asked.question.evidence.likelihoods
    return {
        s: (features[s.feature[0]], s.feature[1]) for s in observed if s.feature and s.feature[0] in features
    }


@lru_cache(maxsize=64)
def _counted_only(network: Network) -> Network:
    tables = list(network.tables)
    for variable, learned in network.counts.items():
        if learned.smoothing:
            # A row that was never seen can't be counted, and stays uniform.
            rows = [row if any(row) else (1,) * len(row) for row in _rows(network, variable)]
            cells = Ratios.of(Fraction(count, sum(row)) for row in rows for count in row)
            tables[variable] = Factor((*network.parents[variable], variable), cells)
    return replace(network, tables=tuple(tables))


def unsmoothed(asked: Asked) -> Iterator[Mistake]:
    texts, evidence = _smoothed_words(asked), asked.question.evidence
    if not texts and not any(learned.smoothing for learned in asked.network.counts.values()):
        return
    raw = {
        soft: replace(feature, smoothing=Fraction(0)).likelihood(text)
        for soft, (feature, text) in texts.items()
        if all(feature.totals)
    }
    evidence = replace(evidence, likelihoods=tuple(raw.get(soft, soft) for soft in evidence.likelihoods))
    values = numbers(_counted_only(asked.network), replace(asked.question, evidence=evidence))
    yield Mistake("smoothing", values, N_("{value} comes from the counts as they are, with no smoothing."))


def wrong_denominator(asked: Asked) -> Iterator[Mistake]:
    """(count + k) / (total + k·states), with 0, 1 or the number of classes in place of `states`.

    Such rows no longer add up to 1, so the change is put to the engine as soft evidence on the parents.
    """
    network = asked.network
    if not network.counts and not network.features:
        return
    message = N_(
        "{value} comes from smoothing with the wrong denominator. It needs k for each possible value."
    )
    smoothed = {v for v, learned in network.counts.items() if learned.smoothing and network.parents[v]}
    smoothed -= dict(asked.fixed.interventions).keys()
    # The tables behind the evidence stand on both sides of the division, and the others only above it.
    behind = smoothed & ancestors(network.parents, variables_in(asked.question.evidence))
    ahead = (smoothed & ancestors(network.parents, variables_of(asked.events[0]))) - behind
    miscounts: list[Miscount] = [lambda _classes: 0, lambda _classes: 1, lambda classes: classes]
    for miscount in miscounts:
        changed, changes = _reweighted(network, sorted(behind | ahead), miscount)
        below = [*asked.pieces, *(changes[v] for v in sorted(behind)), *_word_changes(asked, miscount)]
        above = [changes[v] for v in sorted(ahead)]
        wrong = replace(asked, network=changed)
        values = wrong.given(*below, *above)
        if above and not isinstance(asked.question, Score):
            factor = wrong.weight(*below, *above) / wrong.weight(*below)
            values = tuple(value * factor for value in values)
        yield Mistake("smoothing", values, message)


def _ratios(totals: Sequence[int], k: Fraction, states: int, miscount: Miscount) -> list[Fraction]:
    """What the wrong denominator multiplies each row by."""
    right, wrong = k * states, k * miscount(len(totals))
    return [(total + right) / (total + wrong or right) for total in totals]


def _reweighted(
    network: Network, learned: Sequence[int], miscount: Miscount
) -> tuple[Network, dict[int, Evidence]]:
    """The network with a new child of each variable's parents, and evidence on it that weighs the rows."""
    variables, parents, tables = list(network.variables), list(network.parents), list(network.tables)
    changes = {}
    for variable in learned:
        totals = list(map(sum, _rows(network, variable)))
        ratios = _ratios(totals, network.counts[variable].smoothing, network.sizes[variable], miscount)
        most, child = max(ratios), len(variables)
        cells = Ratios.of(cell for ratio in ratios for cell in (ratio / most, 1 - ratio / most))
        variables.append(Variable(f"#{child}"))
        parents.append(parents[variable])
        tables.append(Factor((*parents[variable], child), cells))
        changes[variable] = Evidence(likelihoods=(Likelihood(child, (most, Fraction(0))),))
    return replace(network, variables=tuple(variables), parents=tuple(parents), tables=tuple(tables)), changes


def _word_changes(asked: Asked, miscount: Miscount) -> Iterator[Evidence]:
    for feature, text in _smoothed_words(asked).values():
        known = sum(word in feature.counts for word in split_words(text))
        ratios = _ratios(feature.totals, feature.smoothing, len(feature.counts), miscount)
        yield Evidence(likelihoods=(Likelihood(feature.parent, tuple(ratio**known for ratio in ratios)),))
