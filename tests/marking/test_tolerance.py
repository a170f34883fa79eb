"""The default rule and the stated tolerances, against Python's own decimal arithmetic."""

from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.keys import Key, Paper, Problem, Tolerance
from grader.marking import mark_paper
from ppl.model.answers import Scalar
from ppl.model.network import Network
from ppl.questions.calculation.question import Calculation
from ppl.questions.query import Query
from tests.marking.classroom import RADAR, mark, submission

NO_MODEL = Network((), (), ())


def status(value, typed, tolerance=None):
    value = Fraction(value)
    query = Query("q1", "", Calculation(value))
    key = Key(
        "q1",
        1,
        "",
        Fraction(1),
        NO_MODEL,
        query,
        Scalar(value, sort="probability" if 0 <= value <= 1 else "amount"),
        tolerance=tolerance,
    )
    paper = Paper("", "en", (Problem("", "", "", {}, NO_MODEL, (key,)),))
    return mark_paper(paper, submission(q1=typed))[0].status


def spellings(number):
    plain, percent = f"{number:f}", f"{number.scaleb(2):f}"
    mantissa, power = f"{number:e}".split("e")
    above, below = number.as_integer_ratio()
    forms = [
        plain,
        plain + "00",
        plain.removeprefix("0"),
        f"{percent}%",
        f"{percent} persen",
        f"{above}/{below}",
    ]
    forms += [f"{mantissa}e{power}", f"{mantissa} × 10^{power}", rf"$\frac{{{above}}}{{{below}}}$"]
    forms += [f"1 - {1 - number:f}", f"{plain} ({percent}%)", f"P(A=1|B=0) = {above}/{below} ≈ {plain}"]
    forms += [form.replace(".", ",") for form in forms]
    return [frame.format(form) for form in forms for frame in ("{}", "Jadi jawabannya {}.", "**{}**")]


keys = st.builds(
    lambda digits, places: Decimal(digits).scaleb(-places), st.integers(1, 9999), st.integers(4, 9)
)
TOLERANCES = {
    Tolerance("abs", Fraction(1, 1000)): lambda key: Decimal("0.001"),
    Tolerance("rel", Fraction(1, 50)): lambda key: key / 50,
    Tolerance("decimals", Fraction(3)): lambda key: Decimal("0.0005"),
    Tolerance("sig", Fraction(3)): lambda key: Decimal(5).scaleb(key.adjusted() - 3),
}


@given(keys, st.sampled_from([None, Tolerance("abs", Fraction(0)), *TOLERANCES]), st.data())
def test_the_key_is_correct_in_every_spelling(key, tolerance, data):
    for typed in data.draw(st.lists(st.sampled_from(spellings(key)), min_size=5, max_size=5)):
        assert status(key, typed, tolerance) == "correct", typed


@given(keys, st.sampled_from(list(TOLERANCES)), st.sampled_from([-1, 1]), st.data())
def test_a_stated_tolerance_takes_in_its_edge_and_nothing_beyond(key, tolerance, side, data):
    edge = key + side * TOLERANCES[tolerance](key)
    beyond = edge + side * Decimal(1).scaleb(max(key.adjusted() - 7, -14))
    if 0 < beyond < 1:
        assert status(key, data.draw(st.sampled_from(spellings(edge))), tolerance) == "correct"
        assert status(key, data.draw(st.sampled_from(spellings(beyond))), tolerance) == "wrong"


@given(keys, st.integers(2, 4))
def test_by_default_two_significant_digits_are_enough(key, digits):
    rounded = key.quantize(Decimal(1).scaleb(key.adjusted() - digits + 1), ROUND_HALF_UP)
    if rounded < 1:
        assert status(key, f"{rounded:f}") == "correct"


@pytest.mark.parametrize(
    ("key", "typed", "expected"),
    [
        ("0.125", "0.13", "correct"),  # half goes up
        ("0.125", "0.12", "wrong"),
        ("0.0392", "0.04", "correct"),
        ("0.0349", "0.03", "wrong"),  # rounded rightly, but 14% off
        ("0.0006", "0.00", "wrong"),
        ("0.0006", "0.001", "wrong"),
        ("0.96", "1.0", "wrong"),
        ("0.9", "0.905", "correct"),
        ("0.9", "0.906", "wrong"),  # within 1%, but not within 0.005
        ("900", "906", "correct"),
        ("-12.5", "-13", "correct"),
        ("0", "0", "correct"),
        ("0", "0.0001", "wrong"),
        ("1", "100", "correct"),
        ("1e-700", "1e-700", "correct"),
        ("1e-700", "0", "wrong"),
        ("50", "50 juta", "wrong"),
        ("0.99948", "0.995", "wrong"),  # within 0.005, but ten times too far from 1
        ("0.99948", "1", "wrong"),
        ("0.99948", "100.3%", "wrong"),
        ("0.99948", "0.9994", "correct"),  # cut off
        ("0.99948", "0.9995", "correct"),
        ("50000000", "50 juta", "correct"),
    ],
)
def test_the_default_rule(key, typed, expected):
    assert status(key, typed) == expected


def test_a_floats_noise_does_not_cross_the_edge():
    assert status("0.3", "0.31000000000000005", Tolerance("abs", Fraction(1, 100))) == "correct"


def test_a_stated_tolerance_lets_even_a_known_mistake_pass():
    assert mark(RADAR + "question q1 { ask P(Musuh | Alarm); tolerance 0.01 }", "0.2405").status == "correct"


def test_a_distribution_may_be_rounded_throughout_only_by_default():
    model = "var X <a, b, c>; prior X <0.996, 0.003, 0.001>\n"
    assert mark(model + "query X", "1.00, 0.00, 0").status == "correct"
    assert mark(model + "query X", "1, 0, 0").status == "wrong"
    assert mark(model + "question q1 { ask X; tolerance 0.002 }", "1.00, 0.00, 0").status == "partial"


def test_zeros_earn_nothing_by_themselves():
    model = "var X <a, b, c, d>; prior X <0.6, 0.4, 0, 0>\nquery X"
    assert [mark(model, typed).score for typed in ("0; 0; 0; 0", "0.6; 0.3; 0.1; 0")] == [0, Fraction(1, 2)]
