"""All the errors of one run, without those that only follow from another."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import Any

from ppl import limits
from ppl.diagnostics import Diagnostic, Error, LimitError, ModelError, Span
from ppl.i18n import _
from ppl.numerals import format_count


class AlreadyReported(Exception):
    """This can't be checked, because of an error that is in the report."""


class Waiting(Exception):
    """This needs the `let` or `def` called `name`, which has not been worked out yet."""

    def __init__(self, name: str) -> None:
        self.name = name


def past_limit(message: str, limit: int, span: Span, advice: str | None = None) -> LimitError:
    return LimitError.of("too-large", message.format(limit=format_count(limit)), span, advice)


def first_at(span: Span, here: Span) -> str:
    """Points from the second of two things that clash to the first."""
    if span.source.name != here.source.name:
        return _("the first is in {file}, line {line}").format(file=span.source.name, line=span.line)
    if span.start == here.start:
        return _("the loop repeats it; put the loop's counter in its name, as in X[i]")
    return _("the first is on line {line}").format(line=span.line)


def circle(names: list[str]) -> str:
    return " -> ".join([*names[:8], *["…"] * (len(names) > 8), names[0]])


class Findings:
    def __init__(self) -> None:
        self._found: dict[object, Diagnostic] = {}
        self.error_count = 0
        self.skipped = False

    def add(self, *diagnostics: Diagnostic) -> None:
        """A line in a loop is reported once."""
        for diagnostic in diagnostics:
            span = diagnostic.span
            key: object = (diagnostic.code, span.source.name, span.start) if span else diagnostic
            if diagnostic.code == "unknown-constant":
                key = diagnostic.message  # one let mends every use
            if key not in self._found:
                self._found[key] = diagnostic
                self.error_count += diagnostic.severity == "error"
            if self.error_count >= limits.ERRORS:
                message = _("the check stopped after {count} errors").format(count=limits.ERRORS)
                raise ModelError(*self.diagnostics(), Diagnostic("stopped", message, severity="note"))

    def attempt(self, span: Span, step: Callable[..., object], *arguments: Any) -> bool:
        """Run one step, noting its error. A limit ends the whole run, so that the refusal is quick."""
        try:
            step(*arguments)
        except AlreadyReported:
            self.skipped = True
            return False
        except Error as problem:
            if isinstance(problem, LimitError) or self.error_count >= limits.ERRORS:
                raise problem.at(span) from None
            self.add(*problem.at(span).diagnostics)
            return False
        return True

    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """In the order of the text."""
        return tuple(
            sorted(
                self._found.values(), key=lambda d: (d.span.source.name, d.span.start) if d.span else ("", 0)
            )
        )


class Budget:
    """Bounds the text that loops and ranges stand for, which no single limit does when they multiply."""

    def __init__(self) -> None:
        self._characters = self._statements = 0

    def spend(self, span: Span, characters: int, statements: int = 0) -> None:
        self._characters += characters
        self._statements += statements
        if self._statements > limits.STATEMENTS:
            raise past_limit(
                _("written out, the loops make more than {limit} statements"), limits.STATEMENTS, span
            )
        if self._characters > limits.EXPANSION:
            message = _("written out, the loops and ranges make more than {limit} characters")
            raise past_limit(message, limits.EXPANSION, span)


def settle(
    names: Iterable[str],
    pending: Collection[str],
    define: Callable[[str], None],
    loop: Callable[[list[str]], None],
) -> None:
    """Define each name after those it waits for. Both callbacks take what they handle out of `pending`."""
    for first in list(names):
        stack = {first: None}
        while stack:
            name = next(reversed(stack))
            try:
                if name in pending:
                    define(name)
                stack.popitem()
            except Waiting as waiting:
                if waiting.name in stack:
                    loop(list(stack)[list(stack).index(waiting.name) :])
                stack[waiting.name] = None
