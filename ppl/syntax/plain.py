"""The commonest statements in their tidy spelling, each read by one match.

This makes large networks quick, and spares a tidy file the loading of the grammar. It only accepts
or declines: whatever it declines goes to the grammar, which words every error.
"""

from __future__ import annotations

import re
from functools import lru_cache

from ppl.diagnostics import Source, Span
from ppl.model.notation import RESERVED
from ppl.syntax.tree import Call, Compare, Expression, Name, Number, Option, PlainTable, PlainVar, Query

_WORD = "[A-Za-z_][A-Za-z0-9_]*"
_NAME = rf'{_WORD}(?:\[(?:0|[1-9][0-9]*)\])?|"[^"\\\n]*"'
_STATE = rf'{_WORD}|[0-9]+|-[1-9][0-9]*|[-+]|"[^"\\\n]*"'
_END = r"(?= *(?:[\n#]|\Z))"
_VAR = re.compile(rf"var +({_NAME}) +<((?:(?:{_STATE})(?:, *|(?=>)))+)>{_END}")
_TABLE = re.compile(
    rf"(?:prior|cpt) +({_NAME}) +(?:(<[-+0-9.e, ]+>){_END}|\| +((?:(?:{_NAME})(?:, *|(?= +\{{)))+) +\{{\n)"
)
_ITEM = re.compile(rf"({_WORD})(?:=({_WORD}|[0-9]+))?(?:, *(?=[A-Za-z_])|$)")
_QUERY = re.compile(
    rf"(?P<whole>(?:(?P<function>{_WORD})\()?(?P<left>[\w=,]+(?:(?<=,) [\w=,]+)*)"
    rf"(?: ?\| ?(?P<right>[\w=,]+(?:(?<=,) [\w=,]+)*))?(?(function)\)))"
    rf"(?: +(?P<option>expect +(?P<key>[0-9]+(?:\.[0-9]+)?%?)))?{_END}"
)
GAP = re.compile(r"(?:\s+|#.*)*")


def statement(source: Source, start: int) -> PlainVar | PlainTable | Query | None:
    text = source.text
    if text.startswith("query ", start):
        return query(source, start, start + len("query "))
    if found := _VAR.match(text, start):
        name, states = _names(found[1]), _names(found[2])
        return PlainVar(name[0], states, Span(source, start, found.end())) if name and states else None
    if not (found := _TABLE.match(text, start)):
        return None
    child, body, parents = found.groups()
    end = found.end()
    if parents:
        # Only the shape of the end is checked here. Rows that turn out not to be plain go to the grammar.
        closer = text.find("}", end)
        body, end = text[end:closer], closer + 1
        tidy = closer > 0 and body.endswith(">\n") and text[end : end + 1] in "\n"
        if not tidy or "{" in body or "#" in body or "//" in body:
            return None
    name, above = _names(child), _names(parents) if parents else ()
    if not name or (parents and not above):
        return None
    return PlainTable(name[0], above, body, Span(source, start, end))


@lru_cache(maxsize=4096)
def _names(listed: str) -> tuple[str, ...]:
    """Nothing if a reserved word is among them."""
    if '"' in listed:
        spelled = re.findall(r'"[^"]*"|[^ ,]+', listed)
        names = [name.strip('"') for name in spelled]
    else:
        spelled = names = listed.replace(",", " ").split()
    return tuple(names) if RESERVED.isdisjoint(map(str.lower, spelled)) else ()


def query(source: Source, start: int, position: int) -> Query | None:
    """`X, Y | A=a, B`, perhaps inside `P( )` or the like, with or without a number to expect."""
    found = _QUERY.match(source.text, position)
    if not found or not RESERVED.isdisjoint(re.findall(r"\w+", found[0].lower())):
        return None
    left, right = _items(source, *found.span("left")), _items(source, *found.span("right"))
    if not left or (found["right"] and not right):
        return None
    whole = Span(source, *found.span("whole"))
    question = Call("", (left,), (right,) if right else (), whole)
    if found["function"]:
        question = Call("", ((question._replace(function=found["function"].lower()),),), (), whole)
    options: tuple[Option, ...] = ()
    if found["key"]:
        key = Number(found["key"], Span(source, *found.span("key")))
        options = (Option("expect", (key,), Span(source, *found.span("option"))),)
    return Query(None, question, options, Span(source, start, found.end()))


def _items(source: Source, position: int, stop: int) -> tuple[Expression, ...]:
    items: list[Expression] = []
    while position < stop:
        if not (found := _ITEM.match(source.text, position, stop)):
            return ()
        item: Expression = Name(found[1], Span(source, *found.span(1)))
        if state := found[2]:
            value = (Number if state.isdigit() else Name)(state, Span(source, *found.span(2)))
            item = Compare(item, "=", value, Span(source, position, found.end(2)))
        items.append(item)
        position = found.end()
    return tuple(items)
