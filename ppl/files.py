"""The one way in for files' bytes and text, and the one way out."""

from __future__ import annotations

import io
import os
import zlib
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from ppl import limits
from ppl.diagnostics import FileError, LimitError, Source
from ppl.i18n import _

# In order of trust: bytes that are valid UTF-8 are all but never meant as Windows-1252.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    """The file's content, unpacked if its name ends in `.gz`."""
    try:
        with path.open("rb") as stream:
            if path.suffix.lower() != ".gz":
                return read_stream(stream, str(path), limit)
            import gzip

            return read_stream(gzip.GzipFile(fileobj=stream), str(path), limit)
    except FileNotFoundError:
        raise FileError.of("no-file", _("there is no such file"), file=str(path)) from None
    except (OSError, EOFError, ValueError, zlib.error) as error:
        message = _("this file can't be read: {reason}").format(reason=_reason(error))
        raise FileError.of("unreadable", message, file=str(path)) from None


def read_stream(stream: IO[bytes] | io.BufferedIOBase, name: str, limit: int = limits.FILE_BYTES) -> bytes:
    pieces, size = [], 0
    while piece := stream.read(limits.MIB):
        pieces.append(piece)
        size += len(piece)
        if size > limit:
            message = _("this file is larger than the limit of {size} MB").format(size=limit // limits.MIB)
            raise LimitError.of("too-large", message, file=name)
    return b"".join(pieces)


def decode(data: bytes, name: str) -> str:
    """Text as Windows, Excel or anything else saved it, with `\\n` line ends."""
    # The high threshold keeps the library from taking mathematical signs for noise.
    readings = from_bytes(
        data, steps=1, chunk_size=32, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    text = str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default="\0"))
    if "\0" in text:
        message = _("this is not a text file")
        raise FileError.of("not-text", message, help=_("save it as plain text (UTF-8)"), file=name)
    return unix_lines(text)


def unix_lines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_source(path: Path, limit: int = limits.FILE_BYTES) -> Source:
    return Source(str(path), decode(read_bytes(path, limit), str(path)))


def write_file(path: Path, content: str | bytes) -> None:
    """Write the whole file or leave the old one as it was."""
    draft = path.parent / f".{path.name}.{os.urandom(4).hex()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        message = _("this file can't be written: {reason}").format(reason=_reason(error))
        advice = _("close it if another program has it open, or choose another place")
        raise FileError.of("unwritable", message, help=advice, file=str(path)) from None


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
