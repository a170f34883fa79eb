"""Everything that can be asked of a network. All are hashable, so answers can be kept."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ppl.model.arithmetic import Arithmetic
from ppl.model.events import Event, Evidence, Term

Method = Literal["enumeration", "elimination"]

NO_EVIDENCE = Evidence()


@dataclass(frozen=True)
class Posterior:
    variables: tuple[int, ...]
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True)
class Probability:
    event: Event
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True)
class Score:
    """P(event, evidence), or its density: the value before normalising."""

    event: Event
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True)
class Expectation:
    term: Term
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True)
class Marginals:
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True)
class MostProbable:
    """`map` of `variables`; with None, `mpe`: of all that are unobserved."""

    variables: tuple[int, ...] | None
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True)
class Update:
    variables: tuple[int, ...]
    pieces: tuple[Evidence, ...]
    evidence: Evidence = NO_EVIDENCE  # what holds before the first piece


@dataclass(frozen=True)
class Independent:
    left: tuple[int, ...] | Event
    right: tuple[int, ...] | Event
    given: tuple[int, ...] = ()  # in each of their states
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True)
class Separated:
    left: tuple[int, ...]
    right: tuple[int, ...]
    given: tuple[int, ...] = ()


@dataclass(frozen=True)
class Blanket:
    variable: int


@dataclass(frozen=True)
class Parameters:
    joint: bool = False


@dataclass(frozen=True)
class EliminationScope:
    order: tuple[int, ...]
    observed: tuple[int, ...] = ()


@dataclass(frozen=True)
class SampleWeight:
    sample: tuple[tuple[int, int], ...]  # (variable, state)
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True)
class ExpectedUtility:
    """Of one action, or with None of each."""

    decision: int
    action: int | None = None
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True)
class BestAction:
    decision: int
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True)
class MaxUtility:
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True)
class InformationValue:
    variables: tuple[int, ...]
    evidence: Evidence = NO_EVIDENCE


@dataclass(frozen=True)
class Calculation:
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
