"""Whether the numbers make two things independent."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from itertools import product
from typing import Any

from ppl.diagnostics import Diagnostic, QueryError
from ppl.i18n import _
from ppl.inference import engine
from ppl.inference.factor_graph import FactorGraph
from ppl.inference.formulas import as_variable, derive
from ppl.inference.lowering import condition
from ppl.inference.maximise import ROUNDING
from ppl.inference.options import Options
from ppl.inference.prune import ancestral_set, connected, require_decided
from ppl.model.events import And, Comparison, Event, InStates, Not, Or
from ppl.model.factor import Ratios
from ppl.model.network import Network
from ppl.model.questions import Independent


def independent(network: Network, question: Independent, options: Options) -> bool:
    """Whether P(a, b, c) P(c) = P(a, c) P(b, c) everywhere."""
    # A density's weights are as good as any others here, so only the kernel can make this inexact.
    situation = condition(network, question.evidence, private=True)._replace(exact=True)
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
    sums: Counter[Any] = Counter()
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
    raise QueryError(Diagnostic("too-close", message, help=_("dsep(…) says what the graph guarantees")))


def _variables(graph: FactorGraph, side: tuple[int, ...] | Event) -> tuple[int, ...]:
    if isinstance(side, InStates | Comparison | Not | And | Or):
        return as_variable(graph, derive(graph, side)).scope
    return side
