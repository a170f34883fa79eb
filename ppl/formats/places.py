"""Places in a file being read. Finding one can be slow, so it is put off until there is a problem to show."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice

from ppl.diagnostics import Diagnostic, ModelError, Source, Span
from ppl.i18n import _

Place = Callable[[], Span]

WORD = re.compile(r"[^\s,]+")
QUOTED = r'"[^"\\]*(?:\\.[^"\\]*)*"'  # with backslash escapes


def at(source: Source, start: int, end: int) -> Place:
    return partial(Span, source, start, end)


@dataclass(frozen=True, slots=True)
class Passage:
    """Text from `place`, perhaps with parts blanked out but with all the rest where it stood."""

    text: str
    place: Place

    def word(self, index: int) -> Span:
        """Where one of its words is; the last word, if there are not so many."""
        source, start, end = whole = self.place()
        found = None
        for found in islice(WORD.finditer(self.text), index + 1):  # noqa: B007
            pass
        return (
            Span(source, min(start + found.start(), end), min(start + found.end(), end)) if found else whole
        )


def unquote(quoted: str) -> str:
    return re.sub(r"\\(.)", r"\1", quoted[1:-1]) if "\\" in quoted else quoted[1:-1]


def blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def problem(code: str, message: str, place: Place, advice: str | None = None) -> ModelError:
    return ModelError.of(code, message, place(), advice)


def expected(what: str, source: Source, text: str, position: int) -> ModelError:
    """A syntax error at the first word of `text`, a blanked copy of the source, from `position` on."""
    if found := WORD.search(text, position):
        message = _("expected {what} here").format(what=what)
        return problem("syntax", message, at(source, *found.span()))
    end = len(source.text.rstrip())
    message = _("the file ends where {what} should follow").format(what=what)
    return problem(
        "syntax", message, at(source, end, end), _("check that the whole file was saved or copied")
    )


def unsupported(name: str, kind: str, place: Place) -> Diagnostic:
    message = _("{name} is of the kind '{kind}', which ppl can't hold").format(name=name, kind=kind)
    advice = _("in the program that made this file, turn it into a discrete node with a plain table")
    return Diagnostic("unsupported-node", message, place(), advice)
