"""One class for each kind of key. Each knows how to hint at, read and mark an answer."""

from __future__ import annotations

from functools import lru_cache

from grader.keys import Key
from grader.kinds.base import Kind
from grader.kinds.choice import ChoiceKind
from grader.kinds.numbers import MarginalsKind, NumberKind, StepsKind, TableKind
from grader.kinds.worded import ModelKind, SetKind, StatesKind, TruthKind
from grader.numeric import KEYS_KEPT

_BY_ANSWER: dict[str, type[Kind]] = {
    "number": NumberKind,
    "distribution": TableKind,
    "utilities": TableKind,
    "marginals": MarginalsKind,
    "steps": StepsKind,
    "assignment": StatesKind,
    "boolean": TruthKind,
    "set": SetKind,
}


@lru_cache(maxsize=KEYS_KEPT)
def kind_of(key: Key) -> Kind:
    typed = _BY_ANSWER[key.answer.kind](key) if key.answer else None
    return ChoiceKind(key, typed) if key.choices else typed or ModelKind(key)


def passing_choices(key: Key) -> list[int]:
    """Which of `key.choices` would pass as typed answers. `key.right_choice` is not looked at."""
    kind = kind_of(key)
    assert isinstance(kind, ChoiceKind)
    verdicts = map(kind.as_typed, range(len(key.choices)))
    return [place for place, own in enumerate(verdicts) if own and own.share == 1 and not own.mistakes]
