import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.submissions.identity import identity_in
from grader.submissions.labels import Labels
from grader.submissions.splitting import split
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


def written(text):
    return split(text, Labels(paper()))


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
    assert texts(written("\n".join(lines))) == TEXTS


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


def test_a_step_that_could_be_the_next_question_is_doubted():
    answers = written("1. 0.0392\n2.\n1. joint = 0.0095\n2. evidence = 0.0392\n3. 0.242").answers
    assert [bool(answers[label].doubt) for label in TEXTS] == [False, True, True]


@pytest.mark.parametrize(
    "text",
    [
        "1) 0.0392  2) 0.242  3) 0.7",
        "q1: 0.0392, q2: 0.242; q3 = 0.7",
        "# q1: like 0.5\nq1: 0.0392  # easy\n# 2. Give one number.\nq2:\n# hint\n0.242\n---\nq3: 0.7\nNIM: 7",
        "1. Berapa peluang alarm berbunyi? 0.0392\n"
        "2. Alarm berbunyi 4 kali. Berapa\npeluang ada musuh? (2 poin)\n0.242\n"
        "2. Lempar koin\nSebuah koin muncul gambar dengan peluang 0,4.\n3. 0.7",
        "q1 Diketahui P(M) = 0.01\nJawab: 0.0392\nq2\nAnswer:\n0.242\n"
        "Sebuah koin muncul gambar dengan peluang 0.3.\nq3 0.7",
    ],
)
def test_only_the_answer_is_kept(text):
    assert texts(written(text)) == TEXTS


def test_a_label_in_working_does_not_split_the_line():
    assert texts(written("q2: 0.0095 / q1 = 0.242")) == {"q2": ("0.0095 / q1 = 0.242",)}


def test_a_repeated_label_keeps_both_answers():
    assert texts(written("1. 0.1\n2. 0.2\n1. 0.3\n2. 0.4")) == {"q1": ("0.1", "0.3"), "q2": ("0.2", "0.4")}


def test_an_unknown_label_ends_the_answer_above():
    found = written("q3: 0.7\nq4: 0.1")
    assert (texts(found), found.strays) == ({"q3": ("0.7",)}, ("q4",))


def test_a_number_that_fits_two_questions_is_doubted():
    labels = Labels(paper("var A\nP(A) = 0.5\nquery q1a: P(A)\nquery q1b: P(A)\nquery q2: P(A)"))
    answers = split("1a. 0.1\n2. 0.3", labels).answers
    assert [bool(answers[label].doubt) for label in ("q1a", "q1b", "q2")] == [False, True, True]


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
