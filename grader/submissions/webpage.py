"""The text of an HTML page, such as the online text of Moodle or Canvas."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

import tinyhtml5

from grader.submissions.blocks import PICTURE, list_mark, raised, stressed, table_text

_UNSEEN = {"script", "style", "head", "template", "del", "s", "strike", "annotation", "title"}
_PICTURES = {"img", "svg", "object", "embed", "iframe", "canvas", "video"}
_BLOCKS = re.compile("p|div|h[1-6]|li|[oud]l|d[td]|pre|blockquote|section|article|header|footer|br|hr")
_FORMULAS = {"mfrac": "(({})/({}))", "msup": "{}^({})", "msub": "{}_{}", "munder": "{}_{{{}}}"}
_STRESS = re.compile(
    r"font-weight: ?(?:bold|[6-9]00)|background(?:-color)?: ?(?!white|transparent|#fff\b|#ffffff)\S"
)


def read_webpage(html: str) -> str:
    return _text(tinyhtml5.parse(html, namespace_html_elements=False))


def _tag(node: Element) -> str:
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else "script"  # or it is a comment


def _text(node: Element, depth: int = 0, preformatted: bool = False) -> str:
    tag, style = _tag(node), node.get("style", "")
    if tag in _UNSEEN or "line-through" in style or "ppl-picture" in node.get("class", ""):
        return ""
    if tag in _PICTURES:  # Canvas shows an equation as a picture, with its LaTeX beside it
        return node.get("data-equation-content") or PICTURE
    if tag == "input" and node.get("type", "text") in ("text", "number"):
        return node.get("value", "")
    if tag == "table":
        rows = [row for part in node for row in part if _tag(row) == "tr"]
        caption = "".join(map(_text, node.iterfind("caption")))
        return f"\n{caption}\n" + table_text([[_text(cell) for cell in row] for row in rows])
    if tag in _FORMULAS and len(node) == 2:
        return _FORMULAS[tag].format(*map(_text, node))
    preformatted |= tag == "pre"

    def spaced(text: str | None) -> str:
        return text or "" if preformatted else re.sub(r"\s+", " ", text or "")

    pieces, count = [spaced(node.text)], _whole(node, "start", 1)
    for child in node:
        piece = _text(child, depth + (tag == "ol"), preformatted)
        if tag == "ol" and _tag(child) == "li":
            count = _whole(child, "value", count)
            form = node.get("type") or (
                "a" if re.search("alpha|latin", style) else "i" if "roman" in style else "1"
            )
            # No-break spaces, since the plain ones that start a line of HTML mean nothing and are dropped.
            piece = "\n" + "\xa0" * depth + f"{list_mark(count, form)}. {piece.strip()}\n"
            count += 1
        pieces += [piece, spaced(child.tail)]
    inner = "".join(pieces) if preformatted else re.sub(r"\n +", "\n", "".join(pieces))
    if tag in ("sup", "mspace"):
        return raised(inner) or " "
    if tag in ("b", "strong", "mark") or (tag == "span" and _STRESS.search(style)):
        return stressed(inner)
    return f"\n{inner.strip(' ')}\n" if _BLOCKS.fullmatch(tag) else inner


def _whole(node: Element, attribute: str, default: int) -> int:
    value = node.get(attribute, "")
    return int(value) if value.isdecimal() else default
