"""`expect`: does a printed answer key agree with the answer?"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from ppl.diagnostics import Diagnostic
from ppl.i18n import _
from ppl.model.answers import Answer, Printed, Query
from ppl.numerals import round_half_up
from ppl.render.results import DIGITS, answer_lines, assignment_text, number_text

_FLOAT_NOISE = Fraction(1, 10**11)  # relative


def check(query: Query, answer: Answer) -> Diagnostic | None:
    """The mismatch, with both values, if the query has an `expect` that fails."""
    if query.expected is None:
        return None
    wanted, span = query.expected
    if answer.kind == "assignment":
        right = any(wanted.items() <= best.items() for best in (answer.value, *answer.ties))
        found = "" if right else assignment_text({name: answer.value.get(name, "?") for name in wanted})
    elif answer.kind in ("boolean", "set"):
        right = wanted == answer.value if answer.kind == "boolean" else set(wanted) == set(answer.value)
        found = "" if right else answer_lines(query, answer, ())[0]
    else:
        found = "; ".join(_differences(wanted, answer.value, answer.exact, ()))
    if not found:
        return None
    message = _("{label} was expected to be {expected}, but the model gives {found}")
    printed = " ".join(span.text.split()).removeprefix("expect ")
    advice = _("correct the key or, if the key is right, the model")
    return Diagnostic(
        "expect", message.format(label=query.label, expected=printed, found=found), span, advice
    )


def _differences(wanted: Any, value: Any, exact: bool, place: tuple[str, ...]) -> Iterator[str]:
    """The answer's numbers that the key has wrong, each after the states that lead to it."""
    if isinstance(wanted, Printed):
        if not _agrees(wanted, value, exact):
            text = number_text(value, exact, max(DIGITS, (wanted.decimals or 0) + 1))
            yield f"{', '.join(place)}: {text}" if place else text
    elif isinstance(wanted, dict):
        for key, part in wanted.items():
            yield from _differences(part, value[key], exact, (*place, key))
    else:
        for number, (part, step) in enumerate(zip(wanted, value, strict=True)):
            yield from _differences(part, step, exact, (_("step {number}").format(number=number),))


def _agrees(printed: Printed, value: Fraction, exact: bool) -> bool:
    noise = 0 if exact else abs(value) * _FLOAT_NOISE
    # A bare 0 or 1 says "impossible" or "certain": no key means it as a rounding of 0.3 or 0.7.
    if printed.decimals is None or (printed.decimals == 0 and 0 < value < 1):
        return abs(printed.value - value) <= noise
    low, high = (round_half_up(end, printed.decimals) for end in (value - noise, value + noise))
    return low <= printed.value <= high
