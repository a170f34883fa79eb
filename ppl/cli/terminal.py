"""Standard output and error, wherever they lead: a terminal, an old Windows console, a file, a dead pipe."""

from __future__ import annotations

import codecs
import errno
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TextIO

import click

from ppl.diagnostics import Diagnostic, printable

# How the signs in results and worked solutions are typed where the encoding lacks them.
_PLAIN_SIGNS = {
    "×": "x", "·": "*", "−": "-", "–": "-", "≈": "~=", "≠": "!=", "≤": "<=", "≥": ">=", "¬": "~",
    "∧": "and", "∨": "or", "⟨": "<", "⟩": ">", "→": "->", "←": "<-", "…": "...", "α": "alpha", "Σ": "sum",
    "─": "-", "═": "=", "•": "*", "√": "sqrt", "│": "|", "“": '"', "”": '"', "‘": "'", "’": "'",
}  # fmt: skip
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def prepare_streams() -> None:
    """Files and pipes get UTF-8, which loses nothing. A terminal keeps its encoding."""
    codecs.register_error("ppl-signs", _plain_signs)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=stream.encoding if settled else "utf-8", errors="ppl-signs")


def _plain_signs(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    signs = error.object[error.start : error.end]
    return "".join(_PLAIN_SIGNS.get(sign) or ascii(sign)[1:-1] for sign in signs), error.end


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def echo(text: str = "", *, err: bool = False) -> None:
    """Print a line. Control codes in it are shown, not obeyed."""
    _write(printable(text), err)


def _write(text: str, err: bool) -> None:
    stream = sys.stderr if err else sys.stdout
    if stream is None:  # closed before we started
        return
    try:
        click.echo(text, file=stream, color=is_terminal(stream) and not os.environ.get("NO_COLOR"))
    except OSError as error:
        # From here on the stream leads nowhere, so that Python's last flush does not fail as well.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # A reader that has left (`| head`) changes neither the files we write nor the exit status.
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows says EINVAL
            raise


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        _write(_coloured(diagnostic) + "\n", err=True)


def _coloured(diagnostic: Diagnostic) -> str:
    """With its heading and its underline in the colour of its severity."""
    return re.sub(
        r"\A\w+\[.*?\]|^ +\| +\^+$",
        lambda found: click.style(found[0], fg=_COLOURS[diagnostic.severity], bold=True),
        str(diagnostic),
        flags=re.MULTILINE,
    )


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """A function to tell the share done, from 0 to 1. On a terminal, its first call brings up a bar."""
    with ExitStack() as stack:

        @cache
        def bar() -> tuple[Any, Any]:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import Progress

            display = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            return stack.enter_context(display), display.add_task(escape(printable(label)), total=1)

        def report(share: float) -> None:
            display, task = bar()
            display.update(task, completed=share)

        yield report if is_terminal(sys.stderr) else lambda share: None
