"""Moodle XML, and the cloze syntax inside it."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.platforms.moodle_bank.fields import Alternative, Field

# An import stops at any other percentage.
_SHARES = {Fraction(1, n) for n in (3, 4, 6, 7, 8, 9, 20)} | {Fraction(n, 10) for n in range(11)}
_SHARES |= {Fraction(2, 3), Fraction(3, 4), Fraction(5, 6)}
_BOX_SHARES = {Fraction(n, 100) for n in range(101)}


@cache
def percentage(credit: Fraction, in_box: bool = False) -> str:
    """The nearest that Moodle allows; of two as near, the kinder."""
    nearest = min(_BOX_SHARES if in_box else _SHARES, key=lambda share: (abs(share - credit), -share))
    return f"{float(100 * nearest):.7g}"


def category(*names: str) -> Element:
    element = Element("question", type="category")
    _text(element, "category", "/".join(["$course$/top", *map(_level, names)]))
    return element


def single(name: str, body: str, points: Fraction, field: Field) -> Element:
    element = _question("multichoice" if field.is_choice else "numerical", name, body, points)
    if field.is_choice:
        # The choices keep their order, since one may say "A and B".
        for tag, text in (("single", "true"), ("shuffleanswers", "0"), ("answernumbering", "ABCD")):
            SubElement(element, tag).text = text
    for own in field.alternatives:
        credit, value, margin, feedback = own.credit, own.value, own.margin, own.feedback
        answer = SubElement(element, "answer", fraction=percentage(credit))
        if isinstance(value, str):
            answer.set("format", "html")
            SubElement(answer, "text").text = html.escape(value)
        else:
            SubElement(answer, "text").text = _number(value)
            SubElement(answer, "tolerance").text = _number(margin)
        _text(answer, "feedback", html.escape(feedback), format="html")
    if not field.is_choice:
        answer = SubElement(element, "answer", fraction="0")
        SubElement(answer, "text").text = "*"
        SubElement(answer, "tolerance").text = "0"
    return element


def cloze(name: str, body: str) -> Element:
    return _question("cloze", name, body, None)


def essay(name: str, body: str, points: Fraction, key: str, attachments: bool) -> Element:
    element = _question("essay", name, body, points)
    settings = {"responseformat": "monospaced", "responserequired": "0", "attachments": str(int(attachments))}
    for tag, text in settings.items():
        SubElement(element, tag).text = text
    _text(element, "graderinfo", key, format="html")
    return element


def box(field: Field, weight: int) -> str:
    kind = "MULTICHOICE_V" if field.is_choice else "NUMERICAL"
    return f"{{{weight}:{kind}:{'~'.join(map(_alternative, field.alternatives))}}}"


def document(elements: Sequence[Element]) -> bytes:
    quiz = Element("quiz")
    quiz.extend(elements)
    indent(quiz)
    text = re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", tostring(quiz, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def _question(kind: str, name: str, body: str, points: Fraction | None) -> Element:
    element = Element("question", type=kind)
    _text(element, "name", _plain(name))
    _text(element, "questiontext", body, format="html")
    if points is not None:
        SubElement(element, "defaultgrade").text = _number(points)
    return element


def _text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text


def _plain(name: str) -> str:
    """Moodle strips what looks like a tag from a name, and keeps 255 characters."""
    return " ".join(name.replace("<", "‹").replace(">", "›").split())[:250]


def _level(name: str) -> str:
    """A slash is doubled, and kept apart from the slashes between levels, which Moodle trims around."""
    return re.sub("^/|/$", lambda slash: "/ " if slash.start() else " /", _plain(name).replace("/", "//"))


def _alternative(alternative: Alternative) -> str:
    credit, value, feedback = alternative.credit, alternative.value, alternative.feedback
    head = "=" if credit == 1 else f"%{percentage(credit, in_box=True)}%"
    body = _in_box(value) if isinstance(value, str) else f"{_number(value)}:{_number(alternative.margin)}"
    return head + body + (f"#{_in_box(feedback)}" if feedback else "")


def _in_box(text: str) -> str:
    """Moodle splits a box at its signs and then decodes entities once, so HTML is escaped twice."""
    once = html.escape(" ".join(text.split()), quote=False).replace("\\", "&#92;")  # or it would eat a brace
    twice = html.escape(once, quote=False)
    return re.sub(r"[~{}#]", lambda sign: "\\#" if sign[0] == "#" else f"&#{ord(sign[0])};", twice)


def _number(value: Fraction) -> str:
    return str(value) if value.denominator == 1 else repr(float(value))
