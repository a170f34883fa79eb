"""A worked solution that has no format yet."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from string import Formatter

from ppl.explain.formula import Formula
from ppl.model.events import Evidence
from ppl.model.network import Network


@dataclass(frozen=True)
class Heading:
    content: Text


@dataclass(frozen=True)
class Text:
    """A paragraph, or the content of a heading, a cell or an item."""

    parts: tuple[str | Formula, ...]


@dataclass(frozen=True)
class Equation:
    """Sides that all have one value."""

    sides: tuple[Formula, ...]


Cell = str | Formula | Text | Equation


@dataclass(frozen=True)
class Tabular:
    head: tuple[Cell, ...]
    rows: tuple[tuple[Cell, ...], ...]
    foot: tuple[Cell, ...] = ()
    marked: frozenset[int] = frozenset()  # the rows to draw the eye to


@dataclass(frozen=True)
class Bullets:
    items: tuple[Text, ...]


@dataclass(frozen=True)
class Conclusion:
    content: Text | Equation


@dataclass(frozen=True)
class Picture:
    """The network under this evidence. Formats without pictures leave it out."""

    network: Network
    evidence: Evidence


Block = Heading | Text | Equation | Tabular | Bullets | Conclusion | Picture


@dataclass(frozen=True)
class Document:
    label: str
    question: str  # as typed
    blocks: tuple[Block, ...]
    language: str  # of its sentences; its numbers are printed to match


def length(blocks: Iterable[Block]) -> int:
    """Roughly in lines."""
    return sum(len(block.rows) + 1 if isinstance(block, Tabular) else 1 for block in blocks)


def say(sentence: str, **fields: str | int | Formula) -> Text:
    """A translated sentence with formulas in its `{fields}`."""
    parts: list[str | Formula] = []
    for literal, field, _spec, _conversion in Formatter().parse(sentence):
        parts.append(literal)
        if field:
            value = fields[field]
            parts.append(str(value) if isinstance(value, int) else value)
    return Text(tuple(parts))


def heading(sentence: str, **fields: str | int | Formula) -> Heading:
    return Heading(say(sentence, **fields))


def equation(*sides: Formula) -> Equation:
    """A side that only repeats the one before it is left out."""
    return Equation(tuple(side for i, side in enumerate(sides) if not i or side != sides[i - 1]))
