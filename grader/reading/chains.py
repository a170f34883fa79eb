"""The chains of `=` in a sentence, the words around each, and the number that one comes to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from grader.closeness import agree, precision, rounds_to, significant_digits
from grader.reading import words
from grader.reading.brief import Brief
from grader.reading.expressions import Expression, ExpressionParser
from grader.reading.lexemes import Lexemes, telling
from grader.reading.numbers import hundredth
from ppl.numerals import Printed

_JOINING = words.FILLERS - words.CONCLUSIONS  # "= about 0.24"


@dataclass(frozen=True, slots=True)
class Chain:
    sides: Sequence[Expression]
    start: int
    aside: bool  # in brackets, after another
    label: Lexemes = ()  # the words before it
    after: Lexemes = ()  # and those after it, up to the end of its clause
    lead: Lexemes = ()  # a heading that it shares: `Posterior: a 0.6, b 0.4`


def chains_in(parser: ExpressionParser, span: range, brief: Brief) -> list[Chain]:
    """Those that have a number in them."""
    lexemes, found, edges = parser.lexemes, list[Chain](), [span.start]
    place, depth = span.start, 0
    while place < span.stop:
        start, (sides, place) = place, _sides(parser, place)
        if not sides:
            depth = max(0, depth + (lexemes[place].text == "(") - (lexemes[place].text == ")"))
            place += 1
        elif any(lexeme.kind == "number" for side in sides for lexeme in side.lexemes):
            bracketed = parser.closes.get(start) == place - 1 and lexemes[start - 1].kind in (
                "number",
                "close",
            )
            found.append(
                Chain(sides, start, bool(found) and (depth > 0 or (bracketed and not sides[0].entries)))
            )
            edges += [start, place]
    gaps = [lexemes[start:end] for start, end in zip(edges[::2], [*edges[1::2], span.stop], strict=True)]
    cuts = [
        next((n for n, x in enumerate(gap) if x.kind == "comma" or x.word in words.CONJUNCTIONS), None)
        for gap in gaps
    ]
    labels = [
        gap[cut + 1 :] if n and cut is not None else gap
        for n, (gap, cut) in enumerate(zip(gaps, cuts, strict=True))
    ]
    afters = [gap[:cut] for gap, cut in zip(gaps[1:], cuts[1:], strict=True)]
    if (
        len(found) > 1
        and all(_names_state(own, brief) for own in afters)
        and not _names_state(labels[0][-2:], brief)
    ):
        labels = afters  # "55.6% military, 43.2% civil"
    colon = next((n for n, lexeme in enumerate(gaps[0][:-1]) if lexeme.kind == "colon"), 0)
    return [
        Chain(chain.sides, chain.start, chain.aside, labels[n], afters[n], gaps[0][: colon * bool(n)])
        for n, chain in enumerate(found)
    ]


def _sides(parser: ExpressionParser, place: int) -> tuple[list[Expression], int]:
    """The expressions from here on that have `=` between them, and where they end."""
    lexemes, sides, parsed = parser.lexemes, list[Expression](), parser.at(place)
    while parsed:
        side, link = parsed
        sides.append(side)
        place = link
        while lexemes[link].kind in ("equals", "arrow") or (link > place and lexemes[link].word in _JOINING):
            link += 1
        parsed = parser.at(link) if link > place else None
        if parsed and lexemes[place].kind == "arrow":  # an arrow is an `=` only where that holds
            number = parsed[0].number
            if not number or side.entries or (side.number and not agree(side.number, number)):
                break
    return sides, place


def _names_state(lexemes: Lexemes, brief: Brief) -> bool:
    mentions = brief.names.mentions(telling(lexemes)[:3])
    return any(not own.bare and own.states.keys() & brief.wanted.keys() for own in mentions)


def in_shares(chain: Sequence[Expression]) -> list[Expression]:
    """`0.0095/0.0392 × 100 = 24.23` and `0.2423 = 24.23` end in a percentage."""
    shares: list[Expression] = []
    percent = False
    for side in chain:
        percent |= [lexeme.text for lexeme in side.lexemes[-2:]] == ["*", "100"]
        if side.number and side.number.value > 1 and not side.lexemes[-1].text.endswith("%"):
            before, share = shares[-1].number if shares else None, hundredth(side.number)
            side = replace(side, number=share) if percent or (before and agree(before, share)) else side
        shares.append(side)
    return shares


def result_of(chain: Sequence[Expression], brief: Brief) -> Printed | None:
    """The last value, or an earlier one of which that is only a rounding: `0.2423 ≈ 1/4` is 0.2423."""
    best = chain[-1].number
    for earlier, later in reversed(list(pairwise(chain))):
        assert best and earlier.number and later.number
        rough = is_rough(later, earlier.number)
        if earlier.scaled != later.scaled or not (rough or agree(earlier.number, later.number)):
            break
        # Arithmetic on rounded numbers is no more precise than the result that is written for it.
        exact = all(own.value.denominator == 1 or own.value in brief.givens for own in earlier.operands)
        is_finer = rough or (exact and precision(earlier.number) > precision(best))
        if is_finer and (earlier.number.value != best.value or best.decimals is None):
            best = earlier.number
    return best


def is_rough(side: Expression, fine: Printed) -> bool:
    """Whether this is a round figure for `fine`: 0.2, 25% or 1/4 for 0.2423, or 0.16 for 1/6."""
    assert side.number
    (value, decimals), digits = side.number, significant_digits(side.number) or 0
    if decimals is None:
        is_finer = fine.decimals is not None or fine.value.denominator >= 20
        is_simple = len(side.operands) == 2 and value.denominator < 20 and is_finer
        return is_simple and 10 * abs(value - fine.value) <= abs(fine.value)
    if digits != 2:
        return digits < 2 and agree(side.number, fine)
    if agree(side.number, fine):
        return not rounds_to(fine.value, value, decimals)
    is_round = value * Fraction(10) ** decimals % 5 == 0 and precision(fine) > decimals
    return is_round and 20 * abs(value - fine.value) <= abs(fine.value)
