"""Wording with a student's numbers filled in."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from grader.assignment.params import Values
from ppl.compile.constants import number_of
from ppl.diagnostics import Error, ModelError, Source, Span
from ppl.i18n import _
from ppl.model.names import listing, match_name, suggestion
from ppl.numerals import format_exact
from ppl.render.decimals import local_number
from ppl.syntax import parse_expression, tree

# Braces around a list or a plain number are a set, as in {Head, Tail} or {6}, and stay as they are.
_PLACEHOLDER = re.compile(r"\{\{(?P<literal>[^{}]*)\}\}|\{(?P<inside>[^{}]*)\}")
_SET = re.compile(r"[\W\d]*|.*(?:\D,|,\D).*", re.DOTALL)


def paragraphs(texts: Iterable[tree.TextLine], constants: Values, language: str) -> str:
    return "\n\n".join(fill(inspect.cleandoc(text.text), text.span, constants, language) for text in texts)


def fill(text: str, span: Span, constants: Values, language: str) -> str:
    """`{p}` and `{1 - p}` become numbers, `{p%}` a percentage, and `{{p}}` is `{p}` itself."""

    def replace(match: re.Match[str]) -> str:
        inside = match["inside"]
        if inside is None:
            return f"{{{match['literal']}}}"
        if _SET.fullmatch(inside):
            return match[0]
        formula = re.sub(r":?\s*%\s*$", "", inside)
        try:
            value = number_of(_formula(formula), constants)
        except Error as error:
            raise _unknown(match[0], formula.strip(), span, constants, error) from None
        return spell(value, language) if formula == inside else spell(100 * value, language) + "%"

    return _PLACEHOLDER.sub(replace, text)


def spell(value: Fraction, language: str) -> str:
    """Never rounded, since the key is computed from the exact value."""
    return local_number(format_exact(value), language)


def with_values(node: tree.Expression | tree.Entry | tree.Learn, constants: Values) -> str:
    """The expression as typed, with numbers in place of the constants' names."""
    source, start, end = node.span
    pieces = []
    for name in sorted(tree.names_in(node), key=lambda name: name.span.start):
        if name.text in constants and not name.quoted and name.subscript is None:
            number = format_exact(constants[name.text])
            pieces += [source.text[start : name.span.start], f"({number})" if "/" in number else number]
            start = name.span.end
    return "".join(pieces) + source.text[start:end]


@lru_cache(maxsize=1024)
def _formula(text: str) -> tree.Expression:
    return parse_expression(Source("text", text))


def _unknown(placeholder: str, formula: str, span: Span, constants: Values, cause: Error) -> Error:
    if (offset := span.text.find(placeholder)) >= 0:
        span = Span(span.source, span.start + offset, span.start + offset + len(placeholder))
    if cause.diagnostics[0].code == "division-by-zero":
        return ModelError(replace(cause.diagnostics[0], span=span))
    message = _("{placeholder} is not a param, a `let` or arithmetic over them")
    advice = None if match_name(formula, constants) else suggestion(formula, constants)
    if not advice:
        advice = _("to print the braces themselves, write {doubled}").format(doubled=f"{{{placeholder}}}")
        if constants:
            advice += "; " + _("the names with a value are {names}").format(names=listing(constants))
    return ModelError.of("unknown-placeholder", message.format(placeholder=placeholder), span, advice)
