"""Statements that make variables: `var`, `decision`, `def`, `edges`, and networks that are imported."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ppl import limits
from ppl.compile.constants import circular, filled_range, full_name, length
from ppl.compile.draft import Draft
from ppl.compile.events import formula
from ppl.compile.expansion import Imported, Step
from ppl.compile.report import past_limit, settle
from ppl.compile.scope import Scope, label_of, unlabelled
from ppl.diagnostics import ModelError
from ppl.i18n import _
from ppl.model.events import Term, variables_of
from ppl.model.factor import Factor
from ppl.model.network import Definition
from ppl.model.notation import quote
from ppl.model.variable import BOOLEAN, Variable
from ppl.numerals import format_exact
from ppl.syntax import tree


def declare(statement: tree.Var | tree.Decision, scope: Scope, draft: Draft) -> None:
    states = _states(statement.states, scope) if statement.states else BOOLEAN
    for node in statement.names:
        for name in scope.names(node):
            index = declare_name(Variable(name, states), node, scope, draft)
            if isinstance(statement, tree.Decision):
                draft.decisions[index] = node.span


def declare_name(variable: Variable, node: tree.Name, scope: Scope, draft: Draft) -> int:
    if not variable.name:
        raise ModelError.of("empty-name", _("a name can't be empty"), node.span)
    index = draft.declare(variable, node.span)
    if scope.constants.has(variable.name):
        message = _("{name} is both a variable and a named number").format(name=variable.name)
        raise ModelError.of("duplicate-name", message, node.span, _("give one of them another name"))
    return index


def _states(listed: tree.Vector, scope: Scope) -> tuple[str, ...]:
    states: dict[str, None] = {}
    for node in unlabelled(listed):
        if isinstance(node, tree.Range):
            numbers = filled_range(node, scope.constants)[: limits.STATES + 1]
            scope.budget.spend(node.span, length(numbers) * (4 + len(str(numbers.start))))
            labels = list(map(str, numbers))
        else:
            labels = [_state(node)]
        for label in labels:
            if label in states:
                raise ModelError.of(
                    "duplicate-state", _("the state {state} is listed twice").format(state=label), node.span
                )
            states[label] = None
        if len(states) > limits.STATES:
            raise past_limit(_("a variable can have at most {limit} states"), limits.STATES, node.span)
    return tuple(states)


def _state(node: tree.Expression) -> str:
    label = label_of(node)
    if label == "":
        raise ModelError.of("empty-name", _("a name can't be empty"), node.span)
    if label and (isinstance(node, tree.Name) or label.lstrip("-").isdigit()):
        return label
    if isinstance(node, tree.Number):
        advice = _("probabilities go in a prior; for a state with this name, write {name}")
    else:
        advice = _("for a state with this name, write {name}")
    message = _("a state is a name, a whole number, + or -")
    raise ModelError.of("bad-state", message, node.span, advice.format(name=quote(node.span.text)))


def declare_definition(statement: tree.Def, scope: Scope, draft: Draft) -> None:
    name = full_name(statement.name, scope.constants)
    index = declare_name(Variable(name, ()), statement.name, scope, draft)
    draft.stated[index] = statement.name.span
    draft.definitions[name] = (statement, scope)


def define(draft: Draft) -> None:
    """Give each `def` its states and formula, after those it uses."""
    vocabulary = draft.vocabulary
    vocabulary.pending.update(draft.definitions)

    def work_out(name: str) -> None:
        statement, scope = draft.definitions[name]
        if not draft.report.attempt(statement.formula.span, _define, name, statement, scope, draft):
            vocabulary.spoilt.add(vocabulary.index[name])
        vocabulary.pending.remove(name)

    def loop(names: list[str]) -> None:
        vocabulary.pending.difference_update(names)
        vocabulary.spoilt.update(vocabulary.index[name] for name in names)
        draft.report.add(circular(names, draft.definitions[names[0]][0].name))

    settle(draft.definitions, vocabulary.pending, work_out, loop)
    vocabulary.refresh_states()


def _define(name: str, statement: tree.Def, scope: Scope, draft: Draft) -> None:
    index, found = scope.vocabulary.index[name], formula(statement.formula, scope)
    if not (parents := variables_of(found)):
        message = _("def makes a variable from other variables, and this has none")
        advice = _("to name a number, write let {line}").format(line=statement.span.text[3:].strip())
        raise ModelError.of("constant-def", message, statement.formula.span, advice)
    states: tuple[str, ...] = BOOLEAN
    if isinstance(found, Term):
        from ppl.inference import term_values

        states = tuple(map(format_exact, term_values(found, scope.variables)))
        scope.budget.spend(statement.span, 16 * len(states))
        scope.vocabulary.terms[index] = found
    scope.variables[index] = Variable(name, states)
    draft.parents[index], draft.tables[index] = parents, Definition(found)


def see(statement: tree.Decision, scope: Scope, draft: Draft) -> None:
    """What is seen before deciding."""
    seen = scope.listed(statement.seen)
    for decision in scope.listed(statement.names):
        if seen or decision not in draft.arrows:
            draft.parents[decision] = seen


def declare_graph(steps: Sequence[Step], draft: Draft) -> None:
    """In a file with no `var`, `edges` declares its own. Elsewhere an undeclared name is likelier a slip."""

    def declare_ends(statement: tree.Edges, scope: Scope) -> None:
        for node in (end for arrow in statement.arrows for end in arrow):
            for name in scope.names(node):
                if scope.vocabulary.match(name) is None:
                    declare_name(Variable(name), node, scope, draft)

    for statement, scope in steps:
        draft.report.attempt(statement.span, declare_ends, statement, scope)


def connect(statement: tree.Edges, scope: Scope, draft: Draft) -> None:
    for tail, head in statement.arrows:
        parents, children = scope.listed([tail]), scope.listed([head])
        span = tail.span._replace(end=head.span.end)
        scope.budget.spend(span, 16 * len(parents) * len(children))
        for parent in parents:
            draft.arrows.setdefault(parent, {})
        for child in children:
            draft.arrows.setdefault(child, {}).update(dict.fromkeys(parents, span))


def merge(statement: Imported, scope: Scope, draft: Draft) -> None:
    network, span = statement.loaded.network, statement.span
    new = [draft.declare(variable, span) for variable in network.variables]

    def moved(factor: Factor) -> Factor:
        draft.make_room(over := tuple(new[variable] for variable in factor.scope), span)
        return Factor(over, factor.cells)

    draft.decisions.update((new[decision], span) for decision in network.decisions)
    for index, parents, table in zip(new, network.parents, network.tables, strict=True):
        if table is not None:
            draft.stated[index] = span
            draft.tables[index] = moved(table) if isinstance(table, Factor) else table
        if table is not None or index in draft.decisions:
            draft.parents[index] = tuple(new[parent] for parent in parents)
    draft.potentials += map(moved, network.potentials)
    draft.utilities += (replace(utility, table=moved(utility.table)) for utility in network.utilities)
    draft.utility_names.update((utility.name, span) for utility in network.utilities)
