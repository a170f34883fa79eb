"""Folders and zips as one tree of files. Nothing is unpacked onto the disk."""

from __future__ import annotations

import io
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from grader.submissions.documents import Unreadable, failure, suffix_of
from ppl import limits
from ppl.diagnostics import Error
from ppl.files import read_bytes, read_stream
from ppl.i18n import _
from ppl.numerals import format_count

# Moodle puts a student's name first, and one with a single name may have `.` for the other.
_LITTER = re.compile(
    r"__MACOSX|thumbs\.db|desktop\.ini|__pycache__|(?:~\$|\._|\.(?!.*_assignsubmission_)[^./]).*"
    r"|.*\.variants\.json",
    re.I,
)


@dataclass(frozen=True, slots=True)
class File:
    path: tuple[str, ...]  # from the top of the submissions, through any zips
    size: int
    read: Callable[..., bytes]  # takes a limit; raises Unreadable
    depth: int = 0  # the zips around it

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def is_zip(self) -> bool:
        return suffix_of(self.name) == ".zip"


def files_in(folder: Path, ignore: Collection[Path] = (), above: tuple[str, ...] = ()) -> Iterator[File]:
    """`folder` and `ignore` are resolved paths. An empty folder counts as a file that can't be read."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if not _LITTER.fullmatch(entry.name))
    except OSError as error:
        yield _broken(above or (folder.name,), _("It can't be read: {reason}.").format(reason=error.strerror))
        return
    if above and not entries:
        yield _broken((*above, ""), _("The folder is empty."))
    for entry in entries:
        path = (*above, _tidy(entry.name))
        if entry in ignore:
            continue
        if entry.is_symlink() or not (entry.is_dir() or entry.is_file()):
            yield _broken(path, _("It is a link or a device, not a file."))
        elif entry.is_dir():
            yield from files_in(entry, ignore, path)
        else:
            yield file_at(entry, path)


def file_at(place: Path, path: tuple[str, ...]) -> File:
    return File(path, place.stat().st_size, partial(_read_file, place))


def unzip(file: File, limit: int) -> list[File]:
    """The files in a zip among the submissions, or the zip itself as a file that can't be read."""
    try:
        if file.depth >= limits.ARCHIVE_DEPTH:
            raise Unreadable(
                _("It has zips inside zips, more than {limit} deep.").format(limit=limits.ARCHIVE_DEPTH)
            )
        files = files_in_zip(io.BytesIO(file.read(limit)), file.path, file.depth + 1)
        return files or [_broken((*file.path, ""), _("The file is empty."))]
    except Unreadable as reason:
        return [_broken((*file.path, ""), str(reason))]


def files_in_zip(source: Path | IO[bytes], above: tuple[str, ...] = (), depth: int = 1) -> list[File]:
    try:
        archive = zipfile.ZipFile(source)
    except Exception:  # zipfile lets through whatever a broken header causes
        raise Unreadable(_("It is damaged, or is not a {suffix} file.").format(suffix=".zip")) from None
    if len(archive.filelist) > limits.ARCHIVE_FILES:
        raise Unreadable(
            _("It holds more than {limit} files.").format(limit=format_count(limits.ARCHIVE_FILES))
        )
    files, folders = [], set()
    for member in archive.filelist:
        parts = [_tidy(part) for part in re.split(r"[/\\]", member.filename) if part not in ("", ".", "..")]
        if not parts or any(map(_LITTER.fullmatch, parts)):
            continue
        path = (*above, *parts)
        if member.is_dir():
            folders.add(path)
        else:
            files.append(File(path, member.file_size, partial(_read_member, archive, member), depth))
    # A file past its own limit is never unpacked, so it is not held against the others.
    if sum(file.size for file in files if file.size <= limits.SUBMISSION_BYTES) > limits.ARCHIVE_BYTES:
        raise Unreadable(too_large(limits.ARCHIVE_BYTES))
    filled = {path[:n] for path in (*folders, *(file.path for file in files)) for n in range(len(path))}
    files += [_broken((*path, ""), _("The folder is empty.")) for path in folders - filled]
    return sorted(files, key=lambda file: file.path)


def children(files: list[File], level: int) -> list[list[File]]:
    """The files in groups by their name at `level`. Two files of one name, as a zip allows, stay apart."""
    groups: dict[tuple[str, int], list[File]] = defaultdict(list)
    for place, file in enumerate(files):
        groups[file.path[level], place if len(file.path) == level + 1 else -1].append(file)
    return list(groups.values())


def too_large(limit: int) -> str:
    return _("It is larger than the limit of {size} MB.").format(size=limit // limits.MIB)


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _broken(path: tuple[str, ...], reason: str) -> File:
    def read(limit: int) -> bytes:
        raise Unreadable(reason)

    return File(path, 0, read)


def _read_file(path: Path, limit: int) -> bytes:
    try:
        return read_bytes(path, limit)
    except Error as error:
        raise Unreadable(failure(error)) from None


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    if member.flag_bits & 1:
        raise Unreadable(_("It is protected by a password."))
    if member.file_size > limit:
        raise Unreadable(too_large(limit))
    # zipfile can't bound what the other methods unpack in one step.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable(_("It is packed by a method that can't be read."))
    try:
        with archive.open(member) as stream:
            return read_stream(stream, member.filename, limit)
    except Exception:
        raise Unreadable(_("It is damaged inside the zip.")) from None
