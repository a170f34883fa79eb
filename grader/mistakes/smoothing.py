"""Mistakes in smoothing the tables that were learned from data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from grader.mistakes.asked import Asked, Mistake, numbers, variables_in
from ppl.i18n import N_
from ppl.model.events import Evidence, Likelihood, variables_of
from ppl.model.factor import Factor, Ratios
from ppl.model.features import Words, split_words
from ppl.model.network import Network
from ppl.model.questions import Score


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
        if learned.smoothing and all(map(sum, rows := _rows(network, variable))):
            cells = Ratios.of(Fraction(count, sum(row)) for row in rows for count in row)
            tables[variable] = Factor((*network.parents[variable], variable), cells)
    return replace(network, tables=tuple(tables))


def unsmoothed(asked: Asked) -> Iterator[Mistake]:
    texts, evidence = _smoothed_words(asked), asked.question.evidence
    if not texts and not any(learned.smoothing for learned in asked.network.counts.values()):
        return
    raw = {
        soft: feature._replace(smoothing=Fraction(0)).likelihood(text)
        for soft, (feature, text) in texts.items()
        if all(feature.totals)
    }
    evidence = evidence._replace(likelihoods=tuple(raw.get(soft, soft) for soft in evidence.likelihoods))
    values = numbers(_counted_only(asked.network), asked.question._replace(evidence=evidence))
    yield Mistake("smoothing", values, N_("{value} comes from the counts as they are, with no smoothing."))


def wrong_denominator(asked: Asked) -> Iterator[Mistake]:
    """(count + k) / (total + k·states), with 0, 1 or the number of classes in place of `states`.

    Such rows no longer add up to 1, so the change is put to the engine as soft evidence on the class.
    """
    if not asked.network.counts and not asked.network.features:
        return
    message = N_(
        "{value} comes from smoothing with the wrong denominator. It needs k for each possible value."
    )
    miscounts: list[Callable[[int], int]] = [lambda _classes: 0, lambda _classes: 1, lambda classes: classes]
    observed = variables_in(Evidence(asked.question.evidence.events))
    for miscount in miscounts:
        below = [*_table_changes(asked, observed, miscount), *_word_changes(asked, miscount)]
        above = list(_table_changes(asked, set(variables_of(asked.events[0])) - observed, miscount))
        if not below and not above:
            continue
        values = asked.given(*asked.pieces, *below, *above)
        if above and not isinstance(asked.question, Score):
            factor = asked.weight(*asked.pieces, *below, *above) / asked.weight(*asked.pieces, *below)
            values = tuple(value * factor for value in values)
        yield Mistake("smoothing", values, message)


def _change(parent: int, totals: Iterable[int], right: Fraction, wrong: Fraction, times: int = 1) -> Evidence:
    """What a denominator of total + `wrong`, in place of total + `right`, multiplies each class by."""
    weights = tuple(((total + right) / (total + wrong or right)) ** times for total in totals)
    return Evidence(likelihoods=(Likelihood(parent, weights),))


def _table_changes(asked: Asked, variables: set[int], miscount: Callable[[int], int]) -> Iterator[Evidence]:
    network = asked.network
    for variable in sorted(variables & network.counts.keys()):
        if (k := network.counts[variable].smoothing) and len(network.parents[variable]) == 1:
            totals = list(map(sum, _rows(network, variable)))
            yield _change(
                network.parents[variable][0], totals, k * network.sizes[variable], k * miscount(len(totals))
            )


def _word_changes(asked: Asked, miscount: Callable[[int], int]) -> Iterator[Evidence]:
    for feature, text in _smoothed_words(asked).values():
        k, known = feature.smoothing, sum(word in feature.counts for word in split_words(text))
        wrong = k * miscount(len(feature.totals))
        yield _change(feature.parent, feature.totals, k * len(feature.counts), wrong, known)
