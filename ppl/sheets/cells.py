"""A sheet's cells. Each is text; one that a spreadsheet held as a number or date remembers that."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

from ppl import limits
from ppl.diagnostics import LimitError, ModelError
from ppl.i18n import _
from ppl.numerals import format_count, has_two_readings, possible_marks, read_numeral

_FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,20}[=+@-])|^(?=[\t\r])')


class NumberCell(str):
    """Held as a number, so its point is a decimal point, and any leading zeros are lost."""

    __slots__ = ()


class DateCell(str):
    """Held as a date or a time. The text is ISO 8601, with a space before the time."""

    __slots__ = ()


_MONTH = "(?:jan|feb|peb|mar|apr|may|mei|jun|jul|aug|ag[ust]t?|sep|o[ck]t|no[vp]|de[cs])"
_DATE = re.compile(
    rf"\d\d?[- /]{_MONTH}(?:[- /]\d{{2,4}})?|{_MONTH}[- /]\d{{1,4}}"
    r"|(?:\d\d?([-/.])\d\d?\1(?:19|20)\d\d|\d{4}([-/])\d\d?\2\d\d?)(?:[ T][\d:.]+)?",
    re.I,
)

# `="0042"` and `'0042` are how people stop Excel from dropping the zeros.
_GUARDED = re.compile(r'="([^"]*)"|\'([0-9]+)')

# An East Asian keyboard types digits and signs in their full-width forms.
_WIDE_NUMBER = re.compile("[０-９．，％＋－／ ]+")
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF20)}

_NUMBER = re.compile(r"([-+−]?)([0-9.,][0-9., \xa0\u202f]{0,400}?)([eE][-+]?[0-9]{1,3})?\s?(%?)")
_FRACTION = re.compile(r"(-?[0-9]{1,400}) ?/ ?(0*[1-9][0-9]{0,400})")


def check_area(cells: int, name: str) -> None:
    if cells > limits.SHEET_CELLS:
        message = _("this sheet spans more than {limit} cells").format(limit=format_count(limits.SHEET_CELLS))
        advice = _("delete any stray cells far below or to the right of the table")
        raise LimitError.of("too-large", message, help=advice, file=name)


def clean(cell: str) -> str:
    if type(cell) is not str:
        return cell
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ").replace("\u200b", "").strip("\ufeff")
        cell = cell.translate(_NARROW) if _WIDE_NUMBER.fullmatch(cell) else cell
    cell = cell.strip()
    if cell.startswith(("=", "'")) and (guarded := _GUARDED.fullmatch(cell)):
        return guarded[1] or guarded[2] or ""
    return cell


def is_date(cell: str) -> bool:
    """Whether a spreadsheet made a date of this cell, as it does of 1/3. In a CSV that shows as `01-Mar`."""
    return isinstance(cell, DateCell) or _DATE.fullmatch(cell) is not None


def read_number(cell: str, decimal: str | None = None) -> Fraction | None:
    """`0.5`, `0,5`, `1.234,5`, `50%`, `5e-1` or `1/2`; None for anything else.

    `decimal` is the mark that settles `1.234` and `1,234`. Without it they are an error, which has no place.
    """
    if fraction := _FRACTION.fullmatch(cell):
        return Fraction(int(fraction[1]), int(fraction[2]))
    if not (parts := _NUMBER.fullmatch(cell)) or not (marks := possible_marks(parts[2])):
        return None
    sign, digits, exponent, percent = parts.groups("")
    if has_two_readings(digits):
        marks = "." if isinstance(cell, NumberCell) else decimal or ""
        if not marks:
            message = _("{cell} could be {decimal} or {whole}").format(
                cell=cell, decimal=digits.replace(",", ".") + "0", whole=re.sub("[.,]", "", digits)
            )
            raise ModelError.of("ambiguous-number", message, help=_("write the one that is meant"))
    value = read_numeral(digits + exponent + percent, marks[0]).value
    return -value if sign in ("-", "−") else value


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks of those cells that can be read in only one way."""
    typed = {cell for cell in cells if type(cell) is str and ("." in cell or "," in cell)}
    found = (possible_marks(parts[2]) for cell in typed if (parts := _NUMBER.fullmatch(cell)))
    return {marks for marks in found if len(marks) == 1}


def inert(text: str) -> str:
    """Text that no spreadsheet will take for a formula."""
    return _FORMULA.sub("'", text)
