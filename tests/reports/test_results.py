import json
from dataclasses import replace
from pathlib import Path

import pytest

from grader.file_names import file_stems
from grader.reports import write_results
from grader.reports.folder import replace_files
from grader.reports.terminal import print_class
from ppl import Error
from ppl.sheets.cells import inert
from ppl.sheets.sheet import read_sheet
from tests.submissions.building import RIGHT

FIRST = {"grades.csv": b"1", "feedback/a.html": b"a", "feedback/b.html": b"b"}
SECOND = {"grades.csv": b"2", "feedback/a.html": b"A"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".ppl-results.json")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_sheets_and_json(graded, tmp_path):
    write_results(graded(), tmp_path)
    assert (tmp_path / "grades.csv").read_text().splitlines() == [
        "id,name,q1,q2,q3,score,max_score,review",
        "0042,Ani Contoh,1,0,0,1,4,q3",
        "42,'=1+1<script>,1,2,1,4,4,",
    ]
    assert [row.cells[:2] for row in read_sheet(tmp_path / "grades.xlsx").rows] == [
        ("0042", "Ani Contoh"),
        ("42", "=1+1<script>"),
    ]
    student = json.loads((tmp_path / "results.json").read_text())["students"][0]
    assert (student["id"], student["score"], student["questions"][1]["mistakes"]) == (
        "0042",
        1,
        ["complement"],
    )


def test_pages_keep_text_as_text_and_students_apart(graded, tmp_path):
    report = graded()
    ani = report.students[0]
    ani = replace(ani, marks=tuple(mark._replace(private_note="SECRET") for mark in ani.marks))
    write_results(replace(report, students=(ani, report.students[1])), tmp_path)
    pages = {name: content.decode() for name, content in contents(tmp_path).items() if name.endswith("html")}
    assert not any("<script>" in page for page in pages.values())
    assert [name for name, page in pages.items() if "SECRET" in page] == ["report.html"]
    assert "0.2423" in pages["feedback/0042.html"]
    assert "Ani" not in pages["feedback/42.html"]


def test_withheld_solutions_leave_no_way_to_the_key(graded, tmp_path):
    report = graded()
    write_results(report, tmp_path, solutions=False)
    page = (tmp_path / "feedback/0042.html").read_text("utf-8")
    assert "0.758" in page
    assert not any(text in page for text in ("0.242", "95/392", report.students[0].marks[1].note))


def test_the_same_input_gives_the_same_bytes(graded, tmp_path):
    for name in "ab":
        write_results(graded(), tmp_path / name)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_the_terminal_warns_when_the_class_agrees_on_another_answer(graded, capsys):
    answers = {
        "1.txt": "q3: 0.35",
        "2.txt": "q3: 35%",
        "3.txt": "Nama: \x1b[2J[bold]\nq3: 0,35",
        "4.txt": RIGHT,
    }
    print_class(graded(answers))
    printed = capsys.readouterr().out
    assert "q3: 3 of 4 students answered" in printed
    assert "\x1b" not in printed


def test_file_names():
    ids = ["../x", "A1", "a1", "CON", "nul.a", "a/b", "a_b", "", "0042", "0042"]
    assert file_stems(ids) == ["_._x", "A1", "a1~2", "_CON", "_nul.a", "a_b~2", "a_b", "_", "0042", "0042~2"]


def test_formulas_are_defused_also_after_a_semicolon():
    assert list(map(inert, ["@a", "x;=1+1", "Ani-Contoh"])) == ["'@a", "x;'=1+1", "Ani-Contoh"]


def test_regrading_leaves_no_stale_page(tmp_path):
    replace_files(tmp_path, FIRST.items())
    assert replace_files(tmp_path, SECOND.items()) == []
    assert contents(tmp_path) == SECOND


def test_regrading_keeps_what_a_person_edited_or_added(tmp_path):
    replace_files(tmp_path, FIRST.items())
    theirs = dict.fromkeys(["grades.csv", "feedback/b.html", "feedback/mine.txt"], b"mine")
    for name in theirs:
        (tmp_path / name).write_bytes(b"mine")
    for _ in range(2):
        assert [d.code for d in replace_files(tmp_path, SECOND.items())] == ["kept-file"]
        assert contents(tmp_path) == theirs | {"grades (new).csv": b"2", "feedback/a.html": b"A"}


@pytest.mark.parametrize("fault", [KeyboardInterrupt, PermissionError])
@pytest.mark.parametrize("step", range(4))
def test_a_run_that_stops_at_any_step_leaves_the_earlier_results(tmp_path, monkeypatch, fault, step):
    replace_files(tmp_path, FIRST.items())
    rename, steps = Path.rename, iter(range(99))

    def failing(source, target):
        if next(steps) == step:
            raise fault
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises((KeyboardInterrupt, Error)):
        replace_files(tmp_path, SECOND.items())
    assert contents(tmp_path) == FIRST
    replace_files(tmp_path, SECOND.items())
    assert contents(tmp_path) == SECOND
