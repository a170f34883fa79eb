"""A file of any supported format, as a program."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ppl.files import read_source
from ppl.formats import TableOrder, network_in, refuse_unread
from ppl.program import Program, compile_source


@dataclass(frozen=True, slots=True)
class Opened:
    program: Program
    evidence: dict[int, int]  # from the file beside a UAI model; the program does not observe it


def read(path: Path, order: TableOrder | None = None) -> Opened:
    refuse_unread(path)
    source = read_source(path)
    if not (loaded := network_in(source, path, order=order)):
        return Opened(compile_source(source, path.parent), {})
    return Opened(
        Program(loaded.network, diagnostics=loaded.diagnostics, files=loaded.files), loaded.evidence
    )
