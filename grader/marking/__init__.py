"""From a key and what a student gave to a mark. Pure functions, in exact arithmetic."""

from __future__ import annotations

from grader.keys import Key, Paper
from grader.marks import Mark, Submission


def mark_paper(paper: Paper, submission: Submission) -> tuple[Mark, ...]:
    """A mark for each question, in order. Notes are written in the language in force."""
    raise NotImplementedError


def passing_choices(key: Key) -> list[int]:
    """Which of `key.choices` would pass as typed answers. `key.right_choice` is not looked at."""
    raise NotImplementedError
