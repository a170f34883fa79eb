import json
from fractions import Fraction

import pytest

import ppl
from ppl.model.answers import Scalar
from ppl.questions.calculation.question import Calculation
from ppl.questions.query import Query
from ppl.render.results import number_text, result_json


@pytest.mark.parametrize(
    ("value", "exact", "text"),
    [
        (Fraction(95, 392), True, "0.2423 (95/392)"),
        (Fraction(95, 392), False, "0.2423"),
        (Fraction(392, 10000), True, "0.0392"),
        (Fraction(592242590, 2084100239), True, "0.2842"),
        (Fraction(1, 30000), True, "0.0000333 (1/30000)"),
        (Fraction(3, 10**700), True, "3e-700"),
        (Fraction(2**60 - 1), True, "1152921504606846975"),
        (Fraction(-7, 3), True, "-2.3333 (-7/3)"),
    ],
)
def test_numbers(value, exact, text):
    assert number_text(value, exact) == text


@pytest.mark.parametrize(
    ("power", "value"), [(-5000, 0.0), (400, 10**400), (5000, None)], ids=["tiny", "large", "huge"]
)
def test_json_holds_numbers_that_a_float_cannot(power, value):
    number = Fraction(10) ** power
    result = json.loads(json.dumps(result_json(Query("q1", "", Calculation(number)), Scalar(number))))
    assert (result["value"], result["log10"]) == (value, pytest.approx(power))
    assert result["exact"].endswith("1" + "0" * abs(power))


@pytest.mark.parametrize(
    ("question", "lines"),
    [
        ("A, B", ["  T, T 0.5", "  T, F 0", "  F, T 0.25", "  F, F 0.25"]),
        ("marginals(given B)", ["  A", "    T 0.6667 (2/3)", "    F 0.3333 (1/3)"]),
        ("marginals(given A, B)", ["  (every variable is observed)"]),
        ("update(A | not B)", ["  at first", "    T 0.5", "    F 0.5", "  after B=F", "    T 0", "    F 1"]),
        ("map(A)", ["  A=T", "  equally good: A=F"]),
    ],
)
def test_answers_of_several_lines(question, lines):
    model = ppl.parse("var A, B; prior A 0.5; cpt B | A { T: 1; F: 0.5 }")
    assert repr(model.query(question)).splitlines() == [f"q1: {question}", *lines]


def test_a_long_assignment_lists_only_what_a_tie_changes():
    model = ppl.parse("var Long[1..20]; prior Long[1] 0.5; for i in 2..20 { prior Long[i] 0.9 }")
    lines = repr(model.mpe()).splitlines()
    assert (len(lines), lines[-1]) == (22, "  equally good: the same but for Long[1]=F")
