"""`E` and `weight`."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from ppl.compile.events import term
from ppl.compile.evidence import assignments
from ppl.diagnostics import QueryError
from ppl.i18n import _
from ppl.inference import Options, engine
from ppl.inference.lowering import condition
from ppl.model.answers import Scalar
from ppl.model.events import NO_EVIDENCE, Evidence, Term, is_state
from ppl.model.names import listing
from ppl.model.network import Network
from ppl.questions.averages.algorithm import expectation
from ppl.questions.base import AnyQuestion, NumberQuestion
from ppl.questions.context import QueryContext, Readers
from ppl.questions.probability.question import Probability
from ppl.syntax import tree


@dataclass(frozen=True)
class Expectation(NumberQuestion):
    term: Term
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> Scalar:
        return Scalar(*expectation(network, self.term, self.evidence, options))


@dataclass(frozen=True)
class SampleWeight(NumberQuestion):
    """The product of P(observed state | its parents in the sample), over the observed variables."""

    sample: tuple[tuple[int, int], ...]  # (variable, state)
    evidence: Evidence = NO_EVIDENCE

    def solve(self, network: Network, options: Options) -> Scalar:
        sample, evidence = dict(self.sample), self.evidence
        observed = evidence.observed()
        states = sample | observed
        if evidence.likelihoods or len(condition(network, evidence).graph.potentials) > 0:
            message = _("a sample's weight needs a network of tables, and evidence of the form X=a")
            raise QueryError.of("sample-evidence", message)
        if clash := {variable for variable, state in sample.items() if states[variable] != state}:
            message = _("the sample disagrees with the evidence about {names}")
            raise QueryError.of("sample-clash", message.format(names=listing(network.names(clash))))
        engine.require_possible(condition(network, evidence), (), options)
        weighted = [
            v for v in observed if v not in dict(evidence.interventions) and v not in network.decisions
        ]
        if (
            missing := {parent for variable in weighted for parent in network.parents[variable]}
            - states.keys()
        ):
            message = _("the weight needs the sample's state of {names}")
            raise QueryError.of("sample-incomplete", message.format(names=listing(network.names(missing))))
        value, exact = Fraction(1), True
        for variable in weighted:
            row = Evidence((), tuple((parent, states[parent]) for parent in network.parents[variable]))
            part = Probability(is_state(variable, observed[variable]), row).solve(network, options)
            value, exact = value * part.value, exact and part.exact
        return Scalar(value, exact, "probability")


def _expectation(call: tree.Call, context: QueryContext) -> AnyQuestion:
    return Expectation(term(context.items(call, 1)[0], context.scope), context.evidence(call))


def _weight(call: tree.Call, context: QueryContext) -> AnyQuestion:
    return SampleWeight(tuple(assignments(context.items(call), context.scope)), context.evidence(call))


READERS: Readers = {"E(D1 + D2 | D1=6)": _expectation, "weight(A=T, B=F | C=T)": _weight}
