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


def last(text, *answers):
    return marks(text, **{f"q{i}": typed for i, typed in enumerate(answers, 1)})[f"q{len(answers)}"]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (TOTAL, ("0.05", "0.19")),
        (TOTAL, ("0.04", "0.2375")),  # from an answer that was right, but rounded
        (TOTAL, ("0.03950", "0.2405")),  # the slip was in the earlier answer, and cost its marks there
        (BOTH, ("0.02", "0.05", "0.4")),
        (BOTH, ("0.02", "", "<0.51, 0.49>")),
        (BOTH, ("", "F: 0.95", "0.19")),
        (SCORES, ("0.01", "0.04", "0.2")),
        (OPPOSITE, ("0.4", "0.6")),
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
    assert last(TOTAL, "0.05", "0.242")[1:3] == ("correct", 1)


def test_a_wrong_number_is_carried_through_several_questions():
    assert last(TOTAL + "\nquery P(¬Musuh | Alarm)", "0.05", "0.19", "0.81").status == "correct"


OWN = RADAR + 'question q1 { ask %s; points 2; mistake 0.92 "Jangan dikurangkan." credit 25%% }'


@pytest.mark.parametrize("question", ["P(Musuh | Alarm)", "Musuh | Alarm"])
def test_the_lecturers_own_mistake_earns_its_credit(question):
    result = last(OWN % question, "92%")
    assert (result.status, result.score, result.note) == ("partial", Fraction(1, 2), "Jangan dikurangkan.")
    assert result.mistakes == ("own", "subtraction")
