"""Which known mistakes a wrong answer matches, and what to say about them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from grader.closeness import (
    approximate,
    is_within,
    margin,
    passes,
    rounds_to,
    significant_digits,
    stands_for,
)
from grader.keys import Key
from grader.mistakes.asked import Mistake, same
from grader.mistakes.catalogue import OWN, explain, mistakes_of, title
from grader.numeric import KEYS_KEPT, KeyNumbers, form_of
from ppl.i18n import _, current_language
from ppl.numerals import Printed, format_number, magnitude, round_half_up

_ROUNDING = 0.06  # a little over the share by which a rounded number may differ and still count
_SLACK = Fraction(1, 100)  # in the sum of two rounded entries


@dataclass(frozen=True, slots=True)
class Diagnosis:
    ids: tuple[str, ...]
    value: Fraction
    message: str  # for the student
    credit: Fraction


@dataclass(frozen=True, slots=True)
class Weakness:
    id: str  # a mistake's, or "zero"
    value: Fraction
    message: str  # for the lecturer


@lru_cache(maxsize=KEYS_KEPT)
def _wrong(key: Key) -> tuple[Mistake, ...]:
    """The mistakes that do not happen to give the key."""
    form = form_of(key)
    return tuple(m for m in mistakes_of(key) if form and not all(map(same, m.values, form.values)))


@lru_cache(maxsize=KEYS_KEPT)
def _sieve(key: Key, place: int) -> list[float]:
    return [approximate(mistake.values[place]) for mistake in _wrong(key)]


def _nearby(key: Key, place: int, written: Printed) -> list[int]:
    """The mistakes worth an exact look: floats rule out most of them at a fraction of the cost."""
    value = approximate(written.value)
    reach = max(abs(value) * _ROUNDING, 0.005)
    return [i for i, near in enumerate(_sieve(key, place)) if near > 1 or not abs(near - value) > reach]


def is_known_mistake(key: Key, place: int, written: Printed) -> bool:
    """Whether a number has enough digits to show that it is a mistake's value, however near the key."""
    digits = significant_digits(written)
    if digits is not None and digits < 4:
        return False
    return any(stands_for(written, _wrong(key)[i].values[place]) for i in _nearby(key, place, written))


def diagnose(key: Key, form: KeyNumbers, entries: Mapping[int, Printed]) -> Diagnosis | None:
    attempts = [entries]
    if len(form.values) == len(entries) == 2 and is_within(entries[0].value, 1 - entries[1].value, _SLACK):
        # One entry was worked out, and the other is what is left.
        attempts += [{place: entries[place]} for place in sorted(entries, key=lambda p: p != form.main)]
    for attempt in attempts:
        if matches := _matches(key, form, attempt):
            return _describe(key, matches, min(attempt), current_language())
    return None


def _matches(key: Key, form: KeyNumbers, entries: Mapping[int, Printed]) -> tuple[int, ...]:
    mistakes, (place, written) = _wrong(key), next(iter(entries.items()))
    # The lecturer's own mistakes go by a stated tolerance, which may be wider than the sieve.
    places = range(len(mistakes)) if key.own_mistakes else _nearby(key, place, written)
    if len(entries) > 1:
        return tuple(i for i in places if _gives_all(mistakes[i], entries))
    found = [i for i in places if _gives(mistakes[i], place, written, form)]
    # A short number that is one mistake exactly, like a prior of 0.01, is hardly another one rounded.
    if len(found) > 1 and (significant_digits(written) or 3) < 3:
        exact = [i for i in found if mistakes[i].values[place] == written.value]
        return tuple(i for i in found if not exact or i in exact or mistakes[i].id == OWN)
    return tuple(found)


def _gives(mistake: Mistake, place: int, written: Printed, form: KeyNumbers) -> bool:
    if stands_for(written, value := mistake.values[place]):
        return True
    if mistake.id == OWN and form.tolerance:
        return is_within(written.value, value, margin(value, form.tolerance, False))
    # A "probability" of 1.3, typed alone, was read as a percentage.
    return (
        value.numerator > value.denominator
        and form.sort == "probability"
        and stands_for(written, value / 100)
    )


def _gives_all(mistake: Mistake, entries: Mapping[int, Printed]) -> bool:
    """Small entries may be rounded away, as long as one entry shows the mistake."""
    shown = False
    for place, written in entries.items():
        if stands_for(written, mistake.values[place]):
            shown = True
        elif not rounds_to(mistake.values[place], written.value, max(written.decimals or 0, 2)):
            return False
    return shown


@lru_cache(maxsize=KEYS_KEPT)
def _describe(key: Key, matches: Sequence[int], place: int, _language: str) -> Diagnosis:
    mistakes = [_wrong(key)[i] for i in matches]
    own = [mistake for mistake in mistakes if mistake.id == OWN]
    # The lecturer's words replace ours for the same value.
    told = [m for m in mistakes if m.id == OWN or all(m.values[place] != o.values[place] for o in own)]
    messages = list(dict.fromkeys(explain(key, mistake, place) for mistake in told))
    if len(messages) > 1:
        numbered = " ".join(f"({number}) {message}" for number, message in enumerate(messages, 1))
        messages = [_("The cause is possibly one of these. {causes}").format(causes=numbered)]
    ids = tuple(dict.fromkeys(mistake.id for mistake in mistakes))
    return Diagnosis(ids, mistakes[0].values[place], messages[0], max(m.credit for m in mistakes))


def foreseen(key: Key, place: int) -> list[Diagnosis]:
    """Each value that a mistake gives for one entry of the answer, the lecturer's own first."""
    by_value: dict[Fraction, list[int]] = {}
    for i, mistake in enumerate(_wrong(key)):
        by_value.setdefault(mistake.values[place], []).append(i)
    return [_describe(key, tuple(matches), place, current_language()) for matches in by_value.values()]


def weaknesses(key: Key) -> list[Weakness]:
    """Which of 0, and the mistakes written to three digits, would earn full marks."""
    form = form_of(key)
    if not form:
        return []
    places = range(len(form.values)) if form.main is None else [form.main]
    first = approximate(form.values[places[0]])
    reach = 1.01 * approximate(form.margins[places[0]]) + _ROUNDING * abs(first)

    def would_pass(values: Sequence[Fraction]) -> bool:
        # Floats rule out most at a fraction of the cost; handing out variants asks this of every draw.
        if abs(approximate(values[places[0]]) - first) > reach:
            return False
        probability = form.sort == "probability"
        shown = [Printed(values[p], 0) if form.sort == "count" else _three_digits(values[p]) for p in places]
        return all(
            passes(w, form.values[p], form.tolerance, probability) for w, p in zip(shown, places, strict=True)
        )

    found: dict[str, Weakness] = {}
    zeros = [Fraction(0)] * len(form.values)
    if form.values[places[0]] and would_pass(zeros):
        found["zero"] = Weakness("zero", zeros[0], _("an answer of 0 would pass this question"))
    for mistake in mistakes_of(key):
        if mistake.id not in found and would_pass(mistake.values):
            value = mistake.values[places[0]]
            message = _("the mistake {id} ({title}) gives {value}, which would pass this question")
            text = message.format(
                id=mistake.id,
                title=title(mistake.id).lower(),
                value=format_number(_three_digits(value).value),
            )
            found[mistake.id] = Weakness(mistake.id, value, text)
    return list(found.values())


def _three_digits(value: Fraction) -> Printed:
    decimals = 2 - magnitude(value) if value else 0
    return Printed(round_half_up(value, decimals), decimals)
