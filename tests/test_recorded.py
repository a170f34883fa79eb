"""What the commands give for every example, so that no redesign changes it unseen."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from ppl.cli import main

EXAMPLES, RELEASED = Path(__file__).parents[1] / "examples", Path(__file__).with_name("released")
CLASSES = {
    "lectures/radar.ppl": "class",
    "assignments/tugas-bayes/tugas.ppl": "assignments/tugas-bayes/jawaban.csv",
    "assignments/screening/homework.ppl": "assignments/screening/submissions",
    "assignments/uts/uts.ppl": "assignments/uts/jawaban",
}
MODELS = sorted({*EXAMPLES.glob("*/*.ppl"), *(EXAMPLES / name for name in CLASSES)})


def output(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def lines(records):
    """A line for each, with floats cut to the digits on which all machines agree."""
    rounded = json.loads(json.dumps(records), parse_float=lambda text: float(f"{float(text):.10g}"))
    return "\n".join(json.dumps(record, ensure_ascii=False) for record in rounded)


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_answers(path, snapshot):
    assert lines(json.loads(output("run", path, "--json"))["results"]) == snapshot


@pytest.mark.parametrize("name", CLASSES, ids=lambda name: Path(name).stem)
def test_marks(name, snapshot):
    students = json.loads(output("grade", EXAMPLES / name, EXAMPLES / CLASSES[name], "--json"))["students"]
    marks = [[student["id"], *mark.values()] for student in students for mark in student["questions"]]
    assert lines(marks) == snapshot


def test_a_question_bank(tmp_path, snapshot):
    output("export", "moodle", EXAMPLES / "assignments/uts/uts.ppl", "--out", tmp_path / "bank.xml")
    assert (tmp_path / "bank.xml").read_text("utf-8") == snapshot


@pytest.mark.parametrize("release", sorted(RELEASED.iterdir()), ids=lambda path: path.name)
def test_a_class_of_a_release_regrades_to_the_same_scores(release, tmp_path, monkeypatch):
    """Each folder holds a class of invented students, with the record and results that the release wrote."""
    monkeypatch.chdir(shutil.copytree(release, tmp_path / "class"))
    options = ["--roster", "class.csv", "--overrides", "decisions.csv", "--out", "again"]
    output("grade", "homework.ppl", "submissions", *options)
    assert Path("again/grades.csv").read_text("utf-8") == Path("results/grades.csv").read_text("utf-8")
