"""The chain rule, and sums over hidden variables written out term by term."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ppl import limits
from ppl.explain.board import States, Steps
from ppl.explain.document import Cell, Tabular, equation, say
from ppl.explain.formula import Formula, Numeral, Over, beside, plus, times
from ppl.explain.run import Run
from ppl.i18n import _

Symbolise = Callable[[States], Formula]

_NUMBERS_IN_A_LINE = 12
_MOST_TERMS = 64


def can_multiply(run: Run, wanted: Sequence[States]) -> bool:
    if len(run.pieces) <= limits.SOLUTION_ITEMS:
        return len(wanted) <= limits.SOLUTION_ROWS
    return len(run.pieces) <= limits.SOLUTION_ROWS and len(wanted) <= 4


def products(run: Run, wanted: Sequence[States], symbol: Symbolise) -> Steps:
    """With no hidden variable, each probability is one product."""
    board, pieces, targets = run.board, run.pieces, run.working.targets
    rows: tuple[tuple[Cell, ...], ...]
    if board.network.potentials:
        yield say(_("Multiply the factors."))
    elif len(pieces) > 1:
        yield say(_("By the chain rule, multiply each variable's probability given its parents."))
    if len(pieces) > limits.SOLUTION_ITEMS:
        head = (_("Factor"), *(board.assigned(states) if states else _("Value") for states in wanted))
        rows = tuple((run.symbol(p, {}), *(run.number(p, states) for states in wanted)) for p in pieces)
        yield Tabular(head, rows, (_("Product"), *(Numeral(run.weight(states)) for states in wanted)))
    elif len(wanted) == 1:
        (states,) = wanted
        symbols = beside(run.symbol(piece, states) for piece in pieces)
        yield equation(symbol(states), symbols, _product(run, states), Numeral(run.weight(states)))
    else:
        yield equation(symbol({}), beside(run.symbol(piece, {}) for piece in pieces))
        rows = tuple(
            (*board.labels(targets, states), equation(_product(run, states), Numeral(run.weight(states))))
            for states in wanted
        )
        yield Tabular((*map(board.name, targets), symbol({})), rows)


def _product(run: Run, states: States) -> Formula:
    return times(run.number(piece, states) for piece in run.pieces)


def can_sum(run: Run) -> bool:
    cells = run.working.eliminations[0].product.cells
    return len(run.pieces) <= limits.SOLUTION_ITEMS and sum(map(bool, cells)) <= _MOST_TERMS


def sums(run: Run, wanted: Sequence[States], symbol: Symbolise) -> Steps:
    board, hidden = run.board, run.hidden
    if len(hidden) == 1 and len(run.pieces) == 2 and all(piece.child is not None for piece in run.pieces):
        run = replace(run, pieces=run.pieces[::-1])  # as on the board: the likelihood, then the prior
        sentence = _("By the law of total probability, add up over the states of {variables}.")
    else:
        sentence = _("Multiply the factors, and add up over the states of what is hidden: {variables}.")
    yield say(sentence, variables=board.names(hidden))
    shared = wanted[0] if len(wanted) == 1 else {}
    formula = Over("Σ", board.names(hidden), beside(run.symbol(piece, shared) for piece in run.pieces))
    joined = run.working.eliminations[0].product
    size = board.cells(hidden) * len(run.pieces)
    sparse = size > _NUMBERS_IN_A_LINE and 0 in joined.cells
    if sparse:
        yield say(_("Terms that are 0 are left out."))
    if len(wanted) > 1 or size > _NUMBERS_IN_A_LINE:
        yield equation(symbol(shared), formula)
    for states in wanted:
        cases = [{**states, **rest} for rest in board.assignments(hidden)]
        cases = [case for case in cases if not sparse or joined.at(case)]
        terms = [Numeral(joined.at(case)) for case in cases]
        total = Numeral(run.weight(states))
        if size <= _NUMBERS_IN_A_LINE:
            opening = [formula] if len(wanted) == 1 else []
            yield equation(
                symbol(states), *opening, plus(_product(run, c) for c in cases), plus(terms), total
            )
            continue
        if cases:
            head = (
                _("Product") if not states else say(_("Product for {states}"), states=board.assigned(states))
            )
            rows = zip(cases, terms, strict=True)
            yield Tabular(
                (*map(board.name, hidden), head),
                tuple((*board.labels(hidden, c), equation(_product(run, c), term)) for c, term in rows),
            )
        yield equation(symbol(states), plus(terms), total)
