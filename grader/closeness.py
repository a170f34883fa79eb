"""A number as someone wrote it, and when that is close enough to another. All in exact arithmetic."""

from __future__ import annotations

import math
from fractions import Fraction

from grader.keys import Tolerance
from ppl.numerals import Printed, magnitude


def gap(value: Fraction, target: Fraction) -> tuple[int, int, int]:
    """`value - target`, `target` and 1, as integers over one denominator: far quicker than Fractions."""
    above, below = value.as_integer_ratio()
    target_above, target_below = target.as_integer_ratio()
    return above * target_below - target_above * below, target_above * below, below * target_below


def approximate(value: Fraction) -> float:
    """For sorting and sifting only. A value beyond the range of floats is infinite, or 0."""
    above, below = value.as_integer_ratio()
    try:
        return above / below
    except OverflowError:
        return math.inf if above > 0 else -math.inf


def significant_digits(written: Printed) -> int | None:
    """None for a fraction or other arithmetic, which is as precise as can be."""
    value, decimals = written
    if decimals is None:
        return None
    above, below = value.as_integer_ratio()
    return len(str(abs(above) * 10 ** max(decimals, 0) // (below * 10 ** max(-decimals, 0))).lstrip("0"))


def rounds_to(target: Fraction, value: Fraction, decimals: int) -> bool:
    """Whether `target`, rounded half up to `decimals`, is `value`, which has no further digits."""
    difference, scaled, one = gap(value, target)
    twice = 2 * (difference if scaled >= 0 else -difference)
    if decimals >= 0:
        twice *= 10**decimals
    else:
        one *= 10**-decimals
    return bool(-one < twice <= one)


def stands_for(written: Printed, target: Fraction) -> bool:
    """Whether this is `target`, or a rounding of it that still says something."""
    value, decimals = written
    difference, scaled, one = gap(value, target)
    if not difference:
        return True
    if decimals is None or 20 * abs(difference) > abs(scaled) or difference + scaled == one:
        return False
    return rounds_to(target, value, decimals) and (decimals >= 2 or (significant_digits(written) or 0) >= 2)


def precision(written: Printed) -> float:
    return math.inf if written.decimals is None else written.decimals


def agree(first: Printed, second: Printed) -> bool:
    """Whether one is the other, rounded or (at two digits or more) cut off."""
    coarse, fine = (first, second) if precision(first) <= precision(second) else (second, first)
    if coarse.decimals is None:
        return first.value == second.value
    return rounds_to(fine.value, coarse.value, coarse.decimals) or is_cut_off(coarse, fine.value, 2)


def is_cut_off(written: Printed, target: Fraction, digits: int = 3) -> bool:
    """Whether this is `target` cut off at so many digits or more, as a calculator's display is copied."""
    value, decimals = written
    if decimals is None or decimals < 0:
        return False
    difference, scaled, one = gap(value, target)
    short = (-difference if scaled >= 0 else difference) * 10**decimals
    return bool(0 <= short < one) and (significant_digits(written) or 0) >= digits


def margin(target: Fraction, tolerance: Tolerance | None, probability: bool) -> Fraction:
    """How far from `target` an answer may be. The default is an allowance for rounded steps."""
    if tolerance is None:
        near_one = abs(1 - target) / 20
        return min(abs(target) / 100, Fraction(1, 200), near_one) if probability else abs(target) / 100
    kind, amount = tolerance.kind, tolerance.amount
    if kind in ("abs", "rel"):
        return amount if kind == "abs" else amount * abs(target)
    if kind == "sig" and not target:
        return target
    return Fraction(10) ** ((magnitude(target) + 1 if kind == "sig" else 0) - int(amount)) / 2


def is_within(value: Fraction, target: Fraction, allowed: Fraction) -> bool:
    difference, _scaled, one = gap(value, target)
    above, below = allowed.as_integer_ratio()
    return abs(difference) * below <= above * one


def passes(written: Printed, target: Fraction, tolerance: Tolerance | None, probability: bool) -> bool:
    """By the stated tolerance, or by the default rule as far as it goes without knowing the mistakes."""
    if is_within(written.value, target, margin(target, tolerance, probability)):
        return True
    return tolerance is None and (stands_for(written, target) or is_cut_off(written, target))


def as_written(value: Fraction) -> Printed:
    """For a number whose spelling is lost: its shortest decimal, if it has one."""
    decimals = next((places for places in range(21) if 10**places % value.denominator == 0), None)
    return Printed(value, decimals)
