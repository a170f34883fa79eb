"""`dsep`, `blanket`, `parameters` and `scope`."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass

from ppl.compile.scope import is_word
from ppl.diagnostics import ModelError
from ppl.i18n import _
from ppl.inference import Options
from ppl.model.answers import Scalar, Truth, VariableSet
from ppl.model.events import InStates
from ppl.model.graph import active_path, markov_blanket
from ppl.model.network import Network
from ppl.questions.base import AnyQuestion, NumberQuestion, SetQuestion, TruthQuestion
from ppl.questions.context import QueryContext, Readers
from ppl.questions.structure.algorithm import elimination_scopes, parameters
from ppl.syntax import tree


class _OfTheGraph:
    @property
    def needs_numbers(self) -> bool:
        return False


@dataclass(frozen=True)
class Separated(_OfTheGraph, TruthQuestion):
    left: tuple[int, ...]
    right: tuple[int, ...]
    given: tuple[int, ...] = ()

    def solve(self, network: Network, options: Options) -> Truth:
        return Truth(active_path(network, self.left, self.right, self.given) is None)


@dataclass(frozen=True)
class Blanket(_OfTheGraph, SetQuestion):
    variable: int

    @property
    def subjects(self) -> tuple[int, ...]:
        return (self.variable,)

    def solve(self, network: Network, options: Options) -> VariableSet:
        features = [feature.name for feature in network.features if feature.parent == self.variable]
        return VariableSet(sorted(network.names(markov_blanket(network, self.variable)) + features))


@dataclass(frozen=True)
class Parameters(_OfTheGraph, NumberQuestion):
    joint: bool = False

    def solve(self, network: Network, options: Options) -> Scalar:
        return Scalar(parameters(network, self.joint), sort="count")


@dataclass(frozen=True)
class EliminationScope(_OfTheGraph, SetQuestion):
    order: tuple[int, ...]
    observed: tuple[int, ...] = ()

    @property
    def subjects(self) -> tuple[int, ...]:
        return self.order + self.observed

    def solve(self, network: Network, options: Options) -> VariableSet:
        (last,) = deque(elimination_scopes(network, self.order, self.observed), maxlen=1)
        return VariableSet(sorted(network.names(last)))


def _observed_variables(call: tree.Call, context: QueryContext) -> tuple[int, ...]:
    """For questions about the graph, where it matters only which variables are seen."""
    bare, found = context.conditions(call)
    fixed = [e.variable for e in found.events if isinstance(e, InStates) and len(e.states) == 1]
    if len(fixed) < len(found.events) or found.interventions or found.likelihoods:
        message = _(
            "this question is about the graph, so its evidence can only name variables that are observed"
        )
        advice = _("write X or X=a, and put the question above any observe of another kind")
        raise ModelError.of("graph-evidence", message, call.span, advice)
    return tuple(dict.fromkeys([*bare, *fixed]))


def _separated(call: tree.Call, context: QueryContext) -> AnyQuestion:
    left, right = map(context.scope.listed, context.sides(call))
    if shared := set(left) & set(right):
        message = _("{name} is on both sides").format(name=context.scope.variables[min(shared)].name)
        raise ModelError.of("repeated-variable", message, call.span)
    return Separated(left, right, _observed_variables(call, context))


def _scope(call: tree.Call, context: QueryContext) -> AnyQuestion:
    order, observed = context.scope.listed(context.items(call)), _observed_variables(call, context)
    if shared := set(order) & set(observed):
        message = _("{name} is observed, so it is not eliminated").format(
            name=context.scope.variables[min(shared)].name
        )
        raise ModelError.of("observed-target", message, call.span)
    return EliminationScope(order, observed)


def _blanket(call: tree.Call, context: QueryContext) -> AnyQuestion:
    if call.given:
        raise context.misused(call)
    return Blanket(context.scope.variable(*context.items(call, 1)))


def _parameters(call: tree.Call, context: QueryContext) -> AnyQuestion:
    if call.given or (call.groups and not is_word(context.items(call, 1)[0], "joint")):
        raise context.misused(call)
    return Parameters(bool(call.groups))


READERS: Readers = {
    "dsep(A, B; C | D)": _separated,
    "blanket(X)": _blanket,
    "parameters(joint)": _parameters,
    "scope(X, Y | Z=T)": _scope,
}
