import html
import json
import re
from pathlib import Path

import pytest

from grader.marks import Submission
from grader.variants.identity import Directory

EXAMPLES = Path(__file__).parents[2] / "examples"


def hand_out(desk, ids, *options, status=0):
    desk.write("roster.csv", "NIM,Nama\n" + "".join(f"{id},Student {id}\n" for id in ids))
    return desk.run("handout", "a.ppl", "--roster", "roster.csv", "--out", "out", *options, status=status)


def printed(desk, id):
    """The numbers on a student's sheet."""
    return tuple(map(float, re.findall(r"with chance (0\.\d+)", desk.read(f"out/{id}.html"))))


def answers(p, h):
    alarm = p * h + (1 - p) * 0.07
    return f"{alarm:.7f},{p * h / alarm:.7f}"


def visible(page):
    return " ".join(html.unescape(re.sub(r"(?s)<head>.*</head>|<[^>]*>", " ", page)).split())


def test_nobodys_numbers_move(radar):
    ids = [f"{number:04d}" for number in range(1, 201)]
    hand_out(radar, ids)
    before = {id: printed(radar, id) for id in ids}
    assert len(set(before.values())) > 150
    radar.edit("a.ppl", "An enemy comes", "The enemy arrives")
    radar.edit("a.ppl", "0.01 .. 0.09", "0.02 .. 0.12")
    hand_out(radar, ["0000", *reversed(ids[1:])], "--seed", "another")
    assert {id: printed(radar, id) for id in ids} == before
    before["0000"] = printed(radar, "0000")
    radar.write(
        "answers.csv", "NIM,q1,q2\n" + "".join(f"{id},{answers(*own)}\n" for id, own in before.items())
    )
    assert {id: s["score"] for id, s in radar.grade("a.ppl", "answers.csv").items()} == dict.fromkeys(
        before, 2
    )


def test_one_students_key(radar):
    hand_out(radar, ["0042"])
    p, h = printed(radar, "0042")
    result = json.loads(radar.run("run", "a.ppl", "--student", "0042", "--json").stdout)["results"][0]
    assert result["value"] == pytest.approx(p * h + (1 - p) * 0.07)
    assert "unknown-student" in radar.run("run", "a.ppl", "--student", "42", status=1).stderr


def test_bad_and_weak_draws_are_redrawn(desk):
    model = "P(M) = 0.3; P(A | M) = h; P(A | not M) = h / 5 + f; query P(M | A)"
    desk.write(
        "a.ppl", f"param h in {{0, 0.25, 0.7, 0.9, 1.5}}; param f in {{0, 0.2}}; require h != 0.7; {model}"
    )
    hand_out(desk, range(30))
    drawn = {
        tuple(s["values"][""].values()) for s in json.loads(desk.read("a.variants.json"))["students"].values()
    }
    assert ("0.9", "0.2") in drawn
    assert not drawn & {("0", "0"), ("0.25", "0.2")}  # impossible evidence; the posterior is the prior
    assert not {h for h, _f in drawn} & {"0.7", "1.5"}


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("param h in 0.80 .. 0.98 step 0.01", "let h = 0.9", "the param h was drawn"),
        ("= 0.07", "= f; param f in {0.07, 0.08}", "the param f is new"),
        ("problem radar", "problem sonar", "the problem radar, and now there is sonar"),
        ("= 0.07", "= 0.08", "P(Alarm | not Enemy) = 0.08"),
        ("ask P(Alarm)", "ask P(Enemy)", "changes the key of q1"),
    ],
)
def test_an_edit_that_spoils_the_record_is_named(radar, old, new, told):
    hand_out(radar, ["1"])
    record = radar.read("a.variants.json")
    radar.write("class/1.txt", "q1: 0.1")
    radar.edit("a.ppl", old, new)
    assert told in radar.run("grade", "a.ppl", "class", status=1).stderr
    assert told in hand_out(radar, ["1", "2"], status=1).stderr
    assert radar.read("a.variants.json") == record


def test_an_edit_is_seen_behind_an_unchanged_choice(desk):
    desk.write("a.ppl", "param p in {0.1, 0.2}; P(M) = p; P(A | M) = 0.6; P(A | ~M) = 0.5; query map(M | A)")
    hand_out(desk, ["1"])
    desk.edit("a.ppl", "0.5", "0.4")
    assert "record-changed" in hand_out(desk, ["1"], status=1).stderr


def test_an_edit_that_changes_only_some_students_keys_is_seen(desk):
    desk.write("a.ppl", "param p in {0.2, 0.4}; P(M) = p; query P(M)")
    hand_out(desk, ["1", "2"])
    first = json.loads(desk.read("a.variants.json"))["students"]["1"]["values"][""]["p"]
    desk.edit("a.ppl", "P(M) = p", f"P(M) = (p + {first}) / 2")
    desk.write("class/2.txt", "q1: 0.1")
    assert "for 2, q1 was" in desk.run("grade", "a.ppl", "class", status=1).stderr
    for command in (
        ("handout", "a.ppl"),
        ("export", "gradescope", "a.ppl"),
        ("run", "a.ppl", "--student", "2"),
    ):
        assert "record-changed" in desk.run(*command, status=1).stderr


@pytest.mark.parametrize(
    ("name", "head", "marked"),
    [
        ("Tugas_0042_Ani.txt", "", True),
        ("contohani_4021_99817_a.txt", "", True),
        ("0042 Ani C_731_assignsubmission_file/a.txt", "", True),
        ("Tugas_0042_Budi.txt", "", False),
        ("a.txt", "NIM: 0043\nNama: Ani Contoh", False),
        ("contohani_4021_99817_a.txt", "NIM: 0043\nNama: Budi Contoh", False),
        ("42.txt", "", False),
    ],
)
def test_whose_numbers_a_submission_is_marked_against(radar, name, head, marked):
    radar.write("roster.csv", "NIM,Nama\n0042,Ani Contoh\n0043,Budi Contoh\n")
    radar.run("handout", "a.ppl", "--roster", "roster.csv", "--out", "out")
    radar.write(f"class/{name}", f"{head}\nq1: {answers(*printed(radar, '0042')).split(',')[0]}")
    (student,) = radar.grade("a.ppl", "class").values()
    assert student["questions"][0]["status"] == ("correct" if marked else "review")


def test_handing_out_replaces_nobodys_own_files(radar):
    radar.write("out/1.txt", "q1: 0.5")
    hand_out(radar, ["1"])
    radar.write("out/2.html", "<p>q1: 0.5")
    assert "not-a-sheet" in hand_out(radar, ["1", "2"], status=1).stderr
    assert (radar.read("out/1.txt"), radar.read("out/2.html")) == ("q1: 0.5", "<p>q1: 0.5")


def test_a_correction_and_a_new_problem_can_be_accepted(radar):
    hand_out(radar, ["1"])
    p, h = printed(radar, "1")
    radar.edit("a.ppl", "ask P(Alarm)", "ask P(Enemy)")
    radar.write("a.ppl", radar.read("a.ppl") + "problem more { param n in 2..9; question q3 { ask n / n } }")
    radar.run("handout", "a.ppl", "--out", "out", "--accept-edits")
    radar.write("class/1.txt", f"q1: {p}\nq2: {answers(p, h).split(',')[1]}\nq3: 1")
    assert radar.grade("a.ppl", "class")["1"]["score"] == 3


@pytest.mark.parametrize(
    ("record", "code"),
    [(None, "no-record"), ("{", "bad-record"), ("[]", "bad-record"), ('{"format": 9}', "record-format")],
)
def test_nothing_is_graded_without_a_sound_record(radar, record, code):
    radar.write("class/1.txt", "q1: 0.1")
    if record:
        radar.write("a.variants.json", record)
    assert f"error[{code}]" in radar.run("grade", "a.ppl", "class", status=1).stderr


def test_sheets_whose_record_is_lost_are_not_replaced(radar):
    hand_out(radar, ["1", "2"])
    before = printed(radar, "1")
    Path("a.variants.json").unlink()
    assert "other-handout" in hand_out(radar, ["1", "2"], "--seed", "x", status=1).stderr
    assert printed(radar, "1") == before
    assert not Path("a.variants.json").exists()


def test_a_template_is_blank_until_answered_and_then_kept(radar):
    hand_out(radar, ["0042"])
    radar.write("class/x.txt", radar.read("out/0042.txt"))
    assert [q["status"] for q in radar.grade("a.ppl", "class")["0042"]["questions"]] == ["blank", "blank"]
    radar.edit("out/0042.txt", "q1: ", "q1: 0.5")
    hand_out(radar, ["0042"])
    assert "q1: 0.5" in radar.read("out/0042.txt")


def test_ids_and_names_stay_text(radar):
    radar.write("roster.csv", "NIM,Nama\n../x,<script>\nCON,B\na,C\nA,D\n")
    radar.run("handout", "a.ppl", "--roster", "roster.csv", "--out", "out")
    pages = list(Path().rglob("*.html"))
    assert len({page.name.lower() for page in pages}) == 4
    assert all(page.parent.name == "out" and "<script>" not in page.read_text("utf-8") for page in pages)


@pytest.mark.parametrize(
    ("model", "shown", "hidden"),
    [
        (
            'text "1% and 95%, or 3 percent"; P(M) = .01; P(A|M) = .95; P(A|~M) = .03; query P(A)',
            [],
            ["P(M)"],
        ),
        ('text "1% and 95%"; P(M) = .01; P(A|M) = .95; P(A|~M) = 0.03; query P(A)', ["P(A|~M) = 0.03"], []),
        ('text "10%, 80%"; P(M) = 0.1; P(A|M) = 0.8; P(A|~M) = 0.1; query P(A)', ["P(A|~M) = 0.1"], []),
        ("P(M) = .01; P(A|M) = .95; P(A) = 0.0392; query P(A|~M) expect 0.03", ["P(A) = 0.0392"], ["0.03 "]),
        ("let p = 0.2; let key = p * p; P(M) = 1 - p  # gives 0.04\nquery P(~M)^2", ["P(M) = 0.8"], ["0.04"]),
        ("var D <1..6>; prior D uniform; let k = 5; query P(D >= k)", ["P(D >= 5)", "equally"], ["1/6"]),
        (
            "var M, A; prior M 0.5; cpt A | M { T: 0.9; F: 0.2 }; observe A; query M",
            ["observed A", "F 0.2"],
            [],
        ),
        ("data d { W, C\n1, a\n0, b\n1, b }\nnaive_bayes C from d; query P(C=b)", ["1 a 0 b 1 b"], ["2/3"]),
        ('let key = 0.3 * 0.7; query key; question { text "And?"; ask 2 * key }', ["And?"], ["0.21"]),
        ('P(M) = 0.37; question { text "Model it."; ask model }', [], ["0.37"]),
        (
            'var D <1..6>; prior D uniform; let k = 5; question { text "At least k?"; ask P(D >= k) }',
            ["D >= 5"],
            [],
        ),
    ],
)
def test_a_sheet_has_the_givens_that_the_text_lacks_and_no_key(desk, model, shown, hidden):
    desk.write("a.ppl", model)
    desk.run("handout", "a.ppl")
    page = visible(desk.read("a-handout/a.html"))
    assert [text for text in shown if text not in page] == []
    assert [text for text in hidden if text in page] == []


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("textbook/*.ppl")), ids=lambda path: path.stem)
def test_any_model_can_be_handed_out(desk, path):
    desk.run("handout", str(path), "--out", "out")
    page = visible(desk.read(f"out/{path.stem}.html"))
    assert page.count("Answer:") == len(re.findall("(?m)^query ", path.read_text("utf-8")))
    assert " expect " not in page


@pytest.mark.parametrize(
    ("number", "name", "inside", "found"),
    [
        ("731", "Someone", "0042", "0042"),
        ("731", "Contoh, Ani", "", "0042"),
        ("900", "B. C.", "", "42"),  # through the worksheet's row
        ("42", "Budi Contoh", "", "42"),
        ("42", "Someone", "", None),  # a participant number that only looks like an id
        ("42", "Ani Contoh", "0042", "0042"),
        ("731", "Ani Contoh", "42", None),  # a classmate's id
        ("900", "Ani Contoh", "", None),  # the row and the name disagree
        ("731", "Twin Contoh", "", None),
        ("731", "Twin Contoh", "8", "8"),
    ],
)
def test_a_platforms_submission_finds_its_student_or_nobody(number, name, inside, found):
    names = {"0042": "Ani Contoh", "42": "Budi Contoh", "7": "Twin Contoh", "8": "Twin Contoh"}
    submission = Submission(number, name, "", {}, inner_id=inside, from_platform=True)
    assert Directory(names, [("900", "42")]).find(submission) == found
