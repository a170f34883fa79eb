"""Expected utility: sum over chance and maximise over decisions, from the last event back to the first."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ppl.diagnostics import QueryError
from ppl.i18n import _
from ppl.inference.engine import ZeroWeight, weight
from ppl.inference.exact import ExactTable
from ppl.inference.factor_graph import FactorGraph
from ppl.inference.kernels import choose_kernel
from ppl.inference.lowering import condition
from ppl.inference.options import Options
from ppl.inference.planner import Stage, make_plan, scopes_of
from ppl.inference.prune import ancestral_set, factors_of
from ppl.inference.slicing import slices
from ppl.model.events import Evidence
from ppl.model.factor import Ratios
from ppl.model.graph import ancestors
from ppl.model.network import Network
from ppl.model.variable import Variable


def max_utility(
    network: Network, evidence: Evidence, options: Options, revealed: Sequence[int] = ()
) -> tuple[Fraction, bool]:
    """The expected utility when each decision that the evidence leaves open is taken as well as it can be,
    and `revealed` is seen before all of them. Also whether it is exact."""
    if not network.utilities:
        advice = _("add one, such as: utility Payoff | Action { … }")
        raise QueryError.of("no-utility", _("this model has no utility table"), help=advice)
    situation = condition(network, evidence, private=True)
    graph, observed = situation.graph, situation.observed
    total, exact = weight(situation, options)
    if not total:
        raise ZeroWeight
    timeline = _timeline(network, graph, observed, revealed)
    floor = _add_utilities(graph, network, observed)
    seen = [variable for variables, _maximise in timeline for variable in variables]
    leaves = factors_of(graph, ancestral_set(graph, seen, observed))
    plan = make_plan(graph, scopes_of(leaves, observed), (), options, timeline[::-1])
    kernel = choose_kernel(graph, plan, leaves, situation.fractions)
    # Only the outermost sum or maximum can be taken a part at a time.
    outermost, maximise = timeline[0] if timeline else (None, False)
    runs = slices(plan, leaves, observed, kernel, options, outermost)
    parts: list[Fraction] = [tables[plan.outputs[0]].fractions({})[0] for _fixed, tables in runs]
    return (
        max(parts) if maximise else sum(parts, Fraction(0))
    ) / total + floor, exact and kernel is ExactTable


def _timeline(
    network: Network, graph: FactorGraph, observed: dict[int, int], revealed: Sequence[int]
) -> list[Stage]:
    """What is seen, then decided, then seen, and so on. Nothing is forgotten."""
    stages: list[Stage] = []
    known = set(observed)
    seen = set(revealed)
    for decision in network.decisions:
        seen.update(network.parents[decision])
        if decision in observed:
            continue
        seen -= known
        if early := graph.decisions.intersection(ancestors(graph.parents, seen)) - known:
            name = network.variables[min(early)].name
            message = _("this can't be seen before the decision {name}, since it depends on it").format(
                name=name
            )
            raise QueryError.of("seen-too-early", message)
        if seen:
            stages.append((seen, False))
        stages.append(((decision,), True))
        known.update(seen, (decision,))
        seen = set()
    return stages


def _add_utilities(graph: FactorGraph, network: Network, observed: dict[int, int]) -> Fraction:
    """Make the sum of utilities a product of factors, and return the constant that was taken off.

    A helper picks one utility at a time; summing it out adds them up. Each is raised to start at 0,
    since factors can't be negative. Cells that the evidence rules out don't count: raising the rest
    by a huge penalty would cost them their digits in floats.
    """
    count = len(network.utilities)
    picker = graph.add_variable(Variable("U", tuple(utility.name for utility in network.utilities)))
    floor = Fraction(0)
    for own, utility in enumerate(network.utilities):
        ratios = utility.table.cells.ratios()
        numerators, one = ratios.numerators, ratios.denominator
        scope = utility.table.scope
        whole = ExactTable(scope, [graph.sizes[variable] for variable in scope], numerators, one)
        lowest = min(whole.restrict(observed).cells)
        floor += Fraction(lowest, one)
        raised = [max(value - lowest, 0) for value in numerators]
        cells = [value if picked == own else one for value in raised for picked in range(count)]
        graph.add_potential((*scope, picker), Ratios(cells, one), "potential")
    return floor
