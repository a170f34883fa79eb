"""CSV and TSV text as a grid of cells."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ppl import limits
from ppl.diagnostics import FileError, Source, Span
from ppl.i18n import _
from ppl.sheets.cells import check_area

# Of two that fit equally well the earlier is meant: commas also stand inside numbers and names.
_DELIMITERS = "\t;,|"
_STATED = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*\n', re.I)
_DECIMAL_COMMA = re.compile(r" ?-?[0-9]+,[0-9]+ ?%?")
_SAMPLE_ROWS = 200


def read_delimited(source: Source) -> tuple[list[list[str]], str]:
    """The grid and its delimiter. As in Excel, a `sep=;` line is no row."""
    csv.field_size_limit(limits.FILE_BYTES)  # a Moodle worksheet holds whole essays
    check_area(max(map(source.text.count, _DELIMITERS)) + source.text.count("\n"), source.name)
    stated = _STATED.match(source.text)
    delimiter = stated[1] if stated else _delimiter(source)
    grid = list(_records(source, stated.end() if stated else 0, delimiter))
    grid = [[] if len(row) == 1 and row[0].startswith("```") else row for row in grid]  # pasted from a chat
    check_area(sum(map(any, grid)) * max(map(len, grid), default=0), source.name)
    return grid, delimiter


def _records(source: Source, start: int, delimiter: str) -> Iterator[list[str]]:
    last = Span(source, start, start)

    def lines() -> Iterator[str]:
        nonlocal last
        for line in re.compile(".+\n?|\n").finditer(source.text, start):
            last = Span(source, *line.span())
            yield line[0]

    spaces = delimiter != " "
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=spaces, strict=True)
    while True:
        first = last.end
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error:
            # A stray quotation mark does no harm within a line; beyond it, it would swallow other rows.
            if last.start > first or last.text.count('"') % 2:
                message = _("a quotation mark in this row is never closed")
                place = Span(source, first, source.text.find("\n", first) % (len(source.text) + 1))
                raise FileError.of("unclosed", message, place, _("remove it, or close it")) from None
            yield next(csv.reader([last.text], delimiter=delimiter, skipinitialspace=spaces))


def _delimiter(source: Source) -> str:
    """The one that splits most rows alike. Titles and decimal commas mislead `csv.Sniffer`."""
    samples = {mark: _sample(source, mark) for mark in _DELIMITERS if mark in source.text}
    best = max(samples, key=lambda mark: _fit(samples[mark], mark), default=",")
    rows = samples.get(best, [])
    split = [index for index, row in enumerate(rows) if len(row) > 1]
    if not split or split[0] == 0:
        return best
    # Under a heading of one cell, the marks may be part of a single column's values.
    decimals = all(_DECIMAL_COMMA.fullmatch(best.join(rows[index])) for index in split)
    if decimals or 2 * len(split) <= len(rows) - split[0]:
        return next((mark for mark in ";\t" if mark not in samples), best)
    return best


def _sample(source: Source, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(FileError):
        rows.extend(islice(filter(None, _records(source, 0, delimiter)), _SAMPLE_ROWS))
    return rows


def _fit(rows: list[list[str]], delimiter: str) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or delimiter == ",":
        return widths.total() + max(widths.values(), default=0)
    # Whole decimal commas speak for this delimiter, and torn quotations against it.
    decimals = sum(any(map(_DECIMAL_COMMA.fullmatch, row)) for row in rows if len(row) > 1)
    torn = sum(any(',"' in cell or '",' in cell for cell in row) for row in rows)
    return widths.total() + max(widths.values()) + min(decimals, 3) - torn
