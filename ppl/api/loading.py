"""A file of any supported format, as a program."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ppl.compile import Program, compile_source
from ppl.files import read_source
from ppl.formats import TableOrder, format_of, read_network


class Opened(NamedTuple):
    program: Program
    evidence: dict[int, int]  # from the file beside a UAI model; the program does not observe it


def read(path: Path, order: TableOrder | None = None) -> Opened:
    """A name that ends in no other format's way is taken for `.ppl` text."""
    if not format_of(path):
        return Opened(compile_source(read_source(path), path.parent), {})
    loaded = read_network(path, order)
    return Opened(
        Program(loaded.network, diagnostics=loaded.diagnostics, files=loaded.files), loaded.evidence
    )
