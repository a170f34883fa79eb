"""One student's version of an assignment, with the key to each question."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from typing import Literal

from ppl.diagnostics import Span
from ppl.model.answers import Answer
from ppl.model.network import Network
from ppl.questions.query import Query

SLIP = "slip"  # among the credits: right method, wrong arithmetic


@dataclass(frozen=True, slots=True)
class Tolerance:
    kind: Literal["abs", "rel", "decimals", "sig"]
    amount: Fraction  # for "rel", a share: 1% is 1/100


@dataclass(frozen=True, slots=True)
class OwnMistake:
    """A mistake that the lecturer foresaw."""

    value: Fraction
    message: str
    credit: Fraction  # the share of the points that it earns


@dataclass(frozen=True, slots=True)
class Choice:
    text: str
    value: Fraction | None  # None for a choice of words


@dataclass(frozen=True, eq=False)
class FollowRule:
    """`follow`: how an answer is worked out from earlier ones."""

    labels: tuple[str, ...]
    value: Callable[[Mapping[str, Fraction]], Fraction]  # from a number for each of the labels
    uses_model: bool  # it needs a number beyond those answers and 1


@dataclass(frozen=True, eq=False)
class Key:
    """Students whose numbers are the same share one Key, so whatever is derived from it can be cached."""

    label: str
    number: int  # its place in the assignment, from 1
    text: str  # with the student's numbers filled in; may be empty
    points: Fraction
    network: Network
    query: Query | None  # None for a question of words and for `ask model`
    answer: Answer | None
    span: Span | None = None
    tolerance: Tolerance | None = None  # the one in force; None is the default rule
    choices: tuple[Choice, ...] = ()
    right_choice: int | None = None
    model: Literal["joint", "structure"] | None = None  # `ask model`, `ask model structure`
    own_mistakes: tuple[OwnMistake, ...] = ()
    follow: FollowRule | None = None
    credits: Mapping[str, Fraction] = field(default_factory=dict)  # shares of the points, by mistake or SLIP
    section: str = ""  # the title of the one that it stands in
    story: str = ""  # the texts of its problem and of the assignment
    language: str = "en"


@dataclass(frozen=True, eq=False)
class Problem:
    name: str  # empty for the questions at top level
    title: str
    text: str
    params: Mapping[str, Fraction]
    network: Network
    keys: tuple[Key, ...]


@dataclass(frozen=True, slots=True)
class Paper:
    title: str
    language: str
    problems: tuple[Problem, ...]
    text: str = ""  # what stands above all problems

    @property
    def keys(self) -> list[Key]:
        return sorted((key for problem in self.problems for key in problem.keys), key=lambda key: key.number)

    @property
    def runs(self) -> list[tuple[str, Problem, list[Key]]]:
        """The questions as they are printed: each run of one problem, and the section that starts with it."""
        owners = {key: problem for problem in self.problems for key in problem.keys}
        runs, above = [], ""
        for (section, problem), keys in groupby(self.keys, lambda key: (key.section, owners[key])):
            runs.append((section if section != above else "", problem, list(keys)))
            above = section
        return runs
