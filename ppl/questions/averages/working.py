"""Expectations, and the weight of a sample."""

from __future__ import annotations

from fractions import Fraction

from ppl import limits
from ppl.explain.board import Board, Steps
from ppl.explain.document import Tabular, equation, say
from ppl.explain.formula import (
    Formula,
    Numeral,
    Over,
    Sign,
    Symbol,
    applied,
    arithmetic,
    beside,
    plus,
    result,
    row,
    times,
)
from ppl.explain.tables import entry, family_of, stated
from ppl.i18n import _
from ppl.model.answers import Scalar
from ppl.model.arithmetic import Arithmetic
from ppl.model.events import Evidence, Term, ValueOf, value_of, variables_of
from ppl.questions.averages.question import Expectation, SampleWeight
from ppl.questions.conclusion import Worked
from ppl.questions.probability.posteriors import on_the_way
from ppl.questions.probability.question import Posterior

_FEW_VALUES = 6


def expectation(board: Board, question: Expectation, answer: Scalar) -> Steps:
    term, evidence = question.term, question.evidence
    given, variables = board.given(evidence, spelled_out=True), variables_of(term)
    name = _mean_symbol(board, question)
    if not variables:
        return
    if isinstance(term, Arithmetic) and all(sign in "+-" for sign, _part in term.rest):
        yield from _linear(board, question, term, answer.value)
        return
    chances: dict[Fraction, Fraction] = {}
    if board.cells(variables) <= limits.SOLUTION_SEARCH:
        table = board.solve(Posterior(variables, evidence))
        for states, p in table.table.items():
            if p:
                value = value_of(term, board.variables, states)
                chances[value] = chances.get(value, Fraction(0)) + p
        is_prior = evidence == Evidence() and not board.network.parents[variables[0]]
        if isinstance(term, ValueOf) and board.cells(variables) <= _FEW_VALUES and not is_prior:
            yield from on_the_way(board, Posterior(variables, evidence))
    x = Symbol("x")
    chance = given.posterior(row(board.term(term), Sign("=", spaced=not isinstance(term, ValueOf)), x))
    yield say(_("Weigh each possible value by its probability, and add up."))
    formula = Over("Σ", x, beside([x, chance]))
    if not 0 < len(chances) <= limits.SOLUTION_ROWS:
        yield equation(name, formula, *result(answer.value))
        return
    pairs = sorted(chances.items())
    yield Tabular((x, chance), tuple((Numeral(value), Numeral(p)) for value, p in pairs))
    numbers = plus(times([Numeral(value), Numeral(p)]) for value, p in pairs)
    yield equation(name, formula, numbers, *result(answer.value))


def _linear(board: Board, question: Expectation, term: Arithmetic, value: Fraction) -> Steps:
    parts = [term.first, *(part for _sign, part in term.rest)]
    yield say(_("The expectation of a sum is the sum of the expectations."))
    if len(parts) > limits.SOLUTION_ITEMS:
        return
    questions = {part: Expectation(part, question.evidence) for part in parts if variables_of(part)}
    answers = {part: board.solve(own) for part, own in questions.items()}
    if len(questions) <= 3:
        for part, own in questions.items():
            yield from expectation(board, own, answers[part])

    def leaf(part: Term) -> Fraction | Expectation:
        return questions.get(part) or value_of(part, board.variables, {})

    outer = Arithmetic(leaf(term.first), tuple((sign, leaf(part)) for sign, part in term.rest))
    yield equation(
        _mean_symbol(board, question),
        arithmetic(outer, lambda own: _mean_symbol(board, own), len(parts)),
        arithmetic(outer, lambda own: Numeral(answers[own.term].value), len(parts)),
        *result(value),
    )


def sample_weight(board: Board, question: SampleWeight, answer: Scalar) -> Steps:
    evidence = question.evidence
    states = {**dict(question.sample), **evidence.observed()}
    fixed = {*dict(evidence.interventions), *board.network.decisions}
    weighted = sorted(set(evidence.observed()) - fixed)
    yield say(
        _(
            "Likelihood weighting fixes the evidence and samples the rest. The weight is the product, "
            "over the observed variables, of each one's probability given its parents in the sample."
        )
    )
    if len(weighted) <= limits.SOLUTION_ITEMS:
        yield equation(
            Symbol("w"),
            beside(board.conditional(family_of(board, variable), states) for variable in weighted),
            times(entry(board, variable, states, stated(board, variable, states)) for variable in weighted),
            *result(answer.value),
        )


def _mean_symbol(board: Board, question: Expectation) -> Formula:
    return applied("E", [board.term(question.term)], board.given(question.evidence, spelled_out=True).pieces)


def _weight_symbol(board: Board, question: SampleWeight) -> Formula:
    given = board.given(question.evidence, spelled_out=True)
    return applied("weight", [board.assigned(dict(question.sample))], given.pieces)


WORKINGS = {
    Expectation: Worked(expectation, _mean_symbol),
    SampleWeight: Worked(sample_weight, _weight_symbol),
}
