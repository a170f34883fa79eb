"""Finds the results in a piece of working: the arithmetic that no later `=` replaces."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from grader.answers import words
from grader.answers.tokens import Token

_ARITHMETIC = frozenset(("number", "symbol", "operator", "open", "close"))
_ENDS = ("number", "symbol", "close")
_STARTS = ("number", "symbol", "open")


class Result(NamedTuple):
    label: list[Token]  # the words and signs since the result before
    tokens: list[Token]
    worked: bool  # it ends a chain that had other numbers in it


def results(tokens: list[Token], listing: bool = False) -> tuple[list[Result], list[Token]]:
    """Each result, and what follows the last. In a `listing`, a space alone may part two results."""
    found: list[Result] = []
    label: list[Token] = []
    adjacent = replaced = 0  # the last results that stand side by side; those that an `=` has followed
    for piece in _pieces(tokens, listing):
        kinds = [token.kind for token in piece]
        if "number" in kinds:
            if replaced:
                label = found[-replaced].label
                del found[-replaced:]
            found.append(Result(label, _trimmed(piece), replaced > 0))
            aside = listing or kinds.count("open") > kinds.count("close")
            label, adjacent, replaced = [], 1 if aside else adjacent + 1, 0
            continue
        if kinds == ["equals"]:
            replaced = adjacent or replaced
        elif kinds in (["break"], ["symbol"]) or (piece[0].word and piece[0].word not in words.FILLERS):
            replaced = 0
        if kinds != ["open"]:
            adjacent = 0
        # A formula in letters says nothing about which entry this is.
        if "symbol" not in kinds or (kinds.count("symbol") == 1 and "operator" not in kinds[1:]):
            label += piece
    return found, label


def _pieces(tokens: list[Token], listing: bool) -> Iterator[list[Token]]:
    """Each run of arithmetic, and each other token by itself."""
    run: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], Token("end", "")], strict=False):
        if token.kind == "colon" and following.kind in ("number", "open") and _ends_in_number(run):
            token = token._replace(kind="operator", text="/")  # as Indonesian schools write division
        if run and (token.kind not in _ARITHMETIC or _parts(run, token, following, listing)):
            yield run
            run = []
        if token.kind in _ARITHMETIC:
            run.append(token)
        else:
            yield [token]
    if run:
        yield run


def _ends_in_number(run: list[Token]) -> bool:
    return next((token.kind for token in reversed(run) if token.kind != "close"), "") == "number"


def _parts(run: list[Token], token: Token, following: Token, listing: bool) -> bool:
    """Whether `token` begins something new."""
    last = run[-1]
    if last.kind not in _ENDS:
        return False
    if token.kind == "operator":
        return listing and token.text == "-" and token.spaced and not following.spaced
    if token.kind not in _STARTS:
        return False
    if last.kind == "symbol":
        return token.kind != "symbol"
    if token.kind == "symbol":
        return listing or (token.spaced and following.kind in ("equals", "colon"))
    if last.kind == "number":
        # `0.95(0.01)` is a product, but `0.242(24.2%)` says one thing twice.
        return token.spaced or token.text != "(" or last.text.endswith("%") != following.text.endswith("%")
    if last.text != ")" or not _ends_in_number(run):
        return True
    return token.spaced and (listing or token.text != "(")


def _trimmed(run: list[Token]) -> list[Token]:
    """Without the brackets of a list or an aside that the run begins or ends."""
    kinds = [token.kind for token in run]
    extra = kinds.count("open") - kinds.count("close")
    start, end = 0, len(run)
    while extra > 0 and kinds[start] == "open":
        start, extra = start + 1, extra - 1
    while extra < 0 and kinds[end - 1] == "close":
        end, extra = end - 1, extra + 1
    return run[start:end]
