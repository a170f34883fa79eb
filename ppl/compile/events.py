"""Events, and arithmetic over variables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from ppl.compile.constants import full_name
from ppl.compile.scope import Scope, label_of, number_or_pair, unlabelled
from ppl.diagnostics import Error, ModelError
from ppl.i18n import _
from ppl.model.arithmetic import Arithmetic, evaluate, leaves
from ppl.model.events import And, Comparison, Event, InStates, Not, Or, Term, ValueOf, is_state
from ppl.model.names import listing, unknown_state
from ppl.model.notation import spell_name
from ppl.syntax import tree

_INLINED_LEAVES = 30


def bare_variables(node: tree.Expression, scope: Scope) -> tuple[int, ...] | None:
    """The variables that a node names on its own; None if it is anything else, a bare state included."""
    if not isinstance(node := scope.as_name(node), tree.Name):
        return None
    vocabulary = scope.vocabulary
    if node.subscript is not None:
        if not isinstance(node.subscript, tree.Range) and scope.constants.has(
            full_name(node, scope.constants)
        ):
            return None
    elif node.text not in vocabulary.index:
        shadowed = vocabulary.owners(node.text, exact=True) or scope.constants.has(node.text)
        if shadowed or vocabulary.match(node.text) is None:
            return None
    return scope.listed([node])


def all_bare(nodes: Iterable[tree.Expression], scope: Scope) -> tuple[int, ...] | None:
    nodes = list(nodes)
    return scope.listed(nodes) if all(bare_variables(node, scope) for node in nodes) else None


def conjunction(events: Sequence[Event]) -> Event:
    return events[0] if len(events) == 1 else And(tuple(events))


def event(node: tree.Expression, scope: Scope) -> Event:
    if isinstance(node, tree.Logic):
        parts = tuple(event(operand, scope) for operand in node.operands)
        return And(parts) if node.operator == "and" else Or(parts)
    if isinstance(node, tree.Compare):
        return _comparison(node, scope)
    if isinstance(node, tree.Unary) and node.operator == "not":
        if isinstance(node.operand, tree.Name) and isinstance(node.operand.subscript, tree.Range):
            message = _("this could mean that none of them is true, or that not all are")
            advice = _("write {name} = F, or not ({name} = T)").format(name=node.operand.span.text)
            raise ModelError.of("ambiguous-not", message, node.span, advice)
        return negation(event(node.operand, scope), scope)
    if isinstance(node, tree.Unary) and (signed := bare_variables(node.operand, scope)):
        # +x and -x, as some courses write them.
        return conjunction([_truth(variable, node.operator == "+", node, scope) for variable in signed])
    if variables := bare_variables(node, scope):
        return conjunction([_truth(variable, True, node, scope) for variable in variables])
    return _bare_state(node, scope)


def negation(inner: Event, scope: Scope) -> Event:
    if isinstance(inner, InStates):
        others = frozenset(range(len(scope.variables[inner.variable].states))) - inner.states
        if others:
            return InStates(inner.variable, others)
    return Not(inner)


def _truth(index: int, true: bool, node: tree.Expression, scope: Scope) -> InStates:
    variable = scope.variables[index]
    if (state := variable.true_state) is None:
        message = _("{name} is not a true-or-false variable, so say which state you mean").format(
            name=variable.name
        )
        advice = _("write {example}; its states are {states}")
        raise ModelError.of(
            "state-needed",
            message,
            node.span,
            advice.format(example=scope.spell(index, 0), states=listing(variable.states)),
        )
    return is_state(index, state if true else 1 - state)


def _bare_state(node: tree.Expression, scope: Scope) -> InStates:
    typed, vocabulary = label_of(node), scope.vocabulary
    owners = (
        [] if typed is None else vocabulary.owners(typed, exact=True) or vocabulary.owners(typed, exact=False)
    )
    if len(owners) == 1:
        return is_state(vocabulary.usable(owners[0][0]), owners[0][1])
    if owners:
        message = _("{state} is a state of more than one variable").format(state=typed)
        advice = _("say which: {choices}").format(
            choices=listing([scope.spell(*owner) for owner in owners[:9]])
        )
        raise ModelError.of("ambiguous-state", message, node.span, advice)
    if isinstance(node, tree.Name) and not scope.constants.find(name := full_name(node, scope.constants)):
        raise vocabulary.unknown(name, node.span, or_state=True)
    if isinstance(node, tree.Call) and node.function in ("do", "likelihood"):
        message = _("{word}(…) is a piece of evidence of its own").format(word=node.function)
        raise ModelError.of(
            "not-an-event", message, node.span, _("put it right of the bar, apart from the rest by a comma")
        )
    if isinstance(node, tree.Unary) and isinstance(node.operand, tree.Name):
        _bare_state(node.operand, scope)
    match node:
        case tree.Operation(tree.Name(), (("^", tree.Name("c" | "C")),)):
            advice = _("for not A, write ¬A or not A")
        case tree.Operation(tree.Name(), (("/", tree.Name() | tree.Unary()),)):
            advice = _("a probability is written P(Musuh | Alarm)")
        case _:
            advice = _("an event is true or false, such as Alarm=T or D1 + D2 >= 7")
    raise ModelError.of("not-an-event", _("an event should come here"), node.span, advice)


def _comparison(node: tree.Compare, scope: Scope) -> Event:
    left, relation, right = scope.as_name(node.left), node.relation, node.right
    if isinstance(left, tree.Number) and not tree.names_in(right):
        advice = _("an event is true or false, such as Alarm=T or D1 + D2 >= 7")
        raise ModelError.of(
            "not-an-event", _("this compares numbers, and names no variable"), node.span, advice
        )
    # Left of a sign a name is a variable, whatever states there are.
    named = isinstance(left, tree.Name) and not _is_constant(left, scope)
    variables = scope.listed([left]) if named else ()
    if relation == "in":
        return _membership(node, variables, scope)
    if not variables or relation not in ("=", "!="):
        if isinstance(left, tree.Name) and isinstance(left.subscript, tree.Range):
            bound = term(right, scope)
            return conjunction([Comparison(_value_of(v, left, scope), relation, bound) for v in variables])
        value = term(left, scope)
        if relation in ("=", "!=") and isinstance(right, tree.Number) and "," in right.text and _whole(value):
            raise number_or_pair(right)
        return Comparison(value, relation, term(right, scope))
    values = [right] * len(variables)
    if isinstance(right, tree.Vector):
        values = unlabelled(right)
        if len(values) != len(variables):
            message = _("this gives {count} states to {size} variables").format(
                count=len(values), size=len(variables)
            )
            advice = _("for any of several states, write {name} in {{…}}").format(name=left.span.text)
            raise ModelError.of("row-length", message, right.span, advice if len(variables) == 1 else None)
    parts = [_equal(variable, value, node, scope) for variable, value in zip(variables, values, strict=True)]
    if relation == "!=" and isinstance(right, tree.Vector):
        return negation(conjunction(parts), scope)
    return conjunction([negation(part, scope) for part in parts] if relation == "!=" else parts)


def _whole(item: Term) -> bool:
    if not isinstance(item, Arithmetic):
        return isinstance(item, ValueOf) or item.denominator == 1
    return _whole(item.first) and all(sign in "+-*" and _whole(operand) for sign, operand in item.rest)


def _is_constant(node: tree.Name, scope: Scope) -> bool:
    """An exact name wins over one in another case, and a variable over a constant."""
    if node.quoted or isinstance(node.subscript, tree.Range):
        return False
    name = full_name(node, scope.constants)
    if name in scope.vocabulary.index:
        return False
    doubtful = name in scope.constants.doubtful
    return scope.constants.has(name) or (
        scope.vocabulary.match(name) is None and (doubtful or bool(scope.constants.find(name)))
    )


def _membership(node: tree.Compare, variables: Sequence[int], scope: Scope) -> Event:
    members = node.right
    if not isinstance(members, tree.Vector | tree.Range):
        advice = _("for example: {example}").format(example="Die in {2, 4, 6}")
        raise ModelError.of(
            "not-a-set", _("a set of states in braces should come here"), members.span, advice
        )
    if variables:
        return conjunction(
            [InStates(v, frozenset(scope.states(members, scope.variables[v]))) for v in variables]
        )
    value = term(node.left, scope)
    options: list[Event] = []
    for item in unlabelled(members) if isinstance(members, tree.Vector) else [members]:
        if isinstance(item, tree.Range):
            low, high = term(item.low, scope), term(item.high, scope)
            options.append(And((Comparison(value, ">=", low), Comparison(value, "<=", high))))
        else:
            options.append(Comparison(value, "=", term(item, scope)))
    return options[0] if len(options) == 1 else Or(tuple(options))


def _equal(index: int, right: tree.Expression, node: tree.Compare, scope: Scope) -> Event:
    variable, typed = scope.variables[index], label_of(right)
    if (state := scope.labelled(right, variable)) is not None:
        return is_state(index, state)
    if isinstance(right, tree.Name) and not _is_constant(right, scope):
        other = scope.vocabulary.match(full_name(right, scope.constants))
        if other is not None:
            return _same_state(index, scope.vocabulary.usable(other), node, scope)
        if right.subscript:
            scope.variable(right)
    elif (
        isinstance(right, tree.Operation | tree.Unary)
        and typed is None
        and right.span.text not in variable.states
    ):
        if variable.integers is None and index not in scope.vocabulary.terms:
            raise ModelError(unknown_state(right.span.text, variable, right.span))
        return Comparison(_value_of(index, node.left, scope), "=", term(right, scope))
    return is_state(index, scope.state(right, variable))


def _same_state(first: int, second: int, node: tree.Compare, scope: Scope) -> Event:
    left, right = scope.variables[first], scope.variables[second]
    positions = {state: position for position, state in enumerate(right.states)}
    pairs = [(position, positions[state]) for position, state in enumerate(left.states) if state in positions]
    if not pairs:
        message = _("{first} and {second} have no state in common, so they are never equal")
        advice = _("the states of {name} are {states}").format(name=left.name, states=listing(left.states))
        raise ModelError.of(
            "no-shared-state", message.format(first=left.name, second=right.name), node.span, advice
        )
    if left.integers and right.integers:
        return Comparison(ValueOf(first), "=", ValueOf(second))
    both = tuple(And((is_state(first, mine), is_state(second, theirs))) for mine, theirs in pairs)
    return both[0] if len(both) == 1 else Or(both)


def arithmetic(node: tree.Expression, leaf: Callable[[tree.Expression], Any]) -> Any:
    """The formula over whatever `leaf` makes of each operand. Parts with only numbers are worked out."""
    if isinstance(node, tree.Operation):
        first = arithmetic(node.first, leaf)
        found = Arithmetic(first, tuple((sign, arithmetic(operand, leaf)) for sign, operand in node.rest))
    elif isinstance(node, tree.Unary) and node.operator != "not":
        if node.operator == "+":
            return arithmetic(node.operand, leaf)
        found = Arithmetic(Fraction(0), (("-", arithmetic(node.operand, leaf)),))
    else:
        return leaf(node)
    if any(True for _leaf in leaves(found)):
        return found
    try:
        return evaluate(found, Fraction)
    except Error as problem:
        raise problem.at(node.span) from None


def term(node: tree.Expression, scope: Scope) -> Term:
    def leaf(operand: tree.Expression) -> Term:
        if isinstance(operand, tree.Name) and not _is_constant(operand, scope):
            return _value_of(scope.variable(operand), operand, scope)
        if isinstance(operand, tree.Call) and operand.function not in ("p", "e"):
            message = _("arithmetic has only + - * / and ^, and no {name}").format(name=operand.function)
            advice = _("list the cases with or, or with in {…}")
            raise ModelError.of("unknown-function", message, operand.span, advice)
        if isinstance(operand, tree.Call):
            message = _("a question can't stand inside an event or another question")
            raise ModelError.of(
                "nested-question", message, operand.span, _("ask for it in a query of its own")
            )
        return scope.number(operand)

    found: Term = arithmetic(node, leaf)
    return found


def _value_of(index: int, node: tree.Expression, scope: Scope) -> Term:
    variable = scope.variables[index]
    if variable.integers:
        return ValueOf(index)
    # A def whose values are not whole, such as a mean, stands for its formula.
    defined = scope.vocabulary.terms.get(index)
    if defined is not None and _size(defined) <= _INLINED_LEAVES:
        return defined
    message = _("the states of {name} are not whole numbers, so it can't be used in arithmetic")
    advice = _("its states are {states}").format(states=listing(variable.states))
    if variable.true_state is not None:
        advice = _("to count with it, declare var {name} <1, 0>; for either event, write or").format(
            name=spell_name(variable.name)
        )
    raise ModelError.of("not-numeric", message.format(name=variable.name), node.span, advice)


def _size(item: Term) -> int:
    if not isinstance(item, Arithmetic):
        return 1
    return _size(item.first) + sum(_size(operand) for _operator, operand in item.rest)


def formula(node: tree.Expression, scope: Scope) -> Event | Term:
    """What follows the = of a `def`."""
    assert isinstance(node, tree.Call)
    if node.given or not node.groups:
        raise ModelError.of(
            "bar-in-def", _("a def has no bar"), node.span, _("for either of two events, write or")
        )
    first, *others = node.groups[0]
    if isinstance(first, tree.Name):
        variables = bare_variables(first, scope)
        numeric = (
            all(scope.variables[v].integers or v in scope.vocabulary.terms for v in variables)
            if variables
            else _is_constant(first, scope)
        )
    else:
        numeric = isinstance(first, tree.Number | tree.Operation) or (
            isinstance(first, tree.Unary) and first.operator != "not"
        )
    if numeric and not others:
        return term(first, scope)
    return conjunction([event(item, scope) for item in node.groups[0]])
