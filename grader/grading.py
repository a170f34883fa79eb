"""From an assignment and what a class handed in, to everyone's marks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment import Assignment, confirm_keys, load_assignment, parse_tolerance
from grader.keys import Paper, Tolerance
from grader.marking import mark_paper
from grader.marking.paper import unread_mark
from grader.marks import Mark, Report, Student, Submission
from grader.mistakes import flag_other_variants
from grader.overrides import apply_overrides
from grader.submissions import read_aliases, read_roster, read_submissions
from grader.variants.edits import outgrown
from grader.variants.identity import Directory, same_name
from grader.variants.lookup import load_record, recorded_paper
from grader.variants.record import Record, record_path
from ppl.diagnostics import Error, Source
from ppl.i18n import _, language


def grade(
    assignment: str | Path | Source,
    submissions: str | Path,
    *,
    tolerance: str | float | Tolerance | None = None,
    roster: str | Path | None = None,
    id_column: str | None = None,
    overrides: str | Path | None = None,
    class_lists: Collection[Path] = (),
    ignore: Collection[Path] = (),
    progress: Callable[[float], None] = lambda share: None,
) -> Report:
    """Mark a folder, zip or sheet of submissions. Nothing is written.

    `tolerance` is spelled as in an assignment: "0.001", "rel 1%", "sig 3". `class_lists` are a platform's
    own sheets, which tie its numbers to students' ids. `ignore` names files and folders that lie among the
    submissions but are none. `progress` is told the share done.
    """
    if not isinstance(tolerance, Tolerance | None):
        tolerance = parse_tolerance(str(tolerance))
    loaded = load_assignment(assignment, tolerance=tolerance)
    confirm_keys(loaded)
    record = load_record(loaded)
    lists = [*([Path(roster)] if roster else []), *class_lists]
    names = _roster(Path(roster), id_column) if roster else None
    rows = [row for path in lists for row in read_aliases(path)]
    paper = loaded.paper()
    own_files = [Path(loaded.source.name), record_path(loaded), *loaded.files, *lists, *ignore]
    handed_in, remarks = read_submissions(
        Path(submissions),
        paper,
        id_column,
        lambda done, total: progress(done / max(total, 1) / 2),
        [*own_files, *([Path(overrides)] if overrides else [])],
    )
    handed_in.sort(key=lambda submission: (len(submission.id), submission.id))
    students = mark_class(loaded, record, handed_in, rows, lambda share: progress((1 + share) / 2))
    diagnostics = (*loaded.diagnostics, *(outgrown(loaded, record) if record else ()), *remarks)
    report = Report(paper, flag_other_variants(students), diagnostics)
    if names is not None:
        report = _against_roster(report, names, rows)
    return apply_overrides(report, Path(overrides)) if overrides else report


def mark_class(
    assignment: Assignment,
    record: Record | None,
    submissions: Sequence[Submission],
    rows: Sequence[Sequence[str]] = (),
    progress: Callable[[float], None] = lambda share: None,
) -> list[Student]:
    """Each against their own paper. Each of `rows` holds ids that belong to one person."""
    common = assignment.paper()
    owners = list(map(directory_of(record, rows).find, submissions)) if record else []
    claims = Counter(owners)
    students = []
    for place, submission in enumerate(submissions):
        paper: Paper | None = common
        if record:
            owner = owners[place]
            paper = None if owner is None else recorded_paper(assignment, record, owner)
            with language(assignment.language):
                submission = _with_owner(submission, owner, record, claims[owner])
        with language(assignment.language):
            marks = mark_paper(paper, submission) if paper else _unmarked(common, submission)
        students.append(Student(submission, paper, marks))
        progress(place / len(submissions))
    return students


def directory_of(record: Record, rows: Sequence[Sequence[str]] = ()) -> Directory:
    names = {id: variant.name for id, variant in record.students.items()}
    return Directory(names, [*((id, *variant.aliases) for id, variant in record.students.items()), *rows])


def _with_owner(submission: Submission, owner: str | None, record: Record, claims: int) -> Submission:
    if owner is None:
        return _without_owner(submission, record)
    name = record.students[owner].name
    vouched = submission.from_platform and same_name(submission.name, name)
    if claims > 1 and not vouched and not submission.doubt:
        submission = replace(submission, doubt=_("Another submission is for the same student."))
    return _identified(replace(submission, inner_id=""), owner, name)


def _without_owner(submission: Submission, record: Record) -> Submission:
    doubt = _("No numbers are on record for this student, so the answers can't be marked.")
    if submission.from_platform or submission.id in record.students:
        doubt = _(
            "It is not certain whose numbers these answers are for: "
            "the student id inside is missing, unknown or someone else's."
        )
    notes = submission.notes
    if submission.from_platform:
        notes += (_("To find this student by id, add --moodle-worksheet or --canvas-gradebook."),)
    elif padded := [id for n in (1, 2, 3) if (id := "0" * n + submission.id) in record.students]:
        message = _("A spreadsheet may have dropped the zeros of {id}. If so, put them back, as text.")
        notes += (message.format(id=padded[0]),)
    return replace(submission, doubt=submission.doubt or doubt, notes=notes)


def _identified(submission: Submission, id: str, name: str) -> Submission:
    """With the id and name that a list has for this student."""
    if id != submission.id or submission.from_platform:
        submission = replace(submission, inner_id=submission.inner_id or id)
    is_run_together = (
        submission.from_platform and " " not in submission.name and same_name(submission.name, name)
    )
    return replace(submission, name=name) if is_run_together or not submission.name else submission


def _unmarked(paper: Paper, submission: Submission) -> tuple[Mark, ...]:
    given = {label: "\n".join(answer.texts) for label, answer in submission.answers.items()}
    return tuple(unread_mark(key, given.get(key.label, ""), submission.doubt) for key in paper.keys)


def _roster(path: Path, id_column: str | None) -> Mapping[str, str]:
    """`id_column` may be meant for a sheet of answers alone, and the roster have another header."""
    try:
        return read_roster(path, id_column)
    except Error:
        if id_column is None:
            raise
        return read_roster(path)


def _against_roster(report: Report, names: Mapping[str, str], rows: Sequence[Sequence[str]]) -> Report:
    directory = Directory(names, rows)
    students, found, unknown = [], set(), []
    for student in report.students:
        submission = student.submission
        if (id := directory.find(submission)) is None:
            unknown.append(submission.id)
        else:
            found.add(id)
            submission = _identified(submission, id, names[id])
        students.append(replace(student, submission=submission))
    missing = tuple((id, name) for id, name in names.items() if id not in found)
    return replace(report, students=tuple(students), missing=missing, unknown=tuple(dict.fromkeys(unknown)))
