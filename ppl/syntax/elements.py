"""The pyparsing elements that the grammar is made of.

They put a span on every node, and never skip a line break. The grammar decides on one token and
never goes back, so its time is linear and an error stands where the text went wrong.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, NoReturn, cast

import pyparsing as pp

from ppl.diagnostics import Span
from ppl.syntax.page import LETTER, NormalisedText, unescape
from ppl.syntax.tree import Name

WORD = f"[A-Za-z_{LETTER}][A-Za-z0-9_{LETTER}]*"
WORD_END = f"(?![A-Za-z0-9_{LETTER}])"

Element = pp.ParserElement
Build = Callable[[NormalisedText, int, int], object]  # from a token's start and end


class ParseFailure(Exception):
    """The text at `position` fits nothing. `message` is not yet translated."""

    def __init__(self, position: int, message: str, closer: str = "") -> None:
        self.position, self.message, self.closer = position, message, closer


class Token(pp.Token):
    """Spaces and then `pattern`, which is compiled only once it is needed."""

    def __init__(self, pattern: str, build: Build | None = None) -> None:
        super().__init__()
        self.pattern, self.build = pattern, build
        self.skipWhitespace = self.mayIndexError = False

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(f" *(?! )({self.pattern})")

    def parseImpl(self, instring: str, loc: int, do_actions: bool = True) -> tuple[int, Any]:
        found = self.regex.match(instring, loc)
        if not found:
            raise pp.ParseException(instring, loc, "", self)
        return found.end(), [self.build(cast(NormalisedText, instring), *found.span(1))] if self.build else []


class Step(pp.Token):
    """Whatever `read` does: it gives the position it reached, and its nodes."""

    def __init__(self, read: Callable[[NormalisedText, int], tuple[int, Any]]) -> None:
        super().__init__()
        self.read = read
        self.skipWhitespace = self.mayIndexError = False

    def parseImpl(self, instring: str, loc: int, do_actions: bool = True) -> tuple[int, Any]:
        return self.read(cast(NormalisedText, instring), loc)


def run(element: Element, page: NormalisedText, position: int) -> tuple[int, Any]:
    # `parse_string` can only start at 0, and would copy the page for each statement. Nothing here has a
    # parse action or skips spaces by itself, so `parseImpl` is all there is to do.
    return element.parseImpl(page, position)


def later(make: Callable[[], Element]) -> Element:
    """A part that is built on first use, so that a file pays only for the forms it has."""
    element = cache(lambda: make().streamline())
    return Step(lambda page, position: run(element(), page, position))


def node(element: Element, build: Callable[..., object]) -> Element:
    """One node, from the element's tokens and then its span."""
    element = element.streamline()

    def read(page: NormalisedText, start: int) -> tuple[int, list[Any]]:
        end, tokens = run(element, page, start)
        while start < end and page[start] in " \n":
            start += 1
        return end, [build(*tokens, page.span(start, end))]

    return Step(read)


def missing(message: str, closer: str = "") -> Element:
    """The last alternative, where nothing else may stand."""

    def fail(page: NormalisedText, position: int) -> NoReturn:
        raise ParseFailure(position, message, closer)

    return Step(fail)


def grouped(element: Element) -> Element:
    """The element's tokens as one tuple."""
    return node(element, lambda *tokens: tokens[:-1])


def optional(element: Element) -> Element:
    return pp.Opt(element, default=None)


def separated(item: Element, separator: Element) -> Element:
    return grouped(item + pp.ZeroOrMore(separator + item))


def keyword(words: str, keep: bool = False) -> Element:
    return Token(
        f"(?i:{words}){WORD_END}", (lambda page, start, end: page[start:end].lower()) if keep else None
    )


def name_at(page: NormalisedText, start: int, end: int) -> Name:
    if page[start] == '"':
        return Name(unescape(page.typed(start, end)), page.span(start, end), True)
    return Name(page.word(start, end), page.span(start, end))


def cover(nodes: Sequence[Any]) -> Span:
    """The span from the first node to the last."""
    return Span(nodes[0].span.source, nodes[0].span.start, nodes[-1].span.end)
