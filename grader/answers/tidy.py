"""Notebook, word-processor and spoken notation brought to one plain spelling."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

from grader.answers.written import Unclear
from ppl import limits
from ppl.i18n import _

Rule = tuple[re.Pattern[str], "str | Callable[[re.Match[str]], str]"]

_PLACEHOLDER = re.compile(
    r"(?:[\s\-–—−_.…?*:=`\u200b\ufeff]|jawab(?:an)?|answer|your answer here)*", re.IGNORECASE
)
# Looked for first, since the `tidak` of "tidak tahu" and the `no` of "no idea" are not answers.
_GIVING_UP = re.compile(
    r"\W*(?:(?:jawab(?:an)?|answer|maaf|sorry|saya|aku|i)\b\W*){0,5}"
    r"(?:(?:tidak|tdk|belum|blm|n?gg?ak?|enggak|kurang) ?(?:tahu|tau|paham|mengerti|ngerti|bisa|sempat"
    r"|dijawab|dikerjakan|selesai)|(?:do ?n[o'’]?t|do not) know|no (?:idea|answer)|not sure|idk|n/a)"
    r"\b\W*(?:(?:pak|bu|maaf|sorry)\b\W*){0,5}",
    re.IGNORECASE,
)


def is_blank(text: str) -> bool:
    """Nothing, or only what marks an empty place: a dash, a row of dots, a template's `Jawab:`."""
    return bool(_PLACEHOLDER.fullmatch(text))


def gives_up(text: str) -> bool:
    return bool(_GIVING_UP.fullmatch(text))


def _rules(*rules: tuple[str, str | Callable[[re.Match[str]], str]]) -> list[Rule]:
    return [(re.compile(pattern, re.IGNORECASE | re.MULTILINE), change) for pattern, change in rules]


_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒", "-"),
        **dict.fromkeys("×·⋅∙✕✖∗", "*"),
        **dict.fromkeys("÷⁄∕", "/"),
        **dict.fromkeys("≈≃≅≡≒→⇒⟹⟶➔", "="),
        **dict.fromkeys("⟨〈‹《", "["),
        **dict.fromkeys("⟩〉›》", "]"),
        **dict.fromkeys("’‘′", "'"),
        **dict.fromkeys('"“”`•▪●◦', " "),
        **dict.fromkeys("∧∩", ","),
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad", ""),
        "∣": "|",
        "∼": "~",
        "∴": " so ",
        "\r": "\n",
        "\t": " ",
    }
)

# Before Unicode's own folding, which would make 10² into 102 and 1½ into 11/2.
_UNICODE = _rules(
    (r"[⁺⁻]?[⁰¹²³⁴-⁹]+", lambda match: f"^({match[0]})"),
    (r"(\d+) ?([¼-¾⅐-⅞])", r"(\1+\2)"),
    (r"(?<![\d.,])0·(?=\d)", "0."),
)

_COMMANDS = {
    **dict.fromkeys(("times", "cdot", "ast"), "*"),
    **dict.fromkeys(("approx", "simeq", "cong", "Rightarrow", "rightarrow", "to", "implies"), "="),
    **dict.fromkeys(("mid", "vert"), "|"),
    **dict.fromkeys(("neg", "lnot"), "¬"),
    **dict.fromkeys(("cap", "land", "wedge"), ","),
    **dict.fromkeys(("emptyset", "varnothing"), "∅"),
    **dict.fromkeys(("left", "right", "big", "Big", "displaystyle", "dots", "ldots", "cdots"), ""),
    **dict.fromkeys(("quad", "qquad"), " "),
    "div": "/",
    "langle": "[",
    "rangle": "]",
    "sim": "~",
    "pm": "±",
    "neq": "≠",
    "ne": "≠",
    "perp": "⊥",
    "alpha": "α",
    "Pr": "P",
    "therefore": " so ",
    "not": " not ",
    "lt": "<",
    "gt": ">",
}
_LATEX_OUTSIDE = _rules(
    (r"\{([,.])\}", r"\1"),
    (r"\\(?:begin|end)\{\w+\*?\}|\\[()\[\]]|&", " "),
    (r"\\\\", "\n"),
    (r"\\[,!]", ""),
    (r"\\[;: ]", " "),
    (r"\\([%_$*])", r"\1"),
    (r"\\\{", "["),
    (r"\\\}", "]"),
)
_LATEX_GROUPS = _rules(
    (r"\^\{([^{}]*)\}", r"^(\1)"),
    (r"_\{([^{}]*)\}", r"_\1"),
    (r"\\(?:text\w*|math\w+|boxed|operatorname|underline|boldsymbol|mbox)\s*\{([^{}]*)\}", r"\1"),
    (r"\\(?:bar|overline)\s*\{([^{}\d]+)\}", r"¬\1"),
    (r"(\d?) ?\\[dtc]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}", r"\1 ((\2)/(\3))"),
)

_SPELLINGS = _rules(
    (r"~~.+?~~|</?(?:b|i|u|em|strong|p|br) ?/?>(?=.*</)|</\w+>", " "),
    # Markdown's emphasis, bullets and quotes, but not a power's `**`, a product's `*` or a bound's `>`.
    (r"(?<=[\d)])(?:\*\*| \*\* )(?=-?[\d(])", "^"),
    (r"\*{2,}|(?<!\w)_+|_+(?!\w)|^ *(?:#+|\*|>(?! *[.,]?\d)) ", " "),
    (r"(?<![\w)\]%*])\*(?=\S)([^*\n]+)(?<=\S)\*(?![\w(])", r" \1 "),
    (r"\b(?:rp|idr|usd)(?![a-z])\.? ?|[$€£]|(?<=\d)[,.]-(?![\d.])", ""),
    (r"=+>|-+>|~=|=~|={2,}|\b(?:sama dengan|equal to)\b", "="),
    (r"!=|=/=|<>(?=.)", "≠"),
    (r"\+/?-(?= ?\d)", "±"),
    (r"\.{3,}", " "),
    (r"n't\b", " not"),
    (r"(?<=\d) ?(?:persen|prosen|per ?cent|pct)\b", "%"),
    (r"(?<=\d) koma (?=\d)|(?<=\d) point (?=\d)", "."),
    (r"\bo(?=[.,]\d)", "0"),
    (r"(?:^ ?|(?<=[^\d\s%)] )|(?<=[=(])),(?=\d+(?![.,]?\d))", "0,"),
    # A remark on rounding is not a second answer.
    (r"(?<![\w.,/^])\d (?:angka|digit|tempat|desimal|decimal|significant|sig|[ds]\.? ?[pf])(?:s?\b)", " "),
    (r"(?<=[\d)%]) ?(?:x|(?:di)?kali(?:kan)?|times) ?(?=[\d(]|\.\d|P\()", "*"),
    (r"(?<=[\d)%]) \. (?=[\d(]|P\()|(?<=\))\.(?=\(|P\()", "*"),  # a full stop for the dot of a product
    (r"(?<=[\d)%]) (?:per|dari|(?:di)?bagi|out of|in|over|divided by) (?=[\d(])", "/"),
    (r"(?<=\d) pangkat (?=[\d(-])", "^"),
    (r"(?<!one )(?<!satu )\bminus (?=\d)", "-"),
    (r"\bnp\.(?:float|int)\d+|\b(?:np\.)?array(?=\()|^ *out ?\[\d+\]:", " "),
    (r" {2,}", " "),
)


def tidy(text: str) -> str:
    if len(text) > limits.ANSWER_CHARACTERS:
        message = _("This answer is longer than {limit} characters.")
        raise Unclear(message.format(limit=limits.ANSWER_CHARACTERS))
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _apply(_UNICODE, text))
    if "\\" in text or "{" in text:
        text = _without_latex(text)
    return _apply(_SPELLINGS, " ".join(filter(None, text.translate(_SIGNS).split(" ")))).strip()


def without_layout(text: str) -> str:
    """Without a table's rule and a list's numbering."""
    return re.sub(r"(?m)^[|: ]*---[|: -]*$|^\d+[.)] (?=[^\W\d])", "", text)


def _apply(rules: list[Rule], text: str) -> str:
    for pattern, change in rules:
        text = pattern.sub(change, text)
    return text


def _without_latex(text: str) -> str:
    if "\\" not in text:
        return _apply([_LATEX_OUTSIDE[0], *_LATEX_GROUPS[:2]], text)
    text = _apply(_LATEX_OUTSIDE, text)
    for _depth in range(limits.NESTING):
        before, text = text, _apply(_LATEX_GROUPS, text)
        if text == before:
            break
    return re.sub(r"\\([A-Za-z]+)", _command, text)


def _command(match: re.Match[str]) -> str:
    if match[1] not in _COMMANDS:
        raise Unclear(_("The command {command} can't be read.").format(command=match[0][:30]))
    return _COMMANDS[match[1]]
