"""Answers far outside the range of floats, and work at the limits."""

import math
import random
import tracemalloc

import pytest

import ppl
from ppl.inference import Options, impossible, slicing

LEAD_CHANGES = """
var H, E[1..1200]
prior H 0.3
for i in 1..600    { cpt E[i] | H { T: 0.005; F: 0.5 } }
for i in 601..1200 { cpt E[i] | H { T: 0.5; F: 0.005 } }
"""


def clique(count):
    """Every pair prefers to agree, so a weight depends only on how many are true."""
    pairs = [(i, j) for i in range(1, count + 1) for j in range(1, i)]
    return f"var X[1..{count}]\n" + "\n".join(
        f"factor X[{i}], X[{j}] {{ T, T: 1.1; else: 1 }}" for i, j in pairs
    )


def test_a_hypothesis_that_falls_behind_and_recovers():
    model = ppl.parse(LEAD_CHANGES)
    seen = {f"E[{i}]": "T" for i in range(1, 1201)}
    half = dict(list(seen.items())[:600])
    assert model.posterior("H", seen)["T"] == pytest.approx(0.3)
    assert model.marginals(seen)["H"]["T"] == pytest.approx(0.3)
    assert model.log10_probability(seen) == pytest.approx(600 * math.log10(0.0025))
    assert model.mpe(seen).log10 == pytest.approx(math.log10(0.7) + 600 * math.log10(0.0025))
    assert model.predict("H", {name: ["T", "T" if name in half else None] for name in seen})[
        :, 0
    ] == pytest.approx([0.3, 0])


def test_a_posterior_below_the_smallest_float():
    model = ppl.parse(
        "var H, E[1..3000]; prior H 0.5; for i in 1..3000 { cpt E[i] | H { T: 0.005; F: 0.5 } }"
    )
    assert model.query("P(H | E[1..3000] = T)").log10 == pytest.approx(-6000)


def test_a_faint_dependence_is_not_called_independence():
    model = ppl.parse(
        "var X[0..5000]; prior X[0] 0.5; for t in 1..5000 { cpt X[t] | X[t-1] { T: 0.7; F: 0.3 } }"
    )
    assert model.query("indep(X[1]; X[200])").value is False
    assert model.query("indep(X[1]; X[5000] | X[9])").value is True
    with pytest.raises(ppl.QueryError, match="too weak to tell"):
        model.query("indep(X[1]; X[5000])")


def test_table_entries_beyond_floats():
    model = ppl.parse("var A, B; prior A 1e-400; cpt B | A { T: 0.5; F: 1.5e-400 }")
    assert model.posterior("A", {"B": "T"})["T"] == pytest.approx(0.25)


def test_slicing_keeps_the_budget_and_the_answer():
    count, budget = 19, 2**19
    weights = [math.comb(count, k) * 1.1 ** math.comb(k, 2) for k in range(count + 1)]
    model = ppl.parse(clique(count), max_memory=budget)
    model.posterior("X[1]", {f"X[{i}]": "T" for i in range(2, 15)})  # imports and set-up are not work
    tracemalloc.start()
    found = model.marginals()["X[7]"]["T"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == pytest.approx(sum(k * w for k, w in enumerate(weights)) / sum(weights) / count)
    assert peak < 2 * budget < 8 * 2**18  # the largest table alone would pass it
    assert set(model.mpe().value.values()) == {"T"}


@pytest.mark.parametrize(
    ("text", "question", "code"),
    [
        (clique(45), "X[1]", "too-much-work"),
        (LEAD_CHANGES, "E[1..30]", "answer-too-large"),
        (
            "var X[0..50]; prior X[0] 1; for i in 1..50 { cpt X[i] | X[i-1] { *: 0.5 } }",
            "X[50] using enumeration",
            "too-much-work",
        ),
    ],
    ids=["dense", "joint", "enumeration"],
)
def test_work_past_a_limit_is_refused(text, question, code):
    with pytest.raises(ppl.LimitError) as caught:
        ppl.parse(text).query(question)
    assert caught.value.diagnostics[0].code == code


@pytest.fixture(scope="module")
def findings():
    """Each of 400 findings has two of 60 causes, which ties the causes together past all hope."""
    rng, lines = random.Random(1), ["var Alone, R[1..60], S[1..400]", "prior Alone 0.3"]
    lines += [f"prior R[{i}] 0.5" for i in range(1, 61)]
    for i in range(1, 401):
        a, b = rng.sample(range(1, 61), 2)
        lines.append(f"cpt S[{i}] | R[{a}], R[{b}] {{ F, F: 0; else: 0.9 }}")
    return ppl.parse("\n".join(lines))


def test_evidence_in_a_part_too_dense_to_sum_is_proved_by_a_witness(findings):
    assert findings.query("P(Alone | S[1..400] = T)").exact == "3/10"


def test_marginals_of_findings_that_are_too_dense_for_one_plan(findings):
    found = findings.marginals({"S[1]": "T"})
    causes = findings.parents["S[1]"]
    apart = next(name for name, own in findings.parents.items() if own and not {*own} & {*causes})
    assert found[causes[0]]["T"] == pytest.approx(2 / 3)
    assert found[apart]["T"] == pytest.approx(0.75 * 0.9)


def test_impossible_evidence_names_only_the_pieces_that_clash():
    model = ppl.parse("var A, B, C, D; prior A 0.5; prior C 0.5; prior D 0.5; cpt B | A { T: 1; F: 0 }")
    with pytest.raises(ppl.ImpossibleEvidence, match="the evidence A=T, B=F is impossible"):
        model.query("D | C, A, not B")


def test_long_work_reports_progress(program, monkeypatch):
    monkeypatch.setattr(slicing, "_LONG_WORK", 0)
    made, shares = program(clique(21)), []
    made.query("X[1]").answer(made.network, Options(progress=shares.append))
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] == 1


def test_a_row_of_one_table_that_lies_wholly_below_floats(engine):
    text = "var A, B; factor A, B { T, T: 1e-400; F, T: 3e-400; else: 1 }"
    assert engine.ask(text, "P(A | B)").value == engine.same(0.25)
    assert ppl.parse(text).posterior("A", {"B": "T"})["T"] == pytest.approx(0.25)


def test_weights_whose_sum_overflows(tmp_path):
    (path := tmp_path / "large.uai").write_text("MARKOV 1 2 1 1 0 2 0.5e308 1.5e308")
    assert ppl.load(path).posterior("0") == pytest.approx({"0": 0.25, "1": 0.75})


def test_features_that_each_rule_out_a_class_are_not_called_a_tie():
    model = ppl.parse(
        "data d {\n X, Y, K\n -1, -1, a\n 1, 1, a\n 1999, 999, b\n 2001, 1001, b\n}\n"
        "naive_bayes K from d gaussian X, Y"
    )
    assert model.query("P(K=a | X=0, Y=0)").value == 1
    with pytest.raises(ppl.QueryError, match="X, Y is far from all the data"):
        model.query("K | X=0, Y=1000")


def test_an_event_apart_from_evidence_too_dense_to_sum(findings):
    assert findings.query("P(Alone or not Alone | S[1..400] = T)").exact == "1"


def test_rows_that_are_too_dense_together_and_easy_apart(findings):
    columns = {f"S[{i}]": ["T" if row == i else None for row in range(1, 401)] for i in range(1, 401)}
    expected = [2 / 3 if "R[1]" in findings.parents[name] else 0.5 for name in columns]
    assert findings.predict("R[1]", columns)[:, 0] == pytest.approx(expected)


def peak_of(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_column_with_gaps_and_many_states():
    model = ppl.parse("var K; var Code <1..4000>; prior K 0.3; cpt Code | K { *: uniform }")
    found, peak = peak_of(lambda: model.predict("K", {"Code": ["7", None]}))
    assert found[:, 0] == pytest.approx([0.3, 0.3]) and peak < 2**24


def test_ties_do_not_each_copy_the_evidence():
    model = ppl.parse("var X[1..1011]; for i in 1..1011 { prior X[i] 0.5 }")
    found, peak = peak_of(lambda: model.query("map(X[1..12] | X[12..1011] = F)"))
    assert {tie["X[12]"] for tie in found.ties} == {"F"} and peak < 2**24


def test_naming_impossible_evidence_keeps_the_budget(monkeypatch):
    budgets = []
    monkeypatch.setattr(impossible, "require_possible", lambda *given: budgets.append(given[-1].max_memory))
    with pytest.raises(ppl.ImpossibleEvidence):
        ppl.parse("var A; prior A 0", max_memory=2**18).query("A | A")
    assert set(budgets) == {2**18}
