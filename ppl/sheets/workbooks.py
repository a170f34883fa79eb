"""XLSX, ODS and XLS workbooks as grids of cells."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from dataclasses import replace
from functools import lru_cache
from xml.parsers import expat

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ppl import limits
from ppl.diagnostics import Error, FileError, LimitError
from ppl.i18n import _
from ppl.sheets.cells import DateCell, NumberCell, check_area

_ERROR_TYPE = re.compile(rb'(<(?:\w+:)?c\s[^<>]*)t="e"')
_UNSAVED = re.compile(rb'<c (r="\w+")[^<>]*><f[^<>]*>([^<]+)</f>(?:<v></v>|<v ?/>)?</c>')


def read_workbook(data: bytes, name: str, limit: int, formulas: bool = False) -> dict[str, list[list[str]]]:
    """Each visible worksheet by its name, from cell A1 on."""
    try:
        if data.startswith(b"PK"):
            data = _prepared(data, name, limit, formulas)
        else:
            _check_old_workbook(data, name)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return {
                tab.name: _grid(book, tab.name)
                for tab in book.sheets_metadata
                if tab.typ == SheetTypeEnum.WorkSheet and tab.visible == SheetVisibleEnum.Visible
            }
    except (Error, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        message = _("this workbook is locked with a password")
        raise FileError.of("encrypted", message, help=_("save a copy without one"), file=name) from None
    except BaseException as error:  # on a damaged file calamine may panic, and that is no Exception
        message = _("this file is damaged, or is not a spreadsheet")
        advice = _("open it, and save it again as XLSX or CSV")
        raise FileError.of("bad-sheet", message, help=advice, file=name) from error


def _grid(book: CalamineWorkbook, tab: str) -> list[list[str]]:
    with warnings.catch_warnings():
        # Newer releases ask for an argument that the last one for Python 3.10 does not have.
        warnings.simplefilter("ignore", DeprecationWarning)
        rows = book.get_sheet_by_name(tab).to_python(skip_empty_area=False)
    return [[cell if type(cell) is str else _text(cell) for cell in row] for row in rows]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # Spreadsheets show 15 digits, and so hide the error of binary arithmetic.
        return NumberCell(int(value) if value % 1 == 0 and abs(value) < 1e21 else f"{value:.15g}")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(value)
    return str(value)


def _check_old_workbook(data: bytes, name: str) -> None:
    """Only opening an XLS file shows how far its cells reach, and that lays them all out. So try it apart."""
    from ppl.sandbox import Sandbox

    try:
        with Sandbox(limits.SUBMISSION_SECONDS, limits.SUBMISSION_MEMORY) as sandbox:
            area = sandbox.run(_area, data)
    except LimitError as error:
        if (problem := error.diagnostics[0]).code != "memory-limit":
            raise LimitError(replace(problem, file=name)) from None
        area = limits.SHEET_CELLS + 1
    check_area(area, name)


def _area(data: bytes) -> int:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            ends = [book.get_sheet_by_name(tab).end for tab in book.sheet_names]
    except BaseException:  # the real reading says what is wrong
        return 0
    return sum((row + 1) * (column + 1) for row, column in filter(None, ends))


def _prepared(data: bytes, name: str, limit: int, formulas: bool) -> bytes:
    """The zip, measured first, since calamine lays out the whole rectangle up to the last cell.

    Errors such as #DIV/0! are marked as text, or they would be read as empty cells.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limit:
            message = _("unpacked, this file is larger than the limit of {size} MB")
            raise LimitError.of("too-large", message.format(size=limit // limits.MIB), file=name)
        if any(member.lower().endswith("workbook.bin") for member in archive.namelist()):
            raise ValueError("XLSB can't be measured")
        extent, packed = _Extent(name), io.BytesIO()
        with zipfile.ZipFile(packed, "w") as copy:
            for member in dict.fromkeys(archive.namelist()):
                content = archive.read(member)
                if member.lower() == "content.xml" or b"sheetData" in content or b"uniqueCount" in content:
                    parser = expat.ParserCreate()
                    parser.EntityDeclHandler = _refuse_entity
                    parser.StartElementHandler = extent.start
                    parser.Parse(content, True)
                    content = _ERROR_TYPE.sub(rb'\1t="str"', content) if b't="e"' in content else content
                    content = _UNSAVED.sub(rb'<c \1 t="str"><v>=\2</v></c>', content) if formulas else content
                copy.writestr(member, content)
    return packed.getvalue()


def _refuse_entity(*declaration: object) -> None:
    raise ValueError("no spreadsheet declares entities")


class _Extent:
    """Follows the tags of XLSX or ODS sheets, and stops once their filled cells span too much."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.earlier = self.height = self.width = self.row = self.column = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            if place := attributes.get("r"):
                letters = place.rstrip("0123456789")
                self.column, self.row = _column(letters), int(place[len(letters) :])
            else:
                self.column += 1
        elif tag in ("v", "is"):
            self.filled()
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag in ("table-cell", "covered-table-cell"):
            self.column += abs(int(attributes.get("table:number-columns-repeated", 1)))
            if any("value" in key or "formula" in key for key in attributes):
                self.filled()
        elif tag == "table-row":
            self.row, self.column = self.row + abs(int(attributes.get("table:number-rows-repeated", 1))), 0
        elif tag == "sst":  # room is set aside for as many strings as this claims
            check_area(int(attributes.get("uniqueCount", 0)), self.name)
        elif tag in ("sheetData", "table"):
            self.earlier += self.height * self.width
            self.height = self.width = self.row = self.column = 0

    def filled(self) -> None:
        if self.row > self.height or self.column > self.width:
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)
            check_area(self.earlier + self.height * self.width, self.name)


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,7}", letters):
        raise ValueError("not a cell's address")
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(letters.upper()[::-1]))
