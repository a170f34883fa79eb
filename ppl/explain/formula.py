"""Formulas as trees. Numbers stay exact here; renderers round them and choose between = and ≈."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal


@dataclass(frozen=True)
class Number:
    """A `step` prints exactly where that is short, a `result` as `ppl run` prints it, a `count` in full."""

    value: Fraction
    role: Literal["step", "result", "count"] = "step"


@dataclass(frozen=True)
class Name:
    """Users' text: a variable, a state, a word."""

    text: str


@dataclass(frozen=True)
class Symbol:
    """A letter or word of the notation: P, α, EU."""

    text: str


@dataclass(frozen=True)
class Sign:
    """A relation, connective or bracket. A line may break before one that is `spaced`."""

    text: str
    spaced: bool = False


@dataclass(frozen=True)
class Row:
    items: tuple[Formula, ...]


@dataclass(frozen=True)
class Listing:
    """Items between commas, or between semicolons where numbers have decimal commas."""

    items: tuple[Formula, ...]


@dataclass(frozen=True)
class Operation:
    """Two or more operands, from the left. The operator " " multiplies symbols that stand side by side."""

    operator: Literal["+", "−", "×", " "]
    operands: tuple[Formula, ...]


@dataclass(frozen=True)
class Ratio:
    above: Formula
    below: Formula


@dataclass(frozen=True)
class Power:
    base: Formula
    exponent: Formula


@dataclass(frozen=True)
class Function:
    name: Literal["max", "exp", "√"]
    arguments: tuple[Formula, ...]


@dataclass(frozen=True)
class Indexed:
    letter: str
    index: int


@dataclass(frozen=True)
class Over:
    """A sum, product or maximum over the states of `variables`."""

    sign: Literal["Σ", "Π", "max"]
    variables: Formula
    body: Formula


Formula = (
    Number | Name | Symbol | Sign | Row | Listing | Operation | Ratio | Power | Function | Indexed | Over
)

ALPHA = Symbol("α")
PI = Symbol("π")
DOTS = Sign("…")


def count(value: int | Fraction) -> Number:
    return Number(Fraction(value), "count")


ZERO, ONE = count(0), count(1)


def row(*items: Formula) -> Row:
    return Row(items)


def _operation(operator: Literal["+", "×", " "], operands: Iterable[Formula], empty: Formula) -> Formula:
    items = tuple(operands)
    return Operation(operator, items) if len(items) > 1 else items[0] if items else empty


def plus(terms: Iterable[Formula]) -> Formula:
    return _operation("+", terms, ZERO)


def minus(left: Formula, right: Formula) -> Formula:
    return Operation("−", (left, right))


def times(factors: Iterable[Formula]) -> Formula:
    return _operation("×", factors, ONE)


def beside(factors: Iterable[Formula]) -> Formula:
    return _operation(" ", factors, ONE)


def maximum(values: Iterable[Formula]) -> Formula:
    items = tuple(values)
    return Function("max", items) if len(items) > 1 else items[0]


def enclosed(brackets: str, items: Iterable[Formula]) -> Formula:
    return row(Sign(brackets[0]), Listing(tuple(items)), Sign(brackets[1]))


def applied(head: Formula | str, arguments: Iterable[Formula], given: Iterable[Formula] = ()) -> Formula:
    """`head(arguments | given)`."""
    left, right = Listing(tuple(arguments)), Listing(tuple(given))
    inside = (left, Sign("|", spaced=True), right) if left.items and right.items else (left, right)
    return row(Symbol(head) if isinstance(head, str) else head, Sign("("), *inside, Sign(")"))
