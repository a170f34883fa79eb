"""The one reader of sheets: CSV, TSV, XLSX, ODS and XLS, as people really save them.

Every cell is text, so the id `0042` stays what it is. A `Sheet` offers three views:

- `header` and `rows`: the table, without its title, empty rows, empty columns or outer spaces;
- `lines`: every row that holds anything, as tidy, for a sheet that may have no header;
- `grid` and `delimiter`: all cells just as they stand, for writing the sheet back.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ppl import limits
from ppl.diagnostics import Diagnostic, FileError, ModelError, Source
from ppl.files import decode, read_bytes
from ppl.formats.cells import DateCell, NumberCell, clean, decimal_marks, is_date, read_number
from ppl.formats.delimited import read_delimited
from ppl.i18n import _
from ppl.model.names import listing

__all__ = [
    "SHEET_SUFFIXES",
    "DateCell",
    "NumberCell",
    "Row",
    "Sheet",
    "is_date",
    "parse_sheet",
    "read_number",
    "read_sheet",
]

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TITLE_ROWS = 30  # at most, above the header


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it: this is `grid[number - 1]`
    cells: tuple[str, ...]  # one for each of the sheet's `columns`


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    grid: Sequence[Sequence[str]]  # its rows may differ in length
    delimiter: str | None = None  # None for a workbook
    diagnostics: tuple[Diagnostic, ...] = ()  # warnings that the caller should pass on

    @cached_property
    def _tidy(self) -> tuple[tuple[int, ...], tuple[Row, ...]]:
        cleaned = ((number, tuple(map(clean, row))) for number, row in enumerate(self.grid, 1) if any(row))
        filled = [(number, cells) for number, cells in cleaned if any(cells)]
        width = max((len(cells) for _number, cells in filled), default=0)
        rows = [cells + ("",) * (width - len(cells)) for _number, cells in filled]
        columns = tuple(column for column in range(width) if any(cells[column] for cells in rows))
        if len(columns) < width:
            rows = [tuple(map(cells.__getitem__, columns)) for cells in rows]
        return columns, tuple(Row(number, cells) for (number, _raw), cells in zip(filled, rows, strict=True))

    @property
    def lines(self) -> tuple[Row, ...]:
        return self._tidy[1]

    @cached_property
    def _table(self) -> tuple[tuple[int, ...], Row, tuple[Row, ...]]:
        columns, lines = self._tidy
        if not lines:
            raise FileError(Diagnostic("empty-sheet", _("this sheet is empty"), file=self.name))
        table = lines[_header_index(lines) :]
        kept = [index for index in range(len(columns)) if any(row.cells[index] for row in table)]
        if len(kept) < len(columns):  # some held only the title
            columns = tuple(columns[index] for index in kept)
            table = tuple(Row(number, tuple(map(cells.__getitem__, kept))) for number, cells in table)
        head = table[0]
        # Pasting two exports together repeats the header.
        rows = tuple(row for row in table[1:] if row.cells != head.cells or len(kept) == 1)
        self._check_overflow(head, rows)
        return columns, head, rows

    @property
    def header(self) -> tuple[str, ...]:
        """Names may repeat, and that of a column with no heading is empty."""
        return self._table[1].cells

    @property
    def header_number(self) -> int:
        return self._table[1].number

    @property
    def rows(self) -> tuple[Row, ...]:
        """Those below the header, each as long as it."""
        return self._table[2]

    @property
    def columns(self) -> tuple[int, ...]:
        """Where each column of the table lies in a row of `grid`."""
        return self._table[0]

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark that the sheet's numbers show, if they agree on one."""
        marks = decimal_marks(chain.from_iterable(row.cells for row in self.lines))
        return marks.pop() if len(marks) == 1 else None

    def number(self, cell: str) -> Fraction | None:
        """The cell as a number, or None if it is not one. `1.234` is an error unless the sheet settles it."""
        usual = {",": ".", ";": ","}.get(self.delimiter or "")
        try:
            # The delimiter can vouch for its usual decimal mark, but not for a thousands separator.
            return read_number(cell, self.decimal or (usual if usual and usual in cell else None))
        except ModelError as error:
            raise ModelError(*(d._replace(file=self.name) for d in error.diagnostics)) from None

    def _check_overflow(self, head: Row, rows: Sequence[Row]) -> None:
        """An unquoted delimiter inside a cell shifts the rest of its row under the wrong headings."""
        width = len(self.grid[head.number - 1])
        for row in rows:
            if any(map(clean, self.grid[row.number - 1][width:])):
                message = _("row {row} has more cells than the header in row {header}")
                advice = _('put a value that holds "{mark}" in quotation marks, or give the column a heading')
                message = message.format(row=row.number, header=head.number)
                advice = advice.format(mark=self.delimiter)
                raise FileError(Diagnostic("ragged-row", message, help=advice, file=self.name))


def read_sheet(path: Path, limit: int = limits.FILE_BYTES) -> Sheet:
    return parse_sheet(read_bytes(path, limit), str(path), limit)


def parse_sheet(data: bytes, name: str, limit: int = limits.FILE_BYTES) -> Sheet:
    """The content says what kind of sheet it is. `limit` is on a workbook's unpacked bytes."""
    if data.startswith(_WORKBOOK_MARKS):
        from ppl.formats.workbooks import read_workbook

        return _first_table(read_workbook(data, name, limit), name)
    return Sheet(name, *read_delimited(Source(name, decode(data, name))))


def _first_table(grids: dict[str, list[list[str]]], name: str) -> Sheet:
    """Of a workbook's worksheets, passing over one that is only a cover or notes."""
    sheets = {tab: Sheet(name, grid) for tab, grid in grids.items() if any(map(any, grid))}
    if len(sheets) < 2:
        return next(iter(sheets.values()), Sheet(name, ()))
    tables = (tab for tab, sheet in sheets.items() if sum(_count(row) > 1 for row in sheet.lines) > 1)
    chosen = next(tables, next(iter(sheets)))
    message = _("only the worksheet {name} was read, and not {others}")
    message = message.format(name=chosen, others=listing([tab for tab in sheets if tab != chosen]))
    advice = _("to read another, move it to the front or save it as a file of its own")
    warning = Diagnostic("other-worksheets", message, help=advice, severity="warning", file=name)
    return Sheet(name, grids[chosen], None, (warning,))


def _count(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _header_index(lines: Sequence[Row]) -> int:
    """Above the header may stand a title, and lines such as `Class:, A`."""
    counts = list(map(_count, lines[: _TITLE_ROWS + 1]))
    if sum(counts) <= len(counts) + (len(counts) > 4):  # one column, perhaps with a remark beside it
        return next((index for index in range(1, 5) if _heads_column(lines, index)), 0)
    fullest = counts.index(max(counts))
    above = range(len(counts) - 1)
    index = next((index for index in above if not _is_title(lines, index, fullest)), len(above))
    if index and _is_data(lines[index]):  # too far: the header was one of the short rows
        return max(range(index), key=lambda i: (not _is_data(lines[i]), counts[i], i))
    return index


def _is_title(lines: Sequence[Row], index: int, fullest: int) -> bool:
    cells = lines[index].cells
    first, second, *_rest = *filter(None, cells), ""
    if first.startswith("# ") or second.startswith(":"):
        return True
    if first.endswith(":") and not second.endswith(":"):  # or else a form's question
        later = range(index + 1, index + 6)
        return index < fullest or any(_starts_block(lines, i) and not _is_data(lines[i]) for i in later)
    if index >= fullest or (
        not cells[0] and lines[index + 1].cells[0] == "0"
    ):  # pandas leaves a corner empty
        return False
    return 2 * _count(lines[index]) <= _count(lines[fullest]) or _starts_block(lines, fullest)


def _heads_column(lines: Sequence[Row], index: int) -> bool:
    """In a single column, only a gap and its length tell a title from the heading."""
    if not _starts_block(lines, index):
        return False
    title, heading = "".join(lines[0].cells), "".join(lines[index].cells)
    return " " in title and len(heading) < len(title) and not _is_data(lines[index])


def _starts_block(lines: Sequence[Row], index: int) -> bool:
    """Whether the row has a gap above it, and none below."""
    numbers = [row.number for row in lines[index - 1 : index + 2]]
    return len(numbers) == 3 and numbers[0] + 1 < numbers[1] == numbers[2] - 1


def _is_data(row: Row) -> bool:
    """Headings may be question numbers, but the first is not, and none is 0 or a probability."""
    words = [cell for cell in row.cells if cell]
    return words[0].isdecimal() or any(word[:2] in ("0", "0.", "0,") for word in words)
