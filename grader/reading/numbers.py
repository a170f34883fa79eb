"""The value of one typed number, and the habits that settle `1.250`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from grader.reading import words
from grader.reading.lexemes import NUMBER
from ppl import limits
from ppl.numerals import Printed, read_numeral

_NUMBER = re.compile(NUMBER, re.IGNORECASE)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_TWO_READINGS = r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![.,]?\d| ?%)"
_PLAIN = re.compile(r"(0|[1-9][0-9]{0,14}(?![.,][0-9]{3}$))(?:[.,]([0-9]{1,30}))?( ?%)?")
_SHARE = r"(0[.,]0{0,9}[1-9]\d{2,15})"  # with three digits or more, so that no rounding is in question
_ONE_STEP = re.compile(rf"(?:P ?= ?)?{_SHARE} ?/ ?{_SHARE} ?[=≈] ?(0[.,]\d{{1,25}})")
_FLOAT_DIGITS = range(16, 19)

has_two_readings = re.compile(_TWO_READINGS).search


@dataclass(frozen=True, slots=True)
class Spelling:
    decimal: str  # the mark that is decimal in `1.250`; with "", neither is
    unit: int = 0  # the power of ten that the question counts in, as with "in millions"


def decimal_mark(texts: Iterable[str]) -> str:
    """The mark that someone's other numbers show, if they agree on one."""
    marks = set()
    for text in texts:
        for digits in re.findall(
            r"(?<![\w.,])\d+(?:[.,]\d+)+", re.sub(_TWO_READINGS, "", text.replace("{,}", ","))
        ):
            if grouped := _GROUPED.fullmatch(digits):
                marks.add("," if grouped[1] == "." else ".")
            elif len(own := re.findall("[.,]", digits)) == 1:
                marks.add(own[0])
    return marks.pop() if len(marks) == 1 else ""


def read_plain(text: str) -> Printed | None:
    """A decimal or a percentage that has one reading, and nothing else."""
    if match := _PLAIN.fullmatch(text):
        whole, part, percent = match.groups("")
        return _decimal(whole + part, len(part) + 2 * bool(percent))
    return None


@lru_cache(maxsize=50_000)
def read_typed(text: str, spelling: Spelling) -> Printed | None:
    """None if its marks make no number, or it has too many digits."""
    if len(text) > limits.NUMBER_DIGITS or not (match := _NUMBER.fullmatch(text)):
        return None
    whole, *parts = re.split("[.,]", match["digits"])
    grouped, unit = _GROUPED.fullmatch(match["digits"]), (match["unit"] or "").casefold()
    power = int((match["power"] or match["ten"] or "0").strip("()"))
    share = bool(unit) and unit not in words.SCALES
    if grouped and (len(parts) > 1 or (grouped[1] != spelling.decimal and not power and not share)):
        decimals = len(grouped[2] or "")
    elif len(parts) > 1:
        return None
    else:
        decimals = len(parts[0]) if parts else 0
    if abs(power) + len(text) > limits.NUMBER_DIGITS:
        return None
    digits = whole + "".join(parts)
    if share:
        power -= 3 if unit == "‰" else 2
    elif unit or len(digits.lstrip("0")) - decimals > max(spelling.unit, 6):  # or written out in full
        power += words.SCALES.get(unit, 0) - spelling.unit
    return _decimal(digits, decimals - power)


def _decimal(digits: str, decimals: int) -> Printed:
    """The number `digits` / 10^`decimals`, less the noise that a float leaves in its last places."""
    if len(digits) >= _FLOAT_DIGITS.start and len(digits.lstrip("0")) in _FLOAT_DIGITS and decimals > 6:
        extra = len(digits.lstrip("0")) - 15
        rounded = str((int(digits) + 10**extra // 2) // 10**extra)
        if rounded.endswith("000000") and not digits.endswith("0"):
            digits = rounded.rstrip("0")
            decimals -= extra + len(rounded) - len(digits)
    return Printed.of(digits, decimals)


def hundredth(number: Printed) -> Printed:
    return Printed(number.value / 100, None if number.decimals is None else number.decimals + 2)


def as_percentage(number: Printed) -> Printed:
    """A probability typed as a lone 24.2 is 24.2%."""
    above, below = number.value.as_integer_ratio()
    return hundredth(number) if below < above <= 100 * below else number


def with_lists_apart(text: str, size: int, amounts: bool) -> str:
    """With a space after each comma that parts two numbers, where `size` numbers are asked for."""

    def apart(run: re.Match[str]) -> str:
        digits, before, after = run[0].rstrip("."), text[: run.start()][-2:], text[run.end() :][:1]
        parts = digits.split(",")
        whole = len(parts) == size and all(re.fullmatch(r"0|[1-9]\d*", part) for part in parts)
        listed = whole and (size > 2 or (before[-1:] in tuple("⟨[{") and (amounts or "0" not in parts)))
        several = ("." in digits or listed) and not _GROUPED.fullmatch(digits)
        between = (before.endswith("/") and after == "/" and size > 1) or before == "e-"
        return run[0].replace(",", ", ") if several or between else run[0]

    return re.sub(r"(?<![\w.,])[.\d]+(?:,[.\d]+)+", apart, text)


def read_plain_working(text: str) -> Printed | None:
    """The result of `P = 0.0095 / 0.0392 = 0.2423`, if it is plainly right and so needs no check."""
    if not (match := _ONE_STEP.fullmatch(text)):
        return None
    above, below, written = (float(number.replace(",", ".")) for number in match.groups())
    if abs(above - written * below) >= above / 300:
        return None
    result = read_plain(match[3])
    if not result or len(match[3].lstrip("0.,")) > 1:
        return result
    # One digit is only a rough figure for the quotient.
    quotient = read_numeral(match[1]).value / read_numeral(match[2]).value
    return result if quotient == result.value else Printed(quotient, None)
