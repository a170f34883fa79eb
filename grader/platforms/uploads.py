"""What filling in any platform's own sheet takes: whose row is whose, and on what scale."""

from __future__ import annotations

import codecs
import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

from grader.marks import Report, Student
from grader.reports.tables import csv_text
from grader.reports.wording import points
from grader.submissions.columns import column_headed, names_of
from grader.submissions.identity import different_people
from grader.submissions.roster import aliases
from grader.variants.identity import Directory
from ppl.diagnostics import Diagnostic, FileError
from ppl.files import read_bytes, read_source
from ppl.i18n import _
from ppl.numerals import round_half_up
from ppl.sheets.sheet import Sheet, SheetRow, read_sheet


class Upload:
    """The lecturer's download, of which only the cells that are `put` change."""

    def __init__(self, path: Path) -> None:
        self.sheet: Sheet = read_sheet(path)
        self._encoding = "utf-8-sig" if read_bytes(path).startswith(codecs.BOM_UTF8) else "utf-8"
        self._grid = [list(row) for row in self.sheet.grid]
        if self.sheet.delimiter:  # the sheet reader drops the spaces that open a cell, and we change nothing
            typed = csv.reader(io.StringIO(read_source(path).text), delimiter=self.sheet.delimiter)
            for row, cells in zip(self._grid, typed, strict=False):
                if [cell.lstrip() for cell in cells] == row:
                    row[:] = cells
        self.diagnostics: list[Diagnostic] = []

    def put(self, row: SheetRow, column: int, text: str) -> None:
        cells, place = self._grid[row.number - 1], self.sheet.columns[column]
        cells += [""] * (place + 1 - len(cells))
        cells[place] = text

    def content(self) -> bytes:
        return csv_text(filter(any, self._grid), self.sheet.delimiter or ",").encode(
            self._encoding, "replace"
        )

    def refuse(self, message: str, advice: str | None = None) -> FileError:
        return FileError.of("upload", message, help=advice, file=self.sheet.name)

    def warn(self, code: str, message: str, who: Sequence[str]) -> None:
        if who:
            text = message.format(students=", ".join(dict.fromkeys(who)))
            self.diagnostics.append(Diagnostic(code, text, severity="warning", file=self.sheet.name))

    def match(self, report: Report, numbers: Sequence[str]) -> list[tuple[SheetRow, Student]]:
        """`numbers` has the platform's own number for each row, or nothing for a row that is no student."""
        pairs = list(zip(self._places(report.students, numbers), report.students, strict=True))
        claims = Counter(n for places, _student in pairs for n in places)
        matched = [(n, student) for places, student in pairs for n in places if claims[n] == 1]
        lost = [student.submission.id for places, student in pairs if all(claims[n] > 1 for n in places)]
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

    def _places(self, students: Sequence[Student], numbers: Sequence[str]) -> Iterator[list[int]]:
        """The row of each student: none if it is not certain, and for a group those of its members."""
        sheet, names = self.sheet, names_of(self.sheet)
        directory = Directory({str(place): name for place, name in enumerate(names)})
        group = column_headed(sheet.header, "group|grup|kelompok")
        by_number, by_id, by_group = defaultdict(list), defaultdict(list), defaultdict(list)
        for place, (number, ids) in enumerate(zip(numbers, aliases(sheet), strict=True)):
            if number:
                by_number[number].append(place)
                for id in {id.casefold() for id in ids if id != number or ids.count(id) > 1}:
                    by_id[id].append(place)
                if group is not None:
                    by_group[_group_name(sheet.rows[place].cells[group])].append(place)
        # Student 42 is not participant 42, unless the class goes by the platform's numbers.
        own = [student.submission.id.casefold() for student in students]
        numbered = not any(by_id[id] for id in own) and 2 * sum(id in by_number for id in own) >= len(own)
        for student in students:
            who = student.submission
            if who.from_platform and (members := who.name and by_group[_group_name(who.name)]):
                yield members  # Moodle's number is then the group's, and may be some other participant's too
                continue
            if who.from_platform:  # an id typed inside a download could be a classmate's
                found = by_number.get(who.id, [])
            elif numbered:
                found = [n for n in by_number.get(who.id, []) if not different_people([who.name, names[n]])]
            else:
                found = by_id[who.id.casefold()] or by_id[who.inner_id.casefold()]
                found = [n for n in found if not directory.is_anothers(who.name, str(n))]
            yield found if len(found) == 1 else []


def _group_name(name: str) -> str:
    """Moodle drops some signs from it in the name of a folder."""
    return re.sub(r"[\W_]", "", name).casefold()


def scaled(student: Student, most: Fraction) -> str:
    """With a decimal point: Moodle in English reads 8,5 as 8."""
    share = student.score / student.max_score if student.max_score else Fraction(0)
    return points(min(round_half_up(share * most, 2), most))
