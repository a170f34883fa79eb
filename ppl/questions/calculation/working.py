"""Each part worked out, and then the numbers put in."""

from __future__ import annotations

from dataclasses import replace

from ppl import limits
from ppl.explain.board import Board, Steps
from ppl.explain.document import Heading, Text, equation, say
from ppl.explain.formula import Formula, Numeral, arithmetic, result
from ppl.i18n import _
from ppl.model.answers import Scalar
from ppl.model.arithmetic import Arithmetic, leaves
from ppl.questions.base import NumberQuestion
from ppl.questions.calculation.question import Calculation
from ppl.questions.conclusion import Worked
from ppl.questions.solution import steps_of, working_of

_PARTS_IN_FULL = 4


def _calculation(board: Board, question: Calculation, answer: Scalar) -> Steps:
    formula = question.formula
    parts = {part: board.solve(part) for part in leaves(formula)}
    for part, own in list(parts.items())[: limits.SOLUTION_ITEMS]:
        if len(parts) <= _PARTS_IN_FULL:
            yield Heading(Text((_part_symbol(board, part),)))
            yield from steps_of(replace(board, nested=True), part, own)
        else:
            yield equation(_part_symbol(board, part), Numeral(own.value))
    if parts and _length(formula) <= limits.SOLUTION_ITEMS:
        yield Heading(say(_("Put the numbers in")))
        numbers = arithmetic(formula, lambda part: Numeral(parts[part].value), limits.SOLUTION_ITEMS)
        yield equation(_symbol(board, question), numbers, *result(answer.value))


def _length(item: object) -> int:
    """Of the longest chain of operations."""
    if not isinstance(item, Arithmetic):
        return 0
    return max(len(item.rest), _length(item.first), *(_length(part) for _operator, part in item.rest))


def _symbol(board: Board, question: Calculation) -> Formula:
    return arithmetic(question.formula, lambda part: _part_symbol(board, part), limits.SOLUTION_ITEMS)


def _part_symbol(board: Board, part: NumberQuestion) -> Formula:
    symbol = working_of(part).symbol
    assert symbol
    return symbol(board, part)


WORKINGS = {Calculation: Worked(_calculation, _symbol)}
