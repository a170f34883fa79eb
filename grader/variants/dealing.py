"""Giving numbers to the students who have none. Whoever has some keeps them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random

from grader.assignment import Assignment, Draw
from grader.assignment.draws import Dealer, completed
from grader.variants.edits import check_params, key_lines, spelled_keys
from grader.variants.lookup import recorded_paper
from grader.variants.record import Record, Variant

_TRIES = 20  # for numbers that no classmate has


def deal(
    assignment: Assignment,
    record: Record | None,
    roster: Mapping[str, str],
    aliases: Iterable[Sequence[str]] = (),
    *,
    seed: str = "",
    accept_edits: bool = False,
    progress: Callable[[float], None] = lambda share: None,
) -> Record:
    """The record with everyone on `roster` (id -> name) in it."""
    students = {}
    if record:
        check_params(assignment, record, new_problems=accept_edits)
        for id, variant in record.students.items():
            students[id] = replace(variant, draw=completed(assignment, variant.draw, Random(f"{seed}/{id}")))
            paper = recorded_paper(assignment, replace(record, students=students), id, accept_edits)
            students[id] = replace(students[id], keys=spelled_keys(paper))
    other_ids = {id: row for row in aliases for id in row}
    dealer = Dealer(assignment)
    taken = Counter(_identity(variant.draw) for variant in students.values())
    for done, (id, name) in enumerate(roster.items()):
        if id not in students:
            draw = _least_taken(dealer, Random(f"{seed}/{id}"), taken)
            students[id] = Variant(name, (), draw, spelled_keys(assignment.paper(draw)))
        old = students[id]
        known = dict.fromkeys(alias for alias in (*old.aliases, *other_ids.get(id, ())) if alias != id)
        students[id] = replace(old, name=name or old.name, aliases=tuple(known))
        progress(done / len(roster))
    return Record(students, tuple(key_lines(assignment)))


def distinct_draws(assignment: Assignment, count: int, seed: str = "") -> list[Draw]:
    """Fewer than `count` if the params allow no more."""
    dealer, random, taken = Dealer(assignment), Random(seed), Counter[object]()
    draws = (_least_taken(dealer, random, taken) for _draw in range(count))
    return list({_identity(draw): draw for draw in draws}.values())


def _least_taken(dealer: Dealer, random: Random, taken: Counter[object]) -> Draw:
    draws: list[Draw] = []
    while len(draws) < _TRIES:
        draws.append(draw := dealer.draw(random))
        if not taken[_identity(draw)]:
            break
    best = min(draws, key=lambda draw: taken[_identity(draw)])
    taken[_identity(best)] += 1
    return best


def _identity(draw: Draw) -> object:
    return frozenset((name, *item) for name, values in draw.items() for item in values.items())
