"""Random draws on which a mistake is no easier to get away with than on any other."""

from __future__ import annotations

from random import Random

from grader.assignment.papers import Assignment
from grader.assignment.params import Draw, Values
from grader.assignment.search import Unmet, at_random, find_draw
from grader.keys import Problem
from grader.mistakes import weaknesses
from ppl.diagnostics import Diagnostic, Error

_SAMPLE = 60  # draws that show which weaknesses can be avoided


class Dealer:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._best = assignment.first_draw
        self._allowed = self._weaknesses(self._best)
        random = Random(0)
        for _try in range(_SAMPLE if assignment.has_variants else 0):
            if not any(self._allowed.values()):
                break
            self._learn_from(self._any(random))

    @property
    def best(self) -> Draw:
        """A draw whose weaknesses seem unavoidable."""
        return self._best

    def draw(self, random: Random) -> Draw:
        def check(name: str, values: Values) -> None:
            if _count(self._assignment.drawn(name, values)) > self._allowed[name]:
                raise Unmet(Diagnostic("weak-draw", ""))

        try:
            return find_draw(self._assignment.params, at_random(random), check)
        except Error:  # draws that work are so rare that this search met none
            return self._best

    def _any(self, random: Random) -> Draw:
        try:
            return find_draw(self._assignment.params, at_random(random), self._assignment.drawn)
        except Error:
            return self._best

    def _learn_from(self, draw: Draw) -> None:
        found = self._weaknesses(draw)
        if draw[""] == self._best[""]:  # each problem can then be bettered by itself
            better = {name: draw[name] for name in found if found[name] < self._allowed[name]}
            self._best = {**self._best, **better}
        elif sum(found.values()) < sum(self._allowed.values()):
            self._best = draw
        self._allowed = self._weaknesses(self._best)

    def _weaknesses(self, draw: Draw) -> dict[str, int]:
        return {name: _count(self._assignment.drawn(name, {**draw[""], **own})) for name, own in draw.items()}


def _count(problem: Problem) -> int:
    return sum(len(weaknesses(key)) for key in problem.keys)


def completed(assignment: Assignment, draw: Draw, random: Random) -> Draw:
    """`draw`, with values for the problems that it has none for."""
    shared = draw.get("", {})
    missing = {name: params for name, params in assignment.params.items() if params and name not in draw}
    if not missing:
        return draw

    def check(name: str, values: Values) -> None:
        if name:
            assignment.drawn(name, {**shared, **values})

    return {**find_draw({"": (), **missing}, at_random(random), check), **draw}
