"""The families of questions.

A family is a folder. Its `question.py` has its classes and their `READERS`. Its `working.py` has their
`WORKINGS`, and is only imported when a worked solution is wanted.
"""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module

from ppl.questions.context import Reader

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


def readers() -> Iterator[tuple[str, str, Reader]]:
    """Each question's name, example and reader. A family is imported only when its turn comes."""
    for family in FAMILIES:
        for example, read in import_module(f"ppl.questions.{family}.question").READERS.items():
            yield example.partition("(")[0], example, read


def question_names() -> list[str]:
    return [name for name, _example, _read in readers()]
