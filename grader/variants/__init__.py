"""Each student's own numbers: drawing them, keeping a record, and writing the sheets."""

from grader.variants.lookup import draw_of

__all__ = ["draw_of"]
