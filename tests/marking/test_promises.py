"""The four promises of reading, on seeded classes in every file form. All students are invented."""

import csv
import html
import io
import json
import random
from dataclasses import replace

import docx
import pytest
import xlsxwriter

from grader.kinds import kind_of
from grader.marking import mark_paper
from grader.marking.attempts import attempt_of
from grader.platforms.gradescope.autograder import receipt
from grader.reading.brief import Unclear
from grader.submissions import read_submissions
from ppl.model.answers import BestStates, Scalar, Tables, Truth, VariableSet
from tests.marking.classroom import mark, paper_of, submission, typed_cases
from tests.marking.test_working import WORKED
from tests.submissions.building import pdf, write

ASSIGNMENT = """
problem test "Screening" {
  text "2% of patients are ill. The test finds 90% of them, and 5% of the others."
  P(Ill) = 0.02; P(Pos | Ill) = 0.9; P(Pos | not Ill) = 0.05
  question 1a { text "How likely are illness and a positive test?"; ask P(Ill, Pos) }
  question 1b { text "How likely is a positive test?"; ask P(Pos) }
  question 1c { text "How likely is illness after a positive test?"; ask P(Ill | Pos) }
  question 1d { text "How likely is health after a positive test?"; ask P(not Ill | Pos) }
}
problem die "A loaded die" {
  var D <a, b, c, d>; prior D <0.65, 0.35, 0, 0>
  question 2 { text "Give the distribution of the die."; ask D }
}
"""
# By hand: 0.02 × 0.9; that + 0.98 × 0.05; their ratio; the rest of 1.
RIGHT = {"1a": "0.018", "1b": "0.067", "1c": "0.2687", "1d": "0.7313", "2": "0.65; 0.35; 0; 0"}
WORKING = {
    "1a": "P(Ill, Pos) = 0.02 * 0.9 = {}",
    "1b": "P(not Ill) = 0.98\nP(Pos) = 0.018 + 0.049\n= {}",
    "1c": "1) P(Pos) = 0.067\n2) 0.018 / 0.067 = {}\nSo the belief rose from 2%.",
    "1d": "The answer is {}.",
    "2": "{}",
}


def as_word(lines):
    document, stream = docx.Document(), io.BytesIO()
    for line in lines:
        document.add_paragraph(line)
    document.save(stream)
    return stream.getvalue()


def as_workbook(lines):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        for number, line in enumerate(lines):
            for column, cell in enumerate(line.split(" ", 1) if line[0].isdigit() else ("", line)):
                sheet.write_string(number, column, cell)
    return stream.getvalue()


def as_pdf(lines):
    shown = " ".join("({})'".format(line.replace("(", r"\(").replace(")", r"\)")) for line in lines)
    return pdf(f"BT /F 11 Tf 16 TL 50 760 Td {shown} ET")


FORMS = {
    ".txt": "\n".join,
    ".md": "\n\n".join,
    ".tex": lambda lines: (
        "\\begin{document}\n" + "\n\n".join(lines).replace("%", r"\%") + "\n\\end{document}"
    ),
    ".html": lambda lines: "".join(f"<p>{html.escape(line)}</p>" for line in lines),
    ".ipynb": lambda lines: json.dumps(
        {"cells": [{"cell_type": "markdown", "source": line} for line in lines]}
    ),
    ".docx": as_word,
    ".xlsx": as_workbook,
    ".pdf": as_pdf,
}
LABELS = ["{n}{part}. ", "{n}.{part} ", "Soal {n}{part}: ", "{n}({part}) ", "No. {n} {part})\n"]


def document(answers, generator):
    style = generator.choice(LABELS)
    labels = {label: style.format(n=label[0], part=label[1]) if label[1:] else "2. " for label in answers}
    return "\n".join(labels[label] + text for label, text in answers.items()).split("\n")


def graded(tmp_path, documents, form, assignment=ASSIGNMENT):
    """Each student's marks by label, in the order of the documents."""
    paper = paper_of(assignment)
    write(tmp_path, {f"{100 + n}{form}": FORMS[form](lines) for n, lines in enumerate(documents)})
    return [{own.label: own for own in mark_paper(paper, s)} for s in read_submissions(tmp_path, paper)[0]]


def from_a_form(tmp_path, students):
    paper = paper_of(ASSIGNMENT)
    with (tmp_path / "form.csv").open("w", newline="", encoding="utf-8") as stream:
        rows = ([100 + n, *(own.get(label, "") for label in RIGHT)] for n, own in enumerate(students))
        csv.writer(stream).writerows([["NIM", *RIGHT], *rows])
    handed_in = read_submissions(tmp_path / "form.csv", paper)[0]
    return [{own.label: own for own in mark_paper(paper, s)} for s in handed_in]


def class_of(tmp_path, students, form, generator):
    if form == "sheet":
        return from_a_form(tmp_path, students)
    return graded(tmp_path, [document(own, generator) for own in students], form)


@pytest.mark.parametrize("form", [*FORMS, "sheet"])
def test_a_right_answer_is_marked_and_a_skipped_one_is_blank(tmp_path, form):
    generator = random.Random(form)
    students = [
        {
            label: generator.choice(["{}", WORKING[label]]).format(RIGHT[label])
            for label in RIGHT
            if label == "1a" or generator.random() < 0.8
        }
        for _student in range(8)
    ]
    for answers, marks in zip(students, class_of(tmp_path, students, form, generator), strict=True):
        assert {label: own.status for label, own in marks.items()} == {
            label: "correct" if label in answers else "blank" for label in RIGHT
        }


@pytest.mark.parametrize("form", FORMS)
def test_nothing_is_lost(tmp_path, form):
    """Whatever happens to its label, a right answer is never blank or wrong."""
    generator, documents = random.Random(form), []
    for _student in range(12):
        labels = {label: f"{label}." for label in RIGHT}
        spoilt = generator.choice(list(RIGHT))
        labels[spoilt] = generator.choice(
            ["", f"{spoilt[0]}z.", "7.", *(f"{other}." for other in RIGHT if other != spoilt)]
        )
        documents.append([f"{labels[label]} {text}".strip() for label, text in RIGHT.items()])
    for lines, marks in zip(documents, graded(tmp_path, documents, form), strict=True):
        assert {own.status for own in marks.values()} <= {"correct", "review"}, lines


@pytest.mark.parametrize(
    "files",
    [{"a.md": "1a. 0.018\n1b. P(Ill) = 0.02\n![](p.png)"}, {"a.txt": "1a. 0.018\n1b. 0.5", "b.jpg": b"\xff"}],
)
def test_what_is_unread_leaves_nothing_wrong_or_blank(tmp_path, files):
    paper = paper_of(ASSIGNMENT)
    (only,) = read_submissions(write(tmp_path, {f"0042/{name}": own for name, own in files.items()}), paper)[
        0
    ]
    assert [own.status for own in mark_paper(paper, only)] == ["correct", *["review"] * 4]


@pytest.mark.parametrize(
    ("form", "text", "status"),
    [
        (".txt", "1c:\n0.018\n------\n0.067", "correct"),
        (".txt", "1c: # ill and positive / # positive = 18/67", "correct"),
        (".txt", "1c:\n# 0.2687", "review"),
        (".txt", "1c:\n# P(Ill | Pos) = 0.2687", "review"),
        (".txt", "#q1c: 0.2687", "review"),
        (".txt", "1c:\nID = 0.2687", "correct"),
        (".txt", "1c: 0.9\n1d: 0.7313\nRalat nomor 1c: 0.2687", "review"),
        (
            ".txt",
            "1c: 0.2687\n1d: SOAL TİGA\nSOAL TİGA\n" + " " * 20_000 + "x\n1\n" + "-" * 20_000 + "x",
            "correct",
        ),
        (".txt", "1c: 0.2687\n" + "1. 0.1\n" * 3000, "review"),
        (".html", "<p>1c</p><table><caption>0.2687</caption></table>", "correct"),
        (".html", '<p>1c: <input value="0.2687"></p>', "correct"),
    ],
    ids=lambda value: value[:30],
)
def test_an_answer_in_an_odd_place_is_not_lost(tmp_path, form, text, status):
    paper = paper_of(ASSIGNMENT)
    (only,) = read_submissions(write(tmp_path, {f"0042{form}": f"1a: 0.018\n{text}"}), paper)[0]
    assert mark_paper(paper, only)[2].status == status


@pytest.mark.parametrize("asking", ["", "Work out "])
def test_a_formula_like_another_question_is_no_copy_of_it(tmp_path, asking):
    assignment = f"""P(Ill) = 0.02; P(Pos | Ill) = 0.9; P(Pos | not Ill) = 0.05
        question q1 {{ text "{asking}P(Pos)"; ask P(Pos) }}
        question q2 {{ text "{asking}P(Ill | Pos)"; ask P(Ill | Pos) }}
        question q3 {{ ask P(not Ill | Pos) }}"""
    lines = ["1. {}P(Pos) = 0.067", "2. {}P(Ill | Pos) = 0.2687", "3. {}P(¬Ill | Pos) = 0.7313"]
    (marks,) = graded(tmp_path, [[line.format(asking) for line in lines]], ".txt", assignment)
    assert [own.status for own in marks.values()] == ["correct"] * 3


def test_a_receipt_does_not_tell_whether_a_graph_is_right(tmp_path):
    assignment = """var K, R, L; edges K -> R, L -> R
        question q1 { ask model structure }
        question q2 { ask dsep(K; L) }
        question q3 { ask dsep(K; L | R) }"""
    documents = [[f"1. {graph}", "2 ya", "3. tidak"] for graph in ("K -> R <- L", "K -> R -> L")]
    right, wrong = (marks["q1"] for marks in graded(tmp_path, documents, ".txt", assignment))
    assert right.status == "correct" != wrong.status
    assert receipt(right).replace("<-", "->") == receipt(wrong)


def with_another_value(key):
    """The same model and question, and another key."""

    def changed(value):
        return value + 7 if abs(value) > 1 else value / 3

    match answer := key.answer:
        case Scalar():
            answer = replace(answer, value=changed(answer.value))
        case Tables():
            tables = (replace(table, cells=list(map(changed, table.cells))) for table in answer.tables)
            answer = replace(answer, tables=tuple(tables))
        case BestStates():
            other = {v: (state + 1) % key.network.sizes[v] for v, state in answer.best[0].items()}
            answer = replace(answer, best=(other,))
        case Truth():
            answer = Truth(not answer.value)
        case VariableSet():
            answer = VariableSet([])
    choice = None if key.right_choice is None else int(not key.right_choice)
    return replace(key, answer=answer, right_choice=choice)


def test_the_reading_never_looks_at_the_key():
    def taken(key, text):
        try:
            verdicts = attempt_of(kind_of(key), text, "").verdicts
        except Unclear as reason:
            return str(reason)
        return [(own.reading, None if own.reading else own.entries) for own in verdicts]

    paper = paper_of("kinds.ppl")
    other = replace(
        paper, problems=tuple(replace(p, keys=tuple(map(with_another_value, p.keys))) for p in paper.problems)
    )
    moved = 0
    for label, _status, text in [*typed_cases(), *WORKED]:
        text = text.replace("⏎", "\n")
        place = next(key.number - 1 for key in paper.keys if key.label == label)
        assert taken(paper.keys[place], text) == taken(other.keys[place], text), text
        first, second = (mark_paper(own, submission(**{label: text}))[place] for own in (paper, other))
        assert receipt(first) == receipt(second), text  # what a student is told before the deadline
        moved += first.status != second.status
    assert moved > 300


@pytest.mark.parametrize("form", [*FORMS, "sheet"])
def test_only_doubt_that_matters_goes_to_a_person(tmp_path, form):
    generator = random.Random(form)
    values = ["0.2687", "26.9%", "0.41", "0.62", "0.155"]
    pairs = [generator.sample(values, 2) for _student in range(12)]
    students = [
        {"1c": generator.choice(["{} or {}", "{} atau {}", "Either {} or maybe {}."]).format(*pair)}
        for pair in pairs
    ]
    for pair, marks in zip(pairs, class_of(tmp_path, students, form, generator), strict=True):
        alone = {mark(ASSIGNMENT, value, "1c").status for value in pair}
        assert marks["1c"].status == (alone.pop() if len(alone) == 1 else "review"), pair
        assert marks["1c"].status != "review" or all(value in marks["1c"].note for value in pair)


@pytest.mark.parametrize("form", [*FORMS, "sheet"])
def test_knowing_nothing_earns_nothing(tmp_path, form):
    generator = random.Random(form)
    constants = [
        "0.5",
        "0.500",
        "1/2",
        "50%",
        "0",
        "1",
        "0; 0; 0; 0",
        "see page 24",
        "tidak tahu",
        "0.018; 0.067; 0.2687; 0.7313; 0.9",
    ]
    students = [dict.fromkeys(RIGHT, constant) for constant in constants]
    students.append({key.label: key.text for key in paper_of(ASSIGNMENT).keys})
    students.append(dict.fromkeys(RIGHT, paper_of(ASSIGNMENT).problems[0].text))
    students += [
        {label: generator.choice(["0.1", "0.25", "0.4", "0.5", "0.75"]) for label in RIGHT} for _n in range(8)
    ]
    for answers, marks in zip(students, class_of(tmp_path, students, form, generator), strict=True):
        assert sum(own.score for own in marks.values()) == 0, answers
