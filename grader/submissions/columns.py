"""Finding the columns that say who a row is about."""

from __future__ import annotations

import re
from collections.abc import Sequence

from grader.submissions.identity import ID_HEADINGS, NAME_HEADINGS
from ppl.diagnostics import FileError
from ppl.i18n import _
from ppl.model.names import listing, suggestion
from ppl.sheets.sheet import Sheet


def columns_headed(header: Sequence[str], headings: Sequence[str]) -> list[int]:
    """In the order of `headings`, which are patterns."""
    cells = [" ".join(cell.split()).strip("*:? ") for cell in header]
    found = (n for heading in headings for n, cell in enumerate(cells) if re.fullmatch(heading, cell, re.I))
    return list(dict.fromkeys(n for n in found if "[" not in cells[n]))


def column_headed(header: Sequence[str], *headings: str) -> int | None:
    return next(iter(columns_headed(header, headings)), None)


def id_columns(sheet: Sheet) -> list[int]:
    """Those that hold any id, the surest first."""
    found = columns_headed(sheet.header, ID_HEADINGS) or columns_headed(sheet.header, ["student"])
    return [n for n in found if any(row.cells[n] for row in sheet.rows)] or found


def id_column_of(sheet: Sheet, named: str | None) -> int:
    header = sheet.header
    found = (
        columns_headed(header, [re.escape(" ".join(named.split()).strip("*:? "))])
        if named
        else id_columns(sheet)
    )
    if found:
        return found[0]
    message = (
        _("there is no column {name}").format(name=named)
        if named
        else _("no column of student ids was found")
    )
    advice = _("head it NIM or ID, or name it with --id-column; the columns are {names}").format(
        names=listing(header)
    )
    raise FileError.of(
        "no-id-column", message, help=(named and suggestion(named, header)) or advice, file=sheet.name
    )


def names_of(sheet: Sheet) -> list[str]:
    """One for each row."""
    parts = columns_headed(
        sheet.header, ("first ?name|nama depan", "last ?name|surname|nama (?:belakang|akhir)")
    )
    columns = [
        n for n in columns_headed(sheet.header, NAME_HEADINGS) if any(row.cells[n] for row in sheet.rows)
    ]
    return [" ".join(row.cells[n] for n in columns[:1] or parts).strip() for row in sheet.rows]
