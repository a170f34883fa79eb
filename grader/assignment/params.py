"""The values that a `param` may take, and the conditions that `require` puts on them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from ppl.compile.constants import number_of
from ppl.diagnostics import ModelError, Span
from ppl.i18n import _
from ppl.model.events import RELATIONS
from ppl.numerals import format_exact
from ppl.syntax import tree

Values = Mapping[str, Fraction]  # by param
Draw = Mapping[str, Values]  # by problem; the top level's name is empty


@dataclass(frozen=True, slots=True)
class Param:
    """A range is never listed, so a fine step costs nothing."""

    name: str
    span: Span
    size: int
    listed: tuple[Fraction, ...] = ()
    low: Fraction = Fraction(0)
    step: Fraction = Fraction(1)

    def at(self, place: int) -> Fraction:
        return self.listed[place] if self.listed else self.low + place * self.step

    def allows(self, value: Fraction) -> bool:
        if self.listed:
            return value in self.listed
        place = (value - self.low) / self.step
        return place.denominator == 1 and 0 <= place < self.size


def param_of(node: tree.ParamLine, constants: Values) -> Param:
    name = node.name.text
    if not isinstance(node.values, tree.Range):
        listed = tuple(dict.fromkeys(number_of(value, constants) for value in node.values))
        if not listed:
            raise ModelError.of("empty-range", _("this list has no values"), node.span)
        if node.step is not None:
            raise ModelError.of("bad-step", _("a list of values has no step"), node.step.span)
        return Param(name, node.span, len(listed), listed)
    low, high = number_of(node.values.low, constants), number_of(node.values.high, constants)
    if low > high:
        advice = _("write the smaller end first: {low} .. {high}")
        advice = advice.format(low=format_exact(high), high=format_exact(low))
        raise ModelError.of("empty-range", _("this range has no values"), node.values.span, advice)
    if node.step is None:
        if low.denominator != 1 or high.denominator != 1:
            message = _("a range of decimals needs a step")
            raise ModelError.of("no-step", message, node.span, _("add one, such as `step 0.01`"))
        step = Fraction(1)
    elif (step := number_of(node.step, constants)) <= 0:
        raise ModelError.of("bad-step", _("a step must be above 0"), node.step.span)
    elif 0 < high - low < step:
        message = _("this step is longer than the range, so everyone would get the same value")
        raise ModelError.of("bad-step", message, node.step.span)
    return Param(name, node.span, (high - low) // step + 1, low=low, step=step)


def asks_model(node: tree.Expression | tree.Require) -> bool:
    return any(isinstance(part, tree.Call) for part in tree.walk(node))


def holds(condition: tree.Expression, value: Callable[[tree.Expression], object]) -> bool:
    """`value` answers each question and works out each number in the condition."""

    def number(node: tree.Expression) -> Fraction:
        return as_number(value(node), node.span)

    if isinstance(condition, tree.Logic):
        combine = all if condition.operator == "and" else any
        return combine(holds(part, value) for part in condition.operands)
    if isinstance(condition, tree.Unary) and condition.operator == "not":
        return not holds(condition.operand, value)
    if not isinstance(condition, tree.Compare):
        if isinstance(truth := value(condition), bool):
            return truth
        message = _("`require` needs something that is true or false")
        advice = _("for example: require P(A | B) < 0.6")
        raise ModelError.of("not-a-condition", message, condition.span, advice)
    left, right = number(condition.left), condition.right
    if condition.relation != "in":
        return RELATIONS[condition.relation](left, number(right))
    if isinstance(right, tree.Range):
        return number(right.low) <= left <= number(right.high)
    members = [entry.value for entry in right.entries] if isinstance(right, tree.Vector) else [right]
    return left in map(number, members)


def as_number(value: object, span: Span) -> Fraction:
    if not isinstance(value, Fraction):
        raise ModelError.of("not-a-number", _("this must be a single number"), span)
    return value


def spell_values(values: Values) -> str:
    return ", ".join(f"{name} = {format_exact(value)}" for name, value in values.items())
