"""From a key and what a student gave to a mark. Pure functions, in exact arithmetic."""

from grader.answers.written import margin, passes
from grader.marking.judge import passing_choices
from grader.marking.paper import mark_paper

__all__ = ["margin", "mark_paper", "passes", "passing_choices"]
