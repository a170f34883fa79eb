"""The balance equations, their solution, and the step that leaves it unchanged."""

from __future__ import annotations

from collections.abc import Sequence

from ppl.explain.board import Board, Steps
from ppl.explain.document import equation, say
from ppl.explain.formula import ONE, PI, Formula, Numeral, Ratio, applied, count, plus, result, times
from ppl.i18n import _
from ppl.model.answers import Tables
from ppl.questions.chains.question import Stationary
from ppl.questions.conclusion import Worked

_STATES_IN_FULL = 6


def _stationary(board: Board, question: Stationary, answer: Tables) -> Steps:
    family, rows, shares = question.members[:2], question.transitions(board.network), answer.table.cells
    states = range(len(rows))
    yield say(_("A distribution {pi} is stationary if one more step leaves it as it is."), pi=PI)
    if len(rows) > _STATES_IN_FULL:
        yield say(_("That gives one linear equation for each of the {count} states."), count=count(len(rows)))
        return
    before, after = family
    step = board.conditional(family, {})
    yield say(_("Each step follows {table}:"), table=step)
    places = [board.variables[after].states.index(state) for state in board.variables[before].states]
    yield board.grid(family, step, lambda own: Numeral(rows[places[own[before]]][own[after]]))
    unknowns = [applied(PI, [board.state(after, state)]) for state in states]

    def inflow(state: int, weights: Sequence[Formula]) -> Formula:
        return plus(times([Numeral(rows[s][state]), weights[s]]) for s in states if rows[s][state])

    yield say(_("Each state's probability is what flows into it, and they all add up to 1:"))
    yield from (equation(unknowns[state], inflow(state, unknowns)) for state in states)
    yield equation(plus(unknowns), ONE)
    if len(rows) == 2:
        yield say(_("With two states, each one's share is the chance of entering it, normalised:"))
        entering = [Numeral(rows[1][0]), Numeral(rows[0][1])]
        solved: list[Formula] = [Ratio(entering[state], plus(entering)) for state in states]
    else:
        yield say(_("Solve these together. Putting the solution back in confirms it:"))
        solved = [inflow(state, list(map(Numeral, shares))) for state in states]
    yield from (equation(unknowns[state], solved[state], *result(shares[state])) for state in states)


def _symbol(_board: Board, _question: Stationary) -> Formula:
    return PI


WORKINGS = {Stationary: Worked(_stationary, _symbol)}
