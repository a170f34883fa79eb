"""From an assignment's text to a paper of keys, for any draw of its params."""

from grader.assignment.checks import confirm_keys, warnings
from grader.assignment.papers import Assignment, load_assignment
from grader.assignment.params import Draw
from grader.assignment.tolerances import parse_tolerance

__all__ = ["Assignment", "Draw", "confirm_keys", "load_assignment", "parse_tolerance", "warnings"]
