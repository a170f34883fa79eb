"""What a question with numbers for an answer expects."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from grader.closeness import margin
from grader.keys import Key, Tolerance
from grader.reading.brief import Sort
from ppl.model import questions
from ppl.model.arithmetic import leaves

KEYS_KEPT = 20_000  # the size of each cache of what is derived from a Key


@dataclass(frozen=True, slots=True)
class KeyNumbers:
    sort: Sort
    values: tuple[Fraction, ...]  # the key, flat
    parts: tuple[range, ...]  # the places of each distribution among them
    targets: tuple[int, ...]  # the variables whose states name the entries
    main: int | None  # the place of the one number that answers the whole question, if there is one
    tolerance: Tolerance | None
    margins: tuple[Fraction, ...]


@lru_cache(maxsize=KEYS_KEPT)
def form_of(key: Key) -> KeyNumbers | None:
    """None unless the answer is one or more numbers."""
    if not key.query or not key.answer or key.answer.kind in ("assignment", "boolean", "set"):
        return None
    question, (kind, value, *_rest) = key.query.question, key.answer
    groups = value if kind == "steps" else value.values() if kind == "marginals" else [value]
    values: list[Fraction] = []
    parts = []
    for group in groups:
        start = len(values)
        values += flat(group)
        parts.append(range(start, len(values)))
    sort: Sort = "probability"
    targets: tuple[int, ...] = ()
    if kind == "number":
        sort = _sort(question, values[0])
    elif kind == "marginals":
        targets = tuple(key.network.index[name] for name in value)
    elif isinstance(question, questions.ExpectedUtility):
        sort, targets = "amount", (question.decision,)
    elif isinstance(question, questions.Posterior | questions.Update):
        targets = question.variables
    main = 0 if kind == "number" else None
    if kind == "distribution" and len(values) == 2:
        main = key.network.variables[targets[0]].true_state
    tolerance = Tolerance("abs", Fraction(0)) if sort == "count" else key.tolerance
    margins = tuple(margin(value, tolerance, sort == "probability") for value in values)
    return KeyNumbers(sort, tuple(values), tuple(parts), targets, main, tolerance, margins)


_Nested = Fraction | float | dict[str, "_Nested"]


def flat(value: _Nested) -> Iterator[Fraction]:
    """The numbers of an Answer's value, with the last variable changing fastest."""
    if isinstance(value, dict):
        for part in value.values():
            yield from flat(part)
    else:
        yield Fraction(value)


def _sort(question: questions.Question, value: Fraction) -> Sort:
    parts = list(leaves(question.formula)) if isinstance(question, questions.Calculation) else [question]
    if parts and value.denominator == 1 and all(isinstance(part, questions.Parameters) for part in parts):
        return "count"
    chances = (questions.Probability, questions.Score, questions.SampleWeight)
    return "probability" if 0 <= value <= 1 and all(isinstance(part, chances) for part in parts) else "amount"
