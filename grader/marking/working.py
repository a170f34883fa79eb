"""Checks each line of working: that its `=` holds, and that what it names has that value in the model."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from grader.closeness import agree, significant_digits
from grader.marking.quantities import values_of
from grader.reading import words
from grader.reading.chains import is_rough
from grader.reading.claims import Claim, Script
from grader.reading.expressions import Expression
from grader.reading.lexemes import spell
from grader.reading.subjects import Fit
from ppl import limits
from ppl.diagnostics import Error
from ppl.i18n import _
from ppl.numerals import Printed, format_number
from ppl.render.decimals import local_number

_ROUNDING = Fraction(1, 100)  # what rounded steps may cost, as in the default rule
_COARSEST = Fraction(1, 20)  # a number is not taken to be rounded by more, unless its working shows that
_FAULTS = 12  # later ones only follow from these
_OPERANDS = 50  # of one expression, whose rounding is allowed for


@dataclass(frozen=True, slots=True)
class Fault:
    line: int  # of the passage, from 0
    message: str  # what it should have been
    arithmetic: bool
    numbers: frozenset[Fraction]  # those of the working up to it
    misquoted: bool = False  # it gives a number of the problem wrongly


def faults_of(script: Script) -> list[Fault]:
    """In the order of the lines. A line is blamed only if no reading of it holds."""
    faults: list[Fault | None] = []
    claims, named = _standing(script), set()
    for n, claim in enumerate(claims):
        subject, is_entry = claim.subject, claim.listed or bool(claim.sentence.heading)
        if claim.sentence.opening in words.SUPPOSITIONS or _is_a_part(claim):
            continue
        # A name that comes again may have a new meaning, as a prior has in a second update. And the header
        # above a sum may be the end of a longer one.
        is_unsure = subject.symbol in named or (claim.sentence.heading and claim.worked)
        if subject.sure and claim.number and (subject.fit == Fit.ASKED or not is_unsure):
            faults.append(_against_model(claim, script))
        chain = claim.chain
        if subject.symbol and not is_entry:
            named.add(subject.symbol)
            above = claims[n - 1]  # a chain may go on by saying its subject again
            if n and above.subject.symbol == subject.symbol and above.ending.operands and not claim.worked:
                chain = (above.ending, *chain)
        if chain[0].operands or subject.symbol:  # a lone number may be a label: "bag 2 = 0.4"
            faults += [_against_arithmetic(left, right, script) for left, right in pairwise(chain)]
        if len(faults := list(filter(None, faults))) >= _FAULTS:
            break
    return sorted(filter(None, faults), key=lambda fault: fault.line)


def _standing(script: Script) -> list[Claim]:
    claims = [claim for claim in script.claims if claim.chain and claim.sentence not in script.withdrawn]
    return claims[: limits.CHECKED_CLAIMS]


def _is_a_part(claim: Claim) -> bool:
    """Whether what stands before it may belong to the expression, as in "log 0.5" or "90% of 0.3"."""
    starts_cell = claim.sentence.lexemes[claim.place.start].gap > 2
    return not starts_cell and any(
        last.kind in ("operator", "sign", "not", "number")
        or last.word in words.BOUNDS
        or last.word in words.OUT_OF
        for last in claim.before[-1:]
    )


def _fault(name: str, value: Fraction, written: Expression, arithmetic: bool, script: Script) -> Fault:
    message = _("{working} is {value}, not {written}.")
    told = message.format(
        working=name, value=local_number(format_number(value)), written=spell(written.lexemes)
    )
    line = written.lexemes[0].line
    sides = [side for claim in _standing(script) for side in claim.chain if side.lexemes[0].line <= line]
    numbers = frozenset(own.value for side in sides for own in (side.number, *side.operands) if own)
    return Fault(line, told.replace("*", "×"), arithmetic, numbers)


def _spread(side: Expression, script: Script, inherited: bool = True) -> Fraction:
    """How far the rounding of its numbers, and of the results that they came from, may have moved it."""
    assert side.number

    def of_result(value: Fraction) -> Fraction:
        for claim in _standing(script) if inherited else ():
            source = claim.chain[0]
            if claim.worked and claim.number and claim.number.value == value and source.number:
                rounding = abs(source.number.value - value) * agree(source.number, claim.number)
                return rounding + _spread(source, script, False)
        return Fraction(0)

    total = Fraction(0) if side.operands else of_result(side.number.value)
    for value, decimals in set(side.operands[:_OPERANDS]):
        if decimals and decimals > 0 and value not in script.brief.givens:
            may_be_cut = (significant_digits(Printed(value, decimals)) or 0) > 2
            last_digit = Fraction(1 + may_be_cut, 2 * 10**decimals)
            unit = max(min(last_digit, abs(value) * _COARSEST), of_result(value))
            with suppress(Error):
                total += abs(side.value_with({value: value + unit}) - side.value_with({}))
    return total


def _against_arithmetic(left: Expression, right: Expression, script: Script) -> Fault | None:
    assert left.number and right.number
    if agree(left.number, right.number) or is_rough(right, left.number):
        return None
    if left.scaled != right.scaled or (left.scaled and not left.operands):
        return None
    if right.operands and agree(left.number, right.operands[0]):
        return None  # a running total: 0.95 × 0.01 = 0.0095 + 0.0297
    first, second = left.number.value, right.number.value
    is_whole = all(number.value.denominator == 1 for number in (*left.operands, left.number, right.number))
    allowed = abs(first) * _ROUNDING / 2 * (not is_whole) + _spread(left, script) + _spread(right, script)
    texts = [lexeme.text for lexeme in (*left.lexemes, *right.lexemes)]
    in_percent = not texts[-1].endswith("%") and any(text == "100" or text.endswith("%") for text in texts)
    if any(abs(first - second * scale) <= allowed for scale in ((1, 100, _ROUNDING) if in_percent else (1,))):
        return None
    return _fault(spell(left.lexemes), first, right, bool(left.operands), script)


def _against_model(claim: Claim, script: Script) -> Fault | None:
    side, subject = claim.chain[0], claim.subject
    if side.scaled or not side.number or not claim.number:
        return None
    # In naive Bayes, P(class | data) often names the score until it is normalised.
    is_final = subject.fit == Fit.ASKED and not any(
        claim.number in own.operands for own in script.claims[-20:]
    )
    written, values = claim.number if claim.is_bare else side.number, []
    for value in values_of(script.brief, subject.quantity, bool(subject.symbol), is_final):
        if agree(written, Printed(value, None)):
            return None
        values.append(value)
    spread = _spread(side, script) if values else 0
    if not values or any(abs(written.value - value) <= spread + abs(value) * _ROUNDING for value in values):
        return None
    name = subject.symbol or spell([own for own in (*claim.sentence.heading, *claim.label) if own.word])
    is_quoted = not claim.worked and subject.fit != Fit.ASKED
    misquoted = is_quoted and not script.brief.givens.isdisjoint((values[0], 1 - values[0]))
    return replace(_fault(name, values[0], side, False, script), misquoted=misquoted)


def repairs_of(script: Script, known: Mapping[Fraction, Fraction]) -> dict[Fraction, Fraction]:
    """What each result would be if the student's method were worked without a slip, from `known` repairs."""
    repairs = dict(known)
    for first, *later in (claim.chain for claim in _standing(script)):
        assert first.number
        with suppress(Error):
            typed = first.value_with({})
            value = first.value_with(repairs) * (first.number.value / typed if typed else 1)
            results = [side.number for side in (*later, *[first] * bool(first.operands)) if side.number]
            repairs |= {own.value: value for own in results if not agree(own, Printed(value, None))}
    return repairs
