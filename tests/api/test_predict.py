import io
import math
import random
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest

import ppl

MODEL = """var C <a, b>; var N <1, 0, 2>; var Flag <no, yes>
prior C <0.25, 0.75>
cpt N | C { a: <0.5, 0.5, 0>; b: <0.1, 0.9, 0> }
cpt Flag | C { a: 0.8; b: 0.4 }"""
ONE, YES, PRIOR = 0.125 / 0.2, 0.2 / 0.5, 0.25  # P(C=a) given N=1, Flag=yes, and nothing
FEATURES = """data d { Height, Text, Class; 1, "a a b", x; 3, "a", x; 2, "b c", y; 6, "b", y }
naive_bayes Class from d gaussian Height words Text smoothing 1
var Effect; cpt Effect | Class { x: 1; y: 0 }"""


@pytest.fixture(scope="module")
def model():
    return ppl.parse(MODEL)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ({"N": ["1", "1"]}, [ONE, ONE]),
        ({"N": ["1"]}, [ONE]),
        ({"N": []}, []),
        ({"n": (1, None, math.nan, "", "?", " 1 ")}, [ONE, PRIOR, PRIOR, PRIOR, PRIOR, ONE]),
        ({"N": np.array([1.0, np.nan])}, [ONE, PRIOR]),
        ({"Flag": np.array(["yes", "YES"])}, [YES, YES]),
        ({"Flag": [True, "T"], "C": ["b", "unheard of"]}, [YES, YES]),
        (pd.DataFrame({"N": [1, None]}, index=[7, 3]), [ONE, PRIOR]),
        (pd.DataFrame({"N": pd.array([1, None], "Int64")}), [ONE, PRIOR]),
        (pd.DataFrame({"Flag": pd.Categorical(["yes", None])}), [YES, PRIOR]),
        (pd.DataFrame({"Flag": pd.array([True, None], "boolean")}), [YES, PRIOR]),
    ],
)
def test_kinds_of_column(model, rows, expected):
    found = model.predict("C", rows)
    assert found.shape == (len(expected), 2)
    assert found[:, 0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ({"N": ["1", "0", "7", "7"]}, r"row 3 \(index 2\): N has no state 7"),
        ({"N": ["1", ["1"]]}, "row 2"),
        ({"N": ["1", "2", "2"]}, r"row 2 \(index 1\) is impossible.*N=2.*1 more row"),
        ({"N": ["1"], "Flag": ["no", "no"]}, "differ in length"),
        ({"N": "10"}, "must be a list"),
        ({"Flags": ["no"]}, "did you mean Flag"),
        ({"N": ["1"], "n": ["1"]}, "two columns"),
        ([{"N": "1"}], "named columns"),
    ],
)
def test_bad_rows(model, rows, words):
    with pytest.raises(ppl.QueryError, match=words):
        model.predict("C", rows)


def test_more_states_than_a_byte_holds():
    model = ppl.parse("var N <1..300>; prior N uniform; def High = N > 280")
    assert model.predict("High", {"N": ["44", "300"]})[:, 0].tolist() == [0, 1]


@pytest.mark.parametrize("target", ["Class", "Effect"])
def test_gaussian_and_word_columns(target):
    rng = random.Random(1)
    heights = [rng.choice([None, round(rng.uniform(-3, 9), 2)]) for _ in range(30)]
    texts = [" ".join(rng.choices("abcz", k=rng.randrange(4))) for _ in heights]

    def score(height, text, normal, chances):
        return (1 if height is None else normal.pdf(height)) * math.prod(
            chances.get(w, 1) for w in text.split()
        )

    expected = []
    for row in zip(heights, texts, strict=True):
        x = score(*row, NormalDist(2, 2**0.5), {"a": 4 / 7, "b": 2 / 7, "c": 1 / 7})
        y = score(*row, NormalDist(4, 8**0.5), {"a": 1 / 6, "b": 3 / 6, "c": 2 / 6})
        expected.append(x / (x + y))
    assert ppl.parse(FEATURES).predict(target, {"Height": heights, "Text": texts})[:, 0] == pytest.approx(
        expected
    )


@pytest.mark.parametrize(
    ("value", "words"), [("tall", "needs a number"), (math.inf, "needs a number"), (1e9, "far from")]
)
def test_a_bad_gaussian_cell(value, words):
    with pytest.raises(ppl.QueryError, match=f"row 2.*{words}"):
        ppl.parse(FEATURES).predict("Class", {"Height": [2, value]})


def test_a_category_that_no_row_has_need_not_be_a_state(model):
    column = pd.Categorical(["yes", "maybe"], ["maybe", "yes"])
    frame = pd.DataFrame({"Flag": column}, index=[9, 0])
    assert model.predict("C", frame[:1])[0, 0] == pytest.approx(YES)
    with pytest.raises(ppl.QueryError, match="row 2"):
        model.predict("C", frame)


def test_a_state_that_pandas_reads_as_a_gap_is_warned_of():
    model = ppl.parse(
        "var C; var Pain <None, Some>; prior C 0.5; cpt Pain | C { T: <0.1, 0.9>; F: <0.4, 0.6> }"
    )
    with pytest.warns(UserWarning, match="keep_default_na"):
        model.predict("C", pd.read_csv(io.StringIO("Pain\nNone\nSome\n")))
    kept = pd.read_csv(io.StringIO("Pain\nNone\nSome\n"), keep_default_na=False)
    assert model.predict("C", kept)[:, 0] == pytest.approx([0.2, 0.6])
