"""Events and arithmetic as variables. A long one becomes a chain of helpers, two operands at a time."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from ppl.inference.factor_graph import Determined, FactorGraph, check_table_size
from ppl.model.arithmetic import Arithmetic, Operator, operate
from ppl.model.events import (
    RELATIONS,
    And,
    Comparison,
    Event,
    InStates,
    Not,
    Or,
    Term,
    ValueOf,
    holds,
    value_of,
    variables_of,
)
from ppl.model.network import Network
from ppl.model.variable import Variable
from ppl.numerals import format_exact

# Up to this many rows, one table is easier to follow than a chain and no dearer.
SMALL_TABLE = 256


@dataclass(frozen=True, slots=True)
class Derived:
    """A formula's value (a number or a truth) for each assignment of `scope`."""

    scope: tuple[int, ...]
    values: Sequence[Any]


def derive(graph: FactorGraph, formula: Event | Term) -> Derived:
    """Adds to `graph` whatever helpers keep the result's scope small."""
    if isinstance(formula, InStates):
        states = range(graph.sizes[formula.variable])
        return Derived((formula.variable,), [state in formula.states for state in states])
    if isinstance(formula, ValueOf):
        return Derived((formula.variable,), list(map(int, graph.variables[formula.variable].states)))
    if isinstance(formula, Fraction):
        return Derived((), [formula])
    if isinstance(formula, Not):
        inner = derive(graph, formula.event)
        return Derived(inner.scope, [not value for value in inner.values])
    scope = variables_of(formula)
    if len(scope) <= 1 or graph.cells(scope) <= SMALL_TABLE:
        return tabulate(graph, formula, scope)
    operations: list[tuple[Callable[[Any, Any], Any], Event | Term]]
    first: Event | Term
    if isinstance(formula, Comparison):
        first, operations = formula.left, [(RELATIONS[formula.relation], formula.right)]
    elif isinstance(formula, Arithmetic):
        first, operations = formula.first, [(partial(_operate, sign), part) for sign, part in formula.rest]
    else:
        join = operator.and_ if isinstance(formula, And) else operator.or_
        first, operations = formula.events[0], [(join, part) for part in formula.events[1:]]
    result, rows = derive(graph, first), 0
    for operation, part in operations:
        result = _combine(graph, operation, result, derive(graph, part))
        rows += len(result.values)
        check_table_size(rows)
    return result


def tabulate(graph: FactorGraph, formula: Event | Term, scope: tuple[int, ...]) -> Derived:
    rows = (dict(zip(scope, row, strict=True)) for row in product(*(range(graph.sizes[v]) for v in scope)))
    if isinstance(formula, InStates | Comparison | Not | And | Or):
        return Derived(scope, [holds(formula, graph.variables, row) for row in rows])
    return Derived(scope, [value_of(formula, graph.variables, row) for row in rows])


def _operate(sign: Operator, left: Fraction | int, right: Fraction | int) -> Fraction | int:
    if sign in "+-":  # long sums are the common case, and plain integers are much quicker
        return left + right if sign == "+" else left - right
    return operate(Fraction(left), sign, Fraction(right))


def _combine(
    graph: FactorGraph, operation: Callable[[Any, Any], Any], left: Derived, right: Derived
) -> Derived:
    if left.scope == right.scope:
        return Derived(left.scope, list(map(operation, left.values, right.values)))
    if left.scope and right.scope:
        left, right = (side if len(side.scope) == 1 else as_variable(graph, side) for side in (left, right))
    check_table_size(len(left.values) * len(right.values))
    return Derived(left.scope + right.scope, [operation(a, b) for a in left.values for b in right.values])


def as_variable(graph: FactorGraph, derived: Derived) -> Derived:
    """A new helper with one state for each value of `derived`."""
    truth = isinstance(derived.values[0], bool)
    values = [True, False] if truth else sorted(set(derived.values))
    name = f"h{len(graph.sizes) - graph.stated + 1}"
    helper = graph.add_variable(Variable(name) if truth else Variable(name, tuple(map(_spell, values))))
    graph.set_table(helper, derived.scope, function_of(derived, values))
    return Derived((helper,), values)


def _spell(value: Fraction | int) -> str:
    return str(value) if isinstance(value, int) else format_exact(value)


def function_of(derived: Derived, values: Sequence[Any]) -> Determined:
    check_table_size(len(derived.values) * len(values))
    state = {value: index for index, value in enumerate(values)}
    return Determined([state[value] for value in derived.values], len(values))


def term_values(term: Term, variables: Sequence[Variable]) -> list[Fraction]:
    """The states of `def X = term`, rising.

    A long term that names a variable twice may list values that it can't take; they have probability 0.
    """
    graph = FactorGraph(Network(tuple(variables), (), ()))
    derived = derive(graph, term)
    values = sorted(map(Fraction, set(derived.values)))
    check_table_size(len(derived.values) * len(values))
    return values
