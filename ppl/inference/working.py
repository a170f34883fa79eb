"""The record of one run of the engine, table by table, for worked solutions."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ppl.inference.options import Method
from ppl.model.table import Table
from ppl.model.variable import Variable


@dataclass(frozen=True, slots=True)
class Input:
    """A factor that the run began with, with the observed variables already fixed."""

    origin: Literal["table", "potential", "event", "likelihood"]
    family: tuple[int, ...]  # its scope before that; for a table, the parents and then the child
    table: Table[Fraction]


@dataclass(frozen=True, slots=True)
class Elimination:
    """Multiply some factors, then sum (or maximise) `variables` out of the product.

    Factors are numbered in the order they came to be: the inputs, then each elimination's result.
    """

    variables: tuple[int, ...]
    maximise: bool
    factors: tuple[int, ...]
    product: Table[Fraction]
    result: Table[Fraction]


@dataclass(frozen=True, slots=True)
class Working:
    """Enumeration is one elimination of every hidden variable. The last elimination multiplies what is left
    (and may remove no variable); its result, over the targets, is their probability with the evidence.

    A run too long to read has only its outline: no inputs and no eliminations.
    """

    variables: tuple[Variable, ...]  # the network's, then any helpers that chains and events needed
    method: Method
    targets: tuple[int, ...]
    observed: dict[int, int]
    barren: tuple[int, ...]  # dropped, since their tables sum to 1
    order: tuple[int, ...]  # of elimination
    largest: tuple[int, ...]  # the scope of the largest product
    cost: int  # multiplications
    inputs: tuple[Input, ...]
    eliminations: tuple[Elimination, ...]
