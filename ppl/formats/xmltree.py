"""An XML file as elements that can say where they stand. A DOCTYPE is allowed, and entities are not."""

from __future__ import annotations

import re
from functools import partial
from itertools import islice
from operator import attrgetter
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml import ElementTree as defused

from ppl import limits
from ppl.diagnostics import LimitError, Source, Span
from ppl.formats.places import Passage, Place, at, blank, problem
from ppl.i18n import _
from ppl.numerals import format_count

# What XML can carry as a name, given that readers strip the spaces around one.
XML_TEXT = r"(?!\s)[^\x00-\x1f\ud800-\udfff\ufffe\uffff]+(?<!\s)"

_ELEMENTS_PER_VARIABLE = 16
_ENTITY = "<!ENTITY"
_DECLARATION = re.compile(r"\s*<\?xml\s[^>]*>", re.I)
_MARKUP = re.compile(r"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|(<[^!/](?:[^>"']|"[^"]*"|'[^']*')*>)""", re.S)


class Tree:
    """Tags lose their namespace, and are put in upper or lower case: that of `root`, the outermost tag."""

    def __init__(self, source: Source, root: str, text: str | None = None) -> None:
        """`text` is parsed in place of the source's own, if given. It may differ only at its end."""
        self.source = source
        self.root = _parse(source, text or source.text)
        case = str.upper if root.isupper() else str.lower
        for tag in set(map(attrgetter("tag"), self.root.iter())):
            if case(tag) != tag or "}" in tag:
                for element in self.root.iter():
                    element.tag = case(element.tag.rpartition("}")[2])
                break
        if self.root.tag != root:
            message = _("expected {what} here").format(what=f"<{root}>")
            raise problem("syntax", message, self.place(self.root))

    def place(self, element: Element) -> Place:
        return partial(self._start_tag, element)

    def one(self, parent: Element, tag: str) -> Element:
        found = parent.findall(tag)
        if len(found) != 1:
            message = _("this element should hold just one <{tag}>").format(tag=tag)
            raise problem("syntax", message, self.place(parent))
        return found[0]

    def passage(self, element: Element) -> Passage:
        if len(element):
            raise problem("not-a-number", _("expected a number here"), self.place(element[0]))
        return Passage(element.text or "", partial(self._content, element))

    def _content(self, element: Element) -> Span:
        start = self._start_tag(element).end
        return Span(self.source, start, max(start, self.source.text.find("</", start)))

    def _start_tag(self, element: Element) -> Span:
        index = next(index for index, other in enumerate(self.root.iter()) if other is element)
        tags = (markup.span() for markup in _MARKUP.finditer(self.source.text) if markup[1])
        return Span(self.source, *next(islice(tags, index, None), (0, 0)))


def text_of(element: Element) -> str:
    return (element.text or "").strip()


def attribute(element: Element, name: str, default: str = "") -> str:
    """Whatever the case of its name."""
    return element.get(name) or element.get(name.lower()) or element.get(name.title(), default)


def texts(parent: Element, tag: str) -> list[str]:
    return [(element.text or "").strip() for element in parent.findall(tag)]


def _parse(source: Source, text: str) -> Element:
    most = _ELEMENTS_PER_VARIABLE * limits.VARIABLES
    if len(text) > most and text.count("<") - text.count("</") > most:
        message = _("this file has more than {limit} XML elements").format(limit=format_count(most))
        raise LimitError.of("too-large", message, file=source.name)
    # The text is decoded already, and XMLBIF 0.2 has a declaration that is not XML.
    if declaration := _DECLARATION.match(text):
        text = re.sub(".+", blank, declaration[0]) + text[declaration.end() :]
    try:
        # Where no entity is declared the standard parser is safe, and much quicker.
        return defused.fromstring(text) if _ENTITY in text else fromstring(text)
    except ParseError as error:
        line, column = error.position
        start = min(sum(len(above) + 1 for above in text.split("\n", line)[: line - 1]) + column, len(text))
        message = _("this is not well-formed XML: {reason}").format(reason=ErrorString(error.code))
        raise problem("syntax", message, at(source, start, start + 1)) from None
    except DefusedXmlException:
        start = max(text.find(_ENTITY), 0)
        raise problem(
            "xml-entity", _("XML entities are not allowed"), at(source, start, start + len(_ENTITY))
        ) from None
