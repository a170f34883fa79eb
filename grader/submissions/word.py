"""The text of a Word document, as it looks on the page."""

from __future__ import annotations

import io
from collections import defaultdict
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE

from grader.submissions.layout import raised, table_text

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = {"del", "moveFrom", "Fallback", "instrText", "rt"}
_SYMBOL_FONT = {"F0B4": "×", "F0BB": "≈", "F0B8": "÷", "F0D7": "·", "F02D": "-", "F03D": "=", "F0D8": "¬"}
_EQUATIONS = {
    "f": "({num})/({den})",
    "sSup": "{e}^({sup})",
    "sSub": "{e}{sub}",
    "sSubSup": "{e}{sub}^({sup})",
    "rad": "√({e})",
    "bar": "¬{e}",
    "nary": "Σ {e}",
}


def read_word(data: bytes) -> tuple[str, bool]:
    """The text, and whether there are pictures too."""
    document = docx.Document(io.BytesIO(data))
    related = [(r.reltype, r.target_part) for r in document.part.rels.values() if not r.is_external]
    numbering = [part.element for kind, part in related if kind == RELATIONSHIP_TYPE.NUMBERING]
    margins = (RELATIONSHIP_TYPE.HEADER, RELATIONSHIP_TYPE.FOOTER)
    reader = _Reader(document.styles.element, numbering[0] if numbering else None)
    # Headers and footers are read as comments, which may give an id but are no answers.
    notes = [
        line for kind, part in related if kind in margins for line in reader.text(part.element).split("\n")
    ]
    body = document.element.body
    pictures = any(_tag(node) in ("blip", "imagedata", "contentPart") for node in body.iter())
    return "".join(f"# {line}\n" for line in notes) + reader.text(body), pictures


def _tag(node: Any) -> str:
    return str(node.tag).rpartition("}")[2]


def _value(node: Any, *path: str) -> str | None:
    found = None if node is None else node.find("/".join(_W + step for step in path))
    return None if found is None else str(found.get(f"{_W}val", "1"))


def _with(parent: Any, tag: str, attribute: str, value: str | None) -> Any:
    nodes = () if parent is None else parent.iterfind(_W + tag)
    return next((node for node in nodes if node.get(_W + attribute) == value), None)


class _Reader:
    def __init__(self, styles: Any, numbering: Any) -> None:
        self._styles, self._numbering = styles, numbering
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def text(self, node: Any) -> str:
        tag = _tag(node)
        if tag == "t":
            return str(node.text or "")
        if tag in _UNSEEN or tag.endswith("Pr"):
            return ""
        if tag == "sym":
            return _SYMBOL_FONT.get(node.get(f"{_W}char", "").upper(), "\ufffd")
        if tag in _EQUATIONS:
            parts = defaultdict(str, {_tag(child): self.text(child) for child in node})
            return _EQUATIONS[tag].format_map(parts)
        if tag == "d":
            return self._bracketed(node)
        if tag in ("eqArr", "oMathPara", "m"):
            return "\n".join(filter(None, map(self.text, node)))
        if tag == "tbl":
            rows = node.iterfind(f"{_W}tr")
            return table_text([[self.text(cell) for cell in row.iterfind(f"{_W}tc")] for row in rows])
        number = self._number(node) if tag == "p" else ""
        inner = (" " if tag == "mr" else "").join(map(self.text, node))
        if tag == "p":
            return f"{number}{inner}\n"
        if tag == "r":
            if any(_value(node, "rPr", way) in ("1", "true") for way in ("strike", "dstrike", "vanish")):
                return ""
            return raised(inner) if _value(node, "rPr", "vertAlign") == "superscript" else inner
        return f"\n{inner}" if tag == "txbxContent" else _SIGNS.get(tag, inner)

    def _bracketed(self, node: Any) -> str:
        signs = {"begChr": "(", "sepChr": "|", "endChr": ")"}
        for setting in node.iterfind("{*}dPr/*"):
            signs[_tag(setting)] = next(iter(setting.attrib.values()), "")
        inner = signs["sepChr"].join(map(self.text, node.iterfind("{*}e")))
        return signs["begChr"] + inner + signs["endChr"]

    def _number(self, paragraph: Any) -> str:
        """The number that Word puts before a paragraph of a list. It is nowhere in the text."""
        style = _value(paragraph, "pPr", "pStyle")
        holders = (paragraph, _with(self._styles, "style", "styleId", style) if style else None)
        list_id, level = (
            next(filter(None, (_value(holder, "pPr", "numPr", setting) for holder in holders)), "0")
            for setting in ("numId", "ilvl")
        )
        instance = _with(self._numbering, "num", "numId", list_id)
        abstract_id = _value(instance, "abstractNumId")
        abstract = _with(self._numbering, "abstractNum", "abstractNumId", abstract_id)
        definition = _with(abstract, "lvl", "ilvl", level)
        if definition is None or _value(definition, "numFmt") in ("bullet", "none"):
            return ""
        depth, counts = int(level), self._counts[abstract_id]
        restart = _value(_with(instance, "lvlOverride", "ilvl", level), "startOverride")
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else int(_value(definition, "start") or 1)
        self._begun.add((list_id, depth))
        for deeper in [n for n in counts if n > depth]:
            del counts[deeper]
        text = _value(definition, "lvlText") or ""
        for n, count in counts.items():
            form = _value(_with(abstract, "lvl", "ilvl", str(n)), "numFmt") or ""
            text = text.replace(f"%{n + 1}", chr(97 + (count - 1) % 26) if "Letter" in form else str(count))
        return f"{'  ' * depth}{text} "
