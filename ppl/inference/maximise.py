"""The most probable assignment: maximise in place of summing, then walk back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ppl import limits
from ppl.inference.engine import ZeroWeight, needed_factors
from ppl.inference.exact import ExactTable
from ppl.inference.factor_graph import Determined, FactorGraph
from ppl.inference.kernels import Kernel, choose_kernel
from ppl.inference.lowering import ConditionedGraph
from ppl.inference.options import Options
from ppl.inference.plan import Plan
from ppl.inference.planner import make_plan, scopes_of
from ppl.inference.slicing import slices

# Floats that differ by less than this share are taken as tied.
ROUNDING = Fraction(1, 10**11)


@dataclass(frozen=True, slots=True)
class Maximum:
    assignments: list[tuple[int, ...]]  # all that tie, in order of states
    more: bool  # some were left out
    weight: Fraction  # of one, with the evidence
    exact: bool


def most_probable(situation: ConditionedGraph, targets: Sequence[int], options: Options) -> Maximum:
    graph, observed = situation.graph, situation.observed
    leaves = needed_factors(situation, targets, options)
    maximised = _with_determined(graph, {*targets, *observed}).difference(observed)
    plan = make_plan(graph, scopes_of(leaves, observed), (), options, [(maximised, True)], uses=3)
    kernel = choose_kernel(graph, plan, leaves, situation.fractions)
    slack = 0 if kernel is ExactTable else ROUNDING
    most = max(2, min(limits.TIES + 1, limits.TIED_STATES // max(len(targets), 1)))
    top = Fraction(0)
    found: list[dict[int, int]] = []
    for fixed, tables in slices(plan, leaves, observed, kernel, options, maximised, keep_all=True):
        (weight,) = tables[plan.outputs[0]].fractions({})
        if weight > top * (1 + slack):
            top, found = weight, []
        if weight and weight >= top * (1 - slack) and len(found) <= most:
            found += _walk_back(plan, kernel, tables, fixed, most + 1)
    if not top:
        raise ZeroWeight
    assignments = sorted(tuple(states.get(v, observed.get(v, 0)) for v in targets) for states in found)
    return Maximum(assignments[:most], len(assignments) > most, top, situation.exact and kernel is ExactTable)


def _with_determined(graph: FactorGraph, variables: set[int]) -> set[int]:
    """Add the helpers that these variables fix. Maximising them too changes nothing, and frees the order."""
    for helper in range(graph.stated, len(graph.sizes)):
        table = graph.tables[helper]
        if table and isinstance(table.cells, Determined) and variables.issuperset(graph.parents[helper]):
            variables.add(helper)
    return variables


def _walk_back(
    plan: Plan, kernel: Kernel, tables: list[Any], known: dict[int, int], most: int
) -> list[dict[int, int]]:
    """Up to `most` best assignments. Each step, last first, picks its variables given those picked so far."""
    found = [known]
    for inputs, scope, _cells, maximise in reversed(plan.steps):
        if not maximise:
            continue
        picked = plan.joined(inputs).difference(scope)
        choices: dict[tuple[int, ...], list[dict[int, int]]] = {}
        for states in list(found):
            context = tuple([states[variable] for variable in scope])
            if context not in choices:
                parts = [tables[table].restrict(states) for table in inputs]
                own = kernel.contract(parts, picked, plan.cells(picked), False)
                choices[context] = [dict(zip(own.scope, best, strict=True)) for best in own.best()[:most]]
            first, *others = choices[context]
            found += [states | other for other in others[: most - len(found)]]
            states.update(first)
    return found
