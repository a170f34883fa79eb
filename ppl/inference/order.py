"""Orders of elimination. Finding the best is NP-hard, so effort grows with the cost at stake."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

Neighbours = dict[int, set[int]]
Score = Callable[[Neighbours, Sequence[int], int], float]

# Scoring one variable's fill takes about as long as this many multiplications.
_SCORING_COST = 5_000
_MOST_SCORINGS = 600_000  # a few seconds
_HOPELESS = 2.0**60  # cells; no plan with such a table is ever run


class Ordering(NamedTuple):
    variables: list[int]  # incomplete if the cost is hopeless
    cost: float  # the cells of all products
    scorings: int


def interaction_graph(scopes: Iterable[Collection[int]]) -> Neighbours:
    graph: Neighbours = {}
    for scope in scopes:
        for variable in scope:
            if variable in graph:
                graph[variable].update(scope)
            else:
                graph[variable] = set(scope)
    for variable, neighbours in graph.items():
        neighbours.discard(variable)
    return graph


def find_order(
    scopes: Sequence[Collection[int]], sizes: Sequence[int], stages: Mapping[int, int], uses: float = 1
) -> Ordering:
    """Order the variables of `stages`, lower stages first. The plan's cost is paid `uses` times."""
    graph = interaction_graph(scopes)
    best = greedy(graph, sizes, stages, _min_size)
    spent = 0
    rng = None
    for attempt in range(100):
        # The next attempt, and all so far, must cost well under what they might save.
        spent += best.scorings
        if best.cost * uses < 2 * spent * _SCORING_COST or spent > _MOST_SCORINGS:
            break
        if attempt == 2:
            rng = random.Random(0)
        score = (_weighted_fill, _min_fill)[attempt % 2]
        other = greedy(interaction_graph(scopes), sizes, stages, score, best.cost, rng)
        best = other if other.cost < best.cost else best._replace(scorings=other.scorings)
        if attempt > 2 and best.cost >= _HOPELESS:
            break
    return best


def _min_size(graph: Neighbours, sizes: Sequence[int], variable: int) -> float:
    return math.prod([sizes[other] for other in graph[variable]])


def _min_fill(graph: Neighbours, sizes: Sequence[int], variable: int) -> float:
    near = graph[variable]
    return sum([len(near - graph[other]) for other in near]) - len(near)


def _weighted_fill(graph: Neighbours, sizes: Sequence[int], variable: int) -> float:
    near, size = graph[variable], sizes.__getitem__
    return sum([size(other) * (sum(map(size, near - graph[other])) - size(other)) for other in near])


def greedy(
    graph: Neighbours,
    sizes: Sequence[int],
    stages: Mapping[int, int],
    score: Score = _min_size,
    ceiling: float = _HOPELESS,
    rng: random.Random | None = None,
) -> Ordering:
    """Always eliminate the variable that scores lowest; give up at `ceiling`. Uses up `graph`."""

    def entry(variable: int) -> tuple[int, float, int]:
        # A hub is rescored often, and is hopeless by any score.
        value = score(graph, sizes, variable) if len(graph[variable]) < 60 else _HOPELESS
        return stages[variable], value * rng.uniform(1, 1.5) if rng else value, variable

    current = {variable: entry(variable) for variable in graph if variable in stages}
    heap = list(current.values())
    heapify(heap)
    order, cost, scorings = [], 0.0, len(heap)
    while current:
        top = heappop(heap)
        variable = top[2]
        if current.get(variable) is not top:
            continue
        del current[variable]
        near = graph.pop(variable)
        cost += min(sizes[variable] * math.prod([sizes[other] for other in near]), _HOPELESS)
        if cost >= ceiling:
            break
        order.append(variable)
        for other in near:
            theirs = graph[other]
            theirs |= near
            theirs.discard(other)
            theirs.discard(variable)
        for other in near:
            if other in current:
                current[other] = fresh = entry(other)
                heappush(heap, fresh)
        scorings += len(near)
    return Ordering(order, cost, scorings)
