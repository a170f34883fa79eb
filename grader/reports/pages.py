"""The lecturer's report and each student's feedback, as pages that need no other file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import chain

from jinja2 import Template
from markupsafe import Markup

from grader import mistakes
from grader.keys import Key, Paper
from grader.marks import Mark, Report
from grader.reports import summary
from grader.reports.wording import brief, note_for_student, shown, status_name
from ppl.diagnostics import Error
from ppl.i18n import language
from ppl.questions.solution import explain
from ppl.render.decimals import local_number
from ppl.render.html import fragment
from ppl.render.pages import environment

_CACHED = 4096
_SLOT = Markup("<!--slot-->")  # no text can spell it, since all text is escaped
_LISTED = 1000  # rows of one list in the report; the sheets have them all
_TONES = {"correct": "good", "partial": "warn", "wrong": "bad", "blank": "plain", "review": "open"}


def report_page(report: Report, stems: Sequence[str]) -> str:
    return _template("report.html").render(
        report=report,
        scores=summary.scores(report),
        questions=summary.questions(report),
        waiting=summary.waiting(report),
        remarks=summary.remarks(report),
        students=list(zip(report.students, stems, strict=True)),
        listed=_LISTED,
    )


def feedback_pages(report: Report, solutions: bool) -> Iterator[bytes]:
    """One for each student, in the language of the assignment.

    Students with one paper share a frame, and those with one mark share its card, so a page is only joined.
    """
    page, question = _template("feedback.html"), _template("question.html")
    # Bounded, since with variants there can be as many keys as students.
    solution = lru_cache(_CACHED)(_solution)

    @lru_cache(_CACHED)
    def card(key: Key | None, mark: Mark) -> bytes:
        return question.render(
            key=key,
            mark=mark._replace(private_note=""),
            note=note_for_student(mark, solutions),
            mistakes=list(map(mistakes.title, mark.mistakes)) if solutions else [],
            blame=mark.first_wrong if solutions else None,
            solutions=solutions,
            solution=solution(key) if key and solutions else "",
        ).encode(errors="replace")

    @lru_cache(_CACHED // 8)
    def frame(paper: Paper | None, waiting: bool) -> list[bytes]:
        text = page.render(
            title=report.paper.title,
            paper=paper,
            runs=(paper or report.paper).runs,
            waiting=waiting,
            solutions=solutions,
            slot=_SLOT,
        )
        return text.encode(errors="replace").split(_SLOT.encode())

    for student in report.students:
        who, paper, marks = student.submission, student.paper, student.marks
        with language(report.paper.language):
            own = (
                who.id,
                " · ".join(filter(None, (who.name, who.id))),
                shown(student.score),
                shown(student.max_score),
            )
            slots = [escape(text).encode(errors="replace") for text in own]
            # Without the student's own paper there are no numbers to show.
            keys = (paper or report.paper).keys
            slots += [card(key if paper else None, marks[key.number - 1]) for key in keys]
            pieces = frame(paper, any(mark.status == "review" for mark in marks))
        yield b"".join(chain.from_iterable(zip(pieces, [*slots, b""], strict=True)))


def _solution(key: Key) -> Markup:
    if key.query is None or key.answer is None:
        return Markup()
    try:
        return fragment(explain(key.network, key.query, key.answer), heading=False, pictures=False)
    except Error as error:  # working that is too long to set out must not cost the class its marks
        return Markup('<p class="muted">{}</p>').format(error.diagnostics[0].message)


def _template(name: str) -> Template:
    shared = {
        "local_number": local_number,
        "shown": shown,
        "status_name": status_name,
        "brief": brief,
        "tones": _TONES,
    }
    return environment("grader.reports").get_template(name, globals=shared)
