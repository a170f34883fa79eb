"""What the arrows alone can tell: order, ancestry, separation and blankets."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterable, Sequence

from ppl.model.network import Network

Parents = Sequence[Sequence[int]]


def topological_order(parents: Parents) -> list[int]:
    """Parents before children. Variables on or below a cycle are left out."""
    waiting = list(map(len, parents))
    children: list[list[int]] = [[] for _ in parents]
    for child, own in enumerate(parents):
        for parent in own:
            children[parent].append(child)
    order = [variable for variable, count in enumerate(waiting) if not count]
    for variable in order:
        for child in children[variable]:
            waiting[child] -= 1
            if not waiting[child]:
                order.append(child)
    return order


def find_cycle(parents: Parents) -> list[int] | None:
    """The variables of one cycle, each a parent of the next and the last a parent of the first."""
    stuck = set(range(len(parents))).difference(topological_order(parents))
    if not stuck:
        return None
    place: dict[int, int] = {}
    variable = min(stuck)
    while variable not in place:
        place[variable] = len(place)
        variable = next(parent for parent in parents[variable] if parent in stuck)
    return list(place)[place[variable] :][::-1]


def ancestors(parents: Parents, variables: Iterable[int]) -> set[int]:
    """`variables` and all that lie above them. Pass children in place of parents for descendants."""
    found = set(variables)
    queue = list(found)
    for variable in queue:
        for parent in parents[variable]:
            if parent not in found:
                found.add(parent)
                queue.append(parent)
    return found


def undirected_neighbours(network: Network) -> dict[int, set[int]]:
    neighbours: dict[int, set[int]] = {}
    for potential in network.potentials:
        for variable in potential.scope:
            neighbours.setdefault(variable, set()).update(v for v in potential.scope if v != variable)
    return neighbours


def active_path(
    network: Network, left: Collection[int], right: Collection[int], given: Collection[int]
) -> list[int] | None:
    """A shortest path from `left` to `right` that `given` does not block; None if they are d-separated.

    An undirected factor acts as an observed child of its variables.
    """
    blocked, goals = set(given), set(right)
    neighbours = undirected_neighbours(network)
    opened = ancestors(network.parents, blocked.union(neighbours))
    # A visit is a variable, and whether an arrow points into it from the variable before.
    before: dict[tuple[int, bool], tuple[int, bool] | None] = {
        (v, False): None for v in left if v not in blocked
    }
    queue = deque(before)
    while queue:
        variable, entered = visit = queue.popleft()
        if variable in goals and variable not in blocked:
            path = [variable]
            while earlier := before[visit]:
                visit = earlier
                path.append(visit[0])
            return path[::-1]
        onward = []
        if variable not in blocked:
            onward += [(child, True) for child in network.children[variable]]
            onward += [(other, False) for other in sorted(neighbours.get(variable, ()))]
        if variable in opened if entered else variable not in blocked:
            onward += [(parent, False) for parent in network.parents[variable]]
        for step in onward:
            if step not in before:
                before[step] = visit
                queue.append(step)
    return None


def markov_blanket(network: Network, variable: int) -> set[int]:
    blanket = {*network.parents[variable], *undirected_neighbours(network).get(variable, ())}
    for child in network.children[variable]:
        blanket.update(network.parents[child], (child,))
    return blanket - {variable}
