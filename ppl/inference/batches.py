"""The kernel for many rows of evidence: float tables with an axis for the rows, which is never summed.

A table depends on only some of the columns, and most rows agree on those. So its axis holds each
kind of row once, and grows only as tables from different columns meet.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ppl.inference.contraction import align
from ppl.inference.factor_graph import InputFactor
from ppl.inference.floats import FloatTable

States = NDArray[np.intp]  # one for each row
Columns = Mapping[int, States]


@dataclass(frozen=True, slots=True)
class Kinds:
    examples: States  # a row of each kind
    of_row: States


def kinds_of(columns: Sequence[States], rows: int) -> Kinds:
    """Rows are of one kind if they agree in every column. No cell may be negative."""
    key, room = np.zeros(rows, dtype=np.intp), 1
    for states in columns:
        values = int(states.max()) + 1
        if room * values >= 2**62:
            key, room = np.unique(key, return_inverse=True)[1], rows
        key, room = key * values + states, room * values
    if room > 8 * rows:
        return Kinds(*np.unique(key, return_index=True, return_inverse=True)[1:])
    example = np.full(room, -1)  # a table of every key is quicker than sorting
    example[key] = np.arange(rows)
    met = example >= 0
    return Kinds(example[met], (met.cumsum() - 1)[key])


@dataclass(frozen=True, slots=True)
class Batch:
    table: FloatTable
    kinds: Kinds | None  # None if it has no axis for the rows


class Batches:
    """Loads and contracts for one chunk of distinct rows. `row` is the variable that names their axis."""

    def __init__(self, columns: Columns, rows: int, row: int, planned: int, share: bool) -> None:
        self.columns, self.rows, self.row, self.planned = columns, rows, row, planned
        self.each = None if share else Kinds(np.arange(rows), np.arange(rows))

    def load(self, leaf: InputFactor) -> Batch:
        table = FloatTable.load(leaf)
        fixed = [variable for variable in leaf.scope if variable in self.columns]
        if not fixed:
            return Batch(table, None)
        free = [variable for variable in leaf.scope if variable not in self.columns]
        array = align(table.array, leaf.scope, free + fixed)
        places = np.ravel_multi_index(
            [self.columns[variable] for variable in fixed], array.shape[len(free) :]
        )
        kinds = self.each or kinds_of([places], self.rows)
        picked = array.reshape(*array.shape[: len(free)], -1).take(places[kinds.examples], axis=-1)
        return Batch(FloatTable([*free, self.row], picked, table.shift, table.spread), kinds)

    def contract(self, batches: Sequence[Batch], scope: Collection[int], cells: int, maximise: bool) -> Batch:
        own = [batch.kinds for batch in batches if batch.kinds]
        kinds = max(own, key=lambda kinds: len(kinds.examples), default=None)
        if kinds:
            if len(kinds.examples) < self.rows and any(other is not kinds for other in own):
                joint = kinds_of([other.of_row for other in own], self.rows)
                kinds = joint if len(joint.examples) > len(kinds.examples) else kinds
            cells = cells * len(kinds.examples) // self.planned
        tables = [self._over(batch, kinds) for batch in batches]
        return Batch(FloatTable.contract(tables, scope, cells, maximise), kinds)

    def _over(self, batch: Batch, finer: Kinds | None) -> FloatTable:
        table, kinds = batch.table, batch.kinds
        if not kinds or not finer or kinds is finer:
            return table
        array = table.array.take(kinds.of_row[finer.examples], axis=table.scope.index(self.row))
        return FloatTable(table.scope, array, table.shift, table.spread)
