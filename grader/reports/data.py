"""The results for programs."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from grader.marks import Mark, Report, Student

FORMAT = 1  # rises when a field is removed or changes its meaning


def results_json(report: Report) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "title": report.paper.title,
        "students": [_student(student) for student in report.students],
        "missing": [{"id": id, "name": name} for id, name in report.missing],
        "unknown": list(report.unknown),
        "diagnostics": [diagnostic.to_json() for diagnostic in report.diagnostics],
    }


def _student(student: Student) -> dict[str, Any]:
    submission = student.submission
    return {
        "id": submission.id,
        "name": submission.name,
        "inner_id": submission.inner_id,
        "source": submission.origin,
        "score": _number(student.score),
        "max_score": _number(student.max_score),
        "notes": list(submission.notes),
        "questions": [_mark(mark) for mark in student.marks],
    }


def _mark(mark: Mark) -> dict[str, Any]:
    return {
        "id": mark.label,
        "status": mark.status,
        "score": _number(mark.score),
        "max_score": _number(mark.max_score),
        "given": mark.given,
        "mistakes": list(mark.mistakes),
        "note": mark.note,
        "first_wrong": mark.first_wrong.line if mark.first_wrong else "",
        "private_note": mark.private_note,
        "overridden": mark.overridden,
    }


def _number(score: Fraction) -> int | float:
    above, below = score.as_integer_ratio()
    return above if below == 1 else above / below
