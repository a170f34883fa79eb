"""What a question with numbers for an answer expects."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise

from grader.closeness import margin
from grader.keys import Key, Tolerance
from ppl.model.answers import Scalar, Sort, Tables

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
    if not isinstance(answer := key.answer, Scalar | Tables):
        return None
    values = numbers_of(answer)
    parts: tuple[range, ...] = (range(1),)
    targets: tuple[int, ...] = ()
    main: int | None = 0
    if isinstance(answer, Tables):
        ends = accumulate((len(table.cells) for table in answer.tables), initial=0)
        parts = tuple(range(start, end) for start, end in pairwise(ends))
        targets = tuple(dict.fromkeys(variable for table in answer.tables for variable in table.scope))
        is_pair = answer.kind == "distribution" and len(values) == 2
        main = key.network.variables[targets[0]].true_state if is_pair else None
    tolerance = Tolerance("abs", Fraction(0)) if answer.sort == "count" else key.tolerance
    margins = tuple(margin(value, tolerance, answer.sort == "probability") for value in values)
    return KeyNumbers(answer.sort, values, parts, targets, main, tolerance, margins)


def numbers_of(answer: Scalar | Tables) -> tuple[Fraction, ...]:
    if isinstance(answer, Scalar):
        return (answer.value,)
    return tuple(cell for table in answer.tables for cell in table.cells)
