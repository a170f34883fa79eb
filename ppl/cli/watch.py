"""`ppl run --watch`: run again whenever the model, or a file it reads, is saved."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import click

from ppl.cli.terminal import echo, is_terminal
from ppl.i18n import _

_PAUSE = 0.2  # seconds

Stamp = tuple[int, int] | None


def watch(file: Path, run: Callable[[], Iterable[Path]]) -> None:
    """`run` does the work and says which files it depends on. Ctrl-C is the normal way out."""
    files = {file}
    with suppress(KeyboardInterrupt):
        while True:
            if is_terminal(sys.stdout):
                click.clear()
            # Taken before the run, so that a save in the middle of it is not missed.
            before = {path: _stamp(path) for path in files}
            files.update(run())  # none is dropped, since a failed run knows only some
            seen = {path: before[path] if path in before else _stamp(path) for path in files}
            message = _("{time}: waiting for changes to {file}; Ctrl-C stops")
            echo(message.format(time=time.strftime("%H:%M:%S"), file=file), err=True)
            _wait_for_change(seen)


def _wait_for_change(seen: dict[Path, Stamp]) -> None:
    """Editors save in several steps, so a change counts once the files are still again."""
    earlier = seen
    while True:
        time.sleep(_PAUSE)
        now = {path: _stamp(path) for path in seen}
        if now != seen and now == earlier:
            return
        earlier = now


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
