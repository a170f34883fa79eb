import io
import json

import docx
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from ppl import limits
from tests.submissions.building import RIGHT, TEXTS, by_id, pdf, read, texts, write, zipped

MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
IMAGE = "q 9 0 0 9 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def word(build):
    document, stream = docx.Document(), io.BytesIO()
    build(document)
    document.save(stream)
    return stream.getvalue()


def numbered(document):
    document.sections[0].header.paragraphs[0].text = "NIM: 0042"
    for (answer,) in TEXTS.values():
        document.add_paragraph(answer, style="List Number")


def tabled(document):
    rows = [("No", "Soal", "Jawaban"), *((label[1], "Dari 5 hari?", a) for label, (a,) in TEXTS.items())]
    for row, cells in zip(document.add_table(4, 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text


def as_a_form(document):
    tabled(document)
    cell = document.tables[0].rows[2].cells[2]._tc
    control = parse_xml(f"<w:sdt {nsdecls('w')}><w:sdtContent/></w:sdt>")
    cell.addprevious(control)
    control[0].append(cell)


def formulas(document):
    fraction = "<m:f><m:num><m:r><m:t>95</m:t></m:r></m:num><m:den><m:r><m:t>392</m:t></m:r></m:den></m:f>"
    document.add_paragraph("q1: ")._p.append(parse_xml(f"<m:oMath {MATH}>{fraction}</m:oMath>"))
    paragraph = document.add_paragraph("q2: 2,42 × 10")
    for piece in "-1":
        paragraph.add_run(piece).font.superscript = True
    paragraph = document.add_paragraph("q3: ")
    paragraph.add_run("0.3").font.strike = True
    paragraph.add_run("0.7")


def marked(document):
    paragraph = document.add_paragraph("q1: 0.03 or rather ")
    for piece in ("0.0", "392"):
        paragraph.add_run(piece).font.highlight_color = 7
    paragraph = document.add_paragraph("q2: ")
    paragraph._p.append(parse_xml('<o:OLEObject xmlns:o="urn:schemas-microsoft-com:office:office"/>'))


def workbook(first=3):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        rows = [(1, 0.0392), (2, 0.242), (3, 0.7)]
        for own in filter(None, (rows[:first], rows[first:])):
            sheet = book.add_worksheet()
            for number, row in enumerate([("Soal", "Jawaban"), *own]):
                sheet.write_row(number, 0, row)
    return stream.getvalue()


NOTEBOOK = [
    {"cell_type": "markdown", "source": ["# Soal 1"]},
    {"cell_type": "code", "source": "p", "outputs": [{"data": {"text/plain": ["0.0392"]}}]},
    {
        "cell_type": "code",
        "source": "q2 = a / b\nid = 5\nq3 = 0.7\nx = 1",
        "outputs": [{"text": "q2: 0.242"}],
    },
]
READABLE = {
    "notepad.txt": RIGHT.replace("\n", "\r\n").encode("utf-16"),
    "21.11.4021": RIGHT,
    "markdown.md": "# Tugas\n| Soal | Jawaban |\n|---|---|\n| q1 | 0.0392 |\n| q2 | 0.242 |\n| q3 | 0.7 |",
    "comments.ppl": "var A\n# q1: 0.0392\nP(A) = 0.5\n# q2: 0.242\n# q3: 0.7",
    "list.html": "<title>1. x</title><ol><li><p>0.0392</p><li>0.242<script>9</script><li>0.7</ol>",
    "editor.html": "<p>q1:&nbsp;0.0392<br>q2: <b>0.2</b>42</p><table><tr><td>q3<td>0.7</table>",
    "across.html": "<table><tr><th>q1<th>q2<th>q3<tr><td>0.0392<td>0.242<td>0.7</table>",
    "notebook.ipynb": json.dumps({"cells": NOTEBOOK}),
    "unrun.ipynb": json.dumps(
        {
            "cells": [
                {"cell_type": "markdown", "source": "q1: 0.0392\nq2: 0.242\nq3:"},
                {"cell_type": "code", "source": "0.7", "outputs": []},
            ]
        }
    ),
    "table.docx": word(tabled),
    "form.docx": word(as_a_form),
    "paper.tex": r"""\documentclass{article}\begin{document} % 3. 0.1
\begin{enumerate}
\item 0.0392
\item 0.242
\item 0.7
\end{enumerate}\end{document}""",
    "tabs.xlsx": workbook(2),
    "down.csv": "Nama,Ani\nq1,0.0392\nq2,0.242\nq3,0.7",
    "row.csv": "q1;q2;q3\n0.0392;0.242;0.7",
    "sheet.xlsx": workbook(),
    "print.pdf": pdf("BT /F 12 Tf 20 TL 50 700 Td (1. 0.0392)' (2. 0.242)' (3. 0.7)' 240 -600 Td (1)Tj ET"),
}
UNREADABLE = {
    "binary.txt": (bytes(range(256)), "not a text file"),
    "empty.txt": ("", "empty"),
    "prose.txt": ("I did not get to it", "No label"),
    "photo.jpg": (b"\xff\xd8", "scan or photo"),
    "scan.pdf": (pdf(IMAGE), "scan or photo"),
    "broken.pdf": ("%PDF-1.4 and no more", "damaged"),
    "torn.docx": (word(tabled)[:900], "damaged"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
    "slides.pptx": (b"PK", ".pptx"),
    "cut.ipynb": ('{"cells": [', "damaged"),
    "bad.zip": (b"PK\x03\x04", "damaged"),
    "long.txt": ("x" * (limits.SUBMISSION_CHARACTERS + 1), "characters"),
    "huge.zip": (zipped({"a.txt": bytes(limits.SUBMISSION_BYTES + 1)}), "larger"),
    "deep.zip": (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.txt": RIGHT})})})}), "deep"),
    "many.zip": (zipped({f"a{'x' * n}.txt": "" for n in range(limits.SUBMISSION_FILES + 1)}), "files"),
}
OTHERS = {
    "numbered.docx": word(numbered),
    "formulas.docx": word(formulas),
    "stacked.pdf": pdf(
        "BT /F 12 Tf 50 700 Td (q1:)Tj 25 8 Td (95)Tj -3.3 -16 Td (392)Tj ET 71 703.5 21.4 0.5 re f"
    ),
    "nested.pdf": pdf(
        "BT /F 12 Tf 50 700 Td (q1:)Tj 25 22 Td (1)Tj 0 -14 Td (2)Tj 0 -16 Td (3)Tj ET "
        "73 703.5 10.7 0.5 re f 75 719 6.7 0.5 re f"
    ),
    "underlined.pdf": pdf("BT /F 12 Tf 14 TL 50 714 Td (q1: 0.1)' (q2: 0.2)' ET 50 698 37 0.5 re f"),
    "struck.pdf": pdf(
        "BT /F 12 Tf 50 700 Td (q1:)Tj 25 0 Td (0.95)Tj 30 0 Td (0.24)Tj ET 75 703 24 0.5 re f"
    ),
    "marked.docx": word(marked),
    "power.html": "q1: 10<sup>-1</sup>",
    "raised.pdf": pdf("BT /F 12 Tf 50 700 Td (q1: 2)Tj /F 8 Tf 4 Ts (10)Tj ET"),
    "pictured.html": "<p>q1: 0.0392<p>q2: <img src=a.png>",
    "untouched.txt": "# Write each answer after its label.\nID: \nq1: \nq2: \nq3: ",
}


@pytest.fixture(scope="module")
def submissions(tmp_path_factory):
    files = READABLE | OTHERS | {name: content for name, (content, _) in UNREADABLE.items()}
    found = read(write(tmp_path_factory.mktemp("class"), files))
    assert len(by_id(found)) == len(files)
    return {submission.origin: submission for submission in found}


@pytest.mark.parametrize("name", READABLE)
def test_every_kind_of_file_gives_the_same_answers(submissions, name):
    submission = submissions[name]
    assert (texts(submission), submission.doubt, submission.unread) == (TEXTS, "", "")
    assert name.startswith(submission.id)


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_cannot_be_read_has_its_reason(submissions, name):
    assert UNREADABLE[name][1] in submissions[name].doubt


def test_automatic_numbers_and_the_page_header(submissions):
    assert (submissions["numbered.docx"].id, texts(submissions["numbered.docx"])) == ("0042", TEXTS)


def test_formulas_keep_their_meaning(submissions):
    assert texts(submissions["formulas.docx"]) == {
        "q1": ("((95)/(392))",),
        "q2": ("2,42 × 10^(-1)",),
        "q3": ("0.7",),
    }
    assert texts(submissions["power.html"]) == {"q1": ("10^(-1)",)}
    assert texts(submissions["raised.pdf"]) == {"q1": ("2^(10)",)}


def test_strokes_in_a_pdf(submissions):
    assert texts(submissions["stacked.pdf"]) == {"q1": ("(95)/(392)",)}
    assert texts(submissions["nested.pdf"]) == {"q1": ("((1)/(2))/(3)",)}
    assert texts(submissions["underlined.pdf"]) == {"q1": ("0.1",), "q2": ("0.2",)}
    assert texts(submissions["struck.pdf"]) == {"q1": ("0.24",)}


def test_an_answer_may_be_in_a_picture(submissions):
    assert "picture" in submissions["pictured.html"].unread


def test_marks_and_embedded_objects_keep_their_place(submissions):
    answers = submissions["marked.docx"].answers
    assert (answers["q1"].texts, answers["q1"].unread) == (("0.03 or rather **0.0392**",), "")
    assert "picture" in answers["q2"].unread


def test_an_untouched_template_is_blank(submissions):
    submission = submissions["untouched.txt"]
    assert (submission.answers, submission.doubt, submission.unread) == ({}, "", "")
