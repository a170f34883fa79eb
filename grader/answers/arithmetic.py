"""The value of one number or one piece of arithmetic. Text is parsed, never run."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from typing import Literal, NamedTuple, cast

from grader.answers import words
from grader.answers.tokens import NUMBER, Token, excerpt, spell
from grader.answers.written import Unclear
from ppl import limits
from ppl.diagnostics import Error
from ppl.i18n import _
from ppl.model.answers import Printed
from ppl.model.arithmetic import Operator, operate
from ppl.numerals import log10

Sort = Literal["probability", "count", "amount"]

_NUMBER = re.compile(NUMBER, re.IGNORECASE)
GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_FLOAT_DIGITS = range(16, 19)


class Convention(NamedTuple):
    thousands: bool  # `1.250` is 1250
    multiply: bool  # `5 juta` is 5000000, and not 5 in a model that counts in millions


def value_of(tokens: list[Token], sort: Sort, scale: Fraction) -> Printed:
    """`1.250` and `5 juta` each have two readings, a thousandfold apart: the one nearer `scale` is meant."""
    numbers = [token.text for token in tokens if token.kind == "number"]
    thousands, multiply = [sort == "count"], [True]
    if sort != "count" and (sort == "amount" or len(numbers) > 1) and any(map(GROUPED.match, numbers)):
        thousands = [False, True]
    if sort == "amount" and any(text[-1].isalpha() for text in numbers):
        multiply = [True, False]
    readings = [_Parser(tokens, Convention(t, m)).whole() for t in thousands for m in multiply]
    if len(readings) == 1 or not scale:
        return readings[0]
    return min(readings, key=lambda r: abs(log10(abs(r.value / scale))) if r.value else math.inf)


def has_two_readings(text: str) -> bool:
    """Whether `value_of` has a choice to make for an amount in this text."""
    return any(
        re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number["digits"]) or (number["unit"] or "").isalpha()
        for number in _NUMBER.finditer(text)
    )


def decimal(digits: str, decimals: int) -> Printed:
    """The number `digits` / 10^`decimals`, less the noise that a float leaves in its last places."""
    if len(digits) >= _FLOAT_DIGITS.start and len(digits.lstrip("0")) in _FLOAT_DIGITS and decimals > 6:
        extra = len(digits.lstrip("0")) - 15
        rounded = str((int(digits) + 10**extra // 2) // 10**extra)
        if rounded.endswith("000000") and not digits.endswith("0"):
            digits = rounded.rstrip("0")
            decimals -= extra + len(rounded) - len(digits)
    value = Fraction(int(digits), 10**decimals) if decimals >= 0 else Fraction(int(digits) * 10**-decimals)
    return Printed(value, decimals)


def _number(text: str, convention: Convention) -> Printed:
    match = _NUMBER.fullmatch(text)
    assert match, "the tokeniser uses the same pattern"
    whole, *parts = re.split("[.,]", match["digits"])
    grouped = GROUPED.fullmatch(match["digits"])
    power = int((match["power"] or match["ten"] or "0").strip("()"))
    if grouped and (len(parts) > 1 or (convention.thousands and not power)):
        decimals = len(grouped[2] or "")
    elif len(parts) > 1:
        message = _("In {text} it is not clear which marks are decimal marks and which separate numbers.")
        raise Unclear(message.format(text=excerpt(text)))
    else:
        decimals = len(parts[0]) if parts else 0
    if abs(power) + len(text) > limits.NUMBER_DIGITS:
        raise _unreadable(excerpt(text), _("it has too many digits"))
    if match["unit"] == "%":
        power -= 2
    elif match["unit"] and convention.multiply:
        power += round(math.log10(words.MULTIPLIERS.get(match["unit"].casefold(), 1)))
    return decimal(whole + "".join(parts), decimals - power)


def _unreadable(text: str, reason: str) -> Unclear:
    return Unclear(_("{text} can't be worked out: {reason}.").format(text=text, reason=reason))


class _Parser:
    """Recursive descent. A lone number keeps the place of its last digit; any operation loses it."""

    def __init__(self, tokens: list[Token], convention: Convention) -> None:
        self.tokens, self.convention = tokens, convention
        self.rest = [Token("end", ""), *reversed(tokens)]
        self.depth = 0

    def whole(self) -> Printed:
        try:
            result = self.sum()
        except Error as error:
            raise _unreadable(spell(self.tokens), error.diagnostics[0].message) from None
        self.expect("end")
        return result

    def expect(self, kind: str) -> Token:
        if self.rest[-1].kind != kind:
            raise _unreadable(spell(self.tokens), _("it is not complete arithmetic on numbers"))
        return self.rest.pop()

    def take(self, *operators: str) -> Operator | None:
        return cast(Operator, self.rest.pop().text) if self.rest[-1].text in operators else None

    def sum(self) -> Printed:
        result = self.product()
        while operator := self.take("+", "-"):
            result = Printed(operate(result.value, operator, self.product().value), None)
        return result

    def product(self) -> Printed:
        result = self.factors()
        while operator := self.take("*", "/"):
            result = Printed(operate(result.value, operator, self.factors().value), None)
        return result

    def factors(self) -> Printed:
        """`(0.95)(0.01)`, which binds tighter than a division before it."""
        result = self.signed()
        while self.rest[-1].kind in ("open", "number"):
            result = Printed(operate(result.value, "*", self.signed().value), None)
        return result

    def signed(self) -> Printed:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise _unreadable(spell(self.tokens), _("it is nested too deeply"))
        if sign := self.take("+", "-"):
            result = self.signed()
            result = result._replace(value=-result.value) if sign == "-" else result
        else:
            result = self.atom()
            if self.take("^"):
                result = Printed(operate(result.value, "^", self.signed().value), None)
        self.depth -= 1
        return result

    def atom(self) -> Printed:
        if self.rest[-1].kind != "open":
            return _number(self.expect("number").text, self.convention)
        self.rest.pop()
        result = self.sum()
        self.expect("close")
        return result
