"""The sums that every question comes down to: the weight of evidence, and a posterior."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ppl import limits
from ppl.diagnostics import LimitError
from ppl.i18n import _
from ppl.inference.exact import ExactTable
from ppl.inference.factor_graph import FactorGraph, InputFactor
from ppl.inference.kernels import KernelTable, choose_kernel, float_kernel
from ppl.inference.lowering import ConditionedGraph, assume
from ppl.inference.options import Options
from ppl.inference.planner import make_plan, scopes_of
from ppl.inference.prune import (
    ancestral_set,
    connected,
    factors_of,
    factors_with_zeros,
    require_decided,
    with_causes,
)
from ppl.inference.slicing import placed, run
from ppl.model.events import Event, variables_of
from ppl.numerals import format_count

_CLASSROOM = 30  # variables; few enough to do without numpy


class ZeroWeight(Exception):
    """The evidence is impossible. Callers know how it was stated, and word the error."""


@dataclass(frozen=True, slots=True)
class Outcome:
    table: KernelTable
    exact: bool


def sum_out(
    situation: ConditionedGraph, leaves: Sequence[InputFactor], keep: Collection[int], options: Options
) -> Outcome:
    graph, observed, exact = situation.graph, situation.observed, situation.exact
    plan = make_plan(graph, scopes_of(leaves, observed), keep, options)
    kernel = choose_kernel(graph, plan, leaves, situation.fractions)
    return Outcome(run(plan, leaves, observed, kernel, options)[0], exact and kernel is ExactTable)


def needed_factors(
    situation: ConditionedGraph, asked: Collection[int], options: Options
) -> list[InputFactor]:
    """All that is not barren, so that the product is the probability of the evidence itself."""
    graph, observed = situation.graph, situation.observed
    alive = ancestral_set(graph, asked, observed)
    require_decided(graph, alive, observed)
    if not options.prune and not graph.bare and graph.decisions.issubset(observed):
        alive.update(range(graph.stated))
        alive = ancestral_set(graph, alive, ())
    return factors_of(graph, alive)


def weight(situation: ConditionedGraph, options: Options) -> tuple[Fraction, bool]:
    """The sum over all assignments that agree with the evidence, and whether it is exact."""
    total = sum_out(situation, needed_factors(situation, (), options), (), options)
    return total.table.fractions({})[0], total.exact


def _relevant_factors(
    situation: ConditionedGraph, targets: Sequence[int], options: Options
) -> list[InputFactor]:
    """All that is neither barren nor d-separated from the targets."""
    if not options.prune:
        return needed_factors(situation, targets, options)
    graph, observed = situation.graph, situation.observed
    leaves = connected(graph, ancestral_set(graph, targets, observed), targets, observed)
    if graph.decisions:
        require_decided(graph, [*targets, *(v for leaf in leaves for v in leaf.scope)], observed)
    require_possible(situation, leaves, options)
    return leaves


def posterior(situation: ConditionedGraph, targets: Sequence[int], options: Options) -> Outcome:
    """A table over the unobserved targets that is proportional to their posterior."""
    outcome = sum_out(situation, _relevant_factors(situation, targets, options), targets, options)
    if not outcome.table.possible():
        raise ZeroWeight
    return outcome


def probability(situation: ConditionedGraph, event: Event, options: Options) -> tuple[Fraction, bool]:
    """The weight with the event over the weight without it, and whether that is exact."""
    graph = situation.graph
    leaves = _relevant_factors(situation, variables_of(event), options)
    weighing = set(factors_of(graph, ancestral_set(graph, (), situation.observed)))
    whole = sum_out(situation, [leaf for leaf in leaves if leaf in weighing], (), options)
    if not whole.table.possible():
        raise ZeroWeight
    narrowed = assume(situation, event)
    helpers = filter(None, narrowed.graph.tables[len(graph.tables) :])
    constraints = narrowed.graph.potentials[len(graph.potentials) :]
    part = sum_out(narrowed, [*leaves, *helpers, *constraints], (), options)
    return part.table.fractions({})[0] / whole.table.fractions({})[0], part.exact and whole.exact


def require_possible(situation: ConditionedGraph, kept: Sequence[InputFactor], options: Options) -> None:
    """Evidence that was dropped, beside the factors that were `kept`, must still be possible."""
    graph, observed = situation.graph, situation.observed
    doubtful = factors_with_zeros(graph, kept, observed)
    if not doubtful:
        return
    if not situation.fractions or len(graph.sizes) > _CLASSROOM:
        from ppl.inference.witness import has_witness

        float_kernel(graph)
        if has_witness(graph, doubtful, observed):
            return
    leaves = with_causes(graph, doubtful, observed)
    if not sum_out(situation, leaves, (), replace(options, method=None, order=())).table.possible():
        raise ZeroWeight


def distribution(
    situation: ConditionedGraph, targets: Sequence[int], options: Options
) -> tuple[list[Fraction], bool]:
    """The posterior of distinct variables as flat cells, and whether it is exact."""
    check_answer_size(situation.graph, targets)
    found = posterior(situation, targets, options)
    sizes = {variable: situation.graph.sizes[variable] for variable in targets}
    return placed(found.table, sizes, situation.observed, normalise=True), found.exact


def check_answer_size(graph: FactorGraph, targets: Sequence[int]) -> None:
    if graph.cells(targets) > limits.ANSWER_CELLS:
        message = _("the joint distribution of these {count} variables has more than {limit} entries").format(
            count=len(targets), limit=format_count(limits.ANSWER_CELLS)
        )
        advice = _("ask about fewer variables, or use marginals() for each one's own distribution")
        raise LimitError.of("answer-too-large", message, help=advice)
