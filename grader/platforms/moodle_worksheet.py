"""Grades and comments in the lecturer's own copy of Moodle's offline grading worksheet."""

from __future__ import annotations

from html import escape
from pathlib import Path

from grader.marks import Report, Student
from grader.platforms.uploads import Upload, scaled
from grader.reports.wording import note_for_student, shown, status_name
from grader.submissions.columns import column_headed, columns_headed
from grader.submissions.roster import participant_number
from ppl.diagnostics import Diagnostic
from ppl.i18n import _, language


def fill_worksheet(report: Report, path: Path, solutions: bool = True) -> tuple[bytes, list[Diagnostic]]:
    upload = Upload(path)
    sheet = upload.sheet
    identifier = column_headed(sheet.header, "identifier|tanda pengenal")
    grades = columns_headed(sheet.header, ["grade|nilai"])  # in Indonesian, the marker is also `Nilai`
    if identifier is None or not grades:
        advice = _('in the assignment, choose "Download grading worksheet", in English or Indonesian')
        raise upload.refuse(_("this is not a Moodle grading worksheet"), advice)
    maximum = column_headed(sheet.header, "maximum grade|nilai maksimum")
    comments = column_headed(sheet.header, "feedback comments|komentar umpan balik")
    changeable = column_headed(sheet.header, "grade can be changed|nilai bisa diubah")
    locked = []
    for row, student in upload.match(
        report, [participant_number(row.cells[identifier]) for row in sheet.rows]
    ):
        if maximum is None or (most := sheet.number(row.cells[maximum])) is None:
            advice = _("set the assignment's grade type to Point, and download the worksheet again")
            raise upload.refuse(_("this worksheet has no maximum grade"), advice)
        if changeable is not None and row.cells[changeable].lower() in ("no", "tidak"):
            locked.append(student.submission.id)
            continue
        upload.put(row, grades[-1], scaled(student, most))
        if comments is not None:
            with language(report.paper.language):
                upload.put(row, comments, _comment(student, solutions))
    upload.warn(
        "locked",
        _("Moodle has locked the grades of these, so their rows are as they were: {students}"),
        locked,
    )
    return upload.content(), upload.diagnostics


def _comment(student: Student, solutions: bool) -> str:
    lines = (
        f"{mark.label}: {shown(mark.score)}/{shown(mark.max_score)}, {status_name(mark.status)}. "
        + note_for_student(mark, solutions)
        for mark in student.marks
    )
    # Moodle shows the comment as HTML, and its reader of CSV trips over a backslash.
    return "<br>".join(escape(" ".join(line.split())).replace("\\", "&#92;") for line in lines)
