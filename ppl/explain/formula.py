"""Formulas as trees. Numbers stay exact here; renderers round them and choose between = and ≈."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ppl import limits
from ppl.model.arithmetic import Arithmetic, Leaf


@dataclass(frozen=True)
class Numeral:
    """A `step` prints exactly where that is short, if need be as a fraction; a `decimal` never as one.
    A `result` prints as in `ppl run`, and a `count` in full."""

    value: Fraction
    role: Literal["step", "decimal", "result", "count"] = "step"


@dataclass(frozen=True)
class Identifier:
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
class Phrase:
    items: tuple[Formula, ...]


@dataclass(frozen=True)
class Listing:
    """Items between commas, or between semicolons where numbers have decimal commas."""

    items: tuple[Formula, ...]


@dataclass(frozen=True)
class Operations:
    """Two or more operands, from the left. The operator " " multiplies symbols that stand side by side."""

    operator: Literal["+", "−", "×", " "]
    operands: tuple[Formula, ...]


@dataclass(frozen=True)
class Negative:
    operand: Formula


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
    Numeral
    | Identifier
    | Symbol
    | Sign
    | Phrase
    | Listing
    | Operations
    | Negative
    | Ratio
    | Power
    | Function
    | Indexed
    | Over
)

ALPHA = Symbol("α")
PI = Symbol("π")
DOTS = Sign("…")
_SIGNS: dict[str, Literal["+", "−", "×"]] = {"+": "+", "-": "−", "*": "×"}


def decimal(value: Fraction) -> Numeral:
    return Numeral(value, "decimal")


def count(value: int | Fraction) -> Numeral:
    return Numeral(Fraction(value), "count")


ZERO, ONE = count(0), count(1)


def row(*items: Formula) -> Phrase:
    return Phrase(items)


def _operation(operator: Literal["+", "×", " "], operands: Iterable[Formula], empty: Formula) -> Formula:
    items = tuple(operands)
    return Operations(operator, items) if len(items) > 1 else items[0] if items else empty


def plus(terms: Iterable[Formula]) -> Formula:
    return _operation("+", terms, ZERO)


def minus(left: Formula, right: Formula) -> Formula:
    return Operations("−", (left, right))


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


def result(value: Fraction) -> tuple[Formula, Formula]:
    """The last sides of an equation: the exact value if it is short, then as `ppl run` prints it."""
    return Numeral(value), Numeral(value, "result")


def shortened(items: Iterable[Formula]) -> Formula:
    """A list, with dots for the middle of a long one."""
    kept = _cut(list(items))
    return kept[0] if len(kept) == 1 else Listing(tuple(kept))


def joined(sign: str, items: Sequence[Formula]) -> Formula:
    return Phrase(tuple(part for item in _cut(items) for part in (Sign(sign, spaced=True), item))[1:])


def _cut(items: Sequence[Formula]) -> Sequence[Formula]:
    return items if len(items) <= limits.SOLUTION_ITEMS else [*items[:4], DOTS, items[-1]]


def arithmetic(item: Fraction | Leaf | Arithmetic, leaf: Callable[[Leaf], Formula], longest: int) -> Formula:
    """A chain of more than `longest` operations ends in dots."""
    if isinstance(item, Fraction):
        return Numeral(item)
    if not isinstance(item, Arithmetic):
        return leaf(item)
    left = arithmetic(item.first, leaf, longest)
    for place, (operator, operand) in enumerate(item.rest[: longest + 1]):
        right = arithmetic(operand, leaf, longest) if place < longest else DOTS
        if operator in "/^":
            left = (Ratio if operator == "/" else Power)(left, right)
        else:
            sign = _SIGNS[operator]
            before = left.operands if isinstance(left, Operations) and left.operator == sign else (left,)
            left = Operations(sign, (*before, right))
    return left


def labelled(entries: Iterable[tuple[Sequence[Formula], Formula]]) -> Formula:
    """`⟨T: 0.2, F: 0.8⟩`. The label of a joint entry has several states."""
    return enclosed(
        "⟨⟩",
        (
            row(label[0] if len(label) == 1 else enclosed("()", label), Sign(":"), value)
            for label, value in entries
        ),
    )
