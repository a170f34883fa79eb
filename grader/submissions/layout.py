"""How what a page shows by position is spelled in plain text."""

from __future__ import annotations

import re
from collections.abc import Sequence

_UP, _DOWN = "\x01", "\x02"
_ANSWER_HEADING = re.compile(r"(?:final )?answers?|jawab(?:an)?(?: akhir)?|hasil|results?", re.I)
_LABEL = re.compile(r"(?:q|no\.? ?|soal )?\d{1,3}\.?|nim|npm|nrp|id|nama|name", re.I)


def raised(text: str) -> str:
    """A superscript, for `with_powers` to finish: one exponent may come in several pieces."""
    return f"{_UP}{text}{_DOWN}" if text.strip() else text


def with_powers(text: str) -> str:
    return text.replace(_DOWN + _UP, "").replace(_UP, "^(").replace(_DOWN, ")")


def table_text(rows: Sequence[Sequence[str]]) -> str:
    """A line for each row. A table with its labels along the top is turned first."""
    rows = [[cell.strip() for cell in row] for row in rows]
    if not rows:
        return ""
    across = sum(bool(_LABEL.fullmatch(cell)) for cell in rows[0])
    if (
        len(rows) == 2
        and across > 1
        and not any(_LABEL.fullmatch(cell) for cell in rows[1][:1] if across < 3)
    ):
        rows = [list(column) for column in zip(*rows, strict=False)]
    answers = [n for n, cell in enumerate(rows[0]) if n and _ANSWER_HEADING.fullmatch(cell)]
    if answers:
        rows = [[*row[:1], *row[answers[-1] : answers[-1] + 1]] for row in rows[1:]]
    # The colon keeps a lone `2`, with nothing beside it, a label.
    lines = (
        "\t".join(filter(None, row)) + ":" * (len(row) > 1 and not any(row[1:]) and row[0].isdigit())
        for row in rows
    )
    return "".join(f"{line}\n" for line in lines)
