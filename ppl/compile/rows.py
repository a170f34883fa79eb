"""Which row of a table covers each combination of states."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from ppl.compile.report import AlreadyReported, Findings
from ppl.compile.scope import Scope, is_word
from ppl.diagnostics import ModelError, Span
from ppl.i18n import _, ngettext
from ppl.model.names import listing
from ppl.model.notation import spell_state
from ppl.model.table import Domain
from ppl.model.variable import Variable
from ppl.syntax import tree

T = TypeVar("T")

# A long table repeats a few keys: (the head's variable at that place, the key as typed) -> variable, states
KnownKeys = dict[tuple[int, str], tuple[int, Sequence[int]]]


def read_rows(
    body: tree.Rows, over: Sequence[int], read: Callable[[tree.Expression], T], scope: Scope, report: Findings
) -> list[T | None]:
    """A value for each combination, the last variable changing fastest; None where no row gives one."""
    covering: list[int | None] = [None] * Domain.of(over, scope.variables).count
    values: dict[int, T] = {}
    default: list[int] = []
    known: KnownKeys = {}

    def place(number: int, row: tree.Row) -> None:
        if row.keys is None:
            if default:
                raise ModelError.of("overlapping-rows", _("a table has only one else"), row.span)
            default.append(number)
            return
        for position in _positions(row.keys, over, scope, known):
            if (earlier := covering[position]) is not None:
                message = _("two rows cover {states}").format(states=spell_row(position, over, scope))
                advice = _("the other is on line {line}; for all the remaining rows, write else: …")
                raise ModelError.of(
                    "overlapping-rows",
                    message,
                    _keys_span(row.keys),
                    advice.format(line=body.rows[earlier].span.line),
                )
            covering[position] = number

    def fill(number: int, row: tree.Row) -> None:
        values[number] = read(row.value)

    sound = body.complete
    for number, row in enumerate(body.rows):
        sound &= report.attempt(row.span, place, number, row)
        # A list that has swallowed the next row would make that row look missing.
        if not report.attempt(row.span, fill, number, row) and ":" in row.value.span.text:
            sound = False
    if not sound:
        raise AlreadyReported
    if default:
        covering = [default[0] if number is None else number for number in covering]
    if len(values) < len(body.rows):
        if None in covering:
            raise missing_rows(covering, over, scope, body.span)
        raise AlreadyReported
    return [None if number is None else values[number] for number in covering]


def _keys_span(keys: Sequence[tree.Entry]) -> Span:
    return keys[0].span._replace(end=keys[-1].span.end)


def _positions(keys: Sequence[tree.Entry], over: Sequence[int], scope: Scope, known: KnownKeys) -> list[int]:
    if len(keys) != len(over):
        names = listing([scope.variables[variable].name for variable in over])
        message = _("this row needs one state each for {names}").format(names=names)
        raise ModelError.of(
            "row-states", message, _keys_span(keys), _("put commas between them; * stands for every state")
        )
    chosen: dict[int, Sequence[int]] = {}
    for key, positional in zip(keys, over, strict=True):
        if (typed := (positional, key.span.text)) not in known:
            index = _labelled(key.label, over, scope) if key.label else positional
            known[typed] = index, _key_states(key.value, scope.variables[index], scope)
        index, states = known[typed]
        if index in chosen:
            message = _("this row gives {name} two states").format(name=scope.variables[index].name)
            raise ModelError.of("row-states", message, key.span, _("name every variable in the row, or none"))
        chosen[index] = states
    return Domain.of(over, scope.variables).matching(map(chosen.__getitem__, over))


def _labelled(label: tree.Name, over: Sequence[int], scope: Scope) -> int:
    if (index := scope.variable(label)) not in over:
        message = _("{name} is not in the head of this table").format(name=scope.variables[index].name)
        names = listing([scope.variables[variable].name for variable in over])
        raise ModelError.of(
            "row-states", message, label.span, _("rows name the states of {names}").format(names=names)
        )
    return index


def _key_states(node: tree.Expression, variable: Variable, scope: Scope) -> Sequence[int]:
    if is_word(node, "*"):
        return range(len(variable.states))
    # As in an event, Musuh and ¬Musuh are the states of a truth-valued variable.
    negated = isinstance(node, tree.Unary) and node.operator == "not"
    name = node.operand if isinstance(node, tree.Unary) and negated else node
    own = is_word(name, variable.name.lower()) and (negated or scope.labelled(name, variable) is None)
    if own and variable.true_state is not None:
        return [variable.true_state ^ negated]
    return scope.states(node, variable)


def spell_row(position: int, over: Sequence[int], scope: Scope) -> str:
    states = Domain.of(over, scope.variables).states_at(position)
    return ", ".join(map(scope.spell, over, states.values()))


def missing_rows(
    rows: Sequence[object], over: Sequence[int], scope: Scope, span: Span, line: str | None = None
) -> ModelError:
    """`line` is how to supply the first of them, if not as a row in braces."""
    position, others = rows.index(None), rows.count(None) - 1
    message = _("the row for {states} is missing")
    if others:
        message = ngettext(
            "the row for {states} is missing, and {count} more",
            "the row for {states} is missing, and {count} others",
            others,
        )
    states = Domain.of(over, scope.variables).states_at(position).items()
    keys = ", ".join(spell_state(scope.variables[variable].states[state]) for variable, state in states)
    advice = (
        _("add {line}").format(line=line)
        if line
        else _("add {keys}: …, or else: … for all that are left").format(keys=keys)
    )
    return ModelError.of(
        "missing-row", message.format(states=spell_row(position, over, scope), count=others), span, advice
    )
