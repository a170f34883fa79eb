"""The one executor. It runs a plan on either kernel, in slices if the plan would not fit in memory."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, Protocol

from ppl import limits
from ppl.diagnostics import Diagnostic, LimitError
from ppl.i18n import _
from ppl.inference.exact import ExactTable
from ppl.inference.factor_graph import FactorGraph, Leaf
from ppl.inference.options import Options
from ppl.inference.plan import Plan
from ppl.model.arithmetic import NUMBER_BITS
from ppl.model.factor import Decimals

_EXACT_COST = 1_500_000  # multiplications of small integers; about as long as importing numpy twice
_EXACT_DECIMALS = 1_500  # cells that were read in bulk, which are slow to turn into fractions
_LONG_WORK = 300_000_000
CELL_BYTES = 8
_SMALL_PLAN = 1_000_000  # too few multiplications for memory to matter
STEP_OVERHEAD = 10_000  # in multiplications


class Table(Protocol):
    """A kernel is a class of tables."""

    @property
    def scope(self) -> Sequence[int]: ...
    @staticmethod
    def load(leaf: Leaf) -> Table: ...
    def restrict(self, states: Mapping[int, int]) -> Table: ...
    @staticmethod
    def contract(tables: Sequence[Any], scope: Collection[int], cells: int, maximise: bool) -> Table: ...
    def possible(self) -> bool: ...
    def fractions(self, sizes: Mapping[int, int], normalise: bool = False) -> list[Fraction]: ...
    def shares(self) -> list[float]: ...
    def best(self) -> list[tuple[int, ...]]: ...


Kernel = type[Table]


def choose_kernel(graph: FactorGraph, plan: Plan, leaves: Sequence[Leaf], exact: bool) -> Kernel:
    """Fractions, if they are wanted and the work is of classroom size."""
    if exact and plan.cost <= _EXACT_COST:
        bulk = sum(len(leaf.cells.written) for leaf in leaves if isinstance(leaf.cells, Decimals))
        if bulk <= _EXACT_DECIMALS and sum(math.prod(leaf.shape) for leaf in leaves) <= _EXACT_COST:
            tables = map(ExactTable.load, leaves)
            bits = sum(math.log2(max(table.denominator, max(table.cells))) for table in tables)
            if bits < NUMBER_BITS and plan.cost * (1 + bits / 1000) <= _EXACT_COST:
                return ExactTable
    return float_kernel(graph)


def float_kernel(graph: FactorGraph) -> Kernel:
    if "floats" not in graph.shared:
        from ppl.inference.floats import FloatTable

        FloatTable.prepare([*graph.tables, *graph.potentials])
        graph.shared["floats"] = FloatTable
    kernel: Kernel = graph.shared["floats"]
    return kernel


def execute(
    plan: Plan,
    kernel: Kernel,
    load: Callable[[int], Table],
    keep_all: bool = False,
    advance: Callable[[int], None] | None = None,
) -> list[Any]:
    """Every table by its number. Given ones are loaded when first needed, and all but the outputs are
    let go after their last use, unless `keep_all`."""
    given, contract = plan.given, kernel.contract
    if keep_all or plan.cost <= _SMALL_PLAN:
        tables: list[Any] = list(map(load, range(given)))
        releases: dict[int, list[int]] = {}
    else:
        tables = [None] * given
        releases = _releases(plan)
        for output in plan.outputs:
            if output < given:
                tables[output] = load(output)
    for inputs, scope, cells, maximise in plan.steps:
        tables.append(contract([tables[i] or load(i) for i in inputs], scope, cells, maximise))
        if releases:
            for table in releases.get(len(tables) - 1, ()):
                tables[table] = None
        if advance:
            advance(cells)
    return tables


def _releases(plan: Plan) -> dict[int, list[int]]:
    """For a step's result, the tables that are not needed once it is made."""
    last_use = {
        table: number for number, (inputs, *_rest) in enumerate(plan.steps, plan.given) for table in inputs
    }
    for output in plan.outputs:
        last_use.pop(output, None)
    releases: dict[int, list[int]] = {}
    for table, number in last_use.items():
        releases.setdefault(number, []).append(table)
    return releases


def run(
    plan: Plan, leaves: Sequence[Leaf], observed: Mapping[int, int], kernel: Kernel, options: Options
) -> list[Table]:
    """The outputs of a plan that only sums."""
    if plan.cost <= _SMALL_PLAN and _fits_easily(plan, options):
        tables = execute(plan, kernel, lambda i: kernel.load(leaves[i]).restrict(observed))
        return [tables[output] for output in plan.outputs]
    layouts = [
        {variable: plan.sizes[variable] for variable in plan.scopes[output]} for output in plan.outputs
    ]
    totals: list[list[Fraction]] = []
    for fixed, tables in slices(plan, leaves, observed, kernel, options):
        outputs = [tables[output] for output in plan.outputs]
        if not fixed:
            return outputs
        parts = [placed(table, layout, fixed) for table, layout in zip(outputs, layouts, strict=True)]
        totals = [
            [a + b for a, b in zip(*pair, strict=True)] for pair in zip(totals, parts, strict=False)
        ] or parts
    return [ExactTable.of(layout, total) for layout, total in zip(layouts, totals, strict=True)]


def placed(
    table: Table, sizes: Mapping[int, int], fixed: Mapping[int, int], normalise: bool = False
) -> list[Fraction]:
    """The table's cells over the variables of `sizes`, with zeros where those disagree with `fixed`."""
    free = {variable: size for variable, size in sizes.items() if variable not in fixed}
    cells = table.fractions(free, normalise)
    if len(free) == len(sizes):
        return cells
    offsets = [0]
    for variable, size in sizes.items():
        states = [fixed[variable]] if variable in fixed else range(size)
        offsets = [offset * size + state for offset in offsets for state in states]
    full = [Fraction(0)] * math.prod(sizes.values())
    for offset, cell in zip(offsets, cells, strict=True):
        full[offset] = cell
    return full


def slices(
    plan: Plan,
    leaves: Sequence[Leaf],
    observed: Mapping[int, int],
    kernel: Kernel,
    options: Options,
    sliceable: Collection[int] | None = None,
    keep_all: bool = False,
) -> Iterator[tuple[dict[int, int], list[Any]]]:
    """Run the plan once for each assignment of as few variables as keep it within the memory budget."""
    cut = _variables_to_fix(plan, options, sliceable, keep_all)
    count = plan.cells(cut)
    advance = None
    if options.progress and plan.cost > _LONG_WORK:
        advance = _meter(options.progress, count * sum(cells for _inputs, _scope, cells, _max in plan.steps))
    for states in product(*[range(plan.sizes[variable]) for variable in cut]):
        fixed = dict(zip(cut, states, strict=True))
        known = {**observed, **fixed}
        tables = execute(plan, kernel, lambda i: kernel.load(leaves[i]).restrict(known), keep_all, advance)  # noqa: B023
        yield fixed, tables
        tables.clear()


def _meter(progress: Callable[[float], None], total: int) -> Callable[[int], None]:
    done = 0

    def advance(cells: int) -> None:
        nonlocal done
        done += cells
        progress(done / total)

    return advance


def peak_cells(plan: Plan, cells: Sequence[int], keep_all: bool = False) -> tuple[int, set[int]]:
    """The most cells held at once if the tables have these sizes, and the tables held at that moment."""
    releases = {} if keep_all else _releases(plan)
    held, peak, moment = 0, 0, 0
    for number, (inputs, *_rest) in enumerate(plan.steps, plan.given):
        # A step may copy its inputs to reorder their axes, and holds a part beside its result.
        now = held + 2 * cells[number] + sum([cells[table] for table in inputs])
        if now > peak:
            peak, moment = now, number
        held += cells[number] - sum([cells[t] for t in releases.get(number, ()) if t >= plan.given])
    gone = {table for number, tables in releases.items() if number < moment for table in tables}
    return peak, set(range(moment + 1)) - gone


def _fits_easily(plan: Plan, options: Options) -> bool:
    return 5 * plan.cost * CELL_BYTES <= options.max_memory


def _variables_to_fix(
    plan: Plan, options: Options, sliceable: Collection[int] | None, keep_all: bool
) -> list[int]:
    budget = options.max_memory // CELL_BYTES
    if _fits_easily(plan, options):
        return []
    cut: list[int] = []
    cells = list(map(plan.cells, plan.scopes))
    while True:
        peak, held = peak_cells(plan, cells, keep_all)
        if peak <= budget:
            break
        savings: Counter[int] = Counter()
        for table in held:
            savings.update(dict.fromkeys(plan.scopes[table], cells[table]))
        choices = [v for v in savings if v not in cut and (sliceable is None or v in sliceable)]
        if not choices or plan.cells(cut) * len(plan.steps) * STEP_OVERHEAD > options.max_work:
            raise _too_little_memory(plan, options, keep_all)
        cut.append(variable := max(choices, key=savings.__getitem__))
        size = plan.sizes[variable]
        cells = [n // size if variable in scope else n for n, scope in zip(cells, plan.scopes, strict=True)]
    if cut:
        each = sum(
            plan.cells(plan.joined(inputs).difference(cut)) + STEP_OVERHEAD for inputs, *_rest in plan.steps
        )
        if each * plan.cells(cut) > options.max_work:
            raise _too_little_memory(plan, options, keep_all)
    return cut


def _too_little_memory(plan: Plan, options: Options, keep_all: bool) -> LimitError:
    need = peak_cells(plan, list(map(plan.cells, plan.scopes)), keep_all)[0] * CELL_BYTES
    message = _(
        "this question needs {need:,} MB at once, and would take too long in parts of {budget:,} MB"
    ).format(need=math.ceil(need / limits.MIB), budget=math.ceil(options.max_memory / limits.MIB))
    advice = _("raise --max-memory, ask about fewer variables, or observe more of them")
    return LimitError(Diagnostic("too-little-memory", message, help=advice))
