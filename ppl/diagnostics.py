"""One shape for every problem in the input: place, cause and fix."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeVar

from ppl.i18n import _

Severity = Literal["error", "warning", "note"]
Raised = TypeVar("Raised", bound="Error")


class Source(NamedTuple):
    """A file's name as the user gave it, and its text with `\\n` line ends."""

    name: str
    text: str

    def __repr__(self) -> str:
        return f"Source({self.name!r})"


class Span(NamedTuple):
    """The characters `source.text[start:end]`."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)


@dataclass(frozen=True, slots=True)
class Diagnostic:
    code: str
    message: str
    span: Span | None = None
    help: str | None = None
    severity: Severity = "error"
    file: str | None = None  # for a problem with a whole file, which has no span

    def to_json(self) -> dict[str, str | int | None]:
        span = self.span
        return {
            "severity": self.severity,
            "code": self.code,
            "message": self.message,
            "help": self.help,
            "file": span.source.name if span else self.file,
            "line": span.line if span else None,
            "column": span.column if span else None,
        }

    def __str__(self) -> str:
        severity = {"error": _("error"), "warning": _("warning"), "note": _("note")}[self.severity]
        lines = [f"{severity}[{self.code}]: {self.message}"]
        if self.span:
            lines += _excerpt(self.span)
        elif self.file:
            lines.append(f"  --> {self.file}")
        if self.help:
            lines.append(" " + _("help: {advice}").format(advice=self.help))
        return "\n".join(map(printable, lines))


_EXCERPT_WIDTH = 100
# All control codes but tab and newline, and the marks that reverse the direction of text.
_CONTROLS = dict.fromkeys(
    [*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], "\ufffd"
)


def _excerpt(span: Span) -> list[str]:
    """The source line with the place underlined, cut to a window around it when the line is long."""
    number, column = span.line, span.column - 1
    line = span.source.text[span.start - column : span.start + _EXCERPT_WIDTH + 1].partition("\n")[0]
    skipped = column - _EXCERPT_WIDTH // 2 if column > _EXCERPT_WIDTH else 0
    shown = ("…" + line[skipped + 1 :] if skipped else line).replace("\t", " ")
    if len(line) - column > _EXCERPT_WIDTH:
        shown = shown[:-1] + "…"
    carets = "^" * max(1, min(span.end - span.start, len(line) - column))
    margin = " " * len(str(number))
    return [
        f"{margin} --> {span.source.name}:{number}:{column + 1}",
        f" {number} | {shown}",
        f" {margin} | {' ' * (column - skipped)}{carets}",
    ]


def printable(text: str) -> str:
    """Users' text with the control codes that would steer a terminal made visible."""
    return text.translate(_CONTROLS)


class Error(Exception):
    """A problem in the input. `diagnostics` says where it is, why, and what to do."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    @classmethod
    def of(
        cls: type[Raised],
        code: str,
        message: str,
        span: Span | None = None,
        help: str | None = None,
        file: str | None = None,
    ) -> Raised:
        """With one diagnostic."""
        return cls(Diagnostic(code, message, span, help, file=file))

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback."""
        return str(self).splitlines()

    def at(self, span: Span | None) -> Error:
        """The same error, with `span` as the place of each diagnostic that has none."""
        return type(self)(*(d if d.span or d.file else replace(d, span=span) for d in self.diagnostics))


class FileError(Error):
    """A file can't be read or written."""


class ModelError(Error):
    """The text or file does not describe a valid model."""


class QueryError(Error):
    """A question can't be put to this model."""


class ImpossibleEvidence(QueryError):
    """The evidence has probability zero."""


class LimitError(Error):
    """The input, or the work it asks for, is past a limit in `ppl.limits`."""
