"""Every way to write one row of probabilities."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import chain
from typing import TypeVar

from ppl import limits
from ppl.compile.constants import amount
from ppl.compile.scope import Scope, is_word
from ppl.diagnostics import Error, LimitError, ModelError, Span
from ppl.i18n import _
from ppl.model.arithmetic import number_too_large
from ppl.model.factor import Ratios
from ppl.model.names import listing
from ppl.model.notation import spell_state
from ppl.model.variable import Variable
from ppl.numerals import format_exact, format_number
from ppl.syntax import tree
from ppl.syntax.commas import count_decimal_commas, decimal_commas, has_both_separators, has_leading_zero

Row = tuple[Fraction, ...]
T = TypeVar("T")

ZERO, ONE = Fraction(0), Fraction(1)
SLACK = Fraction(1, 10**6)  # a sum this near to 1 is rescaled


def shown(value: Fraction) -> str:
    short = value.denominator < 10**12 and abs(value.numerator) < 10**15
    return format_exact(value) if short else format_number(value, 8)


def cells_of(rows: Iterable[Row]) -> Ratios:
    """A row that stands for many is converted once."""
    rows = list(rows)
    distinct = {id(row): row for row in rows}
    belows = {cell.denominator for row in distinct.values() for cell in row}
    denominator = common_denominator(belows, len(distinct) * len(rows[0]))
    whole = {
        key: [cell.numerator * (denominator // cell.denominator) for cell in row]
        for key, row in distinct.items()
    }
    return Ratios(tuple(chain.from_iterable(whole[id(row)] for row in rows)), denominator)


def common_denominator(denominators: Iterable[int], cells: int) -> int:
    """Refused as soon as that many cells over it would outgrow memory."""
    common = 1
    for denominator in denominators:
        common = math.lcm(common, denominator)
        if common.bit_length() * cells > 100 * limits.TABLE_CELLS:
            raise number_too_large()
    return common


def distribution(node: tree.Expression, variable: Variable, scope: Scope) -> Row:
    size = len(variable.states)
    if is_word(node, "uniform"):
        return (Fraction(1, size),) * size
    if isinstance(node, tree.Vector):
        read = _weights if node.weights else _probabilities
        return minding_commas(node, size, lambda vector: read(vector, variable, scope))
    if isinstance(node, tree.Number) and node.text in ("0,1", "1,0", "0,100%"):
        message = _("{text} could be one number with a decimal comma, or two numbers").format(text=node.text)
        advice = _("write {number} or <{numbers}>")
        advice = advice.format(number=node.text.replace(",", "."), numbers=node.text.replace(",", ", "))
        raise ModelError.of("ambiguous-comma", message, node.span, advice)
    if isinstance(node, tree.Logic):
        advice = _("write {line}").format(line=f"<{node.span.text.strip('()')}>")
        raise ModelError.of("round-brackets", _("a list goes in < > or [ ]"), node.span, advice)
    if size == 1:
        return _probabilities(tree.Vector((tree.Entry(None, node, node.span),), node.span), variable, scope)
    if (true_state := variable.true_state) is None:
        value = scope.number(node)
        message = _("one number is not enough: {name} has the states {states}")
        advice = _("give a number for each state, as in <{row}>").format(
            row=", ".join([shown(value), *["…"] * (min(size, 6) - 2), "_"])
        )
        raise ModelError.of(
            "lone-number",
            message.format(name=variable.name, states=listing(variable.states)),
            node.span,
            advice,
        )
    chance = probability(node, scope)
    return (ONE - chance, chance) if true_state else (chance, ONE - chance)


def minding_commas(vector: tree.Vector, size: int, read: Callable[[tree.Vector], T]) -> T:
    """Read a list of `size` entries. If decimal commas are why that fails, say so."""
    if has_leading_zero(vector) or has_both_separators(vector):
        raise ModelError(decimal_commas(vector.span))
    try:
        return read(vector)
    except Error as problem:
        commas = count_decimal_commas(vector.span)
        named = sum(entry.label is not None for entry in vector.entries)
        if (
            commas
            and len(vector.entries) - commas in (size, named, 1)
            and not isinstance(problem, LimitError)
        ):
            raise ModelError(decimal_commas(vector.span)) from None
        raise


def probability(node: tree.Expression, scope: Scope) -> Fraction:
    value = scope.number(node)
    if not 0 <= value.numerator <= value.denominator:
        advice = None
        if isinstance(node, tree.Number) and value >= 2 and not node.text.endswith("%"):
            advice = _("for counts, put weights before the list")
            if value <= 100:
                advice = _("write {number}% for a percentage; for counts, put weights before the list")
                advice = advice.format(number=node.text)
        message = _("a probability lies between 0 and 1, and this is {value}").format(value=shown(value))
        raise ModelError.of("out-of-range", message, node.span, advice)
    return value


def weight(node: tree.Expression, scope: Scope) -> Fraction:
    value = amount(node, scope.constants)
    if value < 0:
        raise ModelError.of("negative", _("a weight or count can't be negative"), node.span)
    return value


def by_state(vector: tree.Vector, variable: Variable, scope: Scope) -> dict[int, tree.Expression]:
    """The entries of a list that has one for each state in order, or names the states it gives."""
    entries = vector.entries
    if not any(entry.label for entry in entries):
        if len(entries) != len(variable.states):
            message = _("{name} has {states} states, but the list has {count}")
            message = message.format(name=variable.name, states=len(variable.states), count=len(entries))
            advice = _("give one number each for {states}").format(states=listing(variable.states))
            raise ModelError.of("row-length", message, vector.span, advice)
        return {state: entry.value for state, entry in enumerate(entries)}
    found: dict[int, tree.Expression] = {}
    for entry in entries:
        if not entry.label:
            advice = _("name all of them or none; between two rows of a table, put ; or a new line")
            raise ModelError.of(
                "mixed-entries", _("only some entries of this list have a name"), vector.span, advice
            )
        state = scope.state(entry.label, variable)
        if state in found:
            message = _("the state {state} is listed twice").format(state=variable.states[state])
            raise ModelError.of("duplicate-state", message, entry.label.span)
        found[state] = entry.value
    return found


def _weights(vector: tree.Vector, variable: Variable, scope: Scope) -> Row:
    weights = {state: weight(node, scope) for state, node in by_state(vector, variable, scope).items()}
    if not (total := sum(weights.values())):
        raise all_zero(vector.span)
    return tuple(weights.get(state, ZERO) / total for state in range(len(variable.states)))


def all_zero(span: Span) -> ModelError:
    return ModelError.of("all-zero", _("these numbers are all 0"), span, _("at least one must be above 0"))


def _probabilities(vector: tree.Vector, variable: Variable, scope: Scope) -> Row:
    row, rest = [ZERO] * len(variable.states), None
    for state, node in by_state(vector, variable, scope).items():
        if not is_word(node, "_"):
            row[state] = probability(node, scope)
        elif rest is None:
            rest = state
        else:
            raise ModelError.of("two-rests", _("only one entry can take the rest"), node.span)
    return completed(row, rest, vector.span, lambda: _mend(vector, row, variable))


def completed(row: Sequence[Fraction], rest: int | None, span: Span, advice: Callable[[], str]) -> Row:
    """The row, summing to 1 exactly. The state `rest` takes what the others leave."""
    total = sum(row, ZERO)
    if rest is not None and total <= 1:
        return (*row[:rest], ONE - total, *row[rest + 1 :])
    if total == 1:
        return tuple(row)
    if abs(total - 1) <= SLACK:
        return tuple(value / total for value in row)
    if rest is not None:
        message = _("these numbers already add up to {total}, so nothing is left for the rest")
        raise ModelError.of("row-sum", message.format(total=shown(total)), span)
    raise ModelError.of(
        "row-sum", _("this row adds up to {total}, not 1").format(total=shown(total)), span, advice()
    )


def _mend(vector: tree.Vector, row: Sequence[Fraction], variable: Variable) -> str:
    total, entries = sum(row, ZERO), vector.entries
    if len(row) > 8 or entries[0].label:
        return _("let one state take the rest with _, or put weights before the list to rescale it")
    typed = [entry.span.text for entry in entries]
    near = [value.limit_denominator(12) for value in row]
    close = all(abs(a - b) < Fraction(1, 100) for a, b in zip(near, row, strict=True))
    if close and sum(near) == 1 and any(100 % value.denominator for value in near):
        return _("if these are rounded, write <{row}>").format(row=", ".join(map(str, near)))
    if (left := 1 - total + row[-1]) >= 0:
        advice = _("write <{row}> to give {state} the remaining {value}")
        return advice.format(
            row=", ".join([*typed[:-1], "_"]), state=spell_state(variable.states[-1]), value=shown(left)
        )
    return _("if these are only proportions, write weights <{row}>").format(row=", ".join(typed))
