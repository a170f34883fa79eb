"""Blocks, which every file form gives. Marks are spelled as in Markdown, and struck-out text is gone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.reading.notation import BREAK, RELAX, STRESS
from ppl.i18n import _

PICTURE = "\ufffc"  # where a picture or an embedded object stands in a line
_UP, _DOWN = "\x01", "\x04"

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff\xad")) | {0xA0: " "}
_COMMENT = re.compile(r"\s*(?:#(?![#\d])|//)\s*")
_HEADING = re.compile(r"\s*(?:#{2,6} +(.*)|\\(?:sub){0,2}(?:section|paragraph)\*?\{(.*)\}\s*$)")
_RULE = re.compile(r"```\w*|[-=_*~|:.…─═ ]{3,}")
_DENOMINATOR = re.compile(r"(?!\(?\d+[.)](?: |$))[\d(][\d.,+×x*/() -]*")
_REMARK = re.compile(r"(?<=\s)(?:#|//) (?!.{0,200}\d[.,/]\d).*")  # one with a value may be the answer
_IMAGE = re.compile(
    r"!\[[^\]\n]{0,200}\]\([^)\n]{0,2000}\)?|\\includegraphics[^}\n]{0,300}\}?|<img [^>]{0,2000}>"
)
_LATEX_LAYOUT = re.compile(
    r"\\begin\{(?:tabular|longtable)\}(?:\[\w\])?\{(?:[^{}]|\{[^{}]*\}){0,200}\}"
    r"(?P<rows>(?s:.{1,20000}?))\\end\{\w*tab\w*\}"
    r"|\\(?P<sub>sub)?section\{(?P<title>(?!(?i:soal|problem|question|exercise|no|q)\W*\d|\d)[^{}]*)\}"
    r"|\\(?P<edge>begin|end)\{(?P<kind>enumerate|itemize|document)\}(?:\[.{0,200}?\])?"
    r"|\\item\b(?:\[(?P<own>.{1,20}?)\])? *"
)


@dataclass(frozen=True, slots=True)
class Block:
    """A line, or a row of a table."""

    text: str
    cells: tuple[str, ...] = ()
    comment: bool = False  # also a page's header: it may give an id, but is no answer
    unread: str = ""  # why a part of it can't be read
    doubt: str = ""  # why its text can't be trusted
    decimal: str = ""  # the decimal mark of its numbers, where the file itself settles that


def blocks_of(text: str) -> Iterator[Block]:
    """Of plain text or Markdown, or of what another reader has spelled as such."""
    text = (
        text.translate(_INVISIBLE)
        .replace("\\_", "_")
        .replace(_DOWN + _UP, "")
        .replace(_UP, "^(")
        .replace(_DOWN, ")")
    )
    if STRESS in text:  # a mark that begins or ends inside a word is none
        text = re.sub(rf"{RELAX}( *){STRESS}", r"\1", text)
        text = re.sub(
            rf"(?<![\w.,]){STRESS}( *)([^{RELAX}\n]*[^{RELAX}\s])( *){RELAX}(?![\w]|[.,]\d)",
            r"\1**\2**\3",
            text,
        )
        text = re.sub(f"[{STRESS}{RELAX}]", "", text)
    lines = _IMAGE.sub(PICTURE, text).split("\n")
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        unread = _("It has a picture, which can't be read.") if PICTURE in line else ""
        comment, heading = _COMMENT.match(line), _HEADING.match(line)
        line = heading[1] or heading[2] or "" if heading else line[comment.end() if comment else 0 :]
        line = _REMARK.sub("", line.replace(PICTURE, ""))
        is_bar = "---" in line and above.rstrip(" )")[-1:].isdigit() and _DENOMINATOR.fullmatch(below.strip())
        if unread or is_bar or (line.strip() and not _RULE.fullmatch(line.strip())):
            yield Block(line.rstrip(), _cells(line), bool(comment), unread)


def _cells(line: str) -> tuple[str, ...]:
    if line.lstrip().startswith("|"):
        return tuple(cell.strip() for cell in re.split(r"(?<!\\)\|(?![^(|]*\))", line.strip().strip("|")))
    return tuple(cell.strip() for cell in line.split("\t")) if "\t" in line else ()


def raised(text: str) -> str:
    """A superscript, for `blocks_of` to finish: one exponent may come in several pieces."""
    return f"{_UP}{text}{_DOWN}" if text.strip() else text


def stressed(text: str) -> str:
    """Bold or highlighted text, which may also come in pieces."""
    return "\n".join(f"{STRESS}{line}{RELAX}" if line.strip() else line for line in text.split("\n"))


def table_text(rows: Sequence[Sequence[str]]) -> str:
    """A line for each row, whatever lines its cells have."""
    return "".join("\t".join(re.sub(r"\s*\n\s*", BREAK, cell.strip()) for cell in row) + "\n" for row in rows)


def list_mark(count: int, form: str) -> str:
    """What a list shows for its nth item. `form` is its first mark: 1, a, A, i or I."""
    if form in ("i", "I"):
        mark = (
            "x" * min(count // 10, 9)
            + ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")[count % 10]
        )
    else:
        mark = chr(97 + (count - 1) % 26) if form in ("a", "A") else str(count)
    return mark.upper() if form.isupper() else mark


def latex_body(source: str) -> str:
    """A LaTeX document as it is printed: no preamble or comments, a line for each row, and lists numbered."""
    body = re.sub(r"(?<!\\)%.*", "", source.partition(r"\begin{document}")[2] or source)
    lists: list[int | None] = []  # the count so far of each list that is open
    sections = [0, 0]

    def printed(match: re.Match[str]) -> str:
        if match["rows"]:
            rows = re.split(r"\\\\", re.sub(r"\\(?:hline|\w+rule|endhead)|\n", " ", match["rows"]))
            return "\n" + table_text([re.split(r"(?<!\\)&", row) for row in rows])
        if match["title"] is not None:
            sections[:] = [sections[0], sections[1] + 1] if match["sub"] else [sections[0] + 1, 0]
            return ".".join(str(count) for count in sections if count) + f") {match['title']}"
        if match["edge"]:
            opened = [0 if match["kind"] == "enumerate" else None]
            lists[:] = lists + opened if match["edge"] == "begin" else lists[:-1]
        elif match["own"]:
            return f"{match['own']} "
        elif lists and lists[-1] is not None:
            lists[-1] += 1
            return list_mark(lists[-1], "1ai"[min(len(lists), 3) - 1]) + ". "
        return ""

    return _LATEX_LAYOUT.sub(printed, body)
