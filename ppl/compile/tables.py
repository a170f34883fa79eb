"""`prior`, `cpt`, `noisy_or`, `joint`, `factor` and `utility`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import cast

from ppl.compile.constants import amount, full_name
from ppl.compile.distributions import (
    SLACK,
    ZERO,
    Row,
    all_zero,
    cells_of,
    common_denominator,
    distribution,
    minding_commas,
    probability,
    shown,
    weight,
)
from ppl.compile.draft import Draft
from ppl.compile.report import AlreadyReported, first_at
from ppl.compile.rows import missing_rows, read_rows
from ppl.compile.scope import Scope, is_word, label_of, unlabelled
from ppl.diagnostics import ModelError, Span
from ppl.i18n import _
from ppl.model.factor import Factor, Ratios
from ppl.model.network import Joint, NoisyOr, Utility
from ppl.syntax import tree


def table(statement: tree.TableStatement, scope: Scope, draft: Draft) -> None:
    children = scope.listed(statement.children)
    for child in children:
        draft.claim(child, statement.children[0].span)
    parents, body = scope.listed(statement.parents), statement.body
    if parents and len(children) > 1 and len(statement.children) > 1:
        advice = _("give each its own cpt, or use a joint table")
        raise ModelError.of(
            "one-variable", _("a cpt has one variable left of the bar"), statement.children[1].span, advice
        )
    for child in children:
        if child in parents:
            message = _("{name} can't be its own parent").format(name=scope.variables[child].name)
            raise ModelError.of("cycle", message, statement.children[0].span)
        draft.parents[child] = parents
        if isinstance(body, tree.Gate):
            draft.tables[child] = _gate(body, child, parents, scope)
            continue
        draft.make_room(over := (*parents, child), statement.span)
        key = _memo_key(statement, over, scope, draft)
        if key not in draft.memo or key is None:
            rows = _rows(statement, child, parents, scope, draft)
            if None in rows:
                # A total stated elsewhere may yet supply the row.
                draft.unfinished[child] = (rows, missing_rows(rows, parents, scope, _head(statement)))
                continue
            draft.memo[key] = cells_of(cast("list[Row]", rows))
        draft.tables[child] = Factor(over, draft.memo[key])


def _head(statement: tree.TableStatement | tree.WeightTable) -> Span:
    last = statement.parents[-1] if isinstance(statement, tree.TableStatement) else statement.variables[-1]
    return statement.span._replace(end=last.span.end)


def _memo_key(statement: tree.TableStatement, over: Sequence[int], scope: Scope, draft: Draft) -> object:
    """All that the cells of a table in a loop depend on. Mostly it is the same on every turn."""
    if scope.constants.outer is None:
        return None
    if id(statement) not in draft.memo:
        named = isinstance(statement.body, tree.Rows) and any(
            key.label for row in statement.body.rows for key in row.keys or ()
        )
        # A word that is a state in a row's key, such as T, is not the counter t.
        rows = statement.body.rows if isinstance(statement.body, tree.Rows) else ()
        labels = {
            id(key.value)
            for row in rows
            for key, variable in zip(row.keys or (), over, strict=False)
            if label_of(key.value) in scope.variables[variable].states
        }
        words = {name.text.casefold() for name in tree.names_in(statement.body) if id(name) not in labels}
        draft.memo[id(statement)] = named, words, [scope.variables[variable].states for variable in over]
    named, words, states_seen = draft.memo[id(statement)]
    if named or [scope.variables[variable].states for variable in over] != states_seen:
        return None
    return id(statement), scope.constants.local_values(words)


def _rows(
    statement: tree.TableStatement, child: int, parents: Sequence[int], scope: Scope, draft: Draft
) -> list[Row | None]:
    variable, body = scope.variables[child], statement.body
    if parents and isinstance(body, tree.Rows):
        return read_rows(body, parents, lambda node: distribution(node, variable, scope), scope, draft.report)
    assert not isinstance(body, tree.Gate)
    if parents and not isinstance(body, tree.Rows) and not is_word(body, "uniform"):
        first = ", ".join(scope.variables[parent].states[0] for parent in parents[:6])
        advice = _("put the rows in braces: {example}").format(example=f"{{ {first}: …; … }}")
        raise ModelError.of(
            "rows-needed", _("a table with parents has a row for each of their states"), body.span, advice
        )
    row = distribution(_as_list(body) if isinstance(body, tree.Rows) else body, variable, scope)
    return [row] * math.prod(len(scope.variables[parent].states) for parent in parents)


def _as_list(body: tree.Rows) -> tree.Vector:
    """`prior Cuaca { Baik: 0.7; Buruk: 0.3 }` names its states in rows."""
    if not body.complete:
        raise AlreadyReported
    entries: list[tree.Entry] = []
    for row in body.rows:
        label = label_of(row.keys[0].value) if row.keys and len(row.keys) == 1 else None
        first, *others = (
            row.value.entries
            if isinstance(row.value, tree.Vector)
            else [tree.Entry(None, row.value, row.span)]
        )
        if label is None or not all(entry.label for entry in others) or first.label:
            advice = _("name the parents after a bar, as in cpt Alarm | Musuh")
            raise ModelError.of(
                "no-parents", _("this table has rows, but no parents for them"), row.span, advice
            )
        entries += [tree.Entry(tree.Name(label, row.span, True), first.value, row.span)]
        entries += others
    return tree.Vector(tuple(entries), body.span)


def _gate(gate: tree.Gate, child: int, parents: Sequence[int], scope: Scope) -> NoisyOr:
    for variable in (scope.variables[index] for index in (child, *parents)):
        if variable.true_state is None:
            message = _("noisy_or needs variables that are true or false, and {name} is not one")
            raise ModelError.of(
                "not-truth-valued", message.format(name=variable.name), gate.span, _("write a full cpt")
            )

    def strengths(vector: tree.Vector) -> Row:
        named = {scope.variable(entry.label): entry.value for entry in vector.entries if entry.label}
        if len(vector.entries) != len(parents) or (named and named.keys() != set(parents)):
            message = _("noisy_or needs one number for each of the {count} parents").format(
                count=len(parents)
            )
            raise ModelError.of("row-length", message, vector.span)
        nodes = [named[parent] for parent in parents] if named else unlabelled(vector)
        return tuple(probability(node, scope) for node in nodes)

    leak = probability(gate.leak, scope) if gate.leak else ZERO
    if isinstance(gate.strengths, tree.Vector):
        return NoisyOr(minding_commas(gate.strengths, len(parents), strengths), leak)
    return NoisyOr((probability(gate.strengths, scope),) * len(parents), leak)


def grid(statement: tree.WeightTable, scope: Scope, draft: Draft) -> None:
    over = scope.listed(statement.variables)
    if statement.name:
        name = full_name(statement.name, scope.constants)
        if first := draft.utility_names.get(name):
            message = _("{name} is declared twice").format(name=name)
            raise ModelError.of(
                "duplicate-name", message, statement.name.span, first_at(first, statement.name.span)
            )
        draft.utility_names[name] = statement.name.span
    for variable in over if statement.kind == "joint" else ():
        draft.claim(variable, _head(statement))
    draft.make_room(over, statement.span)
    for length in range(len(over) if statement.kind == "joint" else 0):
        draft.make_room(over[: length + 1], statement.span)  # the tables of its chain rule

    def read(node: tree.Expression) -> Row:
        return (amount(node, scope.constants) if statement.name else weight(node, scope),)

    found = read_rows(statement.body, over, read, scope, draft.report)
    if None in found:
        raise missing_rows(found, over, scope, _head(statement))
    cells = cells_of(cast("list[Row]", found))
    if statement.name:
        draft.utilities.append(Utility(name, Factor(over, cells)))
    elif not any(cells.numerators):
        raise all_zero(_head(statement))
    elif statement.kind == "factor":
        draft.potentials.append(Factor(over, cells))
    else:
        _joint(over, cells, _head(statement), draft)


def _joint(over: tuple[int, ...], cells: Ratios, span: Span, draft: Draft) -> None:
    counts, total = cells.denominator == 1, sum(cells.numerators)
    if not counts:
        if abs((added := Fraction(total, cells.denominator)) - 1) > SLACK:
            message = _("this table adds up to {total}, not 1").format(total=shown(added))
            advice = _("a joint table holds probabilities that add up to 1, or whole counts")
            raise ModelError.of("joint-sum", message, span, advice)
        cells = Ratios(cells.numerators, total)
    draft.joints.append(Joint(Factor(over, cells), counts))
    sums = cells.numerators
    for position in reversed(range(len(over))):
        size = len(draft.variables[over[position]].states)
        runs = [sums[start : start + size] for start in range(0, len(sums), size)]
        sums = list(map(sum, runs))
        draft.parents[over[position]] = over[:position]
        draft.tables[over[position]] = Factor(over[: position + 1], normalised(runs))


def normalised(runs: Sequence[Sequence[int]]) -> Ratios:
    """Each run divided by its sum; equal shares where that is 0."""
    runs = [run if any(run) else [1] * len(run) for run in runs]
    totals = [sum(run) // math.gcd(*run) for run in runs]
    denominator = common_denominator(set(totals), len(runs))
    cells = (cell * denominator // total for run in runs for total in [sum(run)] for cell in run)
    return Ratios(tuple(cells), denominator)
