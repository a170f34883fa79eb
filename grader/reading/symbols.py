"""What a symbol such as `P(¬K | A)` stands for, with the names that a student defines or implies."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from grader.reading import words
from grader.reading.brief import Brief, Quantity
from grader.reading.lexemes import Lexemes, inside, lex, telling
from grader.reading.names import UNKNOWN, Mention, fold
from grader.reading.sentences import Sentence

_TEXTBOOK = ("a", "b")  # the letters of Bayes' rule in most books, whatever the variables are called


@dataclass(frozen=True, slots=True)
class Shorthand:
    """A student's own names in one passage."""

    brief: Brief
    defined: tuple[tuple[str, str], ...] = ()  # "J = berjamur": the name, and the words for it
    own_letters: bool = False  # some letters are not the model's, so the others may not be either
    for_evidence: str = ""  # a name that stands for all that was observed


def shorthand_of(sentences: Sequence[Sentence], brief: Brief) -> Shorthand:
    defined, symbols = {}, []
    for lexemes in (sentence.lexemes for sentence in sentences):
        symbols += [lexeme.text for lexeme in lexemes if lexeme.kind == "symbol"]
        for n, name in enumerate(lexemes[:-2]):
            if 0 < len(name.word) < 3 and lexemes[n + 1].kind in ("equals", "colon"):
                said = takewhile(
                    lambda own: own.word not in {"", *words.CONJUNCTIONS}, lexemes[n + 2 : n + 20]
                )
                meaning = " ".join(own.text for own in said)
                is_new = not any(own.states for own in brief.names.meaning(name.text, False))
                if is_new and len(meaning) > 2 and meaning.casefold() not in words.YES | words.NO:
                    defined[name.word] = meaning
    shorthand = Shorthand(brief, tuple(defined.items()))
    unknown = [pair for text in dict.fromkeys(symbols) for pair in _unknown_names(text, shorthand)]
    names, conditions = {name for name, _is_all in unknown}, {name for name, is_all in unknown if is_all}
    implied = (
        conditions.pop() if len(conditions) == 1 and 1 in (len(names), len(brief.asked.evidence)) else ""
    )
    return Shorthand(brief, shorthand.defined, any(len(name) == 1 for name in names), implied)


@lru_cache(maxsize=20_000)
def _unknown_names(text: str, shorthand: Shorthand) -> list[tuple[str, bool]]:
    """Each with whether it is the whole condition in a symbol that has the very event asked for."""
    (event, evidence), quantity = _sides(text, shorthand.brief), quantity_of(text, shorthand)
    is_all = len(evidence) == 1 and all(mention.within(shorthand.brief.wanted) for mention in quantity.event)
    parts = [*((part, False) for part in event), *((part, True) for part in evidence)]
    return [
        (_name(part), is_all and given)
        for part, given in parts
        if quantity.role == "chance" and UNKNOWN in _meanings(part, shorthand, given)
    ]


@lru_cache(maxsize=20_000)
def quantity_of(text: str, shorthand: Shorthand) -> Quantity:
    brief, name = shorthand.brief, inside(text)[0]
    left, right = _sides(text, brief)
    event = tuple(mention for part in left for mention in _meanings(part, shorthand, False))
    evidence = tuple(mention for part in right for mention in _meanings(part, shorthand, True))
    is_true = [brief.names.bare(v) == states and len(states) == 1 for v, states in brief.wanted.items()]
    if name in words.CHANCE and event == (UNKNOWN,) and left[0][0].kind == "not" and is_true == [True]:
        event = (replace(brief.names.denied(brief.asked.event[0]), exact=False),)  # ¬H, whatever H is
    return Quantity("chance" if name in words.CHANCE else words.ROLES.get(name, name), event, evidence)


def _sides(symbol: str, brief: Brief) -> tuple[list[Lexemes], list[Lexemes]]:
    """The parts on each side of a symbol's bar."""
    text = inside(symbol)[1]
    text = re.sub(
        r"(\w+)(?:'|\^\(?[cC]\)?|[\u0304\u0305])", r"¬\1", text if "|" in text else text.replace("/", "|")
    )
    text = re.sub(r"(?<![\w=] )(?<![\w=])\+(?=\w)|(?<=\d)(?=,\d)", " ", text)  # `+a`, and `1,0`
    sides: tuple[list[Lexemes], list[Lexemes]] = ([()], [()])
    given = depth = 0
    for lexeme in lex(text, brief.names.phrases):
        depth += (lexeme.kind == "open") - (lexeme.kind == "close")
        if not given and (lexeme.text == "|" or lexeme.word in words.CONDITIONS):
            given = 1
        elif not depth and (lexeme.kind == "comma" or lexeme.word in words.CONJUNCTIONS):
            sides[given].append(())
        elif lexeme.kind != "line":
            sides[given][-1] = (*sides[given][-1], lexeme)
    return list(filter(None, sides[0])), list(filter(None, sides[1]))


def _name(part: Lexemes) -> str:
    return fold("".join(lexeme.text for lexeme in part if lexeme.word))


def _meanings(part: Lexemes, shorthand: Shorthand, given: bool) -> Sequence[Mention]:
    """One, but for a name that stands for all the evidence."""
    brief, name = shorthand.brief, _name(part)
    denied = part[0].kind == "not" or part[0].word in words.NEGATIONS
    if meaning := dict(shorthand.defined).get(name):
        known = [own for own in brief.names.mentions(lex(meaning, brief.names.phrases)) if own.states]
        return [UNKNOWN if len(known) != 1 else brief.names.denied(known[0]) if denied else known[0]]
    mention = _meaning(part, brief)
    if shorthand.own_letters and name in _TEXTBOOK and not mention.exact:
        return [UNKNOWN]
    if name and (name == shorthand.for_evidence or name in words.EVIDENCE) and brief.observed and not denied:
        if not mention.states:
            return brief.asked.evidence
        if given and not mention.exact and not mention.within(brief.observed):  # the e that is no Earthquake
            return [replace(own, exact=False) for own in brief.asked.evidence]
    return [mention]


def _meaning(part: Lexemes, brief: Brief) -> Mention:
    if any(own.kind in ("sign", "open", "symbol") or own.word in words.ALTERNATIVES for own in part):
        return UNKNOWN
    found = brief.names.mentions(
        part, short=len(telling(part)) < 2 or any(own.kind == "equals" for own in part)
    )
    known = [mention for mention in found if mention.states]
    if (
        len(found) > len(known) == 1
        and known[0].exact
        and known[0].bare
        and part[-1].word not in words.NEGATIONS
    ):
        return replace(known[0], exact=False)  # "alarm berbunyi"
    return found[0] if len(found) == 1 else UNKNOWN
