from fractions import Fraction

import pytest

from ppl.diagnostics import LimitError
from tests.compile.models import DICE, RADAR, answers, codes, refusal

AB = "var A, B\nprior A 0.5\n"
SKY = "var Sky <clear, cloudy, storm>\n"
DATA = "data d { x, K; 1, a; 2, a; 3, b }\n"

# Each has one fault, so each must give one error.
FAULTS = {
    "row-sum": AB + "cpt B | A {\n  T: <0.95, 0.10>\n  F: <0.5, 0.5>\n}",
    "rounded-thirds": SKY + "prior Sky <0.33, 0.33, 0.33>",
    "rest-is-negative": SKY + "prior Sky <0.7, 0.7, _>",
    "row-length": SKY + "prior Sky <0.5, 0.5>",
    "lone-number": SKY + "prior Sky 0.5",
    "percent-sign-left-out": "var A\nprior A 95",
    "ambiguous-comma": "var A\nprior A 0,1",
    "decimal-commas": "var A\nprior A <0,2, 0,8>",
    "decimal-commas-and-semicolons": "var A\nprior A <0,2; 0,8>",
    "decimal-commas-and-spaces": "var A\nprior A <0,2 0,8>",
    "decimal-commas-that-add-up": "var A\nprior A <0,01>",
    "decimal-commas-in-a-loop": "for p in {0,1, 0,2} { query p }",
    "thousands": "var A\nprior A weights <1.250, 50>",
    "thousands-through-a-let": "let n = 1.023\nvar A\nfactor A { T: n; F: 1 }",
    "millions": "let n = 1.000.000\nquery n",
    "missing-row": AB + "cpt B | A { T: 0.5 }",
    "overlap": AB + "cpt B | A {\n  *: 0.5\n  T: 0.1\n}",
    "comma-between-rows": AB + "cpt B | A { T: 0.9, F: 0.1 }",
    "comma-between-lists": AB + "cpt B | A { T: <0.9, 0.1>, F: <0.1, 0.9> }",
    "no-colon": AB + "cpt B | A {\n  T 0.9\n  F: 0.1\n}",
    "too-many-keys": AB + "cpt B | A { T, T: 0.9; F: 0.1 }",
    "misspelt-state": SKY + "prior Sky uniform\nvar B\ncpt B | Sky { claer: 1; cloudy: 1; storm: 0 }",
    "misspelt-child": "var Musuh\nprior Musu 0.5\nquery Musuh",
    "misspelt-keyword": "var A\npiror A 0.5\nquery A",
    "never-declared": "prior A 0.5\nquery A\nquery P(A)",
    "missing-table": AB,
    "second-table": "var A\nprior A 0.5\nP(A) = 0.4",
    "declared-twice": "var A\nvar A <a, b>\nprior A <a: 1>",
    "cycle": "var A, B\ncpt A | B { *: 0.5 }\ncpt B | A { *: 0.5 }",
    "let-cycle": "let a = b\nlet b = a\nP(A) = a",
    "def-cycle": "def X = Y\ndef Y = X\nquery X",
    "let-left-out": "p = 0.3\nP(A) = p",
    "unknown-constant": AB + "cpt B | A { T: p; F: 1 - p }",
    "unclosed-brace": AB + "cpt B | A {\n  T: 0.9\n  F: 0.1\nquery B",
    "unclosed-list": "var A <a, b\nprior A <0.5, 0.5>\nquery P(a)",
    "unclosed-bracket": RADAR + "query P(M | A\nquery P(A)",
    "unclosed-quote": 'var A <"a, b>\nprior A uniform',
    "space-in-a-state": "var K <Pesawat Tempur, Drone>\nprior K uniform",
    "hyphen-in-a-state": "var K <light-on, off>\nprior K uniform",
    "reserved-word": "var in",
    "prose": RADAR + "Soal 1: hitung peluangnya",
    "query-left-out": RADAR + "P(M | A)",
    "prime": "P(A') = 0.3",
    "off-the-family": "var X[0..3]\nfor t in 0..3 { cpt X[t] | X[t-1] { *: 0.5 } }",
    "slide-row-missing": "P(A) = 0.3\nP(B | A) = 0.9",
    "slide-parents-differ": "P(A) = 0.3; P(C) = 0.3\nP(B | A) = 0.9\nP(B | C) = 0.1",
    "slide-row-sum": "P(A) = 0.3\nP(¬A) = 0.6",
    "slide-joint": "P(A, B) = 0.3",
    "impossible-total": "P(A) = 0.5\nP(B | A) = 0.9\nP(B) = 0.1",
    "wrong-total": RADAR + "P(A) = 0.05",
    "joint-sum": "var A\njoint A { T: 0.5; F: 0.6 }",
    "do-on-a-joint": "var A, B\njoint A, B { else: 1 }\nquery B | do(A)",
    "do-on-a-factor": "var A, B\nfactor A, B { else: 1 }\nquery B | do(A)",
    "gate-parent": SKY + "prior Sky uniform\nvar B\ncpt B | Sky noisy_or <0.5>",
    "edges-disagree": AB + "prior B 0.5\nedges A -> B",
    "bare-graph": "edges A -> B\nquery P(B)",
    "state-needed": SKY + "prior Sky uniform\nvar B\nprior B 0.5\nquery B | Sky",
    "ambiguous-state": DICE + "query P(6)",
    "position-for-a-state": RADAR + "query P(M=1)",
    "no-shared-state": RADAR + DICE + "query P(M = D1)",
    "not-numeric": RADAR + "query E(M + A)",
    "distribution-in-arithmetic": DICE + "query 1 - P(D1)",
    "ambiguous-division": RADAR + "query P(M, A) / P(M)P(A)",
    "two-bars": RADAR + "query P(M | A | M)",
    "unknown-question": RADAR + "query marginal(given A)",
    "same-label": RADAR + "query q2: M\nquery A",
    "expect-shape": RADAR + "query dsep(M; A) expect 0.5",
    "table-for-a-decision": "decision D\nprior D 0.5",
    "decision-order": "decision D1 | X\ndecision D2\nvar X\ncpt X | D2 { *: 0.5 }",
    "not-a-decision": RADAR + "query best(M)",
    "no-files": 'import "other.ppl"\nquery X',
    "ragged-data": "data d {\n  x, K\n  5,5, a\n}\nnaive_bayes K from d\nquery K",
    "unknown-column": DATA + "naive_bayes Kelas from d\nquery Kelas",
    "undeclared-value": DATA + "var K <a, c>\nlearn K from d",
    "unseen-row": DATA + "var K <a, b, c>\nnaive_bayes K from d",
    "no-variance": DATA + "naive_bayes K from d gaussian x\nquery K | x=2",
    "feature-as-target": DATA + "naive_bayes K from d words x\nquery x",
    "feature-as-parent": DATA + "naive_bayes K from d words x\nvar Y\ncpt Y | x { *: 0.5 }",
    "no-braces": AB + "cpt B | A\n  T: <0.9, 0.1>\n  F: <0.1, 0.9>\nquery B",
    "round-brackets": "var A\nprior A (0.2, 0.8)",
    "square-brackets": DICE + "query E[D1 + D2]",
    "comma-between-lines": "P(A) = 0.5, P(B) = 0.2\nquery B",
    "comma-between-vars": "var S <a, b>, W <c, d>",
    "slide-states-undeclared": "P(Sky=clear) = 0.7\nP(Sky=rain) = 0.3\nquery P(clear)\nquery Sky",
    "slide-prior-left-out": "P(Alarm | Enemy) = 0.9\nP(Alarm | ¬Enemy) = 0.1\nquery P(Enemy | Alarm)",
    "slide-cases-as-variables": "P(Spam) = 0.4; P(Ham) = 0.6\nP(Free | Spam) = 0.8\nP(Free | Ham) = 0.1",
    "slide-square-brackets": "P[A] = 0.5",
    "slide-as-a-head": AB + "cpt P(B | A) { T: 0.9; F: 0.1 }",
    "slash-for-a-bar": RADAR + "query P(M/A)",
    "complement": RADAR + "query P(M^c)",
    "equals-for-expect": RADAR + "query P(M) = 0.01",
    "another-word-for-query": RADAR + "print P(M | A)",
    "states-without-brackets": "var Sky clear, cloudy\nprior Sky uniform",
    "two-sums-or-a-decimal": DICE + "query P(D1 + D2 = 7,11)",
    "two-states-or-a-decimal": "var U[1..2] <1, 0>\nprior U[1..2] 0.9\nquery P(U[1..2] = 1,0)",
    "function-in-an-event": DICE + "query P(max(D1, D2) = 6)",
    "rest-in-a-likelihood": RADAR + "query M | likelihood(A, <0.8, _>)",
    "decimal-commas-in-a-likelihood": RADAR + "query P(M | likelihood(A, <0,8, 0,2>))",
    "member-without-brackets": "var R[0..2]\nprior R[0..2] 0.5\nquery R2",
    "complement-as-a-name": "P(A) = 0.7\nP(Aᶜ) = 0.3\nquery P(Aᶜ | A)",
    "bar-over-a-name": "P(A) = 0.7\nP(Ā) = 0.3\nP(B | A) = 0.5\nP(B | Ā) = 0.1\nquery P(Ā | B)",
    "not-in-a-name": "P(TidakHujan) = 0.7\nP(Hujan) = 0.3",
    "decimal-commas-that-fit": "var A <1..4>\nprior A weights <2,5; 7,5>",
    "one-decimal-as-a-likelihood": RADAR + "query M | likelihood(A, <0,8>)",
    "event-of-no-variable": RADAR + "query P(M | 1=1)",
    "assignment-statement": "param p in {0.1, 0.2}\nP(A) = p",
}


@pytest.mark.parametrize("name", FAULTS)
def test_message(name, snapshot):
    problem = refusal(FAULTS[name])
    assert len(problem.diagnostics) == 1, str(problem)
    assert str(problem) == snapshot


def test_pasted_bullets_and_decimal_commas_in_arithmetic_are_no_errors():
    text = "• P(A) = 1 - 0,75\n- P(B | A) = 0,5 × 0,4\n\uf0b7\tP(B | ¬A) = 0\nquery P(B)"
    assert answers(text) == [Fraction(1, 20)]
    assert answers(DICE + "query P((D1 + D2) / 2 = 1,5)") == [Fraction(2, 36)]


def test_plus_and_minus_are_the_results_of_one_test():
    text = "P(Ill) = 0.1\nP(+ | Ill) = 0.9\nP(− | ¬Ill) = 0.8\nquery P(Ill | +)\nquery P(Ill | Test=-)"
    assert answers(text) == [Fraction(9, 27), Fraction(1, 73)]


def test_what_only_looks_like_a_slip_is_read():
    assert answers("var NotA; P(A) = 0.5; P(NotA) = 0.5; P(E) = 1; P(Note) = 1; query P(NotA | A)") == [0.5]
    assert answers("var A <only>; prior A 1; query P(only)") == [1]
    assert answers(RADAR + "query P(M | likelihood(A, <0,1>)) - P(M | ¬A)") == [0]


def test_variables_called_by_numbers_need_no_quotes_in_a_question():
    text = 'var "1", "7" <0, 1>\nprior "1" 0.25\ncpt "7" | "1" { 0: 0.5; 1: 1 }\n'
    asked = "query P(7=0)\nquery 1 - P(7=0 | 1=0)\nquery 1 | 7=0\nquery map(7)"
    assert answers(text + asked) == [0.375, 0.5, {"0": 1, "1": 0}, {"7": "1"}]


def test_edges_declare_what_slide_lines_do_not():
    assert answers("edges A -> B -> C; P(A) = 0.5; query dsep(A; C | B)") == [True]


def test_independent_errors_come_together_in_order():
    text = (
        "var A, B, C\nprior A <0.5 0.5>\ncpt B | A {\n T: 2\n F: <0.1, 0.1>\n}\nquery D\nquery (\nquery B | A"
    )
    assert codes(text) == ["missing-table", "syntax", "out-of-range", "row-sum", "unknown-variable", "syntax"]


def test_a_flood_of_errors_is_cut_short():
    assert codes("nonsense\n" * 5000) == ["unknown-statement"] * 100 + ["stopped"]


@pytest.mark.parametrize(
    "text",
    [
        "query " + "(" * 5000 + "1" + ")" * 5000,
        "query " + "(" * 5000,
        "query " + "not " * 5000 + "A",
        "query " + "2^" * 5000 + "2",
        "var A\nprior A " + "<" * 5000,
        "for i in 1..1 {" * 500 + "}" * 500,
        "query 9^9^9",
        "query 1e999999999999",
        "query " + "9" * 5000,
        "var X[1..10^30]",
        "var X <1..10^30>",
        "for i in 1..10^30 { }",
        "for i in 1..1000 { for j in 1..100000 { query i; query j; query i; query j; query i; query j } }",
        "var X[1..23]\njoint X[1..23] { else: 1 }",
        "query 1\n" * 500_001,
        "var X[1..60], Y\ncpt Y | X[1..60] { else: 0.5 }",
    ],
    ids=lambda text: text[:24],
)
def test_limits(text):
    assert isinstance(refusal(text), LimitError)


def test_what_is_long_or_just_within_the_limits_is_read():
    assert answers("query " + "(1 + " * 39 + "1" + ")" * 39) == [40]
    assert answers("for i in 1..1 {" * 39 + "query 7" + "}" * 39) == [7]
    assert answers("query " + "1 + " * 2000 + "1") == [2001]
    lets = "".join(f"let a{i} = a{i + 1} + 1\n" for i in range(1500))
    assert answers(lets + "let a1500 = 0\nquery a0") == [1500]
