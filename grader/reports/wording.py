"""Marks in words, the same in every report."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from grader.marks import Mark, Status
from ppl.i18n import _, current_language
from ppl.numerals import format_number
from ppl.render.decimals import local_number


@lru_cache(4096)
def points(score: Fraction) -> str:
    """For programs and platforms, which all read a decimal point."""
    return format_number(score)


def shown(number: Fraction | float) -> str:
    """For people."""
    return _shown(*number.as_integer_ratio(), current_language())


@lru_cache(4096)
def _shown(above: int, below: int, language: str) -> str:
    return local_number(format_number(Fraction(above, below), 2), language)


def status_name(status: Status) -> str:
    return {
        "correct": _("correct"),
        "partial": _("partly right"),
        "wrong": _("wrong"),
        "blank": _("blank"),
        "review": _("to review"),
    }[status]


def note_for_student(mark: Mark, solutions: bool) -> str:
    """Even the name of a mistake can give the key away: the complement does."""
    return mark.note if solutions else mark.caution * (mark.status == "review" and not mark.overridden)


def brief(text: str, width: int = 80) -> str:
    line = " ".join(text[: 4 * width].split())
    return line if len(line) <= width else f"{line[: width - 1]}…"
