"""Every variable's own posterior: two passes over one plan, unless asking apart is cheaper."""

from __future__ import annotations

from collections.abc import Sequence

from ppl.diagnostics import LimitError
from ppl.inference.engine import ZeroWeight, needed_factors, posterior
from ppl.inference.exact import ExactTable
from ppl.inference.execute import STEP_OVERHEAD
from ppl.inference.kernels import KernelTable, choose_kernel
from ppl.inference.lowering import ConditionedGraph
from ppl.inference.options import Options
from ppl.inference.plan import run_backwards
from ppl.inference.planner import check_work, make_plan, scopes_of
from ppl.inference.prune import ancestral_set, connected
from ppl.inference.slicing import run

_DEAR = 200_000_000  # multiplications


def all_marginals(
    situation: ConditionedGraph, wanted: Sequence[int], options: Options
) -> tuple[dict[int, KernelTable], bool]:
    """A table proportional to each wanted, unobserved variable's posterior; and whether they are exact."""
    graph, observed, exact = situation.graph, situation.observed, situation.exact
    leaves = needed_factors(situation, wanted, options)
    varying = [variable for variable in wanted if graph.sizes[variable] > 1]
    try:
        plan = make_plan(graph, scopes_of(leaves, observed), (), options, uses=3)
        run_backwards(plan, varying)
        check_work(plan.cost, options)
    except LimitError:
        if apart := _apart(situation, wanted, options, options.max_work):
            return apart
        raise
    if plan.cost > _DEAR and (apart := _apart(situation, wanted, options, plan.cost // 2)):
        return apart
    kernel = choose_kernel(graph, plan, leaves, situation.fractions)
    total, *tables = run(plan, leaves, observed, kernel, options)
    if not total.possible():
        raise ZeroWeight
    found = dict(zip(varying, tables, strict=True))
    return {variable: found.get(variable, total) for variable in wanted}, exact and kernel is ExactTable


def _apart(
    situation: ConditionedGraph, wanted: Sequence[int], options: Options, budget: int
) -> tuple[dict[int, KernelTable], bool] | None:
    """Ask one by one about the variables that no evidence lies below, if that keeps to `budget`.

    In one plan, each of them ties its parents together: many findings over few diseases are hopeless
    that way, and easy alone.
    """
    graph, observed = situation.graph, situation.observed
    core = ancestral_set(graph, (), observed)
    outer = [variable for variable in wanted if variable not in core]
    if not outer or not options.prune:
        return None
    for variable in outer:
        leaves = connected(graph, ancestral_set(graph, (variable,), observed), (variable,), observed)
        try:
            plan = make_plan(graph, scopes_of(leaves, observed), (variable,), options, uses=0.1)
        except LimitError:
            return None
        budget -= plan.cost + 2 * STEP_OVERHEAD * len(plan.steps)
        if budget < 0:
            return None
    tables, exact = all_marginals(situation, [variable for variable in wanted if variable in core], options)
    for variable in outer:
        found = posterior(situation, (variable,), options)
        tables[variable], own_exact = found.table, found.exact
        exact = exact and own_exact
    return {variable: tables[variable] for variable in wanted}, exact
