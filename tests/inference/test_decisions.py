"""Models with decisions, against hand calculation."""

from dataclasses import replace
from fractions import Fraction

import pytest

import ppl

WILDCAT = """
var Oil; var Result <good, bad, none>; var Cheer, Rain
decision Test <yes, no>
decision Drill <yes, no> | Result
prior Oil 0.4; prior Rain 0.25
cpt Result | Test, Oil { yes, T: <0.9, 0.1, 0>; yes, F: <0.2, 0.8, 0>; no, *: <0, 0, 1> }
cpt Cheer | Result { good: 0.8; else: 0.1 }
utility Fee | Test { yes: -5; no: 0 }
utility Gain | Drill, Oil { yes, T: 100; yes, F: -50; no, *: 0 }
"""


@pytest.fixture
def ask(engine):
    engine.options = replace(engine.options, max_memory=max(engine.options.max_memory, 4000))
    return lambda question, text=WILDCAT: engine.ask(text, question).value


def refusal(question, text=WILDCAT):
    with pytest.raises(ppl.QueryError) as caught:
        ppl.parse(text).query(question)
    return caught.value.diagnostics[0].code


def test_two_decisions_in_turn(engine, ask):
    assert ask("EU(Test)") == engine.same({"yes": 36 - 6 - 5, "no": 40 - 30})
    assert ask("EU(Drill)") == engine.same({"yes": 10, "no": 0})
    assert ask("best(Test | Drill=yes)") == {"Test": "no"}
    assert ask("EU(Drill=yes | do(Test=yes), Result=good)") == engine.same(Fraction(125, 2) - 5)
    assert ask("MEU(given do(Result=good))") == engine.same(10)
    assert ask("VPI(Oil)") == engine.same(40 - 25)
    assert ask("VPI(Rain)") == 0


@pytest.mark.parametrize(
    "question", ["P(Test=yes, Oil)", "P(Drill=yes and Rain | Oil)", "score(Test=yes)", "score(Test=no, Oil)"]
)
def test_an_action_has_no_probability(question):
    assert refusal(question) == "open-decision"


def test_an_event_that_the_evidence_cuts_off_from_a_decision():
    assert ppl.parse(WILDCAT).query("P(Cheer or Rain | Result=good)").exact == "17/20"


def test_independence_under_each_action():
    model = ppl.parse(WILDCAT)
    assert model.query("indep(Oil; Result | Test)").value is False
    assert model.query("indep(Oil; Result | Test=no)").value is True


@pytest.mark.parametrize("question", ["best(Test)", "EU(Test)"])
def test_a_decision_that_is_already_taken(question):
    assert refusal(question, WILDCAT + "observe Test=yes") == "already-decided"


def test_undirected_factors_are_normalised_for_the_action_taken(engine, ask):
    text = "decision D <a, b>; var X; cpt X | D { a: 0.5; b: 0.1 }; factor X { T: 3; F: 1 }"
    assert ask("score(X | D=a)", text) == engine.same(Fraction(3, 4))
    assert engine.ask(text, "mpe(given D=b)").probability == engine.same(Fraction(3, 4))


def test_a_huge_penalty_on_one_action_costs_the_others_no_digits(engine, ask):
    text = "decision D <a, b>; var X; prior X 0.3; utility U | D, X { a, T: 0.1; a, F: 0.2; b, *: -1e18 }"
    assert ask("EU(D=a)", text) == engine.same(Fraction("0.17"))
