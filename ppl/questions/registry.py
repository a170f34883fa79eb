"""The families of questions.

A family is a folder. Its `question.py` has its classes and their `READERS`. Its `working.py` has their
`WORKINGS`, and is only imported when a worked solution is wanted.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib import import_module

from ppl.questions.context import Readers

FAMILIES = (
    "probability",
    "averages",
    "most_probable",
    "independence",
    "structure",
    "decisions",
    "calculation",
    "chains",
)


@cache
def readers() -> Readers:
    modules = (import_module(f"ppl.questions.{family}.question") for family in FAMILIES)
    return {example: read for module in modules for example, read in module.READERS.items()}


@cache
def question_names() -> Mapping[str, str]:
    """Each name as the manual spells it, with its example."""
    return {example.partition("(")[0]: example for example in readers()}
