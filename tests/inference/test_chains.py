"""`stationary`, from its syntax to Moodle. The numbers are by hand, or from numpy's eigenvectors."""

import random
from fractions import Fraction as F

import numpy as np
import pytest
from click.testing import CliRunner

import ppl
from ppl.cli import main
from tests.marking.classroom import mark
from tests.solutions import documents, equations, faults, printed

WEATHER = """var W[0..2] <sun, rain>; prior W[0] <1, 0>
for t in 1..2 { cpt W[t] | W[t-1] { sun: <0.9, 0.1>; rain: <0.3, 0.7> } }
"""
# It swings between b and the others for ever: π(b) = 1/2, and a and c share the rest as 1 to 3.
PERIODIC = """var X[0..1] <a, b, c>; prior X[0] <1, 0, 0>
cpt X[1] | X[0] { a: <0, 1, 0>; b: <0.25, 0, 0.75>; c: <0, 1, 0> }
"""


def chain(rows):
    states = [f"s{n}" for n in range(len(rows))]
    body = "; ".join(f"{state}: weights {row}" for state, row in zip(states, rows, strict=True))
    return f"var X[0..1] <{', '.join(states)}>; prior X[0] uniform; cpt X[1] | X[0] {{ {body} }}"


def test_known_chains():
    assert ppl.parse(WEATHER).query("stationary(w) expect <0.75, _>").exact == {"sun": "3/4", "rain": "1/4"}
    assert ppl.parse(PERIODIC).query("stationary(X)").exact == {"a": "1/8", "b": "1/2", "c": "3/8"}
    assert ppl.parse(chain([[1, 1], [0, 1]])).query("stationary(X)").exact == {"s0": "0", "s1": "1"}


def test_a_learned_chain_may_list_its_states_in_two_orders():
    """Sun stays with chance 1/2, and rain never: π(sun) = 2/3."""
    model = 'data d {\n"W[0]","W[1]"\nsun,rain\nrain,sun\nsun,sun\n}\n'
    model += "learn W[0] from d; learn W[1] | W[0] from d"
    assert ppl.parse(model).query("stationary(W)").exact == {"sun": "2/3", "rain": "1/3"}
    assert "sun 0.5 0.5 rain 0 1" in printed(model, "stationary(W)")


@pytest.mark.parametrize("seed", range(60))
def test_against_eigenvectors(seed):
    generator = random.Random(seed)
    size = generator.randint(2, 6)
    rows = [[generator.choice([0, 0, 0, 1, 2, 7]) for _state in range(size)] for _row in range(size)]
    rows = [row if any(row) else [int(s == n) for s in range(size)] for n, row in enumerate(rows)]
    values, vectors = np.linalg.eig((np.array(rows) / np.sum(rows, axis=1, keepdims=True)).T)
    fixed = vectors[:, np.isclose(values, 1)].real
    if fixed.shape[1] > 1:
        with pytest.raises(ppl.QueryError, match="several-stationary"):
            ppl.parse(chain(rows)).query("stationary(X)")
        return
    found = ppl.parse(chain(rows)).query("stationary(X)").value
    assert list(found.values()) == pytest.approx(fixed[:, 0] / fixed.sum(), abs=1e-9)
    (solution,) = documents(chain(rows) + "\nquery stationary(X)")
    assert [fault for line in equations(solution) for fault in faults(line)] == []


@pytest.mark.parametrize(
    ("model", "query", "code"),
    [
        (WEATHER, "stationary(V)", "unknown-variable"),
        (WEATHER, "stationary(W[1])", "arguments"),
        (WEATHER, "stationary(W | W[0]=sun)", "arguments"),
        ("P(A) = 0.5", "stationary(A)", "not-a-chain"),
        ("var A[1..2]; prior A[1] 0.5; prior A[2] 0.5", "stationary(A)", "not-a-chain"),
        (PERIODIC + "var X[2] <a, b, c>; cpt X[2] | X[1] { else: uniform }", "stationary(X)", "not-a-chain"),
        (WEATHER + "factor W[1] { sun: 1; rain: 9 }", "stationary(W)", "not-a-chain"),
        (chain([[1, 0], [0, 1]]), "stationary(X)", "several-stationary"),
        (chain([[1] * 101] * 101), "stationary(X)", "too-large"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_errors(model, query, code):
    with pytest.raises(ppl.Error) as caught:
        ppl.parse(model).query(query)
    assert caught.value.diagnostics[0].code == code


def test_the_working():
    shown = printed(WEATHER, "stationary(W)")
    assert "π(sun) = 0.9 × π(sun) + 0.3 × π(rain)" in shown
    assert "π(sun) = 0.3 / (0.3 + 0.1) = 0.75" in shown


@pytest.mark.parametrize(
    ("typed", "score"),
    [
        ("0.125; 0.5; 0.375", 1),
        ("π(b) = 1/2, π(a) = 1/8, π(c) = 3/8", 1),
        ("P(a) = 0.25 × 0.5 = 0.125\nP(b) = 0.5\nP(c) = 0.375", 1),
        ("<0.25, 0.5, 0.25>", F(1, 3)),
    ],
)
def test_marking(typed, score):
    result = mark(PERIODIC + "query stationary(X)", typed, "q1")
    assert (result.score, result.private_note) == (score, "")


def test_moodle(tmp_path):
    (tmp_path / "a.ppl").write_text(PERIODIC + "query stationary(X)")
    CliRunner().invoke(main, ["export", "moodle", str(tmp_path / "a.ppl"), "--out", str(tmp_path / "a.xml")])
    bank = (tmp_path / "a.xml").read_text("utf-8")
    assert all(f":NUMERICAL:={share}:" in bank for share in ("0.125", "0.5", "0.375"))
