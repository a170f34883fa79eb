"""Runs the engine the way a textbook does, and keeps every table it makes."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction

from ppl.inference.engine import needed_factors
from ppl.inference.exact import ExactTable
from ppl.inference.execute import execute, loader
from ppl.inference.kernels import choose_kernel
from ppl.inference.lowering import condition
from ppl.inference.options import DEFAULT, Options
from ppl.inference.planner import make_plan, scopes_of
from ppl.inference.working import Elimination, Input, Working
from ppl.model.events import Evidence
from ppl.model.network import Network
from ppl.model.table import Domain, Table

_READABLE_COST = 50_000


def work_out(
    network: Network,
    targets: Sequence[int],
    evidence: Evidence,
    options: Options = DEFAULT,
    maximise: bool = False,
) -> Working:
    """The steps to P(targets, evidence); with `maximise`, to its largest value over the targets.

    Only barren variables are dropped, so the total is the weight of the evidence. Observed targets
    are left out of the tables.
    """
    situation = condition(network, evidence)
    graph, observed = situation.graph, situation.observed
    leaves = needed_factors(situation, targets, options)
    scopes = scopes_of(leaves, observed)
    keep, later = ((), [(targets, True)]) if maximise else (targets, [])
    plan = make_plan(graph, scopes, keep, options, later, textbook=True)
    products = [plan.joined(inputs) for inputs, *_rest in plan.steps]
    removed = [
        sorted(union.difference(left))
        for union, left in zip(products, plan.scopes[plan.given :], strict=True)
    ]
    used = {variable for leaf in leaves for variable in leaf.scope}
    outline = Working(
        variables=tuple(graph.variables),
        method=options.method or "elimination",
        targets=tuple(targets),
        observed=observed,
        barren=tuple(
            v for v in range(graph.stated) if v not in used and graph.tables[v] and graph.sizes[v] > 1
        ),
        order=tuple(variable for group in removed for variable in group),
        largest=tuple(sorted(max(products, key=plan.cells))),
        cost=plan.cost,
        inputs=(),
        eliminations=(),
    )
    if plan.cost > _READABLE_COST or choose_kernel(graph, plan, leaves, True) is not ExactTable:
        return outline
    tables = execute(plan, leaves, loader(ExactTable, observed), ExactTable.contract, keep_all=True)

    def shown(table: ExactTable, scope: Collection[int]) -> Table[Fraction]:
        return Table(
            Domain.of(scope, graph.variables), tuple(table.fractions({v: graph.sizes[v] for v in scope}))
        )

    def in_order(scope: Collection[int]) -> list[int]:
        return [v for v in targets if v in scope] + sorted(v for v in scope if v not in targets)

    inputs = [Input(leaf.origin, leaf.scope, shown(tables[i], scopes[i])) for i, leaf in enumerate(leaves)]
    eliminations = []
    for step, union, gone, result in zip(plan.steps, products, removed, tables[plan.given :], strict=True):
        factors, scope, cells, maximised = step
        whole = ExactTable.contract([tables[i] for i in factors], union, cells, False)
        left = in_order(scope)
        made = shown(whole, left + gone), shown(result, left)
        eliminations.append(Elimination(tuple(gone), maximised, tuple(factors), *made))
    return replace(outline, inputs=tuple(inputs), eliminations=tuple(eliminations))
