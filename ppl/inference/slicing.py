"""Keeps the memory budget: fix a few variables, and run the plan once for each of their assignments."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from ppl import limits
from ppl.diagnostics import LimitError
from ppl.i18n import _
from ppl.inference.exact import ExactTable
from ppl.inference.execute import CELL_BYTES, SMALL_PLAN, STEP_OVERHEAD, execute, loader, peak_cells
from ppl.inference.factor_graph import InputFactor
from ppl.inference.kernels import Kernel, KernelTable
from ppl.inference.options import Options
from ppl.inference.plan import Plan
from ppl.model.table import Domain
from ppl.numerals import format_count

_LONG_WORK = 300_000_000


def run(
    plan: Plan, leaves: Sequence[InputFactor], observed: Mapping[int, int], kernel: Kernel, options: Options
) -> list[KernelTable]:
    """The outputs of a plan that only sums."""
    if plan.cost <= SMALL_PLAN and _fits_easily(plan, options):
        tables = execute(plan, leaves, loader(kernel, observed), kernel.contract)
        return [tables[output] for output in plan.outputs]
    layouts = [
        {variable: plan.sizes[variable] for variable in plan.scopes[output]} for output in plan.outputs
    ]
    totals: list[list[Fraction]] = []
    for fixed, tables in slices(plan, leaves, observed, kernel, options):
        outputs = [tables[output] for output in plan.outputs]
        if not fixed:
            return outputs
        totals = totals or [[Fraction(0)] * plan.cells(layout) for layout in layouts]
        for total, table, layout in zip(totals, outputs, layouts, strict=True):
            free = {variable: size for variable, size in layout.items() if variable not in fixed}
            for offset, cell in zip(_offsets(layout, fixed), table.fractions(free), strict=True):
                total[offset] += cell
    return [ExactTable.of(layout, total) for layout, total in zip(layouts, totals, strict=True)]


def placed(
    table: KernelTable, sizes: Mapping[int, int], fixed: Mapping[int, int], normalise: bool = False
) -> list[Fraction]:
    """The table's cells over the variables of `sizes`, with zeros where those disagree with `fixed`."""
    free = {variable: size for variable, size in sizes.items() if variable not in fixed}
    cells = table.fractions(free, normalise)
    if len(free) == len(sizes):
        return cells
    full = [Fraction(0)] * math.prod(sizes.values())
    for offset, cell in zip(_offsets(sizes, fixed), cells, strict=True):
        full[offset] = cell
    return full


def _offsets(sizes: Mapping[int, int], fixed: Mapping[int, int]) -> list[int]:
    """The places in a table over `sizes` that agree with `fixed`."""
    allowed = ([fixed[variable]] if variable in fixed else range(size) for variable, size in sizes.items())
    return Domain(tuple(sizes), tuple(sizes.values())).matching(allowed)


def slices(
    plan: Plan,
    leaves: Sequence[InputFactor],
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
        tables = execute(
            plan, leaves, loader(kernel, {**observed, **fixed}), kernel.contract, keep_all, advance
        )
        yield fixed, tables
        tables.clear()


def _meter(progress: Callable[[float], None], total: int) -> Callable[[int], None]:
    done = 0

    def advance(cells: int) -> None:
        nonlocal done
        done += cells
        progress(done / total)

    return advance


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
        "this question needs {need} MB at once, and would take too long in parts of {budget} MB"
    ).format(
        need=format_count(math.ceil(need / limits.MIB)),
        budget=format_count(math.ceil(options.max_memory / limits.MIB)),
    )
    advice = _("raise --max-memory, ask about fewer variables, or observe more of them")
    return LimitError.of("too-little-memory", message, help=advice)
