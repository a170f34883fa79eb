"""Chooses the plan for a set of factors, and refuses work past the limit."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from ppl.diagnostics import LimitError
from ppl.i18n import _
from ppl.inference.factor_graph import FactorGraph, InputFactor
from ppl.inference.options import Options
from ppl.inference.order import find_order, interaction_graph
from ppl.inference.plan import Plan, eliminate
from ppl.numerals import magnitude

# A stage is some variables, and whether they are maximised.
Stage = tuple[Collection[int], bool]


def scopes_of(leaves: Sequence[InputFactor], observed: Mapping[int, object]) -> list[Sequence[int]]:
    untouched = observed.keys().isdisjoint
    return [
        leaf.scope
        if untouched(leaf.scope)
        else [variable for variable in leaf.scope if variable not in observed]
        for leaf in leaves
    ]


def make_plan(
    graph: FactorGraph,
    scopes: Sequence[Collection[int]],
    keep: Collection[int],
    options: Options,
    later: Sequence[Stage] = (),
    *,
    textbook: bool = False,
    uses: float = 1,
) -> Plan:
    """Sum out every variable but those to `keep` and those of the `later` stages, which follow in turn."""
    neighbours = interaction_graph(scopes)
    stages = dict.fromkeys(neighbours, 0)
    for variable in keep:
        stages.pop(variable, None)
    maximised: set[int] = set()
    for number, (variables, maximise) in enumerate(later, 1):
        stages.update(dict.fromkeys(stages.keys() & variables, number))
        if maximise:
            maximised.update(variables)

    if options.method == "enumeration":
        return _enumeration(Plan(scopes, graph.sizes), stages, maximised, options, textbook)
    if options.order:
        # Each gets a stage of its own, ahead of the others of its stage.
        count = len(options.order)
        places = {variable: place for place, variable in enumerate(options.order)}
        stages = {v: stage * (count + 1) + places.get(v, count) for v, stage in stages.items()}
    ordering = find_order(neighbours, graph.sizes, stages, uses)
    check_work(ordering.cost, options)
    plan = Plan(scopes, graph.sizes)
    eliminate(plan, ordering.variables, maximised, textbook)
    check_work(plan.cost, options)
    return plan


def _enumeration(
    plan: Plan, stages: dict[int, int], maximised: set[int], options: Options, textbook: bool
) -> Plan:
    """Join every factor first; only then sum."""
    everything = plan.joined(range(plan.given))
    cells = plan.cells(everything)
    check_work(cells * 4, options)
    add = plan.add_whole if textbook else plan.add
    tables = list(range(plan.given))
    for stage in sorted(set(stages.values())) or [0]:
        group = {variable for variable, own in stages.items() if own == stage}
        everything = everything - group
        tables = [add(tables, everything, cells, not maximised.isdisjoint(group))]
        cells = plan.cells(everything)
    plan.outputs = tables
    return plan


def check_work(cost: int, options: Options) -> None:
    if cost <= options.max_work:
        return
    message = _(
        "this question needs at least 10^{power} multiplications, and the limit is 10^{limit}"
    ).format(power=magnitude(Fraction(cost)), limit=magnitude(Fraction(options.max_work)))
    if options.method == "enumeration":
        advice = _("enumeration visits every assignment; use elimination")
    elif options.order:
        advice = _("try another order, or leave the order out")
    else:
        advice = _("ask about fewer variables, observe more of them, or use a model with fewer arrows")
    raise LimitError.of("too-much-work", message, help=advice)
