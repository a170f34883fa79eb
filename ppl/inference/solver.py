"""Each question of the language, put in terms of the engine's sums and maxima."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ppl.diagnostics import Diagnostic, Error, QueryError
from ppl.i18n import _
from ppl.inference import engine
from ppl.inference.decisions import max_utility
from ppl.inference.engine import ZeroWeight
from ppl.inference.expectation import expectation
from ppl.inference.impossible import impossible_evidence
from ppl.inference.independence import independent
from ppl.inference.lowering import assume, condition
from ppl.inference.marginals import all_marginals
from ppl.inference.maximise import ROUNDING, most_probable
from ppl.inference.options import DEFAULT, Options
from ppl.inference.prune import require_decided
from ppl.inference.structure import elimination_scopes, parameters
from ppl.model import questions as q
from ppl.model.answers import Answer, Query
from ppl.model.arithmetic import Arithmetic, evaluate
from ppl.model.events import Event, Evidence, InStates, is_state, variables_of
from ppl.model.graph import active_path, markov_blanket
from ppl.model.names import listing
from ppl.model.network import Network
from ppl.model.variable import Variable


def answer(network: Network, query: Query, options: Options = DEFAULT) -> Answer:
    try:
        return solve(network, query.question, options.for_query(query))
    except Error as error:
        raise error.at(query.span) from None


def solve(network: Network, question: q.Question, options: Options = DEFAULT) -> Answer:
    try:
        return _solve(network, question, options)
    except ZeroWeight:
        raise impossible_evidence(network, getattr(question, "evidence", Evidence()), options) from None


def _solve(network: Network, question: q.Question, options: Options) -> Answer:
    match question:
        case q.Posterior(variables, evidence):
            cells, exact = engine.distribution(condition(network, evidence), variables, options)
            return Answer("distribution", _nested([network.variables[v] for v in variables], cells), exact)
        case q.Probability(event, evidence):
            return _probability(network, event, evidence, options)
        case q.Score(event, evidence):
            return _score(network, event, evidence, options)
        case q.Expectation(term, evidence):
            return Answer("number", *expectation(network, term, evidence, options))
        case q.Marginals(evidence):
            return _marginals(network, evidence, options)
        case q.MostProbable(variables, evidence):
            return _most_probable(network, variables, evidence, options)
        case q.Update(variables, pieces, evidence):
            steps = [solve(network, q.Posterior(variables, evidence), options)]
            for piece in pieces:
                evidence = evidence.plus(piece)
                steps.append(solve(network, q.Posterior(variables, evidence), options))
            return Answer("steps", [step.value for step in steps], all(step.exact for step in steps))
        case q.Independent():
            return Answer("boolean", independent(network, question, options))
        case q.Separated(left, right, given):
            return Answer("boolean", active_path(network, left, right, given) is None)
        case q.Blanket(variable):
            features = [feature.name for feature in network.features if feature.parent == variable]
            return Answer("set", sorted(_names(network, markov_blanket(network, variable)) + features))
        case q.Parameters(joint):
            return Answer("number", parameters(network, joint))
        case q.EliminationScope(order, observed):
            (last,) = deque(elimination_scopes(network, order, observed), maxlen=1)
            return Answer("set", sorted(_names(network, last)))
        case q.SampleWeight(sample, evidence):
            return _sample_weight(network, dict(sample), evidence, options)
        case q.ExpectedUtility(decision, None, evidence):
            return _utilities(network, decision, evidence, options)
        case q.ExpectedUtility(decision, action, evidence):
            assert action is not None
            return solve(network, q.MaxUtility(evidence.given(is_state(decision, action))), options)
        case q.BestAction(decision, evidence):
            return _best_action(network, decision, evidence, options)
        case q.MaxUtility(evidence):
            return Answer("number", *max_utility(network, evidence, options))
        case q.InformationValue(variables, evidence):
            informed, first_exact = max_utility(network, evidence, options, variables)
            blind, exact = max_utility(network, evidence, options)
            exact = exact and first_exact
            worthless = informed < blind or _same(informed, blind, exact)  # less only by rounding
            return Answer("number", Fraction(0) if worthless else informed - blind, exact)
        case q.Calculation(formula):
            return _calculation(network, formula, options)


def _names(network: Network, variables: set[int]) -> list[str]:
    return [network.variables[variable].name for variable in variables]


def _same(a: Fraction, b: Fraction, exact: bool) -> bool:
    return a == b if exact else abs(a - b) <= ROUNDING * max(abs(a), abs(b))


def _nested(variables: Sequence[Variable], cells: list[Any]) -> dict[str, Any]:
    for _name, states in reversed(variables):
        size = len(states)
        cells = [dict(zip(states, cells[i : i + size], strict=True)) for i in range(0, len(cells), size)]
    nested: dict[str, Any] = cells[0]
    return nested


def _probability(network: Network, event: Event, evidence: Evidence, options: Options) -> Answer:
    situation = condition(network, evidence)
    if isinstance(event, InStates):
        cells, exact = engine.distribution(situation, (event.variable,), options)
        value = sum((cells[state] for state in event.states), Fraction(0))
    else:
        value, exact = engine.probability(situation, event, options)
    return Answer("number", min(value, Fraction(1)), exact)


def _score(network: Network, event: Event, evidence: Evidence, options: Options) -> Answer:
    situation = condition(network, evidence)
    require_decided(situation.graph, variables_of(event), situation.observed)
    engine.require_possible(situation, (), options)
    part, exact = engine.weight(assume(situation, event), options)
    total, total_exact = _total_weight(network, evidence, options)
    return Answer("number", part / total, exact and total_exact)


def _total_weight(network: Network, evidence: Evidence, options: Options) -> tuple[Fraction, bool]:
    """Of all that can happen after what was done and decided. It is 1, but for undirected factors."""
    decided = {v: state for v, state in evidence.observed().items() if v in network.decisions}
    done = Evidence.of(decided)._replace(interventions=evidence.interventions)
    return engine.weight(condition(network, done), options)


def _unobserved(network: Network, evidence: Evidence) -> list[int]:
    fixed = {*evidence.observed(), *network.decisions}
    return [variable for variable in range(len(network.variables)) if variable not in fixed]


def _marginals(network: Network, evidence: Evidence, options: Options) -> Answer:
    tables, exact = all_marginals(condition(network, evidence), _unobserved(network, evidence), options)
    value = {}
    for variable, table in tables.items():
        name, states = network.variables[variable]
        value[name] = dict(zip(states, table.fractions({variable: len(states)}, normalise=True), strict=True))
    return Answer("marginals", value, exact)


def _most_probable(
    network: Network, variables: Sequence[int] | None, evidence: Evidence, options: Options
) -> Answer:
    targets = _unobserved(network, evidence) if variables is None else variables
    best = most_probable(condition(network, evidence), targets, options)
    total, exact = _total_weight(network, evidence, options)
    named = [network.variables[variable] for variable in targets]
    first, *ties = (
        {v.name: v.states[s] for v, s in zip(named, row, strict=True)} for row in best.assignments
    )
    return Answer("assignment", first, exact and best.exact, tuple(ties), best.weight / total, best.more)


def _sample_weight(network: Network, sample: dict[int, int], evidence: Evidence, options: Options) -> Answer:
    """The product of P(observed state | its parents in the sample), over the observed variables."""
    observed = evidence.observed()
    states = sample | observed
    if evidence.likelihoods or len(condition(network, evidence).graph.potentials) > 0:
        message = _("a sample's weight needs a network of tables, and evidence of the form X=a")
        raise QueryError(Diagnostic("sample-evidence", message))
    if clash := {variable for variable, state in sample.items() if states[variable] != state}:
        message = _("the sample disagrees with the evidence about {names}")
        raise QueryError(Diagnostic("sample-clash", message.format(names=listing(_names(network, clash)))))
    engine.require_possible(condition(network, evidence), (), options)
    weighted = [v for v in observed if v not in dict(evidence.interventions) and v not in network.decisions]
    if missing := {parent for variable in weighted for parent in network.parents[variable]} - states.keys():
        message = _("the weight needs the sample's state of {names}")
        raise QueryError(
            Diagnostic("sample-incomplete", message.format(names=listing(_names(network, missing))))
        )
    value, exact = Fraction(1), True
    for variable in weighted:
        row = Evidence((), tuple((parent, states[parent]) for parent in network.parents[variable]))
        part = _probability(network, is_state(variable, observed[variable]), row, options)
        value, exact = value * part.value, exact and part.exact
    return Answer("number", value, exact)


def _utilities(network: Network, decision: int, evidence: Evidence, options: Options) -> Answer:
    name, actions = network.variables[decision]
    if decision in evidence.observed():
        message = _("the evidence already fixes {name}, so there is nothing to choose").format(name=name)
        advice = _("take it out of the evidence, or put this question above the observe that fixes it")
        raise QueryError(Diagnostic("already-decided", message, help=advice))
    each = [solve(network, q.ExpectedUtility(decision, a, evidence), options) for a in range(len(actions))]
    value = {action: own.value for action, own in zip(actions, each, strict=True)}
    return Answer("utilities", value, all(own.exact for own in each))


def _best_action(network: Network, decision: int, evidence: Evidence, options: Options) -> Answer:
    utilities = _utilities(network, decision, evidence, options)
    name, top = network.variables[decision].name, max(utilities.value.values())
    first, *ties = (
        {name: action} for action, own in utilities.value.items() if _same(own, top, utilities.exact)
    )
    return Answer("assignment", first, utilities.exact, tuple(ties))


def _calculation(network: Network, formula: Fraction | Arithmetic, options: Options) -> Answer:
    parts: dict[q.Question, Answer] = {}

    def part(question: q.Question) -> Fraction:
        if question not in parts:
            parts[question] = solve(network, question, options)
        return Fraction(parts[question].value)

    value = evaluate(formula, part)
    return Answer("number", value, all(own.exact for own in parts.values()))
