import base64
import csv
import hashlib
import html
import io
import json
import os
import re
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from grader.platforms.gradescope import autograder

RADAR = "P(M) = 0.01; P(A | M) = 0.95; P(A | not M) = 0.03\n"
EXAMPLES = Path(__file__).parents[2] / "examples"


def bank(desk, text, *options):
    desk.write("a.ppl", text)
    result = desk.run("export", "moodle", "a.ppl", *options)
    questions = ElementTree.parse("a-moodle.xml").findall("question")
    return [question for question in questions if question.get("type") != "category"], result.stderr


def as_moodle_marks(question, typed):
    """The first answer that matches wins; the tolerance is absolute and inclusive."""
    for answer in question.findall("answer"):
        value = answer.findtext("text")
        if value == "*" or abs(typed - float(value)) <= float(answer.findtext("tolerance")) + 1e-14:
            return float(answer.get("fraction")), answer.findtext("feedback/text") or ""
    raise AssertionError("no answer catches the rest")


def boxes(question):
    return [
        (int(weight), kind, body.split("~"))
        for weight, kind, body in re.findall(
            r"\{(\d+):(\w+):([^}]*)\}", question.findtext("questiontext/text")
        )
    ]


def test_moodle_marks_by_the_default_rule_and_names_mistakes(desk):
    (total, posterior), _told = bank(desk, RADAR + "query P(A); query P(M | A)")
    assert [as_moodle_marks(total, typed)[0] for typed in (0.04, 0.039, 0.0392, 0.041, 0)] == [
        100,
        100,
        100,
        0,
        0,
    ]
    typed = (0.24, 0.242, 0.2436, 95 / 392, 0.2405, 0.2, 0.245)
    assert [as_moodle_marks(posterior, number)[0] for number in typed] == [100, 100, 100, 100, 0, 0, 0]
    assert "swapped" in as_moodle_marks(posterior, 0.95)[1]
    assert float(posterior.findtext("answer/text")) == 95 / 392


def test_moodle_keeps_a_stated_tolerance_and_an_allowed_credit(desk):
    text = 'P(M) = 0.3; question { ask P(M); tolerance abs 0.01; points 2.5; mistake 0.5 "x<y" credit 35% }'
    (question,), told = bank(desk, text)
    assert [as_moodle_marks(question, typed)[0] for typed in (0.29, 0.31, 0.3101)] == [100, 100, 0]
    assert as_moodle_marks(question, 0.5) == (33.33333, "x&lt;y")
    assert question.findtext("defaultgrade") == "2.5"
    assert "moodle-credit" in told


def test_each_moodle_variant_has_the_key_to_its_own_text(radar):
    questions, _told = bank(radar, radar.read("a.ppl"), "-n", "6")
    texts = [question.findtext("questiontext/text") for question in questions[:6]]
    assert (len(questions), len(set(texts))) == (12, 6)
    for question, text in zip(questions, texts, strict=False):
        p, h = map(float, re.findall(r"with chance (0\.\d+)", text))
        assert as_moodle_marks(question, p * h + (1 - p) * 0.07)[0] == 100


def test_a_moodle_question_does_not_lean_on_another(desk):
    text = (
        'P(M) = 0.37; question { text "M has chance 0.37."; ask P(M) }; question { text "Not?"; ask P(~M) }'
    )
    assert "0.37" in bank(desk, text)[0][1].findtext("questiontext/text")


def test_signs_that_cloze_uses_stay_text(desk):
    text = """problem p { var X <a, b, c>; prior X <0.2, 0.3, 0.5>
      question { text "]]> {{1:NM:=5}} <b>"; ask P(X=a); mistake 0.7 "P(~A) {a, b} #1 <i> \\\\" }
      question { ask X; points 2 }
      question { ask map(X) } }"""
    (question,), told = bank(desk, text, "--per-problem")
    found = boxes(question)
    assert [(weight, kind) for weight, kind, _rest in found] == [
        (3, "NUMERICAL"),
        *[(2, "NUMERICAL")] * 3,
        (3, "MULTICHOICE_V"),
    ]
    feedback = next(part for part in found[0][2] if part.startswith("%0%0.7:")).partition("#")[2]
    assert html.unescape(feedback).replace("\\#", "#") == "P(~A) {a, b} #1 &lt;i&gt; \\"
    assert found[4][2] == ["%0%X = a", "%0%X = b", "=X = c"]
    assert "set its maximum mark to 4" in told


def test_what_moodle_cant_mark_is_kept_and_named(desk):
    questions, told = bank(desk, RADAR + "query blanket(A); question mine { ask model }; query 1e-30")
    assert [question.get("type") for question in questions] == ["essay"] * 3
    assert re.findall(r"can't mark (\w+)", told) == ["q1", "mine", "q3"]


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("lectures/*.ppl")), ids=lambda path: path.stem)
def test_any_model_becomes_a_bank(desk, path):
    text = path.read_text("utf-8")
    questions, _told = bank(desk, text)
    assert len(questions) == len(re.findall("(?m)^query ", text))
    for question in questions:
        right = [a for a in question.findall("answer") if a.get("fraction") == "100"]
        found = boxes(question)
        assert right or question.get("type") == "essay" or (found and all(b[2][0][0] == "=" for b in found))


def test_an_export_never_replaces_the_assignment(radar):
    radar.run("export", "moodle", "a.ppl", "--out", "a.ppl", status=2)


@pytest.fixture
def unpacked(desk):
    desk.example("assignments/screening")
    desk.run("export", "gradescope", "homework.ppl")
    with zipfile.ZipFile("homework-gradescope.zip") as archive:
        archive.extractall("root/source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    Path("root/submission").mkdir()
    return desk


def autograde(desk):
    autograder.main(Path("root/source"), Path("root"))
    return json.loads(desk.read("root/results/results.json"))


def test_the_wheel_is_whole(unpacked):
    (path,) = Path("root/source").glob("*-py3-none-any.whl")
    with zipfile.ZipFile(path) as wheel:
        (record,) = (name for name in wheel.namelist() if name.endswith("/RECORD"))
        listed = {
            name: digest for name, digest, _size in csv.reader(io.StringIO(wheel.read(record).decode()))
        }
        assert (
            set(listed)
            == set(wheel.namelist())
            >= {"ppl/cli/grade.py", "grader/variants/templates/sheet.html"}
        )
        digest = base64.urlsafe_b64encode(hashlib.sha256(wheel.read("ppl/limits.py")).digest())
        assert listed["ppl/limits.py"] == "sha256=" + digest.decode().rstrip("=")


def test_gradescope_shows_no_key_and_no_mark_before_the_deadline(unpacked):
    unpacked.write("root/submission/a.txt", "ID: s101\nq1: 0.07365\nq2: 0.97")
    results = autograde(unpacked)
    assert results["score"] == 2
    assert {test["visibility"] for test in results["tests"]} == {"after_due_date"}
    assert "0.197" not in results["output"]
    assert "0.197" in results["tests"][-1]["output"]


def test_gradescopes_own_user_beats_the_id_inside(unpacked):
    unpacked.write("root/submission/a.txt", "ID: s101\nq1: 0.07365")
    unpacked.write("root/submission_metadata.json", '{"users": [{"name": "B", "email": "Ben@example.org"}]}')
    assert autograde(unpacked)["score"] == 0


@pytest.mark.parametrize("files", [{}, {"a.docx": b"PK\3\4broken"}, {"a.txt": "ID: s999\nq1: 0.0486"}])
def test_gradescope_gives_a_result_for_anything(unpacked, files):
    for name, content in files.items():
        unpacked.write(f"root/submission/{name}", content)
    results = autograde(unpacked)
    assert (results["score"], sum(test.get("max_score", 0) for test in results["tests"])) == (0, 15)


@pytest.mark.skipif(os.name == "nt", reason="Gradescope's scripts need bash")
def test_a_result_stands_even_if_the_grader_cant_start(unpacked):
    subprocess.run(["bash", "root/source/run_autograder"], check=True, capture_output=True)
    assert json.loads(unpacked.read("root/results/results.json"))["score"] == 0


def test_files_that_the_assignment_reads_go_into_the_zip(desk):
    desk.write("models/radar.ppl", RADAR)
    desk.write("week1/a.ppl", 'import "../models/radar.ppl"\nquery P(A)')
    desk.run("export", "gradescope", "week1/a.ppl", "--tolerance", "0.1", "--show-marks")
    with zipfile.ZipFile("a-gradescope.zip") as archive:
        archive.extractall("root/source")
    desk.write("root/submission/a.txt", "q1: 0.1")
    results = autograde(desk)
    assert results["score"] == 1
    assert [test["visibility"] for test in results["tests"]] == ["visible", "after_due_date"]
