"""Evidence that arrives a piece at a time: each posterior is the next prior."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ppl import limits
from ppl.explain.board import Board, States, Steps, event_of, plain_states
from ppl.explain.document import Cell, Tabular, equation, heading, say
from ppl.explain.features import feature_likelihoods
from ppl.explain.formula import (
    Formula,
    Numeral,
    Over,
    Ratio,
    applied,
    beside,
    count,
    plus,
    result,
    shortened,
    times,
)
from ppl.explain.tables import can_read_off, sources
from ppl.i18n import _
from ppl.model.answers import Tables
from ppl.model.events import And, Evidence, variables_of
from ppl.model.graph import active_path
from ppl.questions.probability.bayes import Hypothesis, hypothesis_table
from ppl.questions.probability.posteriors import on_the_way
from ppl.questions.probability.question import Posterior, Score, Update

_STEPS_IN_FULL = 6
_MOST_COLUMNS = 6


def update(board: Board, question: Update, answer: Tables) -> Steps:
    variables, pieces = question.variables, question.pieces
    yield say(_("Take the evidence a piece at a time. Each posterior is the prior for the next piece."))
    if board.cells(variables) > limits.SOLUTION_ITEMS:
        return
    steps = [table.items() for table in answer.tables]
    names = [shortened(board.given(piece, spelled_out=True).pieces) for piece in pieces]
    before = question.evidence
    if not can_read_off(board, variables, before) and (
        blocks := on_the_way(board, Posterior(variables, before))
    ):
        yield heading(_("The prior"))
        yield from blocks
    for number, piece in enumerate(pieces[:_STEPS_IN_FULL], 1):
        yield heading(_("Step {number}: {evidence}"), number=number, evidence=names[number - 1])
        if piece.interventions:
            yield say(_("An intervention changes the model, so the distribution is worked out anew."))
        else:
            yield from bayes_step(board, steps[number - 1], before, piece)
        before = before.plus(piece)
    if board.cells(variables) > _MOST_COLUMNS:
        return
    yield heading(_("All the steps"))
    labels: list[Cell] = [_("at first"), *names]
    rows = [
        (label, *(Numeral(p, "result") for _s, p in step)) for label, step in zip(labels, steps, strict=True)
    ]
    if len(rows) > limits.SOLUTION_ROWS:
        yield say(_("The first and last of {count} steps:"), count=count(len(pieces)))
        rows = [*rows[:_STEPS_IN_FULL], ("…",) * len(rows[0]), *rows[-_STEPS_IN_FULL:]]
    yield Tabular((_("Evidence"), *(board.assigned(states) for states, _p in steps[0])), tuple(rows))


def bayes_step(
    board: Board, priors: Sequence[tuple[States, Fraction]], before: Evidence, piece: Evidence
) -> Steps:
    """From the distribution given `before` to that given `piece` as well."""
    hypotheses = [
        Hypothesis(states, p, _likelihood(board, states, before, piece)) for states, p in priors if p
    ]
    new = board.given(piece, spelled_out=True).pieces
    old = board.given(before, spelled_out=True).pieces
    names, total_symbol = board.names(hypotheses[0].states), applied("P", new, old)
    if old and _is_screened(board, hypotheses[0].states, before, piece):
        yield say(
            _("Given {variables}, the earlier evidence says nothing more about {evidence}."),
            variables=names,
            evidence=shortened(new),
        )
        before = Evidence()
    yield from _likelihoods(board, hypotheses, before, piece)
    bearing = board.given(before, spelled_out=True).pieces

    def product(hypothesis: Formula) -> Formula:
        return beside([applied("P", new, (hypothesis, *bearing)), applied("P", [hypothesis], old)])

    if len(hypotheses) != 2:
        yield equation(applied("P", [names], old + new), Ratio(product(names), total_symbol))
        numbers = [Numeral(hypothesis.prior) for hypothesis in hypotheses]
        yield from hypothesis_table(board, hypotheses, numbers, total_symbol, ())
        return
    first = hypotheses[0]
    if len(first.states) == 1 and board.variables[min(first.states)].true_state == 1:
        first = hypotheses[1]
    name, total = board.assigned(first.states), hypotheses[0].product + hypotheses[1].product
    terms = [times([Numeral(h.likelihood), Numeral(h.prior)]) for h in hypotheses]
    yield equation(total_symbol, Over("Σ", names, product(names)), plus(terms), Numeral(total))
    yield equation(
        applied("P", [name], old + new),
        Ratio(product(name), total_symbol),
        Ratio(terms[hypotheses.index(first)], Numeral(total)),
        *result(first.product / total),
    )


def _is_screened(board: Board, hypothesis: States, before: Evidence, piece: Evidence) -> bool:
    """Whether the hypothesis d-separates the new evidence from the old."""
    old, new = (
        {*variables_of(And(part.events)), *(soft.variable for soft in part.likelihoods)}.difference(
            hypothesis
        )
        for part in (before, piece)
    )
    chosen = before.interventions or board.network.decisions
    return not chosen and not active_path(board.network, tuple(old), tuple(new), tuple(hypothesis))


def _likelihoods(board: Board, hypotheses: Sequence[Hypothesis], before: Evidence, piece: Evidence) -> Steps:
    """Where they come from, unless the model states them."""
    seen, variables = plain_states(piece.events), hypotheses[0].states
    if piece.likelihoods:
        if len(variables) == 1:
            own = [soft for soft in piece.likelihoods if soft.variable in variables]
            yield from feature_likelihoods(board, own, [h.states[min(variables)] for h in hypotheses])
        return
    conditions = [before.plus(Evidence.of(hypothesis.states)) for hypothesis in hypotheses]
    if seen and can_read_off(board, list(seen), conditions[0]):
        known = [{**condition.observed(), **seen} for condition in conditions]
        yield from sources(board, [(variable, states) for variable in seen for states in known])
    elif not board.network.joints:
        yield say(_("The model does not state these likelihoods. Each is a question of its own:"))
        for condition, hypothesis in zip(conditions, hypotheses, strict=True):
            symbol = board.given(condition, spelled_out=True).posterior(board.event(And(piece.events)))
            yield equation(symbol, Numeral(hypothesis.likelihood))


def _likelihood(board: Board, states: States, before: Evidence, piece: Evidence) -> Fraction:
    """P(piece | states, before), by way of scores so that soft evidence has one too."""
    event = event_of(states)
    return board.value(Score(event, before.plus(piece))) / board.value(Score(event, before))
