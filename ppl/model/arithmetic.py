"""Exact arithmetic within the limit on number size, over any kind of leaf."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from ppl import limits
from ppl.diagnostics import LimitError, QueryError
from ppl.i18n import _

Operator = Literal["+", "-", "*", "/", "^"]
Leaf = Any  # a variable's value in a term; a question in a calculation

NUMBER_BITS = int(limits.NUMBER_DIGITS / math.log10(2))


@dataclass(frozen=True, slots=True)
class Arithmetic:
    """`first`, then each operation in turn from the left. Precedence is already in the nesting."""

    first: Fraction | Leaf | Arithmetic
    rest: tuple[tuple[Operator, Fraction | Leaf | Arithmetic], ...]


def evaluate(item: Fraction | Leaf | Arithmetic, leaf: Callable[[Leaf], Fraction]) -> Fraction:
    if isinstance(item, Fraction):
        return item
    if not isinstance(item, Arithmetic):
        return leaf(item)
    value = evaluate(item.first, leaf)
    for operator, operand in item.rest:
        value = operate(value, operator, evaluate(operand, leaf))
    return value


def leaves(item: Fraction | Leaf | Arithmetic) -> Iterator[Leaf]:
    if isinstance(item, Arithmetic):
        yield from leaves(item.first)
        for _operator, operand in item.rest:
            yield from leaves(operand)
    elif not isinstance(item, Fraction):
        yield item


def operate(left: Fraction, operator: Operator, right: Fraction) -> Fraction:
    """One operation. Its errors have no place yet: callers add theirs with `Error.at`."""
    if (operator == "/" and not right) or (operator == "^" and not left and right < 0):
        raise QueryError.of("division-by-zero", _("this divides by zero"))
    if operator == "^":
        if right.denominator != 1:
            raise QueryError.of("fractional-power", _("a power must be a whole number"))
        if (bits([left]) - 1) * abs(right) > NUMBER_BITS:
            raise number_too_large()
        value = left**right.numerator
    elif operator in "+-":
        value = left + right if operator == "+" else left - right
    else:
        value = left * right if operator == "*" else left / right
    # A probability too small for a float arrives already long; only growth past the limit is refused.
    size = bits([value])
    if size > NUMBER_BITS and (size > 100 * NUMBER_BITS or bits([left, right]) <= NUMBER_BITS):
        raise number_too_large()
    return value


def bits(values: Iterable[Fraction]) -> int:
    """The length of the longest numerator or denominator."""
    return max((max(v.numerator.bit_length(), v.denominator.bit_length()) for v in values), default=0)


def number_too_large() -> LimitError:
    message = _("this number needs more than {limit} digits").format(limit=limits.NUMBER_DIGITS)
    return LimitError.of("number-too-large", message)
