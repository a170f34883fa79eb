"""What every kind of key can do, and what one reading of an answer earns."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

from grader.keys import Key
from grader.reading.brief import Brief, Reading
from grader.reading.claims import Script
from ppl.model.answers import Sort
from ppl.numerals import Printed

NONE, ALL = Fraction(0), Fraction(1)

Said = TypeVar("Said")


@dataclass(frozen=True, slots=True)
class Verdict:
    """Before the question's points and the student's other answers come in."""

    share: Fraction
    note: str = ""
    mistakes: tuple[str, ...] = ()
    entries: Mapping[int, Printed] | None = None  # the numbers read, by their place in the key
    right: frozenset[int] = frozenset()  # the places of those that passed
    unsure: str = ""  # why the key can't settle what this earns
    reading: Reading[object] | None = None


@dataclass(frozen=True, eq=False)
class Kind(ABC):
    key: Key

    @cached_property
    def brief(self) -> Brief:
        return self._brief()

    def _brief(self, sort: Sort = "amount", targets: tuple[int, ...] = (), size: int = 1) -> Brief:
        key = self.key
        question = key.query.question if key.query else None
        return Brief(key.network, question, sort, targets, size, key.text, key.story, key.language)

    @abstractmethod
    def hint(self) -> str:
        """What form the answer should take."""

    @abstractmethod
    def judge(self, script: Script) -> list[Verdict]:
        """Reads, and then marks each reading. Raises Unclear if there is none."""

    def at_once(self, text: str) -> Verdict | None:
        """For the few plain spellings that most of a class uses, and that have no working to check."""
        return None

    def takes(self, text: str) -> bool:
        """Whether what looks like no answer, such as `-` or `tidak tahu`, is one here."""
        return False

    def is_repaired(self, script: Script, verdict: Verdict, repairs: Mapping[Fraction, Fraction]) -> bool:
        """Whether the answer would be right if these numbers of its working were put right."""
        return False


def each_marked(readings: Sequence[Reading[Said]], mark: Callable[[Said], Verdict]) -> list[Verdict]:
    return [
        replace(Verdict(NONE) if reading.answer is None else mark(reading.answer), reading=reading)
        for reading in readings
    ]
