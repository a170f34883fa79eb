"""Shortcuts for the tests of marking."""

from functools import cache
from pathlib import Path

from grader.assignment import load_assignment
from grader.marking import mark_paper
from grader.marks import Response, Submission
from ppl.diagnostics import Source

HERE = Path(__file__).parent

RADAR = "P(Musuh) = 0.01; P(Alarm | Musuh) = 0.95; P(Alarm | ¬Musuh) = 0.03\n"


@cache
def paper_of(text):
    """From an assignment's text, or the name of a file in this folder."""
    if text.endswith(".ppl"):
        return load_assignment(HERE / text).paper()
    return load_assignment(Source("test.ppl", text)).paper()


def submission(id="1", **answers):
    return Submission(id, "", "", {label: Response((text,)) for label, text in answers.items()})


def marks(text, **answers):
    return {mark.label: mark for mark in mark_paper(paper_of(text), submission(**answers))}


def mark(text, typed, label="q1"):
    return marks(text, **{label: typed})[label]


def typed_cases():
    """The label, the status that is due, and the answer, for each line of typed.txt."""
    for line in (HERE / "typed.txt").read_text(encoding="utf-8").splitlines()[1:]:
        heading = line[1:-1].split()
        if line[0] + line[-1] == "[]" and len(heading) == 2 and all(map(str.isalpha, heading)):
            label, status = heading
        else:
            yield label, status, line.replace("⏎", "\n")
