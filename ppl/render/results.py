"""An answer as JSON, and as the plain text that `ppl run` prints."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from ppl.i18n import _
from ppl.model.answers import Answer, Query
from ppl.model.arithmetic import NUMBER_BITS
from ppl.model.notation import spell_evidence, spell_name, spell_state
from ppl.model.questions import Parameters, Update
from ppl.model.variable import Variable
from ppl.numerals import format_number, log10

DIGITS = 4
_NUMERIC = ("number", "distribution", "marginals", "utilities", "steps")
_LONG_FRACTION = 10**7  # a larger denominator tells a reader nothing
_LONG_INTEGER = 10**40
_FLOAT_DIGITS = 15
_LINE = 100


def result_json(query: Query, answer: Answer) -> dict[str, Any]:
    numeric = answer.kind in _NUMERIC
    result = {
        "label": query.label,
        "query": query.text,
        "kind": answer.kind,
        "value": _each_number(answer.value, _count if isinstance(query.question, Parameters) else _float),
        "exact": _each_number(answer.value, _fraction) if numeric and answer.exact else None,
    }
    size = answer.value if answer.kind == "number" else answer.probability
    if size is not None and size > 0:
        result["log10"] = log10(size)
    if answer.kind == "assignment":
        result |= {"ties": [dict(tie) for tie in answer.ties], "more_ties": answer.more_ties}
    return result


def _each_number(value: Any, convert: Callable[[Fraction], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _each_number(part, convert) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_each_number(part, convert) for part in value]
    return value if isinstance(value, str | bool) else convert(value)


def _float(value: Fraction) -> float | None:
    try:
        return float(value)
    except OverflowError:
        return _count(value)


def _count(value: Fraction) -> int | None:
    """None where JSON readers would refuse the digits; `log10` still gives the size."""
    return whole if (whole := round(value)).bit_length() <= NUMBER_BITS else None


def _fraction(value: Fraction) -> str:
    # By way of Decimal, since str() refuses integers of some thousands of digits.
    above, below = map(Decimal, value.as_integer_ratio())
    return str(above) if below == 1 else f"{above}/{below}"


def number_text(value: Fraction, exact: bool, digits: int = DIGITS) -> str:
    """`0.2423 (95/392)`. The fraction is left out if it is long, or if the decimal says it all."""
    if exact and value.denominator == 1 and abs(value) < _LONG_INTEGER:
        return str(value)
    decimal = format_number(value, digits if exact else min(digits, _FLOAT_DIGITS))
    short = value.denominator < _LONG_FRACTION and abs(value.numerator) < _LONG_FRACTION**2
    return f"{decimal} ({value})" if exact and short and Fraction(decimal) != value else decimal


def assignment_text(assignment: Mapping[str, str]) -> str:
    pairs = (f"{spell_name(name)}={spell_state(state)}" for name, state in assignment.items())
    return ", ".join(pairs) or _("(every variable is observed)")


def _entries(value: Any, states: tuple[str, ...] = ()) -> Iterator[tuple[str, Fraction]]:
    """Each number of a nested distribution, under the states that lead to it."""
    if isinstance(value, dict):
        for state, part in value.items():
            yield from _entries(part, (*states, state))
    else:
        yield ", ".join(states), value


class Group(NamedTuple):
    """One distribution of an answer, or its utilities."""

    title: str  # empty if it is the only one
    entries: list[tuple[str, Fraction]]


def groups(query: Query, answer: Answer, variables: Sequence[Variable]) -> list[Group]:
    """The lists of numbers that make up an answer; none if it is a single value."""
    if answer.kind == "marginals":
        return [Group(name, list(_entries(part))) for name, part in answer.value.items()]
    if isinstance(query.question, Update):
        seen = (", ".join(spell_evidence(piece, variables)) for piece in query.question.pieces)
        titles = [_("at first"), *(_("after {evidence}").format(evidence=piece) for piece in seen)]
        return [Group(title, list(_entries(step))) for title, step in zip(titles, answer.value, strict=True)]
    return [Group("", list(_entries(answer.value)))] if answer.kind in ("distribution", "utilities") else []


def answer_lines(
    query: Query, answer: Answer, variables: Sequence[Variable], digits: int = DIGITS
) -> list[str]:
    if answer.kind == "number":
        return [number_text(answer.value, answer.exact, digits)]
    if answer.kind == "boolean":
        return [_("true") if answer.value else _("false")]
    if answer.kind == "set":
        return ["{" + ", ".join(map(spell_name, answer.value)) + "}"]
    if answer.kind == "assignment":
        return _assignment_lines(answer)
    lines = []
    for title, numbers in groups(query, answer, variables):
        width = max(len(states) for states, _value in numbers)
        rows = [f"{states:{width}} {number_text(value, answer.exact, digits)}" for states, value in numbers]
        lines += [title, *(f"  {row}" for row in rows)] if title else rows
    return lines or [assignment_text({})]


def _assignment_lines(answer: Answer) -> list[str]:
    best = assignment_text(answer.value)
    if len(best) <= _LINE:
        lines = [best]
        lines += [_("equally good: {states}").format(states=assignment_text(tie)) for tie in answer.ties]
    else:
        lines = [assignment_text({name: state}) for name, state in answer.value.items()]
        for tie in answer.ties:
            changes = {name: state for name, state in tie.items() if answer.value[name] != state}
            lines.append(_("equally good: the same but for {states}").format(states=assignment_text(changes)))
    if answer.more_ties:
        lines.append(_("still more are equally good"))
    return lines


def result_text(query: Query, answer: Answer, variables: Sequence[Variable], digits: int = DIGITS) -> str:
    """The label and the question, then a single value on the same line or a list of them below."""
    heading = f"{query.label}: {' '.join(query.text.split())}"
    lines = answer_lines(query, answer, variables, digits)
    if answer.kind in ("number", "boolean", "set"):
        return f"{heading} = {lines[0]}"
    return "\n  ".join([heading, *lines])
