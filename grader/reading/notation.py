"""LaTeX, Markdown, Word's signs and spoken notation in one plain spelling. Every line keeps its place."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

from ppl import limits

STRESS, RELAX = "\x02", "\x03"  # around what is bold, boxed or highlighted
BREAK = "\v"  # LaTeX's new line, within one line of the text

_Rule = tuple[str, re.Pattern[str], "str | Callable[[re.Match[str]], str]"]


def _rules(*rules: tuple[str, str, str | Callable[[re.Match[str]], str]]) -> list[_Rule]:
    """Each begins with a text that it needs, which is far quicker to look for than its pattern."""
    return [(needed, re.compile(pattern, re.I | re.M), change) for needed, pattern, change in rules]


def _apply(rules: list[_Rule], text: str) -> str:
    for needed, pattern, change in rules:
        if needed in text:
            text = pattern.sub(change, text)
    return text


_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒", "-"),
        **dict.fromkeys("×·⋅∙✕✖∗", "*"),
        **dict.fromkeys("÷⁄∕", "/"),
        **dict.fromkeys("≃≅≒", "≈"),
        **dict.fromkeys("⇒⟹⟶➔➡", "→"),
        **dict.fromkeys("〈‹《", "⟨"),
        **dict.fromkeys("〉›》", "⟩"),
        **dict.fromkeys("’‘′", "'"),
        **dict.fromkeys('"“”`•▪●◦', " "),
        **dict.fromkeys("$€£", ""),
        **dict.fromkeys("∧∩", ","),
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad\ufe0f", ""),
        "∣": "|",
        "∼": "~",
        "≡": "=",
        "∑": "Σ",
        "∏": "Π",
        "∴": " so ",
        "∅": "{}",
        "Ø": "{}",
    }
)
# Before Unicode's own folding, which would make 10² into 102 and 1½ into 11/2.
_UNICODE = _rules(
    ("", r"[⁺⁻]?[⁰¹²³⁴-⁹]+", r"^(\g<0>)"),
    ("", r"(?<!\d)(\d+) ?([¼-¾⅐-⅞])(%?)", lambda m: f"({m[1]}+{m[2]})" + "*1%" * len(m[3])),
    ("·", r"(?<![\d.,])0·(?=\d)", "0."),
    ("\u0338", "[⊥⫫]\u0338", " not ⊥"),
)
_MARKUP = _rules(
    ("~~", r"~~[^~\n]+~~", " "),
    ("</", r"</?(?:b|i|u|em|strong|p|br) ?/?>", " "),
    ("&", r"&(lt|gt|amp);", lambda match: {"l": "<", "g": ">", "a": "&"}[match[1][0].lower()]),
    ("**", r"(?<=[\d)])(?:\*\*| \*\* )(?=-?[\d(])", "^"),
    ("**", r"\*\*(?=\S)((?:[^*\n]|\*(?!\*))+?)\*\*", rf"{STRESS}\1{RELAX}"),
    ("**", r"\*{2,}", " "),
    ("", r"^( *)(?:(?:#+|[*•]|>(?! *[.,]?\d))(?: |$))+", r"\1"),
    ("*", r"(?<![\w)\]%*])\*(?=\S)([^*\n]+)(?<=\S)\*(?![\w(])", r"\1"),
    ("_", r"(?<![\w}\\\]])_+|(?<!_)_+(?![\w{\\])", " "),
)
_SPELLINGS = _rules(
    (
        "---",
        r"^ *(?! )([^\n=]{0,200}\d\)?) *\n([^\n-]*)-{3,}(?!-)(.*)\n *([\d(][^\n=]*)$",
        "\n\\2(\\1)/(\\4)\\3\n",
    ),  # a stacked fraction
    ("", r"^[-=_─═|:+ \t]{3,}$|\b(?:rp|idr|usd)(?![a-z])\.? ?|(?<=\d)[,.]-(?![\d.])", ""),
    ("", r"^( *)(?:\(?\d{1,2}[.)]|\[\d\]|out ?\[\d+\]:)[ \t]+(?=[^\s=*/+])", r"\1"),  # the numbers of a list
    (">", r"(?<![-=])[-=]+>", "→"),
    ("=", r"~=|=~", "≈"),
    ("=", r"!=|=/=", "≠"),
    ("<", r"<(?![-=])((?=\S)[^<>()\n]*|(?:[^<>()\n]|\([^<>()\n]*\))*[,;][^<>\n]*)>", r"⟨\1⟩"),
    (
        "[[",
        r"\[\[((?:[^\[\]\n]|\],? ?\[)*)\]\]",
        lambda m: re.sub(r"\],? ?\[", ", ", f"[{m[1]}]"),
    ),
    ("-", r"\+/?-(?= ?\d)", "±"),
    ("...", r"\.{3,}", " "),
    ("'t", r"n't\b", " not"),
    ("", r"(?<=\d) (?:koma|point) (?=\d)|(?<=\b0), (?=\d{3,}(?![.,]?\d))", "."),
    ("0", r"(?<=[^\W\d_]{3})(?=0[.,]\d)", " "),
    ("", r"\bo(?=[.,]\d)|(?<![^\s=(\x02])(?<![\d%)] )(?=,\d+(?![.,]?\d))", "0"),
    ("", r"(?<=[\d)%]) *x *(?=[\d(]|\.\d|P\()|(?<=[\d)%]) \. (?=[\d(]|P\()|(?<=\))\.(?=\(|P\()", "*"),
    ("(", r"\bnp\.(?:float|int)\d+|\b(?:np\.)?array(?=\()", " "),
)


def plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _apply(_UNICODE, text))
    bullets = len(re.findall(r"(?m)^ *- ", text))
    if bullets:  # a single dash before a number may be a minus
        text = re.sub(r"(?m)^( *)- " + r"(?![\d.])" * (bullets == 1), r"\1", text)
    text = _apply(_MARKUP, text)
    if "\\" in text or re.search(r"[_^]\{|\{[,.]\}", text):
        text = _without_latex(text)
    return _apply(_SPELLINGS, text.translate(_SIGNS))


def _commands(*rows: tuple[str, str]) -> dict[str, str]:
    return {f"\\{name}": spelling for names, spelling in rows for name in names.split()}


# Each {n} takes an argument, and {n:.0} drops it.
_COMMANDS = _commands(
    ("times cdot ast", "*"),
    ("approx simeq cong", "≈"),
    ("Rightarrow rightarrow to implies Longrightarrow longrightarrow", "→"),
    ("mid vert lvert rvert textbar", "|"),
    ("lbrace", "{{"),
    ("rbrace", "}}"),
    ("neg lnot", "¬"),
    ("cap land wedge", ","),
    ("cup lor vee", "∪"),
    ("emptyset varnothing", "∅"),
    (
        "left right middle big Big bigl bigr Bigl Bigr bigg displaystyle allowbreak nopagebreak raggedright",
        "",
    ),
    ("hline toprule midrule bottomrule endhead noindent centering limits par linewidth , ! ( )", ""),
    ("dots ldots cdots quad qquad thinspace item ; : newline", " "),
    ("frac dfrac tfrac cfrac", "(({0})/({1}))"),
    (
        "text textrm textit texttt mathrm mathit mathsf mathbb mathcal mbox emph operatorname ensuremath",
        "{0}",
    ),
    ("hat widehat vec underbrace overbrace section subsection subsubsection paragraph", "{0}"),
    ("boxed fbox textbf underline hl", f"{STRESS}{{0}}{RELAX}"),
    ("mathbf boldsymbol bm", "{0}"),
    ("bar overline", "¬{0}"),
    ("sout cancel hspace vspace label tag color begin end", "{0:.0}"),
    ("parbox textcolor", "{0:.0}{1}"),
    ("working", "{0} {1}"),  # of ppl's own worked solutions
    ("sqrt", "√({0})"),
    ("le leq", "≤"),
    ("ge geq", "≥"),
    ("ne neq", "≠"),
    ("perp indep", "⊥"),
    ("leftarrow gets", "←"),
    ("therefore", " so "),
    ("not", " not "),
    ("arg", "arg"),
    ("max", "max"),
    ("\\", BREAK),
) | {
    r"\div": "/",
    r"\langle": "⟨",
    r"\rangle": "⟩",
    r"\sim": "~",
    r"\pm": "±",
    r"\alpha": "α",
    r"\Pr": "P",
    r"\lt": "<",
    r"\gt": ">",
    r"\sum": "Σ",
    r"\prod": "Π",
    r"\propto": "∝",
    r"\in": "∈",
    r"\checkmark": "✓",
}
_PIECE = re.compile(r"\\[A-Za-z]+\*?|\\.|[{}^_&$]|[^\\{}^_&$]+|\\")


def _without_latex(text: str) -> str:
    # In a table `&` parts the cells, and elsewhere it only lines equations up.
    text = re.sub(
        r"(?m)^(?!.*&\s*(?:=|\\approx|\\\w*arrow)).*&.*\\\\.*$", lambda m: m[0].replace("&", "\t"), text
    )
    text = re.sub(r"(\\begin\{(?:tabular|longtable|array)\})(?:\[\w\])?\{.*?\}+", r"\1", text)
    text = re.sub(r"(?m)(?<=\{)%$|^\\[\[\]] *$|(?<![\w}])\\\[(?=[^\]\n]*[\\=])|(?<=[^\w\\])\\\]", "", text)
    lines = zip(text.split("\n"), _group(_PIECE.findall(text)[::-1], 0).split("\n"), strict=False)
    return "\n".join(re.sub(r"(?<=\S) +", " ", new) if "\\" in old else new for old, new in lines)


def _group(pieces: list[str], depth: int) -> str:
    """Takes pieces off the end of the list, up to the brace that closes this group."""
    out: list[str] = []
    while pieces and ((piece := pieces.pop()) != "}" or not depth):
        if depth > limits.NESTING:
            out.append(piece)
        elif piece == "{":
            inner = _group(pieces, depth + 1)
            out.append(f"{{{inner}}}" if re.search(r"\w,", inner) else inner)
        elif piece in "^_" and pieces and pieces[-1][0] in "{\\":
            inner = _argument(pieces, depth)
            if piece == "^":
                out.append(f"^({inner})")
            elif out and out[-1].rstrip("$")[-1:].isalnum():  # an index, and not a remark under a brace
                out.append("_" + re.sub(r"[^\w\n]+", "_", inner))
        elif (spelling := _COMMANDS.get(piece.rstrip("*"))) is not None:
            out.append(
                spelling.format(
                    *(_argument(pieces, depth) for _n in range(len(re.findall(r"\{\d", spelling))))
                )
            )
        elif piece[0] == "\\":  # an unknown command is a function whose value is not known
            out.append(f"{piece[1:].rstrip('*')}()" if piece[1:2].isalpha() else piece[1:])
        elif piece not in "&$":
            out.append(piece)
    return "".join(out)


def _argument(pieces: list[str], depth: int) -> str:
    gap = pieces.pop() if pieces and pieces[-1].isspace() else ""
    piece = pieces.pop() if pieces else ""
    if piece == "{":
        return gap.strip(" ") + _group(pieces, depth + 1)
    if piece[:1] == "\\":
        return gap.strip(" ") + _group([piece], depth + 1)
    if rest := piece.lstrip(" ")[1:]:
        pieces.append(rest)
    return gap.strip(" ") + piece.lstrip(" ")[:1]
