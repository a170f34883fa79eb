"""Every known mistake for one key, worked out when it is first needed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from grader.keys import SLIP, Key
from grader.mistakes import bayes, combining, smoothing
from grader.mistakes.asked import Asked, Chance, Mistake
from grader.numeric import KEYS_KEPT, form_of
from ppl import limits
from ppl.diagnostics import Error
from ppl.i18n import N_, _
from ppl.numerals import format_number
from ppl.render.decimals import local_number

OWN = "own"

_TITLES = {
    "inverse": N_("The condition turned round"),
    "unnormalised": N_("Not normalised"),
    "prior": N_("Evidence ignored"),
    "base-rate": N_("Prior ignored"),
    "complement": N_("The complement given"),
    "denominator": N_("A prior missing from the total"),
    "evidence": N_("The probability of the evidence given"),
    "subtraction": N_("Likelihoods subtracted"),
    "dropped-evidence": N_("An observation left out"),
    "independence": N_("Independence wrongly assumed, or an overlap counted twice"),
    "smoothing": N_("Smoothing left out or done wrongly"),
    "other-variant": N_("The key of another variant"),
    SLIP: N_("A slip in arithmetic"),
    OWN: N_("A mistake that the assignment foresees"),
}

CREDITED = tuple(id for id in _TITLES if id not in (OWN, "other-variant"))  # what `credit` may name

Rule = Callable[[Asked], Iterator[Mistake]]

# These are mistakes even where they happen to give the key, which makes the question a weak one.
_ALWAYS_WRONG: tuple[Rule, ...] = (
    bayes.inverse,
    bayes.unnormalised,
    bayes.prior,
    bayes.base_rate,
    bayes.complement,
    bayes.evidence,
    bayes.subtraction,
)
# Where these give the key they are sound shortcuts, such as leaving out what is irrelevant.
_SOMETIMES_SOUND: tuple[Rule, ...] = (
    bayes.denominator,
    bayes.total_probability,
    combining.dropped_evidence,
    combining.multiplied_events,
    combining.added_events,
    combining.multiplied_evidence,
    combining.unweighted_joint,
    smoothing.unsmoothed,
    smoothing.wrong_denominator,
)


def title(id: str) -> str:
    """A few words for a report."""
    return _(_TITLES[id])


@lru_cache(maxsize=KEYS_KEPT)
def asked_by(key: Key) -> Asked | None:
    """None unless the question is for a probability, a distribution or a score."""
    form = form_of(key)
    if not form or len(form.values) > limits.DIAGNOSIS_HYPOTHESES:
        return None
    question = key.query and key.query.question
    return Asked(key.network, question, form.values) if isinstance(question, Chance) else None


@lru_cache(maxsize=KEYS_KEPT)
def mistakes_of(key: Key) -> tuple[Mistake, ...]:
    """The lecturer's own come first."""
    form, found = form_of(key), []
    if form and form.main is not None:
        for own in key.own_mistakes:
            values = tuple(own.value if n == form.main else 1 - own.value for n in range(len(form.values)))
            found.append(Mistake(OWN, values, own.message, credit=own.credit))
    if asked := asked_by(key):
        for rule in _ALWAYS_WRONG + _SOMETIMES_SOUND:
            # A changed question may be impossible or too costly. Then nobody can have answered it either.
            with suppress(Error):
                for mistake in rule(asked):
                    if rule in _ALWAYS_WRONG or asked.differs(mistake.values):
                        found.append(replace(mistake, credit=key.credits.get(mistake.id, mistake.credit)))
    return tuple(found)


def explain(key: Key, mistake: Mistake, place: int) -> str:
    """What went wrong in the entry at `place`, with this key's numbers."""
    asked = asked_by(key)
    if mistake.id == OWN or not asked:
        return mistake.message
    details = {
        name: detail() if callable(detail) else local_number(format_number(detail[place]))
        for name, detail in {"value": mistake.values, **(mistake.details or {})}.items()
    }
    return _(mistake.message).format(**asked.notation(place, mistake.context), **details)
