"""An answer that gives variables their states: `map`, `mpe` and `best`."""

from __future__ import annotations

from functools import partial

from grader.reading import words
from grader.reading.arguments import conclusions, without_asides
from grader.reading.brief import Brief, Reading, Unclear
from grader.reading.claims import Script
from grader.reading.lexemes import Lexeme, Lexemes, excerpt, is_whole, telling, up_to, written_out
from grader.reading.names import Mention, States, assigned
from ppl.i18n import _
from ppl.model.names import listing


def read_states(script: Script) -> list[Reading[States]]:
    """Some variables may be given no state, and some several."""
    brief = script.brief
    found = conclusions(script, partial(_states, brief))
    if not found:
        states = dict.fromkeys(s for target in brief.targets for s in brief.names.variables[target].states)
        raise Unclear(
            _("None of the states {states} was found in this answer.").format(states=listing(states))
        )
    said = [reading.answer for reading in found if reading.answer]
    merged = {variable: states for own in said for variable, states in own.items()}
    if len(merged) == sum(map(len, said)):  # a line for each variable
        return [Reading(merged, found[0].text), *found[len(said) :]]
    return found


def _states(brief: Brief, lexemes: Lexemes) -> States | None:
    clause = up_to(without_asides(lexemes, "({"), words.COMPARISONS | words.CONDITIONS)
    clause = clause[
        : next((n for n, own in enumerate(clause) if own.text == ">" and clause[n - 1].word), None)
    ]
    said = [word for place in range(len(clause)) for word in _as_states(clause, place, brief)]
    mentions = [own.among(brief.targets) for own in brief.names.attached(brief.names.mentions(said))]
    if not (mentions := [mention for mention in mentions if mention.states]):
        return None
    talk = [own for own in telling(said) if not any(m.states for m in brief.names.meaning(own.text, True))]
    if doubtful := _doubtful(said, talk, mentions, brief):
        raise Unclear(
            _("It is not clear what {word} means in this answer.").format(word=excerpt(doubtful[0].text))
        )
    states = assigned(mentions, brief.targets)
    # Variables under names of the student's own may stand in another order.
    if states is None or (len(talk) > 1 and any(len(mention.states) > 1 for mention in mentions)):
        raise Unclear(_("It is not clear which state belongs to which variable."))
    return states or None


def _doubtful(said: Lexemes, talk: Lexemes, mentions: list[Mention], brief: Brief) -> list[Lexeme]:
    """The words that could give the names another meaning."""

    def names_target(lexemes: Lexemes) -> bool:
        return any(mention.among(brief.targets).states for mention in brief.names.mentions(lexemes))

    doubtful = [own for own in said if own.word in words.REJECTIONS and not names_target([own])]
    for place, own in enumerate(said):  # a "not" that is no state, and stands before none
        if own.word in words.NEGATIONS and not names_target([own, *telling(said[place + 1 : place + 9])[:1]]):
            doubtful.append(own)
    # A bare `Musuh` is its true state, and `salah` a state, but not amid other talk or in `Musuh = 0.24`.
    if any(not own.exact or (own.bare and min(map(len, own.states.values())) == 1) for own in mentions):
        doubtful += [own for own in talk if own.word not in words.NEGATIONS and len(said) < 6]
        doubtful += [own for own in said if own.kind == "equals" and len(mentions) == 1 and mentions[0].bare]
    return doubtful


def _as_states(clause: Lexemes, place: int, brief: Brief) -> Lexemes:
    """A lexeme as the words that may be states: `TTF` and `1,0` are several, and the 1 of `1/2` is none."""
    lexeme, meaning = clause[place], brief.names.meaning
    beside = [*clause[place - 1 : place], *clause[place + 1 : place + 2]]
    if lexeme.kind == "operator":
        return [
            lexeme.as_word() if lexeme.text in "+-" and all(x.kind != "number" for x in beside) else lexeme
        ]
    if lexeme.kind == "number" and any(own.kind == "operator" or own.text in ("<", ">") for own in beside):
        return []
    parts, letters = written_out(lexeme.text), lexeme.text.replace(",", "")
    is_unknown = lexeme.word not in words.FILLERS and not any(
        own.states for own in meaning(lexeme.text, False)
    )
    if (
        is_unknown
        and 1 < len(letters) == len(brief.targets)
        and all(meaning(x, False)[1].states for x in letters)
    ):
        parts = list(letters)
    if len(parts) > 1:
        return [Lexeme("word", part, part.casefold()) for part in parts]
    is_named = is_whole(lexeme) and any(
        x.word and meaning(x.text, False)[1].exact for x in clause[max(place - 20, 0) : place]
    )
    return [lexeme.as_word() if is_whole(lexeme) and not is_named else lexeme]
