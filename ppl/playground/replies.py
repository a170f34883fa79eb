"""What the page asks for, as JSON. This runs in the sandbox, which keeps the last model compiled."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ppl import limits
from ppl.diagnostics import Diagnostic, Error
from ppl.i18n import _
from ppl.inference import Options
from ppl.model.answers import Answer, Scalar
from ppl.model.events import Evidence
from ppl.model.names import listing
from ppl.model.notation import spell_evidence, spell_name
from ppl.playground.documents import Access, compile_text
from ppl.program import Program
from ppl.questions.probability.question import Posterior
from ppl.questions.query import Query
from ppl.questions.solution import explain
from ppl.render import html, pictures, results
from ppl.render.decimals import local_number
from ppl.render.pages import environment

Reply = dict[str, Any]

# Work that could not end in time is refused at once, which keeps the worker and the picture.
_OPTIONS = Options(max_memory=limits.REQUEST_MEMORY // 2, max_work=limits.REQUEST_SECONDS * 10**9)
_ROWS = 200  # of one answer

_program = lru_cache(maxsize=1)(compile_text)


@dataclass(frozen=True, slots=True)
class PageState:
    """The state of the page."""

    text: str
    evidence: dict[str, str]  # as clicked
    target: str | None  # the variable whose posterior is asked for, beside the model's own queries
    label: str | None  # of the query to be explained; None for the target


def answers(ask: PageState, access: Access) -> Reply:
    """The problems in the text and, if it is a model, its variables and the answers to its queries."""
    _program.cache_clear()  # an imported file, or the language, may have changed
    program = _program(ask.text, access)
    problems, cards = list(program.diagnostics), []
    for query in program.queries:
        try:
            found = query.answer(program.network, _OPTIONS)
        except Error as error:
            problems += error.diagnostics
        else:
            problems += filter(None, [query.check(found)])
            cards.append(_card(query, found))
    return {"variables": program.network.variables, "cards": cards, **reply_of(problems)}


def picture(ask: PageState, access: Access) -> Reply:
    """The network under the clicked evidence, and the target's posterior."""
    program = _program(ask.text, access)
    network, clicked = program.network, _clicked(ask, program)
    evidence = program.observed.plus(clicked)
    reply: Reply = {"evidence": list(pictures.observed_names(network, clicked).items())}
    problems = []
    if stated := spell_evidence(program.observed, network.variables):
        message = _("the model's text observes {evidence}; edit its observe lines to change that")
        problems.append(Diagnostic("observed", message.format(evidence=listing(stated)), severity="note"))
    try:
        marginals = pictures.posteriors(network, evidence, _OPTIONS)
    except Error as error:
        # The states stay in the picture, so that impossible evidence can be clicked away.
        marginals = {variable.name: {} for variable in network.variables}
        problems += error.diagnostics
    try:
        reply["svg"] = pictures.network_svg(network, marginals, pictures.observed_names(network, evidence))
    except Error as error:
        problems += error.diagnostics
    if query := _target_query(ask, program):
        try:
            reply["card"] = _card(query, query.answer(network, _OPTIONS))
        except Error as error:
            problems += error.diagnostics
    return reply | reply_of(dict.fromkeys(problems))


def solution(ask: PageState, access: Access) -> Reply:
    program = _program(ask.text, access)
    if not (query := _chosen_query(ask, program)):
        return reply_of([])
    document = explain(program.network, query, query.answer(program.network, _OPTIONS), _OPTIONS)
    return {"html": str(html.fragment(document, heading=False, pictures=False)), **reply_of([])}


def reply_of(diagnostics: Iterable[Diagnostic]) -> Reply:
    return {"diagnostics": [diagnostic.to_json() | _place(diagnostic) for diagnostic in diagnostics]}


def _place(diagnostic: Diagnostic) -> dict[str, int]:
    """Where to underline, if it is in the editor's text. JavaScript counts an emoji as two characters."""
    span = diagnostic.span
    if not span or span.source.name:
        return {}
    start, end = (len(span.source.text[:at].encode("utf-16-le")) // 2 for at in (span.start, span.end))
    return {"start": start, "end": end}


def _clicked(ask: PageState, program: Program) -> Evidence:
    """Without clicks on what an edit has since removed, or on a variable that the text itself observes."""
    network, fixed, observed = program.network, program.observed.observed(), {}
    for name, state in ask.evidence.items():
        index = network.index.get(name)
        if index is not None and index not in fixed and state in network.variables[index].states:
            observed[index] = network.variables[index].states.index(state)
    return Evidence.of(observed)


def _target_query(ask: PageState, program: Program) -> Query | None:
    network = program.network
    if ask.target is None or ask.target not in network.index:
        return None
    evidence = program.observed.plus(_clicked(ask, program))
    given = ", ".join(spell_evidence(evidence, network.variables))
    text = spell_name(ask.target) + (f" | {given}" if given else "")
    return Query("", text, Posterior((network.index[ask.target],), evidence))


def _chosen_query(ask: PageState, program: Program) -> Query | None:
    if ask.label is None:
        return _target_query(ask, program)
    return next((query for query in program.queries if query.label == ask.label), None)


def _card(query: Query, found: Answer) -> Reply:
    rows = [
        (title, states, local_number(number), None if share is None else f"{share:.4f}")
        for title, states, number, share in results.table_rows(found)
    ]
    lines = [] if rows else results.answer_lines(found)
    if isinstance(found, Scalar):
        lines = list(map(local_number, lines))
    template = environment("ppl.playground").get_template("answer.html")
    body = template.render(rows=rows[:_ROWS], lines=lines[:_ROWS], hidden=len(rows or lines) - _ROWS)
    return {"label": query.label, "query": query.text, "html": body}
