"""Numbers as people write and read them. Rounding is exact and half goes up, as on paper."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from typing import NamedTuple

_GROUPED = {
    mark: re.compile(rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{groups} \xa0\u202f][0-9]{{3}})+)(?:[{mark}][0-9]+)?")
    for mark, groups in (".,", ",.")
}


class Printed(NamedTuple):
    """A number as someone wrote it. `decimals` is the place of its last digit, or None for a fraction."""

    value: Fraction
    decimals: int | None

    @classmethod
    def of(cls, digits: str, decimals: int) -> Printed:
        """`digits` / 10^`decimals`."""
        return cls(Fraction(int(digits) * 10 ** max(-decimals, 0), 10 ** max(decimals, 0)), decimals)


def possible_marks(digits: str) -> str:
    """Each decimal mark with which these digits are a number. `1.250` has two."""
    return "".join(mark for mark, spelling in _GROUPED.items() if spelling.fullmatch(digits))


def has_two_readings(digits: str) -> bool:
    return ("." in digits or "," in digits) and len(possible_marks(digits)) == 2


def read_numeral(text: str, decimal: str = "") -> Printed:
    """Digits, perhaps with an exponent and a percent sign. The caller has checked their form and length.

    Any mark but `decimal` only groups digits. Without `decimal`, there is one mark at most, and it is that.
    """
    digits, _e, exponent = text.removesuffix("%").lower().partition("e")
    whole, _mark, part = digits.partition(decimal or ("," if "," in digits else "."))
    decimals = len(part) - int(exponent or 0) + 2 * text.endswith("%")
    return Printed.of(re.sub(r"\D", "", whole + part) or "0", decimals)


def power_of_two(exponent: Fraction | float) -> Fraction:
    """To a float's digits, however far outside the range of floats."""
    whole, part = divmod(exponent, 1)
    return Fraction(2 ** float(part)) * Fraction(2) ** int(whole)


def log10(value: Fraction | float) -> float:
    """Of a positive number, however far outside the range of floats."""
    above, below = value.as_integer_ratio()
    if abs(above.bit_length() - below.bit_length()) < 1000:
        return math.log10(above / below)
    return math.log10(above) - math.log10(below)


def magnitude(value: Fraction) -> int:
    """The power of ten of the first digit of a number that is not zero."""
    power = round(log10(abs(value)))
    above, below = _shifted(value, -power)
    return power if above >= below else power - 1


def _shifted(value: Fraction, places: int) -> tuple[int, int]:
    """The size of `value` × 10^places as two integers, which are many times quicker than a Fraction."""
    above, below = abs(value.numerator), value.denominator
    return (above * 10**places, below) if places >= 0 else (above, below * 10**-places)


def _units(value: Fraction, decimals: int) -> int:
    above, below = _shifted(value, decimals)
    return (2 * above + below) // (2 * below)


def round_half_up(value: Fraction, decimals: int) -> Fraction:
    units = _units(value, decimals) * (-1 if value.numerator < 0 else 1)
    return Fraction(units, 10**decimals) if decimals >= 0 else Fraction(units * 10**-decimals)


def format_number(value: Fraction | float, digits: int = 4) -> str:
    """`digits` decimals with no trailing zeros. A small value keeps three significant digits
    (`digits` - 1), and one just short of 1 keeps enough nines, so neither looks certain."""
    value = Fraction(value)
    if not value:
        return "0"
    power = magnitude(value)
    significant = max(digits - 1, 1)
    if not -6 <= power < 15:
        value = round_half_up(value, significant - 1 - power)
        power = magnitude(value)
        return f"{_plain(value / Fraction(10) ** power, significant - 1)}e{power}"
    decimals = max(digits, significant - 1 - power)
    if power == -1 and value > 0 and _units(value, decimals) == 10**decimals:
        decimals = min(1 - magnitude(1 - value), 15)
    return _plain(value, decimals)


def _plain(value: Fraction, decimals: int) -> str:
    whole, part = divmod(_units(value, decimals), 10**decimals)
    return f"{'-' if value.numerator < 0 else ''}{whole}.{part:0{decimals}d}".rstrip("0").rstrip(".")


def format_count(count: int) -> str:
    """In groups of three, split by spaces: a comma or a point is a decimal mark to someone."""
    return f"{count:,}".replace(",", " ")


def format_exact(value: Fraction) -> str:
    """A decimal if one says the value exactly in a few digits, else the fraction."""
    return _plain(value, 20) if 10**20 % value.denominator == 0 else str(value)
