"""An answer to a multiple-choice question: a letter, the choice's own text or value, or a mark beside it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from string import ascii_uppercase as LETTERS

from grader.closeness import stands_for
from grader.reading import words
from grader.reading.arguments import conclusions, unclear_negation
from grader.reading.brief import Reading, Unclear
from grader.reading.claims import Script, script_of
from grader.reading.final import read_number
from grader.reading.lexemes import END, Lexemes, has, lex, split
from grader.reading.notation import plain
from ppl.i18n import _
from ppl.numerals import Printed

Option = tuple[str, Printed | None]  # a choice's text, and its value as it is shown

_LISTED = re.compile(r"(?P<before>.{0,8}?)(?<!\w)\(?(?P<letter>[A-Za-z])[.)]\**\s+(?P<rest>\S.*)")
_TICK = re.compile(
    r"\*\*|[✓✔✅☑☒←]|<-|[(\[][xXvV][)\]]|\s[xX]$|\\boxed|\((?:jawab\w*|answer|benar|correct)\)"
)


def read_choice(script: Script, options: Sequence[Option]) -> list[Reading[int | Printed]]:
    """The place of the choice, or a number that is none of them."""
    ticked, rest = _without_list(script.text, options)
    if rest != script.text:
        script = script_of(rest, script.brief, script.decimal)
    content = _content([lexeme for sentence in script.sentences for lexeme in sentence.lexemes])
    places = {
        *ticked,
        *(n for n, (text, _value) in enumerate(options) if text == rest or _words(text) == content),
    }
    if len(content) == 1 and len(letter := content[0]) == 1:
        # Among "Benar" and "Salah", B is the second choice or the initial of the first.
        truths = [n for n, (text, _value) in enumerate(options) if text.casefold() in words.YES | words.NO]
        places.update(n for n in truths if options[n][0][0].casefold() == letter)
        places.update(n for n in range(len(options)) if LETTERS[n].casefold() == letter)
    if places and not (ticked and content):
        return [Reading(place, LETTERS[place]) for place in sorted(places)]
    found: list[Reading[int | Printed]] = [Reading(place, LETTERS[place]) for place in ticked]
    for reading in conclusions(script, partial(_chosen, options, script)):
        found += (
            [Reading(n, LETTERS[n]) for n in reading.answer]
            if reading.answer
            else [Reading(None, reading.text)]
        )
    if found:
        return found
    if any(value for _text, value in options) and script.claims and not _is_ordinal(content, options):
        return [
            Reading(_by_value(r.answer, options) if r.answer else None, r.text, r.remote)
            for r in read_number(script)
        ]
    message = _("It is not clear which of the choices A to {last} this is.")
    raise Unclear(message.format(last=LETTERS[len(options) - 1]))


def _without_list(text: str, options: Sequence[Option]) -> tuple[list[int], str]:
    """The choices that are marked in a copy of the list, and the rest of the text."""
    lines = text.split("\n")
    listed = {n: match for n, line in enumerate(lines) if (match := _LISTED.fullmatch(line.strip()))}
    if [match["letter"].upper() for match in listed.values()] != list(LETTERS[: len(options)]):
        return [], text
    ticked = [place for place, match in enumerate(listed.values()) if _TICK.search(match[0])]
    return ticked if len(ticked) < len(options) else [], "\n".join(
        x for n, x in enumerate(lines) if n not in listed
    )


def _content(lexemes: Lexemes) -> tuple[str, ...]:
    kept = [x for x in lexemes if x.kind not in ("stop", "comma", "open", "close", "line")]
    return tuple(word for x in kept for word in x.text.casefold().replace(" %", "%").split())


@lru_cache(maxsize=1024)
def _words(text: str) -> tuple[str, ...] | None:
    return _content(lex(plain(text))) or None


def _chosen(options: Sequence[Option], script: Script, lexemes: Lexemes) -> list[int] | None:
    """The choices that a clause points to: by their text, by letter, and by a value beside the letter."""
    letters = list(LETTERS[: len(options)])
    places, rest = _by_text(_content(lexemes), options)
    named = [n for n in range(len(lexemes)) if _is_letter(lexemes, n, letters) and lexemes[n].word in rest]
    if (
        named[:1] == [0]
        and len(lexemes) > 6
        and lexemes[1].text in ".)"
        and not has(lexemes, words.ALTERNATIVES)
    ):
        return [letters.index(lexemes[0].text.upper())]  # the rest explains
    if not (places := places + [letters.index(lexemes[n].text.upper()) for n in named]):
        return None
    clauses = split(lexemes, lambda own: own.kind == "comma")
    for clause in [own for own in clauses if any(lexeme.text in letters for lexeme in own)] or clauses:
        if any(
            own.word in words.NEGATIONS | words.REJECTIONS and own.text.casefold() in rest for own in clause
        ):
            raise unclear_negation()
    return _with_value(places, options, script, lexemes)


def _by_text(content: tuple[str, ...], options: Sequence[Option]) -> tuple[list[int], tuple[str, ...]]:
    """The choices of words that stand in it, and the other words. A longer choice may hold a shorter."""
    places, text = [], f" {' '.join(content)} "
    for place, (wording, value) in sorted(enumerate(options), key=lambda option: -len(option[1][0])):
        own = " ".join(_words(wording) or ())
        if len(own) > 1 and not value and f" {own} " in text:
            places.append(place)
            text = text.replace(f" {own} ", " ")
    return places, tuple(text.split())


def _is_letter(lexemes: Lexemes, place: int, letters: Sequence[str]) -> bool:
    """And not the word "a", or a name in a formula."""
    before, own, after = (lexemes[n] if 0 <= n < len(lexemes) else END for n in (place - 1, place, place + 1))
    is_word = own.text.islower() and after.word not in {"", *words.ALTERNATIVES, *words.REASONS}
    in_formula = after.kind == "equals" or (before.kind == "operator" and before.text != "/")
    return (
        own.text.upper() in letters and not in_formula and (not is_word or before.word in words.ALTERNATIVES)
    )


def _with_value(places: list[int], options: Sequence[Option], script: Script, lexemes: Lexemes) -> list[int]:
    if any(value for _text, value in options):
        with suppress(Unclear):
            beside = script_of(" ".join(x.text for x in lexemes), script.brief, script.decimal)
            values = [_by_value(r.answer, options) for r in read_number(beside) if r.answer and not r.remote]
            places += [value for value in values if isinstance(value, int)]
    return list(dict.fromkeys(places))


def _is_ordinal(content: Sequence[str], options: Sequence[Option]) -> bool:
    """A lone 2 may be "the second"."""
    values = [str(value.value) for _text, value in options if value]
    return (
        len(content) == 1 and content[0] in map(str, range(1, len(options) + 1)) and content[0] not in values
    )


def _by_value(typed: Printed, options: Sequence[Option]) -> int | Printed:
    shown = {place: value for place, (_text, value) in enumerate(options) if value}
    places = [place for place, value in shown.items() if value.value == typed.value] or [
        place
        for place, value in shown.items()
        if stands_for(typed, value.value) or stands_for(value, typed.value)
    ]
    if len(places) > 1:
        raise Unclear(_("This answer points to more than one choice."))
    return places[0] if places else typed
