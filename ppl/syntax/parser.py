"""The ways in. The grammar is loaded only when the text needs more than plain statements."""

from __future__ import annotations

import re
from itertools import islice
from typing import Any

from ppl import limits
from ppl.diagnostics import Diagnostic, LimitError, ModelError, Source, Span
from ppl.i18n import _
from ppl.numerals import format_count
from ppl.syntax import plain
from ppl.syntax.tree import Expression, PlainTable, PlainVar, QueryLine, Statement

Parsed = tuple[tuple[Statement, ...], tuple[Diagnostic, ...]]


def parse(source: Source) -> tuple[Statement, ...]:
    statements, errors = parse_leniently(source)
    if errors:
        raise ModelError(*errors)
    return statements


def parse_leniently(source: Source) -> Parsed:
    """The statements, with a Broken one wherever there is a syntax error, and those errors."""
    _check_length(source)
    text, found = source.text, []
    position = plain.skip(text, 0)
    while statement := plain.statement(source, position):
        found.append(statement)
        position = plain.skip(text, statement.span.end)
    if position == len(text):
        return tuple(found), ()
    statements, errors = _parse(Span(source, position, len(text)), top=True)
    return (*found, *statements), errors


def _check_length(source: Source) -> None:
    """Counts the lines that start like statements, since reading so many would take minutes."""
    if source.text.count("\n") + source.text.count(";") < limits.STATEMENTS:
        return
    starts = re.finditer(r"(?:^|[\n;])[ \t]*([A-Za-z_]+[ \t]+[^\s,:=]|[Pp]\()", source.text)
    if past := next(islice(starts, limits.STATEMENTS, None), None):
        message = _("this file has more than {limit} statements").format(
            limit=format_count(limits.STATEMENTS)
        )
        raise LimitError.of("too-large", message, Span(source, *past.span(1)))


def in_full(statement: PlainVar | PlainTable) -> Parsed:
    """A plain statement as the grammar reads it, with a place for each part."""
    return _parse(statement.span, top=False)


def _parse(span: Span, top: bool) -> Parsed:
    from ppl.syntax.blocks import statements
    from ppl.syntax.grammar import FORMS
    from ppl.syntax.page import page_of

    page = page_of(span)
    return tuple(statements(FORMS, page, 0, len(page), top)), tuple(page.errors)


def parse_query(source: Source) -> QueryLine:
    """What may follow the word `query`."""
    if (quick := plain.query(source, 0, 0)) and quick.span.end == len(source.text):
        return quick
    from ppl.syntax.grammar import FORMS, lone_query

    query: QueryLine = _whole(source, lone_query, FORMS["query"].example.removeprefix("query "))
    return query


def parse_expression(source: Source) -> Expression:
    from ppl.syntax.expressions import expression

    found: Expression = _whole(source, expression, "1 - p")
    return found


def _whole(source: Source, element: Any, example: str) -> Any:
    from ppl.syntax.blocks import Form, attempt
    from ppl.syntax.page import page_of

    page = page_of(Span(source, 0, len(source.text)))
    stop = len(page.rstrip(" \n;"))
    read = attempt(Form(element, example), page, min(len(page) - len(page.lstrip()), stop), stop)
    if read and read[0] >= stop:
        return read[1][0]
    if read:
        page.errors.append(Diagnostic("syntax", _("give one thing at a time"), page.span(read[0], stop)))
    raise ModelError(*page.errors)
