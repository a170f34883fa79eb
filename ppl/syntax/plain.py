"""Statements as programs write them, each read by one match. All else is left to the grammar."""

from __future__ import annotations

import re

from ppl.diagnostics import Source, Span
from ppl.model.notation import RESERVED
from ppl.syntax.page import unescape
from ppl.syntax.tree import PlainTable, PlainVar

_NAME = r'[A-Za-z_][A-Za-z0-9_]*(?:\[(?:0|[1-9][0-9]*)\])?|"[^"\\\n]*"'
_STATE = r'[A-Za-z_][A-Za-z0-9_]*|[0-9]+|-[1-9][0-9]*|[-+]|"[^"\\\n]*"'
_STATEMENT = re.compile(
    rf"var +({_NAME}) +<((?:(?:{_STATE})(?:, *|(?=>)))+)>(?= *(?:\n|\Z))"
    rf"|(prior|cpt) +({_NAME}) +(?:(<[-+0-9.e, ]+>)(?= *(?:\n|\Z))|\| +((?:(?:{_NAME})(?:, *|(?= +\{{)))+) +\{{\n)"
)
GAP = re.compile(r"(?:\s+|#.*)*")


def statement(source: Source, start: int) -> PlainVar | PlainTable | None:
    found = _STATEMENT.match(source.text, start)
    if not found:
        return None
    variable, states, keyword, child, body, parents = found.groups()
    end = found.end()
    if variable:
        names = _names(f"{variable},{states}")
        return PlainVar(names[0], names[1:], Span(source, start, end)) if names else None
    if parents:
        # Only the shape of the end is checked here. Rows that turn out not to be plain go to the grammar.
        closer = source.text.find("}", end)
        body, end = source.text[end:closer], closer + 1
        tidy = closer > 0 and body.endswith(">\n") and source.text[end : end + 1] in "\n"
        if not tidy or keyword == "prior" or "{" in body or "#" in body:
            return None
    names = _names(f"{child},{parents}" if parents else child)
    return PlainTable(names[0], names[1:], body, Span(source, start, end)) if names else None


def _names(listed: str) -> tuple[str, ...]:
    """Nothing if a reserved word is among them."""
    if '"' in listed:
        spelled = re.findall(r'"[^"]*"|[^ ,]+', listed)
        names = [unescape(name) if name[0] == '"' else name for name in spelled]
    else:
        spelled = names = listed.replace(",", " ").split()
    return tuple(names) if RESERVED.isdisjoint(map(str.lower, spelled)) else ()
