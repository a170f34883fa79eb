"""The text as the grammar sees it: the same length as the source, with the clutter taken out."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from ppl import limits
from ppl.diagnostics import Diagnostic, LimitError, Source, Span
from ppl.i18n import _
from ppl.syntax.plain import COMMENT

LETTER = "ª"  # stands for any letter or mark outside ASCII

_PASTED = {
    "~": "¬￢∼",
    "&": "∧∩⋀⋂",
    "∨": "∪⋁⋃",
    "*": "×·⋅∗∙",
    "-": "−–—‐‑",
    "/": "÷⁄∕",
    "<": "⟨\u2329\u3008",
    ">": "⟩\u232a\u3009",
    "|": "∣│",
    "≤": "⩽",
    "≥": "⩾",
    "→": "⟶➔",
    " ": "\u200b\ufeff\u2060\u200e\u200f",
}
_PLAIN = {sign: plain for plain, signs in _PASTED.items() for sign in signs}

_LANDMARK = re.compile(
    rf"""(?P<comment>{COMMENT})
      | (?P<prose>\btext[ \t]+"(?:[^"\\]|\\.)*")
      | (?P<quoted>(?<!\\)"(?:[^"\\\n]|\\.)*" | ["“”„][^"“”„\n]*["“”] | (?<![\w)\]])['‘][^'‘’\n]*['’])
      | (?P<data>\bdata[ \t]+\w+\s*\{{)
      | [][(){{}}]""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_DATA = re.compile(rf'"[^"\n]*"|“[^”\n]*”|{COMMENT}|\}}')
_SPACES = dict.fromkeys(b"\t\f\v\r\x1c\x1d\x1e\x1f", " ")
_OPENER = {")": "(", "]": "[", "}": "{"}


class NormalisedText(str):
    """Comments are blank, quoted text and data are filler, and pasted signs are in one spelling.

    A line break inside `( )` or `[ ]` is a space. Position 0 is `offset` in the source.
    """

    source: Source
    offset: int
    closers: dict[int, int]  # where each bracket that is closed is closed
    errors: list[Diagnostic]

    def span(self, start: int, end: int) -> Span:
        return Span(self.source, self.offset + start, self.offset + end)

    def typed(self, start: int, end: int) -> str:
        return self.source.text[self.offset + start : self.offset + end]

    def word(self, start: int, end: int) -> str:
        """A bare name, with its own letters back."""
        word = self[start:end]
        if LETTER not in word:
            return word
        word = "".join(t if w == LETTER else w for w, t in zip(word, self.typed(start, end), strict=True))
        # An accent may be a letter's own, or typed after it.
        return word if word.replace("_", "").isalnum() else unicodedata.normalize("NFC", word)


def page_of(span: Span) -> NormalisedText:
    text = span.text
    cells = list(text if text.isascii() else re.sub(r"[^\x00-\x7f]", lambda sign: _plain(sign[0]), text))
    closers: dict[int, int] = {}
    waiting: dict[str, list[int]] = {"(": [], "[": [], "{": []}
    heights: dict[int, int] = {}  # of each closed pair that is inside no other, by where it opens
    position = 0
    while found := _LANDMARK.search(text, position):
        start, position = found.span()
        if found.lastgroup == "comment":
            cells[start:position] = " " * (position - start)
        elif found.lastgroup == "data":
            closer = next((end for end in _IN_DATA.finditer(text, position) if end[0] == "}"), None)
            if closer is None:
                break
            cells[position : closer.start()] = " " * (closer.start() - position)
            closers[position - 1], position = closer.start(), closer.end()
        elif found.lastgroup:
            start = text.index('"', start) if found.lastgroup == "prose" else start
            cells[start:position] = '"' + "_" * (position - start - 2) + '"'
        elif found[0] in waiting:
            waiting[found[0]].append(start)
        elif waiting[_OPENER[found[0]]]:
            opener = waiting[_OPENER[found[0]]].pop()
            closers[opener] = start
            inner = [0]
            while heights and next(reversed(heights)) > opener:
                inner.append(heights.popitem()[1])
            heights[opener] = max(inner) + 1
            if heights[opener] > limits.NESTING:
                raise too_deep(Span(span.source, span.start + opener, span.start + opener + 1))
            if found[0] != "}" and "\n" in text[opener:start]:
                cells[opener:start] = "".join(cells[opener:start]).replace("\n", " ")
    page = NormalisedText("".join(cells).translate(_SPACES))
    page.source, page.offset, page.closers, page.errors = span.source, span.start, closers, []
    return page


@lru_cache(maxsize=4096)
def _plain(sign: str) -> str:
    if sign in _PLAIN:
        return _PLAIN[sign]
    # Subscripts, wide forms, and the slanted letters of an equation editor.
    if unicodedata.decomposition(sign).startswith(("<sub>", "<wide>", "<font>")):
        plain = unicodedata.normalize("NFKC", sign)
        if plain.isascii() and len(plain) == 1 and plain not in '"#()[]{}':
            return plain
    if sign.isspace():
        return " "
    kind = unicodedata.category(sign)
    return LETTER if kind[0] in "LM" or kind in ("Nd", "Nl") else sign


def unescape(quoted: str) -> str:
    """The text between the quotes. Any other backslash stands for itself."""
    return re.sub(r'\\([\\"n])', lambda escape: escape[1].replace("n", "\n"), quoted[1:-1])


def too_deep(span: Span) -> LimitError:
    message = _("this is nested more than {limit} levels deep").format(limit=limits.NESTING)
    return LimitError.of("too-deep", message, span, _("name some of its parts with let or def"))
