"""`EU`, `best`, `MEU` and `VPI`."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from ppl.compile.events import bare_variables
from ppl.compile.evidence import assignments
from ppl.compile.report import AlreadyReported
from ppl.compile.scope import Scope
from ppl.diagnostics import ModelError, QueryError
from ppl.i18n import _
from ppl.inference import Options
from ppl.inference.maximise import ROUNDING
from ppl.model.answers import BestStates, Scalar, Tables
from ppl.model.events import NO_EVIDENCE, Evidence, is_state
from ppl.model.names import listing
from ppl.model.network import Network
from ppl.model.table import Domain, Table
from ppl.questions.base import AnyQuestion, NumberQuestion, Question
from ppl.questions.context import QueryContext, Readers
from ppl.questions.decisions.algorithm import max_utility
from ppl.questions.expected import ExpectedValue, expected_states, expected_table, other_shape
from ppl.syntax import tree


@dataclass(frozen=True)
class MaxUtility(NumberQuestion):
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> Scalar:
        return Scalar(*max_utility(network, self.evidence, options))


@dataclass(frozen=True)
class ExpectedUtility(NumberQuestion):
    decision: int
    action: int
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> Scalar:
        return MaxUtility(self.evidence.given(is_state(self.decision, self.action))).answer(network, options)


@dataclass(frozen=True)
class ActionUtilities(Question[Tables]):
    """The expected utility of each action."""

    decision: int
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> Tables:
        name, actions = network.variables[self.decision]
        if self.decision in self.evidence.observed():
            message = _("the evidence already fixes {name}, so there is nothing to choose").format(name=name)
            advice = _("take it out of the evidence, or put this question above the observe that fixes it")
            raise QueryError.of("already-decided", message, help=advice)
        asked = (ExpectedUtility(self.decision, action, self.evidence) for action in range(len(actions)))
        each = [question.answer(network, options) for question in asked]
        table = Table(Domain.of([self.decision], network.variables), [own.value for own in each])
        return Tables("utilities", (table,), network.variables, all(own.exact for own in each))

    def expected(self, node: tree.Expression, scope: Scope) -> ExpectedValue:
        if not isinstance(node, tree.Vector):
            raise other_shape(node, "<50, 36>")
        return expected_table(node, [self.decision], scope)


@dataclass(frozen=True)
class BestAction(Question[BestStates]):
    decision: int
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> BestStates:
        utilities = ActionUtilities(self.decision, self.evidence).solve(network, options)
        top, exact = max(utilities.table.cells), utilities.exact
        best = tuple(action for action, utility in utilities.table.items() if _same(utility, top, exact))
        return BestStates(best, network.variables, exact)

    def expected(self, node: tree.Expression, scope: Scope) -> ExpectedValue:
        return expected_states(node, (self.decision,), scope)


@dataclass(frozen=True)
class InformationValue(NumberQuestion):
    variables: tuple[int, ...]
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> Scalar:
        informed, first_exact = max_utility(network, self.evidence, options, self.variables)
        blind, exact = max_utility(network, self.evidence, options)
        exact = exact and first_exact
        worthless = informed < blind or _same(informed, blind, exact)  # less only by rounding
        return Scalar(Fraction(0) if worthless else informed - blind, exact)


def _same(a: Fraction, b: Fraction, exact: bool) -> bool:
    return a == b if exact else abs(a - b) <= ROUNDING * max(abs(a), abs(b))


def _need_decisions(call: tree.Call, context: QueryContext) -> None:
    if not context.network.utilities:
        if not context.sound:
            raise AlreadyReported
        advice = _("for example: {example}").format(
            example="utility Hasil | Aksi { Patroli: 80; Kembali: 30 }"
        )
        raise ModelError.of(
            "no-utility", _("this question needs a utility table, and the model has none"), call.span, advice
        )


def _decision(call: tree.Call, context: QueryContext) -> AnyQuestion:
    (item,) = context.items(call, 1)
    scope, action = context.scope, None
    if call.function == "best" or bare_variables(item, scope):
        decision = scope.variable(item)
    else:
        (decision, action), *others = assignments([item], scope)
        if others:
            raise context.misused(call)
    if decision not in context.network.decisions:
        names = [scope.variables[index].name for index in context.network.decisions]
        advice = (
            _("the decisions are {names}").format(names=listing(names))
            if names
            else _("declare it with decision in place of var")
        )
        raise ModelError.of(
            "not-a-decision",
            _("{name} is not a decision").format(name=scope.variables[decision].name),
            item.span,
            advice,
        )
    _need_decisions(call, context)
    if call.function == "best":
        return BestAction(decision, context.evidence(call))
    if action is None:
        return ActionUtilities(decision, context.evidence(call))
    return ExpectedUtility(decision, action, context.evidence(call))


def _information(call: tree.Call, context: QueryContext) -> AnyQuestion:
    variables = context.scope.listed(context.items(call))
    _need_decisions(call, context)
    return InformationValue(variables, context.evidence(call))


def _max_utility(call: tree.Call, context: QueryContext) -> AnyQuestion:
    context.items(call, 0)
    _need_decisions(call, context)
    return MaxUtility(context.evidence(call))


READERS: Readers = {
    "EU(Aksi=Patroli | Cuaca=Baik)": _decision,
    "best(Aksi | Cuaca=Baik)": _decision,
    "MEU(given Cuaca=Baik)": _max_utility,
    "VPI(Cuaca)": _information,
}
