"""Runs on Gradescope: checks the assignment in SOURCE and, given ROOT, marks the submission there."""

from __future__ import annotations

import json
import sys
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase as LETTERS
from typing import Any

from grader.assignment import load_assignment, parse_tolerance
from grader.grading import directory_of, mark_class
from grader.keys import Key
from grader.marks import Mark, Student, Submission
from grader.submissions import read_one
from grader.variants.lookup import load_record
from grader.variants.record import Record
from ppl.diagnostics import Error
from ppl.files import write_file
from ppl.i18n import _, language
from ppl.questions.solution import explain
from ppl.render import text

_LATER = "after_due_date"  # and after the late deadline, where there is one


def main(source: Path, root: Path | None = None) -> None:
    settings = json.loads((source / "settings.json").read_bytes())
    with language(settings["language"]):
        tolerance = parse_tolerance(settings["tolerance"]) if settings["tolerance"] else None
        assignment = load_assignment(source / settings["assignment"], tolerance=tolerance)
        record = load_record(assignment)
        if root:
            submission = _identified(read_one(root / "submission", assignment.paper()), record, _users(root))
            (student,) = mark_class(assignment, record, [submission])
            results = _results(student, settings["show_marks"])
            write_file(root / "results" / "results.json", json.dumps(results, allow_nan=False))


def _users(root: Path) -> list[dict[str, Any]]:
    path = root / "submission_metadata.json"
    return list(json.loads(path.read_bytes()).get("users") or []) if path.exists() else []


def _identified(submission: Submission, record: Record | None, users: list[dict[str, Any]]) -> Submission:
    """Gradescope's own knowledge of who uploaded comes before the id that was typed inside."""
    if record is None:
        return submission
    directory = directory_of(record)
    found = (directory.by_id(str(user.get(field) or "")) for user in users for field in ("sid", "email"))
    known, typed = list(filter(None, found)), submission.inner_id or submission.id
    if known:
        return replace(submission, id=typed if typed in known else known[0], from_platform=False)
    name = str(users[0].get("name") or "") if len(users) == 1 else ""
    return replace(submission, id="", name=name, inner_id=typed, from_platform=True)


def _results(student: Student, show_marks: bool) -> dict[str, Any]:
    """Until the deadline a student sees only what was read: with marks, resubmitting would find the key."""
    tests = [_test(number, mark, show_marks) for number, mark in enumerate(student.marks, 1)]
    lines = [_("This is what was read from your submission."), "", *map(receipt, student.marks), ""]
    if show_marks:
        lines.append(_("The worked solutions appear after the deadline."))
    else:
        lines.append(_("Marks and worked solutions appear after the deadline."))
    keys = student.paper.keys if student.paper else []
    # A note can give the key away, as "this is its complement" does, so it waits even if marks do not.
    notes = [f"{mark.label}: {_remarks(mark)}" for mark in student.marks if show_marks and _remarks(mark)]
    solutions = "\n\n".join(filter(None, [*notes, *map(_solution, keys)]))
    if solutions:
        tests.append({"name": _("Solutions"), "status": "passed", "output": solutions, "visibility": _LATER})
    return {
        "score": float(student.score),
        "output": "\n".join(lines),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def receipt(mark: Mark) -> str:
    """By the reading alone. Whether an answer waits for a person can depend on the key."""
    if mark.caution:
        return _("{label}: this may not be marked as you mean it. {reason}").format(
            label=mark.label, reason=mark.caution
        )
    if mark.status == "blank":
        return _("{label}: no answer was found").format(label=mark.label)
    return f"{mark.label}: {' '.join(mark.given.split())}"


def _remarks(mark: Mark) -> str:
    blame = mark.first_wrong
    wrong = (
        _("The first wrong line: {line}").format(line=f"{blame.line}\n{blame.correction}") if blame else ""
    )
    return "\n".join(filter(None, (mark.note * (mark.note != mark.caution), wrong)))


def _test(number: int, mark: Mark, show_marks: bool) -> dict[str, Any]:
    return {
        "name": mark.label,
        "number": str(number),
        "score": float(mark.score),
        "max_score": float(mark.max_score),
        "status": "passed" if mark.status == "correct" else "failed",
        "output": receipt(mark) if show_marks else f"{receipt(mark)}\n{_remarks(mark)}",
        "visibility": "visible" if show_marks else _LATER,
        "extra_data": {"status": mark.status, "mistakes": mark.mistakes},
    }


def _solution(key: Key) -> str:
    parts = []
    if key.right_choice is not None:
        parts.append(f"{key.label}: ({LETTERS[key.right_choice]}) {key.choices[key.right_choice].text}")
    if key.query and key.answer:
        parts.append(text.render([explain(key.network, key.query, key.answer)], "", 4))
    return "\n".join(parts)


if __name__ == "__main__":
    try:
        main(*map(Path, sys.argv[1:]))
    except Error as error:
        sys.exit(str(error))
