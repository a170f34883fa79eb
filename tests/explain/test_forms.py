"""Lines of working whose numbers are from the lecture notes, the textbook or a calculation by hand."""

from importlib import import_module

import pytest

from ppl.inference import Options
from ppl.questions.base import Question
from ppl.questions.registry import FAMILIES
from ppl.render import text
from tests.solutions import EXAMPLES, documents, printed


def example(name):
    return next(EXAMPLES.glob(f"*/{name}.ppl")).read_text("utf-8")


RADAR, BURGLARY = example("radar"), example("burglary")


def test_every_question_has_a_form():
    for family in FAMILIES:
        module = import_module(f"ppl.questions.{family}.question")
        classes = (
            own for own in vars(module).values() if isinstance(own, type) and issubclass(own, Question)
        )
        questions = {own for own in classes if own.__module__ == module.__name__}
        assert questions == set(import_module(f"ppl.questions.{family}.working").WORKINGS) != set()


@pytest.mark.parametrize(
    ("name", "query", "lines"),
    [
        (
            "radar",
            "P(Musuh | Alarm)",
            [
                "= 0.95 × 0.01 + 0.03 × 0.99 = 0.0095 + 0.0297 = 0.0392",
                "= 0.0095 / 0.0392 = 95/392 ≈ 0.2423",
                "Of 10,000 cases",
                "of the 392 cases with Alarm=T, 95 have Musuh=T",
            ],
        ),
        ("sigint", "Sumber | Enkripsi", ["Militer 0.1 0.9 0.09 0.5556", "= 1 / 0.162 ≈ 6.17284"]),
        ("fish", "P(a3, b1, x2, c3, d2)", ["= 0.25 × 0.6 × 0.6 × 0.5 × 0.4 = 0.018"]),
        ("fish", "P(x1, c1, b2)", ["D drops out", "= 0.114"]),
        ("drone-missions", "P(Sukses | Baik)", ["600 + 50 = 650", "600/650 = 12/13 ≈ 0.9231"]),
        (
            "spam-laplace",
            "score(Spam | diskon, not gratis, rapat, not laporan)",
            ["3/6 × 3/5 × 2/5 × 1/5 × 3/5"],
        ),
        ("patrol", "best(Aksi)", ["0.7 × 80 + 0.3 × (−20)", "0.7 × 30 + 0.3 × 50 = 21 + 15 = 36"]),
        ("patrol", "VPI(Cuaca)", ["0.7 × 80 + 0.3 × 50 = 71", "71 − 50 = 21"]),
        ("fever", "P(Fever | Cold, Flu, not Malaria)", ["1 − 0.6 × 0.2 = 0.88"]),
        (
            "d-separation",
            "dsep(A; B)",
            ["A → C ← B C is a collider, and neither it nor a descendant is observed"],
        ),
        ("d-separation", "dsep(A; B | F)", ["its descendant F is observed"]),
        ("dice", "P(D1 + D2 >= 10)", ["6 × 1/36 = 1/6"]),
        ("sprinkler", "weight(Cloudy=F, Sprinkler=T | Rain=T)", ["w = P(Rain=T | Cloudy=F) = 0.2"]),
        ("radar", "P(Musuh | likelihood(Alarm, <0.8, 0.2>))", ["0.01 × 0.95 × 0.8 + 0.01 × 0.05 × 0.2"]),
        ("text-classification", 'Class | Text="Chinese Tokyo"', ["(5 + 1) / (8 + 1 × 6) = 6/14"]),
        ("gaussian", "Sex | Height=6", ["(6 − 5.855)² / (2 × 0.0350333)", "≈ 1.57888"]),
        ("kidney-stones", "P(Cure | do(Size=small))", ["sets Size from outside"]),
    ],
)
def test_known_lines(name, query, lines):
    shown = printed(example(name), query)
    assert [line for line in lines if line not in shown] == []


@pytest.mark.parametrize("order", [("Alarm", "Earthquake"), ("Earthquake", "Alarm")])
def test_order_is_obeyed(order):
    shown = printed(BURGLARY, f"Burglary | JohnCalls, MaryCalls order {', '.join(order)}")
    assert shown.index(f"Sum out {order[0]}") < shown.index(f"Sum out {order[1]}")
    assert "0.284" in shown


def test_without_pruning_a_barren_variable_is_summed_out():
    query = "Burglary | JohnCalls using elimination"
    assert "MaryCalls drops out" in printed(BURGLARY, query)
    kept = printed(BURGLARY, query, Options(prune=False))
    assert "Sum out MaryCalls" in kept
    assert "drops out" not in kept


def test_a_step_keeps_the_digits_that_its_result_needs():
    model = "var A, B; prior A 1/3001; prior B 1/3002"
    assert "≈ 0.000333222 − 0.000333111 ≈ 1.11e-7" in printed(model, "P(A) - P(B)")


def test_evidence_that_the_answer_does_not_need_may_depend_on_an_open_decision():
    model = "var A, B, C; decision D; prior A 0.3; cpt C | A { T: 0.9; F: 0.2 }; cpt B | D { T: 0.5; F: 0.1 }"
    assert "Answer: P(A=T | C=T, B=T) = 27/41" in printed(model, "P(A | C, B)")


CHAIN = "var X[1..300]; prior X[1] 0.5; for t in 2..300 { cpt X[t] | X[t-1] { T: 0.9; F: 0.2 } }\n"
STAR = "var H, E[1..300]; prior H 0.3; for i in 1..300 { cpt E[i] | H { T: 0.6; F: 0.5 } }\n"


@pytest.mark.parametrize(
    "model",
    [
        CHAIN + "query X[300]",
        CHAIN + "query X[1..8]",
        CHAIN + "query mpe(given X[300])",
        CHAIN + "query marginals()",
        CHAIN + "query dsep(X[1]; X[300] | X[150])",
        CHAIN + "query parameters()",
        CHAIN + "query P(" + " or ".join(f"X[{i}]" for i in range(1, 40)) + ")",
        STAR + "query H | E[1..300] = T",
        STAR + "query blanket(H)",
        STAR + "query scope(H)",
        STAR + "query update(H | " + "; ".join(f"E[{i}]" for i in range(1, 60)) + ")",
    ],
    ids=lambda model: model.partition("query ")[2][:12],
)
def test_a_large_model_is_never_a_flood(model):
    shown = text.render(documents(model))
    assert shown.count("\n") < 120
    assert len(shown) < 6000
    assert "Answer" in shown


FORECAST = """
var W <sun, rain>; var F <good, bad>; decision Take <yes, no>
prior W <0.7, 0.3>; cpt F | W { sun: <0.8, 0.2>; rain: <0.1, 0.9> }
utility U | Take, W { yes, sun: 20; yes, rain: 70; no, sun: 100; no, rain: -10 }
"""
TESTS = "P(D) = 0.1; P(A | D) = 0.9; P(A | not D) = 0.2; P(B | D) = 0.7; P(B | not D) = 0.4"
HEIGHTS = "data d { H, K; 1, a; 3, a; 5, b; 7, b }; naive_bayes K from d gaussian H"


@pytest.mark.parametrize(
    ("model", "query", "lines"),
    [
        (FORECAST, "VPI(F)", ["0.8 × 0.7 + 0.1 × 0.3 = 0.59", "0.2 × 0.7 / 0.41 = 14/41"]),
        (BURGLARY, "marginals()", ["0.95 × 0.001 × 0.002 + 0.94 × 0.001 × 0.998", "0.9 × 0.002516442"]),
        (
            BURGLARY,
            "Burglary | Alarm, JohnCalls",
            ["P(Burglary | Alarm=T, JohnCalls=T) = P(Burglary | Alarm=T)"],
        ),
        (BURGLARY, "Burglary | JohnCalls order MaryCalls, Alarm", ["order MaryCalls, Alarm, Earthquake"]),
        (
            TESTS,
            "update(D | A; B)",
            ["P(B=T | A=T) = Σ_D P(B=T | D) P(D | A=T) = 0.7 × 1/3 + 0.4 × 2/3 = 0.5"],
        ),
        (TESTS, "update(A | B)", ["0.9 × 0.1 + 0.2 × 0.9", "does not state these likelihoods"]),
        (HEIGHTS, "K | H=400", ["H K=a 2 2", "(400 − 6)² / (2 × 2)", "Prior Likelihood Product Posterior"]),
        (example("drone-missions"), "score(Sukses | Baik)", ["600/1,000 = 0.6"]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_numbers_do_not_come_from_nowhere(model, query, lines):
    shown = printed(model, query)
    assert [line for line in lines if line not in shown] == []


def test_evidence_that_a_collider_makes_relevant_is_kept():
    assert "changes nothing" not in printed(BURGLARY, "Burglary | Earthquake, JohnCalls")
