"""Plain statements, read in bulk. These only accept or decline: the grammar's path words every error."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, product, repeat

from ppl import limits
from ppl.compile.distributions import cells_of, distribution
from ppl.compile.draft import Draft
from ppl.compile.scope import Scope
from ppl.diagnostics import Error, Source, Span
from ppl.model.factor import Decimals, Factor, Ratios
from ppl.model.notation import spell_state
from ppl.model.variable import Variable
from ppl.syntax import plain, tree

_SLACK = 0.999e-6  # just inside the exact rule, whatever the rounding
_EXACT_DIGITS = 15
_TINY = re.compile(r"e-?[0-9]{3}")
_LEADING_ZERO = re.compile(" 0[0-9]")


def declare_plain(statement: tree.PlainVar, scope: Scope, draft: Draft) -> bool:
    name, states, span = statement.name, statement.states, statement.span
    if not name or not _distinct(states) or name in draft.vocabulary.index or scope.constants.has(name):
        return False
    start = span.source.text.index(name, span.start + len("var"))
    draft.declare(Variable(name, states), Span(span.source, start, start + len(name)))
    return True


@lru_cache(maxsize=1024)
def _distinct(states: tuple[str, ...]) -> bool:
    return len(set(states) - {""}) == len(states) <= limits.STATES


def plain_table(statement: tree.PlainTable, scope: Scope, draft: Draft) -> bool:
    index, variables = draft.vocabulary.index, draft.variables
    try:
        over = (*[index[parent] for parent in statement.parents], child := index[statement.child])
    except KeyError:
        return False
    taken = child in draft.stated or child in draft.decisions
    if taken or len(set(over)) < len(over) or not draft.vocabulary.spoilt.isdisjoint(over):
        return False
    # Large networks repeat whole tables.
    states = [variables[variable].states for variable in over]
    if (cells := draft.memo.get(key := (statement.body, *states))) is None:
        rows = _rows(statement.body, states[:-1])
        if not rows or not (cells := _decimals(rows, len(states[-1])) or _ratios(rows, child, scope)):
            return False
        draft.memo[key] = cells
    draft.make_room(over, statement.span)
    draft.stated[child], draft.parents[child] = statement.span, over[:-1]
    draft.tables[child] = Factor(over, cells)
    return True


@lru_cache(maxsize=1024)
def _spelled(states: tuple[str, ...]) -> list[str]:
    return list(map(spell_state, states))


def _rows(body: str, parents: Sequence[tuple[str, ...]]) -> Sequence[str] | None:
    """The numbers of each row as typed, the last parent changing fastest."""
    if not parents:
        return [body]
    keys, rows = plain.rows(body)
    if len(rows) != math.prod(map(len, parents)):
        return None
    wanted = tuple(map(", ".join, product(*map(_spelled, parents))))
    if keys == wanted:
        return rows
    if '"' not in body:
        keys = [", ".join(map(str.strip, key.split(","))) for key in keys]
    by_key = dict(zip(keys, rows, strict=True))
    return [by_key[key] for key in wanted] if by_key.keys() == set(wanted) else None


def _ratios(rows: Sequence[str], child: int, scope: Scope) -> Ratios | None:
    """Rows with lone numbers, fractions or `_`, each given its meaning as any other row is."""
    read = {}
    for row in dict.fromkeys(rows):
        if (node := plain.numbers(Span(Source("", row), 0, len(row)))) is None:
            return None
        try:
            read[row] = distribution(node, scope.variables[child], scope)
        except Error:
            return None
    return cells_of(map(read.__getitem__, rows))


def _decimals(rows: Sequence[str], width: int) -> Decimals | None:
    """Rows that are all like `<0.2, 0.8>`, read as floats where a float keeps every digit."""
    distinct = dict.fromkeys(rows)  # large tables mostly repeat a few rows
    text = "\n".join(distinct)
    if text[:1] + text[-1:] != "<>" or set(map(str.count, distinct, repeat(","))) != {width - 1}:
        return None
    text = " " + text[1:-1].replace(">\n<", ", ").replace("\t", " ")
    if text.count(", ") != text.count(","):
        text = text.replace(",", ", ")
    odd = not text.isascii() or text.encode().translate(None, b"0123456789.e-, ") or " -" in text
    if odd or _TINY.search(text) or _LEADING_ZERO.search(text):
        return None
    words = text[1:].split(", ")
    try:
        cells = list(map(float, words))
    except ValueError:
        return None
    if max(map(len, words)) > _EXACT_DIGITS:
        unlike = (pair for pair in zip(words, map(repr, cells), strict=True) if pair[0] != pair[1])
        if any(len(word) > 40 or Fraction(word) != Fraction(read) for word, read in unlike):
            return None
    runs = list(zip(*[iter(cells)] * width, strict=False))
    sums = list(map(sum, runs))
    if max(cells) > 1 or max(sums) > 1 + _SLACK or min(sums) < 1 - _SLACK:
        return None
    if len(distinct) < len(rows):
        cells = list(chain.from_iterable(map(dict(zip(distinct, runs, strict=True)).__getitem__, rows)))
    return Decimals(cells, width)
