"""`expect`: a printed answer key, and whether the answer agrees with it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from ppl.compile.distributions import by_state, minding_commas
from ppl.compile.evidence import assignments
from ppl.compile.questions import QueryContext, is_numeric
from ppl.compile.report import error
from ppl.compile.scope import Scope, is_word, unlabelled
from ppl.diagnostics import Diagnostic, ModelError
from ppl.i18n import _
from ppl.model import questions as q
from ppl.model.answers import Answer, Expected, Printed, Query
from ppl.model.variable import TRUTH_PAIRS
from ppl.numerals import format_number, round_half_up
from ppl.syntax import tree

_FLOAT_NOISE = Fraction(1, 10**11)  # relative


def expected(node: tree.Expression, asked: q.Question, asking: QueryContext) -> Expected:
    scope = asking.scope
    value: Any
    if is_numeric(asked):
        value = _printed(node, scope)
    elif isinstance(asked, q.Posterior):
        value = _table(node, asked.variables, scope)
    elif isinstance(asked, q.ExpectedUtility):
        if not isinstance(node, tree.Vector):
            raise _shape(node, "<50, 36>")
        value = _table(node, [asked.decision], scope)
    elif isinstance(asked, q.Update):
        if not isinstance(node, tree.Vector):
            raise _shape(node, "<0.01, 0.242, 0.91>")
        value = minding_commas(node, len(asked.pieces) + 1, lambda steps: _steps(steps, asked, scope))
    elif isinstance(asked, q.Marginals):
        if not isinstance(node, tree.Vector) or not node.entries or not all(e.label for e in node.entries):
            raise _shape(node, "<Musuh: 0.242, Cuaca: <0.7, 0.3>>")
        named = {scope.variable(entry.label): entry.value for entry in node.entries if entry.label}
        value = {scope.variables[index].name: _table(part, [index], scope) for index, part in named.items()}
    elif isinstance(asked, q.MostProbable | q.BestAction):
        value = _assignment(
            node, (asked.decision,) if isinstance(asked, q.BestAction) else asked.variables, scope
        )
    elif isinstance(asked, q.Independent | q.Separated):
        if not is_word(node, *TRUTH_PAIRS, *TRUTH_PAIRS.values()):
            raise _shape(node, "true")
        value = is_word(node, *TRUTH_PAIRS)
    else:
        members = scope.listed(unlabelled(node) if isinstance(node, tree.Vector) else [node])
        value = sorted(scope.variables[index].name for index in members)
    return Expected(value, node.span)


def _shape(node: tree.Expression, example: str) -> ModelError:
    advice = _("for example: {example}").format(example=f"expect {example}")
    return error("expect-shape", _("the answer to this question has another form"), node.span, advice)


def _printed(node: tree.Expression, scope: Scope) -> Printed:
    if isinstance(node, tree.Vector) or is_word(node, "true", "false"):
        raise _shape(node, "0.242")
    return Printed(scope.number(node), _decimals(node, scope))


def _decimals(node: tree.Expression, scope: Scope) -> int | None:
    """The place of the last digit written, in `0.242`, `24.2%`, `2.42e-1` or `2.42 × 10^-1`."""
    if isinstance(node, tree.Unary):
        return _decimals(node.operand, scope)
    if isinstance(node, tree.Number):
        digits, _e, exponent = node.text.removesuffix("%").replace(",", ".").lower().partition("e")
        return len(digits.partition(".")[2]) - int(exponent or 0) + 2 * node.text.endswith("%")
    match node:
        case tree.Operation(first, (("*", tree.Operation(tree.Number("10"), (("^", power),))),)):
            decimals = _decimals(first, scope)
            return None if decimals is None else decimals - int(scope.number(power))
    return None


def _table(node: tree.Expression, variables: Sequence[int], scope: Scope) -> Any:
    """Nested once for each variable, as the answer is."""
    if not variables:
        return _printed(node, scope)
    variable, inner = scope.variables[variables[0]], variables[1:]
    if not isinstance(node, tree.Vector) or not node.entries:
        if variable.true_state is None or inner or isinstance(node, tree.Name):
            raise _shape(node, "<0.242, 0.758>")
        return {variable.states[variable.true_state]: _printed(node, scope)}
    cells = math.prod(len(scope.variables[index].states) for index in variables)

    def read(vector: tree.Vector) -> Any:
        entries = vector.entries
        if (
            inner
            and len(entries) == cells
            and not any(e.label or isinstance(e.value, tree.Vector) for e in entries)
        ):
            step = cells // len(variable.states)  # one flat list, the last variable changing fastest
            runs = (
                tree.Vector(entries[start : start + step], vector.span) for start in range(0, cells, step)
            )
            vector = tree.Vector(tuple(tree.Entry(None, run, run.span) for run in runs), vector.span)
        given = by_state(vector, variable, scope).items()
        return {variable.states[s]: _table(part, inner, scope) for s, part in given if not is_word(part, "_")}

    return minding_commas(node, cells, read)


def _steps(node: tree.Vector, asked: q.Update, scope: Scope) -> list[Any]:
    if len(node.entries) != len(asked.pieces) + 1:
        message = _("update gives {count} distributions, the first before any evidence")
        raise error("expect-shape", message.format(count=len(asked.pieces) + 1), node.span)
    return [_table(step, asked.variables, scope) for step in unlabelled(node)]


def _assignment(node: tree.Expression, variables: Sequence[int] | None, scope: Scope) -> dict[str, str]:
    entries = node.entries if isinstance(node, tree.Vector) else (tree.Entry(None, node, node.span),)
    if variables and len(entries) == len(variables) and not any(entry.label for entry in entries):
        pairs = [
            (v, scope.state(e.value, scope.variables[v])) for v, e in zip(variables, entries, strict=True)
        ]
    else:
        stated = [tree.Compare(e.label, "=", e.value, e.span) if e.label else e.value for e in entries]
        pairs = assignments(stated, scope)
    if not pairs or (variables and not {variable for variable, _state in pairs} <= set(variables)):
        raise _shape(node, scope.spell(variables[0], 0) if variables else "X=a, Y=b")
    return {
        scope.variables[variable].name: scope.variables[variable].states[state] for variable, state in pairs
    }


def check_expected(query: Query, answer: Answer) -> Diagnostic | None:
    """The mismatch, with both values, if the query has an `expect` that fails."""
    if query.expected is None:
        return None
    key, span = query.expected
    if answer.kind == "assignment":
        agrees = any(key.items() <= best.items() for best in (answer.value, *answer.ties))
        found = ", ".join(f"{name}={answer.value.get(name, '?')}" for name in key)
    elif answer.kind == "boolean":
        agrees, found = key == answer.value, str(answer.value).lower()
    elif answer.kind == "set":
        agrees, found = set(key) == set(answer.value), f"{{{', '.join(answer.value)}}}"
    else:
        found = "; ".join(_mismatches(key, answer.value, answer.exact, ""))
        agrees = not found
    if agrees:
        return None
    message = _("{label} was expected to be {expected}, but the model gives {found}")
    message = message.format(label=query.label, expected=" ".join(span.text.split()), found=found)
    return Diagnostic("expect", message, span, _("correct the key or, if the key is right, the model"))


def _mismatches(key: Any, value: Any, exact: bool, place: str) -> Iterator[str]:
    if value is None:
        yield _("nothing for {name}, which is observed").format(name=place.removesuffix(": "))
    elif isinstance(key, dict):
        for name, part in key.items():
            yield from _mismatches(part, value.get(name), exact, f"{place}{name}: ")
    elif isinstance(key, list):
        for step, (part, found) in enumerate(zip(key, value, strict=True)):
            yield from _mismatches(part, found, exact, _("step {number}").format(number=step) + ", ")
    elif not _rounds_to(Fraction(value), key, exact):
        text = format_number(value, min(max(4, (key.decimals or 0) + 1), 15))
        fraction = exact and key.decimals is None and 1 < value.denominator < 10**12
        yield f"{place}{text} ({value})" if fraction else place + text


def _rounds_to(value: Fraction, printed: Printed, exact: bool) -> bool:
    noise = 0 if exact else abs(value) * _FLOAT_NOISE
    # A bare 0 or 1 claims that something is impossible or certain; it is not a rounded 0.3 or 0.7.
    if printed.decimals is None or (printed.decimals == 0 and 0 < value < 1):
        return abs(value - printed.value) <= noise
    return (
        round_half_up(value - noise, printed.decimals)
        <= printed.value
        <= round_half_up(value + noise, printed.decimals)
    )
