"""Other tools' network files, in and out. Each format is a module, imported only when it is needed."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Literal

from ppl.collector import young_garbage_only
from ppl.diagnostics import Diagnostic, FileError, ModelError, Source, Span
from ppl.files import read_source, write_file
from ppl.i18n import _
from ppl.model.factor import Factor
from ppl.model.network import Network

# File ending -> format, which is also the name of its module. Each may be followed by `.gz`.
SUFFIXES = {
    ".bif": "bif",
    ".xmlbif": "xmlbif",
    ".bifxml": "xmlbif",
    ".xml": "xmlbif",
    ".net": "net",
    ".xdsl": "xdsl",
    ".uai": "uai",
}

# How each format begins, after any comments. No `.ppl` text begins so.
_OPENINGS = r"""(?: \s | (?://|[%\#]|c\ )[^\n]*\n | /\*(?:[^*]|\*(?!/))*\*/ )*
    (?: (?P<bif>network\s) | (?P<net>net\s*\{) | (?P<uai>(?:BAYES|MARKOV)\s+[0-9])
      | (?=<) (?s:.*?) < (?i: (?P<xdsl>smile) | (?P<xmlbif>BIF) )\b )"""
_OPENING_LENGTH = 10_000

# The endings of other tools' own formats, which are not read -> the tool, and what it can save instead.
_UNREAD = {
    ".dsl": ("GeNIe", ".xdsl"),
    ".hkb": ("Hugin", ".net"),
    ".dne": ("GeNIe", ".xdsl"),
    ".dsc": ("bnlearn", ".bif (write.bif)"),
    ".rda": ("bnlearn", ".bif (write.bif)"),
    ".rds": ("bnlearn", ".bif (write.bif)"),
}

# Which parent changes fastest down an XDSL or UAI table: the last, or the first as in aGrUM 3.3.1.
TableOrder = Literal["standard", "agrum"]

# Turns a variable's noisy-OR or `def` into a plain table.
Tabulate = Callable[[Network, int], Factor]


@dataclass(frozen=True, slots=True)
class Loaded:
    network: Network
    diagnostics: tuple[Diagnostic, ...]  # warnings and notes
    evidence: dict[int, int]  # from the file beside a UAI model
    files: tuple[Path, ...] = ()  # all that were read


def format_of(path: Path) -> str | None:
    """None for `.ppl`, and for an ending that is not known."""
    return SUFFIXES.get(_suffix(path))


def read_network(path: Path, order: TableOrder | None = None) -> Loaded:
    if not (loaded := network_in(read_source(path), path, order=order)):
        raise _unknown_format(path)
    return loaded


def network_in(
    source: Source, path: Path, kind: str | None = None, order: TableOrder | None = None
) -> Loaded | None:
    """The network that was read from `path`, with any evidence beside it; None if it is `.ppl` text.

    Without `kind`, its first words count for more than its name: Weka saves XML as .bif.
    """
    if not kind and _suffix(path) != ".ppl":
        opening = re.match(_OPENINGS, source.text[:_OPENING_LENGTH], re.VERBOSE)
        kind = opening.lastgroup if opening else format_of(path)
    if not kind or kind == "ppl":
        return None
    loaded = replace(parse_network(source, kind, order), files=(path,))
    if kind == "uai":
        from ppl.formats import uai

        if beside := uai.find_evidence(path):
            evidence = uai.read_evidence(read_source(beside), loaded.network)
            return replace(loaded, evidence=evidence, files=(path, beside))
    return loaded


def refuse_unread(path: Path) -> None:
    """Say what to do with a file that only its own tool can open."""
    if known := _UNREAD.get(_suffix(path)):
        message = _("ppl can't read {ending} files").format(ending=_suffix(path))
        advice = _("open it in {tool}, and save it as {ending}").format(tool=known[0], ending=known[1])
        raise FileError.of("unknown-format", message, help=advice, file=str(path))


def parse_network(source: Source, kind: str, order: TableOrder | None = None) -> Loaded:
    """Read text in the format `kind`, one of the values of `SUFFIXES`. No file is opened."""
    _refuse_vanishing_numbers(source)
    reader = import_module(f"{__name__}.{kind}").read
    with young_garbage_only():
        loaded: Loaded = reader(source, order) if kind in ("uai", "xdsl") else reader(source)
    return loaded


def _refuse_vanishing_numbers(source: Source) -> None:
    """The readers work in floats, which would take 1e-400 for 0."""
    for power in re.finditer(r"-(?<=[0-9.][eE]-)0*[1-9][0-9]{2,}", source.text):
        before = source.text[max(power.start() - 40, 0) : power.start()]
        if (digits := re.search(r"[0-9]*\.?[0-9]*[eE]$", before)) and re.search("[1-9]", digits[0]):
            span = Span(source, power.start() - len(digits[0]), power.end())
            if not float(span.text):
                message = _("this number is too small to be read from a network file")
                advice = _("write 0, or state the model as .ppl text, which holds it exactly")
                raise ModelError.of("number-too-small", message, span, advice)


def write_network(
    network: Network, path: Path, tabulate: Tabulate, evidence: Mapping[int, int] | None = None
) -> tuple[Diagnostic, ...]:
    """Write the format that the file's ending names, and return notes on what had to change."""
    from ppl.formats.export import Export

    kind = "ppl_writer" if _suffix(path) == ".ppl" else format_of(path)
    if not kind:
        raise _unknown_format(path)
    export = Export(network, path, tabulate, evidence or {})
    content = import_module(f"{__name__}.{kind}").write(export).encode()
    if path.suffix.lower() == ".gz":
        import gzip

        content = gzip.compress(content, compresslevel=6, mtime=0)
    write_file(path, content)
    for beside, text in export.beside.items():
        write_file(beside, text)
    return tuple(export.notes)


def _suffix(path: Path) -> str:
    _stem, dot, ending = path.name.lower().removesuffix(".gz").rpartition(".")
    return dot + ending


def _unknown_format(path: Path) -> FileError:
    message = _("the ending of this file's name is not that of a known format")
    advice = _("the endings are {endings}").format(endings=", ".join([".ppl", *SUFFIXES]))
    return FileError.of("unknown-format", message, help=advice, file=str(path))
