"""BIF, as JavaBayes (0.1 and 0.15), bnlearn, pgmpy and aGrUM write it."""

from __future__ import annotations

import math
import re
from functools import partial

from ppl import limits
from ppl.diagnostics import LimitError, ModelError, Source, Span
from ppl.formats import Loaded, bulk
from ppl.formats.draft import FileDraft, Head
from ppl.formats.export import Export, labels
from ppl.formats.labelled import LabelledRow, given_twice, read_labelled
from ppl.formats.places import QUOTED, Passage, at, expected, problem, unquote, unsupported
from ppl.formats.renaming import spell
from ppl.i18n import _
from ppl.numerals import format_count

# These are matched against the plain text that `_simplify` leaves.
_BLOCK = re.compile(
    r"""[\s;,]* (?P<start>) (?:
        (?i:variable)\b (?P<name>[^{};]*) \{ [\s;]* (?i:type\s+discrete) \s*
            (?: \[ \s* (?P<count>[0-9]{1,9}) \s* \] \s* )? \{ (?P<states>[^{};]*) \} [\s;]* \}
      | (?: (?i:probability) \s* \( (?P<scope>[^(){};]*) \) \s* | (?i:network)\b [^{};]* )
            \{ (?P<body>[^}]*) \}
    )""",
    re.X,
)
_OPENING = re.compile(r"[\s;,]*(network|variable|probability)\b([^{};]*)\{", re.I)
_ROOT = re.compile(r"\s*table\s([^;]*);\s*")
_OTHER_TYPE = re.compile(r"[\s;]*type\s+(?!discrete)(\w+)", re.I)
_ENTRY = re.compile(r"[\s;]*(?:(\([^();]*\)|table\b|default\b)([^;()]*)|\Z)", re.I)

_SPECIAL = re.compile(r'"|//|/\*|property(?![^\s"])', re.I)
# A state as R and pandas name a range of numbers, unquoted for all its brackets and commas.
_BOUNDS = r"[-+]?(?:[0-9.][-+0-9.e]*|inf)[,;_] ?[-+]?(?:[0-9.][-+0-9.e]*|inf)"
_SPECIAL_OR_INTERVAL = re.compile(rf"{_SPECIAL.pattern}|\({_BOUNDS}]|\[{_BOUNDS}[][)]", re.I)
_BRACKET_IN_STATES = re.compile(r"]\s*\{[^][{}]*[][]")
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
        self.draft = FileDraft(source)
        self.state_lists: dict[tuple[str, str | None], tuple[str, ...]] = {}  # most variables share a few

    def read(self) -> Loaded:
        text, position, tables = self.text, 0, []
        while block := _BLOCK.match(text, position):
            position = block.end()
            if block["states"] is not None:
                self.variable(block)
            elif block["scope"] is not None:
                tables.append(block)
            if "{" in (block["body"] or ""):
                position = block.start()
                break
        if text[position:].replace(";", "").strip():
            raise self.fault(position)
        self.tables(tables)
        return self.draft.finish()

    def fault(self, position: int) -> ModelError:
        """Why no block can be read from here."""
        source, text = self.source, self.text
        if not (opening := _OPENING.match(text, position)):
            return expected("network … {, variable … {, probability (…) {", source, text, position)
        keyword, name, inside = opening[1].lower(), opening[2].strip(), opening.end()
        if keyword == "variable":
            if other := _OTHER_TYPE.match(text, inside):
                place = at(source, opening.start(1), opening.end(2))
                return ModelError(unsupported(self.quoted.get(name, name), other[1], place))
            return expected("type discrete [2] { a, b }; }", source, text, inside)
        if keyword == "probability" and not re.fullmatch(r"\([^()]*\)", name):
            return expected("(Child | Parent, …)", source, text, opening.start(2))
        return problem("unclosed", _("this { is never closed"), at(source, inside - 1, inside))

    def place(self, block: re.Match[str]) -> Span:
        """From the block's keyword up to its brace."""
        return Span(self.source, block.start("start"), self.text.find("{", block.start()))

    def names(self, text: str, count: int | None = None) -> list[str]:
        """Commas count as spaces, unless only they give the right count: pgmpy's names hold spaces."""
        words = text.replace(",", " ").split()
        if count and len(words) != count and text.count(",") + 1 == count:
            words = [word.strip() for word in text.split(",")]
        return [self.quoted.get(word, word) for word in words] if self.quoted else words

    def variable(self, block: re.Match[str]) -> None:
        name, count, listed = block.group("name", "count", "states")
        name = name.strip()
        name = self.quoted.get(name, name)
        if not (states := self.state_lists.get((listed, count))):
            states = self.state_lists[listed, count] = tuple(self.names(listed, int(count or 0)))
            if count and int(count) != len(states):
                message = _("the number of states of {name} is given as {count}, but the list has {found}")
                message = message.format(name=name, count=count, found=len(states))
                raise problem("state-count", message, at(self.source, *block.span("count")))
        self.draft.declare(name, states, partial(self.place, block))

    def head(self, block: re.Match[str]) -> Head:
        listed, known = block["scope"].replace("|", ","), self.draft.index.__contains__
        names = self.names(listed) or ["?"]
        if not all(map(known, names)) and all(
            map(known, spaced := self.names(listed, listed.count(",") + 1))
        ):
            names = spaced
        return self.draft.head(names[0], names[1:], partial(self.place, block))

    def tables(self, blocks: list[re.Match[str]]) -> None:
        """The plain tables are read all together, and the rest a row at a time."""
        heads = list(map(self.head, blocks))
        sizes = [head.rows * head.width for head in heads]
        if heads:
            self.draft.check_room(sum(sizes), heads[sizes.index(max(sizes))].place)
        written = [(b["body"], self.draft.states(h), h.width) for h, b in zip(heads, blocks, strict=True)]
        for head, block, cells in zip(heads, blocks, bulk.read_tables(written, self.plain_rows), strict=True):
            if cells is not None:
                self.draft.fill(head, cells, partial(self.locate, head, block))
                continue
            rows, whole = self.entries(head, *block.span("body"))
            if whole:
                self.draft.fill_from(head, whole, child_slowest=True)
            else:
                self.draft.fill(head, *read_labelled(self.draft, head, rows))

    def plain_rows(self, body: str, parents: bulk.States) -> list[str] | None:
        """The rows of the usual table, in which each is labelled once."""
        if not parents:
            root = _ROOT.fullmatch(body)
            return [root[1]] if root else None
        pieces = body.replace(";", " ").replace(")", "(").split("(", 2 * math.prod(map(len, parents)))
        texts, rows = pieces[1::2], pieces[2::2]
        if pieces[0].strip():
            return None
        return bulk.in_table_order(texts, rows, parents) or bulk.in_table_order(
            [", ".join(self.names(text)) for text in texts], rows, parents
        )

    def locate(self, head: Head, block: re.Match[str], cell: int) -> Span:
        rows, whole = self.entries(head, *block.span("body"))
        return whole.word(cell) if whole else read_labelled(self.draft, head, rows)[1](cell)

    def entries(self, head: Head, start: int, end: int) -> tuple[list[LabelledRow], Passage | None]:
        """The labelled and default rows, or else the numbers of `table`."""
        rows: list[LabelledRow] = []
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
                rows.append(LabelledRow(states, place, numbers))
            start = entry.end()
        if not entry:
            raise expected("(state, …), table, default", self.source, self.text, start)
        return rows, whole


def _simplify(source: Source) -> tuple[str, dict[str, str]]:
    """The text with comments and properties blanked, and a short stand-in for each quoted name or range.

    All else keeps its position, and no mark of punctuation is left that is not one. Also returns what
    each stand-in stands for.
    """
    text = source.text
    specials = _SPECIAL_OR_INTERVAL if _BRACKET_IN_STATES.search(text) else _SPECIAL
    if specials is _SPECIAL and '"' not in text and "/" not in text and "property" not in text.lower():
        return text, {}
    stand_ins: dict[str, str] = {}
    pieces, position, before = [], 0, ""
    nested = paired = True  # each is given up once it fails, as failing means reading to the end
    while special := specials.search(text, position):
        start, end = special.span()
        pieces.append(text[position:start])
        before = (before + "".join(pieces[-1].rsplit(None, 2)[-2:]))[-2:]
        kept = ""
        if special[0][0] in '"([':
            name = special[0]
            if name == '"':
                if not (quoted := _QUOTED.match(text, start)):
                    raise problem(
                        "unclosed", _("this quotation mark is never closed"), at(source, start, end)
                    )
                name, end = unquote(quoted[0]), quoted.end()
            if len(stand_ins) > 4 * limits.VARIABLES:
                message = _("this file has more than {limit} names").format(
                    limit=format_count(4 * limits.VARIABLES)
                )
                raise LimitError.of("too-many-names", message, Span(source, start, end))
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
