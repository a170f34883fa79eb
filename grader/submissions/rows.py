"""Answers in a sheet: a row for each student, or one student's labels down the first column."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from grader.marks import Response, Submission
from grader.submissions import times
from grader.submissions.blocks import Block
from grader.submissions.columns import column_headed, columns_headed, id_column_of, id_columns, names_of
from grader.submissions.identity import ID_HEADINGS, NAME_HEADINGS, different_people
from grader.submissions.labels import Labels
from grader.submissions.passages import Written, passages_of
from ppl import limits
from ppl.diagnostics import Diagnostic, Error, FileError
from ppl.i18n import _
from ppl.model.names import listing
from ppl.sheets.sheet import NumberCell, Sheet, SheetRow, is_date

_QUIZ_COLUMN = re.compile(r".*\[(?:score|skor|feedback|masukan)\]|(?:points|feedback) - .*", re.I | re.S)
_NO_ANSWERS = (r"(?:total )?(?:score|skor|points)|no\.?|kelas|class|section|start time|last modified time",)


def read_own_sheet(sheet: Sheet, labels: Labels) -> Written | None:
    """None if it is not the sheet of one student."""
    if sum(map(len, sheet.grid)) > limits.SUBMISSION_CHARACTERS:
        return None
    try:
        across = bool(id_columns(sheet) and _answer_columns(sheet.header, labels)[0])
    except Error:
        across = False
    lines = [row.cells for row in sheet.lines if len(row.cells) > 1]
    named = any(not cells[0].isdigit() and labels.of_heading(cells[0]) for cells in lines[1:])
    roster = len(lines) > 2 and len(columns_headed(lines[0], ID_HEADINGS + NAME_HEADINGS)) > 1
    records = len(lines) > 2 and len(_answer_columns(lines[0], labels)[0]) > 1
    if (across or roster or records) and not named:  # a roster's first column counts its rows
        return None
    blocks = []
    for tab in (sheet, *sheet.others):
        blocks += [Block(""), *(_block(row.cells, sheet.delimiter, labels) for row in tab.lines)]
    written = passages_of(blocks, labels, whole=False)
    return written if written.answers else None


def _block(cells: Sequence[str], delimiter: str | None, labels: Labels) -> Block:
    label, *rest = cells
    filled = [str(cell) for cell in rest if cell]
    if delimiter == "," and len(filled) == 2 and all(re.fullmatch(r"\d+%?", cell) for cell in filled):
        rest = filled = [",".join(filled)]  # in a file typed by hand, `q1,0,0392` is one answer
    may_be_step = re.fullmatch(r"\w[.)]", label)
    if len(filled) == 1 and not may_be_step and len(keys := labels.of_heading(label)) == 1:
        label = keys[0].label
    given = _given(cells[1:])
    text = "\t".join([label, *filled]) + ":" * (not filled and label.isdigit())
    return Block(
        text.strip("\t"),
        (label, *rest) * bool(filled or label.isdigit()),
        doubt=given.doubt,
        decimal=given.decimal,
    )


def read_only_row(sheet: Sheet, labels: Labels) -> Written | None:
    """For a student who hands in a sheet laid out as a class's is."""
    with suppress(Error):
        if len(sheet.rows) == 1:
            (row,), _unmatched = read_class_sheet(sheet, "", labels, None)
            return Written(dict(row.answers), () if row.doubt else (row.id,), row.name)
    return None


def _given(cells: Sequence[str]) -> Response:
    if len(cells) == 1 and type(cells[0]) is str:
        return _typed(cells[0])
    return _of_cells(cells)


@lru_cache(maxsize=10_000)
def _typed(cell: str) -> Response:
    """Kept, since much of a class types the same."""
    return _of_cells([cell])


def _of_cells(cells: Sequence[str]) -> Response:
    if date := next(filter(is_date, cells), None):
        doubt = _("The spreadsheet made a date of this answer ({cell}); it may have been a fraction.")
        return Response((str(date),), doubt.format(cell=date))
    is_number = any(type(cell) is NumberCell for cell in cells)
    return Response(tuple(map(str, filter(None, cells))), decimal="." * is_number)


def _answer_columns(header: Sequence[str], labels: Labels) -> tuple[dict[str, list[int]], list[int]]:
    """The columns of each question, and those that are of no known kind."""
    known = columns_headed(header, (*ID_HEADINGS, *NAME_HEADINGS, *times.HEADINGS, *_NO_ANSWERS))
    columns, unknown = defaultdict(list), []
    for column, cell in enumerate(header):
        keys = () if _QUIZ_COLUMN.fullmatch(cell) else labels.of_heading(cell)
        free = [key for key in keys if key.label not in columns]
        # Questions that share one text have their columns in the same order.
        if len(keys) > 1 and free and header.count(cell) == len(keys):
            keys = (free[0],)
        if len(keys) == 1:
            columns[keys[0].label].append(column)
        elif column not in known and not _QUIZ_COLUMN.fullmatch(cell):
            unknown.append(column)
    return dict(columns), unknown


def read_class_sheet(
    sheet: Sheet, origin: str, labels: Labels, id_column: str | None
) -> tuple[list[Submission], list[Diagnostic]]:
    header, ids = sheet.header, id_column_of(sheet, id_column)
    columns, unknown = _answer_columns(["" if n == ids else cell for n, cell in enumerate(header)], labels)
    if not columns or {"score", "max_score"} <= set(header):
        message = (
            _("this sheet holds grades, not answers") if columns else _("no column of answers was found")
        )
        advice = _("head each with its question's label ({labels}), number or text")
        advice = advice.format(labels=listing([key.label for key in labels.keys]))
        raise FileError.of("no-answer-columns", message, help=advice, file=sheet.name)
    unknown = [n for n in unknown if n != ids and any(row.cells[n] for row in sheet.rows)]
    absent = [key.label for key in labels.keys if key.label not in columns]
    # The answers may well be in a column that was not matched.
    lost = Response(doubt=_("The sheet has no column that is certainly this question's."))
    submissions = []
    for row, name in zip(sheet.rows, names_of(sheet), strict=True):
        answers = {label: _given([row.cells[n] for n in own]) for label, own in columns.items()}
        if absent and any(row.cells[n] for n in unknown):
            answers |= dict.fromkeys(absent, lost)
        place, id = f"{origin}:{row.number}", str(row.cells[ids])
        submissions.append(
            Submission(id or place, name, place, answers, doubt="" if id else _("This row has no id."))
        )
    return _latest_only(submissions, sheet), [*sheet.diagnostics, *_unmatched(sheet, unknown, absent)]


def _unmatched(sheet: Sheet, unknown: Sequence[int], absent: Sequence[str]) -> list[Diagnostic]:
    advice = _("head a column of answers with its question's label, number or text")
    column = _('the column "{heading}" matches no question, and was not read')
    found = [("unmatched-column", column.format(heading=sheet.header[n][:80])) for n in unknown]
    if absent:
        found.append(("no-column", _("no column was found for {labels}").format(labels=listing(absent))))
    return [Diagnostic(code, message, None, advice, "warning", sheet.name) for code, message in found]


def _latest_only(submissions: list[Submission], sheet: Sheet) -> list[Submission]:
    """Responses whose order is not certain all stay, and so go to review."""
    column = column_headed(sheet.header, *times.HEADINGS)
    if column is None:
        return submissions
    orders = times.day_orders((row.cells[column] for row in sheet.rows), sheet.header[column])
    responses: dict[str, list[tuple[Submission, SheetRow]]] = defaultdict(list)
    for submission, row in zip(submissions, sheet.rows, strict=True):
        responses[submission.id].append((submission, row))
    kept = []
    for own in responses.values():
        last = times.latest([row.cells[column] for _own, row in own], orders) if len(own) > 1 else None
        # A mistyped id must not replace a classmate's answers.
        if last is None or different_people([submission.name for submission, _row in own]):
            kept += [submission for submission, _row in own]
            continue
        submission, row = own[last]
        note = _("Of {count} responses, the latest ({time}) was marked.")
        kept.append(replace(submission, notes=(note.format(count=len(own), time=row.cells[column]),)))
    return kept
