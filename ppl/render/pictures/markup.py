"""SVG elements, and text that is safe to put in them."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from html import escape

from ppl.diagnostics import printable

_LONGEST = 36  # characters of a name that are drawn; its tooltip has them all


def element(tag: str, content: str = "", /, **attributes: str | float | None) -> str:
    """`content` is markup. `font_size` is written as `font-size`, and `class_` as `class`."""
    written = "".join(map(_attribute, attributes, attributes.values()))
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


@lru_cache(maxsize=1024)  # a few colours and offsets make up most of a picture
def _attribute(name: str, value: str | float | None) -> str:
    if value is None:
        return ""
    return (
        f' {name.rstrip("_").replace("_", "-")}="{safe(value) if isinstance(value, str) else _short(value)}"'
    )


def point(place: complex) -> str:
    return f"{_short(place.real)},{_short(place.imag)}"


def _short(number: float) -> str:
    return f"{number:.1f}".removesuffix(".0")


@lru_cache(maxsize=4096)
def safe(text: str) -> str:
    """Escaped, on one line, and without the characters that XML can't hold at all."""
    return escape(re.sub("[\ud800-\udfff\ufffe\uffff]", "\ufffd", printable(text))).replace("\n", " ")


def clipped(text: str) -> str:
    """Cut in the middle, since long names tend to differ at their ends."""
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 11]}…{text[-10:]}"


@lru_cache(maxsize=1024)
def text_width(text: str, size: float) -> float:
    """A generous guess, because the reader's font is not known."""
    return size * sum(map(_letter_width, clipped(text)))


def _letter_width(letter: str) -> float:
    if letter in "MWmw@%…" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in "Iijlftr.,:;|!'()[] ":
        return 0.38
    return 0.75 if letter.isupper() else 0.62
