"""Everything that can be asked of a network. All are hashable, so answers can be kept."""

from fractions import Fraction
from typing import Literal, NamedTuple

from ppl.model.arithmetic import Arithmetic
from ppl.model.events import Event, Evidence, Term
from ppl.model.records import distinct

Method = Literal["enumeration", "elimination"]

NO_EVIDENCE = Evidence()


@distinct
class Posterior(NamedTuple):
    variables: tuple[int, ...]
    evidence: Evidence = NO_EVIDENCE


@distinct
class Probability(NamedTuple):
    event: Event
    evidence: Evidence = NO_EVIDENCE


@distinct
class Score(NamedTuple):
    """P(event, evidence), or its density: the value before normalising."""

    event: Event
    evidence: Evidence = NO_EVIDENCE


@distinct
class Expectation(NamedTuple):
    term: Term
    evidence: Evidence = NO_EVIDENCE


@distinct
class Marginals(NamedTuple):
    evidence: Evidence = NO_EVIDENCE


@distinct
class MostProbable(NamedTuple):
    """`map` of `variables`; with None, `mpe`: of all that are unobserved."""

    variables: tuple[int, ...] | None
    evidence: Evidence = NO_EVIDENCE


@distinct
class Update(NamedTuple):
    variables: tuple[int, ...]
    pieces: tuple[Evidence, ...]
    evidence: Evidence = NO_EVIDENCE  # what holds before the first piece


@distinct
class Independent(NamedTuple):
    left: tuple[int, ...] | Event
    right: tuple[int, ...] | Event
    given: tuple[int, ...] = ()  # in each of their states
    evidence: Evidence = NO_EVIDENCE


@distinct
class Separated(NamedTuple):
    left: tuple[int, ...]
    right: tuple[int, ...]
    given: tuple[int, ...] = ()


@distinct
class Blanket(NamedTuple):
    variable: int


@distinct
class Parameters(NamedTuple):
    joint: bool = False


@distinct
class EliminationScope(NamedTuple):
    order: tuple[int, ...]
    observed: tuple[int, ...] = ()


@distinct
class SampleWeight(NamedTuple):
    sample: tuple[tuple[int, int], ...]  # (variable, state)
    evidence: Evidence = NO_EVIDENCE


@distinct
class ExpectedUtility(NamedTuple):
    """Of one action, or with None of each."""

    decision: int
    action: int | None = None
    evidence: Evidence = NO_EVIDENCE


@distinct
class BestAction(NamedTuple):
    decision: int
    evidence: Evidence = NO_EVIDENCE


@distinct
class MaxUtility(NamedTuple):
    evidence: Evidence = NO_EVIDENCE


@distinct
class InformationValue(NamedTuple):
    variables: tuple[int, ...]
    evidence: Evidence = NO_EVIDENCE


@distinct
class Calculation(NamedTuple):
    """A constant, or arithmetic whose leaves are questions with a number for an answer."""

    formula: Fraction | Arithmetic


Question = (
    Posterior
    | Probability
    | Score
    | Expectation
    | Marginals
    | MostProbable
    | Update
    | Independent
    | Separated
    | Blanket
    | Parameters
    | EliminationScope
    | SampleWeight
    | ExpectedUtility
    | BestAction
    | MaxUtility
    | InformationValue
    | Calculation
)
