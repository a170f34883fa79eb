"""Decimal commas in a list, where a comma separates."""

from __future__ import annotations

import re
from itertools import pairwise

from ppl import limits
from ppl.diagnostics import Diagnostic, Span
from ppl.i18n import _
from ppl.syntax.tree import Number, Vector

_DECIMAL_COMMA = r"(?<![\w.])([0-9]+),([0-9]+)(?![0-9]|\.[0-9])"


def count_decimal_commas(span: Span) -> int:
    return len(re.findall(_DECIMAL_COMMA, span.text))


def has_leading_zero(vector: Vector) -> bool:
    """As in the `01` of `<0,01, 0,99>`."""
    values = (entry.value for entry in vector.entries)
    return any(isinstance(v, Number) and v.text[0] == "0" and v.text[1:2].isdigit() for v in values)


def has_both_separators(vector: Vector) -> bool:
    """As in `<2,5; 7,5>`, where the semicolon shows that the commas are decimal ones."""
    between = {vector.span.source.text[a.span.end : b.span.start] for a, b in pairwise(vector.entries)}
    return (
        "," in between
        and any(gap.startswith(";") for gap in between)
        and count_decimal_commas(vector.span) > 0
    )


def decimal_commas(span: Span) -> Diagnostic:
    """The error for the list at `span`, with its line put right."""
    if not count_decimal_commas(span):
        message = _("a number in this list starts with a needless zero")
        return Diagnostic("leading-zero", message, span, _("add its decimal point, or take the zero away"))
    mended = re.sub(_DECIMAL_COMMA, r"\1.\2", span.text)
    mended = re.sub(r"\s*[;,]\s*|(?<=[0-9%])\s+(?=[0-9])", ", ", mended)
    text = span.source.text
    before = text[text.rfind("\n", 0, span.start) + 1 : span.start].rpartition(";")[2]
    after = ")" * min(before.count("(") - before.count(")"), limits.NESTING)
    line = " ".join((before[-60:] + mended + after).split())
    message = _("in a list a comma separates the numbers, so decimals need a point")
    return Diagnostic("decimal-comma", message, span, _("write {line}").format(line=line))


def check_free_list(vector: Vector) -> Diagnostic | None:
    """For a list of any length, where no count or sum could show that `15,4%, 5%` was misread."""
    tight = len(re.findall("[0-9],[0-9]", vector.span.text))
    mixed = count_decimal_commas(vector.span) and tight < len(vector.entries) - 1
    misread = has_leading_zero(vector) or (mixed and '"' not in vector.span.text)
    return decimal_commas(vector.span) if misread else None
