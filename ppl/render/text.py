"""Worked solutions for the terminal."""

from __future__ import annotations

import io
import re
import textwrap
from collections.abc import Sequence

import rich.box
import rich.console
import rich.table
import rich.text

from ppl.explain.document import Block, Bullets, Conclusion, Document, Equation, Heading, Tabular, Text
from ppl.i18n import _, language
from ppl.render.typeset import BREAK, Typesetter, numeric_columns, one_line

WIDTH = 96
_INDENT = "  "
_LONGEST_LEFT_SIDE = 28
_GLUE = "\u2800"  # a blank that is not white space; textwrap and rich break lines at any that is


class _Prose(Typesetter):
    """For text that is wrapped afterwards: a formula may break only where it would on display."""

    def inline(self, formula: str) -> str:
        return re.sub(f"{_GLUE}?{BREAK}+{_GLUE}?", " ", formula.replace(" ", _GLUE))


def render(documents: Sequence[Document], title: str = "", digits: int = 4) -> str:
    parts = [one_line(title)] if title else []
    for document in documents:
        head = one_line(f"{document.label}: {document.question}")
        parts.append(f"{head}\n{'═' * min(len(head), WIDTH)}")
        setter = _Prose(document.language, digits)
        with language(document.language):
            parts += filter(None, (_block(block, setter) for block in document.blocks))
    return "\n\n".join(parts).replace(_GLUE, " ") + "\n"


def _block(block: Block, setter: Typesetter) -> str:
    match block:
        case Heading(content):
            text = setter.cell(content)
            return f"{text}\n{'─' * min(len(text), WIDTH)}"
        case Text():
            return _wrap(setter.cell(block))
        case Bullets(items):
            return "\n".join(_wrap(setter.cell(item), _INDENT + "• ") for item in items)
        case Equation():
            return textwrap.indent(_equation(block, setter), _INDENT)
        case Tabular():
            return textwrap.indent(_table(block, setter), _INDENT)
        case Conclusion(content):
            return _wrap(setter.cell(content), _("Answer") + ": ")
    return ""


def _wrap(text: str, lead: str = "") -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
    )


def _equation(block: Equation, setter: Typesetter) -> str:
    left, right = setter.lines(block)
    lines = _fill("", left, " " * 4)
    margin = " " * len(lines[0])
    if len(lines) > 1 or (
        len(margin) > _LONGEST_LEFT_SIDE and len(margin) + max(map(len, right), default=0) > WIDTH - 2
    ):
        margin = " " * 3
    elif right:
        lines = _fill(lines[0], right.pop(0), margin + " " * 3)
    for line in right:
        lines += _fill(margin, line, margin + " " * 3)
    return "\n".join(line.rstrip() for line in lines)


def _fill(start: str, formula: str, margin: str) -> list[str]:
    lines = [start]
    for place, piece in enumerate(formula.split(BREAK)):
        if place and len(lines[-1] + piece) > WIDTH - len(_INDENT):
            lines.append(margin + piece.lstrip())
        else:
            lines[-1] += piece
    return lines


def _table(block: Tabular, setter: Typesetter) -> str:
    # Text objects, since rich would read brackets in a plain string as markup.
    head, foot, *rows = (
        [rich.text.Text(setter.cell(cell)) for cell in row] for row in (block.head, block.foot, *block.rows)
    )
    table = rich.table.Table(box=rich.box.SIMPLE, show_edge=False, pad_edge=False, show_footer=bool(foot))
    for place, numeric in enumerate(numeric_columns(block)):
        justify: rich.console.JustifyMethod = "right" if numeric else "left"
        table.add_column(head[place], foot[place] if foot else "", justify=justify, overflow="fold")
    for place, row in enumerate(rows):
        table.add_row(*row, *(["←"] if place in block.marked else []))
    page = io.StringIO()
    rich.console.Console(
        file=page, width=WIDTH - len(_INDENT), color_system=None, force_jupyter=False, legacy_windows=False
    ).print(table)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())
