"""BIF, as JavaBayes (0.1 and 0.15), bnlearn, pgmpy and aGrUM write it."""

from __future__ import annotations

import re

from ppl import limits
from ppl.diagnostics import Diagnostic, LimitError, ModelError, Source, Span
from ppl.formats import Loaded, bulk
from ppl.formats.draft import Draft, Head
from ppl.formats.export import Export, labels
from ppl.formats.labelled import Row, given_twice, read_labelled
from ppl.formats.places import QUOTED, Passage, at, expected, problem, unquote, unsupported
from ppl.formats.renaming import spell
from ppl.i18n import _

# These are matched against the plain text that `_simplify` leaves.
_BLOCK = re.compile(r"[\s;,]*(?:(network|variable|probability)\b([^{};]*)\{|\Z)", re.I)
_TYPE = re.compile(r"[\s;]*type\s+discrete\s*(?:\[\s*([0-9]{1,9})\s*\]\s*)?\{([^{};]*)\}[\s;]*\}", re.I)
_OTHER_TYPE = re.compile(r"[\s;]*type\s+(?!discrete)(\w+)", re.I)
_ENTRY = re.compile(r"[\s;]*(?:(\([^();]*\)|table\b|default\b)([^;()]*)|\Z)", re.I)

_SPECIAL = re.compile(r'"|//|/\*|property(?![^\s"])', re.I)
_QUOTED = re.compile(QUOTED, re.S)
_PROPERTY = re.compile(rf'[^;"]*(?:{QUOTED}[^;"]*)*;')
_COMMENT_MARK = re.compile(r"/\*|\*/")

_FIRST_STAND_IN = 0x10000

# What is written: the bare words that aGrUM, the strictest reader, accepts.
_KEYWORDS = "network|variable|probability|property|type|discrete|table|default"
_NAME = rf"(?!(?:{_KEYWORDS})\Z)(?:[A-Za-z_]|[0-9]+[A-DF-Za-df-z_])[A-Za-z0-9_.-]*"
_STATE = rf"{_NAME}|-?[0-9]+"


def read(source: Source) -> Loaded:
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text, self.quoted = _simplify(source)
        self.draft = Draft(source)

    def read(self) -> Loaded:
        text, position, tables = self.text, 0, []
        while (block := _BLOCK.match(text, position)) and block[1]:
            keyword = block[1].lower()
            if keyword == "variable":
                position = self.variable(block)
                continue
            end = text.find("}", block.end())
            if end < 0 or text.find("{", block.end(), end) >= 0:
                raise problem(
                    "unclosed", _("this { is never closed"), at(self.source, block.end() - 1, block.end())
                )
            if keyword == "probability":
                tables.append((block, end))
            position = end + 1
        if not block:
            raise expected("network … {, variable … {, probability (…) {", self.source, text, position)
        for block, end in tables:
            self.table(self.head(block), block.end(), end)
        return self.draft.finish()

    def names(self, text: str, count: int | None = None) -> list[str]:
        """Commas count as spaces, unless only they give the right count: pgmpy's names hold spaces."""
        words = text.replace(",", " ").split()
        if len(words) != count and text.count(",") + 1 == count:
            words = [word.strip() for word in text.split(",")]
        return [self.quoted.get(word, word) for word in words] if self.quoted else words

    def variable(self, block: re.Match[str]) -> int:
        name = block[2].strip()
        name = self.quoted.get(name, name)
        place = at(self.source, block.start(1), block.end(2))
        if not (body := _TYPE.match(self.text, block.end())):
            if other := _OTHER_TYPE.match(self.text, block.end()):
                raise ModelError(unsupported(name, other[1], place))
            raise expected("type discrete [2] { a, b }; }", self.source, self.text, block.end())
        count = int(body[1]) if body[1] else None
        states = self.names(body[2], count)
        if count is not None and count != len(states):
            message = _("the number of states of {name} is given as {count}, but the list has {found}")
            message = message.format(name=name, count=count, found=len(states))
            raise problem("state-count", message, at(self.source, *body.span(1)))
        self.draft.declare(name, states, place)
        return body.end()

    def head(self, block: re.Match[str]) -> Head:
        place = at(self.source, block.start(1), block.end(2))
        inside = block[2].strip()
        listed = inside[1:-1].replace("|", ",")
        names = self.names(listed)
        if inside[:1] + inside[-1:] != "()" or not names:
            raise expected("(Child | Parent, …)", self.source, self.text, block.start(2))
        if not all(map(self.draft.index.__contains__, names)):
            spaced = self.names(listed, listed.count(",") + 1)
            names = spaced if all(map(self.draft.index.__contains__, spaced)) else names
        return self.draft.head(names[0], names[1:], place)

    def table(self, head: Head, start: int, end: int) -> None:
        cells = self.plain_rows(head, start, end) if head.parents else None
        if cells is not None:
            # Should a number prove wrong, the slow way finds its place.
            return self.draft.fill(head, cells, lambda cell: self.locate(head, start, end, cell))
        rows, whole = self.entries(head, start, end)
        if whole:
            return self.draft.fill_from(head, whole, child_slowest=True)
        return self.draft.fill(head, *read_labelled(self.draft, head, rows))

    def plain_rows(self, head: Head, start: int, end: int) -> bulk.Cells | None:
        """The usual table, with each row labelled once, read in bulk."""
        body = self.text[start:end]
        if body.count("(") != head.rows:
            return None
        self.draft.check_room(head.rows * head.width, head.place)
        pieces = body.replace(";", " ").replace(")", "(").split("(", 2 * head.rows)
        texts, rows, states = pieces[1::2], pieces[2::2], self.draft.states(head)
        if pieces[0].strip():
            return None
        ordered = bulk.in_table_order(texts, rows, states)
        if not ordered:
            ordered = bulk.in_table_order([", ".join(self.names(text)) for text in texts], rows, states)
        return bulk.read_rows(ordered, head.width) if ordered else None

    def locate(self, head: Head, start: int, end: int, cell: int) -> Span:
        return read_labelled(self.draft, head, self.entries(head, start, end)[0])[1](cell)

    def entries(self, head: Head, start: int, end: int) -> tuple[list[Row], Passage | None]:
        """The labelled and default rows, or else the numbers of `table`."""
        rows: list[Row] = []
        whole = None
        while (entry := _ENTRY.match(self.text, start, end)) and entry[1]:
            place = at(self.source, *entry.span(1))
            numbers = Passage(entry[2], at(self.source, *entry.span(2)))
            word = entry[1].lower()
            if whole or (word == "table" and rows):
                raise given_twice(head, place)
            if word == "table":
                whole = numbers
            else:
                states = None if word == "default" else self.names(entry[1][1:-1], len(head.parents))
                rows.append(Row(states, place, numbers))
            start = entry.end()
        if not entry:
            raise expected("(state, …), table, default", self.source, self.text, start)
        return rows, whole


def _simplify(source: Source) -> tuple[str, dict[str, str]]:
    """The text with comments and properties blanked, and a short stand-in for each quoted name.

    All else keeps its position, and no mark of punctuation is left that is not one. Also returns what
    each stand-in stands for.
    """
    text = source.text
    if '"' not in text and "/" not in text and "property" not in text.lower():
        return text, {}
    stand_ins: dict[str, str] = {}
    pieces, position, before = [], 0, ""
    nested = paired = True  # each is given up once it fails, as failing means reading to the end
    while special := _SPECIAL.search(text, position):
        start, end = special.span()
        pieces.append(text[position:start])
        before = (before + "".join(pieces[-1].rsplit(None, 2)[-2:]))[-2:]
        kept = ""
        if special[0] == '"':
            if not (quoted := _QUOTED.match(text, start)):
                raise problem("unclosed", _("this quotation mark is never closed"), at(source, start, end))
            name, end = unquote(quoted[0]), quoted.end()
            if len(stand_ins) > 4 * limits.VARIABLES:
                message = _("this file has more than {limit} names").format(limit=4 * limits.VARIABLES)
                raise LimitError(Diagnostic("too-many-names", message, Span(source, start, end)))
            kept = stand_ins.setdefault(name, '"' + chr(_FIRST_STAND_IN + len(stand_ins)))
        elif special[0] == "//":
            end = text.find("\n", end) % (len(text) + 1)
        elif special[0] == "/*":
            # aGrUM nests comments and JavaBayes does not.
            closed = _nested_end(text, start) if nested else 0
            nested, end = bool(closed), closed or text.find("*/", end) + 2
            if end < special.end():
                raise problem("unclosed", _("this comment is never closed"), at(source, *special.span()))
        elif before.endswith(("{", "}", ";")) and before != "]{":
            rest = _PROPERTY.match(text, end) if paired else None
            paired, end = bool(rest), rest.end() if rest else text.find(";", end) + 1
            if not end:
                raise expected(";", source, text, len(text))
        else:
            kept = special[0]  # a name that only looks like the keyword
        pieces.append(kept.ljust(end - start))
        before, position = (before + kept)[-2:], end
    return "".join([*pieces, text[position:]]), {short: name for name, short in stand_ins.items()}


def _nested_end(text: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return 0


def write(export: Export) -> str:
    """In the plainest form, which every reader takes: bare names, and each row labelled."""
    export.require("BIF")
    names = spell(export, "BIF", _NAME, _STATE)
    lines = [f"network {export.title} {{", "}"]
    for name, states in zip(names.variables, names.states, strict=True):
        lines += [f"variable {name} {{", f"  type discrete [ {len(states)} ] {{ {', '.join(states)} }};", "}"]
    for variable, parents in enumerate(export.network.parents):
        name, rows = names.variables[variable], export.rows(variable, ", ")
        if parents:
            lines.append(f"probability ( {name} | {', '.join(names.of(parents))} ) {{")
            lines += [
                f"  ({label}) {row};" for label, row in zip(labels(names.states, parents), rows, strict=True)
            ]
        else:
            lines += [f"probability ( {name} ) {{", f"  table {rows[0]};"]
        lines.append("}")
    return "\n".join([*lines, ""])
