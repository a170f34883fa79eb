"""From a query to its document."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ppl import limits
from ppl.diagnostics import LimitError, QueryError
from ppl.explain import (
    averages,
    candidates,
    decisions,
    independence,
    marginals,
    probability,
    structure,
    updating,
)
from ppl.explain.board import Board, Steps
from ppl.explain.conclusion import conclusion, symbol
from ppl.explain.document import Block, Document, Heading, Picture, Text, equation, say
from ppl.explain.formula import Numeral, arithmetic, result
from ppl.i18n import _, current_language
from ppl.inference.options import DEFAULT, Options
from ppl.model import questions as q
from ppl.model.answers import Answer, Query
from ppl.model.arithmetic import Arithmetic, leaves
from ppl.model.events import Evidence
from ppl.model.network import Network

_PARTS_IN_FULL = 4


def explain(network: Network, query: Query, answer: Answer, options: Options = DEFAULT) -> Document:
    """The worked solution of a query that has been answered, in the current language."""
    board = Board(network, options.for_query(query), network.variables)
    question = query.question
    blocks = [*_working(board, question, answer), *conclusion(board, question, answer)]
    if 1 < len(network.variables) <= limits.SOLUTION_PICTURE:
        blocks.append(Picture(network, _all_evidence(question)))
    return Document(query.label, query.text, tuple(blocks), current_language())


def _all_evidence(question: q.Question) -> Evidence:
    evidence: Evidence = getattr(question, "evidence", Evidence())
    for piece in question.pieces if isinstance(question, q.Update) else ():
        evidence = evidence.plus(piece)
    return evidence


def _working(board: Board, question: q.Question, answer: Answer) -> list[Block]:
    try:
        return list(_FORMS[type(question)](board, question, answer))
    except (LimitError, QueryError) as error:
        # The engine can skip work that a written solution needs, such as the probability of idle evidence.
        return [say(_("The steps can't be written out: {reason}."), reason=error.diagnostics[0].message)]


def _calculation(board: Board, question: q.Calculation, answer: Answer) -> Steps:
    formula = question.formula
    parts = {part: board.solve(part) for part in leaves(formula)}
    for part, own in list(parts.items())[: limits.SOLUTION_ITEMS]:
        if len(parts) <= _PARTS_IN_FULL:
            yield Heading(Text((symbol(board, part),)))
            yield from _working(board._replace(aside=True), part, own)
        else:
            yield equation(symbol(board, part), Numeral(own.value))
    if parts and _length(formula) <= limits.SOLUTION_ITEMS:
        yield Heading(say(_("Put the numbers in")))
        numbers = arithmetic(formula, lambda part: Numeral(parts[part].value), limits.SOLUTION_ITEMS)
        yield equation(symbol(board, question), numbers, *result(answer.value))


def _length(item: object) -> int:
    """Of the longest chain of operations."""
    if not isinstance(item, Arithmetic):
        return 0
    return max(len(item.rest), _length(item.first), *(_length(part) for _operator, part in item.rest))


_FORMS: dict[type, Callable[[Board, Any, Answer], Steps]] = {
    q.Posterior: probability.posterior,
    q.Probability: probability.probability,
    q.Score: probability.score,
    q.Marginals: marginals.marginals,
    q.Expectation: averages.expectation,
    q.SampleWeight: averages.sample_weight,
    q.MostProbable: candidates.most_probable,
    q.Update: updating.update,
    q.Independent: independence.independence,
    q.Separated: structure.separation,
    q.Blanket: structure.blanket,
    q.Parameters: structure.parameters,
    q.EliminationScope: structure.scope,
    q.ExpectedUtility: decisions.expected_utility,
    q.BestAction: decisions.expected_utility,
    q.MaxUtility: decisions.max_utility,
    q.InformationValue: decisions.information_value,
    q.Calculation: _calculation,
}
