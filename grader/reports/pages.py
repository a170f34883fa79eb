"""The lecturer's report and each student's feedback, as pages that need no other file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from jinja2 import Template
from markupsafe import Markup

from grader import mistakes
from grader.keys import Key
from grader.marks import Mark, Report
from grader.reports import summary
from grader.reports.wording import brief, note_for_student, shown, status_name
from ppl.diagnostics import Error
from ppl.explain import explain
from ppl.i18n import language
from ppl.render.html import fragment
from ppl.render.pages import environment

_LISTED = 2000  # rows of one list in the report; the sheets have them all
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


def feedback_pages(report: Report, solutions: bool) -> Iterator[str]:
    """One for each student, in the language of the assignment."""
    page, question = _template("feedback.html"), _template("question.html")
    # Bounded, since with variants there can be as many keys as students.
    solution = lru_cache(4096)(_solution)

    @lru_cache(4096)
    def card(key: Key | None, mark: Mark) -> Markup:
        return Markup(
            question.render(
                key=key,
                mark=mark,
                note=note_for_student(mark, solutions),
                mistakes=list(map(mistakes.title, mark.mistakes)) if solutions else [],
                solutions=solutions,
                solution=solution(key) if key and solutions else "",
            )
        )

    for student in report.students:
        with language(report.paper.language):
            marks = {mark.label: mark._replace(private_note="") for mark in student.marks}
            # Without the student's own paper there are no numbers to show.
            sections = [
                (
                    problem if student.paper else None,
                    [card(key if student.paper else None, marks[key.label]) for key in problem.keys],
                )
                for problem in (student.paper or report.paper).problems
            ]
            text = page.render(
                title=report.paper.title, student=student, sections=sections, solutions=solutions
            )
        yield text


def _solution(key: Key) -> Markup:
    if key.query is None or key.answer is None:
        return Markup()
    try:
        return fragment(explain(key.network, key.query, key.answer), heading=False, pictures=False)
    except Error as error:  # working that is too long to set out must not cost the class its marks
        return Markup('<p class="muted">{}</p>').format(error.diagnostics[0].message)


def _template(name: str) -> Template:
    shared = {"shown": shown, "status_name": status_name, "brief": brief, "tones": _TONES}
    return environment("grader.reports").get_template(name, globals=shared)
