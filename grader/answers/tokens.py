"""Tidied text cut into numbers, words and signs."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from grader.answers import words
from grader.answers.written import Unclear
from ppl.i18n import _

_WORD = r"[^\W\d]\w*(?:\[-?\d+(?:\.\.\d+)?\])?"

NUMBER = (
    r"(?P<digits>\d+(?:[.,]\d+)*|(?<![\w.)%])\.\d+)"
    r"(?:e(?P<power>[+-]?\d+)|[ ]?\*[ ]?10[ ]?\^[ ]?(?P<ten>[+-]?\d+|\([+-]?\d+\)))?"
    rf"(?:[ ]?(?P<unit>%|(?:{'|'.join(words.MULTIPLIERS)})\b))?"
)

# A symbol is `P(…)` or any other call, with all that is inside: its digits are not the answer's.
_INSIDE = r"(?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*"
CHANCE = rf"\b(?:Pr? ?|E)\({_INSIDE}\)|\b(?:Pr?|E)\[(?!\d+\])[^\]\n]*\]"
_KINDS = {
    "symbol": rf"(?:\b(?:EU|MEU|VPI) |[^\W\d]\w*)\({_INSIDE}\)|{CHANCE}",
    "number": r"(?<=\^)\d+(?![.,]?\d)|" + re.sub(r"\?P<\w+>", "?:", NUMBER),
    "word": _WORD,
    "not": r"[¬~!](?=[ ]?[^\W\d])|≠",
    "about": r"[~±?!'.](?=[ ]?\d)(?<!\.)|['?]",
    "operator": r"[-+*/^]",
    "open": r"[(\[{]",
    "close": r"[)\]}]",
    "equals": r"=",
    "colon": r":",
    "bar": r"\|",
    "break": r"[\n;,.&]|(?<![\d)])!",
    "sign": r"\S",
}


class Token(NamedTuple):
    kind: str  # a key of _KINDS
    text: str
    spaced: bool = False  # white space stands before it

    @property
    def word(self) -> str:
        return self.text.casefold() if self.kind == "word" else ""


def is_plain(name: str) -> bool:
    """Whether the name is found as one word or whole number without help."""
    return bool(re.fullmatch(rf"{_WORD}|\d+", name))


@lru_cache(maxsize=256)
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    kinds = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items())
    if phrases:
        names = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
        kinds = rf"(?P<phrase>(?<!\w)(?:{names})(?!\w|[.,]\d))|{kinds}"
    return re.compile(rf"(?P<space>[^\S\n]*)(?:{kinds})", re.IGNORECASE)


_GLUED = re.compile(r"[^\W\d_](?:\d+\.|0,)\d")
_RUN_ON = re.compile(r"\s*\n\s*(?=[=*/+])(?!\+ ?[:=])|(?<=[=*/(\[{]) ?\n\s*")


def tokenise(text: str, phrases: tuple[str, ...] = ()) -> list[Token]:
    """`phrases` are names with spaces or signs in them. Each becomes one word."""
    if "\n" in text:
        text = _RUN_ON.sub(" ", text)
    tokens = []
    for match in _pattern(phrases).finditer(text):
        kind = match.lastgroup or ""
        if (
            kind == "word"
            and match[kind][-1].isdigit()
            and _GLUED.search(text, match.start(), match.end() + 2)
        ):
            raise Unclear(_("A number runs into the word {word}.").format(word=excerpt(match[kind])))
        tokens.append(Token("word" if kind == "phrase" else kind, match[kind], bool(match["space"])))
    return tokens


def inside(symbol: Token) -> str:
    return re.split(r"[(\[]", symbol.text, maxsplit=1)[1][:-1]


def text_of(tokens: list[Token]) -> str:
    return "".join(" " * token.spaced + token.text for token in tokens).strip()


def spell(tokens: list[Token]) -> str:
    """For a message."""
    return excerpt(text_of(tokens))


def excerpt(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"


def claims(tokens: list[Token]) -> list[list[Token]]:
    """Where the answer may stand in an argument, likeliest first: before "because", after "so", anywhere."""
    found = []
    said = [token.word for token in tokens]
    reason = next((i for i, word in enumerate(said) if word in words.REASONS), len(said))
    if reason < len(said) and not {*said[reason:]} & (words.ALTERNATIVES | words.CONTRASTS):
        found.append(tokens[:reason])
    conclusions = [i for i, word in enumerate(said) if word in words.CONCLUSIONS]
    if conclusions and not {*said[: conclusions[-1]]} & words.ALTERNATIVES:
        found.append(tokens[conclusions[-1] + 1 :])
    return [*found, tokens]
