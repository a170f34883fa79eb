"""How a question is worked out, and the last line of that, which depends only on the shape of the answer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from ppl import limits
from ppl.explain.board import Board, States, Steps
from ppl.explain.document import Conclusion, Tabular, Text, equation, say
from ppl.explain.formula import (
    Formula,
    Identifier,
    Listing,
    Numeral,
    count,
    enclosed,
    labelled,
    result,
    shortened,
)
from ppl.i18n import _
from ppl.model.answers import Answer, BestStates, Scalar, Tables, Truth, VariableSet

Asked = TypeVar("Asked")
Found = TypeVar("Found")


@dataclass(frozen=True, slots=True)
class Worked(Generic[Asked, Found]):
    steps: Callable[[Board, Asked, Found], Steps]
    symbol: Callable[[Board, Asked], Formula] | None = None  # what a number or a table is called
    verdict: Callable[[Board, Asked, bool], Text] | None = None  # a yes or no as a sentence
    is_bare: bool = False  # the last line is a count, without its symbol


def conclusion(board: Board, worked: Worked[Asked, Answer], question: Asked, answer: Answer) -> Steps:
    match answer:
        case Scalar() if worked.symbol and not worked.is_bare:
            exactly, rounded = result(answer.value)
            yield Conclusion(
                equation(worked.symbol(board, question), exactly if answer.exact else rounded, rounded)
            )
        case Scalar():
            yield Conclusion(Text((count(answer.value),)))
        case Tables("marginals"):
            yield from _marginals(board, answer)
        case Tables():
            assert worked.symbol
            yield from _table(board, worked.symbol(board, question), answer)
        case BestStates():
            yield from _best_states(board, answer)
        case Truth():
            assert worked.verdict
            yield Conclusion(worked.verdict(board, question, answer.value))
        case VariableSet():
            names = [Identifier(name) for name in answer.value]
            listed = names if len(names) <= limits.SOLUTION_ROWS else [shortened(names)]
            yield Conclusion(Text((enclosed("{}", listed),)))


def _table(board: Board, name: Formula, answer: Tables) -> Steps:
    variables, entries = answer.table.scope, answer.table.items()
    if len(entries) <= limits.SOLUTION_ITEMS or answer.sort == "amount":
        shown = entries[: limits.SOLUTION_ROWS]
        shares = labelled((board.labels(variables, states), Numeral(p, "result")) for states, p in shown)
        yield Conclusion(equation(name, shares))
        return
    if len(entries) > limits.SOLUTION_ROWS:
        most = limits.SOLUTION_ITEMS
        yield say(_("The {shown} most probable of {all} entries:"), shown=most, all=count(len(entries)))
        entries = sorted(entries, key=lambda pair: -pair[1])[:most]
    rows = tuple((*board.labels(variables, states), Numeral(p, "result")) for states, p in entries)
    yield Tabular((*map(board.name, variables), name), rows)
    yield Conclusion(say(_("See the table above.")))


def _marginals(board: Board, answer: Tables) -> Steps:
    rows = []
    for table in answer.tables[: limits.SOLUTION_ROWS]:
        entries, whole = table.items(), len(table.cells) <= limits.SOLUTION_ITEMS
        entries = entries if whole else sorted(entries, key=lambda pair: -pair[1])[:3]
        shares = labelled((board.labels(table.scope, states), Numeral(p, "result")) for states, p in entries)
        rows.append(
            (board.name(*table.scope), shares if whole else say(_("most probable: {states}"), states=shares))
        )
    if len(rows) < len(answer.tables):
        yield say(_("The first {shown} of {all} variables:"), shown=len(rows), all=count(len(answer.tables)))
    if rows:
        yield Tabular((_("Variable"), _("Distribution")), tuple(rows))
    yield Conclusion(say(_("See the table above.") if rows else _("Every variable is observed.")))


def _best_states(board: Board, answer: BestStates) -> Steps:
    def spelled(states: States) -> Formula:
        whole = len(states) <= limits.SOLUTION_ROWS
        return Listing(tuple(board.mention(states, states))) if whole else board.assigned(states)

    first, *ties = answer.best
    for tie in ties[:3]:
        yield say(_("Equally good: {states}."), states=spelled(tie))
    if len(ties) > 3 or answer.more_ties:
        yield say(_("Still more are equally good."))
    yield Conclusion(Text((spelled(first),)) if first else say(_("Every variable is observed.")))
