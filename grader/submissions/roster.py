"""A class list: a plain one, a Moodle worksheet or a Canvas gradebook."""

from __future__ import annotations

import re
from pathlib import Path

from grader.submissions.columns import column_headed, id_column_of, id_columns, names_of
from ppl.diagnostics import FileError
from ppl.i18n import _
from ppl.sheets.sheet import Sheet, read_sheet

CANVAS_ROWS = re.compile("points possible|student, test", re.I)  # in the place of a name


def read_roster(path: Path, id_column: str | None = None) -> dict[str, str]:
    """Names by id, in the order of the list."""
    sheet = _with_header(read_sheet(path))
    column = id_column_of(sheet, id_column)
    names: dict[str, str] = {}
    for row, name, others in zip(sheet.rows, names_of(sheet), aliases(sheet), strict=True):
        if CANVAS_ROWS.fullmatch(name):
            continue
        id = _id(sheet, column, row.cells[column]) or next(iter(others), "")
        if name and not id:
            message = _("{name}, in row {row}, has no id").format(name=name, row=row.number)
            raise FileError.of("no-id", message, file=str(path))
        if id and names.setdefault(id, name) != name:
            message = _("{first} and {second} both have the id {id}").format(
                first=names[id], second=name, id=id
            )
            raise FileError.of("same-id", message, file=str(path))
    if not names:
        raise FileError.of("empty-roster", _("this list has no students"), file=str(path))
    return names


def read_aliases(path: Path) -> list[tuple[str, ...]]:
    """For each student of a list, every id that it gives."""
    return list(filter(None, aliases(_with_header(read_sheet(path)))))


def aliases(sheet: Sheet) -> list[tuple[str, ...]]:
    """One entry for each row."""
    columns = id_columns(sheet)
    return [tuple(filter(None, (_id(sheet, n, row.cells[n]) for n in columns))) for row in sheet.rows]


def participant_number(identifier: str) -> str:
    """Moodle writes `Participant 731`, and in Indonesian `Peserta731`."""
    return re.sub(r"^\D+", "", identifier)


def _id(sheet: Sheet, column: int, cell: str) -> str:
    is_moodle = sheet.header[column].lower() in ("identifier", "tanda pengenal")
    return participant_number(cell) if is_moodle else str(cell)


def _with_header(sheet: Sheet) -> Sheet:
    """A list may be only ids, or ids and names, with nothing above them."""
    first = sheet.lines[0].cells if sheet.lines else ()
    if (
        0 < len(first) <= 2
        and re.fullmatch(r"\w{0,4}\d[\w./-]*", first[0])
        and column_headed(first, "id") is None
    ):
        return Sheet(sheet.name, [("id", "name")[: len(first)], *(row.cells for row in sheet.lines)])
    return sheet
