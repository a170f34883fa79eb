import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.submissions.blocks import blocks_of
from grader.submissions.identity import identity_in
from grader.submissions.labels import Labels
from grader.submissions.passages import passages_of
from tests.submissions.building import TEXTS, paper, texts

SPELLINGS = [
    *("q{}: ", "Q{} = ", "q{} ", "{}. ", "{}) ", "({}) ", "{}: ", "{}.", "{})", "{}.) ", "{}\t", "No {} "),
    *("No. {}: ", "Nomor {}. ", "Soal {}\n", "soal no. {} : ", "Jawaban {}: ", "Question {} (2 points): "),
    *(
        "**q{}:** ",
        "**q{}**: ",
        "- q{}: ",
        "## Soal {}\n",
        "#{} ",
        "q{} - ",
        "Q{} -> ",
        "  q{}\xa0: ",
        "| q{} | ",
    ),
]


def written(text, *assignment):
    return passages_of(list(blocks_of(text)), Labels(paper(*assignment)))


@pytest.mark.parametrize("spelling", [*SPELLINGS, "{} ", "# Soal {}\n"])
def test_each_spelling(spelling):
    text = "\n".join(spelling.format(label[1]) + answer for label, (answer,) in TEXTS.items())
    assert texts(written(text)) == TEXTS


@settings(max_examples=60)
@given(st.lists(st.sampled_from(SPELLINGS), min_size=3, max_size=3), st.permutations(list(TEXTS)))
def test_spellings_mix_in_any_order(spellings, order):
    lines = [
        spelling.format(label[1]) + TEXTS[label][0] for spelling, label in zip(spellings, order, strict=True)
    ]
    answers = written("\n".join(lines)).answers
    assert all(own in (answers[label].texts, *answers[label].rivals) for label, own in TEXTS.items())
    if all(re.search("[a-z]", spelling, re.I) for spelling in spellings):  # a bare number may be a step
        assert {label: (own.texts, own.rivals) for label, own in answers.items()} == {
            label: (own, ()) for label, own in TEXTS.items()
        }


@pytest.mark.parametrize(
    "line",
    [
        "0.242",
        "2.42e-1",
        "2,42 × 10^-1",
        "1 - 0.758",
        "1/4",
        "2",
        "2 x 0.121",
        "q1 / 2",
        "3.5%",
        "1:3",
        "3 = 0.24",
        "(1, 3) x",
        "(1 - 0.7)",
    ],
)
def test_a_run_on_line_is_no_label(line):
    assert texts(written(f"q2:\n{line}")) == {"q2": (line,)}


@pytest.mark.parametrize("label, step", [("q{}:", "{}."), ("{}.", "{})"), ("{}.", "  {}."), ("{}.", "{}.")])
def test_numbered_steps_stay_under_their_label(label, step):
    steps = "\n".join(f"{step.format(n)} step = 0.{n}" for n in (1, 2, 3))
    found = written(f"{label.format(1)} 0.0392\n{label.format(2)}\n{steps}\n{label.format(3)} 0.7")
    assert texts(found) == {**TEXTS, "q2": (steps.strip(),)}
    assert not any(answer.doubt for answer in found.answers.values())


def test_a_step_that_could_be_the_next_question_has_two_readings():
    answers = written("1. 0.0392\n2.\n1. joint = 0.0095\n2. evidence = 0.0392\n3. 0.242").answers
    assert [bool(answers[label].rivals) for label in TEXTS] == [False, True, True]


@pytest.mark.parametrize(
    "text",
    [
        "1) 0.0392  2) 0.242  3) 0.7",
        "q1: 0.0392, q2: 0.242; q3 = 0.7",
        "# q1: like 0.5\nq1: 0.0392  # easy\n# 2. Give one number.\nq2:\n# hint\n0.242\n---\nq3: 0.7\nNIM: 7",
        "1. Berapa peluang alarm berbunyi? 0.0392\n"
        "2. Alarm berbunyi 4 kali. Berapa\npeluang ada musuh? (2 poin)\n0.242\n"
        "2. Lempar koin\nSebuah koin muncul gambar dengan peluang 0,4.\n3. 0.7",
        "q1 0.0392\nq2\n0.242\nSebuah koin muncul gambar dengan peluang 0.3.\nq3 0.7",
    ],
)
def test_only_the_answer_is_kept(text):
    assert texts(written(text)) == TEXTS


def test_a_label_in_working_does_not_split_the_line():
    assert texts(written("q2: 0.0095 / q1 = 0.242")) == {"q2": ("0.0095 / q1 = 0.242",)}


def test_a_repeated_label_keeps_both_answers():
    found = written("1. 0.1\n2. 0.2\n1. 0.3\n2. 0.4", flat("q1", "q2", "q3"))
    assert (
        texts(found) == {"q1": ("0.1", "0.3"), "q2": ("0.2", "0.4")} and "twice" in found.answers["q3"].unread
    )


def test_an_unknown_label_ends_the_answer_above():
    found = written("q3: 0.7\nq4: 0.1")
    assert texts(found) == {"q3": ("0.7",)} and "q4" in found.unread


def flat(*labels):
    return "var A; P(A) = 0.5\n" + "".join(f"question {label} {{ ask P(A) }}\n" for label in labels)


PARTS = flat("1a", "1b", "2", "3a_i", "3a_ii")
SECTIONS = (
    flat() + 'section "Isian"\nquery P(A)\nquery P(A)\nsection "Uraian"\nquery P(A)\nquery P(A)\nquery P(A)'
)
PROBLEMS = (
    flat()
    + 'problem a "Radar" { query P(A); query P(A) }\nproblem b "Koin" { query P(A); query P(A); query P(A) }'
)


@pytest.mark.parametrize(
    ("assignment", "layout"),
    [
        (PARTS, "1a: @⏎1b: @⏎2: @⏎3a_i: @⏎3a_ii: @"),
        (PARTS, "1.a @⏎1.b @⏎2. @⏎3.a.i @⏎3.a.ii @"),
        (PARTS, "No. 1 a) @⏎No. 1 b) @⏎No. 2 @⏎3(a)(i) @⏎3(a)(ii) @"),
        (PARTS, "Soal 1⏎Diketahui P(A) = 0,5⏎a. @⏎b. @⏎Soal 2⏎@⏎Soal 3⏎(a)⏎i. @⏎ii. @"),
        (PARTS, "1. a) @  b) @⏎2. @⏎3. a) (i) @ (ii) @"),
        (PARTS, "1a - @⏎1b - @⏎2 - @⏎3ai - @⏎3aii - @"),
        (PARTS, "1. @⏎2. @⏎3. @⏎4. @⏎5. @"),
        (PARTS, "No\tBagian\tJawaban⏎1\ta\t@⏎\tb\t@⏎2\t\t@⏎3\ta (i)\t@⏎\ta (ii)\t@"),
        (flat("A1", "A2", "B1", "B2a", "B2b"), "Bagian A⏎1. @⏎2. @⏎Bagian B⏎1. @⏎2. a) @⏎b) @"),
        (flat("A1", "A2", "B1", "B2a", "B2b"), "A.1 @⏎A.2 @⏎B.1 @⏎B.2.a @⏎B.2.b @"),
        (SECTIONS, "I. ISIAN⏎1. @⏎2. @⏎II. URAIAN⏎1) @⏎2) @⏎3) @"),
        (SECTIONS, "Part 1⏎1. @⏎2. @⏎Part 2⏎3. @⏎4. @⏎5. @"),
        (PROBLEMS, "Soal 1⏎1. @⏎2. @⏎Soal 2⏎1. @⏎2. @⏎3. @"),
        (PROBLEMS, "Radar⏎a) @⏎b) @⏎Koin⏎a) @⏎b) @⏎c) @"),
        (PROBLEMS, "1.1 @⏎1.2 @⏎2.1 @⏎2.2 @⏎2.3 @"),
        (PROBLEMS, "SOAL PERTAMA⏎A. @⏎B. @⏎SOAL KEDUA⏎A. @⏎B. @⏎C. @"),
        (PROBLEMS, "1. @ 2. @ 3. @ 4. @ 5. @"),
        (PROBLEMS, "| q1 | q2 | q3 | q4 | q5 |⏎|---|---|---|---|---|⏎| @ | @ | @ | @ | @ |"),
    ],
)
def test_layouts_are_aligned_to_the_outline(assignment, layout):
    values = ["0.11", "0.22", "0.33", "0.44", "0.55"]
    answers = written(layout.replace("⏎", "\n").replace("@", "{}").format(*values), assignment).answers
    assert [answers[key.label][:3] for key in paper(assignment).keys] == [
        ((value,), "", ()) for value in values
    ]


def test_parts_that_the_paper_lacks_leave_the_later_answers_in_doubt():
    answers = written("1a. 0.1\n1b. 0.2\n2. 0.3", flat("q1", "q2", "q3")).answers
    assert ("0.3",) in answers["q3"].rivals


@pytest.mark.parametrize(
    "line, expected",
    [
        ("NIM: 0042", ("0042", "")),
        ("npm 21.11.4021", ("21.11.4021", "")),
        ("**NRP** : 0042 (kelas A)", ("0042", "")),
        ("Nama\t: Ani Contoh   NIM: 0042, Kelas: B", ("0042", "Ani Contoh")),
        ("Nama / NIM: Ani Contoh / 0042", ("0042", "Ani Contoh")),
        ("1. Student ID = A12", ("A12", "")),
        ("NIM: ........", ("", "")),
        ("idem: 3", None),
        ("Kelas = Spam", None),
    ],
)
def test_id_and_name(line, expected):
    assert identity_in(line) == expected
