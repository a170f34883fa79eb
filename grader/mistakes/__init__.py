"""What each classic mistake would give, worked out from the model and the question."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.keys import Key
from grader.marks import Student


class Foreseen(NamedTuple):
    """A wrong number, and what to tell a student who gives it."""

    ids: tuple[str, ...]
    value: Fraction
    message: str
    credit: Fraction


class Weakness(NamedTuple):
    id: str  # a mistake's, or "zero"
    value: Fraction
    message: str  # for the lecturer


def title(id: str) -> str:
    """A few words for a report."""
    raise NotImplementedError


def foreseen(key: Key) -> list[Foreseen]:
    """The wrong answers to a question with one number for an answer, the lecturer's own first."""
    raise NotImplementedError


def weaknesses(key: Key) -> list[Weakness]:
    """The mistakes, and 0, that would pass this question."""
    raise NotImplementedError


def flag_other_variants(students: Sequence[Student]) -> tuple[Student, ...]:
    raise NotImplementedError
