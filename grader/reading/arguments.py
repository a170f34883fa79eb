"""Where the answer stands in an argument, for answers that are words."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile
from typing import TypeVar

from grader.reading import words
from grader.reading.brief import Reading, Unclear
from grader.reading.claims import Script
from grader.reading.lexemes import Lexeme, Lexemes, has, spell, up_to
from grader.reading.sentences import Sentence
from ppl.i18n import _

Found = TypeVar("Found")

_PLACEHOLDER = re.compile(r"(?:[\s\-–—−_.…?*:=`#\u200b\ufeff]|jawab(?:an)?|answer|your answer here)*", re.I)
_GIVING_UP = re.compile(
    rf"\W*(?:(?:jawab(?:an)?|answer|maaf|sorry|saya|aku|i)\b\W*){{0,5}}(?:{words.NO_ANSWER})"
    r"\b\W*(?:(?:pak|bu|maaf|sorry)\b\W*){0,5}",
    re.IGNORECASE,
)


def is_blank(text: str) -> bool:
    """Nothing, or only what marks an empty place: a dash, a row of dots, a template's `Jawab:`."""
    return bool(_PLACEHOLDER.fullmatch(text))


def gives_up(text: str) -> bool:
    return bool(_GIVING_UP.fullmatch(text))


def unclear_negation() -> Unclear:
    return Unclear(_("It is not clear what the negation in this answer refers to."))


def conclusions(
    script: Script, read: Callable[[Lexemes], Found | None], gathering: bool = False
) -> list[Reading[Found]]:
    """What `read` finds in the likeliest place that holds anything. Places of one rank are rival readings.

    With `gathering`, the answer is made up of several lines, so a short first one is not all of it.
    """
    for places in _places(script, gathering):
        found = [Reading(said, spell(place)) for place in places if (said := read(place)) is not None]
        if found:
            return [*found, *script.hedges()]
    return []


def _places(script: Script, gathering: bool) -> Iterator[list[Lexemes]]:
    sentences = [s for s in script.sentences if s not in script.withdrawn and not s.asks]
    sentences = sentences[:1] + [s for s in sentences[1:] if s.lexemes[0].text != "("]
    stated = [s for s in sentences if s.opening not in words.SUPPOSITIONS and s.opening not in words.CHECKS]
    yield [_main(_from(s.lexemes, words.ANSWERS)) for s in sentences if s.declared][-1:]
    concluded = [
        s for s in sentences if has(s.lexemes, words.CONCLUSIONS) and (s in stated or len(sentences) == 1)
    ]
    worked = set(filter(_is_working, sentences))
    # The answer may come first, by itself. Then what the explanation concludes is its rival.
    brief = [*takewhile(lambda s: s not in worked and not _heads(s) and len(_main(s.lexemes)) <= 4, stated)]
    is_heading = gathering or not worked.isdisjoint(stated[1:2])
    leading = [] if is_heading else [_main(s.lexemes) for s in brief[:1] if s not in concluded]
    for sentence in reversed(stated):
        stressed = [lexeme for lexeme in sentence.lexemes if lexeme.stressed]
        if stressed and stressed[-1].kind != "colon" and not _heads(sentence):
            yield [stressed, *leading]
    for sentence in reversed(concluded):
        offered = has(up_to(sentence.lexemes, words.CONCLUSIONS), words.ALTERNATIVES)
        yield [sentence.lexemes if offered else _main(_from(sentence.lexemes, words.CONCLUSIONS)), *leading]
    yield [] if gathering else [_main(s.lexemes) for s in brief]
    yield [_main(s.lexemes) for s in stated if s not in worked and not _heads(s)]
    yield [s.lexemes for s in sentences if s not in worked and not _heads(s)]


def _is_working(sentence: Sentence) -> bool:
    """A name in a sum or a table is only the heading of a score."""
    main = without_asides(_main(sentence.lexemes))
    return bool(sentence.heading) or any(
        a.kind == "operator" and b.kind == "number" for a, b in pairwise(main)
    )


def _heads(sentence: Sentence) -> bool:
    return sentence.lexemes[-1].kind == "colon"


def _from(lexemes: Lexemes, openers: frozenset[str]) -> Lexemes:
    return lexemes[max((n for n, lexeme in enumerate(lexemes) if lexeme.word in openers), default=0) :]


def _main(lexemes: Lexemes) -> Lexemes:
    """Without the reason: what follows "because", or what "since" opens a sentence with."""
    if lexemes and lexemes[0].word in words.REASONS:
        ends = [n for n, lexeme in enumerate(lexemes) if lexeme.kind == "comma"]
        return lexemes[ends[-1] + 1 :] if ends else ()
    main = up_to(lexemes, words.REASONS)
    return lexemes if has(lexemes[len(main) :], words.ALTERNATIVES | words.CORRECTIONS) else main


def _is_named(lexeme: Lexeme) -> bool:
    return lexeme.kind == "number" or lexeme.word not in {"", *words.FILLERS}


def without_asides(lexemes: Lexemes, brackets: str = "(") -> Lexemes:
    """Without what stands in brackets after something else."""
    kept, depth = [], 0
    for place, lexeme in enumerate(lexemes):
        if lexeme.text in "({" and (
            depth or (place and _is_named(lexemes[place - 1]) and lexeme.text in brackets)
        ):
            depth += 1
        elif depth:
            depth -= lexeme.text in ")}"
        else:
            kept.append(lexeme)
    return lexemes if has(lexemes, words.CORRECTIONS | words.ALTERNATIVES) else kept
