"""An answer to a multiple-choice question: a letter, the choice's own text or value, or both."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from string import ascii_uppercase

from grader.answers import words
from grader.answers.arithmetic import Sort
from grader.answers.number import read_number
from grader.answers.tidy import tidy
from grader.answers.tokens import Token, claims, text_of, tokenise
from grader.answers.written import Unclear, stands_for
from grader.keys import Choice
from ppl.i18n import _
from ppl.model.answers import Printed

_LEAD = words.FILLERS - {"a"} | {"benar", "tepat", "correct", "right"}
_LONGEST_LEAD = 12  # tokens of "Menurut saya jawabannya adalah:"


def read_choice(text: str, choices: Sequence[Choice], sort: Sort) -> int | Printed:
    """The index of the choice, or a number that is none of them."""
    letters = list(ascii_uppercase[: len(choices)])
    copied = [place for place, choice in enumerate(choices) if choice.text == text]
    tokens = [] if copied else tokenise(tidy(text))
    readings = set(copied or _worded(tokens, choices))
    if text.upper() in letters:
        readings.add(letters.index(text.upper()))
    if len(readings) > 1:
        raise _two_choices()
    if readings:
        return readings.pop()
    claim = next((c for c in claims(tokens) if _says_more(c)), tokens)
    for token in claim[:_LONGEST_LEAD]:
        if token.word not in _LEAD and token.kind not in ("colon", "equals", "open", "break"):
            break
        if (place := _by_text(claim, choices)) is not None:
            return place
        claim = claim[1:]
    if claim and claim[0].text.upper() in letters and _by_text(claim, choices) is None:
        place, rest = letters.index(claim[0].text.upper()), claim[1:]
        while rest and rest[0].kind not in ("word", "number", "symbol", "not") and not _is_minus(rest):
            rest = rest[1:]
        if any(token.word in words.ALTERNATIVES or token.text in letters for token in rest[:2]):
            if _by_text(rest, choices) != place:
                raise _two_choices()
        elif _says_more(rest) and _by_content(rest, choices, sort) != place:
            raise Unclear(_("The letter and what follows it are not the same choice."))
        return place
    # "15.4% (C)"
    if len(claim) > 3 and claim[-3].kind == "open" and claim[-2].text.upper() in letters:
        if _by_content(claim[:-3], choices, sort) != letters.index(claim[-2].text.upper()):
            raise _two_choices()
        claim = claim[:-3]
    if any(token.text in letters for token in claim) and _by_text(claim, choices) is None:
        raise _no_choice(choices)
    return _by_content(claim, choices, sort)


def written_choice(choice: Choice, sort: Sort) -> Printed | None:
    """A choice's value, with the digits that it is shown with."""
    if choice.value is None:
        return None
    try:
        shown = read_number(choice.text, sort, choice.value)
    except Unclear:
        return Printed(choice.value, None)
    return shown if shown.value == choice.value else Printed(choice.value, None)


def _says_more(tokens: list[Token]) -> bool:
    return any(token.word not in _LEAD for token in tokens if token.kind in ("word", "number"))


def _is_minus(tokens: list[Token]) -> bool:
    return tokens[0].text == "-" and len(tokens) > 1 and tokens[1].kind == "number" and not tokens[1].spaced


def _content(tokens: list[Token]) -> list[str]:
    kept = [token for token in tokens if token.kind not in ("break", "about", "open", "close")]
    return [re.sub(r"\s", "", token.text).casefold() for token in kept]


@lru_cache(maxsize=1024)
def _words_of(text: str) -> list[str] | None:
    """None for a choice in notation that can't be read, which its letter still picks."""
    try:
        return _content(tokenise(tidy(text)))
    except Unclear:
        return None


def _worded(tokens: list[Token], choices: Sequence[Choice]) -> list[int]:
    content = _content(tokens)
    return [place for place, choice in enumerate(choices) if _words_of(choice.text) == content]


def _by_text(tokens: list[Token], choices: Sequence[Choice]) -> int | None:
    places = _worded(tokens, choices)
    return places[0] if len(places) == 1 else None


def _by_content(tokens: list[Token], choices: Sequence[Choice], sort: Sort) -> int | Printed:
    if (place := _by_text(tokens, choices)) is not None:
        return place
    shown = {place: number for place, c in enumerate(choices) if (number := written_choice(c, sort))}
    if not shown or not any(token.kind == "number" for token in tokens):
        raise _no_choice(choices)
    scale = max(abs(number.value) for number in shown.values())
    typed = read_number(text_of(tokens), sort, scale)
    # A lone 2 may be "the second".
    ordinal = len(tokens) == 1 and tokens[0].text in map(str, range(1, len(choices) + 1))
    if ordinal and Fraction(tokens[0].text) not in (number.value for number in shown.values()):
        raise _no_choice(choices)
    places = [place for place, number in shown.items() if number.value == typed.value]
    if not places and sort != "count":
        places = [p for p, n in shown.items() if stands_for(typed, n.value) or stands_for(n, typed.value)]
    if len(places) > 1:
        raise _two_choices()
    return places[0] if places else typed


def _two_choices() -> Unclear:
    return Unclear(_("This answer points to more than one choice."))


def _no_choice(choices: Sequence[Choice]) -> Unclear:
    message = _("It is not clear which of the choices A to {last} this is.")
    return Unclear(message.format(last=ascii_uppercase[: len(choices)][-1]))
