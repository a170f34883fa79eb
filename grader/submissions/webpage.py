"""The text of an HTML page, such as the online text of Moodle or Canvas."""

from __future__ import annotations

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from grader.submissions.layout import raised, table_text

_UNSEEN = {"script", "style", "head", "template", "del", "s", "strike", "annotation", "-comment"}
_BLOCKS = re.compile("p|div|h[1-6]|li|[oud]l|d[td]|pre|blockquote|section|article|header|footer|br|hr")
_FORMULAS = {"mfrac": "({})/({})", "msup": "{}^({})"}


def read_webpage(html: str) -> tuple[str, bool]:
    """The text, and whether there are pictures too."""
    page = LexborHTMLParser(html)
    pictures = any(not _equation(image) for image in page.css("img"))
    return _text(page.body) if page.body else "", pictures


def _equation(image: LexborNode) -> str:
    """Canvas shows an equation as a picture, with its LaTeX beside it."""
    return image.attributes.get("data-equation-content") or ""


def _text(node: LexborNode, depth: int = 0, preformatted: bool = False) -> str:
    tag = node.tag or ""
    if tag == "-text":
        text = node.text_content or ""
        return text if preformatted else re.sub(r"\s+", " ", text)
    if tag in _UNSEEN or "line-through" in (node.attributes.get("style") or ""):
        return ""
    if tag == "img":
        return _equation(node)
    if tag == "table":
        rows = [row for part in node.iter() for row in part.iter() if row.tag == "tr"]
        return "\n" + table_text([[_text(cell) for cell in row.iter()] for row in rows])
    if tag in _FORMULAS and len(parts := [_text(child) for child in node.iter()]) == 2:
        return _FORMULAS[tag].format(*parts)
    pieces = []
    count = _whole(node, "start", 1)
    for child in node.iter(include_text=True):
        piece = _text(child, depth + (tag == "ol"), preformatted or tag == "pre")
        if tag == "ol" and child.tag == "li":
            count = _whole(child, "value", count)
            # Tabs, since the spaces that start a line of HTML mean nothing and are dropped.
            piece = "\n" + "\t" * depth + f"{count}. {piece.strip()}\n"
            count += 1
        pieces.append(piece)
    inner = re.sub(r"\n +", "\n", "".join(pieces))
    if tag == "sup":
        return raised(inner)
    return f"\n{inner.strip(' ')}\n" if _BLOCKS.fullmatch(tag) else inner


def _whole(node: LexborNode, attribute: str, default: int) -> int:
    value = node.attributes.get(attribute) or ""
    return int(value) if value.isdecimal() else default
