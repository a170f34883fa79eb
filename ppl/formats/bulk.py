"""Tables read in bulk, with no Python step per number or row.

These functions only accept or decline. On None the caller takes a slower path that can say what is wrong.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.float64]
States = tuple[tuple[str, ...], ...]  # of each parent

_FEW_ROWS = 24
_WORDS_AT_ONCE = 20_000  # as many strings as stay in the processor's cache


def read_tables(
    tables: Sequence[tuple[str, States, int]], split: Callable[[str, States], list[str] | None]
) -> list[Cells | None]:
    """Many tables at once, each given as its text, its parents' states and its width.

    `split` finds a table's rows, in order. Tables that are written alike share their cells.
    """
    distinct: dict[tuple[str, States, int], int] = {}
    numbers = [distinct.setdefault(table, len(distinct)) for table in tables]
    by_width: dict[int, tuple[list[str], list[tuple[int, int, int]]]] = {}
    for number, (text, parents, width) in enumerate(distinct):
        if own := split(text, parents):
            rows, parts = by_width.setdefault(width, ([], []))
            parts.append((number, len(rows), len(rows) + len(own)))
            rows += own
    found: list[Cells | None] = [None] * len(distinct)
    for width, (rows, parts) in by_width.items():
        cells = read_rows(rows, width)
        for number, first, last in parts:
            found[number] = (
                read_rows(rows[first:last], width) if cells is None else cells[first * width : last * width]
            )
    return list(map(found.__getitem__, numbers))


def in_table_order(
    labels: Sequence[str], rows: Sequence[str], parents: Sequence[Sequence[str]]
) -> list[str] | None:
    """The rows with the last parent changing fastest, if each label such as `a, b` is there just once."""
    if not len(labels) == len(rows) == math.prod(map(len, parents)):
        return None
    by_label = dict(zip(labels, rows, strict=True))
    try:
        return list(map(by_label.pop, map(", ".join, product(*parents))))
    except KeyError:
        return None


def read_rows(rows: Sequence[str], width: int) -> Cells | None:
    """The flat cells of rows that each hold just `width` numbers, apart by commas or spaces."""
    if len(rows) > _FEW_ROWS:
        # Large tables mostly repeat a few rows.
        distinct = dict.fromkeys(rows)
        if 4 * len(distinct) < 3 * len(rows):
            if (cells := read_rows(list(distinct), width)) is None:
                return None
            number = {row: index for index, row in enumerate(distinct)}
            chosen = np.fromiter(map(number.__getitem__, rows), np.intp, len(rows))
            return cells.reshape(-1, width)[chosen].ravel()
    if len(rows) > (step := _WORDS_AT_ONCE // width + 1):
        parts = [read_rows(rows[start : start + step], width) for start in range(0, len(rows), step)]
        read = [part for part in parts if part is not None]
        return np.concatenate(read) if len(read) == len(parts) else None
    count = len(rows) * (width + 1) - 1
    words = _words(" ; ".join(rows), count)
    if len(words) != count or words[width :: width + 1].count(";") != len(rows) - 1:
        return None
    del words[width :: width + 1]
    return to_floats(words)


def read_numbers(text: str, count: int) -> Cells | None:
    """Just `count` numbers, apart by commas or spaces."""
    words = _words(text, count)
    return to_floats(words) if len(words) == count else None


def to_floats(words: Sequence[str]) -> Cells | None:
    """Negative numbers, `inf` and `nan` pass here: `row_sums` shows them up."""
    try:
        return np.fromiter(map(float, words), np.float64, len(words))
    except ValueError:
        return None


def row_sums(tables: Sequence[Cells], widths: Sequence[int]) -> Cells:
    """The sum of each row of each table in turn; NaN for a row with a negative entry."""
    cells = np.concatenate(tables)
    lengths = np.repeat(widths, [len(table) // width for table, width in zip(tables, widths, strict=True)])
    with np.errstate(all="ignore"):
        cells[cells < 0] = np.nan
        return np.add.reduceat(cells, np.cumsum(lengths) - lengths)


def _words(text: str, count: int) -> list[str]:
    # Python reads 1_0 as ten, which no format does.
    return [] if "_" in text else text.replace(",", " ").split(None, count)
