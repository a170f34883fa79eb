"""What one answer earns, before the question's points and the student's other answers come in."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from ppl.model.answers import Printed

NONE, ALL = Fraction(0), Fraction(1)


class Verdict(NamedTuple):
    share: Fraction
    reading: object  # equal for two spellings of one answer
    note: str = ""
    mistakes: tuple[str, ...] = ()
    entries: Mapping[int, Printed] | None = None  # the numbers read, by their place in the key
    right: frozenset[int] = frozenset()  # the places of those that passed
    doubt: str = ""  # why a person must look before it earns anything
