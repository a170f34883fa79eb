"""Wrong answers that are right for a classmate's numbers, where chance is an unlikely cause."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from grader.closeness import approximate, stands_for
from grader.keys import Key
from grader.marks import Mark, Student
from grader.numeric import form_of
from ppl.i18n import _
from ppl.model.names import listing
from ppl.numerals import Printed

_WINDOW = 0.25  # keys within this share of an answer show how densely keys lie around it
_CHANCE = 0.05  # the most that one flag may owe to chance
_FALSE_FLAGS = 0.25  # and the most that are to be expected by chance in a whole class


@dataclass(frozen=True, slots=True)
class _Column:
    """The different keys that the class has for one entry of one question, rising."""

    floats: list[float]
    values: list[Fraction]
    owners: list[list[int]]  # students


@dataclass(frozen=True, slots=True)
class _Hit:
    question: int
    owners: list[int]
    expected: float  # how many of the class's keys any such number would meet by chance
    variants: int


def flag_other_variants(students: Sequence[Student]) -> tuple[Student, ...]:
    """The same students, with a private note on each such answer. No score changes."""
    keys = [student.paper.keys if student.paper else [] for student in students]
    if all(own == keys[0] for own in keys):
        return tuple(students)
    suspects = [
        (who, question)
        for who, student in enumerate(students)
        for question, mark in enumerate(student.marks[: len(keys[who])])
        if mark.status == "wrong" and not mark.mistakes and not keys[who][question].choices
    ]
    columns: dict[tuple[int, int], _Column] = {}
    hits: dict[int, list[_Hit]] = {}
    for who, question in suspects:
        for place, written in _numbers(keys[who][question], students[who].marks[question]):
            if (question, place) not in columns:
                columns[question, place] = _column(keys, question, place)
            if hit := _hit(columns[question, place], question, written, who):
                hits.setdefault(who, []).append(hit)
    threshold = min(_CHANCE, _FALSE_FLAGS / max(len(suspects), 1))
    flagged = list(students)
    for who, own in hits.items():
        classmates, questions = _unlikely(own, threshold)
        if classmates:
            message = _("other-variant: this is the key to the numbers that were given to {students}.")
            note = message.format(students=listing([students[other].submission.id for other in classmates]))
            marks = tuple(
                mark._replace(private_note=f"{mark.private_note} {note}".strip()) if i in questions else mark
                for i, mark in enumerate(students[who].marks)
            )
            flagged[who] = replace(students[who], marks=marks)
    return tuple(flagged)


def _numbers(key: Key, mark: Mark) -> Iterator[tuple[int, Printed]]:
    """The numbers of an answer, but for the last of a distribution, which the others decide."""
    form = form_of(key)
    if form and form.sort != "count":
        whole = len(mark.entries) > 1 and form.sort == "probability"
        implied = {part[-1] for part in form.parts} if whole else set()
        yield from ((place, written) for place, written in mark.entries if place not in implied)


def _column(keys: list[list[Key]], question: int, place: int) -> _Column:
    owners: dict[Fraction, list[int]] = {}
    for who, own in enumerate(keys):
        form = form_of(own[question]) if question < len(own) else None
        if form and place < len(form.values):
            owners.setdefault(form.values[place], []).append(who)
    values = sorted(owners, key=approximate)
    return _Column(list(map(approximate, values)), values, [owners[value] for value in values])


def _hit(column: _Column, question: int, written: Printed, who: int) -> _Hit | None:
    value, decimals = approximate(written.value), written.decimals
    if not 1e-290 < abs(value) < 1e290:
        return None

    def around(distance: float) -> range:
        return range(
            bisect_left(column.floats, value - distance), bisect_right(column.floats, value + distance)
        )

    # Fractions with denominators like this one's lie about 1 / denominator² apart.
    digits = 2 * math.log10(written.value.denominator) if decimals is None else decimals
    unit = max(10.0 ** -min(digits, 300), abs(value) * 1e-15)
    owners = [o for i in around(unit) if stands_for(written, column.values[i]) for o in column.owners[i]]
    if not owners or who in owners:
        return None
    reach = _WINDOW * abs(value)
    return _Hit(question, owners, len(around(reach)) * unit / (2 * reach), len(column.values))


def _unlikely(hits: list[_Hit], threshold: float) -> tuple[list[int], set[int]]:
    """The classmates whose keys this student met least by chance, and in which questions."""
    met: dict[int, list[_Hit]] = {}
    for hit in hits:
        for owner in hit.owners:
            met.setdefault(owner, []).append(hit)
    # The chance of meeting one given variant in all of these, times the number of variants.
    chances = {
        owner: max(hit.variants for hit in own) * math.prod(hit.expected / hit.variants for hit in own)
        for owner, own in met.items()
    }
    least = min(chances.values())
    classmates = sorted(owner for owner, chance in chances.items() if chance == least <= threshold)
    return classmates, {hit.question for owner in classmates for hit in met[owner]}
