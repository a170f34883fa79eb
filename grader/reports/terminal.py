"""The class table and the review list on the terminal."""

from __future__ import annotations

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.marks import Mark, Report, Student
from grader.reports import summary
from grader.reports.wording import brief, shown
from ppl.diagnostics import printable
from ppl.i18n import _, ngettext

_STUDENTS, _ITEMS = 400, 40  # rows of the class table, and of each list below it
_COLOURS = {"correct": "green", "partial": "yellow", "wrong": "red", "blank": "dim", "review": "bold magenta"}


def print_class(report: Report) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = 10_000  # a file or a pipe has no edge to wrap at
    scores, questions = summary.scores(report), summary.questions(report)
    if report.paper.title:
        console.print(printable(report.paper.title), style="bold")
    students = report.students if len(report.students) <= _STUDENTS else report.students[:_ITEMS]
    table = _table(students, questions, shown(scores.most))
    if console.measure(table, options=console.options.update_width(10_000)).maximum > console.width:
        table = _table(students, [], shown(scores.most))
    console.print(table)
    _more(console, len(report.students) - len(students))
    line = ngettext(
        "{count} student; mean {mean}, median {median}, out of {most}",
        "{count} students; mean {mean}, median {median}, out of {most}",
        len(report.students),
    )
    console.print(
        line.format(
            count=len(report.students),
            mean=shown(scores.mean),
            median=shown(scores.median),
            most=shown(scores.most),
        )
    )
    waiting = [
        f"{_who(row.student)}  {row.labels}: " + (f'"{row.given}"  ' if row.given else "") + row.reason
        for row in summary.waiting(report)
    ]
    _list(console, _("To review (marked ?, and 0 points for now)"), waiting)
    _list(
        console, _("Most of the class agrees on another answer"), [q.warning for q in questions if q.warning]
    )
    _list(console, _("Notes"), [f"{_who(student)}  {note}" for student, note in summary.remarks(report)])
    _list(
        console, _("On the roster, but handed nothing in"), [f"{id}  {name}" for id, name in report.missing]
    )
    _list(console, _("Not on the roster"), report.unknown)


def _table(students: Sequence[Student], questions: Sequence[summary.QuestionSummary], most: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    table.add_column(_("ID"), overflow="fold")
    table.add_column(_("Name"), overflow="fold")
    for heading in (*(question.key.label for question in questions), _("Score")):
        table.add_column(Text(printable(heading)), justify="right")
    for student in students:
        who = (Text(printable(brief(text, 32))) for text in (student.submission.id, student.submission.name))
        table.add_row(*who, *map(_cell, student.marks if questions else ()), f"{shown(student.score)}/{most}")
    return table


def _cell(mark: Mark) -> Text:
    return Text({"review": "?", "blank": "-"}.get(mark.status) or shown(mark.score), _COLOURS[mark.status])


def _who(student: Student) -> str:
    who = student.submission
    return who.id if who.origin == who.id else f"{who.id} ({brief(who.origin, 50)})"


def _list(console: Console, title: str, lines: Sequence[str]) -> None:
    if lines:
        console.print(f"\n{title}", style="bold")
        for line in lines[:_ITEMS]:
            console.print(f"  {printable(brief(line, 400))}", soft_wrap=True)
        _more(console, len(lines) - _ITEMS)


def _more(console: Console, count: int) -> None:
    if count > 0:
        console.print(_("  … and {count} more, which --out and --json list").format(count=count), style="dim")
