"""The text of a Word document, as it looks on the page."""

from __future__ import annotations

import io
import posixpath
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from grader.submissions.blocks import PICTURE, list_mark, raised, stressed, table_text
from ppl import limits
from ppl.files import read_stream

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = {"del", "moveFrom", "Fallback", "instrText", "rt"}
_SYMBOL_FONT = {"F0B4": "×", "F0BB": "≈", "F0B8": "÷", "F0D7": "·", "F02D": "-", "F03D": "=", "F0D8": "¬"}
_EQUATIONS = {
    "f": "(({num})/({den}))",
    "sSup": "{e}^({sup})",
    "sSub": "{e}{sub}",
    "sSubSup": "{e}{sub}^({sup})",
    "rad": "√({e})",
    "bar": "¬{e}",
    "nary": "Σ {e}",
    "borderBox": "**{e}**",
}
_PICTURES = {"blip", "imagedata", "contentPart", "OLEObject", "chart", "relIds", "altChunk"}
_LIST_FORMS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def read_word(data: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as package:

        def part(name: str) -> Element:
            with package.open(name) as stream:
                return fromstring(read_stream(stream, name, limits.FILE_BYTES))

        def related(source: str, *kinds: str) -> list[str]:
            """The names of the parts of these kinds that a part refers to."""
            folder, name = posixpath.split(source)
            listed = posixpath.join(folder, "_rels", f"{name}.rels")
            links = list(part(listed)) if listed in package.namelist() else []
            targets = [link.get("Target", "") for link in links if link.get("Type", "").endswith(kinds)]
            return [posixpath.normpath(posixpath.join("/", folder, target))[1:] for target in targets]

        main = related("", "/officeDocument")[0]
        styles, numbering = (next(map(part, related(main, kind)), None) for kind in ("/styles", "/numbering"))
        reader = _WordReader(styles, numbering)
        margins = "".join(reader.text(part(name)) for name in related(main, "/header", "/footer"))
        # These are read as comments, which may give an id but are no answers.
        notes = "".join(f"# {line}\n" for line in margins.replace(PICTURE, "").split("\n"))
        return notes + reader.text(part(main))


def _tag(node: Element) -> str:
    return node.tag.rpartition("}")[2]


def _held(node: Element, tag: str) -> Iterator[Element]:
    """Its children of this kind, also those inside a form's content controls."""
    for child in node:
        yield from (child,) if _tag(child) == tag else _held(child, tag)


def _value(node: Element | None, *path: str) -> str | None:
    found = None if node is None else node.find("/".join(_W + step for step in path))
    return None if found is None else found.get(f"{_W}val", "1")


def _is_on(run: Element, *settings: str) -> bool:
    return any(_value(run, "rPr", setting) not in (None, "0", "false", "none") for setting in settings)


def _with(parent: Element | None, tag: str, attribute: str, value: str | None) -> Element | None:
    nodes = () if parent is None else parent.iterfind(_W + tag)
    return next((node for node in nodes if node.get(_W + attribute) == value), None)


class _WordReader:
    def __init__(self, styles: Element | None, numbering: Element | None) -> None:
        self._styles, self._numbering = styles, numbering
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def text(self, node: Element) -> str:
        tag = _tag(node)
        if tag == "t":
            return node.text or ""
        if tag in _UNSEEN or tag.endswith("Pr"):
            return ""
        if tag in _PICTURES:
            return PICTURE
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
            return table_text([[self.text(cell) for cell in _held(row, "tc")] for row in _held(node, "tr")])
        number = self._number(node) if tag == "p" else ""
        inner = (" " if tag == "mr" else "").join(map(self.text, node))
        if tag == "p":
            return f"{number}{inner}\n"
        if tag == "r":
            if _is_on(node, "strike", "dstrike", "vanish"):
                return ""
            if _value(node, "rPr", "vertAlign") == "superscript":
                return raised(inner)
            return stressed(inner) if _is_on(node, "b", "highlight", "bdr", "u") else inner
        return f"\n{inner}" if tag == "txbxContent" else _SIGNS.get(tag, inner)

    def _bracketed(self, node: Element) -> str:
        signs = {"begChr": "(", "sepChr": "|", "endChr": ")"}
        for setting in node.iterfind("{*}dPr/*"):
            signs[_tag(setting)] = next(iter(setting.attrib.values()), "")
        inner = signs["sepChr"].join(map(self.text, node.iterfind("{*}e")))
        return signs["begChr"] + inner + signs["endChr"]

    def _number(self, paragraph: Element) -> str:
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
            text = text.replace(f"%{n + 1}", list_mark(count, _LIST_FORMS.get(form, "1")))
        return f"{'  ' * depth}{text} "
