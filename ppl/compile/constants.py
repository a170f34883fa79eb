"""Numbers: as typed, named by `let`, and the arithmetic over them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from ppl import limits
from ppl.compile.report import AlreadyReported, Findings, Waiting, circle, first_at, settle
from ppl.diagnostics import Diagnostic, Error, ModelError
from ppl.i18n import _
from ppl.model.arithmetic import number_too_large, operate
from ppl.model.names import match_name, suggestion
from ppl.numerals import has_two_readings, read_numeral
from ppl.syntax import tree


class Constants:
    """The named numbers of a file, or of one turn of a loop. A value of None had an error."""

    def __init__(self, values: Mapping[str, Fraction], outer: Constants | None = None) -> None:
        self.values: dict[str, Fraction | None] = dict(values)
        self.outer = outer
        self.lets: dict[str, tree.Let] = {}
        self.pending: set[str] = set()
        self.doubtful: set[str] = set()  # a statement with an error may have named these

    def _levels(self) -> list[Constants]:
        return [self, *self.outer._levels()] if self.outer else [self]

    def has(self, name: str) -> bool:
        return name in self.values or (self.outer is not None and self.outer.has(name))

    def find(self, typed: str) -> tuple[Constants, str] | None:
        if typed in self.values:
            return self, typed
        levels = self._levels()
        for level in levels:
            if typed in level.values:
                return level, typed
        return next(((level, name) for level in levels if (name := match_name(typed, level.values))), None)

    def value(self, node: tree.Name) -> Fraction:
        typed = full_name(node, self)
        if not (found := self.find(typed)):
            if any(node.text in level.doubtful for level in self._levels()):
                raise AlreadyReported
            if typed == "_":
                message = _("_ takes the rest only as a whole entry in a list of probabilities")
                raise ModelError.of("not-a-number", message, node.span, _("write the number itself"))
            names = [name for level in self._levels() for name in level.values]
            advice = suggestion(typed, names) or _("give it a value: let {name} = 0.5").format(name=typed)
            message = _("a number should come here, but no let gives {name} a value").format(name=typed)
            raise ModelError.of("unknown-constant", message, node.span, advice)
        level, name = found
        if name in level.pending:
            raise Waiting(name)
        if (value := level.values[name]) is None:
            raise AlreadyReported
        return value

    def define(self, lets: Iterable[tree.Let], report: Findings) -> None:
        """Work out the lets, which may come in any order."""

        def declare(let: tree.Let) -> None:
            name = full_name(let.name, self)
            if name in self.values:
                advice = first_at(self.lets[name].span, let.span) if name in self.lets else None
                message = _("{name} already has a value").format(name=name)
                raise ModelError.of("duplicate-name", message, let.name.span, advice)
            self.values[name], self.lets[name] = None, let
            self.pending.add(name)

        def compute(name: str) -> None:
            self.values[name] = number(self.lets[name].value, self)

        def work_out(name: str) -> None:
            report.attempt(self.lets[name].span, compute, name)
            self.pending.remove(name)

        def loop(names: list[str]) -> None:
            self.pending.difference_update(names)
            report.add(circular(names, self.lets[names[0]].name))

        for let in lets:
            if not let.name.subscript or isinstance(let.name.subscript, tree.Number):
                report.attempt(let.span, declare, let)
            else:
                self.doubtful.add(let.name.text)
                message = _("the name of a let takes only a plain number in [ ]")
                advice = _("inside a loop, a let needs no [ ]: it is new on each turn")
                report.add(Diagnostic("let-subscript", message, let.name.span, advice))
        settle(self.lets, self.pending, work_out, loop)

    def local_values(self, words: Collection[str]) -> tuple[tuple[str, Fraction | None], ...]:
        """The values, within the loops, of the constants whose names in lower case are among `words`."""
        if self.outer is None:
            return ()
        own = (item for item in self.values.items() if item[0].partition("[")[0].casefold() in words)
        return (*own, *self.outer.local_values(words))

    def known(self) -> dict[str, Fraction]:
        return {name: value for name, value in self.values.items() if value is not None}


def circular(names: list[str], first: tree.Name) -> Diagnostic:
    return Diagnostic(
        "cycle", _("this is defined in terms of itself: {chain}").format(chain=circle(names)), first.span
    )


@lru_cache(maxsize=4096)
def literal(text: str) -> Fraction:
    digits, _e, exponent = text.removesuffix("%").lower().partition("e")
    if len(exponent) > 9 or len(digits) + abs(int(exponent or 0)) > limits.NUMBER_DIGITS:
        raise number_too_large()
    return read_numeral(text).value


def number(node: tree.Expression, constants: Constants) -> Fraction:
    try:
        if isinstance(node, tree.Number):
            return literal(node.text)
        if isinstance(node, tree.Name) and not node.quoted:
            return constants.value(node)
        if isinstance(node, tree.Unary) and node.operator != "not":
            value = number(node.operand, constants)
            return -value if node.operator == "-" else value
        if isinstance(node, tree.Operation):
            value = number(node.first, constants)
            for operator, operand in node.rest:
                value = operate(value, operator, number(operand, constants))
            return value
    except Error as problem:
        raise problem.at(node.span) from None
    advice = _("only a query can work with P(…) and other questions") if isinstance(node, tree.Call) else None
    raise ModelError.of("not-a-number", _("a number should come here"), node.span, advice)


def amount(node: tree.Expression, constants: Constants) -> Fraction:
    """A count, weight or utility, where `1.023` might be meant as a thousand and more."""
    value = number(node, constants)
    for part in tree.walk(node):
        if isinstance(part, tree.Name) and (found := constants.find(part.text)) and found[1] in found[0].lets:
            part = found[0].lets[found[1]].value
            part = part.operand if isinstance(part, tree.Unary) else part
        if isinstance(part, tree.Number) and has_two_readings(part.text):
            whole, decimals = re.split("[.,]", part.text)
            small = (
                f"{whole}.{decimals}".rstrip("0").rstrip(".")
                if decimals[2] == "0"
                else f"{whole}.{decimals}0"
            )
            advice = _("write {large} or {small}").format(large=whole + decimals, small=small)
            message = _("{number} could be in the thousands, or have three decimals").format(number=part.text)
            raise ModelError.of("ambiguous-number", message, part.span, advice)
    return value


def integer(node: tree.Expression, constants: Constants) -> int:
    value = number(node, constants)
    if value.denominator != 1:
        advice = _("for a run of numbers write 1..5") if "," in node.span.text else None
        raise ModelError.of("not-whole", _("a whole number should come here"), node.span, advice)
    return value.numerator


def integers(node: tree.Range, constants: Constants) -> range:
    return range(integer(node.low, constants), integer(node.high, constants) + 1)


def length(numbers: range) -> int:
    """`len` fails on a range that is far past every limit."""
    return max(numbers.stop - numbers.start, 0)


def filled_range(node: tree.Range, constants: Constants) -> range:
    if not (numbers := integers(node, constants)):
        advice = _("put the smaller number first")
        raise ModelError.of("empty-range", _("this range has no numbers in it"), node.span, advice)
    return numbers


def full_name(node: tree.Name, constants: Constants) -> str:
    if node.subscript is None:
        return node.text
    if isinstance(node.subscript, tree.Range):
        raise ModelError.of(
            "one-variable", _("one variable should come here, not a range of them"), node.span
        )
    return f"{node.text}[{integer(node.subscript, constants)}]"


def number_of(node: tree.Expression, constants: Mapping[str, Fraction] | None = None) -> Fraction:
    """The value of arithmetic over numbers and `constants`."""
    return number(node, Constants(constants or {}))


def let_values(
    statements: Iterable[tree.Statement], constants: Mapping[str, Fraction] | None = None
) -> dict[str, Fraction]:
    """`constants` and each let that can be worked out from them. Errors are left for compiling."""
    scope = Constants(constants or {})
    with suppress(ModelError):
        scope.define((statement for statement in statements if isinstance(statement, tree.Let)), Findings())
    return scope.known()
