"""The last line of a solution: the question in symbols, and its answer."""

from __future__ import annotations

from collections.abc import Sequence

from ppl import limits
from ppl.explain.board import Board, Steps
from ppl.explain.candidates import best_states
from ppl.explain.decisions import utility_symbol
from ppl.explain.document import Conclusion, Tabular, Text, equation, say
from ppl.explain.formula import (
    Formula,
    Identifier,
    Listing,
    Numeral,
    Symbol,
    applied,
    arithmetic,
    count,
    enclosed,
    labelled,
    result,
    shortened,
)
from ppl.explain.independence import condition_symbols, side_symbol
from ppl.i18n import _
from ppl.model import questions as q
from ppl.model.answers import Answer
from ppl.model.events import Evidence


def symbol(board: Board, question: q.Question) -> Formula:
    """Of a question whose answer is a number."""
    given = board.given(getattr(question, "evidence", Evidence()), spelled_out=True).pieces
    match question:
        case q.Probability(event):
            return applied("P", [board.event(event)], given)
        case q.Score(event):
            return applied("score", [board.event(event)], given)
        case q.Expectation(term):
            return applied("E", [board.term(term)], given)
        case q.SampleWeight(sample):
            return applied("weight", [board.assigned(dict(sample))], given)
        case q.ExpectedUtility(decision, int(action), evidence):
            return utility_symbol(board, evidence, board.has(decision, action))
        case q.MaxUtility(evidence):
            return utility_symbol(board, evidence)
        case q.InformationValue(variables):
            return applied("VPI", [board.names(variables)], given)
        case q.Parameters(joint):
            return applied("parameters", [Symbol("joint")] if joint else [])
        case q.Calculation(formula):
            return arithmetic(formula, lambda leaf: symbol(board, leaf), limits.SOLUTION_ITEMS)
    raise TypeError(question)


def conclusion(board: Board, question: q.Question, answer: Answer) -> Steps:
    match question:
        case q.Posterior(variables, evidence):
            yield from _distribution(board, variables, evidence, answer)
        case q.Update(variables, pieces, evidence):
            for piece in pieces:
                evidence = evidence.plus(piece)
            yield from _distribution(board, variables, evidence, Answer("distribution", answer.value[-1]))
        case q.Marginals():
            yield from _marginals(answer)
        case q.MostProbable() | q.BestAction():
            yield from _assignment(board, answer)
        case q.ExpectedUtility(decision, None, evidence):
            values = [
                ([Identifier(action)], Numeral(value, "result")) for action, value in answer.value.items()
            ]
            name = utility_symbol(board, evidence, board.name(decision))
            yield Conclusion(equation(name, labelled(values[: limits.SOLUTION_ROWS])))
        case q.Independent(left, right):
            sides = side_symbol(board, left), side_symbol(board, right)
            yield Conclusion(_independent(*sides, condition_symbols(board, question), answer.value))
        case q.Separated():
            yield Conclusion(_separated(board, question, answer.value))
        case q.Blanket() | q.EliminationScope():
            names = [Identifier(name) for name in answer.value]
            listed = names if len(names) <= limits.SOLUTION_ROWS else [shortened(names)]
            yield Conclusion(Text((enclosed("{}", listed),)))
        case q.Parameters():
            yield Conclusion(Text((count(answer.value),)))
        case _:
            exactly, rounded = result(answer.value)
            yield Conclusion(equation(symbol(board, question), exactly if answer.exact else rounded, rounded))


def _distribution(board: Board, variables: Sequence[int], evidence: Evidence, answer: Answer) -> Steps:
    name = board.given(evidence, spelled_out=True).posterior(board.names(variables))
    entries = board.entries(variables, answer)
    if len(entries) <= limits.SOLUTION_ITEMS:
        shares = labelled((board.labels(variables, states), Numeral(p, "result")) for states, p in entries)
        yield Conclusion(equation(name, shares))
        return
    if len(entries) > limits.SOLUTION_ROWS:
        shown = limits.SOLUTION_ITEMS
        yield say(_("The {shown} most probable of {all} entries:"), shown=shown, all=count(len(entries)))
        entries = sorted(entries, key=lambda pair: -pair[1])[:shown]
    rows = tuple((*board.labels(variables, states), Numeral(p, "result")) for states, p in entries)
    yield Tabular((*map(board.name, variables), name), rows)
    yield Conclusion(say(_("See the table above.")))


def _marginals(answer: Answer) -> Steps:
    rows = []
    for name, shares in list(answer.value.items())[: limits.SOLUTION_ROWS]:
        states = list(shares)
        if len(states) > limits.SOLUTION_ITEMS:
            states = sorted(states, key=lambda state: -shares[state])[:3]
        entries = labelled(([Identifier(state)], Numeral(shares[state], "result")) for state in states)
        whole = len(states) == len(shares)
        rows.append(
            (Identifier(name), entries if whole else say(_("most probable: {states}"), states=entries))
        )
    if len(rows) < len(answer.value):
        yield say(_("The first {shown} of {all} variables:"), shown=len(rows), all=count(len(answer.value)))
    if rows:
        yield Tabular((_("Variable"), _("Distribution")), tuple(rows))
    yield Conclusion(say(_("See the table above.") if rows else _("Every variable is observed.")))


def _assignment(board: Board, answer: Answer) -> Steps:
    def spelled(assignment: dict[str, str]) -> Formula:
        states = best_states(board, assignment)
        whole = len(states) <= limits.SOLUTION_ROWS
        return Listing(tuple(board.mention(states, states))) if whole else board.assigned(states)

    for tie in answer.ties[:3]:
        yield say(_("Equally good: {states}."), states=spelled(tie))
    if len(answer.ties) > 3 or answer.more_ties:
        yield say(_("Still more are equally good."))
    yield Conclusion(
        Text((spelled(answer.value),)) if answer.value else say(_("Every variable is observed."))
    )


def _independent(left: Formula, right: Formula, given: Sequence[Formula], holds: bool) -> Text:
    if not given:
        yes, no = (
            _("Yes, {left} and {right} are independent."),
            _("No, {left} and {right} are not independent."),
        )
    else:
        yes = _("Yes, {left} and {right} are conditionally independent given {given}.")
        no = _("No, {left} and {right} are not conditionally independent given {given}.")
    return say(yes if holds else no, left=left, right=right, given=shortened(given))


def _separated(board: Board, question: q.Separated, holds: bool) -> Text:
    if not question.given:
        yes, no = (
            _("Yes, {left} and {right} are d-separated."),
            _("No, {left} and {right} are not d-separated."),
        )
    else:
        yes = _("Yes, {left} and {right} are d-separated given {given}.")
        no = _("No, {left} and {right} are not d-separated given {given}.")
    left, right, given = map(board.names, (question.left, question.right, question.given))
    return say(yes if holds else no, left=left, right=right, given=given)
