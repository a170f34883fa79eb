"""An answer that is a set of variables: `blanket` and `scope`."""

from __future__ import annotations

import re
from collections.abc import Collection

from grader.answers import words
from grader.answers.states import Vocabulary
from grader.answers.tidy import tidy, without_layout
from grader.answers.tokens import Token, claims, excerpt, inside, tokenise
from grader.answers.written import Unclear
from ppl.i18n import _

_EMPTY = re.compile(
    r"(?:^|[=:] ?|\b(?:adalah|is) )(?:the |an )?"
    r"(?:[{\[(<] ?[}\])>]|[∅Øø]|(?:set|\w)\(\)"
    r"|(?:himpunan )?kosong|empty(?: set)?|none|nothing|tidak ada)\W*$",
    re.IGNORECASE,
)
_RANGE = re.compile(r"(\w+)\[(\d{1,3})\.\.(\d{1,3})\]")


def read_set(text: str, vocabulary: Vocabulary, subjects: Collection[int]) -> frozenset[int]:
    """`subjects` are the variables that the question names, which a heading may name again."""
    text = without_layout(tidy(text))
    if text.count(":") > 1:
        text = re.sub(r"(?i): (?:none|tidak ada)\b", ":", text)  # "parents: none; children: …"
    tokens = tokenise(text, vocabulary.phrases)
    for claim in claims(tokens):
        body = _after_heading(claim, vocabulary, subjects)
        # `f(A, B)`: the factor is named by its scope.
        if not any(token.kind == "word" for token in body) and not _EMPTY.search(text):
            symbols = [token for token in body if token.kind == "symbol"]
            if len(symbols) == 1 or any(token.kind == "equals" for token in body):
                body = [t for symbol in symbols[:1] for t in tokenise(inside(symbol), vocabulary.phrases)]
                body = [token for token in body if vocabulary.variable(token) not in subjects]
        if _EMPTY.search(text) and all(vocabulary.variable(token) is None for token in body):
            return frozenset()
        if members := frozenset(v for token in body for v in _members(token, vocabulary)):
            return members
    raise Unclear(_("No variable of the model was found in this answer."))


def _after_heading(tokens: list[Token], vocabulary: Vocabulary, subjects: Collection[int]) -> list[Token]:
    """Without "Markov blanket dari X adalah" or "MB(X) ="."""
    for place, token in enumerate(tokens):
        variable = vocabulary.names.exact.get(token.text)
        if token.word in words.NEGATIONS or (variable is not None and variable not in subjects):
            break
        if token.kind in ("equals", "colon") or token.word in words.LINKS:
            # "f(A, B) = sum over X of …" has its answer in front.
            return (
                tokens[:place]
                if any(t.kind == "symbol" for t in tokens[place + 2 :])
                else tokens[place + 1 :]
            )
    return tokens


def _named(typed: str, vocabulary: Vocabulary) -> int | None:
    found = vocabulary.names.find(typed)
    return vocabulary.names.abbreviated(typed) if found is None else found


def _members(token: Token, vocabulary: Vocabulary) -> list[int]:
    if token.kind in ("word", "number") and (variable := vocabulary.names.find(token.text)) is not None:
        return [variable]
    if token.word in words.FILLERS | words.ROLES and not token.text.isupper():
        return []
    if token.kind == "word":
        if (variable := _named(token.text, vocabulary)) is not None:
            return [variable]
        parts = list(token.text) if token.text.isupper() else [token.text]
        if family := _RANGE.fullmatch(token.text):
            parts = [f"{family[1]}[{index}]" for index in range(int(family[2]), int(family[3]) + 1)]
        found = [variable for part in parts if (variable := _named(part, vocabulary)) is not None]
        if len(set(found)) == len(parts):
            return found
        if len(token.text) > 1 and token.word in words.FILLERS:
            return []
    elif token.kind not in ("number", "not", "symbol") and token.text not in ("\\", "/"):
        return []
    raise Unclear(_("{word} is not a variable of the model.").format(word=excerpt(token.text)))
