"""A student's own paper, from the record and never from a guess."""

from __future__ import annotations

from grader.assignment import Assignment, Draw
from grader.keys import Paper
from grader.variants.edits import check_keys, check_params
from grader.variants.record import Record, read_record, record_path
from ppl.diagnostics import Diagnostic, Error, FileError, QueryError
from ppl.i18n import _
from ppl.model.names import suggestion


def load_record(assignment: Assignment) -> Record | None:
    """The record, checked against the assignment. None if everyone has the same numbers."""
    path = record_path(assignment)
    if not path.exists():
        if not assignment.has_variants:
            return None
        message = _("each student has their own numbers, and the record of them is not here")
        advice = _(
            "put the record that `ppl handout` wrote beside the assignment, under this name; "
            "if nothing was handed out yet, run `ppl handout` first"
        )
        raise FileError.of("no-record", message, help=advice, file=str(path))
    record = read_record(path)
    check_params(assignment, record)
    recorded_paper(assignment, record, next(iter(record.students)))
    return record if assignment.has_variants else None


def recorded_paper(assignment: Assignment, record: Record, id: str, accept_edits: bool = False) -> Paper:
    """Checked for each student, since an edit may change the keys of only some."""
    try:
        paper = assignment.paper(record.students[id].draw)
    except Error as error:
        message = _("since an edit, the assignment no longer works with the numbers that {id} was given")
        cause = Diagnostic("record-changed", message.format(id=id), file=str(record_path(assignment)))
        raise type(error)(cause, *error.diagnostics) from None
    if not accept_edits:
        check_keys(assignment, record, id, paper)
    return paper


def draw_of(assignment: Assignment, id: str) -> Draw:
    if (record := load_record(assignment)) is None:
        return assignment.first_draw
    if id not in record.students:
        message = _("no numbers were handed out to {id}").format(id=id)
        advice = suggestion(id, record.students) or _(
            "add the student to the roster, and run `ppl handout` again"
        )
        raise QueryError.of("unknown-student", message, help=advice, file=str(record_path(assignment)))
    recorded_paper(assignment, record, id)
    return record.students[id].draw
