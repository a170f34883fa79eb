"""Independence by the numbers: the joint probability beside the product of its parts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from ppl import limits
from ppl.explain.board import Board, Steps, event_of
from ppl.explain.document import Cell, Tabular, Text, equation, say
from ppl.explain.formula import (
    Formula,
    Numeral,
    Sign,
    applied,
    beside,
    count,
    decimal,
    minus,
    row,
    shortened,
    times,
)
from ppl.i18n import _
from ppl.model.answers import Truth
from ppl.model.events import And, Event, Evidence
from ppl.model.graph import active_path
from ppl.questions.conclusion import Worked
from ppl.questions.independence.question import Independent
from ppl.questions.probability.question import Probability

_CASES_TRIED = 200


@dataclass(frozen=True, slots=True)
class Case:
    left: Event
    right: Event
    evidence: Evidence
    condition: dict[int, int]
    first: Fraction
    second: Fraction
    both: Fraction


def side_symbol(board: Board, side: tuple[int, ...] | Event) -> Formula:
    return board.event(side) if isinstance(side, Event) else board.names(side)


def condition_symbols(board: Board, question: Independent) -> list[Formula]:
    each = [board.names(question.given)] if question.given else []
    return [*each, *board.given(question.evidence, spelled_out=True).pieces]


def independence(board: Board, question: Independent, answer: Truth) -> Steps:
    left, right = side_symbol(board, question.left), side_symbol(board, question.right)
    given = condition_symbols(board, question)
    yield say(_("They are independent if this holds in every case:"))
    joint, parts = applied("P", [left, right], given), [applied("P", [side], given) for side in (left, right)]
    yield equation(joint, beside(parts))
    cases = islice(_cases(board, question), limits.SOLUTION_ITEMS + 1 if answer.value else _CASES_TRIED)
    if not answer.value:
        if case := next((c for c in cases if c.both != c.first * c.second), None):
            yield from _counterexample(board, case)
        else:
            yield say(_("There are too many cases to list. It fails in at least one."))
        return
    shown = list(cases)
    if len(shown) > limits.SOLUTION_ITEMS:
        shown = shown[:4]
        yield say(_("It holds in every case. The first {count}:"), count=count(len(shown)))
    rows: list[tuple[Cell, ...]] = []
    for case in shown:
        label = board.event(And((case.left, case.right, event_of(case.condition))))
        product = equation(
            times([Numeral(case.first), Numeral(case.second)]), Numeral(case.first * case.second)
        )
        rows.append((label, Numeral(case.both), product))
    if rows:
        yield Tabular((_("Case"), joint, beside(parts)), tuple(rows))
    if _separated(board, question):
        yield say(_("The graph alone shows it too: no path between them is active."))


def _separated(board: Board, question: Independent) -> bool:
    left, right = question.left, question.right
    if isinstance(left, Event) or isinstance(right, Event) or question.evidence != Evidence():
        return False
    return not active_path(board.network, left, right, question.given)


def _cases(board: Board, question: Independent) -> Iterator[Case]:
    def events(side: tuple[int, ...] | Event) -> Iterator[Event]:
        if isinstance(side, Event):
            return iter([side])
        return map(event_of, board.assignments(side))

    for condition in islice(board.assignments(question.given), _CASES_TRIED):
        if condition and not board.value(Probability(event_of(condition), question.evidence)):
            continue
        evidence = question.evidence.plus(Evidence.of(condition))
        for left in events(question.left):
            first = board.value(Probability(left, evidence))
            for right in events(question.right):
                second, both = (board.value(Probability(e, evidence)) for e in (right, And((left, right))))
                yield Case(left, right, evidence, condition, first, second, both)


def _counterexample(board: Board, case: Case) -> Steps:
    given = board.given(case.evidence, spelled_out=True)
    left, right = board.event(case.left), board.event(case.right)
    joint, parts = given.posterior(left, right), beside([given.posterior(left), given.posterior(right)])
    product = case.first * case.second
    yield say(_("One case where it fails is enough:"))
    yield equation(joint, Numeral(case.both))
    yield equation(parts, times([Numeral(case.first), Numeral(case.second)]), Numeral(product))
    if abs(case.both - product) * 100 < product:  # the two may print alike
        yield equation(minus(joint, parts), Numeral(case.both - product))
    else:
        # Two simple fractions compare at a glance; a fraction and a decimal don't.
        write = Numeral if max(case.both.denominator, product.denominator) <= 100 else decimal
        inequality = row(write(case.both), Sign("≠", True), write(product))
        yield say(_("These differ: {inequality}."), inequality=inequality)


def _verdict(board: Board, question: Independent, holds: bool) -> Text:
    left, right = side_symbol(board, question.left), side_symbol(board, question.right)
    given = condition_symbols(board, question)
    if not given:
        yes, no = (
            _("Yes, {left} and {right} are independent."),
            _("No, {left} and {right} are not independent."),
        )
    else:
        yes = _("Yes, {left} and {right} are conditionally independent given {given}.")
        no = _("No, {left} and {right} are not conditionally independent given {given}.")
    return say(yes if holds else no, left=left, right=right, given=shortened(given))


WORKINGS = {Independent: Worked(independence, verdict=_verdict)}
