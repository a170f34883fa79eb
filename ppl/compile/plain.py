"""Plain statements, read in bulk. These only accept or decline: the grammar's path words every error."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, product, repeat

from ppl import limits
from ppl.compile.draft import Draft
from ppl.compile.scope import Scope
from ppl.diagnostics import Span
from ppl.model.factor import Decimals, Factor
from ppl.model.notation import spell_state
from ppl.model.variable import Variable
from ppl.syntax import tree

_SLACK = 0.999e-6  # just inside the exact rule, whatever the rounding
_EXACT_DIGITS = 15
_TINY = re.compile(r"e[-+]?[0-9]{3}")


def declare_plain(statement: tree.PlainVar, scope: Scope, draft: Draft) -> bool:
    name, states, span = statement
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
        if rows is None or (numbers := _cells(rows, len(states[-1]))) is None:
            return False
        cells = draft.memo[key] = Decimals(numbers, len(states[-1]))
    draft.make_room(over, statement.span)
    draft.stated[child], draft.parents[child] = statement.span, over[:-1]
    draft.tables[child] = Factor(over, cells)
    return True


@lru_cache(maxsize=1024)
def _spelled(states: tuple[str, ...]) -> list[str]:
    return list(map(spell_state, states))


def _rows(body: str, parents: Sequence[tuple[str, ...]]) -> list[str] | None:
    """What stands between < and > in each row, the last parent changing fastest."""
    if not parents:
        return [body[1:-1]]
    indent = len(body) - len(body.lstrip(" \t"))
    pieces = body[indent:-2].replace(">\n" + body[:indent], ": <").split(": <")
    if not len(pieces) == 2 * math.prod(map(len, parents)) == 2 * body.count("\n"):
        return None
    labels, rows = pieces[::2], pieces[1::2]
    wanted = list(map(", ".join, product(*map(_spelled, parents))))
    if labels == wanted:
        return rows
    by_label = dict(zip(labels, rows, strict=True))
    return [by_label[label] for label in wanted] if by_label.keys() == set(wanted) else None


def _cells(rows: list[str], width: int) -> list[float] | None:
    distinct = dict.fromkeys(rows)  # large tables mostly repeat a few rows
    text = " " + ", ".join(distinct)
    odd = text.encode().translate(None, b"0123456789.e-, ") or " 00" in text or " 01" in text or " -" in text
    words = text[1:].split(", ")
    if odd or set(map(str.count, distinct, repeat(","))) != {width - 1} or _TINY.search(text):
        return None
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
    if len(distinct) == len(rows):
        return cells
    return list(chain.from_iterable(map(dict(zip(distinct, runs, strict=True)).__getitem__, rows)))
