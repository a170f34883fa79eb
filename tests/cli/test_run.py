import gzip
import json

import pytest

BIF = """network n {}
variable A { type discrete [ 2 ] { yes, no }; }
variable B { type discrete [ 2 ] { yes, no }; }
probability ( A ) { table 0.2, 0.8; }
probability ( B | A ) { (yes) 0.5, 0.5; (no) 0.25, 0.75; }
"""
UAI = "BAYES\n2\n2 2\n2\n1 0\n2 0 1\n2\n0.2 0.8\n4\n0.5 0.5 0.25 0.75\n"
CERTAIN = "var A, B\nprior A 0.5\ncpt B | A { T: 1; F: 0 }\n"
HOMEWORK = """assignment "Homework"
problem coins "Two coins" {
  param p in {0.3, 0.4}
  var A, B
  P(A) = p
  P(B) = 0.5
  question q1 { ask P(A and B); points 2 }
  question q2 { ask P(B); choices 25%, 50% }
  question q3 { text "Which?"; choices "this", "that"; answer A }
}
"""


def values(result):
    return [item["value"] for item in json.loads(result.stdout)["results"]]


def codes(result):
    return [item["code"] for item in json.loads(result.stdout)["diagnostics"]]


def test_text(call, radar_text):
    text = radar_text + "query P(Alarm)\nquery hit: P(Musuh | Alarm)\nquery Musuh | Alarm=T\n"
    result = call("run", "m.ppl", files={"m.ppl": text})
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout == (
        "q1: P(Alarm) = 0.0392\nhit: P(Musuh | Alarm) = 0.2423 (95/392)\n\n"
        "q3: Musuh | Alarm=T\n  T 0.2423 (95/392)\n  F 0.7577 (297/392)\n"
    )


def test_json(call, radar_text):
    result = call("run", "-", "--json", input=radar_text + "query Musuh | Alarm=T")
    assert json.loads(result.stdout) == {
        "results": [
            {
                "label": "q1",
                "query": "Musuh | Alarm=T",
                "kind": "distribution",
                "value": {"T": 95 / 392, "F": 297 / 392},
                "exact": {"T": "95/392", "F": "297/392"},
            }
        ],
        "diagnostics": [],
    }


def test_typed_queries_replace_the_files_and_fail_one_by_one(call, radar_text):
    asked = ["-q", "P(Nobody)", "-q", "P(Musuh | Alarm)", "--digits", "2"]
    result = call("run", "-", *asked, input=radar_text + "query P(Alarm) expect 0.9")
    assert (result.exit_code, result.stdout) == (1, "q2: P(Musuh | Alarm) = 0.24 (95/392)\n")
    assert "Nobody" in result.stderr


def test_a_failing_query_hides_no_other(call):
    result = call("run", "-", "--json", input=CERTAIN + "query P(A)\nquery A | A, not B\nquery P(A | B)")
    assert (result.exit_code, values(result), codes(result)) == (1, [0.5, 1], ["impossible-evidence"])


def test_a_wrong_key_shows_both_values(call, radar_text):
    result = call("run", "-", input=radar_text + "query P(Musuh | Alarm) expect 0.95")
    assert result.exit_code == 1
    assert "0.2423" in result.stdout
    assert "0.242" in result.stderr
    assert "0.95" in result.stderr


@pytest.mark.parametrize(
    ("name", "content"), [("n.bif", BIF), ("n.BIF.gz", gzip.compress(BIF.encode()))], ids=["plain", "packed"]
)
def test_a_network_without_queries_gives_its_marginals(call, name, content):
    result = call("run", name, "--json", files={name: content})
    assert (result.exit_code, codes(result)) == (0, ["no-queries"])
    assert values(result)[0]["B"] == pytest.approx({"yes": 0.3, "no": 0.7})


@pytest.mark.parametrize(
    ("text", "value"),
    [("var A, B\nedges A -> B", 3), ("decision D <a, b>\nutility U | D { a: 1; b: 4 }", 4)],
)
def test_other_models_without_queries(call, text, value):
    assert values(call("run", "-", "--json", input=text)) == [value]


@pytest.mark.parametrize("kind", ["bif", "xmlbif", "net", "xdsl", "uai"])
def test_another_format_on_standard_input(call, tmp_path, kind):
    call("convert", "in.bif", f"n.{kind}", files={"in.bif": BIF})
    (marginals,) = values(call("run", "-", "--json", input=(tmp_path / f"n.{kind}").read_bytes()))
    assert [list(states.values()) for states in marginals.values()] == [[0.2, 0.8], [0.3, 0.7]]


def test_gzipped_standard_input(call):
    packed = gzip.compress(BIF.encode())
    assert values(call("run", "-", "-q", "P(B)", "--json", input=packed)) == [0.3]
    assert codes(call("run", "-", "--json", input=packed[:-9])) == ["unreadable"]


def test_a_tools_own_format_gets_advice(call):
    result = call("run", "asia.rda", files={"asia.rda": gzip.compress(b"RDX3")})
    assert (result.exit_code, "write.bif" in result.stderr) == (1, True)


def test_convert_and_predict_say_that_observe_is_left_out(call, radar_text):
    files = {"r.ppl": radar_text + "observe Alarm", "rows.csv": "Alarm\nT\n"}
    assert "evidence-left-out" in call("convert", "r.ppl", "r.bif", files=files).stderr
    assert "observe-unused" in call("predict", "r.ppl", "rows.csv", "--target", "Musuh").stderr


def test_a_stated_format(call):
    assert values(
        call("run", "-", "--format", "bif", "-q", "P(B)", "--json", input=BIF[BIF.index("variable") :])
    ) == [0.3]


def test_an_evidence_file_applies_to_a_typed_question_only_when_asked_for(call):
    result = call("run", "n.uai", "--json", files={"n.uai": UAI, "n.uai.evid": "1 1 0\n"})
    assert "evidence-file" in codes(result)
    assert values(result) == [{"0": pytest.approx({"0": 1 / 3, "1": 2 / 3})}]
    asked = ("run", "n.uai", "--json", "-q", 'P("0"=0)')
    assert (values(call(*asked)), codes(call(*asked))) == ([0.2], ["evidence-file"])
    assert values(call(*asked, "--evidence")) == [1 / 3]


@pytest.mark.parametrize(
    ("content", "code"), [("", "empty"), ("# to do\n", "empty"), (b"\0\1\xff" * 9, "not-text")]
)
def test_a_file_with_no_model(call, content, code):
    result = call("run", "m.ppl", "--json", files={"m.ppl": content})
    assert (result.exit_code, values(result), codes(result)) == (1, [], [code])


def test_explain(call, radar_text):
    text = radar_text + "query P(Musuh | Alarm)"
    assert "0.0297" in call("run", "-", "--explain", input=text).stdout
    output = json.loads(call("run", "-", "--explain", "--json", input=text).stdout)
    assert "0.0297" in output["results"][0]["explanation"]


def test_no_prune_keeps_a_barren_variable_in_the_working(call):
    text = "P(A) = 0.2\nP(B | A) = 0.5\nP(B | ~A) = 0.1\n"
    text += "P(C | B) = 0.37\nP(C | ~B) = 0.9\nquery B using elimination"
    assert "0.37" not in call("run", "-", "--explain", input=text).stdout
    assert "0.37" in call("run", "-", "--explain", "--no-prune", input=text).stdout


@pytest.mark.parametrize(
    ("name", "mark"), [("w.html", "<math"), ("w.md", "0.0297"), ("w.TEX", r"\documentclass")]
)
def test_out(call, tmp_path, radar_text, name, mark):
    result = call("run", "-", "--out", name, input=radar_text + "query P(Musuh | Alarm)")
    assert result.stdout == "q1: P(Musuh | Alarm) = 0.2423 (95/392)\n"
    assert mark in (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize(
    "arguments",
    [
        "--out w.pdf",
        "--out m.txt",
        "--max-memory lots",
        "--max-memory 2",
        "--digits -1",
        "--method magic",
        "--student 7",
        "--lang fr",
        "--nonsense",
    ],
)
def test_a_wrong_call_exits_with_2_and_still_prints_json(call, tmp_path, radar_text, arguments):
    result = call("run", "m.txt", "--json", *arguments.split(), files={"m.txt": radar_text})
    assert (result.exit_code, values(result), codes(result)) == (2, [], ["usage"])
    assert (tmp_path / "m.txt").read_text() == radar_text


@pytest.mark.parametrize("size", ["2G", "500mb", "1,5 GiB", "65536"])
def test_sizes(call, radar_text, size):
    assert values(call("run", "-", "-q", "P(Alarm)", "--json", "--max-memory", size, input=radar_text)) == [
        0.0392
    ]


def test_an_assignment_prints_its_key(call):
    result = call("run", "h.ppl", files={"h.ppl": HOMEWORK})
    assert result.exit_code == 0
    for piece in ("Two coins (p = 0.3)", "q1: P(A and B) = 0.15", "choice B: 50%", "q3: choice A: this"):
        assert piece in result.stdout
    assert values(call("run", "h.ppl", "--json")) == [0.15, 0.5, "A"]
    assert values(call("run", "h.ppl", "--json", "-q", "P(A or B)")) == [0.65]


def test_a_students_key_needs_the_record_of_draws(call):
    roster = "id,name\n" + "".join(f"{n},Student {n}\n" for n in range(1, 13))
    assert (
        call("run", "h.ppl", "--student", "1", files={"h.ppl": HOMEWORK, "class.csv": roster}).exit_code == 1
    )
    assert call("handout", "h.ppl", "--roster", "class.csv", "--out", "sheets").exit_code == 0
    keys = {values(call("run", "h.ppl", "--student", str(n), "--json"))[0] for n in range(1, 13)}
    assert keys == {0.15, 0.2}
