"""Orders of elimination. Finding the best is NP-hard, so effort grows with the cost at stake."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from math import prod

from ppl import limits

Neighbours = dict[int, set[int]]  # each variable is among its own
Size = Callable[[int], int]
Score = Callable[[Neighbours, Size, set[int]], float]

_SCORING_COST = 4_000  # multiplications that must be at stake to pay for scoring one variable's fill
_MOST_SCORINGS = 1_500_000  # a few seconds
_HARMLESS = 1024  # cells
_FEW = 30  # variables
_HOPELESS = 100 * limits.WORK  # cells; luck with the order will not bring this within reach


@dataclass(frozen=True, slots=True)
class Ordering:
    variables: list[int]  # incomplete if the cost is hopeless
    cost: int  # the cells of all products
    scorings: int


def interaction_graph(scopes: Iterable[Collection[int]]) -> Neighbours:
    graph: Neighbours = {}
    for scope in scopes:
        for variable in scope:
            if variable in graph:
                graph[variable].update(scope)
            else:
                graph[variable] = set(scope)
    return graph


def find_order(
    graph: Neighbours, sizes: Sequence[int], stages: Mapping[int, int], uses: float = 1
) -> Ordering:
    """Order the variables of `stages`, lower stages first, for a plan whose cost is paid `uses` times.

    The cost leaves out the cheap fringe of the graph. Uses up `graph`.
    """
    size = sizes.__getitem__
    fringe = _peel(graph, size, stages)
    if len(fringe) == len(stages):
        return Ordering(fringe, 0, 0)
    best = _greedy(graph, size, stages, _min_size)
    spent, rng = best.scorings, None
    for attempt in range(100):
        if best.cost * uses < spent * _SCORING_COST or spent > _MOST_SCORINGS:
            break
        if attempt == 2:
            rng = random.Random(0)
        other = _greedy(graph, size, stages, _min_fill if attempt % 2 else _weighted_fill, best.cost, rng)
        best = other if other.cost < best.cost else best
        # Each further attempt is less likely to win, so it needs more at stake.
        spent += other.scorings * 5
        if best.cost >= _HOPELESS:
            break
    return replace(best, variables=fringe + best.variables)


def _remove(graph: Neighbours, variable: int) -> set[int]:
    near = graph.pop(variable)
    near.remove(variable)
    for other in near:
        theirs = graph[other]
        theirs |= near
        theirs.remove(variable)
    return near


def _peel(graph: Neighbours, size: Size, stages: Mapping[int, int]) -> list[int]:
    """Eliminate what needs no scoring: the ends of chains, and links between two neighbours.

    Neither makes any other variable's neighbourhood larger. Most of a sparse network goes this way.
    Once few variables are left, any whose product is small may go too.
    """
    first = min(stages.values(), default=0)
    order = []
    for most in range(2, 8):
        if most > 3 and len(graph) > _FEW:
            break
        stack = [variable for variable, near in graph.items() if len(near) <= most]
        while stack:
            variable = stack.pop()
            near = graph.get(variable)
            if not near or len(near) > most or stages.get(variable) != first:
                continue
            if len(near) > 2 and prod(map(size, near)) > _HARMLESS and _min_fill(graph, size, near):
                continue
            order.append(variable)
            stack += _remove(graph, variable)
    return order


def _min_size(graph: Neighbours, size: Size, near: set[int]) -> float:
    return prod(map(size, near))


def _min_fill(graph: Neighbours, size: Size, near: set[int]) -> float:
    return sum([len(near - graph[other]) for other in near])


def _weighted_fill(graph: Neighbours, size: Size, near: set[int]) -> float:
    fill = 0
    for other in near:
        if missing := near - graph[other]:
            fill += size(other) * sum(map(size, missing))
    return fill


def _greedy(
    graph: Neighbours,
    size: Size,
    stages: Mapping[int, int],
    score: Score,
    ceiling: int = _HOPELESS,
    rng: random.Random | None = None,
) -> Ordering:
    """Always eliminate the variable that scores lowest; give up at `ceiling`."""
    graph = {variable: near.copy() for variable, near in graph.items()}
    current: dict[int, tuple[int, float, int] | None] = {v: None for v in graph if v in stages}
    heap: list[tuple[int, float, int]] = []
    order: list[int] = []
    cost = scorings = 0
    changed: Collection[int] = list(current)
    while current:
        for variable in changed:
            if variable in current:
                near = graph[variable]
                # A hub is rescored often, and is hopeless by any score.
                value = score(graph, size, near) if len(near) < 60 else _HOPELESS
                current[variable] = entry = (
                    stages[variable],
                    value * (1 + rng.random() / 2) if rng else value,
                    variable,
                )
                heappush(heap, entry)
        scorings += len(changed) * (1 + len(changed) // 12)  # large neighbourhoods are slow to score
        while current.get((entry := heappop(heap))[2]) is not entry:
            pass
        del current[variable := entry[2]]
        cost += prod(map(size, graph[variable]))
        if cost >= ceiling:
            break
        order.append(variable)
        changed = _remove(graph, variable)
    return Ordering(order, cost, scorings)
