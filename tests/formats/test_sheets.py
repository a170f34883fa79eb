import datetime
import io
import zipfile
from fractions import Fraction

import pytest
import xlsxwriter
from odf import opendocument, table, text

from ppl.diagnostics import Error
from ppl.sheets.sheet import is_date, parse_sheet, read_number, read_sheet

HEADER = ("NIM", "Nama", "q1")
ROWS = [("0042", "Ané Contoh", Fraction(1, 4)), ("42", "Budi", Fraction(3, 2))]
CLEAN = "NIM,Nama,q1\n0042,Ané Contoh,0.25\n42,Budi,1.5\n"
LOCAL = CLEAN.replace(",", ";").replace(".", ",")


def sheet_of(content):
    return parse_sheet(content if isinstance(content, bytes) else content.encode(), "kelas.csv")


def table_of(content):
    sheet = sheet_of(content)
    return [sheet.header, *(row.cells for row in sheet.rows)]


def refusal(content):
    with pytest.raises(Error) as caught:
        table_of(content)
    return caught.value.diagnostics[0]


def xlsx(*tabs, corner=(0, 0)):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "d-mmm"}) as book:
        for rows in tabs:
            tab = book.add_worksheet()
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                tab.write_row(corner[0] + number, corner[1], row)
    return stream.getvalue()


def ods(rows, repeat=1):
    document, tab = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for values in rows:
        row = table.TableRow(numberrowsrepeated=repeat)
        for value in values:
            kind = (
                {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            )
            cell = table.TableCell(numbercolumnsrepeated=repeat, **kind)
            cell.addElement(text.P(text=str(value)))
            row.addElement(cell)
        tab.addElement(row)
    padding = table.TableRow(numberrowsrepeated=1_000_000)  # as LibreOffice ends a formatted sheet
    padding.addElement(table.TableCell(numbercolumnsrepeated=1024))
    tab.addElement(padding)
    document.spreadsheet.addElement(tab)
    document.write(stream := io.BytesIO())
    return stream.getvalue()


TYPED = [HEADER, ("0042", "Ané Contoh", 0.25), (42, "Budi", 1.5)]
SAVED = {
    "clean": CLEAN,
    "semicolons": LOCAL,
    "stated": "sep=;\n" + LOCAL,
    "tabs": LOCAL.replace(";", "\t"),
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "utf-16": LOCAL.replace(";", "\t").encode("utf-16"),
    "windows": LOCAL.encode("cp1252"),
    "quoted commas": 'NIM,Nama,q1\n0042, "Ané Contoh" ,"0,25"\n42,Budi,"1,5"',
    "title": "Nilai kuis\n\n" + CLEAN,
    "padded title": "Nilai kuis;;\nKelas:;A;\n;;\n" + LOCAL,
    "title with a comma": "Kuis 1, Maret\n" + LOCAL,
    "details above a gap": "Kelas,A\nDosen,Contoh\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "empty columns": "".join(f",{line.replace(',', ',,')},\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " ,\xa0"),
    "guarded id": CLEAN.replace("0042", '="0042"'),
    "header again": CLEAN.replace("\n42", "\nNIM,Nama,q1\n42"),
    "units and totals": CLEAN.replace("q1\n", "q1\n,,(poin)\n") + "\nJumlah,,1.75\n,Rata-rata,0.875\n",
    "fenced": f"```csv\n{CLEAN}```\n",
    "wide digits": CLEAN.replace("1.5", "１．５"),
    "xlsx": xlsx(TYPED),
    "xlsx with a title": xlsx([["Nilai"], [], *(["", *row] for row in TYPED)], corner=(2, 1)),
    "xlsx behind a cover": xlsx([["Read me"]], TYPED),
    "ods": ods(TYPED),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_table(way):
    sheet = sheet_of(SAVED[way])
    assert sheet.header == HEADER
    assert [(*row.cells[:2], sheet.number(row.cells[2])) for row in sheet.rows] == ROWS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Tinggi\n1,5\n2\n1,75\n", [("Tinggi",), ("1,5",), ("2",), ("1,75",)]),
        ("Nama\nContoh, Ani\nBudi\nCici\n", [("Nama",), ("Contoh, Ani",), ("Budi",), ("Cici",)]),
        ("Daftar kelas A\n\nNIM\n01\n02\n", [("NIM",), ("01",), ("02",)]),
        ("id,q1\n7,0.25; 0.75\n8,0.5; 0.5\n", [("id", "q1"), ("7", "0.25; 0.75"), ("8", "0.5; 0.5")]),
        ('"id","a; b"\n"7","x; y"\n', [("id", "a; b"), ("7", "x; y")]),
        (",A\n0,x\n1,y\n", [("", "A"), ("0", "x"), ("1", "y")]),
        ("Kuis\nNIM,1,2\n7,a\n", [("NIM", "1", "2"), ("7", "a", "")]),
        ("NIM,\n01,\n02,pindah\n03,\n", [("NIM", ""), ("01", ""), ("02", "pindah"), ("03", "")]),
        ("# of calls,kind\nfew,ham\n", [("# of calls", "kind"), ("few", "ham")]),
        ("# made by x, y, z\na,b\nfew,ham\n", [("a", "b"), ("few", "ham")]),
        ("Nama:,NIM:\nAni,A1\n", [("Nama:", "NIM:"), ("Ani", "A1")]),
        ("Nama:,Jawaban\nAni,ya\n", [("Nama:", "Jawaban"), ("Ani", "ya")]),
        ('id,name\n7,"Ani" C\n', [("id", "name"), ("7", "Ani C")]),
    ],
)
def test_sheets_that_could_mislead(content, expected):
    assert table_of(content) == expected


def test_rows_know_their_place_in_the_raw_grid():
    sheet = sheet_of('Title\n\n;id;note\n;7;"two\nlines "\n;;\n;8;x\n')
    assert (sheet.delimiter, sheet.header_number, sheet.columns) == (";", 3, (1, 2))
    assert [row.number for row in sheet.rows] == [4, 6]
    assert sheet.grid[3] == ["", "7", "two\nlines "]


def test_a_sheet_with_no_header_keeps_every_line():
    assert [row.cells for row in sheet_of("q1;0,5\n\nq2;0,25\n").lines] == [("q1", "0,5"), ("q2", "0,25")]


def test_typed_cells_become_the_text_that_a_spreadsheet_shows():
    values = [datetime.date(2025, 3, 1), 0.1 + 0.2, 2110114021, True, 1.234, "1/3"]
    sheet = sheet_of(xlsx([list("abcdef"), values]))
    cells = sheet.rows[0].cells
    assert cells == ("2025-03-01", "0.3", "2110114021", "TRUE", "1.234", "1/3")
    assert [is_date(cell) for cell in cells] == [True, False, False, False, False, False]
    assert sheet.number(cells[4]) == Fraction(1234, 1000)


def test_a_failed_formula_is_not_an_empty_cell():
    with xlsxwriter.Workbook(stream := io.BytesIO()) as book:
        tab = book.add_worksheet()
        tab.write_string("A1", "q1")
        tab.write_formula("A2", "=1/0", None, "#DIV/0!")
    assert table_of(stream.getvalue()) == [("q1",), ("#DIV/0!",)]


@pytest.mark.parametrize("cell", ["01-Mar", "3-Mei", "Jan-03", "01/03/2025", "2025-03-01 00:00:00"])
def test_dates_are_known_after_a_save_as_csv(cell):
    assert is_date(cell)


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "0,5": "1/2",
        ".5": "1/2",
        "0.125": "1/8",
        "−1,25": "-5/4",
        "24,2 %": "0.242",
        "1.234,5": "1234.5",
        "1,234.5": "1234.5",
        "1 234": "1234",
        "1.234.567": "1234567",
        "2,5E-2": "1/40",
        "1/3": "1/3",
    }.items(),
)
def test_numbers(cell, value):
    assert read_number(cell) == Fraction(value)


@pytest.mark.parametrize("cell", ["", ".", "abc", "1/0", "1,2,3", "nan", "1e99999", "2025-03-01", "1 2"])
def test_what_is_not_a_number(cell):
    assert read_number(cell) is None


def test_a_thousand_or_a_decimal_is_settled_by_the_sheet_or_refused():
    assert sheet_of("a;b\n1.234;0,5\n").number("1.234") == 1234
    assert sheet_of("a,b\n1.234,2\n").number("1.234") == Fraction("1.234")
    with pytest.raises(Error, match=r"1\.2340 or 1234"):
        sheet_of("a;b\n1.234;2\n").number("1.234")


def test_other_worksheets_are_not_passed_over_in_silence():
    (warning,) = sheet_of(xlsx(TYPED, TYPED)).diagnostics
    assert "Sheet2" in warning.message


def test_a_row_of_totals_is_left_out_with_a_note_but_a_level_is_kept():
    assert [note.message[:5] for note in sheet_of(CLEAN + "Total,,1.75").diagnostics] == ["row 4"]
    assert len(sheet_of("level,x\nAverage,1\nHigh,0\nAverage,0\n").rows) == 3
    assert len(sheet_of("level,x\nLow,1\nHigh,0\nAverage,0\n").rows) == 3


def test_an_unquoted_decimal_comma_is_refused():
    assert refusal("id,q1,q2\n7,1,2\n8,0,25,3\n").message == "row 3 has more cells than the header in row 1"
    assert refusal("a,b\n0,5,0,25\n").code == "ragged-row"


def test_an_open_quotation_mark_does_not_swallow_rows():
    found = refusal('id,q1\n7,"0.5\n8,0.25\n9,"x"\n')
    assert (found.code, found.span.line) == ("unclosed", 2)


def test_bad_files_are_named(tmp_path):
    assert refusal("").code == refusal(xlsx([])).code == "empty-sheet"
    assert refusal(xlsx(TYPED)[:400]).code == refusal(b"\xd0\xcf\x11\xe0" + bytes(600)).code == "bad-sheet"
    assert refusal(b"\x89PNG\0\0\1").code == "not-text"
    with pytest.raises(Error, match="no such file"):
        read_sheet(tmp_path / "missing.csv")


def test_a_false_count_of_strings_is_refused():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("xl/sharedStrings.xml", '<sst uniqueCount="99999999999"/>')
    assert refusal(stream.getvalue()).code == "too-large"


def test_huge_sheets_are_refused_before_they_are_laid_out():
    assert refusal(xlsx({0: ["a"], 20_000: [None] * 1_000 + ["far"]})).code == "too-large"
    assert refusal(ods([["x"]], repeat=16_000)).code == "too-large"
    assert refusal("," * 20_000 + "x\n" + "y\n" * 1_000).code == "too-large"
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(3 * 2**20))
    with pytest.raises(Error, match="limit of 2 MB"):
        parse_sheet(stream.getvalue(), "a.xlsx", 2 * 2**20)


def test_an_xls_workbook_is_measured_before_it_is_read(monkeypatch):
    book, stream = pytest.importorskip("xlwt").Workbook(), io.BytesIO()
    tab = book.add_sheet("kelas")
    tab.write(0, 0, "NIM")
    tab.write(99, 0, "0042")
    book.save(stream)
    assert table_of(stream.getvalue()) == [("NIM",), ("0042",)]
    monkeypatch.setattr("ppl.limits.SHEET_CELLS", 99)
    assert refusal(stream.getvalue()).code == "too-large"
