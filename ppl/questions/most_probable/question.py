"""`map` and `mpe`."""

from __future__ import annotations

from dataclasses import dataclass

from ppl.compile.scope import Scope
from ppl.inference import Options
from ppl.inference.lowering import condition
from ppl.inference.maximise import most_probable
from ppl.model.answers import BestStates
from ppl.model.events import NO_EVIDENCE, Evidence
from ppl.model.network import Network
from ppl.questions.base import AnyQuestion, Question
from ppl.questions.context import QueryContext, Readers
from ppl.questions.expected import ExpectedValue, expected_states
from ppl.questions.probability.question import normaliser, unobserved
from ppl.syntax import tree


@dataclass(frozen=True)
class MostProbable(Question[BestStates]):
    """`map` of `variables`; with None, `mpe`: of all that are unobserved."""

    variables: tuple[int, ...] | None
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> BestStates:
        targets = unobserved(network, self.evidence) if self.variables is None else self.variables
        found = most_probable(condition(network, self.evidence), targets, options)
        total, exact = normaliser(network, self.evidence, options)
        best = tuple(dict(zip(targets, row, strict=True)) for row in found.assignments)
        return BestStates(best, network.variables, exact and found.exact, found.weight / total, found.more)

    def expected(self, node: tree.Expression, scope: Scope) -> ExpectedValue:
        return expected_states(node, self.variables, scope)


def _map(call: tree.Call, context: QueryContext) -> AnyQuestion:
    return MostProbable(context.scope.listed(context.items(call)), context.evidence(call))


def _mpe(call: tree.Call, context: QueryContext) -> AnyQuestion:
    context.items(call, 0)
    return MostProbable(None, context.evidence(call))


READERS: Readers = {"map(X, Y | Alarm=T)": _map, "mpe(given Alarm=T)": _mpe}
