import json

CERTAIN = "var A, B\nprior A 0.5\ncpt B | A { T: 1; F: 0 }\n"


def test_a_sound_file(call, radar_text):
    result = call("check", "m.ppl", files={"m.ppl": radar_text + "query P(Alarm) expect 0.0392"})
    assert (result.exit_code, result.stdout, result.stderr) == (0, "m.ppl: no problems\n", "")


def test_every_file_is_checked_and_queries_are_tried(call):
    files = {
        "sum.ppl": "var A\nprior A <0.5, 0.6>",
        "zero.ppl": CERTAIN + "query A | A, not B",
        "seen.ppl": CERTAIN + "observe A, not B",
        "key.ppl": CERTAIN + "query P(B) expect 0.4",
        "good.ppl": CERTAIN,
    }
    result = call("check", "missing.ppl", *files, "--json", files=files)
    output = json.loads(result.stdout)
    assert result.exit_code == 1
    assert [item["errors"] for item in output["files"]] == [1, 1, 1, 1, 1, 0]
    places = [(d["file"], d["line"]) for d in output["diagnostics"]]
    assert places == [
        ("missing.ppl", None),
        ("sum.ppl", 2),
        ("zero.ppl", 4),
        ("seen.ppl", None),
        ("key.ppl", 4),
    ]


def test_an_assignment_gets_the_graders_warnings(call):
    text = "P(Rare) = 0.0006\nquestion q1 { ask P(Rare); tolerance abs 0.01 }"
    result = call("check", "h.ppl", files={"h.ppl": text})
    assert result.exit_code == 0
    assert "warning[weak-question]" in result.stderr
