"""Replacing a folder's results: all of them or none, and never what a person has edited or added.

A hidden record holds the digest of each file that we wrote. Only a file that still has it is ours.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import stat
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path, PurePosixPath

from ppl.diagnostics import Diagnostic, FileError
from ppl.files import write_file
from ppl.i18n import _

_RECORD = ".ppl-results.json"
_DRAFT = ".ppl-draft-"

Digests = dict[str, list[str]]  # by the file's name; two while a run is putting its files in place


def replace_files(folder: Path, files: Iterable[tuple[str, bytes]]) -> list[Diagnostic]:
    """Names are relative, with `/`. Returns a warning for each file that was written under another name."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix=_DRAFT, dir=folder))
        try:
            warnings = _replace(folder, draft, files)
        finally:
            shutil.rmtree(draft / "new", ignore_errors=True)
            with suppress(OSError):
                draft.rmdir()
    except OSError as error:
        message = _("the results can't be written: {reason}").format(reason=error.strerror or error)
        advice = _("close the file if another program has it open, or choose another folder")
        raise FileError.of("unwritable", message, help=advice, file=str(error.filename or folder)) from None
    for left in folder.glob(f"{_DRAFT}*"):  # this run's old files, and drafts of runs that were killed
        shutil.rmtree(left, ignore_errors=True)
    return warnings


def _replace(folder: Path, draft: Path, files: Iterable[tuple[str, bytes]]) -> list[Diagnostic]:
    before = _read_record(folder)
    known: Digests = defaultdict(list)
    for name, digests in before.items():
        known[name.casefold()] += digests
    on_disk = _digester(folder)
    after: Digests = {}
    written, warnings = [], []
    for wanted, content in files:
        digest = _digest(content)
        for name in _names(wanted):
            if on_disk(name) in (None, digest, *known[name.casefold()]):
                _write_draft(f"{draft}/new/{name}", content)
                written.append(name)
                break
            if digest in before.get(name, ()):  # it is an edit of this very content
                break
        after[name] = [digest]
        if name != wanted:
            after |= {wanted: before[wanted]} if wanted in before else {}
            message = _("this file was edited or added by someone, so it was kept; the new one is {name}")
            place = str(folder / wanted)
            warnings.append(
                Diagnostic("kept-file", message.format(name=name), severity="warning", file=place)
            )
    either = {name: before.get(name, []) + after.get(name, []) for name in before | after}
    # Looked at again, as someone may have saved a file while the pages were being made.
    old = [name for name, digests in either.items() if on_disk(name) in digests]
    write_file(folder / _RECORD, json.dumps(either))
    _move(_moves(folder, draft, old, written))
    write_file(folder / _RECORD, json.dumps(after, indent=0))
    return warnings


def _digester(folder: Path) -> Callable[[str], str | None]:
    """The digest of a file by its name: None if there is none, and empty for a folder or link."""

    @cache
    def read(name: str, *_version: int) -> str:
        return _digest((folder / name).read_bytes())

    def on_disk(name: str) -> str | None:
        try:
            status = os.lstat(f"{folder}/{name}")
        except FileNotFoundError:
            return None
        return read(name, status.st_mtime_ns, status.st_size) if stat.S_ISREG(status.st_mode) else ""

    return on_disk


def _write_draft(path: str, content: bytes) -> None:
    if not os.path.isdir(parent := os.path.dirname(path)):
        os.makedirs(parent)
    with open(path, "wb") as stream:
        stream.write(content)


def _moves(folder: Path, draft: Path, old: list[str], new: list[str]) -> list[tuple[Path, Path]]:
    """A subfolder that holds only our files moves in one step, which keeps the change short."""
    for inner in {name.partition("/")[0] for name in new if "/" in name}:
        place = folder / inner
        present = {f"{inner}/{name}" for name in os.listdir(place)} if place.exists() else set()
        if not place.is_symlink() and present <= set(old):
            old = [name for name in old if name not in present] + [inner] * place.exists()
            new = [name for name in new if not name.startswith(f"{inner}/")] + [inner]
    leaving = [(folder / name, draft / f"old-{number}") for number, name in enumerate(old)]
    return leaving + [(draft / "new" / name, folder / name) for name in new]


def _move(moves: list[tuple[Path, Path]]) -> None:
    begun = []
    try:
        for source, target in moves:
            if not os.path.lexists(source):  # where case doesn't count, it has left under its other name
                continue
            if os.path.lexists(target):
                raise FileExistsError(
                    0, _("it was changed while the results were being written"), str(target)
                )
            begun.append((source, target))
            source.rename(target)
    except BaseException:  # Ctrl-C too
        for source, target in reversed(begun):
            if not os.path.lexists(source):
                target.rename(source)
        raise


def _names(wanted: str) -> Iterable[str]:
    """`grades.csv`, `grades (new).csv`, `grades (new 2).csv`: no student's page is ever named so."""
    yield wanted
    path = PurePosixPath(wanted)
    for number in count(1):
        yield str(path.with_stem(f"{path.stem} (new{f' {number}' if number > 1 else ''})"))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_record(folder: Path) -> Digests:
    """Without a sound record, no file is ours."""
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        inside = (name for name in record if not (Path(name).anchor or ".." in Path(name).parts))
        return {name: list(map(str, record[name])) for name in inside}
    except (FileNotFoundError, ValueError, TypeError):
        return {}
