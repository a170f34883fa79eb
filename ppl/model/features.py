"""Naive Bayes columns that are only ever observed. A value of one is soft evidence on the class."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from ppl.diagnostics import QueryError
from ppl.i18n import _
from ppl.model.events import Likelihood
from ppl.numerals import format_exact, log10, power_of_two

_FARTHEST = 100_000  # in log density: some 450 standard deviations


@dataclass(frozen=True, slots=True)
class Gaussian:
    name: str
    parent: int
    means: tuple[Fraction, ...]  # one per class
    variances: tuple[Fraction, ...]  # all above zero

    def likelihood(self, value: Fraction) -> Likelihood:
        exponents = [(value - m) ** 2 / (2 * v) for m, v in zip(self.means, self.variances, strict=True)]
        if min(exponents) > _FARTHEST:
            raise _far_value(self.name)
        weights = tuple(map(_density, exponents, self.variances))
        return Likelihood(self.parent, weights, exact=False, feature=(self.name, format_exact(value)))


def require_near(likelihoods: Iterable[Likelihood]) -> None:
    """A density stops falling at twice `_FARTHEST`, which is harmless while some class is much nearer."""
    densities: dict[int, list[Likelihood]] = {}
    for soft in likelihoods:
        if not soft.exact:
            densities.setdefault(soft.variable, []).append(soft)
    for own in densities.values():
        nearest = max(sum(map(log10, of_class)) for of_class in zip(*(s.weights for s in own), strict=True))
        if nearest * math.log(10) < -1.5 * _FARTHEST:
            raise _far_value(", ".join(soft.feature[0] for soft in own if soft.feature))


def _far_value(name: str) -> QueryError:
    message = _("this value of {name} is far from all the data").format(name=name)
    return QueryError.of("far-value", message, help=_("check its unit and decimal mark"))


def _density(exponent: Fraction, variance: Fraction) -> Fraction:
    """Built from a power of two, so that a far-off value is tiny and never zero."""
    log_variance = math.log(variance.numerator) - math.log(variance.denominator)
    log = -float(min(exponent, Fraction(2 * _FARTHEST))) - (math.log(math.tau) + log_variance) / 2
    return power_of_two(log / math.log(2))


@dataclass(frozen=True, slots=True)
class Words:
    name: str
    parent: int
    counts: Mapping[str, tuple[int, ...]]  # word -> its count in each class
    totals: tuple[int, ...]  # words in each class
    smoothing: Fraction

    def chances(self, word: str) -> tuple[Fraction, ...]:
        """P(word | class) for each class."""
        added = self.smoothing * len(self.counts)
        pairs = zip(self.counts[word], self.totals, strict=True)
        return tuple((count + self.smoothing) / (total + added) for count, total in pairs)

    def likelihood(self, text: str) -> Likelihood:
        weights = (Fraction(1),) * len(self.totals)
        for word, times in Counter(split_words(text)).items():
            if word in self.counts:
                weights = tuple(w * p**times for w, p in zip(weights, self.chances(word), strict=True))
        return Likelihood(self.parent, weights, feature=(self.name, text))


def split_words(text: str) -> list[str]:
    return text.lower().split()


Feature = Gaussian | Words
