"""From a query to its worked solution."""

from __future__ import annotations

from importlib import import_module

from ppl import limits
from ppl.diagnostics import LimitError, QueryError
from ppl.explain.board import Board
from ppl.explain.document import Block, Document, Picture, say
from ppl.i18n import _, current_language
from ppl.inference import DEFAULT, Options
from ppl.model.answers import Answer
from ppl.model.network import Network
from ppl.questions.base import AnyQuestion
from ppl.questions.conclusion import Worked, conclusion
from ppl.questions.query import Query


def explain(network: Network, query: Query, answer: Answer, options: Options = DEFAULT) -> Document:
    """The worked solution of a query that has been answered, in the current language."""
    board, question = Board(network, query.options(options), network.variables), query.question
    blocks = [*steps_of(board, question, answer), *conclusion(board, working_of(question), question, answer)]
    if 1 < len(network.variables) <= limits.SOLUTION_PICTURE:
        blocks.append(Picture(network, question.all_evidence))
    return Document(query.label, query.text, tuple(blocks), current_language())


def working_of(question: AnyQuestion) -> Worked[AnyQuestion, Answer]:
    """From the `working` module beside the question's own."""
    family = type(question).__module__.rpartition(".")[0]
    form: Worked[AnyQuestion, Answer] = import_module(f"{family}.working").WORKINGS[type(question)]
    return form


def steps_of(board: Board, question: AnyQuestion, answer: Answer) -> list[Block]:
    try:
        return list(working_of(question).steps(board, question, answer))
    except (LimitError, QueryError) as error:
        # The engine can skip work that a written solution needs, such as the probability of idle evidence.
        return [say(_("The steps can't be written out: {reason}."), reason=error.diagnostics[0].message)]
