"""`indep`: whether the numbers make two things independent."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from ppl.compile.events import all_bare
from ppl.diagnostics import QueryError
from ppl.i18n import _
from ppl.inference import Options, engine
from ppl.inference.factor_graph import FactorGraph
from ppl.inference.formulas import as_variable, derive
from ppl.inference.lowering import condition
from ppl.inference.maximise import ROUNDING
from ppl.inference.prune import ancestral_set, connected, require_decided
from ppl.model.answers import Truth
from ppl.model.events import NO_EVIDENCE, And, Comparison, Event, Evidence, InStates, Not, Or
from ppl.model.factor import Ratios
from ppl.model.network import Network
from ppl.questions.base import AnyQuestion, TruthQuestion
from ppl.questions.context import QueryContext, Readers
from ppl.syntax import tree


@dataclass(frozen=True)
class Independent(TruthQuestion):
    left: tuple[int, ...] | Event
    right: tuple[int, ...] | Event
    given: tuple[int, ...] = ()  # in each of their states
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> Truth:
        return Truth(_is_independent(network, self, options))


def _is_independent(network: Network, question: Independent, options: Options) -> bool:
    """Whether P(a, b, c) P(c) = P(a, c) P(b, c) everywhere."""
    # A density's weights are as good as any others here, so only the kernel can make this inexact.
    situation = replace(condition(network, question.evidence, private=True), exact=True)
    graph = situation.graph
    left, right = _variables(graph, question.left), _variables(graph, question.right)
    variables = list(dict.fromkeys((*left, *right, *question.given)))
    known = {*question.given, *situation.observed}
    reached = {
        v
        for leaf in connected(graph, ancestral_set(graph, variables, known), left, known)
        for v in leaf.scope
    }
    require_decided(graph, reached, known)
    if known.issuperset(reached.intersection(right)):  # the graph settles it, however many there are
        engine.require_possible(situation, (), options)
        return True

    for decision in graph.decisions.intersection(question.given):  # each action counts, however likely
        graph.add_potential((decision,), Ratios([1] * graph.sizes[decision]), "potential")
    graph.decisions = graph.decisions.difference(question.given)
    cells, exact = engine.distribution(situation, variables, options)
    places = [[variables.index(variable) for variable in group] for group in (left, right, question.given)]
    sums: Counter[tuple[tuple[int, ...] | None, ...]] = Counter()
    rows = []
    for row, cell in zip(product(*(range(graph.sizes[v]) for v in variables)), cells, strict=True):
        a, b, c = (tuple(row[place] for place in group) for group in places)
        rows.append((a, b, c, cell))
        sums.update({(a, None, c): cell, (None, b, c): cell, (None, None, c): cell})
    slack = Fraction(0) if exact else ROUNDING
    for a, b, c, cell in rows:
        together = cell * sums[None, None, c]
        if abs(together - sums[a, None, c] * sums[None, b, c]) > slack * together:
            return False
    if exact:
        return True
    message = _("these are connected in the graph, but any dependence is too weak to tell from rounding")
    raise QueryError.of("too-close", message, help=_("dsep(…) says what the graph guarantees"))


def _variables(graph: FactorGraph, side: tuple[int, ...] | Event) -> tuple[int, ...]:
    if isinstance(side, InStates | Comparison | Not | And | Or):
        return as_variable(graph, derive(graph, side)).scope
    return side


def _independent(call: tree.Call, context: QueryContext) -> AnyQuestion:
    left, right = (all_bare(side, context.scope) or context.event(side) for side in context.sides(call))
    return Independent(left, right, *context.conditions(call))


READERS: Readers = {"indep(A; B | C)": _independent}
