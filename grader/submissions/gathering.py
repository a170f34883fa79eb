"""Which files belong to which student."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from grader.marks import Submission
from grader.submissions.documents import Unreadable, suffix_of
from grader.submissions.downloads import Sender, senders
from grader.submissions.identity import different_people
from grader.submissions.labels import Labels
from grader.submissions.naming import ID_NAME, named_apart, names_a_class, stem, wraps_the_class
from grader.submissions.parts import Attachment, inner_ids, join, read_parts, rivals
from grader.submissions.rows import read_class_sheet
from grader.submissions.tree import File, children, unzip
from ppl import limits
from ppl.diagnostics import Diagnostic, Error
from ppl.i18n import _
from ppl.sandbox import Sandbox
from ppl.sheets.sheet import Sheet

_RESULT = re.compile(r"feedback|(?:grades|review|report|results|moodle-worksheet|canvas-gradebook)\..*")
_DRAFTS = 3  # a folder with more files that answer one question is a class's


class Gatherer:
    """Walks down to the level at which each file or folder is one student's."""

    def __init__(
        self, labels: Labels, sandbox: Sandbox, id_column: str | None, progress: Callable[[int, int], None]
    ) -> None:
        self.labels, self.sandbox, self.id_column, self.progress = labels, sandbox, id_column, progress
        self.submissions: list[Submission] = []
        self.diagnostics: list[Diagnostic] = []
        self._done = self._total = 0

    def gather(self, files: list[File], level: int = 0) -> None:
        groups = [
            group
            for group in children(self._without_results(files, level), level)
            if self._is_work(group, level)
        ]
        platform = senders([group[0].path[level] for group in groups])
        self._total += len(groups)
        sent: dict[str, list[File]] = defaultdict(list)
        for group in groups:
            if sender := platform.get(group[0].path[level]):
                sent[sender.id] += group
            else:
                self._unnamed(group, level, alone=len(groups) == 1)
                self._advance(1)
        for own in sent.values():
            self._sent(own, platform[own[0].path[level]], level)
            self._advance(len({file.path[level] for file in own}))

    def _advance(self, count: int) -> None:
        self._done += count
        self.progress(self._done, self._total)

    def _skip(self, path: Sequence[str], message: str) -> None:
        self.diagnostics.append(Diagnostic("not-a-submission", message, severity="note", file="/".join(path)))

    def _without_results(self, files: list[File], level: int) -> list[File]:
        if not _holds_results(files, level):
            return files
        return [file for file in files if not _RESULT.fullmatch(file.path[level])]

    def _is_work(self, group: list[File], level: int) -> bool:
        first = group[0]
        path = first.path[: level + 1]
        if senders(path[-1:]):
            return True
        if _holds_results(group, level + 1):
            self._skip(path, _("this folder holds earlier results, and was passed over"))
        elif first.path == path and self._is_assignment(first):
            self._skip(path, _("this is the assignment itself, and was passed over"))
        elif self._is_handout(group, level):
            self._skip(path, _("this folder holds the question sheets, and was passed over"))
        else:
            return True
        return False

    def _is_assignment(self, file: File) -> bool:
        """A copy of it, or an earlier draft. A student's file may have its name too, but then has an id."""
        spans = (key.span for key in self.labels.keys if key.span)
        named = any(re.split(r"[/\\]", span.source.name)[-1] == file.name for span in spans)
        return named and not inner_ids(read_parts([file], self.labels, self.sandbox))

    def _is_handout(self, group: list[File], level: int) -> bool:
        """One student may hand their sheet back, but not those of several."""
        pages = [file for file in group if len(file.path) == level + 2 and suffix_of(file.name) == ".html"]
        with suppress(Unreadable):
            return len(pages) > 1 and all(
                b'name="ppl-variant"' in page.read(limits.SUBMISSION_BYTES) for page in pages[:2]
            )
        return False

    def _sent(self, files: list[File], sender: Sender, level: int) -> None:
        parts = read_parts(files, self.labels, self.sandbox)
        submission = join(parts, "", "/".join(files[0].path[: level + 1]), self.labels)
        # Canvas runs a name's words together, so the same name inside reads better.
        letters = sorted(re.sub(r"\W", "", submission.name.lower()))
        name = submission.name if letters == sorted(sender.name) else sender.name
        notes = submission.notes + (_("It was handed in late."),) * sender.late
        self.submissions.append(
            replace(
                submission, id=sender.id, name=name, inner_id=submission.id, notes=notes, from_platform=True
            )
        )

    def _unnamed(self, group: list[File], level: int, alone: bool) -> None:
        """A file, folder or zip that is one student's, or else holds a class."""
        path = group[0].path[: level + 1]
        if group[0].path == path and group[0].is_zip:
            group = unzip(group[0], limits.ARCHIVE_BYTES if alone else limits.FILE_BYTES)
        inside = _names_at(group, level + 1)
        name = stem(path[-1]) if not inside or suffix_of(path[-1]) == ".zip" else path[-1]
        within = _innermost(group, level + 1) if inside else []
        if inside and (
            len({sender.id for sender in senders(within).values()}) > (not alone)
            or names_a_class(name, within)
            or (alone and wraps_the_class(name, inside))
        ):
            self.gather(group, level + 1)
            return
        parts = read_parts(group, self.labels, self.sandbox)
        if len(parts) > 1 and not ID_NAME.fullmatch(name) and _are_of_several(parts):
            self.gather(group, level + 1)
        elif inside or not parts[0].sheet or not self._sheet(parts[0].sheet, path, alone):
            self._own(parts, name, path)

    def _sheet(self, sheet: Sheet, path: tuple[str, ...], alone: bool) -> bool:
        """Whether the sheet was dealt with, as a class's answers or as one of the lecturer's lists."""
        try:
            submissions, diagnostics = read_class_sheet(sheet, "/".join(path), self.labels, self.id_column)
        except Error as error:
            if alone and not ID_NAME.match(path[-1]):
                raise
            if (
                error.diagnostics[0].code != "no-answer-columns"
                or ID_NAME.fullmatch(stem(path[-1]))
                or len(sheet.rows) < 2
            ):
                return False
            self._skip(path, _("this sheet lists students but has no answers, and was passed over"))
            return True
        self.submissions += submissions
        self.diagnostics += diagnostics
        return True

    def _own(self, parts: list[Attachment], name: str, path: tuple[str, ...]) -> None:
        submission = join(parts, name, "/".join(path), self.labels)
        if len(inner_ids(parts)) > 1:
            submission = replace(submission, doubt=_("It gives more than one student id."))
        elif not ID_NAME.search(name) and _may_be_of_several(parts, name, len(path)):
            submission = replace(
                submission,
                doubt=_(
                    "This folder may hold several students' work. Give each student a folder of their own."
                ),
            )
        elif (named := ID_NAME.fullmatch(name)) and submission.id != name:
            note = _("The id inside is used, though the name of the file says {id}.").format(id=named[0])
            submission = replace(submission, notes=(*submission.notes, note))
        self.submissions.append(submission)


def _names_at(files: list[File], level: int) -> list[str]:
    return [group[0].path[level] for group in children([f for f in files if len(f.path) > level], level)]


def _innermost(files: list[File], level: int) -> list[str]:
    """The names at the first level that has more than a single folder."""
    while len({file.path[level] for file in files}) == 1 and all(
        len(file.path) > level + 1 for file in files
    ):
        level += 1
    return _names_at(files, level)


def _holds_results(files: list[File], level: int) -> bool:
    return {"results.json", "report.html"} <= {file.name for file in files if len(file.path) == level + 1}


def _are_of_several(parts: Sequence[Attachment]) -> bool:
    """By what the files of one folder hold."""
    alike = rivals(parts)
    named = not inner_ids(parts) and different_people([part.written.name for part in alike])
    return named or len(inner_ids(parts)) > 1 or (len(alike) > _DRAFTS and not _signed_alike(alike))


def _may_be_of_several(parts: Sequence[Attachment], folder: str, level: int) -> bool:
    """Files that answer one question, and that neither their names nor their content tie to one person."""
    alike = rivals(parts)
    return not _signed_alike(alike) and named_apart(folder, ("/".join(part.path[level:]) for part in alike))


def _signed_alike(parts: Sequence[Attachment]) -> bool:
    signatures = {part.written.ids or part.written.name for part in parts}
    return len(signatures) == 1 and all(signatures)


def settle_claims(submissions: list[Submission]) -> list[Submission]:
    """Submissions with one id all go to review, unless one is only the model that goes with the other."""
    claims: dict[str, list[Submission]] = defaultdict(list)
    for submission in submissions:
        claims[submission.id].append(submission)
    settled = []
    for own in claims.values():
        models = [s for s in own if s.models and not s.answers]
        others = [s for s in own if not s.models and not s.from_platform]
        if len(own) == 2 and len(models) == len(others) == 1 and not others[0].doubt:
            own = [replace(others[0], models=models[0].models)]
        for submission in own:
            if len(own) > 1:
                places = ", ".join(other.origin for other in own[:5])
                note = _("These all have the id {id}: {places}.").format(id=submission.id, places=places)
                submission = replace(
                    submission,
                    doubt=_("Another submission has the same id."),
                    notes=(*submission.notes, note),
                )
            settled.append(submission)
    return settled
