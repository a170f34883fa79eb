"""Grades in the lecturer's own export of the Canvas gradebook."""

from __future__ import annotations

import re
from pathlib import Path

from grader.marks import Report
from grader.platforms.uploads import Upload, scaled
from grader.submissions.columns import column_headed
from grader.submissions.roster import CANVAS_ROWS
from ppl.diagnostics import Diagnostic
from ppl.i18n import _
from ppl.model.names import listing

_ASSIGNMENT = re.compile(r"(.*?) ?\((\d+)\)", re.S)


def fill_gradebook(report: Report, path: Path, column: str | None = None) -> tuple[bytes, list[Diagnostic]]:
    """`column` is the assignment's title or number in Canvas. Without it, the paper's title finds it."""
    upload = Upload(path)
    sheet = upload.sheet
    ids = column_headed(sheet.header, "id")
    if ids is None or column_headed(sheet.header, "section|bagian") is None:
        raise upload.refuse(_("this is not a Canvas gradebook"), _('in Grades, choose "Export"'))
    grades = _column(upload, column, report.paper.title)
    possible = next(
        (
            row.cells[grades]
            for row in sheet.rows[:3]
            if not row.cells[ids] and re.match(r"\d", row.cells[grades])
        ),
        "",
    )
    most = sheet.number(possible)
    excused = []
    numbers = ["" if CANVAS_ROWS.fullmatch(row.cells[0]) else row.cells[ids] for row in sheet.rows]
    for row, student in upload.match(report, numbers):
        if row.cells[grades].upper() == "EX":
            excused.append(student.submission.id)
        else:
            upload.put(row, grades, scaled(student, most or student.max_score))
    upload.warn(
        "excused", _("these are excused in Canvas, so their rows are as they were: {students}"), excused
    )
    return upload.content(), upload.diagnostics


def _column(upload: Upload, named: str | None, title: str) -> int:
    """Never a guess, which could overwrite the grades of another assignment."""
    header = upload.sheet.header
    found = {n: match for n, cell in enumerate(header) if (match := _ASSIGNMENT.fullmatch(cell))}
    wanted = (named or title).strip().casefold()
    chosen = [
        n for n, match in found.items() if wanted in (match[0].casefold(), match[1].casefold(), match[2])
    ]
    chosen = chosen or [n for n, cell in enumerate(header) if named and cell.casefold() == wanted]
    if not chosen and not named:
        # `Tugas 11` is the column of `Tugas 11: Teorema Bayes`.
        chosen = [
            n
            for n, match in found.items()
            if len(found) == 1 or match[1].casefold() == wanted.partition(":")[0]
        ]
    if len(chosen) != 1:
        advice = _("name it with --canvas-column; the assignments are {names}")
        names = listing([header[n] for n in found])
        raise upload.refuse(
            _("it is not clear which column is this assignment's"), advice.format(names=names)
        )
    return chosen[0]
