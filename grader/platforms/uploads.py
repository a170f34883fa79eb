"""What filling in any platform's own sheet takes: whose row is whose, and on what scale."""

from __future__ import annotations

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from grader.marks import Report, Student
from grader.reports.tables import csv_text
from grader.reports.wording import points
from grader.submissions.columns import names_of
from grader.submissions.roster import aliases
from ppl.diagnostics import Diagnostic, FileError
from ppl.files import read_source
from ppl.formats.sheets import Row, Sheet, read_sheet
from ppl.i18n import _
from ppl.numerals import round_half_up


class Upload:
    """The lecturer's download, of which only the cells that are `put` change."""

    def __init__(self, path: Path) -> None:
        self.sheet: Sheet = read_sheet(path)
        self._grid = [list(row) for row in self.sheet.grid]
        if self.sheet.delimiter:  # the sheet reader drops the spaces that open a cell, and we change nothing
            typed = csv.reader(io.StringIO(read_source(path).text), delimiter=self.sheet.delimiter)
            for row, cells in zip(self._grid, typed, strict=False):
                if [cell.lstrip() for cell in cells] == row:
                    row[:] = cells
        self.diagnostics: list[Diagnostic] = []

    def put(self, row: Row, column: int, text: str) -> None:
        cells, place = self._grid[row.number - 1], self.sheet.columns[column]
        cells += [""] * (place + 1 - len(cells))
        cells[place] = text

    def content(self) -> bytes:
        return csv_text(filter(any, self._grid), self.sheet.delimiter or ",").encode("utf-8-sig", "replace")

    def refuse(self, message: str, advice: str | None = None) -> FileError:
        return FileError(Diagnostic("upload", message, help=advice, file=self.sheet.name))

    def warn(self, code: str, message: str, who: Sequence[str]) -> None:
        if who:
            text = message.format(students=", ".join(who))
            self.diagnostics.append(Diagnostic(code, text, severity="warning", file=self.sheet.name))

    def match(self, report: Report, numbers: Sequence[str]) -> list[tuple[Row, Student]]:
        """`numbers` has the platform's own number for each row, or nothing for a row that is no student."""
        by_number, by_id = defaultdict(list), defaultdict(list)
        for place, (number, ids) in enumerate(zip(numbers, aliases(self.sheet), strict=True)):
            if number:
                by_number[number].append(place)
                for id in {id.casefold() for id in ids if id != number or ids.count(id) > 1}:
                    by_id[id].append(place)
        # Student 42 is not participant 42, unless the whole class goes by the platform's numbers.
        numbered = not any(by_id[student.submission.id.casefold()] for student in report.students)
        places = []
        for student in report.students:
            who = student.submission
            # An id typed inside a download could be a classmate's, so there only the number counts.
            found = by_number[who.id] if who.from_platform or numbered else by_id[who.id.casefold()]
            places.append(found[0] if len(found) == 1 else None)
        claims = Counter(places)
        pairs = list(zip(places, report.students, strict=True))
        matched = [(n, student) for n, student in pairs if n is not None and claims[n] == 1]
        lost = [student.submission.id for n, student in pairs if n is None or claims[n] > 1]
        if not matched:
            advice = _(
                "download it from the same assignment as the submissions, with the students' id numbers"
            )
            raise self.refuse(_("none of the graded students is in this sheet"), advice)
        self.warn(
            "not-in-sheet",
            _("these have no row of their own, so their grades are not in it: {students}"),
            lost,
        )
        named = enumerate(zip(numbers, names_of(self.sheet), strict=True))
        absent = [f"{number} {name}".strip() for n, (number, name) in named if number and n not in claims]
        self.warn(
            "no-submission", _("these have no submission, so their rows are as they were: {students}"), absent
        )
        waiting = [s.submission.id for _n, s in matched if any(mark.status == "review" for mark in s.marks)]
        self.warn(
            "not-final", _("these have answers to review, which count as 0 for now: {students}"), waiting
        )
        # Where nothing could be marked, 0 would be a guess.
        return [(self.sheet.rows[n], s) for n, s in matched if any(m.status != "review" for m in s.marks)]


def scaled(student: Student, most: Fraction) -> str:
    """With a decimal point: Moodle in English reads 8,5 as 8."""
    share = student.score / student.max_score if student.max_score else Fraction(0)
    return points(min(round_half_up(share * most, 2), most))
