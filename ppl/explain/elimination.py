"""Variable elimination: each factor, each product and each sum (or maximum)."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ppl import limits
from ppl.explain.board import States, Steps
from ppl.explain.document import Tabular, equation, heading, say
from ppl.explain.enumeration import Symbolise
from ppl.explain.formula import (
    Formula,
    Indexed,
    Numeral,
    Over,
    applied,
    beside,
    count,
    enclosed,
    labelled,
    maximum,
    plus,
    shortened,
    times,
)
from ppl.explain.run import Run, ShownFactor, largest_factor
from ppl.i18n import _
from ppl.inference.working import Elimination
from ppl.model.table import Table

_MOST_FACTORS = 24


def can_eliminate(run: Run) -> bool:
    """A long elimination is only for those who ask for it."""
    return len(run.pieces) <= (limits.SOLUTION_ITEMS if run.board.method_is_free else _MOST_FACTORS)


def is_short(run: Run) -> bool:
    """Whether every table of the run can be written out."""
    steps, board = run.working.eliminations, run.board
    most = limits.SOLUTION_NUMBERS * (1 if board.method_is_free else 5)
    tables = [step.result for step in steps] + [piece.given.table for piece in run.pieces]
    return (
        sum(len(step.product.cells) * len(step.factors) for step in steps) <= most
        and all(len(table.cells) <= 2 * limits.SOLUTION_ROWS for table in tables)
        and all(board.cells(step.variables) <= limits.SOLUTION_ROWS for step in steps)
    )


class _Factors:
    """The run's factors, numbered in the order in which the reader meets them."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.pieces = {piece.number: piece for piece in run.pieces}
        self.steps = dict(enumerate(run.working.eliminations, len(run.pieces)))
        self.shown = {number: place for place, number in enumerate([*self.pieces, *self.steps], 1)}

    def table(self, number: int) -> Table[Fraction]:
        return self.pieces[number].given.table if number in self.pieces else self.steps[number].result

    def name(self, number: int) -> Formula:
        letter, scope = Indexed("f", self.shown[number]), self.table(number).scope
        return applied(letter, [self.run.board.names(scope)]) if scope else letter

    def joined(self, step: Elimination) -> list[int]:
        return sorted(step.factors, key=self.shown.__getitem__)

    def product(self, step: Elimination, states: States) -> Formula:
        run = self.run
        return times(
            run.number(self.pieces[n], states) if n in self.pieces else Numeral(self.table(n).at(states))
            for n in self.joined(step)
        )

    def over(self, step: Elimination, factors: Sequence[Formula]) -> Formula:
        if not step.variables:
            return beside(factors)
        return Over("max" if step.maximise else "Σ", self.run.board.names(step.variables), beside(factors))

    def nested(self, number: int) -> Formula:
        """The factor in terms of the model's tables, with each sum as far in as it goes."""
        if number in self.pieces:
            return self.run.symbol(self.pieces[number], {})
        *early, last = map(self.nested, self.joined(self.steps[number]))
        closed = [enclosed("[]", [part]) if isinstance(part, Over) else part for part in early]
        return self.over(self.steps[number], [*closed, last])


def eliminations(run: Run, symbol: Symbolise) -> Steps:
    board, factors = run.board, _Factors(run)
    *steps, last = factors.steps
    if factors.steps[last].variables or len(factors.steps[last].factors) > 1 or not steps:
        steps.append(last)
    yield say(_("Eliminate the variables in the order {order}."), order=board.names(run.working.order))
    if len(run.pieces) <= limits.SOLUTION_ITEMS:
        yield equation(symbol({}), factors.nested(last))
    if not is_short(run):
        yield from _plan(factors, steps)
        return
    yield heading(_("The factors"))
    if run.working.observed:
        yield say(_("Each table keeps only the entries that agree with the evidence."))
    for piece in run.pieces:
        yield from _first_factor(run, piece, factors.name(piece.number))
    for number in steps:
        yield from _step(factors, number, symbol({}) if number == steps[-1] else None)
    yield largest_factor(run)


def _first_factor(run: Run, piece: ShownFactor, name: Formula) -> Steps:
    board, scope, symbol = run.board, piece.given.table.scope, run.symbol(piece, {})
    if not scope:
        yield equation(name, symbol, run.number(piece, {}))
    elif len(scope) == 1 and board.cells(scope) <= limits.SOLUTION_ITEMS:
        cells = [
            (board.labels(scope, states), run.number(piece, states)) for states in board.assignments(scope)
        ]
        yield equation(name, symbol, labelled(cells))
    else:
        yield equation(name, symbol)
        yield board.grid(scope, name, lambda states: run.number(piece, states))


def _step(factors: _Factors, number: int, meaning: Formula | None) -> Steps:
    run, step = factors.run, factors.steps[number]
    board, scope = run.board, step.result.scope
    if not step.variables:
        yield heading(_("Multiply what is left"))
    elif step.maximise:
        yield heading(_("Maximise over {variables}"), variables=board.names(step.variables))
    else:
        yield heading(_("Sum out {variables}"), variables=board.names(step.variables))
    name = meaning or factors.name(number)
    symbols = factors.over(step, list(map(factors.name, factors.joined(step))))
    combine = maximum if step.maximise else plus
    rows = []
    for states in board.assignments(scope):
        cases = [{**states, **rest} for rest in board.assignments(step.variables)]
        best = max(cases, key=lambda case: step.product.at(case))
        sides = (
            combine(factors.product(step, case) for case in cases),
            combine(Numeral(step.product.at(case)) for case in cases),
            Numeral(step.result.at(states)),
        )
        choice = [shortened(board.mention(step.variables, best))] if step.maximise else []
        if not scope:
            yield equation(name, symbols, *sides)
            if choice:
                yield say(_("The maximum is at {states}."), states=choice[0])
            return
        rows.append((*board.labels(scope, states), equation(*sides), *choice))
    yield equation(name, symbols)
    yield Tabular((*map(board.name, scope), name, *([_("Best")] if step.maximise else [])), tuple(rows))


def _plan(factors: _Factors, steps: Sequence[int]) -> Steps:
    """The steps without their numbers."""
    run = factors.run
    yield say(_("The tables are too long to write out. These are the steps."))
    rows = []
    for number in steps:
        step = factors.steps[number]
        names = [
            run.symbol(factors.pieces[n], {}) if n in factors.pieces else factors.name(n)
            for n in factors.joined(step)
        ]
        rows.append(
            (equation(factors.name(number), factors.over(step, names)), count(len(step.product.cells)))
        )
    yield Tabular((_("Step"), _("Entries")), tuple(rows))
    yield largest_factor(run)
