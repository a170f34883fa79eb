"""What each form means. Every value here was worked out by hand."""

import pickle
from fractions import Fraction as F

import pytest

from ppl.compile.constants import let_values, number_of
from ppl.compile.expansion import is_assignment
from ppl.compile.files import NO_FILES
from ppl.diagnostics import QueryError, Source
from ppl.inference import DEFAULT
from ppl.model.events import And, Comparison, Evidence, InStates, Likelihood, Not, Or, ValueOf, is_state
from ppl.model.notation import spell_evidence, spell_name, spell_state
from ppl.program import compile_statements
from ppl.syntax import parse, parse_expression
from tests.compile.models import DICE, RADAR, answers, program


@pytest.mark.parametrize(
    "text",
    [
        RADAR,
        "cpt A | M\n{\n F: [0.03, _],\n T: <F = 5%, T = 19/20>\n}\nprior M = 0,01; var A; var M <F, T>",
        "VAR M, A <ya, tidak> // note\nPrior m: weights 1, 99\ncpt a | m { true: .95; else: 3e-2 }",
        "var A; var M <F, T>; prior M 0.01; cpt A | M { M: 0.95; ¬M: 0.03 }",
        "P(M) = 1%\nP(A | M) = 0,95\nP(¬A | ~M) = 0.97",
        "𝑃(M)\xa0= 10⁻²\nP(A=T given M=T) = 1 − 0.05\nP(A) = 0.0392",
        "var M, A\nprior M ⟨0.01,\n 0.99⟩\ncpt A | M { M=T: 0.95 }\nP(A) = 0.0392",
        "let f = h / 95 × 3\nlet h = 0,95\nvar M, A\nprior M { T: 0.01; F: _ }\ncpt A | M { T: h; F: f }",
        "var M, A\njoint M, A { T, T: 95; T, F: 5; F, T: 297; F, F: 9603 }",
        "var M, A\njoint A, M { T, T: 0,0095; F, T: 0.0005; T, F: 0.0297; F, F: 0.9603 }",
        "var M, A\nfactor M { T: 1; F: 99 }\ncpt A | M { T: 0.95; F: 0.03 }",
        "var M, A\nprior M 0.01\ncpt A | M noisy_or <92/97> leak 0.03",
    ],
)
def test_spellings_of_one_model(text):
    assert answers(text + "\nquery P(M | A)") == [F(95, 392)]


@pytest.mark.parametrize(
    ("asked", "value"),
    [
        ("P(D1=1 or D1=2 and D2=1)", F(7, 36)),
        ("P(D1=1 or D1=2, D2=1)", F(2, 36)),
        ("P(not D1=1 and D2=1)", F(5, 36)),
        ("P(¬(D1=1, D2=1))", F(35, 36)),
        ("P(2 ≤ D1 < 5)", F(1, 2)),
        ("P(D1 ∉ {1, 3..4})", F(1, 2)),
        ("P(D1 + D2 in {7, 11})", F(2, 9)),
        ("P(D1 != D2)", F(5, 6)),
        ("P(D1 = 2 * D2)", F(1, 12)),
        ("P(D1 = k)", F(1, 6)),
        ("P(Mean > 5)", F(1, 12)),
        ("P(Mean = 1.5)", F(1, 18)),
        ("E(-D1^2 | D1 <= 2)", F(-5, 2)),
        ("P(D1=1)P(D2=1) / 2", F(1, 72)),
        ("2^3^2 - 2¹⁰ / 4 / 2", 384),
        ("0,5 * k", F(3, 2)),
    ],
)
def test_events_and_arithmetic(asked, value):
    assert answers(f"{DICE}let k = 3\ndef Mean = (D1 + D2) / 2\nquery {asked}") == [value]


def test_t_can_be_a_variable_on_a_slide():
    assert answers("P(D) = 1%\nP(T | D) = 0,9\nP(T | ¬D) = 0,1\nquery P(D | T)") == [F(1, 12)]


def test_an_exact_state_wins_over_a_variable_in_another_case():
    text = "var X <a, b>\nvar A\nprior X <0.2, 0.8>\nprior A 0.6\nquery P(a)\nquery P(A)\nquery P(B)"
    assert answers(text) == [F(1, 5), F(3, 5), F(4, 5)]


def test_a_counter_is_not_taken_for_a_truth_word():
    text = "var X <0, 1>\nprior X 0.9\nfor t in 0..1 { query P(X=t) }"
    assert answers(text) == [F(1, 10), F(9, 10)]
    assert [query.text for query in program(text).queries] == ["P(X=0)", "P(X=1)"]


@pytest.mark.parametrize("rows", ["t: t/10; else: 0", "t: q; else: 0", "D=t: q; else: 0"])
def test_a_table_in_a_loop_follows_the_counter(rows):
    text = "var D <1..2>; var Y[1..2]; prior D <0.2, 0.8>\n"
    text += f"for t in 1..2 {{ let q = t/10; cpt Y[t] | D {{ {rows} }} }}"
    assert answers(text + "\nquery P(Y[1]); query P(Y[2])") == [F(2, 100), F(16, 100)]


def test_a_table_in_a_loop_follows_the_order_of_states():
    text = "var X[1] <T, F>; var X[2] <F, T>\nfor i in 1..2 { prior X[i] 0.1 }\nquery P(X[1], X[2])"
    assert answers(text) == [F(1, 100)]


def test_a_sum_just_off_one_is_rescaled():
    assert answers("var X <a, b, c>\nprior X <0.3333333, 0.3333333, 0.3333333>\nquery P(a)") == [F(1, 3)]


def test_totals_supply_rows_down_a_chain():
    text = "P(C) = 0.3\nP(C | B) = 0.2\nP(B) = 0.5\nP(B | A) = 0.9\nP(A) = 0.3\n"
    assert answers(text + "query P(B | ¬A); query P(C | ¬B)") == [F(23, 70), F(2, 5)]
    assert [note.code for note in program(text).diagnostics] == ["derived-row"] * 2


def test_a_joint_has_uniform_rows_below_a_zero():
    network = program("var A, B\njoint A, B { T, T: 3; T, F: 1; else: 0 }").network
    assert network.tables[1].cells.fractions() == [F(3, 4), F(1, 4), F(1, 2), F(1, 2)]
    assert network.joints[0].counts


def test_observe_reaches_only_the_queries_below_it():
    assert answers(RADAR + "query P(M)\nobserve A\nquery P(M)") == [F(1, 100), F(95, 392)]
    assert answers("edges A -> B -> C\nquery dsep(A; C)\nobserve B\nquery dsep(A; C)") == [False, True]


@pytest.mark.parametrize(
    "name",
    [
        "light-on",
        "<5",
        "and",
        "a b",
        'say "x"',
        "a\\n",
        "a\nb",
        "R₁",
        "X[1]",
        "01",
        "-3",
        "é",
        "#",
        "“a”",
        "+",
        "*",
    ],
)
def test_whatever_notation_spells_is_read_back(name):
    variable, state = spell_name(name), spell_state(name)
    text = f"var {variable} <{state}, z>\nvar Y\nprior {variable} <0.25, 0.75>\n"
    text += f"cpt Y | {variable} {{\n  {state}: <1, 0>\n  z: <0, 1>\n}}\nquery P(Y, {variable}={state})"
    assert program(text).network.variables[0] == (name, (name, "z"))
    assert answers(text) == [F(1, 4)]


def test_spelled_evidence_is_read_back():
    compiled = program(DICE)
    either = Or((And((is_state(0, 1), is_state(1, 2))), Not(Comparison(ValueOf(0), "<", F(-5, 3)))))
    given = Evidence((either, InStates(1, frozenset({0, 3}))), ((0, 2),), (Likelihood(1, (F(1, 2),) * 6),))
    text = ", ".join(spell_evidence(given, compiled.network.variables))
    assert compiled.query(f"D1 | {text}").question.evidence == given


@pytest.mark.parametrize(
    ("asked", "agrees"),
    [
        ("P(M | A) expect 0.242", True),
        ("P(M | A) expect 0.2420", False),
        ("P(M | A) expect 24,2%", True),
        ("P(M | A) expect 95/392", True),
        ("P(M | A) expect 95/393", False),
        ("P(M | A) expect 0", False),
        ("P(M | A) expect 2.42 × 10^-1", True),
        ("P(M | A) expect 2.43e-1", False),
        ("P(M, A) expect 0.010", True),
        ("P(M, A) expect 0.009", False),
        ("M | A expect <F: 0.76>", True),
        ("M | A expect 0.76", False),
        ("M, A expect <0.0095, 0.0005, 0.0297, 0.96>", True),
        ("M, A expect <0.0095, 0.0297, 0.0005, 0.96>", False),
        ("update(M | A) expect <0.01, 0.24>", True),
        ("marginals(given A) expect <A: 1>", False),
        ("map(M | A) expect F", True),
        ("mpe() expect M=F, A=T", False),
        ("dsep(M; A) expect tidak", True),
        ("blanket(M) expect {}", False),
    ],
)
def test_expect(asked, agrees):
    compiled = program(RADAR)
    query = compiled.query(asked)
    assert (query.check(query.answer(compiled.network, DEFAULT)) is None) == agrees


def test_constants_from_outside():
    statements = parse(Source("m", "let one = 1\nlet q = one - p\nP(A) = q"))
    compiled = pickle.loads(pickle.dumps(compile_statements(statements, NO_FILES, {"p": F(1, 4)})))
    node = parse_expression(Source("follow", "P(A) * q / q1"))
    assert compiled.question(node, {"q1": F(1, 2)}).answer(compiled.network).value == F(9, 8)
    assert let_values(statements) == {"one": 1}
    assert number_of(parse_expression(Source("text", "1 - p")), {"p": F(1, 4)}) == F(3, 4)
    assert not is_assignment(statements)
    assert is_assignment(parse(Source("m", "for i in 1..2 { question q[i] { ask 1 } }")))


@pytest.mark.parametrize("text", ["", "M |", "M; A", "Nobody", "P(M"])
def test_a_bad_question_is_a_query_error(text):
    with pytest.raises(QueryError):
        program(RADAR).query(text)
