import html
import json
import os
import re
import subprocess
import sys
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


def shown_from_a_box(text):
    """Moodle decodes entities and then unescapes two signs; the browser shows the result as HTML."""
    page = html.unescape(text).replace("\\}", "}").replace("\\#", "#")
    assert "<" not in page
    return html.unescape(page)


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


def test_three_digits_pass_beside_a_mistake_as_they_do_on_paper(desk):
    (total,), _told = bank(desk, RADAR + "query P(A)")  # 0.0392; without the prior 0.99, 0.0395
    assert as_moodle_marks(total, 0.0395)[0] == 100


def test_mistakes_that_lie_close_keep_their_own_feedback_and_credit(desk):
    text = """P(M) = 0.3
      question { ask P(M); mistake 0.8702 "first"; mistake 0.8704 "second"; mistake 0.866 "third" credit 25% }
      question { ask P(M); tolerance 0.02; mistake 0.6 "low" credit 10%; mistake 0.61 "high" credit 50% }"""
    (close, wide), _told = bank(desk, text)
    assert [as_moodle_marks(close, typed) for typed in (0.8702, 0.8704, 0.8657)] == [
        (0, "first"),
        (0, "second"),
        (0, ""),
    ]
    credit, feedback = as_moodle_marks(close, 0.87)
    assert credit == 25 and all(word in feedback for word in ("possibly", "first", "second", "third"))
    assert [as_moodle_marks(wide, typed)[0] for typed in (0.585, 0.6, 0.625)] == [10, 50, 50]


def test_each_box_of_a_distribution_names_mistakes(desk):
    text = "var S <a, b, c>; var E; prior S <0.1, 0.7, 0.2>; cpt E | S { a: 0.9; b: 0.3; c: 0.01 }\n"
    (question,), _told = bank(desk, text + "query S | E")
    for (_weight, _kind, alternatives), joint in zip(boxes(question), (0.09, 0.21, 0.002), strict=True):
        assert "divided" in next(part for part in alternatives if part.startswith(f"%0%{joint}:0#"))


def test_a_wrong_choice_has_its_feedback_and_credit(desk):
    text = 'question { ask P(M | A); choices 95%, 24.2%, 50%, 7%; mistake 0.5 "No coin." credit 25% }'
    answers = bank(desk, RADAR + text)[0][0].findall("answer")
    assert [answer.get("fraction") for answer in answers] == ["0", "100", "25", "0"]
    inverse, *others = (answer.findtext("feedback/text") for answer in answers)
    assert "swapped" in inverse and others == ["", "No coin.", ""]


def test_credit_in_a_box_is_a_whole_percentage(desk):
    text = 'P(M) = 0.3; question { ask P(M); mistake 0.5 "x" credit 12.5% }; query P(~M)'
    (question,), told = bank(desk, text, "--per-problem")
    assert "%13%0.5:0#x" in boxes(question)[0][2]
    assert "earns 13%" in told


def test_every_category_has_a_name_and_its_own_level(desk):
    bank(desk, 'assignment "A/B/" {}\n' + RADAR + "query P(A); query P(M)", "--per-problem")
    path = ElementTree.parse("a-moodle.xml").findtext("question/category/text")
    levels = [level.replace("//", "/").strip() for level in re.split("(?<!/)/(?!/)", path)]
    assert levels == ["$course$", "top", "A/B/", "q1–q2"]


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
      question { text "]]> {{1:NM:=5}} <b>"; ask P(X=a)
        mistake 0.7 "P(~A) {a, b} #1 <i> \\\\{a, b\\\\} \\\\" }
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
    assert shown_from_a_box(feedback) == "P(~A) {a, b} #1 <i> \\{a, b\\} \\"
    assert found[4][2] == ["%0%X = a", "%0%X = b", "=X = c"]
    assert "set its maximum mark to 4" in told


def test_what_moodle_cant_mark_is_kept_and_named(desk):
    questions, told = bank(desk, RADAR + "query blanket(A); question mine { ask model }; query 1e-30")
    assert [question.get("type") for question in questions] == ["essay"] * 3
    assert re.findall(r"can't mark (\w+)", told) == ["q1", "mine", "q3"]


def test_an_exact_key_is_marked_by_moodle_only_if_it_can_be_typed(desk):
    questions, _told = bank(desk, RADAR + "tolerance 0; query P(A); query P(M | A)")  # 0.0392 and 95/392
    assert [question.get("type") for question in questions] == ["numerical", "essay"]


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


def test_the_bundle_runs_on_its_own_copy_of_the_program(unpacked):
    assert "pyparsing" in unpacked.read("root/source/requirements.txt")
    assert "pytest" not in unpacked.read("root/source/requirements.txt")
    unpacked.write("root/submission/a.txt", "ID: s101\nq1: 0.07365")
    script = (
        "import sys, runpy; sys.path.insert(0, sys.argv.pop()); import ppl; print(ppl.__file__);"
        "runpy.run_module('grader.platforms.gradescope.autograder', run_name='__main__')"
    )
    arguments = [Path(name).resolve() for name in ("root/source", "root", "root/source/program")]
    ran = subprocess.run([sys.executable, "-I", "-c", script, *arguments], capture_output=True, check=True)
    assert str(arguments[-1]) in ran.stdout.decode()
    assert "q1: 0.07365" in unpacked.read("root/results/results.json")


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
