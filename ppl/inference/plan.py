"""Plans: flat lists of steps with a known cost, made before any number is touched."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

# Up to here the time goes to Python, not to arithmetic, so one step may take several factors.
SMALL_STEP = 4096
MOST_INPUTS = 6
_TINY_STEP = 400  # two steps are made one, if that has no more cells than this


# Multiply some tables, then drop every variable that is not in a scope. With it go the cells of the product,
# and whether to maximise in place of summing. It is a bare tuple, since a query makes hundreds.
Step = tuple[Sequence[int], Collection[int], int, bool]


class Plan:
    """Tables are numbered in the order they come to be: the given factors, then each step's result."""

    def __init__(self, scopes: Iterable[Collection[int]], sizes: Sequence[int]) -> None:
        self.scopes = list(scopes)
        self.sizes = sizes
        self.given = len(self.scopes)
        self.steps: list[Step] = []
        self.outputs: list[int] = []
        self.cost = 0  # multiplications

    def cells(self, scope: Iterable[int]) -> int:
        return math.prod(map(self.sizes.__getitem__, scope))

    def joined(self, inputs: Iterable[int]) -> set[int]:
        union: set[int] = set()
        for table in inputs:
            union.update(self.scopes[table])
        return union

    def add_whole(self, inputs: Sequence[int], scope: Collection[int], cells: int, maximise: bool) -> int:
        self.steps.append((inputs, scope, cells, maximise))
        self.scopes.append(scope)
        self.cost += cells * (len(inputs) - 1 or 1)
        return len(self.scopes) - 1

    def add(self, inputs: Sequence[int], scope: Collection[int], cells: int, maximise: bool = False) -> int:
        """One step if it is small; otherwise two tables at a time, the cheapest pair first."""
        if len(inputs) <= (MOST_INPUTS if cells <= SMALL_STEP else 2):
            return self.add_whole(inputs, scope, cells, maximise)
        pending = self._gather(inputs)
        while len(pending) > (MOST_INPUTS if cells <= SMALL_STEP else 2):
            pair = self._cheapest_pair(pending)
            pending = [table for table in pending if table not in pair]
            union = self.joined(pair)
            needed = union & self.joined(pending).union(scope)
            pending.append(self.add_whole(pair, needed, self.cells(union), maximise))
        return self.add_whole(pending, scope, self.cells(self.joined(pending)), maximise)

    def _gather(self, inputs: Sequence[int]) -> list[int]:
        """Multiply tables of one scope together, which leaves few of even a thousand observations."""
        if len(inputs) <= MOST_INPUTS:
            return list(inputs)
        alike: dict[frozenset[int], list[int]] = {}
        for table in inputs:
            alike.setdefault(frozenset(self.scopes[table]), []).append(table)
        for scope, tables in alike.items():
            cells = self.cells(scope)
            most = MOST_INPUTS if cells <= SMALL_STEP else 2
            while len(tables) > 1:
                batch = [tables.pop() for _ in range(min(most, len(tables)))]
                tables.append(self.add_whole(batch, scope, cells, False))
        return [table for (table,) in alike.values()]

    def _cheapest_pair(self, pending: list[int]) -> tuple[int, int]:
        if len(pending) > 8:
            pending = sorted(pending, key=lambda table: self.cells(self.scopes[table]))[:8]
        return min(combinations(pending, 2), key=lambda pair: self.cells(self.joined(pair)))


def eliminate(plan: Plan, order: Sequence[int], maximised: Collection[int], textbook: bool) -> None:
    """Variable elimination: each table waits in the bucket of the first of its variables to go.

    With `textbook`, each bucket is one step, as on the board.
    """
    last = len(order)
    rank = dict(zip(order, range(last), strict=True)).get
    buckets: list[list[int]] = [[] for _ in range(last + 1)]
    scopes, steps, given, size = plan.scopes, plan.steps, plan.given, plan.sizes.__getitem__
    add = plan.add_whole if textbook else plan.add
    unplaced: Iterable[int] = range(given)
    dropped = 0  # the assignments that the latest step summed over, if it is small enough to be extended
    for place, bucket in enumerate(buckets):
        for table in unplaced:
            first = last
            for variable in scopes[table]:
                if (at := rank(variable, last)) < first:
                    first = at
            buckets[first].append(table)
        union: set[int] = set()
        for table in bucket:
            union.update(scopes[table])
        cells = math.prod(map(size, union))
        if place == last:
            plan.outputs = bucket if len(bucket) == 1 and not textbook else [add(bucket, union, cells, False)]
            return
        variable = order[place]
        union.remove(variable)
        maximise = variable in maximised
        newest = bucket[-1]
        if newest >= given and not textbook and steps[newest - given][3] == maximise:
            inputs, _scope, their_cells, _maximise = steps[newest - given]
            if len(bucket) == 1:
                # The step that made this table can drop the variable too, and never store the larger one.
                steps[newest - given], scopes[newest] = (inputs, union, their_cells, maximise), union
                unplaced, dropped = bucket, dropped * size(variable) * (newest == len(scopes) - 1)
                continue
            if (
                0 < cells * dropped <= _TINY_STEP
                and newest == len(scopes) - 1
                and len(bucket) + len(inputs) <= MOST_INPUTS + 1
            ):
                del steps[-1], scopes[-1]
                plan.cost -= their_cells * (len(inputs) - 1 or 1)
                bucket[-1:] = inputs
                unplaced = (plan.add_whole(bucket, union, cells * dropped, maximise),)
                dropped *= size(variable)
                continue
        unplaced = (add(bucket, union, cells, maximise),)
        dropped = size(variable)


def run_backwards(plan: Plan, wanted: Sequence[int]) -> None:
    """Extend a plan that sums out everything, so that its outputs are the total and then each marginal.

    Going back, each table gets the product of everything outside it, as in a junction tree's second pass.
    """
    given, scopes = plan.given, plan.scopes
    steps = list(plan.steps)
    # A marginal is read off the smallest message that holds its variable, or else off a given table.
    sources: dict[int, tuple[int, int, Sequence[int], int]] = {}
    for number, (inputs, _scope, cells, _maximise) in enumerate(steps, given):
        for table in inputs:
            if table < given and cells <= SMALL_STEP:
                source = (cells + SMALL_STEP, number, inputs, cells)
            else:
                own = plan.cells(scopes[table])
                source = (own if table >= given else own + cells, table, (table,), own)
            for variable in scopes[table]:
                if variable not in sources or source[0] < sources[variable][0]:
                    sources[variable] = source
    needed = {sources[variable][1] for variable in wanted}
    for number, step in enumerate(steps, given):
        if not needed.isdisjoint(step[0]):
            needed.add(number)

    outside: dict[int, list[int]] = {plan.outputs[0]: []}
    for number in sorted(needed, reverse=True):
        if number >= given:
            inputs, _scope, cells, _maximise = steps[number - given]
            for table in inputs:
                if table in needed:
                    others = outside[number] + [other for other in inputs if other != table]
                    union = plan.joined(others)
                    if len(others) > 1 or not union.issubset(scopes[table]):
                        others = [plan.add_whole(others, union.intersection(scopes[table]), cells, False)]
                    outside[table] = others
    for variable in wanted:
        _cost, number, inputs, cells = sources[variable]
        plan.outputs.append(plan.add_whole([*outside[number], *inputs], (variable,), cells, False))
