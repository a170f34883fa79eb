"""`P`, a posterior, `score`, `marginals` and `update`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import accumulate

from ppl.compile.distributions import minding_commas
from ppl.compile.events import bare_variables
from ppl.compile.evidence import evidence
from ppl.compile.scope import Scope, unlabelled
from ppl.diagnostics import ModelError
from ppl.i18n import _
from ppl.inference import Options, engine
from ppl.inference.lowering import assume, condition
from ppl.inference.marginals import all_marginals
from ppl.inference.prune import require_decided
from ppl.model.answers import Scalar, Tables
from ppl.model.events import NO_EVIDENCE, Event, Evidence, InStates, variables_of
from ppl.model.network import Network
from ppl.model.table import Domain, Table
from ppl.questions.base import AnyQuestion, DistributionQuestion, NumberQuestion, Question
from ppl.questions.context import QueryContext, Readers
from ppl.questions.expected import ExpectedValue, expected_table, other_shape
from ppl.syntax import tree


@dataclass(frozen=True)
class Posterior(DistributionQuestion):
    variables: tuple[int, ...]
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> Tables:
        cells, exact = engine.distribution(condition(network, self.evidence), self.variables, options)
        return self.distribution(network, cells, exact)


@dataclass(frozen=True)
class Probability(NumberQuestion):
    event: Event
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> Scalar:
        event, situation = self.event, condition(network, self.evidence)
        if isinstance(event, InStates):
            cells, exact = engine.distribution(situation, (event.variable,), options)
            value = sum((cells[state] for state in event.states), Fraction(0))
        else:
            value, exact = engine.probability(situation, event, options)
        return Scalar(min(value, Fraction(1)), exact, "probability")


@dataclass(frozen=True)
class Score(NumberQuestion):
    """P(event, evidence), or its density: the value before normalising."""

    event: Event
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> Scalar:
        situation = condition(network, self.evidence)
        require_decided(situation.graph, variables_of(self.event), situation.observed)
        engine.require_possible(situation, (), options)
        part, exact = engine.weight(assume(situation, self.event), options)
        total, total_exact = normaliser(network, self.evidence, options)
        return Scalar(part / total, exact and total_exact, "probability" if part <= total else "amount")


@dataclass(frozen=True)
class Marginals(Question[Tables]):
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> Tables:
        wanted = unobserved(network, self.evidence)
        found, exact = all_marginals(condition(network, self.evidence), wanted, options)
        sizes = network.sizes
        tables = tuple(
            Table(Domain((v,), (sizes[v],)), table.fractions({v: sizes[v]}, normalise=True))
            for v, table in found.items()
        )
        return Tables("marginals", tables, network.variables, exact)

    def expected(self, node: tree.Expression, scope: Scope) -> ExpectedValue:
        if not isinstance(node, tree.Vector) or not node.entries or not all(e.label for e in node.entries):
            raise other_shape(node, "<Musuh: 0.242, Cuaca: <0.7, 0.3>>")
        named = {scope.variable(entry.label): entry.value for entry in node.entries if entry.label}
        return {scope.variables[v].name: expected_table(part, [v], scope) for v, part in named.items()}


@dataclass(frozen=True)
class Update(Question[Tables]):
    variables: tuple[int, ...]
    pieces: tuple[Evidence, ...]
    evidence: Evidence = NO_EVIDENCE  # what holds before the first piece

    @property
    def all_evidence(self) -> Evidence:
        return reduce(Evidence.plus, self.pieces, self.evidence)

    def solve(self, network: Network, options: Options) -> Tables:
        so_far = accumulate(self.pieces, Evidence.plus, initial=self.evidence)
        steps = [Posterior(self.variables, evidence).answer(network, options) for evidence in so_far]
        exact = all(step.exact for step in steps)
        return Tables("steps", tuple(step.table for step in steps), network.variables, exact, self.pieces)

    def expected(self, node: tree.Expression, scope: Scope) -> ExpectedValue:
        count = len(self.pieces) + 1

        def read(steps: tree.Vector) -> ExpectedValue:
            if len(steps.entries) != count:
                message = _("update gives {count} distributions, the first before any evidence")
                raise ModelError.of("expect-shape", message.format(count=count), steps.span)
            return [expected_table(step, self.variables, scope) for step in unlabelled(steps)]

        if not isinstance(node, tree.Vector):
            raise other_shape(node, "<0.01, 0.242, 0.91>")
        return minding_commas(node, count, read)


def normaliser(network: Network, evidence: Evidence, options: Options) -> tuple[Fraction, bool]:
    """The weight of all that can happen after what was done and decided. It is 1 with arrows alone."""
    decided = {v: state for v, state in evidence.observed().items() if v in network.decisions}
    done = replace(Evidence.of(decided), interventions=evidence.interventions)
    return engine.weight(condition(network, done), options)


def unobserved(network: Network, evidence: Evidence) -> list[int]:
    fixed = {*evidence.observed(), *network.decisions}
    return [variable for variable in range(len(network.variables)) if variable not in fixed]


def _probability(call: tree.Call, context: QueryContext) -> AnyQuestion:
    items = context.items(call)
    variables = bare_variables(items[0], context.scope) if len(items) == 1 else None
    if variables and len(variables) == 1 and context.scope.variables[variables[0]].true_state is None:
        return Posterior(variables, context.evidence(call))
    return Probability(context.event(items), context.evidence(call))


def _update(call: tree.Call, context: QueryContext) -> AnyQuestion:
    if not call.given:
        raise context.misused(call)
    variables = context.scope.listed(context.items(call))
    context.evidence(call)
    pieces = tuple(evidence(group, context.scope, context.network) for group in call.given)
    return Update(variables, pieces, context.observed)


def _marginals(call: tree.Call, context: QueryContext) -> AnyQuestion:
    context.items(call, 0)
    return Marginals(context.evidence(call))


def _score(call: tree.Call, context: QueryContext) -> AnyQuestion:
    return Score(context.event(context.items(call)), context.evidence(call))


READERS: Readers = {
    "P(Musuh | Alarm=T)": _probability,
    "marginals(given Alarm=T)": _marginals,
    "score(Kelas=Spam | gratis=1)": _score,
    "update(Musuh | Alarm1; Alarm2)": _update,
}
