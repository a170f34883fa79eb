"""Worked solutions as a LaTeX file that plain pdflatex compiles."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from ppl.explain.document import Block, Bullets, Conclusion, Document, Equation, Heading, Tabular, Text
from ppl.i18n import _, language
from ppl.render.typeset import BREAK, Typesetter, numeric_columns, one_line

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage[utf8]{inputenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=2.2cm]{geometry}
\usepackage{amsmath,amssymb,array,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.8em}
\setlength{\LTleft}{1.5em}
\setcounter{LTchunksize}{200}
\renewcommand{\arraystretch}{1.25}
\raggedright
% \working{left side}{lines}: the lines stand under the first equals sign, and break where they must.
\newlength{\leftside}
\newcommand{\working}[2]{\par{\settowidth{\leftside}{$\displaystyle #1$}%
  \ifdim\leftside>0.4\linewidth\setlength{\leftside}{1em}\def\between{\\}\else\def\between{}\fi
  \leftskip=\dimexpr3em+\leftside\relax\lineskip=0.6em\lineskiplimit=0.4em\interlinepenalty=2000
  \def\\{\newline\hspace*{-1.5em}}\leavevmode\hspace*{-\dimexpr1.5em+\leftside\relax}%
  $\displaystyle #1$\between #2\par}\smallskip}
"""

_SIGNS = {
    "×": r"\times", "·": r"\cdot", "−": "-", "≈": r"\approx", "≠": r"\neq", "≤": r"\leq", "≥": r"\geq",
    "¬": r"\neg", "∧": r"\wedge", "∨": r"\vee", "∩": r"\cap", "∪": r"\cup", "∈": r"\in", "⊥": r"\perp",
    "⟨": r"\langle", "⟩": r"\rangle", "→": r"\rightarrow", "←": r"\leftarrow", "…": r"\ldots",
    "✓": r"\checkmark", "Σ": r"\sum", "Π": r"\prod", "max": r"\max", "exp": r"\exp",
    "|": r"\mid", "{": r"\lbrace", "}": r"\rbrace",
}  # fmt: skip
_TEXT = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}",
    "[": "{[}", "]": "{]}", "*": "{*}", "-": "-{}", "\xa0": "~", **{c: "\\" + c for c in "#$%&_{}"},
}  # fmt: skip
_SPECIAL = re.compile(r"""[^ !'()+,./0-9:;=?@A-Za-zÀ-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž‘’“”–—]|×""")
_CAPITAL_GREEK = "ΓΔΘΛΞΠΣΥΦΨΩ"
_CHARACTERS_ACROSS = 92
_ROWS_KEPT_TOGETHER = 12


def escape(text: str) -> str:
    return _SPECIAL.sub(lambda match: _character(match[0]), unicodedata.normalize("NFC", one_line(text)))


def _character(character: str) -> str:
    if character in _TEXT:
        return _TEXT[character]
    if command := _greek(character) or _SIGNS.get(character):
        return rf"\ensuremath{{{command}}}"
    if (simpler := unicodedata.normalize("NFKC", character)).isascii():
        kind = unicodedata.decomposition(character).partition(" ")[0]
        command = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}.get(kind, "")
        return f"{command}{{{escape(simpler)}}}"
    # pdflatex has no glyph for it and would stop; its code point at least keeps names apart.
    return f"{{[}}U+{ord(character):04X}{{]}}"


def _greek(letter: str) -> str | None:
    if not (len(letter) == 1 and ("α" <= letter <= "ω" or letter in _CAPITAL_GREEK)) or letter in "ος":
        return None
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return "\\" + (name.lower() if letter.islower() else name.title())


class Latex(Typesetter):
    stacks = True

    def words(self, text: str) -> str:
        return escape(text)

    def inline(self, formula: str) -> str:
        return "$" + (formula.replace(BREAK, r"\allowbreak ").strip() or "{}") + "$"

    def name(self, text: str) -> str:
        return rf"\text{{{escape(text)}}}"

    def symbol(self, text: str) -> str:
        if command := _greek(text) or _SIGNS.get(text):
            return command + " "
        return text if len(text) == 1 else rf"\mathrm{{{text}}}"

    def sign(self, text: str, spaced: bool = False) -> str:
        command = _SIGNS.get(text, text)
        if spaced:
            return f" {command} "
        return text if text in "()/" else f"{{{command}}}"

    def gap(self) -> str:
        return r"\thinspace "

    def numeral(self, text: str) -> str:
        return text.replace(",", "{,}").replace("−", "-")

    def fraction(self, above: str, below: str) -> str:
        return rf"\frac{{{above}}}{{{below}}}"

    def power(self, base: str, exponent: str) -> str:
        return f"{{{base}}}^{{{exponent}}}"

    def root(self, inside: str) -> str:
        return rf"\sqrt{{{inside}}}"

    def indexed(self, letter: str, index: int) -> str:
        return f"{self.symbol(letter)}_{{{index}}}"

    def over(self, sign: str, variables: str) -> str:
        return f"{_SIGNS[sign]}_{{{variables}}} "


def render(documents: Sequence[Document], title: str = "", digits: int = 4) -> str:
    parts = [_PREAMBLE + r"\begin{document}"]
    if title:
        parts.append(rf"{{\LARGE\bfseries {escape(title)}\par}}")
    for document in documents:
        parts.append(rf"\subsection*{{{escape(document.label)}: {escape(document.question)}}}")
        setter = Latex(document.language, digits)
        with language(document.language):
            parts += filter(None, (_block(block, setter) for block in document.blocks))
    return "\n\n".join([*parts, "\\mbox{}\\end{document}\n"])


def _block(block: Block, setter: Latex) -> str:
    match block:
        case Heading(content):
            return rf"\subsubsection*{{{setter.cell(content)}}}"
        case Text():
            return setter.cell(block)
        case Bullets(items):
            lines = [rf"\item {setter.cell(item)}" for item in items]
            return "\n".join([r"\begin{itemize}", *lines, r"\end{itemize}"])
        case Equation():
            left, right = setter.lines(block)
            body = "\\\\\n  ".join(setter.inline(r"\displaystyle{}" + line) for line in right)
            return rf"\working{{{setter.inline(left)[1:-1]}}}{{%" + f"\n  {body}}}"
        case Tabular():
            return _table(block, setter)
        case Conclusion(content):
            body = rf"\raggedright\textbf{{{escape(_('Answer'))}:}} {setter.cell(content)}"
            return rf"\nopagebreak\fbox{{\parbox{{0.97\linewidth}}{{{body}}}}}"
    return ""


def _table(block: Tabular, setter: Latex) -> str:
    def line(cells: Sequence[str], marked: bool = False) -> str:
        return " & ".join([*cells, r"$\leftarrow$"] if marked else cells) + r" \\"

    head, foot, *rows = (list(map(setter.cell, row)) for row in (block.head, block.foot, *block.rows))
    kind, indent = ("longtable", "") if len(rows) > _ROWS_KEPT_TOGETHER else ("tabular", r"\hspace*{1.5em}")
    lines = [rf"{indent}\begin{{{kind}}}{{{_columns(block, setter)}}}", line(head) + r" \hline"]
    lines += [line(row, place in block.marked) for place, row in enumerate(rows)]
    if foot:
        lines.append(r"\hline " + line(foot))
    return "\n".join([*lines, rf"\end{{{kind}}}"])


def _columns(block: Tabular, setter: Latex) -> str:
    """Natural widths if the table fits the page. Otherwise the widest columns give way, and wrap."""
    columns = zip(block.head, *block.rows, strict=True)
    widths = [max(len(setter.plain.cell(cell)) for cell in column) + 3 for column in columns]
    widest = max(widths)
    while widest > 4 and sum(min(width, widest) for width in widths) > _CHARACTERS_ACROSS:
        widest -= 1
    share = 0.9 * widest / _CHARACTERS_ACROSS
    wrapped = rf">{{\raggedright\arraybackslash}}p{{\dimexpr{share:.2f}\linewidth-2\tabcolsep\relax}}"
    kinds = zip(widths, numeric_columns(block), strict=True)
    natural = "".join(wrapped if width > widest else "r" if numeric else "l" for width, numeric in kinds)
    return natural + ("l" if block.marked else "")
