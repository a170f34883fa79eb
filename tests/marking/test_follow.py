"""Marks for what follows from a student's own earlier numbers."""

from fractions import Fraction

import pytest

from tests.marking.classroom import RADAR, marks

TOTAL = RADAR + "query P(Alarm)\nquery P(Musuh | Alarm)"
BOTH = RADAR + "query P(Alarm, Musuh)\nquery Alarm\nquery Musuh | Alarm"
SCORES = RADAR + "query score(Musuh | Alarm)\nquery P(¬Musuh, Alarm)\nquery P(Musuh | Alarm)"
OPPOSITE = RADAR + "query P(Musuh | Alarm)\nquery P(¬Musuh | Alarm)"
STATED = RADAR + "question q1 { ask P(Alarm) }\nquestion q2 { ask 1000 * P(Alarm); follow 1000 * q1 }"
STRICT = RADAR + "query P(Alarm)\nquestion q2 { ask P(Musuh | Alarm); tolerance 0.001 }"
LIKELIHOOD = RADAR + "query P(Alarm | ¬Musuh)\nquery P(Musuh | Alarm)"
SENSORS = "P(M) = 0.01; var A[1..2]; cpt A[1..2] | M { T: 0.95; F: 0.03 }\n"
TWICE = SENSORS + "query P(M | A[1])\nquery P(M | A[1], A[2])"


def last(text, *answers):
    return marks(text, **{f"q{i}": typed for i, typed in enumerate(answers, 1)})[f"q{len(answers)}"]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (TOTAL, ("0.05", "0.19")),
        (TOTAL, ("0.04", "0.2375")),  # from an answer that was right, but rounded
        (TOTAL, ("0.03950", "0.2405")),  # the slip was in the earlier answer, and cost its marks there
        (BOTH, ("0.02", "0.05", "0.02 / 0.05 = 0.4")),
        (BOTH, ("0.02", "", "<0.51, 0.49>")),
        (BOTH, ("", "F: 0.95", "0.19")),
        (SCORES, ("0.01", "0.04", "0.01 / (0.01 + 0.04)")),
        (OPPOSITE, ("0.4", "1 - 0.4 = 0.6")),
        (OPPOSITE, ("0.412", "0.588")),
        (TWICE, ("0.2", "0.888")),  # 0.2 × 0.95 / (0.2 × 0.95 + 0.8 × 0.03)
        (LIKELIHOOD, ("0.3", "0.0095 / (0.0095 + 0.3 × 0.99) = 0.031")),  # only the working shows how
        (STATED, ("0.05", "50")),
        (STRICT, ("0.05", "0.1905")),
    ],
)
def test_follows(text, answers):
    result = last(text, *answers)
    assert (result.status, result.score, result.mistakes) == ("correct", 1, ())
    assert "your own earlier answer" in result.note


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (TOTAL, ("0.05", "0.3")),
        (TOTAL, ("", "0.19")),
        (TOTAL, ("0.05 or 0.06", "0.19")),
        (TOTAL, ("0.01", "0.95")),  # the inverse mistake
        (TOTAL, ("0.95", "0.01")),  # the prior
        (TOTAL, ("0", "0")),
        (TOTAL, ("150", "0.0000633")),  # no probability is 150
        (OPPOSITE, ("0.4", "0.6")),  # a round guess, and no number of the model
        (OPPOSITE, ("0.500", "0.500")),
        (STATED, ("1", "1000")),
        (LIKELIHOOD, ("0.3", "0.031")),
        (TOTAL, ("0.0392", "0.2405")),
        (BOTH, ("0", "0.5", "0")),
        (TOTAL, ("0.0395", "0.2405")),  # the earlier answer passed, so the mistake is named here
        (STRICT, ("0.039", "0.2436")),  # rounding does not widen a stated tolerance
        (STATED, ("", "50")),
        (STRICT, ("0.03920001", "0.24")),
        (RADAR + "query P(Musuh | Alarm)\nquery P(Alarm)", ("0.19", "0.05")),
        (RADAR + "problem a { query P(Alarm) }\nproblem b { query P(Musuh | Alarm) }", ("0.05", "0.19")),
    ],
)
def test_does_not_follow(text, answers):
    assert last(text, *answers).status == "wrong"


def test_the_key_is_still_right_after_a_wrong_answer():
    mark = last(TOTAL, "0.05", "0.242")
    assert (mark.status, mark.score) == ("correct", 1)


def test_a_wrong_number_is_carried_through_several_questions():
    assert last(TOTAL + "\nquery P(¬Musuh | Alarm)", "0.05", "0.19", "1 - 0.19").status == "correct"


def test_a_step_of_an_update_follows_from_the_one_before():
    text = SENSORS + "query update(M | A[1]; A[2])"
    assert [last(text, typed).score for typed in ("0.2 -> 0.888", "0.2 -> 0.7")] == [Fraction(1, 2), 0]


OWN = RADAR + 'question q1 { ask %s; points 2; mistake 0.92 "Jangan dikurangkan." credit 25%% }'


@pytest.mark.parametrize("question", ["P(Musuh | Alarm)", "Musuh | Alarm"])
def test_the_lecturers_own_mistake_earns_its_credit(question):
    result = last(OWN % question, "92%")
    assert (result.status, result.score, result.note) == ("partial", Fraction(1, 2), "Jangan dikurangkan.")
    assert result.mistakes == ("own", "subtraction")
