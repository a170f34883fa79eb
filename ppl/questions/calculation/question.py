"""Arithmetic, such as `P(A) / P(not A)`."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from ppl.inference import Options
from ppl.model.answers import Scalar
from ppl.model.arithmetic import Arithmetic, evaluate, leaves
from ppl.model.network import Network
from ppl.questions.base import NumberQuestion
from ppl.questions.context import Readers
from ppl.questions.probability.question import Score


@dataclass(frozen=True)
class Calculation(NumberQuestion):
    """A constant, or arithmetic whose leaves are questions with a number for an answer."""

    formula: Fraction | Arithmetic

    @property
    def needs_numbers(self) -> bool:
        return any(part.needs_numbers for part in leaves(self.formula))

    def solve(self, network: Network, options: Options) -> Scalar:
        parts: dict[NumberQuestion, Scalar] = {}

        def part(question: NumberQuestion) -> Fraction:
            if question not in parts:
                parts[question] = question.answer(network, options)
            return parts[question].value

        value = evaluate(self.formula, part)
        # A score that is a density may pass 1, and still be part of a probability.
        sorts = {"probability" if isinstance(asked, Score) else own.sort for asked, own in parts.items()}
        exact = all(own.exact for own in parts.values())
        if sorts == {"count"} and value.denominator == 1:
            return Scalar(value, exact, "count")
        return Scalar(
            value, exact, "probability" if sorts <= {"probability"} and 0 <= value <= 1 else "amount"
        )


READERS: Readers = {}  # it has no name
