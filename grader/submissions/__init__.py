"""From whatever a platform gave the lecturer to each student's text under each label."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from grader.keys import Paper
from grader.marks import Submission
from grader.submissions.documents import Unreadable, suffix_of
from grader.submissions.gathering import Gatherer, settle_claims
from grader.submissions.labels import Labels
from grader.submissions.parts import join, read_parts
from grader.submissions.roster import read_aliases, read_roster
from grader.submissions.rows import read_class_sheet, read_own_sheet
from grader.submissions.tree import File, file_at, files_in, files_in_zip
from ppl import limits
from ppl.diagnostics import Diagnostic, FileError
from ppl.i18n import _, language
from ppl.sandbox import Sandbox
from ppl.sheets.sheet import SHEET_SUFFIXES, read_sheet

__all__ = ["Progress", "read_aliases", "read_one", "read_roster", "read_submissions"]

Progress = Callable[[int, int], None]  # done, of total


def read_submissions(
    path: Path,
    paper: Paper,
    id_column: str | None = None,
    progress: Progress | None = None,
    ignore: Collection[Path] = (),
) -> tuple[list[Submission], list[Diagnostic]]:
    """Read a folder, a zip, a sheet or a single file. `ignore` names what lies among them but is none.

    A submission that can't be read comes back with its reason, in the language of the paper.
    """
    labels = Labels(paper)
    if not path.exists():
        raise FileError.of("no-file", _("there is no such file or folder"), file=str(path))
    is_sheet = path.is_file() and suffix_of(path.name) in SHEET_SUFFIXES
    if is_sheet and not read_own_sheet(sheet := read_sheet(path, formulas=True), labels):
        found, diagnostics = read_class_sheet(sheet, path.name, labels, id_column)
    else:
        files = _files(path, ignore)
        with _sandbox() as sandbox, language(paper.language):
            gatherer = Gatherer(labels, sandbox, id_column, progress or (lambda done, total: None))
            gatherer.gather(files)
        found, diagnostics = gatherer.submissions, gatherer.diagnostics
    if not found:
        raise FileError(
            Diagnostic("no-submissions", _("there are no submissions here"), file=str(path)), *diagnostics
        )
    with language(paper.language):
        return settle_claims(found), diagnostics


def read_one(folder: Path, paper: Paper) -> Submission:
    """All the files of a folder as one student's. The id is the one written inside, if any."""
    with _sandbox() as sandbox, language(paper.language):
        labels = Labels(paper)
        parts = read_parts(list(files_in(folder)), labels, sandbox)
        submission = join(parts, "", folder.name, labels)
        return submission if parts else replace(submission, doubt=_("The folder is empty."))


def _sandbox() -> Sandbox:
    return Sandbox(limits.SUBMISSION_SECONDS, limits.SUBMISSION_MEMORY)


def _files(path: Path, ignore: Collection[Path]) -> list[File]:
    if path.is_dir():
        return list(files_in(path.resolve(), {place.resolve() for place in ignore}))
    if suffix_of(path.name) != ".zip":
        return [file_at(path, (path.name,))]
    try:
        return files_in_zip(path)
    except Unreadable as reason:
        raise FileError.of("unreadable", str(reason), file=str(path)) from None
