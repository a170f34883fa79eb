"""Worked solutions: what the engine did, in the form a teacher would put on the board."""

from ppl.explain.document import Document
from ppl.explain.solution import explain

__all__ = ["Document", "explain"]
