"""Grading for ppl assignments: `grader.grade("homework.ppl", "submissions/")` gives a `Report`."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.grading import grade
    from grader.marks import Mark, Report, Student

__all__ = ["Mark", "Report", "Student", "grade"]


def __getattr__(name: str) -> object:
    """Imported on first use, so that printing a key does not load the readers of documents."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("grader.grading" if name == "grade" else "grader.marks"), name)
