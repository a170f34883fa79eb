import json
import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import ppl

RADAR = """P(Musuh) = 0.01; P(Alarm | Musuh) = 0.95; P(Alarm | not Musuh) = 0.03
query P(Alarm); query hit: P(Musuh | Alarm) expect 0.242"""
HIT = {"T": 95 / 392, "F": 297 / 392}
WORDS = """data d { Text, Class; "a a b", x; "b", y; "b c", y }
naive_bayes Class from d words Text smoothing 1"""


@pytest.fixture(scope="module")
def radar():
    return ppl.parse(RADAR)


def test_what_a_model_holds(radar):
    assert json.loads(json.dumps(radar.variables)) == {"Musuh": ["T", "F"], "Alarm": ["T", "F"]}
    assert radar.parents == {"Musuh": (), "Alarm": ("Musuh",)}
    assert radar.queries == {"q1": "P(Alarm)", "hit": "P(Musuh | Alarm)"}
    assert {label: result.exact for label, result in radar.run().items()} == {
        "q1": "49/1250",
        "hit": "95/392",
    }
    assert radar.answer("hit").value == HIT["T"]


def test_results(radar):
    result = radar.query("P(Musuh | Alarm)")
    assert (result.kind, result.value, result.exact, result.ties) == ("number", HIT["T"], "95/392", [])
    assert (float(result), result.log10) == (HIT["T"], pytest.approx(math.log10(HIT["T"])))
    assert radar.query("Musuh | Alarm").value == HIT
    assert not radar.query("dsep(Musuh; Alarm)")


def test_explanations(radar, tmp_path):
    solution = radar.query("P(Musuh | Alarm)").explain()
    for text in (str(solution), solution.markdown(), solution.latex(), solution.html()):
        assert "0.0297" in text
    solution.save(tmp_path / "w.md")
    assert (tmp_path / "w.md").read_text("utf-8") == solution.markdown()
    with pytest.raises(ppl.FileError):
        solution.save(tmp_path / "w.pdf")


@pytest.mark.parametrize(
    "evidence",
    [
        {"Alarm": "T"},
        {"alarm": " true "},
        {"Alarm": True},
        {"Alarm": np.True_, "Musuh": None},
        {np.str_("Alarm"): np.str_("T"), "Musuh": float("nan")},
        pd.Series({"Alarm": "T", "Musuh": "?"}),
    ],
    ids=lambda evidence: str(dict(evidence)),
)
def test_spellings_of_evidence(radar, evidence):
    assert radar.posterior("Musuh", evidence) == pytest.approx(HIT)
    assert radar.marginals(evidence) == {"Musuh": pytest.approx(HIT)}
    assert radar.log10_probability(evidence) == pytest.approx(math.log10(0.0392))
    best = radar.mpe(evidence)
    assert (best.value, best.log10) == ({"Musuh": "F"}, pytest.approx(math.log10(0.0297)))


@pytest.mark.parametrize("state", [0, 0.0, np.int8(0), np.float32(0), "0", "0.0"], ids=repr)
def test_a_number_is_a_label_and_never_a_position(state):
    model = ppl.parse("var X <2, 1, 0>; var Y; prior X uniform; cpt Y | X { 2: 0.9; 1: 0.5; 0: 0.1 }")
    assert model.posterior("Y", {"X": state})["T"] == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("target", "evidence", "code"),
    [
        ("Musuk", None, "unknown-variable"),
        ("Musuh", {"Alram": "T"}, "unknown-variable"),
        ("Musuh", {"Alarm": 1}, "unknown-state"),
        ("Musuh", {"Alarm": ["T"]}, "unknown-state"),
        ("Musuh", "Alarm=T", "not-evidence"),
        ("Musuh", {"Alarm": "T", "alarm": "F"}, "impossible-evidence"),
    ],
)
def test_questions_that_do_not_fit(radar, target, evidence, code):
    with pytest.raises(ppl.QueryError) as caught:
        radar.posterior(target, evidence)
    assert caught.value.diagnostics[0].code == code


def test_errors(radar, tmp_path):
    with pytest.raises(ppl.ModelError):
        ppl.parse("var A; prior A <0.5, 0.6>")
    with pytest.raises(ppl.FileError):
        ppl.load(tmp_path / "missing.bif")
    with pytest.raises(ppl.QueryError, match=r"0\.0392"):
        radar.query("P(Alarm) expect 0.5")
    with pytest.raises(ppl.QueryError, match="hit"):
        radar.answer("hits")
    with pytest.raises(ppl.ImpossibleEvidence):
        ppl.parse("P(A) = 0; P(B) = 0.5").posterior("B", {"A": "T"})


def test_features_as_evidence():
    model = ppl.parse(WORDS)
    x, y = 1 / 3 * 3 / 6, 2 / 3 * 1 / 6  # prior × P("a" | class), with one added to each of 3 words
    assert model.posterior("Class", {"text": "A unseen"})["x"] == pytest.approx(x / (x + y))
    assert model.marginals({"Text": "a"})["Class"]["x"] == pytest.approx(x / (x + y))
    assert model.log10_weight({"Text": "a"}) == pytest.approx(math.log10(x + y))
    assert model.mpe({"Text": "a"}).value == {"Class": "x"}
    with pytest.raises(ppl.QueryError, match="only be evidence"):
        model.posterior("Text")


def test_a_uai_files_evidence_counts_only_when_passed(tmp_path):
    (tmp_path / "n.uai").write_text("MARKOV\n2\n2 2\n1\n2 0 1\n4\n1 2 3 4\n")
    (tmp_path / "n.uai.evid").write_text("1 1 0\n")
    model = ppl.load(str(tmp_path / "n.uai"))
    assert model.evidence == {"1": "0"}
    assert model.posterior("0")["0"] == model.query('P("0"=0)').value == pytest.approx(0.3)
    assert model.posterior(0, {1: 0})["0"] == pytest.approx(0.25)
    assert model.log10_weight(model.evidence) == pytest.approx(math.log10(4))
    assert model.log10_probability(model.evidence) == pytest.approx(math.log10(0.4))


@pytest.mark.parametrize("suffix", [".ppl", ".bif", ".xmlbif", ".net", ".xdsl", ".bif.gz"])
def test_save(radar, tmp_path, suffix):
    radar.save(tmp_path / f"radar{suffix}")
    assert ppl.load(tmp_path / f"radar{suffix}").posterior("Musuh", {"Alarm": "T"}) == pytest.approx(HIT)


def test_a_renamed_variable_is_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="two words"):
        ppl.parse('var "two words"; prior "two words" 0.5').save(tmp_path / "m.net")


def test_parse_reads_files_from_its_folder_or_not_at_all(tmp_path):
    (tmp_path / "part.ppl").write_text("P(A) = 0.25")
    assert ppl.parse('import "part.ppl"', folder=tmp_path).query("P(A)").value == 0.25
    with pytest.raises(ppl.Error):
        ppl.parse(f'import "{(tmp_path / "part.ppl").as_posix()}"', folder=None)


def test_a_model_cannot_be_changed(radar):
    with pytest.raises(AttributeError):
        radar.variables = {}
    with pytest.raises(TypeError):
        radar.variables["New"] = ("a",)
    radar.posterior("Musuh").clear()
    radar.query("Musuh").value.clear()
    assert radar.query("Musuh").value == pytest.approx(radar.posterior("Musuh")) == {"T": 0.01, "F": 0.99}


def test_pickle(radar):
    radar.posterior("Musuh")
    model, result, variables = pickle.loads(pickle.dumps((radar, radar.query("P(Alarm)"), radar.variables)))
    assert model.query("P(Musuh | Alarm)").exact == "95/392"
    assert (result.value, variables) == (0.0392, model.variables)


def test_threads_share_a_fresh_model():
    model = ppl.parse("var X[0..30]; prior X[0] 0.5; for i in 1..30 { cpt X[i] | X[i-1] { T: 0.9; F: 0.1 } }")

    def ask(i):
        return model.posterior(f"X[{i}]", {"X[0]": "T"})["T"], model.query(f"P(X[{i}] | X[0])").value

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            found = list(pool.map(ask, range(1, 31)))
    finally:
        sys.setswitchinterval(interval)
    assert found == [pytest.approx(((1 + 0.8**i) / 2,) * 2) for i in range(1, 31)]


def test_importing_the_package_is_cheap_and_needs_no_pandas():
    script = (
        "import sys, ppl; assert not {'ppl.compile', 'numpy'} & set(sys.modules) and 'load' in dir(ppl);"
        "model = ppl.parse('P(A) = 0.5; P(B) = 0.5'); "
        "model.predict('A', {'B': ['T']}); assert 'pandas' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_options_are_taken_as_the_command_line_takes_them(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    ppl.parse("P(A) = 0.25", max_memory="1,5 GiB").save("~/a.bif")
    assert ppl.load("~/a.bif", max_memory="2G").posterior("A")["T"] == 0.25
    assert (tmp_path / "a.bif").exists()
    for wrong in ({"max_memory": 2}, {"max_memory": "much"}, {"table_order": "first"}):
        with pytest.raises(ValueError):
            ppl.load(tmp_path / "a.bif", **wrong)
