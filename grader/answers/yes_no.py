"""An answer that is yes or no: `indep` and `dsep`, where yes means independent."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from grader.answers import words
from grader.answers.tidy import tidy
from grader.answers.tokens import Token, claims, text_of, tokenise
from grader.answers.written import Unclear, unclear_negation
from ppl.i18n import _

_APART = re.compile(r"independ\w*|indep|bebas|d?separa\w+|terpisah\w*|blocked|(?:ter|di)blok\w*|⊥|⫫")
_TIED = re.compile(
    r"dependen\w*|bergantung|d?connected|terhubung|berhubungan|(?:ter|ber)kait\w*|active|aktif"
)
_HEDGED = re.compile(
    r"\b(?:hardly|almost|hampir|unless|kecuali|only (?:if|when)|hanya (?:jika|bila|kalau)"
    r"|(?:jika|if)\b.*\b(?:tidak jika|no if))\b",
    re.IGNORECASE,
)
_LETTERS = {"b": True, "s": False, "✓": True, "✔": True, "✗": False, "✘": False}
_SUBJECTS = frozenset(("they", "keduanya", "mereka"))
_BETWEEN = words.FILLERS | {"saling", "conditionally", "d", "jalur", "lintasan", "path", "secara", "lagi"}


def read_yes_no(text: str) -> bool:
    text = tidy(text)
    if (letter := _LETTERS.get(text.casefold().rstrip("."))) is not None:
        return letter
    # Alone, "tergantung" is "it depends".
    text = re.sub(r"(?i)\b(saling|tidak|tak) tergantung", r"\1 bergantung", text)
    tokens = tokenise(re.sub("[⊥⫫]\u0338", " not ⊥", text).replace("?", ":"))
    for claim in claims(tokens):
        if verdicts := set(_verdicts(claim)):
            if len(verdicts) > 1 or any(token.word in words.ALTERNATIVES for token in claim):
                raise Unclear(_("This answer says both yes and no."))
            if _HEDGED.search(text_of(claim)):
                raise Unclear(_("This answer is not a plain yes or no."))
            return verdicts.pop()
    raise Unclear(_("Neither yes nor no was found in this answer."))


def _verdicts(tokens: list[Token]) -> Iterator[bool]:
    clauses = [
        [token.text.casefold() for token in group if token.kind in ("word", "number", "not", "sign")]
        for is_break, group in groupby(
            tokens, lambda token: token.kind in ("break", "colon", "equals", "open")
        )
        if not is_break
    ]
    heads = any(token.kind in ("colon", "equals") for token in tokens)
    for place, clause in enumerate(clauses):
        said = [word for word in clause if word not in words.FILLERS and word not in _SUBJECTS]
        if said in (["no", "not"], ["tidak", "benar"], ["not", "true"]):
            said = ["no"]
        if said and _is_truth(said):
            if len(said) > 1 and said[0] in words.NEGATIONS:
                raise unclear_negation()
            # In "X2 = T" or "X2=1" the letter is a state.
            if len(said[0]) > 1 or not any(_is_name(earlier) for earlier in clauses[place - 1 : place]):
                yield from (word in words.YES for word in said)
            continue
        own = list(_predicates(clause))
        if heads and own == [True] and place == len(clauses) - 2 and _is_truth(clauses[-1]):
            continue  # "independen: tidak" repeats the question before answering it
        yield from own
        if said and said[0] in words.YES and len(said[0]) > 1:
            if not own and words.NEGATIONS.intersection(said):
                raise unclear_negation()
            yield True


def _is_truth(said: list[str]) -> bool:
    return all(word in words.YES or word in words.NO for word in said)


def _is_name(clause: list[str]) -> bool:
    return bool(clause) and clause[-1] not in words.FILLERS and not _APART.fullmatch(clause[-1])


def _predicates(clause: list[str]) -> Iterator[bool]:
    """What each "independent" or "dependent" says, with the "not" before it."""
    denied = stray = False
    for place, word in enumerate(clause):
        if (apart := _APART.fullmatch(word)) or _TIED.fullmatch(word):
            if stray or words.DOUBTS.intersection(clause) or clause[place + 1 :] in (["tidak"], ["no"]):
                raise unclear_negation()
            yield bool(apart) != denied
            denied = False
        elif word in words.NEGATIONS or word in ("¬", "~", "!"):
            stray, denied = stray or denied, True
        elif word not in _BETWEEN or word == "mungkin":
            stray, denied = stray or denied, False
