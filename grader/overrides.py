"""A person's decisions, laid over the marks on every regrade."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from grader.keys import Key
from grader.marks import Mark, Report, Status, Student
from grader.submissions.columns import column_headed
from grader.submissions.labels import Labels
from ppl.diagnostics import Error, FileError
from ppl.i18n import _
from ppl.model.names import listing, suggestion
from ppl.numerals import format_number
from ppl.sheets.sheet import Sheet, is_date, read_sheet

_HEADINGS = {
    "student": "student|mahasiswa|id|nim|npm|nrp",
    "question": "question|soal|pertanyaan",
    "points": "points|poin|nilai|score|skor",
    "comment": "comment|komentar|catatan",
    "source": "source",
}


@dataclass(frozen=True, slots=True)
class _Decision:
    points: Fraction | None  # None leaves the mark, and only adds the comment
    comment: str


def apply_overrides(report: Report, path: Path) -> Report:
    """Raises with every row that is wrong. A row with neither points nor a comment is still undecided."""
    sheet, labels = read_sheet(path), Labels(report.paper)
    columns = _columns(sheet)
    places: dict[str, list[int]] = defaultdict(list)
    for place, student in enumerate(report.students):
        who = student.submission
        for name in {f"id {who.id}", f"inner {who.inner_id}", f"source {who.origin}"} - {"inner "}:
            places[name].append(place)
    decisions: dict[int, dict[str, _Decision]] = defaultdict(dict)
    problems = []
    for row in sheet.rows:
        cells = dict.fromkeys(_HEADINGS, "") | {name: row.cells[n] for name, n in columns.items()}
        if not cells["points"] and not cells["comment"]:
            continue
        try:
            place = _student(cells["student"], cells["source"], places, report.students)
            key = _question(cells["question"], labels)
            decision = _Decision(_points(cells["points"], key, sheet), cells["comment"])
            if decisions[place].setdefault(key.label, decision) != decision:
                raise _problem(_("an earlier row decides this answer differently"), _("keep one of them"))
        except Error as error:
            problem = error.diagnostics[0]
            message = _("row {row}: {problem}").format(row=row.number, problem=problem.message)
            problems.append(replace(problem, message=message, file=str(path)))
    if problems:
        raise FileError(*problems)
    students = list(report.students)
    for place, own in decisions.items():
        marks = tuple(_decided(mark, own.get(mark.label)) for mark in students[place].marks)
        students[place] = replace(students[place], marks=marks)
    return replace(report, students=tuple(students), diagnostics=(*report.diagnostics, *sheet.diagnostics))


def _problem(message: str, advice: str | None = None) -> FileError:
    return FileError.of("override", message, help=advice)


def _columns(sheet: Sheet) -> dict[str, int]:
    found = {name: column_headed(sheet.header, heading) for name, heading in _HEADINGS.items()}
    if absent := [name for name in ("student", "question", "points") if found[name] is None]:
        message = _("there is no column {name}").format(name=absent[0])
        advice = _("the first row must be: student, question, points, comment")
        raise FileError.of("override", message, help=advice, file=sheet.name)
    return {name: column for name, column in found.items() if column is not None}


def _student(typed: str, source: str, places: Mapping[str, list[int]], students: Sequence[Student]) -> int:
    def named(kind: str, text: str) -> list[int]:
        # The review list guards a cell that starts like a formula with an apostrophe.
        return places.get(f"{kind} {text}") or places.get(f"{kind} {text.removeprefix(chr(39))}", [])

    # Saving a CSV in Excel turns 0042 into 42, and a long id into 2.11E+11. The source still says who it is.
    for place in named("source", source):
        id = students[place].submission.id
        if id.lstrip("0") == typed.lstrip("0") or (id.isdigit() and re.fullmatch(r"[\d.,]+E\+\d+", typed)):
            return place
    found = named("id", typed) or named("inner", typed)
    if len(found) > 1:
        sources = listing([students[place].submission.origin for place in found])
        message = _("more than one submission has the id {id}").format(id=typed)
        raise _problem(message, _("say which in a column source: {sources}").format(sources=sources))
    if not found:
        advice = suggestion(typed, [student.submission.id for student in students])
        raise _problem(_("there is no student {id}").format(id=typed), advice)
    return found[0]


def _question(typed: str, labels: Labels) -> Key:
    if len(keys := labels.of_heading(typed)) != 1:
        advice = _("the questions are {labels}").format(labels=listing([key.label for key in labels.keys]))
        raise _problem(_("there is no question {label}").format(label=typed), advice)
    return keys[0]


def _points(cell: str, key: Key, sheet: Sheet) -> Fraction | None:
    if not cell:
        return None
    if is_date(cell) or (points := sheet.number(cell)) is None:
        raise _problem(
            _("{cell} is not a number of points").format(cell=cell), _("write it as 2, 1.5 or 50%")
        )
    points = points * key.points if cell.endswith("%") else points
    if format_number(points) == format_number(key.points):  # the review list shows a third as 0.3333
        return key.points
    if not 0 <= points <= key.points:
        message = _("{label} takes from 0 to {most} points, not {cell}")
        raise _problem(message.format(label=key.label, most=format_number(key.points), cell=cell))
    return points


def _decided(mark: Mark, decision: _Decision | None) -> Mark:
    if decision is None:
        return mark
    points, comment = decision.points, decision.comment
    if points is None:
        return mark._replace(note=f"{mark.note}\n{comment}".strip(), overridden=True)
    status: Status = "correct" if points == mark.max_score else "partial" if points else "wrong"
    return mark._replace(
        status=status, score=points, note=comment, mistakes=(), first_wrong=None, overridden=True
    )
