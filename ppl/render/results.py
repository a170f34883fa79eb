"""An answer as JSON, and as the plain text that `ppl run` prints."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from decimal import Decimal
from fractions import Fraction

from ppl.i18n import _
from ppl.model.answers import Answer, BestStates, Named, Scalar, Tables, Truth, VariableSet
from ppl.model.arithmetic import NUMBER_BITS
from ppl.model.notation import spell_name, spell_state
from ppl.numerals import format_number, log10
from ppl.questions.query import Query

DIGITS = 4
_LONG_FRACTION = 10**7  # a larger denominator tells a reader nothing
_LONG_INTEGER = 10**40
_FLOAT_DIGITS = 15
_LINE = 100


def result_json(query: Query, answer: Answer) -> dict[str, object]:
    result: dict[str, object] = {"label": query.label, "query": query.text, "kind": answer.kind}
    if isinstance(answer, Scalar | Tables):
        numbers = answer.value
        result["value"] = _each_number(numbers, _count if answer.sort == "count" else _float)
        result["exact"] = _each_number(numbers, _fraction) if answer.exact else None
    else:
        result |= {"value": copy(answer.value), "exact": None}
    if size := size_of(answer):
        result["log10"] = log10(size)
    if isinstance(answer, BestStates):
        result |= {"ties": answer.ties, "more_ties": answer.more_ties}
    return result


def size_of(answer: Answer) -> Fraction | None:
    """The positive number that may be too small for a float."""
    if isinstance(answer, Scalar):
        return answer.value if answer.value > 0 else None
    return answer.probability if isinstance(answer, BestStates) else None


def _each_number(value: Named, convert: Callable[[Fraction], object]) -> object:
    if isinstance(value, Fraction):
        return convert(value)
    if isinstance(value, Mapping):
        return {key: _each_number(part, convert) for key, part in value.items()}
    return [_each_number(part, convert) for part in value]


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


def answer_lines(answer: Answer, digits: int = DIGITS) -> list[str]:
    match answer:
        case Scalar():
            return [number_text(answer.value, answer.exact, digits)]
        case Truth():
            return [_("true") if answer.value else _("false")]
        case VariableSet():
            return ["{" + ", ".join(map(spell_name, answer.value)) + "}"]
        case BestStates():
            return _assignment_lines(answer)
    lines: list[str] = []
    for title, numbers in answer.entries():
        width = max(len(states) for states, _value in numbers)
        rows = [f"{states:{width}} {number_text(value, answer.exact, digits)}" for states, value in numbers]
        lines += [title, *(f"  {row}" for row in rows)] if title else rows
    return lines or [assignment_text({})]


def table_rows(answer: Answer) -> list[tuple[str, str, str, float | None]]:
    """For a page: the title where a table starts, the states, the number, and the length of its bar."""
    if not isinstance(answer, Tables):
        return []
    has_bars = answer.sort == "probability"
    return [
        ("" if place else title, states, number_text(value, answer.exact), float(value) if has_bars else None)
        for title, numbers in answer.entries()
        for place, (states, value) in enumerate(numbers)
    ]


def _assignment_lines(answer: BestStates) -> list[str]:
    first = answer.value
    best = assignment_text(first)
    if len(best) <= _LINE:
        lines = [best]
        lines += [_("equally good: {states}").format(states=assignment_text(tie)) for tie in answer.ties]
    else:
        lines = [assignment_text({name: state}) for name, state in first.items()]
        for tie in answer.ties:
            changes = {name: state for name, state in tie.items() if first[name] != state}
            lines.append(_("equally good: the same but for {states}").format(states=assignment_text(changes)))
    if answer.more_ties:
        lines.append(_("still more are equally good"))
    return lines


def result_text(query: Query, answer: Answer, digits: int = DIGITS) -> str:
    """The label and the question, then a single value on the same line or a list of them below."""
    heading = f"{query.label}: {' '.join(query.text.split())}"
    lines = answer_lines(answer, digits)
    if not isinstance(answer, Tables | BestStates):
        return f"{heading} = {lines[0]}"
    return "\n  ".join([heading, *lines])
