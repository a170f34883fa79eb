"""One student's files, read one by one and then joined into a submission."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.marks import Response, Submission
from grader.submissions.blocks import Block
from grader.submissions.documents import Contents, Unreadable, read_document, suffix_of
from grader.submissions.labels import Labels
from grader.submissions.naming import stem
from grader.submissions.passages import Written, lines_of, passages_of
from grader.submissions.rows import read_only_row, read_own_sheet
from grader.submissions.tree import File, too_large, unzip
from ppl import limits
from ppl.diagnostics import Source
from ppl.files import decode
from ppl.i18n import _
from ppl.model.names import listing
from ppl.sandbox import Sandbox
from ppl.sheets.sheet import Sheet


@dataclass(frozen=True, slots=True)
class Attachment:
    """One file of a student, as it was read."""

    path: tuple[str, ...]
    written: Written
    model: Source | None = None
    problem: str = ""  # why some or all of it was not read
    sheet: Sheet | None = None  # one that is not a single student's


def read_parts(files: Sequence[File], labels: Labels, sandbox: Sandbox) -> list[Attachment]:
    """Of one student, whose zips are opened under that student's own limits."""
    waiting = list(files)
    parts: list[Attachment] = []
    room = limits.FILE_BYTES
    deadline = time.monotonic() + 2 * limits.SUBMISSION_SECONDS  # or many slow files would hold up the class
    while waiting:
        file = waiting.pop(0)
        room -= file.size if file.size <= limits.SUBMISSION_BYTES else 0
        if room < 0 or len(parts) + len(waiting) >= limits.SUBMISSION_FILES:
            many = _("It holds more than {limit} files.").format(limit=limits.SUBMISSION_FILES)
            problem = too_large(limits.FILE_BYTES) if room < 0 else many
            return [Attachment(files[0].path, Written(), problem=problem)]
        if time.monotonic() > deadline:
            problem = _("The files before it took too long to read.")
            parts.append(Attachment(file.path, Written(loose=True), problem=problem))
        elif file.is_zip:
            waiting += unzip(file, limits.SUBMISSION_BYTES)
        else:
            parts.append(_read(file, labels, sandbox))
    return parts


def _read(file: File, labels: Labels, sandbox: Sandbox) -> Attachment:
    try:
        data = file.read(limits.SUBMISSION_BYTES)
        document = read_document(data, file.name, sandbox)
    except Unreadable as reason:
        return Attachment(file.path, Written(loose=file.size > 0), problem=str(reason))
    if isinstance(document, Sheet):
        if written := read_own_sheet(document, labels) or read_only_row(document, labels):
            return Attachment(file.path, written, problem=written.unread)
        problem = _("It is not a sheet of one student's answers.")
        return Attachment(file.path, Written(loose=True), problem=problem, sheet=document)
    written = _written(document, file.name, labels)
    is_model = suffix_of(file.name) == ".ppl" and any(key.model for key in labels.keys)
    model = Source(file.name, decode(data, file.name)) if is_model else None
    problem = written.unread
    if not written.answers and not model:
        message = _("No label of a question, such as {label}:, was found in it.")
        problem = message.format(label=labels.keys[0].label)
    return Attachment(file.path, written, model, problem)


def _written(document: Contents, name: str, labels: Labels) -> Written:
    if suffix_of(name) == ".ppl":
        written = replace(passages_of(document.blocks, labels, whole=False), loose=False)
    else:
        written = passages_of(document.blocks, labels)
        # A file may be named after the one question that it answers.
        named = [
            marker for marker in labels.markers(f"{stem(name)}:") if not marker.style and not marker.rest
        ]
        if not written.answers and named and labels.of_heading(stem(name)):
            written = passages_of([Block(f"{stem(name)}:"), *document.blocks], labels)
    if not document.code:
        return written
    code = lines_of(document.code, labels)
    answered = {label: given for label, given in written.answers.items() if given.texts}
    answers = {**written.answers, **code.answers, **answered}
    return replace(written, answers=answers, ids=written.ids or code.ids, name=written.name or code.name)


def join(parts: Sequence[Attachment], id: str, origin: str, labels: Labels) -> Submission:
    """`id` is for a student who wrote none."""
    answers: dict[str, Response] = {}
    for part in parts:
        for label, given in part.written.answers.items():
            before = answers.get(label, Response())
            answers[label] = Response(
                tuple(dict.fromkeys(before.texts + given.texts)),
                before.doubt or given.doubt,
                (
                    *(own + given.texts for own in before.rivals),
                    *(before.texts + own for own in given.rivals),
                ),
                before.unread or given.unread,
                before.decimal or given.decimal,
            )
    models = tuple(part.model for part in parts if part.model)
    problems = [(part.path[-1] or part.path[-2], part.problem) for part in parts if part.problem]
    problem = " ".join(f"{name}: {text}" if len(parts) > 1 else text for name, text in problems[:3])
    if answers and any(part.written.loose and not part.written.answers for part in parts):
        # A whole file that was not read could answer any question.
        every = {key.label: Response() for key in labels.keys} | answers
        answers = {label: own._replace(unread=problem) for label, own in every.items()}
    notes = [problem] if problem and (answers or models) else []
    if len(alike := rivals(parts)) > 1:
        notes.append(
            _("These files answer the same question: {files}.").format(
                files=listing([part.path[-1] for part in alike])
            )
        )
    ids = inner_ids(parts)
    if len(ids) > 1:
        notes.append(_("It gives several ids: {ids}.").format(ids=listing(ids)))
    return Submission(
        ids[0] if len(ids) == 1 else id,
        next((part.written.name for part in parts if part.written.name), ""),
        origin,
        {label: given for label, given in answers.items() if given != Response()},
        models,
        doubt="" if answers or models else problem,
        unread=problem if answers or models else "",
        notes=tuple(notes),
        unlabelled=frozenset(key.label for key in labels.keys if key.label not in answers),
    )


def rivals(parts: Sequence[Attachment]) -> list[Attachment]:
    """The files that answer the question that most of them answer."""
    by_label: dict[str, list[Attachment]] = defaultdict(list)
    for part in parts:
        for label, given in part.written.answers.items():
            by_label[label] += [part] * bool(given.texts)
    return max(by_label.values(), key=len, default=[])


def inner_ids(parts: Sequence[Attachment]) -> list[str]:
    return list(dict.fromkeys(id for part in parts for id in part.written.ids))
