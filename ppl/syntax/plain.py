"""The commonest statements, read by a few matches each.

This makes large networks quick, and spares most files the loading of the grammar. It only accepts
or declines: whatever it declines goes to the grammar, which words every error.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat

from ppl.diagnostics import Source, Span
from ppl.model.notation import RESERVED
from ppl.syntax import tree

COMMENT = r"\#.*|(?<!\S)//.*"

_WORD = "[A-Za-z_][A-Za-z0-9_]*"
_NAME = rf'{_WORD}(?:\[(?:0|[1-9][0-9]*)\])?|"[^"\\\n]*"'
_STATE = rf'{_WORD}|[0-9]+|-[1-9][0-9]*|[-+]|"[^"\\\n]*"'
_NUMBER = r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:e-?[0-9]+)?%?"
_ENTRY = rf"[ \t]*(_|({_NUMBER})(?:/({_NUMBER}))?)[ \t]*"
_NUMBERS = r"<[-0-9.e,_%/ \t]+>|[0-9.][0-9.,%]*(?:/[0-9]+)?"  # only their extent; `numbers` reads them

_GAP = re.compile(rf"(?:[\s;]+|{COMMENT})*")
_END = re.compile(r"[ \t]*(?:[\n#;]|(?<!\S)//|\Z)")
_VAR = re.compile(rf"var[ \t]+({_NAME})[ \t]*<((?:(?:{_STATE})(?:,[ \t]*|(?=>)))+)>")
_TABLE = re.compile(
    rf"(?:prior|cpt)[ \t]+({_NAME})"
    rf"(?:[ \t]+({_NUMBERS})|[ \t]*\|[ \t]*((?:(?:{_NAME})(?:,[ \t]*|(?=\s*\{{)))+)(?<![, \t])\s*\{{)"
)
_OPEN = re.compile(rf" *({_WORD})\(")
_ITEM = re.compile(rf" *([¬~] *|not +)?({_WORD})(?: *= *({_WORD}|[0-9]+))?( *[,|])?")
_EXPECT = re.compile(rf" +(expect +({_NUMBERS}))")

Items = tuple[tree.Expression, ...]


def skip(text: str, position: int) -> int:
    """Past blank lines and comments."""
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def statement(source: Source, start: int) -> tree.Statement | None:
    text = source.text
    found: tree.Statement | None
    if text.startswith("var", start):
        found = _var(source, start)
    elif text.startswith("query ", start):
        found = query(source, start, start + len("query "))
    elif text.startswith("P(", start):
        found = _slide(source, start)
    else:
        found = _table(source, start)
    return found if found and _END.match(text, found.span.end) else None


def _var(source: Source, start: int) -> tree.PlainVar | tree.Var | None:
    if found := _VAR.match(source.text, start):
        name, states = _names(found[1]), _names(found[2])
        return tree.PlainVar(name[0], states, Span(source, start, found.end())) if name and states else None
    items, end = _items(source, start + len("var"))
    names = tuple(item for item in items if isinstance(item, tree.Name))
    if source.text.startswith("var ", start) and names and names == items and source.text[end - 1] != "|":
        return tree.Var(names, None, Span(source, start, end))
    return None


def _table(source: Source, start: int) -> tree.PlainTable | None:
    text = source.text
    if not (found := _TABLE.match(text, start)):
        return None
    child, body, parents = found.groups()
    end = found.end()
    if parents:
        closer = text.find("}", end)
        body, end = _bare_rows(text[end : closer + 1]), closer + 1
    name, above = _names(child), _names(parents) if parents else ()
    if not body or not name or (parents and not above) or "//" in body:
        return None
    return tree.PlainTable(name[0], above, body, Span(source, start, end))


def _bare_rows(braced: str) -> str | None:
    """The rows up to the `}`, one to a line and without comments, if they look like states and numbers.

    Only their extent is sure here. Rows that turn out not to be plain go to the grammar later.
    """
    if '"' not in braced:
        if "#" in braced or "//" in braced:
            braced = re.sub(COMMENT, "", "{" + braced)[1:]
        braced = braced.replace(";", "\n")
    if not braced.endswith("}") or "{" in braced or "#" in braced:
        return None
    # Programs write the largest tables, and end each row so. Their rows are spared the search.
    if braced.endswith(">\n}") or not re.search(r"""[*=("'‘“”„]|else|:[^\n:A-Za-df-z]*[A-Za-df-z]""", braced):
        return braced[:-1]
    return None


def rows(body: str) -> tuple[Sequence[str], Sequence[str]]:
    """What stands before, and what after, the colon of each row of a PlainTable."""
    lines = filter(None, map(str.strip, body.split("\n")))
    keys, _colons, values = tuple(zip(*map(str.partition, lines, repeat(":")), strict=True)) or ((), (), ())
    return keys, list(map(str.lstrip, values))


def row(source: Source, start: int) -> tree.Row | None:
    """`a, *, X=1: 0.5` in any kind of table, for the grammar, which takes many times as long over it."""
    key = rf"(?:({_WORD})=)?({_WORD}|[0-9]+|\*)"
    found = re.compile(rf"({key}(?:, *{key})*): *(?P<numbers>{_NUMBERS})(?= *[\n#;}}])").match(
        source.text, start
    )
    if not found or not RESERVED.isdisjoint(re.findall(_WORD, found[1].lower())):
        return None
    keys = []
    for part in re.compile(key).finditer(source.text, start, found.end(1)):
        label, state = part.groups()
        span = Span(source, *part.span(2))
        value = (tree.Number if state.isdigit() else tree.Name)(state, span)
        if label:
            name = tree.Name(label, Span(source, *part.span(1)))
            keys.append(tree.Entry(name, value, Span(source, *part.span())))
        else:
            keys.append(tree.Entry(None, value, span))
    cell = numbers(Span(source, *found.span("numbers")))
    return tree.Row(tuple(keys), cell, Span(source, start, found.end())) if cell else None


@lru_cache(maxsize=4096)
def _names(listed: str) -> tuple[str, ...]:
    """Nothing if a reserved word is among them."""
    if '"' in listed:
        spelled = re.findall(r'"[^"]*"|[^ \t,]+', listed)
        names = [name.strip('"') for name in spelled]
    else:
        spelled = names = listed.replace(",", " ").split()
    return tuple(names) if RESERVED.isdisjoint(map(str.lower, spelled)) else ()


def numbers(span: Span) -> tree.Expression | None:
    """A number, a fraction, or a list of those and `_`."""
    source, start, stop = span
    if re.fullmatch(r"[0-9]+[.,][0-9]+%?", span.text):
        return tree.Number(span.text, span)
    enclosed = span.text[:1] + span.text[-1:] in ("<>", "[]")
    # With no brackets, only a space shows that a comma is not a decimal one.
    item = re.compile(_ENTRY + (r"(,|\Z)" if enclosed else r"(,[ \t]|\Z)"))
    entries, position = [], start + enclosed
    while found := item.match(source.text, position, stop - enclosed):
        place = Span(source, *found.span(1))
        value: tree.Expression = (tree.Number if found[2] else tree.Name)(found[1], place)
        if found[3]:
            above, below = (tree.Number(found[part], Span(source, *found.span(part))) for part in (2, 3))
            value = tree.Operation(above, (("/", below),), place)
        entries.append(tree.Entry(None, value, place))
        if not found[4]:
            return tree.Vector(tuple(entries), span) if enclosed or entries[1:] else value
        position = found.end()
    return None


def _slide(source: Source, start: int) -> tree.ProbabilityStatement | None:
    head = _function(source, start)
    stated = head and re.compile(rf" *= *({_NUMBERS})").match(source.text, head.span.end)
    if head and stated and (value := numbers(Span(source, *stated.span(1)))):
        return tree.ProbabilityStatement(head, value, Span(source, start, stated.end()))
    return None


def query(source: Source, start: int, position: int) -> tree.QueryLine | None:
    """`X, Y | A=a, ¬B`, perhaps inside `P( )` or the like, with or without numbers to expect."""
    if inner := _function(source, position):
        question: tree.Call | None = tree.Call("", ((inner,),), (), inner.span)
    else:
        question = _question(source, position)
    if not question:
        return None
    if not (found := _EXPECT.match(source.text, question.span.end)):
        return tree.QueryLine(None, question, (), Span(source, start, question.span.end))
    if not (key := numbers(Span(source, *found.span(2)))):
        return None
    option = tree.Option("expect", (key,), Span(source, *found.span(1)))
    return tree.QueryLine(None, question, (option,), Span(source, start, found.end()))


def _function(source: Source, position: int) -> tree.Call | None:
    found = _OPEN.match(source.text, position)
    if not found or found[1].lower() in RESERVED or not (inside := _question(source, found.end())):
        return None
    if not source.text.startswith(")", inside.span.end):
        return None
    span = Span(source, found.start(1), inside.span.end + 1)
    return tree.Call(found[1].lower(), inside.groups, inside.given, span)


def _question(source: Source, position: int) -> tree.Call | None:
    left, end = _items(source, position)
    given: tuple[Items, ...] = ()
    if left and source.text[end - 1] == "|":
        right, end = _items(source, end)
        given = (right,)
    if not left or not all(given) or source.text[end - 1] == "|":
        return None
    return tree.Call("", (left,), given, Span(source, left[0].span.start, end))


def _items(source: Source, position: int) -> tuple[Items, int]:
    """`A, ¬B, C=c`, and where that ends: past the bar, if one follows."""
    items: list[tree.Expression] = []
    while found := _ITEM.match(source.text, position):
        negation, name, state, following = found.groups()
        if name.lower() in RESERVED or (state and state.lower() in RESERVED):
            break
        item: tree.Expression = tree.Name(name, Span(source, *found.span(2)))
        if state:
            value = (tree.Number if state.isdigit() else tree.Name)(state, Span(source, *found.span(3)))
            item = tree.Compare(item, "=", value, Span(source, found.start(2), found.end(3)))
        if negation:
            item = tree.Unary("not", item, Span(source, found.start(1), item.span.end))
        items.append(item)
        position = found.end()
        if not following or following[-1] == "|":
            return tuple(items), position
    return (), position
