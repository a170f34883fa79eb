"""`ask model`: students' own models, marked by meaning."""

from fractions import Fraction

import pytest

from grader.marking import mark_paper
from grader.marks import Response, Submission
from grader.models import submitted
from ppl import limits
from ppl.diagnostics import Source
from ppl.sandbox import Sandbox
from tests.marking.classroom import RADAR, paper_of

PLAIN = "var Musuh, Alarm\nprior Musuh 0.01\ncpt Alarm | Musuh { T: 0.95; F: 0.03 }\n"
REVERSED = "P(Alarm) = 0.0392; P(Musuh | Alarm) = 95/392; P(Musuh | ¬Alarm) = 5/9608\n"
COLLIDER = (
    "var A, B, C; prior A 0.1; prior B 0.2\ncpt C | A, B { T, T: 0.9; T, F: 0.8; F, T: 0.5; F, F: 0 }\n"
)
THIRDS = "var X <a, b, c>; prior X uniform\n"
DECISION = "P(Hujan) = 0.3; decision D <a, b>\nutility U | D, Hujan { a, T: 5; a, F: 1; b, *: 2 }\n"


def mark(*texts, reference=RADAR, ask="ask model", names=("model.ppl", "lain.ppl")):
    paper = paper_of(f"{reference}question q1 {{ {ask} }}")
    files = tuple(Source(name, text) for name, text in zip(names, texts, strict=False))
    return mark_paper(paper, Submission("1", "", "", {}, files))[0]


@pytest.mark.parametrize(
    ("reference", "text"),
    [
        (RADAR, PLAIN),
        (RADAR, REVERSED),
        (RADAR, "P(Alarm) = 0.0392; P(Musuh | Alarm) = 0.242; P(Musuh | ¬Alarm) = 0.00052"),
        (
            RADAR,
            "var ALARM <tidak, ya>; var musuh <0, 1>\n"
            "cpt ALARM | musuh { 0: 0.03; 1: <0.05, 0.95> }; prior musuh 1%",
        ),
        (RADAR, "var Musuh, Alarm\njoint Alarm, Musuh { T, T: 95; T, F: 297; F, T: 5; F, F: 9603 }"),
        (
            RADAR,
            "var Musuh, Alarm\nfactor Musuh { T: 1; F: 99 }\n"
            "factor Musuh, Alarm { T, T: 95; T, F: 5; F, T: 3; F, F: 97 }",
        ),
        (RADAR, "P(Musuh) = 0.01; P(Alarm | Musuh) = 0.95; P(Alarm) = 0.0392"),
        (RADAR, PLAIN + "def Keduanya = Musuh and Alarm\nobserve Nothing\nquery P(Nowhere) expect 1"),
        (RADAR, "NIM: 0042\nNama: Ani Contoh\nq1:\n" + PLAIN + "q2: 0,242 (24%\n3) ya\nquery P(Musuh |"),
        (RADAR, f"```ppl\n{PLAIN}```"),
        (THIRDS, "var X <c, B, a>; prior X <0.333, 0.333, _>"),
        (THIRDS, "var X <a, b, c>; prior X <0.33, 0.33, 0.34>"),
        ("P(A) = 0.1; P(B) = 0.2\n", "P(A) = 0.1; P(B | A) = 0.2; P(B | ¬A) = 0.2"),
        ("P(A) = 1; P(B | A) = 0.2; P(B | ¬A) = 0.5\n", "P(A) = 1; P(B | A) = 0.2; P(B | ¬A) = 0.9"),
        (COLLIDER, "var A, B, C; prior A 0.1; prior B 0.2; cpt C | B, A noisy_or <0.5, 0.8>"),
        (
            DECISION,
            "P(Hujan) = 0.3; decision D <b, a>\nutility V | D { *: 1 }\n"
            "utility W | Hujan, D { T, a: 4; F, a: 0; *, b: 1 }",
        ),
        ("edges A -> B -> C\n", "edges b -> c, a -> b"),
    ],
)
def test_equivalent_models_earn_full_marks(reference, text):
    result = mark(text, reference=reference)
    assert (result.status, result.score, result.note) == ("correct", 1, "")


@pytest.mark.parametrize(
    ("reference", "text", "share", "note"),
    [
        (
            RADAR,
            PLAIN.replace("0.03", "0.3"),
            Fraction(8, 9),
            "P(Alarm | Musuh=F) is not right: it has <T: 0.3, F: 0.7>",
        ),
        (RADAR, PLAIN.replace("0.01", "0.011"), Fraction(8, 9), "The row P(Musuh) is"),
        ("P(A) = 0.3\n", "P(A) = 0.302", Fraction(1, 2), "The row P(A) is"),
        (RADAR, "P(Musuh) = 0.01; P(Alarm) = 0.0392", Fraction(4, 9), "Musuh → Alarm is missing"),
        (RADAR, "P(Musuh) = 0.01", Fraction(5, 18), "The variable Alarm is missing"),
        (RADAR, "edges Musuh -> Alarm", Fraction(2, 3), "Alarm has no table"),
        (RADAR, PLAIN + "P(Cuaca) = 0.5", Fraction(8, 9), "Cuaca does not belong"),
        (RADAR, REVERSED.replace("95/392", "0.95"), Fraction(1, 3), "Alarm → Musuh points the wrong way"),
        (THIRDS, "var X <a, b, c>; prior X <0.3, 0.3, 0.4>", Fraction(1, 2), "The row P(X)"),
        (DECISION, DECISION.replace("5", "6"), Fraction(11, 12), "utility for D=a, Hujan=T"),
    ],
)
def test_partial_credit_names_what_differs(reference, text, share, note):
    result = mark(text, reference=reference)
    assert (result.status, result.score) == ("partial", share)
    assert note in result.note


@pytest.mark.parametrize(
    ("reference", "row", "ask"),
    [
        (THIRDS, "<0.333, 0.333, 0.333>", "ask model"),
        (THIRDS, "<0.333, 0.333, 0.333>", "ask model; tolerance decimals 3"),
        (THIRDS, "<c: 33%, a: 33%, b: 33%>", "ask model"),
        ("var X <a, b, c>; prior X weights <1, 5, 1>\n", "0.14, 0.71, 0.14", "ask model"),
        ("var X <1..6>; prior X uniform\n", "[.17, .17, .17, .17, .17, .17]", "ask model"),
    ],
)
def test_a_row_that_misses_one_only_by_rounding_costs_nothing(reference, row, ask):
    result = mark(f"NIM: 7\n{reference.partition(';')[0]}; prior X {row}", reference=reference, ask=ask)
    assert result.status == "correct" and row in result.note


def test_a_rounded_row_can_still_be_wrong():
    result = mark("var X <a, b, c>; prior X <0.14, 0.71, 0.14>", reference=THIRDS)
    assert result.status == "partial" and "The row P(X)" in result.note


def test_right_rows_on_arrows_that_cannot_carry_the_distribution_are_not_enough():
    # Each row is the true conditional, but A and B are not independent given C.
    text = "P(C) = 0.172; P(A | C) = 82/172; P(A | ¬C) = 18/828; P(B | C) = 108/172; P(B | ¬C) = 92/828"
    assert mark(text, reference=COLLIDER).status == "partial"


def test_structure_needs_the_same_arrows():
    assert mark(PLAIN, ask="ask model structure").status == "correct"
    result = mark(REVERSED, ask="ask model structure")
    assert (result.score, result.note) == (Fraction(2, 3), "The arrow Alarm → Musuh points the wrong way.")


def test_a_stated_tolerance_holds_for_each_number():
    text = "var X <a, b, c>; prior X <0.333, 0.333, _>"
    assert mark(text, reference=THIRDS, ask="ask model; tolerance 0.001").status == "correct"
    assert mark(text, reference=THIRDS, ask="ask model; tolerance 0.0001").status == "partial"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (PLAIN.replace("T: 0.95", "T: <0.95, 0.1>"), "line 3"),
        (PLAIN.replace("T: 0.95", "T: <0.95, 0.06>"), "write <0.95, _>"),
        (PLAIN.replace("0.01", "2").replace("| Musuh", "| Musu"), "line 3: there is no variable Musu"),
        (PLAIN.replace("Musuh", "M"), "has M"),
        (PLAIN.replace("Musuh", "Enemy"), "has Enemy"),
        ("var Musuh <Ada, Aman>; prior Musuh <0.01, _>", "Ada, Aman"),
        ("var X[1..100000000]", "could not be checked"),
        pytest.param("#" * (limits.SUBMITTED_MODEL_BYTES + 1), "larger", id="large"),
    ],
)
def test_what_a_person_must_look_at(text, reason):
    result = mark(text)
    assert result.status == "review" and reason in result.note


def test_a_model_reads_no_file(tmp_path):
    (tmp_path / "key.ppl").write_text(PLAIN, encoding="utf-8")
    assert mark(f'import "{(tmp_path / "key.ppl").as_posix()}"').status == "review"


MANY = "var X[1..{0}]\nfor i in 1..{0} {{ prior X[i] 1/i }}\n"


@pytest.mark.parametrize(
    "extra",
    [
        MANY.format(200_000),
        MANY.format(21) + "var G; cpt G | X[1..21] { else: 0.5 }",
        MANY.format(21)
        + "def G = "
        + " or ".join(f"X[{i}]" for i in range(1, 22))
        + "\nP(H | G) = 1; P(H | ¬G) = 0",
        MANY.format(17) + "factor X[1], X[2] { else: 1 }",
        "".join(f"let a{i} = (1 + {i}) / 4\n" for i in range(20_000)),
    ],
    ids=["loop", "table", "gate", "factor", "text"],
)
def test_a_runaway_model_is_refused_by_its_size_and_not_by_the_clock(extra):
    result = mark(PLAIN + extra)
    assert result.status == "review" and "longer than" not in result.note


def test_the_size_allowed_grows_with_the_lecturers_model():
    assert mark(PLAIN).status == "correct"
    wide = MANY.format(12) + "var G; cpt G | X[1..12] { else: 0.5 }\n"
    assert mark(wide, reference=wide).status == "correct"


def test_a_slow_model_is_stopped(monkeypatch):
    with Sandbox(0.05, limits.SUBMISSION_MEMORY) as sandbox:
        monkeypatch.setattr(submitted, "_sandbox", lambda: sandbox)
        result = mark(MANY.format(1000))
    assert result.status == "review" and "longer than" in result.note


def test_which_file_counts():
    assert mark().status == mark("NIM: 0042\nq2: 0,242").status == "blank"
    assert mark(THIRDS, PLAIN).given == "lain.ppl"
    assert mark("not a model", PLAIN).status == "correct"
    assert mark(PLAIN.replace("0.03", "0.3"), PLAIN).status == "review"
    assert mark(PLAIN.replace("0.03", "0.3"), PLAIN, names=("draft.ppl", "0042_Q1.ppl")).status == "correct"


def test_a_model_may_be_typed_under_its_label():
    paper = paper_of(RADAR + "question q1 { ask model }")
    assert mark_paper(paper, Submission("1", "", "", {"q1": Response((PLAIN,))}))[0].status == "correct"


def test_one_file_may_hold_the_models_of_two_problems():
    paper = paper_of(
        "".join(
            f"problem {n} {{\n{m}question {n} {{ ask model }} }}\n" for n, m in (("a", RADAR), ("b", THIRDS))
        )
    )
    marks = mark_paper(paper, Submission("1", "", "", {}, (Source("0042.ppl", THIRDS + PLAIN),)))
    assert [result.status for result in marks] == ["correct", "correct"]
