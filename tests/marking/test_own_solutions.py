"""ppl's own worked solutions, handed in as answers."""

import random
import re
from functools import cache
from pathlib import Path

import pytest

from grader.assignment import load_assignment
from grader.marking import mark_paper
from grader.submissions import read_submissions
from ppl.i18n import language
from ppl.questions.solution import explain
from ppl.render import render
from tests.marking.classroom import submission

EXAMPLES = Path(__file__).parents[2] / "examples"
MODELS = sorted([*EXAMPLES.glob("lectures/*.ppl"), *EXAMPLES.glob("textbook/*.ppl")])
MODELS.append(Path(__file__).with_name("kinds.ppl"))


@cache
def solved(model, code):
    with language(code):
        paper = load_assignment(model).paper()
        return paper, {key: explain(key.network, key.query, key.answer) for key in paper.keys if key.query}


@pytest.mark.parametrize("code", ["en", "id"])
@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
def test_every_format_gets_full_marks_and_no_blame(model, code, tmp_path):
    paper, solutions = solved(model, code)
    for number, suffix in enumerate((".txt", ".md", ".tex", ".html")):
        with language(code):
            (tmp_path / f"10{number}{suffix}").write_text(render(list(solutions.values()), suffix), "utf-8")
    handed_in, _remarks = read_submissions(tmp_path, paper)
    assert len(handed_in) == 4
    faults = [
        (own.origin, mark.label, mark.status, mark.note, mark.private_note)
        for own in handed_in
        for key, mark in zip(paper.keys, mark_paper(paper, own), strict=True)
        if key in solutions and (mark.status != "correct" or mark.private_note)
    ]
    assert faults == []


NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"
# A result in a text solution, with all the arithmetic that leads to it.
STEP = re.compile(
    rf"(?:(?<=[=≈] )|(?<=   ))(\(?{NUMBER}(?:[ ()]*[×+/][ (]*{NUMBER})+\)?)"
    r"\s+[=≈] (0\.\d+)(?=\s+[^\s×+/−]|\s*$)"
)


def calculated(arithmetic):
    return eval(arithmetic.replace("×", "*"), {})  # digits and signs only


def with_a_slip(text, step):
    """The result of one step is made a third smaller, and every later step is worked out from that."""
    changes = {step[2]: f"{float(step[2]) * 2 / 3:.6f}"}
    head, tail = text[: step.start(2)] + changes[step[2]], text[step.end(2) :]

    def changed(part):
        return re.sub(rf"(?<![\w.]){NUMBER}", lambda number: changes.get(number[0], number[0]), part)

    for later in STEP.finditer(tail):
        if changed(later[1]) != later[1]:
            changes[later[2]] = f"{calculated(changed(later[1])):.6f}"
    return head + changed(tail), changes[step[2]]


def steps_in(solution):
    text = render([solution], ".txt").split("\n", 2)[2].strip()
    return text, [step for step in STEP.finditer(text) if float(step[2]) > 0.001]


def test_there_are_steps_to_change():
    assert sum(len(steps_in(own)[1]) for model in MODELS for own in solved(model, "en")[1].values()) > 100


@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
def test_a_number_changed_and_carried_through_is_found(model):
    paper, solutions = solved(model, "en")
    generator = random.Random(model.stem)
    for key, solution in solutions.items():
        text, steps = steps_in(solution)
        for step in generator.sample(steps, min(len(steps), 3)):
            slipped, number = with_a_slip(text, step)
            mark = mark_paper(paper, submission(**{key.label: slipped}))[key.number - 1]
            line = slipped.split("\n")[text.count("\n", 0, step.start(2))].strip()
            # Where the answer is still right, only the lecturer is told.
            assert line[:100] in (mark.first_wrong.line if mark.first_wrong else mark.private_note), (
                key.label,
                number,
                mark.note,
            )
