"""The one reader of sheets: CSV, TSV, XLSX, ODS and XLS, as people really save them.

Every cell is text, so the id `0042` stays what it is. A `Sheet` offers three views:

- `header` and `rows`: the table, without its title, empty rows, empty columns or outer spaces;
- `lines`: every row that holds anything, as tidy, for a sheet that may have no header;
- `grid` and `delimiter`: all cells just as they stand, for writing the sheet back.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain
from pathlib import Path

from ppl import limits
from ppl.diagnostics import Diagnostic, FileError, ModelError, Source
from ppl.files import decode, read_bytes
from ppl.i18n import _
from ppl.model.names import listing
from ppl.sheets.cells import DateCell, NumberCell, clean, decimal_marks, is_date, read_number
from ppl.sheets.delimited import read_delimited
from ppl.sheets.find_header import SheetRow, filled, header_index, non_records

__all__ = [
    "SHEET_SUFFIXES",
    "DateCell",
    "NumberCell",
    "Sheet",
    "SheetRow",
    "is_date",
    "parse_sheet",
    "read_number",
    "read_sheet",
]

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, slots=True)
class _Table:
    columns: tuple[int, ...]
    head: SheetRow
    rows: tuple[SheetRow, ...]
    skipped: list[SheetRow]


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    grid: Sequence[Sequence[str]]  # its rows may differ in length
    delimiter: str | None = None  # None for a workbook
    warnings: tuple[Diagnostic, ...] = ()  # about the file as a whole
    others: tuple[Sheet, ...] = ()  # the workbook's other worksheets

    @cached_property
    def _tidy(self) -> tuple[tuple[int, ...], tuple[SheetRow, ...]]:
        cleaned = ((number, tuple(map(clean, row))) for number, row in enumerate(self.grid, 1) if any(row))
        used = [(number, cells) for number, cells in cleaned if any(cells)]
        width = max((len(cells) for _number, cells in used), default=0)
        rows = [cells + ("",) * (width - len(cells)) for _number, cells in used]
        columns = tuple(column for column in range(width) if any(cells[column] for cells in rows))
        if len(columns) < width:
            rows = [tuple(map(cells.__getitem__, columns)) for cells in rows]
        return columns, tuple(
            SheetRow(number, cells) for (number, _raw), cells in zip(used, rows, strict=True)
        )

    @property
    def lines(self) -> tuple[SheetRow, ...]:
        return self._tidy[1]

    @cached_property
    def _table(self) -> _Table:
        columns, lines = self._tidy
        if not lines:
            raise FileError.of("empty-sheet", _("this sheet is empty"), file=self.name)
        table = lines[header_index(lines) :]
        kept = [index for index in range(len(columns)) if any(row.cells[index] for row in table)]
        if len(kept) < len(columns):  # some held only the title
            columns = tuple(columns[index] for index in kept)
            table = tuple(SheetRow(row.number, tuple(map(row.cells.__getitem__, kept))) for row in table)
        head = table[0]
        # Pasting two exports together repeats the header.
        rows = tuple(row for row in table[1:] if row.cells != head.cells or len(kept) == 1)
        self._check_overflow(head, rows)
        skipped = non_records(rows)
        return _Table(columns, head, tuple(row for row in rows if row not in skipped), skipped)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """What was not read, for the caller to pass on."""
        try:
            skipped = self._table.skipped
        except FileError:  # raised again for a caller that asks for the table
            return self.warnings
        message = _("row {row} was left out, as it holds units or totals")
        notes = (message.format(row=row.number) for row in skipped)
        return self.warnings + tuple(
            Diagnostic("row-left-out", note, severity="note", file=self.name) for note in notes
        )

    @property
    def header(self) -> tuple[str, ...]:
        """Names may repeat, and that of a column with no heading is empty."""
        return self._table.head.cells

    @property
    def header_number(self) -> int:
        return self._table.head.number

    @property
    def rows(self) -> tuple[SheetRow, ...]:
        """Those below the header, each as long as it."""
        return self._table.rows

    @property
    def columns(self) -> tuple[int, ...]:
        """Where each column of the table lies in a row of `grid`."""
        return self._table.columns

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
            raise ModelError(*(replace(d, file=self.name) for d in error.diagnostics)) from None

    def _check_overflow(self, head: SheetRow, rows: Sequence[SheetRow]) -> None:
        """An unquoted delimiter inside a cell shifts the rest of its row under the wrong headings."""
        width = len(self.grid[head.number - 1])
        for row in rows:
            if any(map(clean, self.grid[row.number - 1][width:])):
                message = _("row {row} has more cells than the header in row {header}")
                advice = _('put a value that holds "{mark}" in quotation marks, or give the column a heading')
                message = message.format(row=row.number, header=head.number)
                advice = advice.format(mark=self.delimiter)
                raise FileError.of("ragged-row", message, help=advice, file=self.name)


def read_sheet(path: Path, limit: int = limits.FILE_BYTES, formulas: bool = False) -> Sheet:
    return parse_sheet(read_bytes(path, limit), str(path), limit, formulas)


def parse_sheet(data: bytes, name: str, limit: int = limits.FILE_BYTES, formulas: bool = False) -> Sheet:
    """The content says what kind of sheet it is. `limit` is on a workbook's unpacked bytes.

    With `formulas`, a formula that was saved without its value is its text, and not an empty cell.
    """
    if data.startswith(_WORKBOOK_MARKS):
        from ppl.sheets.workbooks import read_workbook

        return _first_table(read_workbook(data, name, limit, formulas), name)
    return Sheet(name, *read_delimited(Source(name, decode(data, name))))


def _first_table(grids: dict[str, list[list[str]]], name: str) -> Sheet:
    """Of a workbook's worksheets, passing over one that is only a cover or notes."""
    sheets = {tab: Sheet(name, grid) for tab, grid in grids.items() if any(map(any, grid))}
    if len(sheets) < 2:
        return next(iter(sheets.values()), Sheet(name, ()))
    tables = (tab for tab, sheet in sheets.items() if sum(filled(row) > 1 for row in sheet.lines) > 1)
    chosen = next(tables, next(iter(sheets)))
    message = _("only the worksheet {name} was read, and not {others}")
    message = message.format(name=chosen, others=listing([tab for tab in sheets if tab != chosen]))
    advice = _("to read another, move it to the front or save it as a file of its own")
    warning = Diagnostic("other-worksheets", message, help=advice, severity="warning", file=name)
    return Sheet(
        name, grids[chosen], None, (warning,), tuple(own for tab, own in sheets.items() if tab != chosen)
    )
