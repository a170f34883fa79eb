"""The grammar of numbers, events, questions and lists."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import pyparsing as pp

from ppl.diagnostics import Span
from ppl.i18n import N_
from ppl.model.notation import RESERVED
from ppl.syntax.elements import (
    WORD,
    WORD_END,
    Element,
    Token,
    keyword,
    later,
    missing,
    name_at,
    node,
    optional,
    separated,
)
from ppl.syntax.page import NormalisedText
from ppl.syntax.precedence import OperatorToken, bracketed, call, nest
from ppl.syntax.tree import Entry, Expression, Name, Number, Unary, Vector

_NAME = f'(?!(?i:{"|".join(sorted(RESERVED))}){WORD_END}){WORD}|"_*"'
_NUMBER = r"(?:[0-9]+(?:\.(?!\.)[0-9]*{comma})?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?: *%)?"
_SPELLINGS = {
    **dict.fromkeys(("~", "!"), "not"),
    **dict.fromkeys(("&", "&&"), "and"),
    **dict.fromkeys(("...", "…"), ".."),
    **dict.fromkeys(("≠", "<>"), "!="),
    "∨": "or",
    "≤": "<=",
    "≥": ">=",
    "==": "=",
    "**": "^",
    "∈": "in",
    "∉": "not in",
    "given": "|",
}
_ARITHMETIC = r"\*\*|-(?!>)|[+*/^…]|\.\.\.?"
_LOGIC = rf"[=!<>]=|<>|&&|[=<>≠≤≥&∨∈∉]|(?i:and|or|in|not +in){WORD_END}|(?<=[) ])(?=[Pp]\()"
_BAR = rf"\||(?i:given){WORD_END}"


def _number(page: NormalisedText, start: int, end: int) -> Number:
    return Number(page[start:end].replace(" ", ""), page.span(start, end))


def _sign(page: NormalisedText, start: int, end: int) -> OperatorToken:
    text = " ".join(page[start:end].lower().split())
    return OperatorToken(_SPELLINGS.get(text, text), page.span(start, end))


def _raised(page: NormalisedText, start: int, end: int) -> Expression:
    digits = page[start:end].translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-"))
    power = Number(digits.lstrip("-"), page.span(start, end))
    return Unary("-", power, power.span) if digits[0] == "-" else power


def _nested(*tokens: Any) -> Expression:
    return nest(tokens[:-1])


comma = Token(r",\s*")
bar = Token(_BAR)
word = Token(_NAME, name_at)
quoted = Token('"_*"', name_at)
# Where commas separate, in a list, a number has none.
_listed_number = Token(_NUMBER.format(comma=""), _number)
_lone_number = Token(_NUMBER.format(comma=r"|,[0-9]+(?![0-9]|\.[0-9])"), _number)
_sign_state = Token(
    rf"[-+](?= *(?:[],;|)}}>:\n&∨]|$|(?i:and|or|given|using|order|expect){WORD_END}))", name_at
)
_prefix = Token(rf"[-+~]|!(?!=)|(?i:not){WORD_END}", _sign)
_power = Token("(?=[⁰¹²³⁴-⁹⁻])", lambda page, start, end: OperatorToken("^", page.span(start, end)))
_raised_digits = _power + (Token("⁻?[⁰¹²³⁴-⁹]+", _raised) | missing(N_("a power should come here")))


def closing(closer: str, pattern: str = "") -> Element:
    return Token(pattern or re.escape(closer)) | missing(N_("{closer} or a comma should come here"), closer)


def _subscripted(name: Name, subscript: Expression | None, span: Span) -> Name:
    return name if subscript is None else replace(name, subscript=subscript, span=span)


name = node(word + optional(Token(r"(?<! )\[") + later(lambda: listed_value) + closing("]")), _subscripted)

_function = Token(rf"(?!(?i:not){WORD_END}){WORD} *\(", lambda page, start, end: page.word(start, end - 1))
_call = node(
    _function + later(lambda: pp.Opt(Token(r"(?!\))") + _arguments(",;")) + closing(")")),
    lambda function, *rest: call(function.strip().lower(), rest[:-1], rest[-1]),
)
_brackets = node(
    Token(r"\(") + later(lambda: _arguments(",;") + closing(")")),
    lambda *tokens: bracketed(call("", tokens[:-1], tokens[-1])),
)


def _run_of(number: Element, operators: str) -> Element:
    """Operands and operators, left flat: a rule for each level would cost stack and time."""
    atoms = [number, _call, name, _brackets, _sign_state, later(lambda: vector)]
    nothing = missing(N_("a name or a number should come here"))
    operand = pp.MatchFirst([*atoms, pp.OneOrMore(_prefix) + pp.MatchFirst([*atoms, nothing]), nothing])
    return operand + pp.ZeroOrMore(Token(operators, _sign) + operand | _raised_digits)


def _arguments(separators: str) -> Element:
    operators = rf"[{separators}]|{_BAR}|{_LOGIC}|{_ARITHMETIC}"
    return pp.Opt(Token(_BAR, _sign)) + _run_of(_lone_number, operators)


value = later(lambda: node(_run_of(_lone_number, _ARITHMETIC), _nested))
expression = later(lambda: node(_run_of(_lone_number, f"{_LOGIC}|{_ARITHMETIC}"), _nested))
question = later(lambda: node(_arguments(","), lambda *tokens: call("", tokens[:-1], tokens[-1])))

# Nearly every entry of a list is one number or one word, which needs no search for operators.
_ALONE = r"(?= *(?:[],;>}:\n]|$))"
listed_value: Element = (
    Token(_NUMBER.format(comma="") + _ALONE, _number)
    | Token(f"(?:{_NAME}){_ALONE}", name_at)
    | later(lambda: node(_run_of(_listed_number, _ARITHMETIC), _nested))
)

_LABEL = rf'(?:{WORD}|"_*"|-?[0-9]+|[-+])'
_label = Token(rf"(?={_LABEL}(?:\[[^][\n]*\])? *[:=])") + (name | Token(_LABEL, name_at)) + Token(r"[:=]\s*")
entry = node(optional(_label) + listed_value, Entry)


def _enclosed(opener: str, closer: str) -> Element:
    separator = Token(rf"\s*[,;]\s*(?![\s{re.escape(closer)}])")
    end = closing(closer, rf"\s*(?:[,;]\s*)?{re.escape(closer)}")
    return Token(rf"{re.escape(opener)}\s*") + separated(entry, separator) + end


vector = Token(r"(?=[<[{])") + node(
    _enclosed("<", ">") | later(lambda: _enclosed("[", "]") | _enclosed("{", "}")), Vector
)


def _bare(entries: tuple[Entry, ...], span: Span) -> Expression:
    return entries[0].value if len(entries) == 1 and not entries[0].label else Vector(entries, span)


def _weighted(weights: Vector, span: Span) -> Vector:
    return Vector(weights.entries, span, weights=True)


_entries = separated(entry, Token(", *(?=[^ \n;}])"))
_weights = keyword("weights(?! *(?:[-+*/^,:=;}\n]|$))") + (vector | node(_entries, Vector))
# `0,95` and nothing more is one number. So are `2,5 × 10^-3` and `1 - 0,2`, which nobody means as lists.
_FIRST_COMMA = r"-?[0-9]+,[0-9]+(?![0-9.])"
_LATER_COMMA = r"[^,:=\n;}]*[-+*(] ?0,[0-9]+(?![0-9.])"
_with_comma = (
    Token(rf"(?=(?:{_FIRST_COMMA}|{_LATER_COMMA})(?:{_LATER_COMMA})*[^,\n;}}]*(?:[\n;}}]|$))") + value
)
distribution = vector | node(_weights, _weighted) | _with_comma | node(_entries, _bare)
