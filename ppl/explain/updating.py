"""Evidence that arrives a piece at a time: each posterior is the next prior."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ppl import limits
from ppl.explain.bayes import Hypothesis, hypothesis_table
from ppl.explain.board import Board, States, Steps, event_of
from ppl.explain.document import Cell, Table, equation, heading, say
from ppl.explain.formula import Number, Over, Ratio, applied, beside, count, plus, result, shortened, times
from ppl.i18n import _
from ppl.model.answers import Answer
from ppl.model.events import Evidence
from ppl.model.questions import Score, Update

_STEPS_IN_FULL = 6
_MOST_COLUMNS = 6


def update(board: Board, question: Update, answer: Answer) -> Steps:
    variables, pieces = question.variables, question.pieces
    yield say(_("Take the evidence a piece at a time. Each posterior is the prior for the next piece."))
    if board.cells(variables) > limits.SOLUTION_ITEMS:
        return
    steps = [board.entries(variables, Answer("distribution", step)) for step in answer.value]
    names = [shortened(board.given(piece, spelled_out=True).pieces) for piece in pieces]
    before = question.evidence
    for number, piece in enumerate(pieces[:_STEPS_IN_FULL], 1):
        yield heading(_("Step {number}: {evidence}"), number=number, evidence=names[number - 1])
        if piece.interventions:
            yield say(_("An intervention changes the model, so the distribution is worked out anew."))
        else:
            yield from _step(board, steps[number - 1], before, piece)
        before = before.plus(piece)
    if board.cells(variables) > _MOST_COLUMNS:
        return
    yield heading(_("All the steps"))
    labels: list[Cell] = [_("at first"), *names]
    rows = [
        (label, *(Number(p, "result") for _s, p in step)) for label, step in zip(labels, steps, strict=True)
    ]
    if len(rows) > limits.SOLUTION_ROWS:
        yield say(_("The first and last of {count} steps:"), count=count(len(pieces)))
        rows = [*rows[:_STEPS_IN_FULL], ("…",) * len(rows[0]), *rows[-_STEPS_IN_FULL:]]
    yield Table((_("Evidence"), *(board.assigned(states) for states, _p in steps[0])), tuple(rows))


def _step(
    board: Board, priors: Sequence[tuple[States, Fraction]], before: Evidence, piece: Evidence
) -> Steps:
    hypotheses = [
        Hypothesis(states, p, _likelihood(board, states, before, piece)) for states, p in priors if p
    ]
    new = board.given(piece, spelled_out=True).pieces
    old = board.given(before, spelled_out=True).pieces
    total_symbol = applied("P", new, old)
    if len(hypotheses) != 2:
        numbers = [Number(hypothesis.prior) for hypothesis in hypotheses]
        yield from hypothesis_table(board, hypotheses, numbers, total_symbol, ())
        return
    first = hypotheses[0]
    if len(first.states) == 1 and board.variables[min(first.states)].true_state == 1:
        first = hypotheses[1]
    name, total = board.assigned(first.states), hypotheses[0].product + hypotheses[1].product
    terms = [times([Number(h.likelihood), Number(h.prior)]) for h in hypotheses]
    names = board.names(first.states)
    formula = Over("Σ", names, beside([applied("P", new, (names, *old)), applied("P", [names], old)]))
    yield equation(total_symbol, formula, plus(terms), Number(total))
    yield equation(
        applied("P", [name], old + new),
        Ratio(beside([applied("P", new, (name, *old)), applied("P", [name], old)]), total_symbol),
        Ratio(terms[hypotheses.index(first)], Number(total)),
        *result(first.product / total),
    )


def _likelihood(board: Board, states: States, before: Evidence, piece: Evidence) -> Fraction:
    """P(piece | states, before), by way of scores so that soft evidence has one too."""
    event = event_of(states)
    return board.value(Score(event, before.plus(piece))) / board.value(Score(event, before))
