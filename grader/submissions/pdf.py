"""The text of a PDF."""

from __future__ import annotations

import re
from typing import Any

import pypdfium2  # type: ignore[import-untyped]

from grader.submissions.layout import raised
from ppl.files import unix_lines

_PAGE_NUMBER = re.compile(r"(?im)^[- ]*(?:page|halaman|hal\.?)? ?(\d+)(?: ?(?:of|dari|/) ?\d+)?[- ]*\r?$")
_POWER = re.compile(r"(?<=[\d)])\s{0,2}(?=([-−–]?\d+))")
_FOOT, _HEAD = 0.19, 0.93  # of the page's height; LaTeX sets its page numbers well above the edge


def read_pdf(data: bytes) -> tuple[str, bool]:
    """The text, and whether there are pictures too."""
    pages, pictures = [], False
    with pypdfium2.PdfDocument(data) as document:
        for number, page in enumerate(document, 1):
            pages.append(_text(page.get_textpage(), number, page.get_height()))
            images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
            pictures = pictures or next(images, None) is not None
    return unix_lines("\n".join(pages)), pictures


def _text(page: Any, number: int, height: float) -> str:
    # Character by character, so that a place in the text is a place on the page.
    characters = [chr(pypdfium2.raw.FPDFText_GetUnicode(page, n) or 32) for n in range(page.count_chars())]
    text = "".join(characters)
    for match in _PAGE_NUMBER.finditer(text):
        place = page.get_charbox(match.start(1))[1] / height
        if match[1] == str(number) and not _FOOT < place < _HEAD:
            characters[match.start() : match.end()] = [""] * len(match[0])
    for match in _POWER.finditer(text):
        base, power = (page.get_charbox(n, loose=True) for n in (match.start() - 1, match.start(1)))
        size = base[3] - base[1]
        if power[3] - power[1] < 0.9 * size and 0.15 * size < power[1] - base[1] < size:
            characters[match.start() : match.end(1)] = [raised(match[1])] + [""] * (
                match.end(1) - match.start() - 1
            )
    return "".join(characters).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
