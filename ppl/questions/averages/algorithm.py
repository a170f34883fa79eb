"""Expectations. A sum's is the sum of its parts', so a long sum needs no chain."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

from ppl import limits
from ppl.diagnostics import Error
from ppl.inference.engine import distribution
from ppl.inference.formulas import as_variable, derive
from ppl.inference.lowering import ConditionedGraph, condition
from ppl.inference.marginals import all_marginals
from ppl.inference.options import Options
from ppl.model.arithmetic import Arithmetic
from ppl.model.events import Evidence, Term, value_of, variables_of
from ppl.model.network import Network


def expectation(network: Network, term: Term, evidence: Evidence, options: Options) -> tuple[Fraction, bool]:
    """The mean, and whether it is exact."""
    parts = [(1, term)]
    if isinstance(term, Arithmetic) and all(sign in "+-" for sign, _part in term.rest):
        parts = [(1, term.first)] + [(1 if sign == "+" else -1, part) for sign, part in term.rest]
    situation = condition(network, evidence, private=True)
    graph, helpers, awkward = situation.graph, [], []
    for sign, part in parts:
        try:
            helpers.append((sign, as_variable(graph, derive(graph, part))))
        except Error:  # it has too many values, or divides by zero in a case that may never arise
            if graph.cells(variables_of(part)) > limits.ANSWER_CELLS:
                raise
            awkward.append((sign, part))
    tables, exact = all_marginals(situation, [helper.scope[0] for _sign, helper in helpers], options)
    total = Fraction(0)
    for sign, derived in helpers:
        (helper,), values = derived.scope, derived.values
        chances = tables[helper].fractions({helper: len(values)}, normalise=True)
        total += sign * sum(value * chance for value, chance in zip(values, chances, strict=True))
    for sign, part in awkward:
        mean, own_exact = _case_by_case(situation, part, options)
        total, exact = total + sign * mean, exact and own_exact
    return total, exact


def _case_by_case(situation: ConditionedGraph, term: Term, options: Options) -> tuple[Fraction, bool]:
    graph, variables = situation.graph, variables_of(term)
    chances, exact = distribution(situation, variables, options)
    cases = product(*(range(graph.sizes[variable]) for variable in variables))
    total = Fraction(0)
    for states, chance in zip(cases, chances, strict=True):
        if chance:
            total += chance * value_of(term, graph.variables, dict(zip(variables, states, strict=True)))
    return total, exact
