"""What a kernel offers, and the choice between the exact one and the float one."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any, Protocol

from ppl.inference.exact import ExactTable
from ppl.inference.factor_graph import FactorGraph, InputFactor
from ppl.inference.plan import Plan
from ppl.model.arithmetic import NUMBER_BITS
from ppl.model.factor import Decimals

_EXACT_COST = 1_500_000  # multiplications of small integers; about as long as importing numpy twice
_EXACT_DECIMALS = 1_500  # cells that were read in bulk, which are slow to turn into fractions


class KernelTable(Protocol):
    """A kernel is a class of tables."""

    @property
    def scope(self) -> Sequence[int]: ...
    @staticmethod
    def load(leaf: InputFactor) -> KernelTable: ...
    def restrict(self, states: Mapping[int, int]) -> KernelTable: ...
    @staticmethod
    def contract(
        tables: Sequence[Any], scope: Collection[int], cells: int, maximise: bool
    ) -> KernelTable: ...
    def possible(self) -> bool: ...
    def fractions(self, sizes: Mapping[int, int], normalise: bool = False) -> list[Fraction]: ...
    def shares(self) -> list[float]: ...
    def best(self) -> list[tuple[int, ...]]: ...


Kernel = type[KernelTable]


def choose_kernel(graph: FactorGraph, plan: Plan, leaves: Sequence[InputFactor], exact: bool) -> Kernel:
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
