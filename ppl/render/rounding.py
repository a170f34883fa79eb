"""How many digits each number gets, so that a reader with a calculator finds every line true."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce

from ppl.explain.document import Equation
from ppl.explain.formula import (
    PI,
    Formula,
    Function,
    Listing,
    Negative,
    Numeral,
    Operations,
    Phrase,
    Power,
    Ratio,
)
from ppl.numerals import format_number, magnitude, power_of_two

_EXACT_DIGITS = 7  # a decimal this short is never rounded in a step
_DENOMINATOR = 1000  # nor is a fraction this simple
_GUARD_DIGITS = 2  # a rounded step has this many more than a result
_COUNT_DIGITS = 30
_MOST_EXTRA = 16


@dataclass(frozen=True, slots=True)
class Shown:
    """A number as printed: `-0.25`, `3/7` or `6.2e-9`; the value of that text; its last digit's worth."""

    text: str
    value: Fraction
    unit: Fraction
    exact: bool


def show(number: Numeral, digits: int, extra: int = 0) -> Shown:
    return _show(*number.value.as_integer_ratio(), number.role, digits, extra)


@lru_cache(maxsize=8192)
def _show(above: int, below: int, role: str, digits: int, extra: int) -> Shown:
    value = Fraction(above, below)
    if not above or (below == 1 and abs(above) < 10 ** (_COUNT_DIGITS if role == "count" else 15)):
        return Shown(str(above), value, Fraction(1, 10**digits), True)
    power = magnitude(value)
    significant = max(digits, 4) + _GUARD_DIGITS + extra
    if role == "result":
        text = format_number(value, digits)
        significant = max(digits - 1, 1, digits + power + 1 if power < 15 else 0)
    else:
        if (value / Fraction(10) ** (power + 1 - _EXACT_DIGITS)).denominator == 1:
            significant = max(significant, _EXACT_DIGITS)
        elif role != "decimal" and max(below, abs(above)) <= _DENOMINATOR:
            return Shown(str(value), value, Fraction(10) ** (power + 1 - significant), True)
        text = _significant(value, significant, power)
    printed = Fraction(text)
    mantissa, _e, exponent = text.partition("e")
    last = min(power + 1 - significant, int(exponent or 0) - len(mantissa.partition(".")[2]))
    return Shown(text, printed, Fraction(10) ** last, printed == value)


def _significant(value: Fraction, significant: int, power: int) -> str:
    if -6 <= power < 15:
        # format_number gives a small number one significant digit fewer than it is asked for.
        return format_number(value, significant + 1 if power < -1 else max(significant - 1 - power, 2))
    return format_number(value, significant + 1)


def numbers(formula: Formula) -> Iterator[Numeral]:
    match formula:
        case Numeral():
            yield formula
        case Phrase(parts) | Listing(parts) | Operations(_, parts) | Function(_, parts):
            for part in parts:
                yield from numbers(part)
        case Negative(operand):
            yield from numbers(operand)
        case Ratio(first, second) | Power(first, second):
            yield from numbers(first)
            yield from numbers(second)


class _Symbolic(Exception):
    """The formula is not plain arithmetic."""


_OPERATORS = {"+": operator.add, "−": operator.sub, "×": operator.mul, " ": operator.mul}


def _evaluate(formula: Formula, read: Callable[[Numeral], Fraction]) -> Fraction:
    match formula:
        case Numeral():
            return read(formula)
        case Operations(sign, operands):
            return reduce(_OPERATORS[sign], [_evaluate(operand, read) for operand in operands])
        case Negative(operand):
            return -_evaluate(operand, read)
        case Ratio(above, below):
            return _evaluate(above, read) / _evaluate(below, read)
        case Power(base, exponent):
            return _evaluate(base, read) ** round(_evaluate(exponent, read))
        case Function("max", arguments):
            return max(_evaluate(argument, read) for argument in arguments)
        case Function("√", (argument,)):
            return Fraction(math.sqrt(_evaluate(argument, read)))
        case Function("exp", (argument,)):
            return power_of_two(_evaluate(argument, read) / Fraction(math.log(2)))
    if formula == PI:
        return Fraction(math.pi)
    raise _Symbolic


def _comes_to(side: Formula, last: Shown, digits: int, extra: int) -> bool:
    try:
        value = _evaluate(side, lambda number: show(number, digits, extra).value)
    except (_Symbolic, OverflowError):
        return True
    except ZeroDivisionError:  # a difference of two numbers that round alike
        return False
    return abs(value - last.value) * 2 <= last.unit


def _as_fraction(formula: Formula) -> str:
    match formula:
        case Ratio(Numeral(above), Numeral(below)):
            return f"{above}/{below}" if above.denominator == below.denominator == 1 else ""
    return ""


@dataclass(frozen=True, slots=True)
class Side:
    relation: str  # before it; empty for the first side
    formula: Formula
    extra: int  # digits


def settle(equation: Equation, digits: int) -> list[Side]:
    """The sides with = or ≈ between them, and digits enough for each to come to the last as printed."""
    *steps, last = equation.sides
    end = show(last, digits) if isinstance(last, Numeral) else None
    sides: list[Side] = []
    before = ""
    was_exact = True
    for place, formula in enumerate(equation.sides):
        shown = show(formula, digits) if isinstance(formula, Numeral) else None
        if shown and shown.text == before:
            continue
        if shown and end and place < len(steps) and not shown.exact:
            continue  # one rounding of the value is enough
        extra = 0
        exact = all(show(number, digits).exact for number in numbers(formula))
        if end and not exact and place < len(steps):
            extra = next((n for n in range(_MOST_EXTRA) if _comes_to(formula, end, digits, n)), _MOST_EXTRA)
        relation = "=" if exact and was_exact else "≈"
        sides.append(Side(relation if sides else "", formula, extra))
        before = shown.text if shown else _as_fraction(formula)
        # Rounded numbers among symbols, such as the weights of soft evidence, only name a thing.
        was_exact = exact or isinstance(formula, Phrase)
    return sides
