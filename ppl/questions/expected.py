"""`expect`: a printed answer key, and whether the answer agrees with it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ppl.compile.distributions import by_state, minding_commas
from ppl.compile.evidence import assignments
from ppl.compile.scope import Scope, is_word
from ppl.diagnostics import ModelError
from ppl.i18n import _
from ppl.model.answers import Answer, BestStates, Named, Truth, VariableSet
from ppl.model.table import Domain
from ppl.numerals import Printed, format_number, read_numeral, round_half_up
from ppl.syntax import tree

_FLOAT_NOISE = Fraction(1, 10**11)  # relative


@dataclass(frozen=True, slots=True)
class BestKey:
    states: Mapping[str, str]


# As the answer's value, perhaps with entries left out.
ExpectedNumbers = Printed | Mapping[str, "ExpectedNumbers"] | list["ExpectedNumbers"]
ExpectedValue = ExpectedNumbers | bool | frozenset[str] | BestKey


def other_shape(node: tree.Expression, example: str) -> ModelError:
    advice = _("for example: {example}").format(example=f"expect {example}")
    return ModelError.of("expect-shape", _("the answer to this question has another form"), node.span, advice)


def expected_number(node: tree.Expression, scope: Scope) -> Printed:
    if isinstance(node, tree.Vector) or is_word(node, "true", "false"):
        raise other_shape(node, "0.242")
    return Printed(scope.number(node), _decimals(node, scope))


def _decimals(node: tree.Expression, scope: Scope) -> int | None:
    """The place of the last digit written, in `0.242`, `24.2%`, `2.42e-1` or `2.42 × 10^-1`."""
    if isinstance(node, tree.Unary):
        return _decimals(node.operand, scope)
    if isinstance(node, tree.Number):
        return read_numeral(node.text).decimals
    match node:
        case tree.Operation(first, (("*", tree.Operation(tree.Number("10"), (("^", power),))),)):
            decimals = _decimals(first, scope)
            return None if decimals is None else decimals - int(scope.number(power))
    return None


def expected_table(node: tree.Expression, variables: Sequence[int], scope: Scope) -> ExpectedNumbers:
    """Nested once for each variable, as the answer is."""
    if not variables:
        return expected_number(node, scope)
    variable, inner = scope.variables[variables[0]], variables[1:]
    if not isinstance(node, tree.Vector) or not node.entries:
        if variable.true_state is None or inner or isinstance(node, tree.Name):
            raise other_shape(node, "<0.242, 0.758>")
        return {variable.states[variable.true_state]: expected_number(node, scope)}
    cells = Domain.of(variables, scope.variables).count

    def read(vector: tree.Vector) -> ExpectedNumbers:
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
        return {
            variable.states[s]: expected_table(part, inner, scope)
            for s, part in given
            if not is_word(part, "_")
        }

    return minding_commas(node, cells, read)


def expected_states(node: tree.Expression, variables: Sequence[int] | None, scope: Scope) -> ExpectedValue:
    entries = node.entries if isinstance(node, tree.Vector) else (tree.Entry(None, node, node.span),)
    if variables and len(entries) == len(variables) and not any(entry.label for entry in entries):
        pairs = [
            (v, scope.state(e.value, scope.variables[v])) for v, e in zip(variables, entries, strict=True)
        ]
    else:
        stated = [tree.Compare(e.label, "=", e.value, e.span) if e.label else e.value for e in entries]
        pairs = assignments(stated, scope)
    if not pairs or (variables and not {variable for variable, _state in pairs} <= set(variables)):
        raise other_shape(node, scope.spell(variables[0], 0) if variables else "X=a, Y=b")
    return BestKey({scope.variables[v].name: scope.variables[v].states[state] for v, state in pairs})


def mismatch(key: ExpectedValue, answer: Answer) -> str:
    """What the model gives in place of the key. Empty if they agree."""
    if isinstance(answer, Truth):
        return "" if key == answer.value else str(answer.value).lower()
    if isinstance(answer, VariableSet):
        return "" if key == frozenset(answer.value) else f"{{{', '.join(answer.value)}}}"
    if isinstance(answer, BestStates):
        assert isinstance(key, BestKey)
        if any(key.states.items() <= best.items() for best in (answer.value, *answer.ties)):
            return ""
        return ", ".join(f"{name}={answer.value.get(name, '?')}" for name in key.states)
    return "; ".join(_mismatches(key, answer.value, answer.exact, ""))


def _mismatches(key: ExpectedValue, value: Named | None, exact: bool, place: str) -> Iterator[str]:
    match key, value:
        case _key, None:
            yield _("nothing for {name}, which is observed").format(name=place.removesuffix(": "))
        case Printed() as printed, Fraction() as number if not _rounds_to(number, printed, exact):
            text = format_number(number, min(max(4, (printed.decimals or 0) + 1), 15))
            fraction = exact and printed.decimals is None and 1 < number.denominator < 10**12
            yield f"{place}{text} ({number})" if fraction else place + text
        case Mapping() as parts, Mapping() as found:
            for name, part in parts.items():
                yield from _mismatches(part, found.get(name), exact, f"{place}{name}: ")
        case list() as steps, list() as found_steps:
            for step, (part, own) in enumerate(zip(steps, found_steps, strict=True)):
                yield from _mismatches(part, own, exact, _("step {number}").format(number=step) + ", ")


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
