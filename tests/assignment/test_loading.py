from dataclasses import astuple
from fractions import Fraction as F

import pytest

from grader.assignment import load_assignment, parse_tolerance, warnings
from grader.keys import OwnMistake
from ppl.diagnostics import Error, Source

RADAR = "P(M) = 0.01; P(A | M) = 0.95; P(A | not M) = 0.03\n"


def load(text, **options):
    return load_assignment(Source("a.ppl", text), **options)


def test_a_plain_model_has_a_point_for_each_query_even_in_a_loop():
    paper = load(
        "var X[1..2]; query P(X[1])\nfor i in 1..2 { prior X[i] i/4; query P(X[i]) }\nquery end: 1/5"
    ).paper()
    assert [(key.label, key.points, key.answer.value) for key in paper.keys] == [
        ("q1", 1, F(1, 4)),
        ("q2", 1, F(1, 4)),
        ("q3", 1, F(1, 2)),
        ("end", 1, F(1, 5)),
    ]


def test_problems_share_the_top_level_and_keep_their_own_tables():
    paper = load("""
        var M, A; P(M) = 0.5; P(A | M) = 1
        problem one { P(A | not M) = 0; query P(A) }
        problem two { P(A | not M) = 0.5; query P(A); observe A; query P(M) }
    """).paper()
    assert [(key.label, key.answer.value) for key in paper.keys] == [
        ("q1", F(1, 2)),
        ("q2", F(3, 4)),
        ("q3", F(2, 3)),
    ]


@pytest.mark.parametrize(("option", "last"), [(None, ("abs", F(1, 1000))), ("sig=4", ("sig", 4))])
def test_the_nearest_tolerance_wins(option, last):
    text = f"""
        assignment "T" {{ tolerance 0.001 }}
        {RADAR}
        problem one {{ tolerance decimals 3; question {{ ask P(A); tolerance rel 2% }}; query P(A) }}
        query P(A)
    """
    keys = load(text, tolerance=option and parse_tolerance(option)).paper().keys
    assert [astuple(key.tolerance) for key in keys] == [("rel", F(1, 50)), ("decimals", 3), last]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "0.025, 2.5%, 0.975, 1/120, {p}, {a, b}, {6}"),
        ("id", "0,025, 2,5%, 0,975, 1/120, {p}, {a, b}, {6}"),
    ],
)
def test_texts_get_exact_numbers(language, expected):
    wording = "{p}, {p%}, {1 - p}, {p/3}, {{p}}, {a, b}, {6}"
    text = f'language {language}; param p in {{0.025}}; question {{ ask p; text "{wording}" }}'
    assert load(text).paper().keys[0].text == expected


def test_the_first_values_that_work_are_the_default():
    text = """
        param p in 0 .. 1 step 0.1; param q in 0 .. 1 step 0.25
        require q > 0.3; require P(M | A) < 0.9
        P(M) = p; P(A | M) = q; P(A | not M) = p
        query P(M | A)
    """
    assert load(text).paper().problems[0].params == {"p": F(1, 10), "q": F(1, 2)}


def test_values_far_down_a_long_list_are_found():
    text = "param a in 1..1000; param b in 1..100000; require a > 900; P(M) = a / (a + b); query P(M)"
    assert load(text).paper().problems[0].params["a"] > 900


def test_equal_numbers_share_their_keys():
    assignment = load("problem a { param p in {0.1, 0.2}; P(M) = p; query P(M) }\nproblem b { query 1/2 }")
    low, again, high = (assignment.paper({"a": {"p": F(n, 10)}}).keys for n in (1, 1, 2))
    assert low[0] is again[0]
    assert low[1] is high[1]
    assert high[0].answer.value == F(1, 5)


def test_choices_follow_and_mistakes():
    keys = (
        load(
            RADAR
            + """
        question { ask P(A) }
        question { ask P(M | A); follow 0.0095 / Q1; mistake P(A | M) - q1 "No." credit 25% }
        question { ask P(M | A); choices 95%, P(M | A), 1% }
        question { ask map(M | A); choices T, F }
        question { choices "yes", "no"; answer b }
    """
        )
        .paper()
        .keys
    )
    assert keys[1].follow.value({"q1": F(1, 20)}) == F(19, 100)
    assert keys[1].follow.labels == ("q1",)
    assert keys[1].own_mistakes == (OwnMistake(F("0.9108"), "No.", F(1, 4)),)
    assert [choice.text for choice in keys[2].choices] == ["95%", "0.2423", "1%"]
    assert [key.right_choice for key in keys[2:]] == [1, 1, 1]


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("", "no-questions", None),
        ("query P(A); question Q1 { ask P(M) }", "duplicate-label", "Q1"),
        ("question nim { ask P(M) }", "reserved-label", "nim"),
        ("problem a { query 1 }; problem A { query 1 }", "duplicate-name", "A"),
        ("param p in 5..1; query p", "empty-range", "5..1"),
        ("param p in 0.1..0.5; query p", "no-step", "param p in 0.1..0.5"),
        ("param p in 0.1..0.5 step 0; query p", "bad-step", "0"),
        ("param p in 0.1..0.5 step 5; query p", "bad-step", "5"),
        ("param p in 1..5; param q in 1..p; query p", "dependent-param", "p"),
        ("param p in 1..5; problem a { param p in 1..2; query p }", "duplicate-name", "p"),
        ("param p in 1..5; require p > 1; require p > 9; query p", "unmet-require", "require p > 9"),
        ("require P(A) > 0.5; query P(A)", "unmet-require", "require P(A) > 0.5"),
        ("require P(A); query P(A)", "not-a-condition", "P(A)"),
        ("param p in 1..9999; query p * P(Z)", "unknown-variable", "Z"),
        ('param p in 1..5; question { text "a {pp}"; ask p }', "unknown-placeholder", "{pp}"),
        ('question { text "?" }', "no-ask", 'question { text "?" }'),
        ("question { ask P(A); ask P(M) }", "given-twice", "ask P(M)"),
        ("question { query P(A) }", "misplaced", "query P(A)"),
        ("points 2; query P(A)", "misplaced", "points 2"),
        ("for i in 1..2 { question { ask 1 } }", "misplaced", "question { ask 1 }"),
        ("language fr; query P(A)", "unknown-language", "fr"),
        ("question { ask P(A); points -1 }", "bad-points", "-1"),
        ("param p in 1..2; question { ask P(A); points p }", "bad-points", "p"),
        ("question { ask P(A); tolerance 1% }", "bad-tolerance", "tolerance 1%"),
        ("question { ask P(A); tolerance rel 1 }", "bad-tolerance", "tolerance rel 1"),
        ("question { ask P(A); tolerance sig 0 }", "bad-tolerance", "tolerance sig 0"),
        ("question { ask P(A); choices 0.5, 0.6 }", "no-single-choice", "choices 0.5, 0.6"),
        ("question { ask P(A); choices 0.04, 0.039 }", "no-single-choice", "choices 0.04, 0.039"),
        ("question { ask P(A); choices 0.04, 0.5, 50% }", "same-choice", "50%"),
        ('question { choices "a", "b"; answer C }', "bad-answer", "C"),
        ("question { ask P(A); choices 0.04, 0.5; answer A }", "answer-and-ask", "answer A"),
        ("question { ask P(A); credit slips 50% }", "unknown-mistake", "slips"),
        ("question { ask P(A); credit slip 50 }", "bad-credit", "credit slip 50"),
        ("credit slip 50%; credit slip 25%; query P(A)", "duplicate-name", "slip"),
        ('problem a { section "B"; query P(A) }', "misplaced", 'section "B"'),
        ("question { ask P(A); follow q2 }; query P(M)", "later-question", "q2"),
        ("query P(A); question { ask P(M); follow q1 }", "wrong-follow", "question { ask P(M); follow q1 }"),
        ('question { ask P(A); mistake 1 "x" credit 25 }', "bad-credit", 'mistake 1 "x" credit 25'),
        ('question { ask blanket(A); mistake 1 "x" }', "not-a-number", 'mistake 1 "x"'),
    ],
)
def test_errors_name_their_place(text, code, place):
    with pytest.raises(Error) as raised:
        load(RADAR + text)
    errors = [d for d in raised.value.diagnostics if d.severity == "error"]
    assert [(d.code, d.span and d.span.text) for d in errors] == [(code, place)]


def test_each_problem_tells_its_own_errors():
    with pytest.raises(Error) as raised:
        load("problem a { P(M) = 0.5; query P(X); query P(Y) }\nproblem b { P(M) = 2; query P(M) }")
    assert [d.span.line for d in raised.value.diagnostics] == [1, 1, 2]


def test_only_weaknesses_that_no_draw_avoids_are_warned_of():
    text = "param h in {%s}; P(M) = 0.3; P(A | M) = h; P(A | not M) = 0.2; query P(M | A)"
    assert "weak-question" in {d.code for d in warnings(load(text % "0.2"))}  # the posterior is the prior
    assert warnings(load(text % "0.2, 0.9")) == []


def test_an_unused_param_is_warned_of():
    assert [d.code for d in warnings(load("param p in 1..3; query 1/3"))] == ["unused-param"]
