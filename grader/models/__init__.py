"""Students' own models, marked by what they mean."""

from grader.models.submitted import mark_model

__all__ = ["mark_model"]
