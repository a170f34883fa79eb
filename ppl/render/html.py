"""Worked solutions as HTML with MathML and inline SVG. Nothing is fetched and no script runs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape

from markupsafe import Markup

from ppl import limits
from ppl.diagnostics import LimitError, QueryError
from ppl.explain.document import (
    Block,
    Bullets,
    Cell,
    Conclusion,
    Document,
    Equation,
    Heading,
    Picture,
    Tabular,
    Text,
)
from ppl.i18n import _, language
from ppl.inference import Options
from ppl.render.pages import environment
from ppl.render.typeset import BREAK, Typesetter, numeric_columns, one_line

_RELATION = re.compile(f"{BREAK}(?=<mo[^>]*>[=≈]<)")


class _MathML(Typesetter):
    stacks = True

    def words(self, text: str) -> str:
        return escape(one_line(text))

    def inline(self, formula: str, attributes: str = "") -> str:
        # Browsers never break a line inside <math>, so each unbreakable piece is one of its own.
        # A side of an equation moves to the next line whole before it breaks.
        sides = [
            "<wbr>".join(f"<math{attributes}>{piece}</math>" for piece in side.split(BREAK) if piece)
            for side in _RELATION.split(formula)
        ]
        if len(sides) == 1 and not attributes:
            return sides[0]
        return "".join(f'<span class="side">{side}</span>' for side in sides)

    def name(self, text: str) -> str:
        return f"<mtext>{self.words(text)}</mtext>"

    def symbol(self, text: str) -> str:
        return f'<mi class="letter">{text}</mi>' if len(text) == 1 else f"<mi>{text}</mi>"

    def sign(self, text: str, spaced: bool = False) -> str:
        space = ".28em" if spaced else "0"
        return f'<mo stretchy="false" lspace="{space}" rspace="{space}">{escape(text)}</mo>'

    def gap(self) -> str:
        return '<mspace width=".28em"></mspace>'

    def numeral(self, text: str) -> str:
        return f"<mn>{text}</mn>"

    def fraction(self, above: str, below: str) -> str:
        return f"<mfrac><mrow>{above}</mrow><mrow>{below}</mrow></mfrac>"

    def power(self, base: str, exponent: str) -> str:
        return f"<msup><mrow>{base}</mrow><mrow>{exponent}</mrow></msup>"

    def root(self, inside: str) -> str:
        # <msqrt> needs a mathematical font to draw its sign.
        return self.sign("√") + self._bracketed(inside)

    def indexed(self, letter: str, index: int) -> str:
        return f"<msub>{self.symbol(letter)}<mn>{index}</mn></msub>"

    def over(self, sign: str, variables: str) -> str:
        head = "<mi>max</mi>" if sign == "max" else f'<mo class="large" lspace="0" rspace="0">{sign}</mo>'
        return f"<munder>{head}<mrow>{variables}</mrow></munder>{self.gap()}"


class _MathMLHead(_MathML):
    unbroken = 12  # so that a column's title does not push the table off a phone


def render(documents: Sequence[Document], title: str = "", digits: int = 4) -> str:
    """One self-contained page. A picture that an earlier solution has shown is not repeated."""
    solutions = []
    shown: set[Picture] = set()
    for document in documents:
        pictures = {block for block in document.blocks if isinstance(block, Picture)}
        solutions.append(fragment(document, digits, pictures=not pictures <= shown))
        shown |= pictures
    with language(documents[0].language if documents else None):
        return environment().get_template("solutions.html").render(title=one_line(title), solutions=solutions)


def fragment(document: Document, digits: int = 4, *, heading: bool = True, pictures: bool = True) -> Markup:
    """One solution, for an element of class `ppl` on a page that has `pages.stylesheet()`.

    A picture takes a layout and all the marginals, so leave pictures out where speed matters.
    """
    setter = _MathML(document.language, digits)
    parts = ['<section class="solution">']
    if heading:
        label, question = map(setter.words, (document.label, document.question))
        parts.append(f'<h2><span class="badge">{label}</span> <code>{question}</code></h2>')
    with language(document.language):
        parts += [_block(b, setter) for b in document.blocks if pictures or not isinstance(b, Picture)]
    return Markup("\n".join([*parts, "</section>"]))


def _block(block: Block, setter: _MathML) -> str:
    match block:
        case Heading(content):
            return f"<h3>{setter.cell(content)}</h3>"
        case Text():
            return f"<p>{setter.cell(block)}</p>"
        case Bullets(items):
            return "<ul>" + "".join(f"<li>{setter.cell(item)}</li>" for item in items) + "</ul>"
        case Equation():
            left, right = setter.lines(block)
            left, *right = (setter.inline(line, ' displaystyle="true"') for line in (left, *right))
            lines = "".join(f"<div>{line}</div>" for line in right)
            return f'<div class="equation">{left}<div>{lines}</div></div>'
        case Tabular():
            return _table(block, setter)
        case Conclusion(content):
            return f'<p class="conclusion"><strong>{escape(_("Answer"))}</strong> {setter.cell(content)}</p>'
        case Picture():
            return _figure(block)


def _table(block: Tabular, setter: _MathML) -> str:
    classes = [' class="number"' if numeric else "" for numeric in numeric_columns(block)]

    def line(cells: Sequence[Cell], tag: str = "td", marked: bool = False) -> str:
        own = _MathMLHead(setter.language, setter.digits) if tag == "th" else setter
        body = "".join(f"<{tag}{c}>{own.cell(cell)}</{tag}>" for c, cell in zip(classes, cells, strict=True))
        return f'<tr class="marked">{body}</tr>' if marked else f"<tr>{body}</tr>"

    body = "\n".join(line(row, marked=place in block.marked) for place, row in enumerate(block.rows))
    foot = f"<tfoot>{line(block.foot)}</tfoot>" if block.foot else ""
    head = f"<thead>{line(block.head, 'th')}</thead>"
    return f'<div class="scroll"><table>{head}\n<tbody>{body}</tbody>{foot}</table></div>'


def _figure(picture: Picture) -> str:
    from ppl.render.pictures import network_svg, observed_names, posteriors

    network, evidence = picture.network, picture.evidence
    try:
        bars = posteriors(network, evidence, Options(max_work=limits.SOLUTION_PICTURE_WORK))
    except (LimitError, QueryError):  # the arrows are still worth seeing
        bars = None
    try:
        return f"<figure>{network_svg(network, bars, observed_names(network, evidence))}</figure>"
    except LimitError:
        return ""
