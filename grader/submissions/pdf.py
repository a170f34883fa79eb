"""The text of a PDF. It holds only signs and strokes in places, so what they mean is read from the places."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import pypdfium2  # type: ignore[import-untyped]

from grader.submissions.blocks import PICTURE, raised, stressed
from ppl.files import unix_lines

_PAGE_NUMBER = re.compile(r"(?i)[- ]*(?:page|halaman|hal\.?)? ?(\d+)(?: ?(?:of|dari|/) ?\d+)?[- ]*")
_FOOT, _HEAD = 0.19, 0.93  # of the page's height; LaTeX sets its page numbers well above the edge
_BOLD = 600  # the weight of a font
_THIN = 2  # points: the most that a stroke is high


@dataclass(frozen=True, slots=True)
class _Box:
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def middle(self) -> float:
        return (self.bottom + self.top) / 2

    def spans(self, other: _Box) -> bool:
        return self.left < (other.left + other.right) / 2 < self.right


@dataclass
class _Sign:
    gap: str  # the spaces or line break before it
    text: str
    box: _Box  # as high as its font, whatever its own shape
    stressed: bool = False


def read_pdf(data: bytes) -> str:
    with pypdfium2.PdfDocument(data) as document:
        return unix_lines("\n".join(_text(page, number) for number, page in enumerate(document, 1)))


def _text(page: pypdfium2.PdfPage, number: int) -> str:
    def boxes(kind: int, depth: int) -> list[_Box]:
        return [_Box(*own.get_bounds()) for own in page.get_objects([kind], depth)]

    signs = _with_powers(_without_page_number(_signs(page.get_textpage()), number, page.get_height()))
    paths = boxes(pypdfium2.raw.FPDF_PAGEOBJ_PATH, 1)
    strokes = [box for box in paths if box.height < _THIN < box.right - box.left]
    for stroke in sorted(strokes, key=lambda box: box.right - box.left):  # an inner fraction is shorter
        if not _join_fraction(signs, stroke):
            _strike_out(signs, stroke)
    for patch in (box for box in paths if box.height >= _THIN):  # a highlight or a box, one line high
        for sign in signs:
            if (
                patch.spans(sign.box)
                and patch.bottom < sign.box.middle < patch.top < patch.bottom + 2 * sign.box.height
            ):
                sign.stressed = True
    for image in boxes(pypdfium2.raw.FPDF_PAGEOBJ_IMAGE, 15):
        above = [n + 1 for n, sign in enumerate(signs) if sign.box.middle > image.middle]
        signs.insert(max(above, default=0), _Sign("", PICTURE, image))
    text = "".join(sign.gap + (stressed(sign.text) if sign.stressed else sign.text) for sign in signs)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _signs(page: pypdfium2.PdfTextPage) -> list[_Sign]:
    signs: list[_Sign] = []
    gap = ""
    for place in range(page.count_chars()):
        character = chr(pypdfium2.raw.FPDFText_GetUnicode(page, place) or 32)
        if character.isspace():
            gap += character
            continue
        box = _Box(*page.get_charbox(place, loose=True))
        # The library runs the rows of a table together.
        if signs and "\n" not in gap and box.left < signs[-1].box.left and box.middle < signs[-1].box.bottom:
            gap = "\n"
        elif gap == " " and signs and box.left - signs[-1].box.right > box.height:
            gap = "\t"  # between the cells of a table
        signs.append(_Sign(gap, character, box, pypdfium2.raw.FPDFText_GetFontWeight(page, place) >= _BOLD))
        gap = ""
    return signs


def _without_page_number(signs: list[_Sign], number: int, height: float) -> list[_Sign]:
    starts = [n for n, sign in enumerate(signs) if not n or "\n" in sign.gap]
    kept = []
    for start, end in pairwise([*starts, len(signs)]):
        found = _PAGE_NUMBER.fullmatch(_spelled(signs[start:end]))
        if not (found and found[1] == str(number)) or _FOOT < signs[start].box.bottom / height < _HEAD:
            kept += signs[start:end]
    return kept


def _with_powers(signs: Sequence[_Sign]) -> list[_Sign]:
    """An exponent becomes part of the sign that it stands on."""
    joined: list[_Sign] = []
    for sign in signs:
        box, base = sign.box, joined[-1] if joined else sign
        if (
            sign.text in "0123456789-−–"
            and base.text[0] in "0123456789)"
            and box.height < 0.9 * base.box.height
            and 0.15 * base.box.height < box.bottom - base.box.bottom < base.box.height
            and box.left >= base.box.left
        ):
            base.text += raised(sign.text)
            base.box = replace(base.box, right=box.right)
        else:
            joined.append(sign)
    return joined


def _join_fraction(signs: list[_Sign], bar: _Box) -> bool:
    """Whether `bar` is that of a stacked fraction, which then becomes one sign: `(above)/(below)`."""
    near = [n for n, s in enumerate(signs) if bar.spans(s.box) and _distance(s.box, bar) < 1.3 * s.box.height]
    above = [n for n in near if signs[n].box.middle > bar.top]
    below = [n for n in near if signs[n].box.middle < bar.bottom]
    # The text goes from the last sign above straight on to the first below.
    turn = next((n + 1 for n in above if n + 1 in below), None)
    if turn is None:
        return False
    start, end = turn - 1, turn + 1
    while start - 1 in above and "\n" not in signs[start].gap:
        start -= 1
    while end in below and "\n" not in signs[end].gap:
        end += 1
    if not _is_fraction(signs[start:turn], signs[turn:end], bar):
        if all(")/(" in sign.text for sign in signs[turn - 1 : turn + 1]):
            signs[turn].gap = " \ufffd "  # unreadable: side by side, the two would be taken for a product
        return False
    text = f"({_spelled(signs[start:turn])})/({_spelled(signs[turn:end])})"
    reach = (signs[start].box.top - signs[turn].box.bottom) / 2
    box = replace(bar, bottom=bar.middle - reach, top=bar.middle + reach)
    signs[start:end] = [_Sign(signs[start].gap, text, box)]
    for before, after in pairwise(signs[max(start - 1, 0) : start + 2]):
        if "\n" in after.gap and all(_distance(s.box, bar) < s.box.height / 3 for s in (before, after)):
            after.gap = " "
    return True


def _is_fraction(above: Sequence[_Sign], below: Sequence[_Sign], bar: _Box) -> bool:
    """Both parts are centred on the bar, and one fills it. A table's rule or an underline fails this."""
    margins = [(part[0].box.left - bar.left, bar.right - part[-1].box.right) for part in (above, below)]
    size = above[0].box.height
    return (
        all(abs(left - right) < size / 4 for left, right in margins)
        and min(left for left, _right in margins) < size / 3
        and all(re.fullmatch(r"(?!\d+[.)] )[^:=]*[\d(][^:=]*", _spelled(part)) for part in (above, below))
    )


def _strike_out(signs: Sequence[_Sign], stroke: _Box) -> None:
    for sign in signs:
        if stroke.spans(sign.box) and _distance(sign.box, stroke) < sign.box.height / 6:
            sign.text = ""


def _distance(box: _Box, stroke: _Box) -> float:
    return abs(box.middle - stroke.middle)


def _spelled(signs: Sequence[_Sign]) -> str:
    return "".join(sign.gap + sign.text for sign in signs).strip()
