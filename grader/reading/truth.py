"""An answer that is yes or no: `indep` and `dsep`, where yes means independent."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from grader.reading import words
from grader.reading.arguments import conclusions, unclear_negation
from grader.reading.brief import Reading, Unclear
from grader.reading.claims import Script
from grader.reading.lexemes import Lexemes, has, split
from ppl.i18n import _

_LETTERS = {"b": True, "s": False, "✓": True, "✔": True, "✗": False, "✘": False}
_BREAKS = ("comma", "colon", "equals", "is", "open", "close", "dash", "operator")


def read_truth(script: Script) -> list[Reading[bool]]:
    if (letter := _LETTERS.get(script.text.casefold().strip(".* "))) is not None:
        return [Reading(letter, script.text)]
    # What is said of paths only counts where nothing is said of the variables.
    for apart, tied in ((words.INDEPENDENT, words.DEPENDENT), (words.BLOCKED, words.OPEN)):
        if found := conclusions(script, partial(_verdict, apart, tied)):
            return found
    raise Unclear(_("Neither yes nor no was found in this answer."))


def _verdict(apart: frozenset[str], tied: frozenset[str], lexemes: Lexemes) -> bool | None:
    verdicts = set(_verdicts(lexemes, apart, tied))
    if len(verdicts) > 1 or (verdicts and has(lexemes, words.ALTERNATIVES)):
        raise Unclear(_("This answer says both yes and no."))
    if verdicts and has(lexemes, words.PROVISOS):
        raise Unclear(_("This answer is not a plain yes or no."))
    return verdicts.pop() if verdicts else None


def _verdicts(lexemes: Lexemes, apart: frozenset[str], tied: frozenset[str]) -> Iterator[bool]:
    clauses = [
        [own.word or own.text for own in clause] for clause in split(lexemes, lambda own: own.kind in _BREAKS)
    ]
    heads = any(lexeme.kind in ("colon", "equals") for lexeme in lexemes)
    for place, clause in enumerate(clauses):
        said = [word for word in clause if word not in words.FILLERS and (word.isalnum() or word in apart)]
        if said in (["no", "not"], ["tidak", "benar"], ["not", "true"], ["not"]):
            said = ["no"]
        if said and _is_truth(said):
            if len(said) > 1 and (said[0] in words.NEGATIONS or said[-1] in words.NEGATIONS):
                raise unclear_negation()
            name = clauses[place - 1][-1] if place else ""
            if (
                len(said[0]) > 1 or not name.isalnum() or name in words.FILLERS | apart
            ):  # in "X2 = T" it is a state
                yield from (word in words.YES for word in said)
            continue
        own = list(_predicates(clause, apart, tied))
        if not (heads and own == [True] and place == len(clauses) - 2 and _is_truth(clauses[-1])):
            yield from own  # "independen: tidak" repeats the question before answering it
        if own and said[0] in words.YES and len(said[0]) > 1:
            yield True
        elif said[2:] and _is_truth(said[:1]) and said[1] in words.CONDITIONS:
            yield said[0] in words.YES


def _is_truth(said: list[str]) -> bool:
    return all(word in words.YES or word in words.NO for word in said)


def _predicates(clause: list[str], apart: frozenset[str], tied: frozenset[str]) -> Iterator[bool]:
    """What each "independent" or "dependent" says, with the "not" before it."""
    denied = stray = False
    for place, word in enumerate(clause):
        if word in apart or word in tied or (word == "connected" and clause[place - 1] == "d"):
            if stray or words.REJECTIONS.intersection(clause) or clause[place + 1 :] in (["tidak"], ["no"]):
                raise unclear_negation()
            yield (word in apart) != denied
            denied = False
        elif word in words.NEGATIONS or word in ("¬", "~", "!"):
            stray, denied = stray or denied, True
        elif word in words.CONCLUSIONS or word in words.CONJUNCTIONS:
            stray = denied = False
        elif word not in words.BETWEEN or word in ("mungkin", "think"):
            stray, denied = stray or denied, False
