"""A flat run of operands and operators, put into a tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from ppl import limits
from ppl.diagnostics import ModelError, Span
from ppl.i18n import _
from ppl.syntax.elements import cover
from ppl.syntax.page import too_deep
from ppl.syntax.tree import Call, Compare, Expression, Logic, Node, Number, Operation, Range, Unary, parts

_OR, _AND, _NOT, _COMPARE, _RANGE, _SUM, _PRODUCT, _SIGN, _POWER = range(9)
_LEVELS = {"or": _OR, "and": _AND, "..": _RANGE, "+": _SUM, "-": _SUM, "^": _POWER}
_LEVELS |= dict.fromkeys(("=", "!=", "<", "<=", ">", ">=", "in", "not in"), _COMPARE)
_LEVELS |= dict.fromkeys(("*", "/", ""), _PRODUCT)  # "" is the product in P(a)P(b)


@dataclass(frozen=True, slots=True)
class OperatorToken:
    text: str
    span: Span


def nest(tokens: Sequence[Any]) -> Expression:
    if len(tokens) == 1:
        return tokens[0]  # type: ignore[no-any-return]
    return _climb(list(reversed(tokens)), _OR, 0)


def _climb(stack: list[Any], lowest: int, depth: int) -> Expression:
    """Take from the stack an expression whose operators bind at `lowest` or tighter."""
    left: Any = stack.pop()
    if depth > limits.NESTING:
        raise too_deep(left.span)
    if isinstance(left, OperatorToken):
        operand = _climb(stack, max(lowest, _NOT) if left.text == "not" else _SIGN, depth + 1)
        left = Unary(left.text, operand, cover([left, operand]))  # type: ignore[arg-type]
    while stack and (level := _LEVELS[stack[-1].text]) >= lowest:
        signs, operands = [], [left]
        while stack and _LEVELS[stack[-1].text] == level:
            signs.append(stack.pop())
            operands.append(_climb(stack, min(level + 1, _POWER), depth + 1))
        left = _join(level, signs, operands)
    return left  # type: ignore[no-any-return]


def _join(level: int, signs: list[Any], operands: list[Expression]) -> Expression:
    span = cover(operands)
    if level in (_OR, _AND):
        return Logic(signs[0].text, tuple(operands), span)
    if level >= _SUM:
        if any(before.text == "/" and not after.text for before, after in pairwise(signs)):
            message = _("it is not clear how much of this is below the line")
            advice = _("use brackets, as in P(a) / (P(b) * P(c))")
            raise ModelError.of("ambiguous-division", message, span, advice)
        rest = zip(signs, operands[1:], strict=True)
        return Operation(operands[0], tuple((sign.text or "*", operand) for sign, operand in rest), span)
    if len(signs) > 1 and any(sign.text[0] not in "<>" for sign in signs):
        advice = _("put a comma, and, or brackets between the parts")
        raise ModelError.of("syntax", _("this sign can't follow the one before"), signs[1].span, advice)
    if level == _RANGE:
        return Range(operands[0], operands[1], span)
    if signs[0].text == "not in":
        return Unary("not", Compare(operands[0], "in", operands[1], span), span)
    pairs = zip(signs, pairwise(operands), strict=True)
    steps = tuple(Compare(left, sign.text, right, cover([left, right])) for sign, (left, right) in pairs)
    return steps[0] if len(steps) == 1 else Logic("and", steps, span)


def call(function: str, tokens: Sequence[Any], span: Span) -> Call:
    """Split what stands between the brackets at its bar, semicolons and commas."""
    sides: list[list[list[Expression]]] = [[[]]]
    item: list[Any] = []
    for token in (*tokens, OperatorToken(",", span)):
        if not isinstance(token, OperatorToken) or token.text not in (",", ";", "|"):
            item.append(token)
            continue
        if item:
            sides[-1][-1].append(nest(item))
            item = []
        if token.text == ";":
            sides[-1].append([])
        elif token.text == "|":
            if len(sides) == 2:
                advice = _("separate pieces of evidence with commas; for either of two events write or")
                raise ModelError.of("syntax", _("a question has only one bar"), token.span, advice)
            sides.append([[]])
    left, right = (tuple(tuple(group) for group in side if group) for side in (*sides, [])[:2])
    return Call(function, left, right, span)


def bracketed(inside: Call) -> Expression:
    """What plain brackets hold. A comma in them is `and`."""
    if inside.given or len(inside.groups) != 1:
        advice = _("a probability is written P(Musuh | Alarm)")
        raise ModelError.of("syntax", _("plain brackets hold one event or number"), inside.span, advice)
    (items,) = inside.groups
    if len(items) > 1:
        return Logic("and", items, inside.span)
    if inside.span.end - inside.span.start > 2 * limits.NESTING:
        _check_height(items[0])
    return items[0] if isinstance(items[0], Number) else replace(items[0], span=inside.span)


def _check_height(expression: Expression) -> None:
    """Brackets and signs are each limited; together they could still outgrow Python's stack."""
    level: list[Node | tuple[object, ...]] = [expression]
    for _depth in range(6 * limits.NESTING):
        if not (level := [part for item in level for part in parts(item)]):
            return
    raise too_deep(expression.span)
