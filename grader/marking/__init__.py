"""From a paper and a submission to marks. Pure functions, in exact arithmetic."""

from grader.marking.paper import mark_paper

__all__ = ["mark_paper"]
