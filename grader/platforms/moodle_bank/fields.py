"""A key as Moodle's answer boxes. Moodle takes the first alternative that matches, so order matters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod

from grader.closeness import margin, stands_for
from grader.keys import Key
from grader.kinds import kind_of
from grader.kinds.choice import ChoiceKind
from grader.mistakes.catalogue import OWN
from grader.mistakes.diagnosis import diagnose, foreseen
from grader.numeric import KeyNumbers, form_of
from grader.variants.wording import Prompt
from ppl import limits
from ppl.i18n import _
from ppl.model.answers import BestStates, Tables, Truth
from ppl.numerals import Printed, magnitude, round_half_up

ONE, ZERO = Fraction(1), Fraction(0)

# Moodle compares floats, and adds up to 1e-14 to every tolerance.
_SMALLEST, _LARGEST = Fraction(1, 10**11), 10**14


@dataclass(frozen=True, slots=True)
class Alternative:
    credit: Fraction
    value: Fraction | str  # a text is a choice
    margin: Fraction = ZERO
    feedback: str = ""


@dataclass(frozen=True, slots=True)
class Field:
    label: str  # empty if it is the question's only box
    alternatives: tuple[Alternative, ...]

    @property
    def is_choice(self) -> bool:
        return isinstance(self.alternatives[0].value, str)


def fields_of(prompt: Prompt) -> list[Field]:
    """None at all if Moodle can't mark the question as we would."""
    key = prompt.key
    if isinstance(kind := kind_of(key), ChoiceKind):
        verdicts = [(text, kind.mark(place)) for place, (_letter, text) in enumerate(prompt.choices)]
        return [Field("", tuple(Alternative(v.share, text, feedback=v.note) for text, v in verdicts))]
    if isinstance(answer := key.answer, Truth):
        return [_choice([(_("Yes"), answer.value), (_("No"), not answer.value)])]
    if isinstance(answer, BestStates):
        return _best_states(key, answer)
    if not (form := form_of(key)):
        return []
    places = range(len(form.values)) if form.main is None else [form.main]
    if len(places) > limits.MOODLE_FIELDS or not all(_can_be_typed(form, place) for place in places):
        return []
    tables = answer.entries() if isinstance(answer, Tables) else ()
    labels = [": ".join(filter(None, (title, states))) for title, own in tables for states, _value in own]
    return [
        Field(
            labels[place] if labels else "",
            _reachable([*_right(key, form, place), *_mistaken(key, form, place)]),
        )
        for place in places
    ]


def _can_be_typed(form: KeyNumbers, place: int) -> bool:
    """Moodle reads no fractions, so a key like 1/3 needs some tolerance."""
    value = form.values[place]
    return _fits(value) and abs(_rounded(value, 14) - value) <= form.margins[place]


def _fits(value: Fraction) -> bool:
    return not value or _SMALLEST < abs(value) < _LARGEST


def _choice(options: Sequence[tuple[str, bool]]) -> Field:
    return Field("", tuple(Alternative(Fraction(right), text) for text, right in options))


def _best_states(key: Key, answer: BestStates) -> list[Field]:
    network, names = key.network, list(answer.value)
    states = [network.variables[network.index[name]].states for name in names]
    if not 2 <= prod(map(len, states)) <= limits.MOODLE_FIELDS:
        return []
    options = [dict(zip(names, combination, strict=True)) for combination in product(*states)]
    best = (answer.value, *answer.ties)
    return [_choice([(", ".join(map(" = ".join, option.items())), option in best) for option in options])]


def _right(key: Key, form: KeyNumbers, place: int) -> list[Alternative]:
    """All that is right comes first, so the default band is cut open where a mistake lies inside it."""
    value, band = form.values[place], form.margins[place]
    inside = [m.value for m in foreseen(key, place) if abs(m.value - value) <= band and not form.tolerance]
    holes = [(m - _half_unit(m, 4), m + _half_unit(m, 4)) for m in sorted(inside)]
    holes = [(low, high) for low, high in holes if not low <= value <= high]
    pieces = list(_around(value - band, value + band, holes))
    nearest = next(min(value - low, high - value) for low, high in pieces if low <= value <= high)
    # Moodle shows the first as the right answer. It takes in every long rounding, even beside a hole.
    right = [Alternative(ONE, value, max(nearest, _half_unit(value, 5)) if holes else nearest)]
    right += [Alternative(ONE, (low + high) / 2, (high - low) / 2) for low, high in pieces]
    roundings = [] if form.tolerance else [number.value for number in _roundings(value, 4)]
    units = [] if form.tolerance else [2 * _half_unit(value, digits) for digits in (3, 4, 5)]
    roundings += [int(value / unit) * unit for unit in units if unit]  # the key cut off
    # Three digits are too few to show a mistake, so they pass even inside a hole.
    roundings += [short for m in inside if abs((short := _rounded(m, 3)) - value) <= band]
    if not form.tolerance and form.main is None and form.sort == "probability":
        roundings += [round_half_up(value, decimals) for decimals in (2, 3, 4)]  # as a whole, these pass
    return right + [Alternative(ONE, rounded) for rounded in roundings]


def _mistaken(key: Key, form: KeyNumbers, place: int) -> list[Alternative]:
    """Of those that overlap, the one with more credit comes first, and then the narrower."""
    found = []
    for mistake in foreseen(key, place):
        value = mistake.value
        if not _fits(value):
            continue
        width = ZERO if form.sort == "count" else _half_unit(value, 4)
        if OWN in mistake.ids and form.tolerance:
            width = max(width, margin(value, form.tolerance, False))
        found.append(Alternative(mistake.credit, value, width, mistake.message))
        # A short number may be the rounding of several mistakes, so it gets its own diagnosis.
        for short in _roundings(value, 3):
            if told := diagnose(key, form, {place: short}):
                found.append(Alternative(told.credit, short.value, ZERO, told.message))
    return sorted(found, key=lambda alternative: (-alternative.credit, alternative.margin))


def _reachable(alternatives: Sequence[Alternative]) -> tuple[Alternative, ...]:
    """Without those that an earlier one always takes first. In floats, as Moodle compares them."""
    kept: dict[tuple[float, float], Alternative] = {}
    for new in alternatives:
        value, width = float(new.value), float(new.margin)
        if not any(low <= value - width and value + width <= high for low, high in kept):
            kept[value - width, value + width] = new
    return tuple(kept.values())


def _roundings(value: Fraction, digits: int) -> list[Printed]:
    """The spellings of up to so many digits that the default rule takes for `value`."""
    first = max(-magnitude(value), 0) if value else 0
    written = (Printed(round_half_up(value, d), d) for d in range(first, first + digits))
    return [number for number in written if stands_for(number, value)]


def _rounded(value: Fraction, digits: int) -> Fraction:
    return round_half_up(value, digits - 1 - magnitude(value)) if value else ZERO


def _around(
    low: Fraction, high: Fraction, holes: Sequence[tuple[Fraction, Fraction]]
) -> Iterator[tuple[Fraction, Fraction]]:
    for start, end in holes:
        if low < start:
            yield low, start
        low = max(low, end)
    if low <= high:
        yield low, high


def _half_unit(value: Fraction, digits: int) -> Fraction:
    return Fraction(10) ** (magnitude(value) + 1 - digits) / 2 if value else ZERO
