"""The grades and the review list as sheets."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from fractions import Fraction

from grader.marks import Report
from grader.reports.wording import brief, points
from ppl.sheets.cells import inert

Table = list[Sequence[str | Fraction]]

# Excel in Indonesian settings starts a new cell at each semicolon, inside quotation marks too.


def grades_table(report: Report) -> Table:
    inner = any(student.submission.inner_id for student in report.students)
    labels = [key.label for key in report.paper.keys]
    table: Table = [["id", "name", *["inner_id"] * inner, *labels, "score", "max_score", "review"]]
    most = sum((key.points for key in report.paper.keys), Fraction(0))
    for student in report.students:
        who, marks = student.submission, student.marks
        waiting = " ".join(mark.label for mark in marks if mark.status == "review")
        scores = (mark.score for mark in marks)
        table.append([who.id, who.name, *[who.inner_id] * inner, *scores, student.score, most, waiting])
    return table


def review_table(report: Report) -> Table:
    """In the form that `--overrides` reads, with `points` left for a person to fill in."""
    table: Table = [
        ["student", "question", "points", "comment", "max_points", "given", "reason", "name", "source"]
    ]
    for student in report.students:
        who = student.submission
        table += (
            [
                who.id,
                mark.label,
                "",
                "",
                mark.max_score,
                brief(mark.given, 500),
                mark.note,
                who.name,
                who.origin,
            ]
            for mark in student.marks
            if mark.status == "review"
        )
    return table


def csv_text(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(rows)
    return stream.getvalue()


def as_csv(table: Table) -> bytes:
    text = csv_text([inert(cell) if isinstance(cell, str) else points(cell) for cell in row] for row in table)
    # Excel needs the byte order mark to see UTF-8; plain programs are better off without it.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def as_xlsx(table: Table, title: str) -> bytes:
    import xlsxwriter

    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same marks give the same bytes
        sheet = book.add_worksheet(title)
        heading = book.add_format({"bold": True, "bg_color": "#E9F1FB", "bottom": 1})
        text = book.add_format({"num_format": "@"})
        for number, row in enumerate(table):
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write_number(number, column, cell.numerator / cell.denominator)
                elif cell:
                    # XlsxWriter copies text that looks like its own rich text into the file unescaped.
                    plain = f"{cell} " if cell.startswith("<r>") else cell
                    sheet.write_string(number, column, plain, text if number else heading)
        for column, cells in enumerate(zip(*table[:200], strict=True)):
            width = max(len(cell) for cell in cells if isinstance(cell, str))
            # As text, `1/3` typed for the points does not turn into a date.
            sheet.set_column(
                column, column, min(max(width, 5), 50) + 3, text if cells[0] == "points" else None
            )
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(table) - 1, len(table[0]) - 1)
    return stream.getvalue()
