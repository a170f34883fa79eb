"""What stands right of the bar: events, interventions, soft evidence and the values of features."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ppl.compile.distributions import ZERO, all_zero, by_state, minding_commas
from ppl.compile.events import event
from ppl.compile.scope import Scope, label_of
from ppl.diagnostics import Error, ModelError, Span
from ppl.i18n import _
from ppl.model.events import Event, Evidence, InStates, Likelihood, conjuncts
from ppl.model.features import Gaussian
from ppl.model.names import match_name
from ppl.model.network import Network
from ppl.syntax import tree
from ppl.syntax.commas import decimal_commas


def evidence(nodes: Iterable[tree.Expression], scope: Scope, network: Network) -> Evidence:
    events: list[Event] = []
    interventions: list[tuple[int, int]] = []
    likelihoods: list[Likelihood] = []
    for node in _pieces(nodes):
        if isinstance(node, tree.Call) and node.function == "do":
            interventions += _interventions(node, scope, network)
        elif isinstance(node, tree.Call) and node.function == "likelihood":
            likelihoods.append(_soft(node, scope))
        elif feature := _feature(node, scope):
            likelihoods.append(feature)
        else:
            events += conjuncts(event(node, scope))
    return Evidence(tuple(events), tuple(interventions), tuple(likelihoods))


def _pieces(nodes: Iterable[tree.Expression]) -> Iterator[tree.Expression]:
    for node in nodes:
        if isinstance(node, tree.Logic) and node.operator == "and":
            yield from _pieces(node.operands)
        else:
            yield node


def check_together(whole: Evidence, span: Span, scope: Scope) -> Evidence:
    """What would be counted twice, or can't both be done, once `observe` and a query's own are joined."""
    done: dict[int, int] = {}
    for variable, state in whole.interventions:
        if done.setdefault(variable, state) != state:
            message = _("do sets {name} to two different states").format(name=scope.variables[variable].name)
            raise ModelError.of("conflicting-do", message, span)
    seen: set[str] = set()
    for name, _value in (soft.feature for soft in whole.likelihoods if soft.feature):
        if name in seen:
            raise ModelError.of(
                "repeated-variable", _("{name} is given a value twice").format(name=name), span
            )
        seen.add(name)
    return whole


def assignments(nodes: Iterable[tree.Expression], scope: Scope) -> list[tuple[int, int]]:
    """Events that each give a variable one state."""
    found: dict[int, int] = {}
    for node in nodes:
        for part in conjuncts(event(node, scope)):
            if not isinstance(part, InStates) or len(part.states) != 1:
                advice = _("for example: {example}").format(example="Alarm=T")
                raise ModelError.of(
                    "one-state", _("this should give a variable one state"), node.span, advice
                )
            if part.variable in found:
                message = _("{name} is in this list twice").format(name=scope.variables[part.variable].name)
                raise ModelError.of("repeated-variable", message, node.span)
            (found[part.variable],) = part.states
    return list(found.items())


def _interventions(node: tree.Call, scope: Scope, network: Network) -> list[tuple[int, int]]:
    if node.given or len(node.groups) != 1:
        raise ModelError.of("arguments", _("do is written {example}").format(example="do(X=a)"), node.span)
    found = assignments(node.groups[0], scope)
    for variable, _state in found:
        name = scope.variables[variable].name
        in_joint = any(variable in joint.table.scope for joint in network.joints)
        undirected = network.tables[variable] is None and any(variable in p.scope for p in network.potentials)
        if in_joint or (undirected and variable not in network.decisions):
            message = _("the model does not say what causes {name}, so do has no meaning for it")
            advice = _("a joint or factor has no arrows; state the model with prior and cpt")
            raise ModelError.of("do-without-arrows", message.format(name=name), node.span, advice)
        if variable in scope.vocabulary.terms and not scope.variables[variable].integers:
            message = _("do can't set {name}, a def whose values are not whole numbers").format(name=name)
            raise ModelError.of("do-without-arrows", message, node.span)
    return found


def _soft(node: tree.Call, scope: Scope) -> Likelihood:
    items = [item for group in node.groups for item in group]
    if node.given or len(items) != 2 or not isinstance(items[1], tree.Vector):
        message = _("likelihood is written {example}").format(example="likelihood(X, <0.8, 0.2>)")
        raise ModelError.of("arguments", message, node.span)
    if re.search(r"(?<![\w.])0,(?![01]\b)[0-9]+\b(?!\.)", items[1].span.text):
        raise ModelError(decimal_commas(items[1].span))  # no sum would show that <0,8> was not 0 and 8
    index = scope.variable(items[0])
    variable = scope.variables[index]

    def read(vector: tree.Vector) -> Likelihood:
        weights = {state: scope.number(value) for state, value in by_state(vector, variable, scope).items()}
        if min(weights.values()) < 0:
            raise ModelError.of("negative", _("a weight or count can't be negative"), vector.span)
        if not any(weights.values()):
            raise all_zero(vector.span)
        return Likelihood(index, tuple(weights.get(state, ZERO) for state in range(len(variable.states))))

    return minding_commas(items[1], len(variable.states), read)


def _feature(node: tree.Expression, scope: Scope) -> Likelihood | None:
    features = scope.vocabulary.features
    if not (features and isinstance(node, tree.Compare) and node.relation == "="):
        return None
    typed = label_of(node.left)
    if typed is None or typed in scope.vocabulary.index or not (name := match_name(typed, features)):
        return None
    feature = features[name]
    if isinstance(feature, Gaussian):
        try:
            return feature.likelihood(scope.number(node.right))
        except Error as problem:
            raise problem.at(node.span) from None
    if (text := label_of(node.right)) is None:
        raise ModelError.of("not-text", _("text in quotes should come here"), node.right.span)
    return feature.likelihood(text)
