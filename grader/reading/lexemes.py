"""Plain text cut into numbers, words, symbols and signs."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from grader.reading import words
from grader.reading.notation import BREAK, RELAX, STRESS

WORD = r"[^\W\d]\w*(?:\[-?\d+(?:\.\.\d+)?\])?"
_UNITS = "|".join(sorted((word.replace("_", " ") for word in (*words.SCALES, *words.PERCENT)), reverse=True))
NUMBER = (
    r"(?P<digits>\d+(?:[.,]\d+)*|(?<![\w.)%])\.\d+)"
    r"(?:[ ]?e(?P<power>[+-]?\d+)|[ ]?\*[ ]?10[ ]?\^[ ]?(?P<ten>[+-]?\d+|\([+-]?\d+\)))?"
    rf"(?:[ ]?(?P<unit>[%‰]|(?:{_UNITS})\b))?"
)
# A symbol is `P(…)` or any other call, with all that is inside: its digits are not the answer's.
_INSIDE = r"(?:[^()\n]|\n(?=  )|\((?:[^()\n]|\([^()\n]*\))*\)){0,2000}"
_KINDS = {
    "number": r"(?<=\^)\d+(?![.,]?\d)|" + re.sub(r"\?P<\w+>", "?:", NUMBER),
    "symbol": rf"α|(?:[ΣΠ]|(?:arg ?)?max_)[\w\[\]]*|(?:Pr? |EU |VPI |[^\W\d]\w*)\({_INSIDE}\)"
    + r"|(?:Pr?|E)\[(?!\d+\])[^\]\n]{1,200}\]",
    "word": WORD,
    "equals": r"=+|[≈∝]|~(?= ?[.,]?\d)",
    "not": r"[¬~](?=[ ]?[^\W\d])|(?<![\w)])[!-](?=[^\W\d])|≠",
    "operator": r"[+*/^]|-(?![^\W\d])|(?<![^\W\d])-",
    "open": r"[(\[{⟨]",
    "close": r"[)\]}⟩]",
    "arrow": "→",
    "colon": ":",
    "comma": r"[,;&]",
    "stop": r"[.?]|(?<!\d)!",
    "line": rf"[\n{BREAK}]",
    "stress": f"[{STRESS}{RELAX}]",
    "hyphen": r"['-]",
    "sign": r"\S",
}
_PHRASE_ENDS = frozenset(phrase.rpartition("_")[2] for phrase in words.PHRASES)
_VALUE_ENDS, _VALUE_STARTS = ("number", "symbol", "close"), ("number", "symbol", "open")


@dataclass(frozen=True, slots=True)
class Lexeme:
    kind: str  # a key of _KINDS, or "dash", "is" (in `X=1`) or "reference" (in `step 2`)
    text: str
    word: str = ""  # in lower case, if it is a word
    gap: int = 0  # the white space before it; a tab counts as much
    line: int = 0
    stressed: bool = False

    def as_word(self) -> Lexeme:
        return replace(self, kind="word", word=self.text.casefold())


Lexemes = Sequence[Lexeme]
TAB = 99
END = Lexeme("end", "")
_lexeme = lru_cache(maxsize=50_000)(Lexeme)  # a class writes much the same, and finding one beats making one


@lru_cache(maxsize=256)
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    kinds = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items())
    if phrases:
        names = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
        kinds = rf"(?P<phrase>(?<!\w)(?:{names})(?!\w|[.,]\d))|{kinds}"
    return re.compile(rf"(?P<gap>[^\S\n{BREAK}]*)(?:{kinds}|\Z)", re.IGNORECASE)


def lex(text: str, phrases: tuple[str, ...] = ()) -> list[Lexeme]:
    """`phrases` are names with spaces or signs in them. Each becomes one word."""
    found: list[Lexeme] = []
    line, stressed, carried = 0, False, ""
    for match in _pattern(phrases).finditer(text):
        kind, space = match.lastgroup or "", carried + match["gap"]
        typed, carried = match[kind], ""
        if kind in ("gap", "stress", "hyphen"):
            stressed, carried = typed == STRESS if kind == "stress" else stressed, space
            continue
        gap, word = TAB if "\t" in space else len(space), ""
        if kind in ("word", "phrase"):
            kind, word = "word", typed.casefold()
            if word in _PHRASE_ENDS and found and f"{found[-1].word}_{word}" in words.PHRASES:
                first = found.pop()
                typed, word, gap = f"{first.text} {typed}", f"{first.word}_{word}", first.gap
        found.append(_lexeme(kind, typed, word, gap, line, stressed))
        if "\n" in typed:
            line, stressed = line + typed.count("\n"), False
    return found


def with_operators(lexemes: Lexemes) -> list[Lexeme]:
    """Settles by their neighbours which words and colons are arithmetic, and which dashes are not."""
    settled = list(lexemes)
    for place in range(len(settled) - 2, -1, -1):
        own, after = (*settled[place : place + 2], END)[:2]
        if own.kind not in ("word", "colon", "operator") or not (
            after.kind in _VALUE_STARTS or after.word == "the"
        ):
            continue
        before = settled[place - 1] if place else END
        between, sign = before.kind in _VALUE_ENDS, words.OPERATORS.get(own.word)
        if own.word in words.OUT_OF:  # "95 of 392", "95 cases of the 392"
            start, end = place - (before.kind == "word" and place > 1), place + 1 + (after.kind == "word")
            if start and end < len(settled) and is_whole(settled[start - 1]) and is_whole(settled[end]):
                settled[start:end] = [replace(own, kind="operator", text="/", word="")]
        elif own.kind == "colon" and between and "symbol" not in (before.kind, after.kind):
            # As Indonesian schools write division. `Case 2: 0.4` has a space on one side only.
            sign = "/" if bool(own.gap) == bool(after.gap) and after.text != "1" else None
        elif (
            own.text == "-" and after.gap and before.kind not in (*_VALUE_ENDS, "operator", "equals", "open")
        ):
            settled[place] = replace(own, kind="dash")
        if sign and after.kind != "word" and (between or (own.word == "minus" and not before.word)):
            settled[place] = replace(own, kind="operator", text=sign, word="")
    return settled


def is_whole(lexeme: Lexeme) -> bool:
    return lexeme.kind == "number" and bool(re.fullmatch(r"\d+|[1-9]\d{0,2}(?:[.,]\d{3})+", lexeme.text))


def inside(symbol: str) -> tuple[str, str]:
    """The name of a symbol, in lower case, and what stands in its brackets."""
    name, *rest = re.split(r"[(\[]", symbol, maxsplit=1)
    return name.strip().casefold(), "".join(rest)[:-1]


def has(lexemes: Lexemes, wanted: frozenset[str]) -> bool:
    return any(lexeme.word in wanted for lexeme in lexemes)


def up_to(lexemes: Lexemes, stops: frozenset[str]) -> Lexemes:
    return lexemes[: next((n for n, lexeme in enumerate(lexemes) if lexeme.word in stops), len(lexemes))]


def split(lexemes: Lexemes, is_break: Callable[[Lexeme], bool]) -> list[Lexemes]:
    return [list(run) for breaks, run in groupby(lexemes, is_break) if not breaks]


def written_out(name: str) -> list[str]:
    """`Rain[1..3]` is three names."""
    family = re.fullmatch(r"(\w+)\[(\d{1,3})\.\.(\d{1,3})\]", name)
    return [f"{family[1]}[{n}]" for n in range(int(family[2]), int(family[3]) + 1)] if family else [name]


def telling(lexemes: Lexemes) -> list[Lexeme]:
    """The words that say something."""
    return [lexeme for lexeme in lexemes if lexeme.word and lexeme.word not in words.FILLERS]


def spell(lexemes: Lexemes) -> str:
    """For a message."""
    return excerpt("".join(" " * bool(lexeme.gap) + lexeme.text for lexeme in lexemes).strip())


def excerpt(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"
