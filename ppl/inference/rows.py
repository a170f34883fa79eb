"""Many rows of evidence at once: the rows are one more variable, which is never summed out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ppl.diagnostics import LimitError
from ppl.inference.batches import Batches, Columns, States, kinds_of
from ppl.inference.contraction import Array, align
from ppl.inference.execute import CELL_BYTES, STEP_OVERHEAD, execute, peak_cells
from ppl.inference.factor_graph import FactorGraph, InputFactor, check_table_size
from ppl.inference.floats import FloatTable
from ppl.inference.kernels import float_kernel
from ppl.inference.lowering import factor_graph
from ppl.inference.options import DEFAULT, Options
from ppl.inference.plan import Plan
from ppl.inference.planner import make_plan, scopes_of
from ppl.inference.prune import ancestral_set, connected, factors_with_zeros, require_decided, with_causes
from ppl.inference.slicing import run
from ppl.model.factor import Ratios
from ppl.model.network import Network
from ppl.model.variable import Variable

_LARGE_GROUP = 100  # rows that repay a plan of their own
_BLOCK = 2**15  # rows whose columns are copied at one time
_MOST_ROWS = 4096
_CACHE_CELLS = 2**21
_SHARING = 15_000  # multiplications in a step, from which it pays to look for rows that agree


def predict(
    network: Network,
    variable: int,
    columns: Columns,
    rows: int,
    likelihoods: Array | None = None,
    options: Options = DEFAULT,
) -> Array:
    """The posterior of `variable` in each row, or NaN where the row is impossible.

    A state of -1 is an empty cell. `likelihoods` are natural logs of further weights on its states.
    """
    graph = factor_graph(network)
    float_kernel(graph)
    logs = np.empty((rows, graph.sizes[variable]))
    groups = [
        group[start : start + _BLOCK]
        for group in _groups(columns, rows, _LARGE_GROUP)
        for start in range(0, len(group), _BLOCK)
    ]
    for group in groups:
        own = {
            other: np.asarray(states)[group].astype(np.intp, copy=False) for other, states in columns.items()
        }
        try:
            logs[group] = _log_posterior(graph, variable, own, len(group), options)
        except LimitError:
            # A mixed group needs every column that any of its rows fills, so its rows may be easy apart.
            if len(apart := list(_groups(own, len(group), 1))) == 1:
                raise
            groups += [group[part] for part in apart]
    if likelihoods is not None:
        logs += likelihoods / np.log(2)
    with np.errstate(invalid="ignore"):
        weights = np.exp2(logs - logs.max(axis=1, keepdims=True))
        posteriors: Array = weights / weights.sum(axis=1, keepdims=True)
    return posteriors


def _groups(columns: Columns, rows: int, least: int) -> Iterator[States]:
    """Rows with the same cells empty. Patterns of fewer than `least` rows form one mixed group."""
    gaps = [empty for states in columns.values() if (empty := np.asarray(states) < 0).any()]
    if not gaps:
        yield from [np.arange(rows)] * bool(rows)
        return
    pattern = kinds_of([gap.astype(np.intp) for gap in gaps], rows).of_row
    counts = np.bincount(pattern)
    for common in np.flatnonzero(counts >= least):
        yield np.flatnonzero(pattern == common)
    if len(rest := np.flatnonzero(counts[pattern] < least)):
        yield rest


def _log_posterior(graph: FactorGraph, variable: int, columns: Columns, rows: int, options: Options) -> Array:
    """Base-2 logs, up to a constant in each row."""
    observed = {v: states for v, states in columns.items() if v != variable and states.min() >= 0}
    partial = {v: states for v, states in columns.items() if v not in observed and states.max() >= 0}
    graph = graph.copy()
    row = graph.add_variable(Variable("row"))
    # A column with gaps is soft evidence: a child whose last state, "empty", tells nothing.
    for parent, states in partial.items():
        size = graph.sizes[parent]
        check_table_size(size * (size + 1))
        seen = graph.add_variable(Variable("seen", ("",) * (size + 1)))
        cells = [int(shown in (state, size)) for state in range(size) for shown in range(size + 1)]
        graph.set_table(seen, (parent,), Ratios(cells))
        observed[seen] = np.where(states < 0, size, states)
    leaves = connected(graph, ancestral_set(graph, (variable,), observed), (variable,), observed)
    require_decided(graph, [variable, *(v for leaf in leaves for v in leaf.scope)], observed)
    logs = _log_sums(graph, leaves, (variable,), observed, row, rows, options)
    if doubtful := with_causes(graph, factors_with_zeros(graph, leaves, dict.fromkeys(observed)), observed):
        logs[np.isinf(_log_sums(graph, doubtful, (), observed, row, rows, options)[:, 0])] = -np.inf
    return logs


def _log_sums(
    graph: FactorGraph,
    leaves: Sequence[InputFactor],
    keep: tuple[int, ...],
    observed: Columns,
    row: int,
    rows: int,
    options: Options,
) -> Array:
    """For each row, the product of `leaves` summed down to `keep`. Equal rows are worked out once."""
    used = {variable for leaf in leaves for variable in leaf.scope if variable in observed}
    alike = kinds_of([observed[variable] for variable in used], rows)
    firsts, kinds = alike.examples, alike.of_row
    columns = {variable: observed[variable][firsts] for variable in used}
    count, width = len(firsts), graph.cells(keep)
    bare = scopes_of(leaves, observed)
    scopes = [
        [*scope, row] if len(scope) < len(leaf.scope) else scope
        for scope, leaf in zip(bare, leaves, strict=True)
    ]
    graph.sizes[row] = planned = min(count, 256)
    plan = make_plan(graph, scopes, (*keep, row), options, uses=count / planned / 4)
    logs = np.empty((count, width))
    chunk = _rows_at_once(plan, row, options)
    for start in range(0, count, chunk or 1):
        if chunk:
            part = {variable: states[start : start + chunk] for variable, states in columns.items()}
            batches = Batches(
                part, min(chunk, count - start), row, planned, share=plan.cost > _SHARING * len(plan.steps)
            )
            batch = execute(plan, leaves, batches.load, batches.contract)[plan.outputs[0]]
            table, own = batch.table, batch.kinds
            found = align(table.logs(), table.scope, (row, keep[0] if keep else -1))
            logs[start : start + chunk] = found[own.of_row] if own else found
        else:  # even one row must be sliced
            states = {variable: int(column[start]) for variable, column in columns.items()}
            (sliced,) = run(make_plan(graph, bare, keep, options), leaves, states, FloatTable, options)
            with np.errstate(divide="ignore"):
                logs[start] = np.log2(sliced.shares()) if sliced.possible() else -np.inf
        if options.progress and plan.cost * count / planned > 1e9:
            options.progress(min(1, (start + (chunk or 1)) / count))
    return logs[kinds]


def _rows_at_once(plan: Plan, row: int, options: Options) -> int:
    """Few enough to stay near the cache, yet enough to repay a run; 0 if one row passes the budget."""
    single = [plan.cells(scope) // (plan.sizes[row] if row in scope else 1) for scope in plan.scopes]
    fitting = options.max_memory // CELL_BYTES // max(peak_cells(plan, single)[0], 1)
    widest = max([cells for cells, scope in zip(single, plan.scopes, strict=True) if row in scope], default=1)
    # Every chunk pays again for the steps without rows, and for each step's call.
    with_rows = sum([cells for _inputs, scope, cells, _maximise in plan.steps if row in scope])
    repeated = max(plan.cost - with_rows, 0) + len(plan.steps) * STEP_OVERHEAD
    return min(
        fitting,
        _MOST_ROWS,
        max(_CACHE_CELLS // widest, 8 * repeated * plan.sizes[row] // max(with_rows, 1), 1),
    )
