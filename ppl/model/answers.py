"""What the engine gives back, and the query as a file states it."""

from fractions import Fraction
from typing import Any, Literal, NamedTuple

from ppl.diagnostics import Span
from ppl.model.questions import Method, Question

Kind = Literal["number", "distribution", "marginals", "assignment", "utilities", "steps", "boolean", "set"]


class Answer(NamedTuple):
    """`value` has the shape that the JSON shows for `kind`, with names, and Fractions for numbers.

    An answer from floating point is not `exact`. Its Fractions hold a float's digits but have no
    limit of range, so that 1e-700 is still a positive number.
    """

    kind: Kind
    value: Any
    exact: bool = True
    ties: tuple[dict[str, str], ...] = ()  # assignments as good as `value`
    probability: Fraction | None = None  # for `map` and `mpe`: of `value` together with the evidence
    more_ties: bool = False  # there are more ties than the limit lets us list


class Printed(NamedTuple):
    """A number as a key prints it. `decimals` is the place of its last digit, or None for a fraction."""

    value: Fraction
    decimals: int | None


class Expected(NamedTuple):
    """`expect`. The value has the answer's shape, perhaps with entries left out, and Printed for numbers."""

    value: Any
    span: Span


class Query(NamedTuple):
    label: str
    text: str  # the question as typed
    question: Question
    span: Span | None = None
    method: Method | None = None
    order: tuple[int, ...] = ()
    expected: Expected | None = None
