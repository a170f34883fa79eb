"""Options and arguments of the commands that put questions to a model."""

from __future__ import annotations

import io
import sys
import zlib
from pathlib import Path

import click

from ppl import limits
from ppl.diagnostics import FileError, Source
from ppl.files import decode, read_source, read_stream
from ppl.i18n import N_, _

STDIN = Path("-")
STDIN_NAME = "<stdin>"
DIGITS = click.IntRange(0, 50)


def read_stdin() -> bytes:
    """Unpacked, if it is gzipped."""
    data = read_stream(sys.stdin.buffer, STDIN_NAME) if sys.stdin else b""
    if not data.startswith(b"\x1f\x8b"):
        return data
    import gzip

    try:
        return read_stream(gzip.GzipFile(fileobj=io.BytesIO(data)), STDIN_NAME)
    except (OSError, EOFError, zlib.error) as error:
        message = _("this file can't be read: {reason}").format(reason=error)
        raise FileError.of("unreadable", message, file=STDIN_NAME) from None


def read_model(file: Path) -> Source:
    return Source(STDIN_NAME, decode(read_stdin(), STDIN_NAME)) if file == STDIN else read_source(file)


def keep_apart(out: Path | None, *sources: Path) -> None:
    if out and out.exists() and any(source.exists() and out.samefile(source) for source in sources):
        raise click.BadParameter(_("this would overwrite the input"), param_hint="--out")


def _bytes(_ctx: click.Context, _param: click.Parameter, typed: str | None) -> int:
    if typed is None:
        return limits.MEMORY
    from ppl.api.sizes import size_in_bytes

    try:
        return size_in_bytes(typed)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


memory_option = click.option(
    "--max-memory", metavar="SIZE", callback=_bytes, help=N_("The memory budget, such as 500M or 2G.")
)
order_option = click.option(
    "--table-order",
    type=click.Choice(["standard", "agrum"], case_sensitive=False),
    help=N_("The order of rows in an XDSL or UAI file, where the file leaves it in doubt."),
)
