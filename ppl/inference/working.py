"""The record of one run of the engine, table by table, for worked solutions."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal, NamedTuple

from ppl.model.questions import Method
from ppl.model.variable import Variable


class Table(NamedTuple):
    scope: tuple[int, ...]
    cells: tuple[Fraction, ...]  # the last variable changes fastest


class Input(NamedTuple):
    """A factor that the run began with, with the observed variables already fixed."""

    origin: Literal["table", "potential", "event", "likelihood"]
    family: tuple[int, ...]  # its scope before that; for a table, the parents and then the child
    table: Table


class Elimination(NamedTuple):
    """Multiply some factors, then sum (or maximise) `variables` out of the product.

    Factors are numbered in the order they came to be: the inputs, then each elimination's result.
    """

    variables: tuple[int, ...]
    maximise: bool
    factors: tuple[int, ...]
    product: Table
    result: Table


class Working(NamedTuple):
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
