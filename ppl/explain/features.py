"""The likelihoods of Gaussian and word features."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from ppl import limits
from ppl.explain.board import Board, Steps
from ppl.explain.document import Cell, Tabular, equation, say
from ppl.explain.formula import (
    PI,
    Formula,
    Function,
    Identifier,
    Negative,
    Numeral,
    Power,
    Ratio,
    Symbol,
    applied,
    beside,
    count,
    decimal,
    minus,
    shortened,
    times,
)
from ppl.explain.tables import smoothed
from ppl.i18n import _
from ppl.model.events import Likelihood
from ppl.model.features import Gaussian, Words, split_words

_TWO = count(2)
_MEAN, _VARIANCE = Symbol("μ"), Power(Symbol("σ"), _TWO)


def feature_likelihoods(board: Board, likelihoods: Sequence[Likelihood], classes: Sequence[int]) -> Steps:
    """How each observed feature gets its weight in each of these classes."""
    features = {feature.name: feature for feature in board.network.features}
    observed = [(features[soft.feature[0]], soft.feature[1], soft) for soft in likelihoods if soft.feature]
    if len(observed) * len(classes) > limits.SOLUTION_ROWS:
        return
    gaussians = [(f, Fraction(value), soft) for f, value, soft in observed if isinstance(f, Gaussian)]
    if gaussians:
        yield from _densities(board, gaussians, classes)
    for feature, text, soft in observed:
        if isinstance(feature, Words):
            yield from _words(board, feature, text, soft, classes)


def feature_symbol(board: Board, soft: Likelihood, condition: Formula) -> Formula:
    """A density gets a small p."""
    assert soft.feature
    return (
        applied("P", [Identifier(soft.feature[0])], [condition])
        if soft.exact
        else applied("p", [board.soft(soft)], [condition])
    )


def _densities(
    board: Board, observed: Sequence[tuple[Gaussian, Fraction, Likelihood]], classes: Sequence[int]
) -> Steps:
    yield say(
        _("A measurement has a normal density, with the mean {mean} and variance {variance} of its class."),
        mean=_MEAN,
        variance=_VARIANCE,
    )
    rows = tuple(
        (Identifier(f.name), board.has(f.parent, state), decimal(f.means[state]), decimal(f.variances[state]))
        for f, _value, _soft in observed
        for state in classes
    )
    yield Tabular((_("Measurement"), _("Class"), _MEAN, _VARIANCE), rows)
    x = Symbol("x")
    exponent = Ratio(Power(minus(x, _MEAN), _TWO), beside([_TWO, _VARIANCE]))
    yield equation(applied("p", [x]), _normal(exponent, beside([_TWO, PI, _VARIANCE])))
    for state in classes:
        for feature, value, soft in observed:
            mean, variance = decimal(feature.means[state]), decimal(feature.variances[state])
            exponent = Ratio(Power(minus(decimal(value), mean), _TWO), times([_TWO, variance]))
            yield equation(
                feature_symbol(board, soft, board.has(feature.parent, state)),
                _normal(exponent, times([_TWO, PI, variance])),
                Numeral(soft.weights[state]),
            )


def _normal(exponent: Formula, spread: Formula) -> Formula:
    return Ratio(Function("exp", (Negative(exponent),)), Function("√", (spread,)))


def _words(board: Board, feature: Words, text: str, soft: Likelihood, classes: Sequence[int]) -> Steps:
    words = Counter(split_words(text))
    known = [word for word in words if word in feature.counts]
    vocabulary = len(feature.counts)
    if len(known) > limits.SOLUTION_ITEMS:
        yield say(_("The likelihood of the text is the product of the probabilities of its words."))
        return
    yield say(
        _(
            "A word's probability is its count in the class plus k, over all words of the class plus k times "
            "the size of the vocabulary. Here k = {k} and the vocabulary has {size} words."
        ),
        k=Numeral(feature.smoothing),
        size=count(vocabulary),
    )
    if unknown := [Identifier(word) for word in words if word not in feature.counts]:
        yield say(_("Words that the data never has are skipped: {words}."), words=shortened(unknown))
    chance = {
        (word, c): smoothed(feature.counts[word][c], feature.totals[c], feature.smoothing, vocabulary)
        for word in known
        for c in classes
    }
    if known:
        head = (_("Word"), _("Times"), *(board.has(feature.parent, c) for c in classes))
        rows: list[tuple[Cell, ...]] = [
            (Identifier(w), count(words[w]), *(equation(*chance[w, c]) for c in classes)) for w in known
        ]
        yield Tabular(head, tuple(rows))
    for c in classes:
        powers = (
            chance[w, c][-1] if words[w] == 1 else Power(chance[w, c][-1], count(words[w])) for w in known
        )
        symbol = feature_symbol(board, soft, board.has(feature.parent, c))
        yield equation(symbol, times(powers), Numeral(soft.weights[c]))
