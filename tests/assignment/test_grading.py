"""The `grade` command from end to end. All students are invented, and the scores are worked by hand."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import grader


def scores(students):
    return {id: [question["score"] for question in student["questions"]] for id, student in students.items()}


def statuses(student):
    return [question["status"] for question in student["questions"]]


def test_the_radar_class(desk):
    desk.example("lectures/radar.ppl")
    students = desk.grade("radar.ppl", str(Path(__file__).parents[2] / "examples" / "class"))
    assert scores(students) == {
        "0042": [1, 1, 1],
        "42": [1, 0, 0],
        "0107": [1, 1, 1],
        "0108": [1, 0, 0],
        "0109": [1, 0, 1],
    }
    assert students["42"]["questions"][1]["mistakes"] == ["inverse"]
    assert statuses(students["0108"]) == ["correct", "wrong", "blank"]
    assert statuses(students["0109"]) == ["correct", "review", "correct"]


def test_the_indonesian_homework(desk):
    desk.example("assignments/tugas-bayes")
    assert scores(desk.grade("tugas.ppl", "jawaban.csv")) == {
        "0042": [2, 3, 3, 1, 1, 1, 2, 1, 1],
        "0043": [0.5, 0, 3, 1, 0, 1, 2, 0, 0],  # the later response; q1 is the foreseen mistake
        "0044": [0, 3, 3, 1, 1, 1, 2, 1, 1],  # q2 follows from her own q1
        "0045": [2, 0, 1, 0, 1, 0, 0, 1, 0],
        "0046": [2, 0, 0, 1, 1, 1, 2, 1, 1],
        "0099": [2, 3, 0, 0, 0, 0, 0, 0, 0],
    }
    report = grader.grade("tugas.ppl", "jawaban.csv", roster="kelas.csv")
    assert (report.missing, report.unknown) == ((("0047", "Fajar Contoh"),), ("0099",))


def test_the_exam_with_sections_parts_and_working(desk):
    desk.example("assignments/uts")
    students = desk.grade("uts.ppl", "jawaban", "--out", "hasil")
    assert scores(students) == {
        "0051": [1, 1, 2, 4, 4, 6, 2],
        "0052": [1, 1, 1, 4, 4, 6, 2],  # a slip in B1a, which B1b and B1c follow
        "0053": [1, 0, 2, 1, 0, 6, 2],  # B1b is not normalised
        "0054": [1, 1, 2, 2, 0, 6, 2],
        "0055": [0] * 7,
    }
    assert students["0052"]["questions"][2]["first_wrong"] == "= 0,12 + 0,35"
    assert "seharusnya 0,155, bukan 0,12 + 0,35" in desk.read("hasil/feedback/0052.html")
    # Its 0.142 is also the value of a known mistake, but the working shows another cause.
    misquoted = students["0053"]["questions"][4]
    assert (misquoted["first_wrong"], misquoted["mistakes"]) == ("P(¬B|H) = 0,4", [])
    assert statuses(students["0054"])[4] == "review"


def test_the_english_homework(desk):
    desk.example("assignments/screening")
    students = desk.grade("homework.ppl", "submissions", "--roster", "roster.csv")
    assert scores(students) == {
        "s101": [2, 3, 3, 1, 1, 1, 4],
        "s102": [0, 0, 3, 1, 0, 0, 0],  # q1 and q2 are right for s101's numbers
        "s103": [0, 3, 3, 0, 1, 1, 4],
        "s104": [0] * 7,
        "s110": [0] * 7,  # right for the first values, which nobody was given
    }
    assert statuses(students["s110"]) == ["review"] * 7


def test_everyone_in_an_awkward_class_gets_a_row(desk):
    desk.example("lectures/radar.ppl")
    files = {"0042": "q1: 0.0392", "42": "q1: 0.5", "binary": bytes(range(256)) * 4, "empty": ""}
    for name, content in files.items():
        desk.write(f"class/{name}.txt", content)
    students = desk.grade("radar.ppl", "class", "--out", "class/results")
    firsts = {id: statuses(student)[0] for id, student in students.items()}
    assert firsts == {"0042": "correct", "42": "wrong", "binary": "review", "empty": "review"}
    assert json.loads(desk.read("class/results/results.json"))["students"] == list(students.values())
    assert desk.grade("radar.ppl", "class", "--out", "class/results") == students


def test_a_filled_review_list_decides(desk):
    desk.example("assignments/tugas-bayes")
    desk.run("grade", "tugas.ppl", "jawaban.csv", "--out", "out")
    desk.edit("out/review.csv", "0045,q2,,", "0045,q2,1.5,")
    for _again in range(2):
        students = desk.grade("tugas.ppl", "jawaban.csv", "--out", "out", "--overrides", "out/review.csv")
        assert students["0045"]["score"] == 6.5


def test_only_a_terminal_gets_a_progress_bar(desk, monkeypatch):
    desk.example("assignments/tugas-bayes")
    arguments = ("grade", "tugas.ppl", "jawaban.csv", "--lang", "en")
    assert "Marking" not in desk.run(*arguments).output
    monkeypatch.setattr("ppl.cli.terminal.is_terminal", lambda stream: True)
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "Marking" in desk.run(*arguments).stderr


def test_the_tolerance_option(desk):
    desk.example("lectures/radar.ppl")
    desk.write("class/1.txt", "q1: 0.04\nq2: 0.25")
    assert scores(desk.grade("radar.ppl", "class")) == {"1": [1, 0, 0]}
    assert scores(desk.grade("radar.ppl", "class", "--tolerance", "0.01")) == {"1": [1, 1, 0]}
    assert scores(desk.grade("radar.ppl", "class", "--tolerance", "rel 1%")) == {"1": [0, 0, 0]}
    assert "rel 1%" in desk.run("grade", "radar.ppl", "class", "--tolerance", "close", status=2).stderr


def test_a_key_that_its_author_disputes_grades_nobody(desk):
    desk.write("a.ppl", "P(M) = 0.1; query P(M) expect 0.01")
    desk.write("class/1.txt", "q1: 0.01")
    output = json.loads(desk.run("grade", "a.ppl", "class", "--json", status=1).stdout)
    assert (output["students"], output["diagnostics"][0]["code"]) == ([], "expect")


def test_moodle_from_download_to_upload(desk):
    desk.example("assignments/screening")
    desk.write("moodle/A. Sample_731_assignsubmission_file/a.txt", "q1: 0.07365")
    header = (
        "Identifier,Full name,ID number,Status,Grade,Maximum grade,Last modified (grade),Feedback comments"
    )
    desk.write("sheet.csv", f"{header}\nParticipant 731,A. Sample,s101,Submitted,,15.00,-,\n")
    desk.run("grade", "homework.ppl", "moodle", "--moodle-worksheet", "sheet.csv", status=2)
    desk.run("grade", "homework.ppl", "moodle", "--moodle-worksheet", "sheet.csv", "--out", "out")
    (row,) = csv.DictReader(desk.read("out/moodle-worksheet.csv").splitlines())
    assert float(row["Grade"]) == 2


def test_importing_the_grader_loads_nothing_heavy():
    code = (
        "import sys, grader, grader.variants; print({'numpy', 'jinja2', 'rich', 'docx'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_constant_that_is_asked_for_is_withheld_like_any_key(desk):
    desk.write("a.ppl", "let risk = 0.37 * 0.2; P(A) = 0.3; query risk")
    desk.write("class/1.txt", "q1: 0.5")
    desk.run("grade", "a.ppl", "class", "--out", "out", "--no-solutions")
    assert "0.074" not in desk.read("out/feedback/1.html")


def test_a_run_that_writes_nothing_says_how_to_get_the_files(desk):
    desk.write("a.ppl", "P(A) = 0.3; query P(A)")
    desk.write("class/1.txt", "q1: 0.5")
    assert "--out FOLDER for grades.csv" in desk.run("grade", "a.ppl", "class").stdout
