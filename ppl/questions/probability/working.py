"""The worked solution of each question about probabilities."""

from __future__ import annotations

from ppl.explain.board import Board
from ppl.explain.formula import Formula, applied
from ppl.questions.conclusion import Worked
from ppl.questions.probability.marginals import marginals
from ppl.questions.probability.posteriors import posterior, probability, score
from ppl.questions.probability.question import Marginals, Posterior, Probability, Score, Update
from ppl.questions.probability.updating import update


def _distribution(board: Board, question: Posterior | Update) -> Formula:
    return board.given(question.all_evidence, spelled_out=True).posterior(board.names(question.variables))


def _chance(board: Board, question: Probability | Score) -> Formula:
    name = "score" if isinstance(question, Score) else "P"
    return applied(
        name, [board.event(question.event)], board.given(question.evidence, spelled_out=True).pieces
    )


WORKINGS = {
    Posterior: Worked(posterior, _distribution),
    Probability: Worked(probability, _chance),
    Score: Worked(score, _chance),
    Marginals: Worked(marginals),
    Update: Worked(update, _distribution),
}
