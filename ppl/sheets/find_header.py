"""Where the table lies in a sheet that also has a title, a row of units or totals."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

_TITLE_ROWS = 30  # at most, above the header
_UNIT = re.compile(r"-|\([^\d()]{1,12}\)|\[[^\d\[\]]{1,12}]")
_SUMMARY = re.compile(r"(?:(?:grand )?total|sum|average|jumlah|rata[- ]rata|rerata):?", re.I)
_FIGURE = re.compile(r"[-\d.,% ]+")


class SheetRow(NamedTuple):
    number: int  # as a spreadsheet shows it: this is `grid[number - 1]`
    cells: tuple[str, ...]  # as many in each row


def filled(row: SheetRow) -> int:
    return len(row.cells) - row.cells.count("")


def header_index(lines: Sequence[SheetRow]) -> int:
    """Above the header may stand a title, and lines such as `Class:, A`."""
    counts = list(map(filled, lines[: _TITLE_ROWS + 1]))
    if sum(counts) <= len(counts) + (len(counts) > 4):  # one column, perhaps with a remark beside it
        return next((index for index in range(1, 5) if _heads_column(lines, index)), 0)
    fullest = counts.index(max(counts))
    above = range(len(counts) - 1)
    index = next((index for index in above if not _is_title(lines, index, fullest)), len(above))
    if index and _is_data(lines[index]):  # too far: the header was one of the short rows
        return max(range(index), key=lambda i: (not _is_data(lines[i]), counts[i], i))
    return index


def non_records(rows: Sequence[SheetRow]) -> list[SheetRow]:
    """Of the rows below the header: units such as `(cm)` at the top, and totals at the bottom."""
    if len(rows) < 2:
        return []
    first = rows[0].cells
    units = [rows[0]] if not first[0] and all(map(_UNIT.fullmatch, filter(None, first))) else []
    totals = list(takewhile(_is_summary, reversed(rows[-3:])))
    # A label that also starts a record is a value.
    labels = {_label(row) for row in totals}
    records = rows[: len(rows) - len(totals)]
    if not records or len(labels) < len(totals) or (totals and any(_label(row) in labels for row in records)):
        return units
    return units + totals[::-1]


def _label(row: SheetRow) -> str:
    return next(filter(None, row.cells)).casefold()


def _is_summary(row: SheetRow) -> bool:
    label, *figures = filter(None, row.cells)
    if label.casefold() == "average" and not re.search("[.,]", "".join(figures)):
        return False  # more likely a level, between low and high
    return bool(_SUMMARY.fullmatch(label) and figures and all(map(_FIGURE.fullmatch, figures)))


def _is_title(lines: Sequence[SheetRow], index: int, fullest: int) -> bool:
    cells = lines[index].cells
    first, second, *_rest = *filter(None, cells), ""
    if second.startswith(":"):
        return True
    if first.startswith("# "):  # a comment, unless it fits the rows as the heading `# of calls` would
        below = (row for row in lines[index:_TITLE_ROWS] if not row.cells[0].startswith("# "))
        return filled(lines[index]) != max(map(filled, below), default=0)
    if first.endswith(":") and not second.endswith(":"):  # or else a form's question
        later = range(index + 1, index + 6)
        return index < fullest or any(_starts_block(lines, i) and not _is_data(lines[i]) for i in later)
    beside_index = not cells[0] and lines[index + 1].cells[0] == "0"  # pandas leaves that corner empty
    if index >= fullest or beside_index:
        return False
    return 2 * filled(lines[index]) <= filled(lines[fullest]) or _starts_block(lines, fullest)


def _heads_column(lines: Sequence[SheetRow], index: int) -> bool:
    """In a single column, only a gap and its length tell a title from the heading."""
    if not _starts_block(lines, index):
        return False
    title, heading = "".join(lines[0].cells), "".join(lines[index].cells)
    return " " in title and len(heading) < len(title) and not _is_data(lines[index])


def _starts_block(lines: Sequence[SheetRow], index: int) -> bool:
    """Whether the row has a gap above it, and none below."""
    numbers = [row.number for row in lines[index - 1 : index + 2]]
    return len(numbers) == 3 and numbers[0] + 1 < numbers[1] == numbers[2] - 1


def _is_data(row: SheetRow) -> bool:
    """Headings may be question numbers, but the first is not, and none is 0 or a probability."""
    words = [cell for cell in row.cells if cell]
    return words[0].isdecimal() or any(word[:2] in ("0", "0.", "0,") for word in words)
