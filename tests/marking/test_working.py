"""Answers that show their working. All are invented, and the numbers were worked out by hand."""

from fractions import Fraction

import pytest

from grader.marking import mark_paper
from grader.marks import Response, Submission
from tests.marking.classroom import RADAR, mark, marks, paper_of

WORKED = [
    (
        "chance",
        "correct",
        "Dik: P(M) = 0,01; P(A|M) = 0,95⏎Dit: P(M|A)?⏎Jawab:⏎P(A) = 0,0095 + 0,0297 = 0,0392⏎"
        "P(M|A) = 0,0095 / 0,0392⏎= 0,242⏎Jadi keyakinan naik dari 1% menjadi 24,2%.",
    ),
    ("chance", "correct", "P(M|A) = 0.0095/0.0392 = 0.242⏎So 75.8% of the alarms are false."),
    (
        "chance",
        "correct",
        "Let H = musuh, E = alarm.⏎P(E|H) = 0.95⏎P(H|E) = 0.0095/0.0392 = 0.242⏎P(¬H|E) = 1 - 0.242 = 0.758",
    ),
    (
        "chance",
        "correct",
        "Of 10,000 cases 100 have an enemy and 95 ring; 297 others ring too. So the chance is 24.2%.",
    ),
    (
        "chance",
        "correct",
        "State\tPrior\tLikelihood\tProduct\tPosterior⏎Musuh\t0.01\t0.95\t0.0095\t0.242⏎"
        "not Musuh\t0.99\t0.03\t0.0297\t0.758",
    ),
    (
        "chance",
        "correct",
        "P(M|A) = 0.0095/0.0395 = 0.2405⏎Ralat: penyebutnya keliru.⏎P(M|A) = 0.0095/0.0392 = 0.2423",
    ),
    ("chance", "correct", "0.0095/0.0392 = 0.2423 ≈ 1/4⏎Check: 0.2423 + 0.7577 = 1"),
    ("chance", "correct", "P(M|A) = α<0.0095, 0.0297> = <0.242, 0.758>"),
    ("chance", "correct", ".0095/.0392⏎      .24235⏎Ans*100⏎      24.235"),
    ("chance", "correct", "Musuh(T)  0.2423⏎Musuh(F)  0.7577"),
    ("chance", "wrong", "0.0095/0.0392 = 0.242⏎P(M|A) = 1 - 0.242 = 0.758"),
    ("chance", "review", "If we divide, it is 0.242.⏎If not, it is 0.0095."),
    ("chance", "review", "Jawab: 0,01; 0,95; 0,0392; 0,758; 0,242"),
    ("chance", "review", "lihat slide 24"),
    (
        "three",
        "correct",
        "scores: Militer 0.09, Sipil 0.07, Noise 0.002⏎Z = 0.162⏎"
        "Posterior: Militer 0.556, Sipil 0.432, Noise 0.012",
    ),
    (
        "three",
        "correct",
        "| | Noise | Sipil | Militer |⏎|---|---|---|---|⏎| prior | 0.2 | 0.7 | 0.1 |⏎"
        "| posterior | 0.012 | 0.432 | 0.556 |",
    ),
    (
        "state",
        "correct",
        "Militer: 0.1 × 0.9 = 0.09⏎Sipil: 0.7 × 0.1 = 0.07⏎"
        "Since 0.09 > 0.07, we predict Militer rather than Sipil.",
    ),
    ("state", "correct", "argmax{Militer: 0.09, Sipil: 0.07} = Militer"),
    ("state", "review", "Untuk Militer:⏎0.1 × 0.9 = 0.09"),
    ("bits", "correct", "A = 1⏎B = 0"),
    (
        "apart",
        "correct",
        "Jalur lewat Alarm tertutup.⏎Ya, saling bebas. Seandainya Alarm tidak diamati, keduanya tidak bebas.",
    ),
    ("apart", "review", "Apakah John dan Mary independen"),
    ("tied", "review", "tidak ada jawaban"),
    ("blanket", "correct", "Alarm and Earthquake. John is only a grandchild so it's not included."),
    (
        "gain",
        "correct",
        "Fair: 0.7 × 2000 = 1400⏎Foul: 0.3 × (-500) = -150⏎"
        "That comes to 1250, so I would not pay 1300 for it.",
    ),
    ("chance", "correct", "1)\tP(A) = 0.0392⏎2)\t0.0095 / 0.0392 = 0.242⏎The belief rose from 2%."),
    ("chance", "correct", "1\tP(A) = 0.0392⏎2\t0.0095 / 0.0392 = 0.242⏎The belief rose from 2%."),
    ("chance", "correct", "P(M|A) = 0.242. We should wait for a second alarm, which gives 0.91"),
    ("chance", "correct", "Jawaban: 0,242⏎Jadi perlu perbaikan radar, karena alarm palsu 3%."),
    ("chance", "correct", "P(M|A) = 0.0095/0.0392 = 0.242⏎So the commander should wait."),
    ("chance", "review", "P(M|A) = 0.242⏎Wait, that is surprisingly low, since 95% are detected."),
    ("chance", "wrong", "P(M|A) = 0.242⏎Ralat: 0,95"),
    ("chance", "correct", "P(M|A) = 0.0095/0.0392 ≈ 1/4"),
    ("three", "review", "0.556, 0.432, 0.012 atau 0.1, 0.2, 0.7"),
    ("three", "review", "<0.556, 0.432, 0.012> or <0.1, 0.2, 0.7>"),
    ("three", "review", "Militer 0.556 or 0.1, Sipil 0.432, Noise 0.012"),
    ("steps", "review", "0.5 -> 0.627 -> 0.883 (not sure)"),
    ("tied", "review", "No.⏎Observing Alarm blocks the path, so then they would be independent."),
    ("state", "review", "Militer⏎The prior is 0.7, so one might expect Sipil."),
    ("state", "correct", "Militer⏎Its score is the largest, so Militer it is."),
    ("pick", "review", "C.⏎The prior is tiny, so A overestimates."),
    ("blanket", "review", "Alarm Earthquake Marry"),
    ("pick", "correct", "C. Option A is the likelihood and D is only the prior."),
]


@pytest.mark.parametrize(("label", "status", "typed"), WORKED)
def test_the_final_answer_is_found(label, status, typed):
    result = mark("kinds.ppl", typed.replace("⏎", "\n"), label)
    assert (result.status, result.private_note) == (status, ""), result.note


@pytest.mark.parametrize(
    ("label", "lines", "wrong", "correction"),
    [
        (
            "chance",
            ["P(A) = 0.95 × 0.01 + 0.03 × 0.99", "= 0.0095 + 0.297", "P(M|A) = 0.0095/0.3065 = 0.031"],
            1,
            "0.0392",
        ),
        ("chance", ["P(M) = 0.01", "P(¬M) = 0.9", "P(M|A) = 0.0095/(0.0095 + 0.027) = 0.26"], 1, "0.99"),
        ("chance", ["0,95 x 0,01 = 0,0095", "0,0095 + 0,03 = 0,0495", "0,0095/0,0495 = 0,192"], 1, "0.0395"),
        ("chance", ["V(M) = 0.0095 / 0.0392", "V(M) = 0.42"], 1, "0.2423"),
        ("chance", ["K = musuh", "P(A|K) = 0.59", "P(K|A) = 0.0059/0.0356 = 0.166"], 1, "0.95"),
        ("chance", ["$$P(A) = 0.0392$$", r"$$P(M \mid A) = \frac{0.0095}{0.0392} = 0.42$$"], 1, "0.2423"),
        (
            "three",
            ["Sumber\tPrior\tPosterior", "Militer\t0.1\t0.7", "Sipil\t0.7\t0.288", "Noise\t0.2\t0.012"],
            1,
            "0.5556",
        ),
        (
            "action",
            ["EU(Kembali) = -20", "EU(Patroli) = 0.7 × 200 + 0.3 × (-600) = -40", "Jadi Kembali"],
            1,
            "1250",
        ),
    ],
)
def test_the_first_wrong_line(label, lines, wrong, correction):
    blame = mark("kinds.ppl", "\n".join(lines), label).first_wrong
    assert (blame.place, blame.line) == (wrong, lines[wrong]) and correction in blame.correction


@pytest.mark.parametrize(
    "line",
    [
        "P(A) = 0.0095 + 0.0297 ≈ 0.04",
        "0.95 × 0.01 = 0.0095 + 0.0297 = 0.0392",
        "P(Radar rusak) = 0.4",
        "P(M) = 0.242",  # the evidence is understood
        "90% of 0.5 = 0.45",
        "P(A) = 0.5\nRalat: bukan itu.",
    ],
)
def test_rounding_unknown_names_and_withdrawn_lines_are_not_blamed(line):
    result = mark("kinds.ppl", f"{line}\nJawaban: 0.6", "chance")
    assert result.status != "correct" and result.first_wrong is None


def test_a_right_answer_from_wrong_working_is_told_to_the_lecturer_alone():
    result = mark("kinds.ppl", "P(A) = 0.392\nP(M|A) = 0.242", "chance")
    assert (result.status, result.note, result.first_wrong) == ("correct", "", None)
    assert "P(A) = 0.392" in result.private_note


def test_a_wrong_earlier_answer_is_not_blamed_again():
    text = RADAR + "query P(Alarm)\nquery P(Musuh | Alarm)"
    result = marks(text, q1="0.05", q2="P(A) = 0.05\nP(M|A) = 0.0095/0.05 = 0.19")["q2"]
    assert (result.status, result.private_note) == ("correct", "")


CREDIT = "assignment { credit slip 50%; credit unnormalised 10% }\n" + RADAR


@pytest.mark.parametrize(
    ("typed", "share"),
    [
        ("0.03 × 0.99 = 0.297\nP(A) = 0.0095 + 0.297 = 0.3065\nP(M|A) = 0.0095/0.3065 = 0.031", "1/2"),
        ("0.0095/0.0392 = 0.42", "1/2"),
        ("0.0095/0.0297 = 0.42", "0"),  # the method is wrong too
        ("0.242 = 0.42", "0"),
        ("0.42", "0"),
        ("0.0095", "1/4"),  # the question's own credit comes before the assignment's
    ],
)
def test_credit_for_method(typed, share):
    question = "question q1 { ask P(Musuh | Alarm); credit unnormalised 25% }"
    assert mark(CREDIT + question, typed).score == Fraction(share)
    assert mark(RADAR + "query P(Musuh | Alarm)", typed).score == 0


def test_a_slip_that_changes_the_class_earns_its_credit():
    typed = "Musuh: 0.95 × 0.01 = 0.095\nnot Musuh: 0.03 × 0.99 = 0.0297\nSo Musuh = T"
    assert mark(CREDIT + "query map(Musuh | Alarm)", typed).score == Fraction(1, 2)


@pytest.mark.parametrize(
    ("story", "utility", "typed"),
    [
        ("A shop has thousands of customers.", "2000000", "2000000"),
        ("Ada ribuan pelanggan.", "2000000", "2 juta"),
        ("Untung 2 juta, modal 5 juta.", "2000000", "2000000"),
        ("Profits are in millions.", "20", "20 million"),
    ],
)
def test_only_a_stated_unit_scales_the_answer(story, utility, typed):
    model = f'text "{story}"; decision D <a, b>; utility U | D {{ a: {utility}; b: 5 }}; query MEU()'
    assert mark(model, typed, "q1").status == "correct"


def test_the_marked_line_is_counted_in_all_that_is_shown():
    given = Response(("...", "P(A) = 0.0392\n0.0095/0.0392 = 0.42"))
    paper = paper_of("kinds.ppl")
    found = mark_paper(paper, Submission("1", "", "", {"chance": given}))
    (result,) = (own for own in found if own.label == "chance")
    assert result.given.split("\n")[result.first_wrong.place] == "0.0095/0.0392 = 0.42"
