"""The most probable states: the candidates compared, or elimination with maxima in place of sums."""

from __future__ import annotations

from dataclasses import replace

from ppl import limits
from ppl.explain.board import Board, Steps
from ppl.explain.document import Tabular, equation, heading, say
from ppl.explain.formula import Numeral, Over, Symbol, count
from ppl.explain.run import start
from ppl.i18n import _
from ppl.model.answers import BestStates
from ppl.model.events import Evidence
from ppl.questions.conclusion import Worked
from ppl.questions.most_probable.question import MostProbable
from ppl.questions.probability.posteriors import derive, posterior, shows_numbers, total_weight
from ppl.questions.probability.question import Posterior

_FEW = 16
_RANKED = 6


def most_probable(board: Board, question: MostProbable, answer: BestStates) -> Steps:
    evidence, given = question.evidence, board.given(question.evidence)
    observed = evidence.observed()
    best = {v: state for v, state in answer.best[0].items() if v not in observed}
    targets = tuple(best)
    if not targets:
        yield say(_("Every variable in question is observed, so there is nothing to choose."))
        return
    if len(targets) == 1 or (board.cells(targets) <= _FEW and board.options.method != "elimination"):
        yield from _compare(board, Posterior(targets, evidence))
        return
    yield from given.legend
    yield say(
        _(
            "Normalising does not change which is largest, so maximise the joint probability. Eliminate as "
            "usual, but keep the largest term, and note where it was, for the variables in question."
        )
    )
    run = start(board, targets, evidence, maximise=True)
    names = board.names(targets)
    if len(targets) > 2:
        yield say(_("Write {q} for {variables}."), q=Symbol("Q"), variables=names)
        names = Symbol("Q")
    largest = Over("max", names, given.joint(names))
    yield from derive(run, [{}], lambda _states: largest)
    if shows_numbers(run, [{}]):
        yield say(_("Go back through the steps, and read off the best state at each."))
    elif not run.hidden and len(board.variables) <= limits.SOLUTION_ROWS:
        yield heading(_("The probability of the best assignment"))
        whole = evidence.plus(Evidence.of(best))
        yield from total_weight(board, whole, given.joint(board.assigned(best)))
    elif answer.probability is not None:
        symbol = replace(given, letter="P").joint(board.assigned(best))
        yield equation(symbol, Numeral(answer.probability, "result"))


def _compare(board: Board, question: Posterior) -> Steps:
    targets, table = question.variables, board.solve(question)
    yield from posterior(replace(board, nested=True), question, table)
    ranked = sorted(table.table.items(), key=lambda pair: -pair[1])
    yield heading(_("Compare the candidates"))
    if len(ranked) > _RANKED:
        yield say(_("The {shown} most probable of {all} entries:"), shown=_RANKED, all=count(len(ranked)))
        ranked = ranked[:_RANKED]
    yield Tabular(
        (*map(board.name, targets), board.given(question.evidence).posterior(board.names(targets))),
        tuple((*board.labels(targets, states), Numeral(p, "result")) for states, p in ranked),
        marked=frozenset(place for place, (_states, p) in enumerate(ranked) if p == ranked[0][1]),
    )


WORKINGS = {MostProbable: Worked(most_probable)}
