"""Worked solutions as Markdown: pipe tables, and `$$` equations as GitHub, Jupyter and Pandoc read them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ppl.explain.document import Block, Bullets, Cell, Conclusion, Document, Equation, Heading, Tabular, Text
from ppl.i18n import _, language
from ppl.render.latex import Latex
from ppl.render.typeset import BREAK, numeric_columns, one_line

# Besides markup: a list mark at the start, and what would be linked unasked (a://b, a@b, www.a).
_MARKUP = re.compile(r"[\\`*_\[\]|#~$@^]|^[-+=]|(?<=^\d)[.)](?= )|:(?=/)|(?<=www)\.")


def escape(words: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", one_line(words))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


class _Unsafe(Exception):
    """Markdown readers disagree on how to escape this name inside `$$`."""


class _Dollars(Latex):
    def name(self, text: str) -> str:
        if not re.fullmatch(r"[\w +.-]+(\[\d+\])?", text):
            raise _Unsafe
        return r"\_".join(rf"\text{{{part}}}" for part in text.split("_"))


def render(documents: Sequence[Document], title: str = "", digits: int = 4) -> str:
    parts = [f"# {escape(title)}"] if title else []
    for document in documents:
        parts.append(f"## {escape(document.label)}: {escape(document.question)}")
        setter = _Dollars(document.language, digits)
        with language(document.language):
            parts += filter(None, (_block(block, setter) for block in document.blocks))
    return "\n\n".join(parts) + "\n"


def _block(block: Block, setter: _Dollars) -> str:
    def cell(content: Cell) -> str:
        return escape(setter.plain.cell(content))

    match block:
        case Heading(content):
            return f"### {cell(content)}"
        case Text():
            return cell(block)
        case Bullets(items):
            return "\n".join(f"- {cell(item)}" for item in items)
        case Equation():
            return _equation(block, setter)
        case Tabular():
            rows = [list(map(cell, block.head)), ["--:" if n else "---" for n in numeric_columns(block)]]
            for place, row in enumerate(filter(None, (*block.rows, block.foot))):
                rows.append([f"**{c}**" if c and place in block.marked else c for c in map(cell, row)])
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
        case Conclusion(content):
            return f"**{_('Answer')}:** {cell(content)}"
    return ""


def _equation(block: Equation, setter: _Dollars) -> str:
    try:
        left, right = setter.lines(block)
    except _Unsafe:
        return escape(setter.plain.cell(block))
    body = " \\\\\n".join(f"&{line}" for line in right)
    return f"$$\n\\begin{{aligned}}\n{left} {body}\n\\end{{aligned}}\n$$".replace(BREAK, "")
