"""An answer that is a set of variables: `blanket` and `scope`."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from grader.reading import words
from grader.reading.arguments import conclusions, unclear_negation, without_asides
from grader.reading.brief import Brief, Reading, Unclear
from grader.reading.claims import Script
from grader.reading.lexemes import Lexeme, Lexemes, excerpt, has, inside, lex, split, telling, written_out
from ppl.i18n import _


def read_set(script: Script, subjects: Collection[int]) -> list[Reading[frozenset[int]]]:
    """`subjects` are the variables that the question names, which a heading may name again."""
    read = partial(_members, script.brief, subjects)
    standing = [own for own in script.sentences if own not in script.withdrawn]
    braced = [own.lexemes for own in standing if any(lexeme.text == "{" for lexeme in own.lexemes)]
    if braced and not _is_part(braced[-1]) and not any(own.declared for own in standing):
        found = [Reading(read(braced[-1]), "")]
    else:
        found = conclusions(script, read, any(_is_part(own.lexemes) for own in standing[:1]))
    if not (sets := [reading.answer for reading in found if reading.answer is not None]):
        raise Unclear(_("No variable of the model was found in this answer."))
    # Parents, children and their other parents may each have a line.
    return [Reading(frozenset().union(*sets), ""), *script.hedges()]


def _is_part(lexemes: Lexemes) -> bool:
    said = {lexeme.word or inside(lexeme.text)[0] for lexeme in lexemes}
    return bool(said & words.MEMBERS) and not said & words.WHOLE_SET


def _members(brief: Brief, subjects: Collection[int], lexemes: Lexemes) -> frozenset[int] | None:
    if has(lexemes, words.ALTERNATIVES):
        raise Unclear(_("This answer points to more than one choice."))
    lexemes = _side_with_members(lexemes)
    if [own.kind for own in lexemes if own.kind == "symbol" or telling([own])] == ["symbol"]:
        text = next(inside(own.text)[1] for own in lexemes if own.kind == "symbol")  # `f(A, B)`
        named = frozenset(
            v for own in lex(text, brief.names.phrases) if own.word for v in _variables(own, brief, True)
        )
        return named - set(subjects) or (None if text else frozenset())
    members: set[int] = set()
    is_empty = "{}" in "".join(lexeme.text for lexeme in lexemes).replace("[]", "{}")
    for item in split(
        without_asides(lexemes), lambda own: own.kind == "comma" or own.word in words.CONJUNCTIONS
    ):
        heading = max((n + 1 for n, own in enumerate(item) if _ends_heading(own)), default=0)
        said = [
            own
            for own in item[heading:]
            if own.word and (own.text.isupper() or own.word not in words.FILLERS | words.MEMBERS)
        ]
        found = [v for own in said for v in _variables(own, brief, len(said) == 1 or own.text.isupper())]
        is_names = (found or members) and all(own.text[0].isupper() for own in said)
        is_list = is_names or (not found and len(said) == 1 and len(lexemes) > len(item))
        if not found and has(said, words.EMPTY | words.NO):
            is_empty = True
        elif has(item, words.NEGATIONS | words.REJECTIONS):
            if members:
                raise unclear_negation()
            return None  # a remark on what is left out
        elif is_list and (unknown := [own.text for own in said if not _variables(own, brief, True)]):
            raise Unclear(_("{word} is not a variable of the model.").format(word=excerpt(unknown[0])))
        else:
            before = [v for own in item[:heading] for v in _variables(own, brief, False) if v not in subjects]
            members.update(v for v in (*before, *found) if v not in subjects or len(item) - heading <= 2)
    return frozenset(members) if members or is_empty else None


def _side_with_members(lexemes: Lexemes) -> Lexemes:
    """The last side of an equation; but `f(A, B) = Σ …` is named by its scope."""
    first, *others = split(lexemes, lambda own: own.kind == "equals") or [lexemes]
    if others and first[-1].kind == "symbol" and any(own.kind == "symbol" for own in others[-1]):
        return first[-1:]
    is_several = any(
        any(x.kind == "comma" for x in side) and all(x.text != "{" for x in side) for side in others[:-1]
    )
    return others[-1] if others and not is_several else lexemes


def _ends_heading(lexeme: Lexeme) -> bool:
    return lexeme.kind in ("colon", "equals") or (lexeme.word in words.LINKS and not lexeme.text.isupper())


def _variables(lexeme: Lexeme, brief: Brief, short: bool) -> list[int]:
    """`BE` and `Rain[1..3]` are several."""
    parts = written_out(lexeme.text)
    if (
        short
        and len(parts) == 1
        and lexeme.text.isupper()
        and not brief.names.meaning(lexeme.text, True)[0].states
    ):
        parts = list(lexeme.text)
    found = [list(brief.names.meaning(part, short)[0].states) for part in parts]
    return [own[0] for own in found] if all(len(own) == 1 for own in found) else []
