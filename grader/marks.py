"""What students handed in, and what it earned. Readers make the first; reports only read the second."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from grader.keys import Paper, Problem
from ppl.diagnostics import Diagnostic, Source
from ppl.model.factor import Ratios
from ppl.numerals import Printed

Status = Literal["correct", "partial", "wrong", "blank", "review"]


# A large class makes Responses and Marks by the hundred thousand, and tuples are far quicker to make.


class Response(NamedTuple):
    """What stands under one question's label."""

    texts: tuple[str, ...] = ()  # more than one if the label came more than once
    doubt: str = ""  # why it can't be marked, such as a cell that became a date
    rivals: tuple[tuple[str, ...], ...] = ()  # the texts by other readings of the document that are as good
    unread: str = ""  # why there may be more to it, such as a picture: only a right answer is then marked
    decimal: str = ""  # the decimal mark of its numbers, where the file itself settles that


@dataclass(frozen=True, slots=True)
class Submission:
    id: str
    name: str
    origin: str  # the file, folder or row, for the lecturer
    answers: Mapping[str, Response]  # by the label of the question
    models: tuple[Source, ...] = ()  # its `.ppl` files, for `ask model`
    inner_id: str = ""  # the id written inside or on the roster, where `id` is another, such as a platform's
    doubt: str = ""  # why none of it can be marked: every question is `review`
    unread: str = ""  # a part that could not be read: questions with no answer are `review`, not `blank`
    notes: tuple[str, ...] = ()  # for the lecturer
    unlabelled: frozenset[str] = frozenset()  # the questions whose labels its documents don't have
    from_platform: bool = False  # `id` is Moodle's or Canvas's own number, and `name` is theirs too


@dataclass(frozen=True, slots=True)
class Blame:
    """The first wrong line of the working."""

    place: int  # among the lines of the answer, from 0
    line: str
    correction: str  # what it should have been


class Mark(NamedTuple):
    label: str
    status: Status
    score: Fraction
    max_score: Fraction
    given: str = ""
    mistakes: tuple[str, ...] = ()  # ids
    note: str = ""  # for the student, in the assignment's language
    value: Fraction | None = None  # the number read, where the answer is one
    private_note: str = ""  # for the lecturer only; it may name a classmate
    overridden: bool = False
    first_wrong: Blame | None = None
    caution: str = ""  # what stood in the way of reading it. It never depends on the key
    entries: tuple[tuple[int, Printed], ...] = ()  # the numbers of a wrong answer, by their place in the key


@dataclass(frozen=True, slots=True)
class Student:
    submission: Submission
    paper: Paper | None  # None if no variant is on record for this student
    marks: tuple[Mark, ...]  # in the order of the questions

    @property
    def score(self) -> Fraction:
        return _total(mark.score for mark in self.marks)

    @property
    def max_score(self) -> Fraction:
        return _points(self.paper.problems) if self.paper else _total(mark.max_score for mark in self.marks)


@dataclass(frozen=True, slots=True)
class Report:
    paper: Paper  # with each `param` at its first value: for titles, labels and points
    students: tuple[Student, ...]
    diagnostics: tuple[Diagnostic, ...] = ()
    missing: tuple[tuple[str, str], ...] = ()  # id and name: on the roster, but handed nothing in
    unknown: tuple[str, ...] = ()  # ids that are not on the roster


@lru_cache(maxsize=16)
def _points(problems: tuple[Problem, ...]) -> Fraction:
    return _total(key.points for problem in problems for key in problem.keys)


def _total(scores: Iterable[Fraction]) -> Fraction:
    """Added as integers: a large class spends seconds on adding Fractions one by one."""
    ratios = Ratios.of(scores)
    return Fraction(sum(ratios.numerators), ratios.denominator)
