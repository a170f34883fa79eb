"""The one executor, and how much it holds at once."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from ppl.inference.factor_graph import InputFactor
from ppl.inference.kernels import Kernel, KernelTable
from ppl.inference.plan import Plan

CELL_BYTES = 8
SMALL_PLAN = 1_000_000  # too few multiplications for memory to matter
STEP_OVERHEAD = 10_000  # in multiplications


def execute(
    plan: Plan,
    leaves: Sequence[InputFactor],
    load: Callable[[InputFactor], Any],
    contract: Callable[[Sequence[Any], Collection[int], int, bool], Any],
    keep_all: bool = False,
    advance: Callable[[int], None] | None = None,
) -> list[Any]:
    """Every table by its number. Given ones are loaded when first needed, and all but the outputs are
    let go after their last use, unless `keep_all`."""
    given = plan.given
    releases = _releases(plan, keep_all)
    tables: list[Any] = [None] * given if releases else list(map(load, leaves))
    for output in plan.outputs:
        if output < given:
            tables[output] = load(leaves[output])
    for inputs, scope, cells, maximise in plan.steps:
        tables.append(contract([tables[i] or load(leaves[i]) for i in inputs], scope, cells, maximise))
        if releases:
            for table in releases.get(len(tables) - 1, ()):
                tables[table] = None
        if advance:
            advance(cells)
    return tables


def loader(kernel: Kernel, observed: Mapping[int, int]) -> Callable[[InputFactor], KernelTable]:
    load, untouched = kernel.load, observed.keys().isdisjoint
    return lambda leaf: load(leaf) if untouched(leaf.scope) else load(leaf).restrict(observed)


def _releases(plan: Plan, keep_all: bool) -> dict[int, list[int]]:
    """For a step's result, the tables that are not needed once it is made."""
    if keep_all or plan.cost <= SMALL_PLAN:
        return {}
    last_use = {
        table: number for number, (inputs, *_rest) in enumerate(plan.steps, plan.given) for table in inputs
    }
    for output in plan.outputs:
        last_use.pop(output, None)
    releases: dict[int, list[int]] = {}
    for table, number in last_use.items():
        releases.setdefault(number, []).append(table)
    return releases


def peak_cells(plan: Plan, cells: Sequence[int], keep_all: bool = False) -> tuple[int, set[int]]:
    """The most cells held at once if the tables have these sizes, and the tables held at that moment."""
    releases = _releases(plan, keep_all)
    held, peak, moment = 0, 0, 0
    for number, (inputs, *_rest) in enumerate(plan.steps, plan.given):
        # A step may copy its inputs to reorder their axes, and holds a part beside its result.
        now = held + 2 * cells[number] + sum([cells[table] for table in inputs])
        if now > peak:
            peak, moment = now, number
        held += cells[number] - sum([cells[t] for t in releases.get(number, ()) if t >= plan.given])
    gone = {table for number, tables in releases.items() if number < moment for table in tables}
    return peak, set(range(moment + 1)) - gone
