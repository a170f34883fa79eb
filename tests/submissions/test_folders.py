import pytest

from grader.submissions import read_one, read_submissions
from ppl import Error, limits
from tests.submissions.building import ASSIGNMENT, RIGHT, TEXTS, by_id, paper, read, texts, write, zipped

PAGE = "<p>q1: 0.0392</p><p>q2: 0.242</p><p>q3: 0.7</p>"
LITTER = {"__MACOSX/._0042.txt": b"\0", "Thumbs.db": b"\0", "~$0042.docx": b"\0", ".DS_Store": b"\0"}
PLAIN = {"0042.txt": RIGHT, "42.txt": RIGHT}
LAYOUTS = {
    "files": PLAIN | LITTER,
    "folders": {"0042/jawaban.txt": RIGHT, "42/a/b.txt": RIGHT, "42/Thumbs.db": b"\0"},
    "ids inside": {"a.txt": f"NIM: 0042\n{RIGHT}", "b.txt": f"id = 42\n{RIGHT}"},
    "wrapped": {"kelas/0042.txt": RIGHT, "kelas/42.txt": RIGHT} | LITTER,
    "zip in zip": {"kelas.zip": zipped({f"Tugas/{name}": text for name, text in PLAIN.items()})},
    "zip each": {"0042.zip": zipped({"a.txt": RIGHT}), "42.zip": zipped({"x/a.txt": RIGHT})},
    "file each question": {"0042.txt": RIGHT} | {f"42/{q}.txt": answer for q, (answer,) in TEXTS.items()},
    "own files": PLAIN
    | {
        "tugas.ppl": ASSIGNMENT,
        "kelas.csv": "No,NIM,Nama\n1,0042,Ani\n2,42,Budi",
        "tugas.variants.json": "{}",
    }
    | {"hasil/results.json": "{}", "hasil/report.html": "", "hasil/feedback/7.html": PAGE}
    | {"nilai.csv": "id,name,q1,q2,q3,score,max_score\n7,A,1,2,1,4,4\n8,B,1,2,1,4,4"},
}
MOODLE = {
    "Ani Contoh_731_assignsubmission_file/tugas_1_2.txt": f"NIM: 0042\n{RIGHT}",
    "Budi Contoh_732_assignsubmission_file_/sub/a.txt": RIGHT,
    "Cici Contoh_733_assignsubmission_file_tugas.txt": "q1: 0.0392",
    "Cici Contoh_733_assignsubmission_onlinetext_teksdaring.html": "<p>q2: 0.242<br>q3: 0.7",
    "Peserta_734_assignsubmission_onlinetext/onlinetext.html": PAGE,
}
CANVAS = {
    "contohani_LATE_731_99817_tugas-1.txt": f"NIM: 0042\nNama: Ani Contoh\n{RIGHT}",
    "contohbudi_732_text.html": PAGE,
    "contohcici_733_99818_a.txt": "q1: 0.0392",
    "contohcici_733_99819_b.txt": "q2: 0.242\nq3: 0.7",
    "anon_734_99820_a.txt": RIGHT,
}


@pytest.fixture(params=["folder", "zip"])
def handed_in(request, tmp_path):
    if request.param == "folder":
        return lambda files: read(write(tmp_path, files))
    return lambda files: read(write(tmp_path, {"download.zip": zipped(files)}) / "download.zip")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(handed_in, layout):
    found = by_id(handed_in(LAYOUTS[layout]))
    assert {id: (texts(s), s.doubt) for id, s in found.items()} == dict.fromkeys(["0042", "42"], (TEXTS, ""))


@pytest.mark.parametrize("files", [MOODLE, CANVAS], ids=["Moodle", "Canvas"])
def test_downloads(handed_in, files):
    found = by_id(handed_in(files))
    assert {id: texts(s) for id, s in found.items()} == dict.fromkeys(["731", "732", "733", "734"], TEXTS)
    assert (found["731"].name, found["731"].inner_id, found["731"].from_platform) == (
        "Ani Contoh",
        "0042",
        True,
    )


@pytest.mark.parametrize(
    "names, ids",
    [
        (["0042/jawaban.txt"], ["0042"]),
        (["ani/jawaban.txt"], ["ani"]),
        (["kelas/ani.txt", "kelas/budi.txt"], ["ani", "budi"]),
        (["A/101.txt", "A/102.txt", "B/201.txt", "B/202.txt"], ["101", "102", "201", "202"]),
        (["A/ani.txt", "A/budi.txt", "B/cici.txt"], ["ani", "budi", "cici"]),
        (["Kelas 1/ani/a.txt", "Kelas 1/budi/a.txt", "kelas-2/cici.jpg"], ["ani", "budi", "cici"]),
        (["A/jawaban.txt", "Ani - Kelas A/bayes.txt"], ["A", "Ani - Kelas A"]),
        (["tugas_11_21_ani.txt", "tugas_11_22_budi.txt"], ["tugas_11_21_ani", "tugas_11_22_budi"]),
        (["bayes_11_21_ani.txt", "bayes_11_22_budi.txt"], ["bayes_11_21_ani", "bayes_11_22_budi"]),
        (["kelompok2_41_901_a.txt", "21ani_LATE_42_902_tugas_1_2_a.txt"], ["42", "41"]),
        ([". Ani_7_assignsubmission_file/a.txt", "Budi ._8_assignsubmission_file/a.txt"], ["7", "8"]),
        (
            ["tugas_1_21_a.txt", "tugas_1_22_b.txt", "tugas_1_23_c.txt"],
            ["tugas_1_21_a", "tugas_1_22_b", "tugas_1_23_c"],
        ),
    ],
)
def test_who_the_students_are(handed_in, names, ids):
    assert [submission.id for submission in handed_in(dict.fromkeys(names, RIGHT))] == ids


@pytest.mark.parametrize(
    "first, second, rows",
    [
        (("ani.txt", ""), ("budi.txt", ""), [("pagi", True)]),
        (("tugas_ani.txt", "NIM: 0042"), ("tugas_budi.txt", ""), [("0042", True)]),
        (("ani/jawaban.txt", ""), ("budi/jawaban.txt", ""), [("pagi", True)]),
        (("a.txt", "Nama: Ani"), ("b.txt", "Nama: Budi"), [("a", False), ("b", False)]),
        (("a.txt", "NIM: 0042"), ("b.txt", "NIM: 0042"), [("0042", False)]),
        (("jawaban.txt", ""), ("Pagi - final (2).md", ""), [("pagi", False)]),
    ],
)
def test_two_people_in_one_folder_are_never_marked_as_one(handed_in, first, second, rows):
    files = {f"pagi/{name}": f"{head}\n{RIGHT}" for name, head in (first, second)}
    found = handed_in(files | {"sore/jawaban.txt": RIGHT})
    assert [(s.id, bool(s.doubt)) for s in found] == [*rows, ("sore", False)]


def test_two_claims_to_one_id_are_both_doubted_without_naming_the_other(handed_in):
    found = handed_in({"0042.txt": RIGHT, "budi.txt": f"NIM: 0042\n{RIGHT}"})
    assert [(s.id, s.doubt) for s in found] == [("0042", "Another submission has the same id.")] * 2


def test_a_model_goes_with_the_answers_of_the_same_name(tmp_path):
    asked = paper("var A\nP(A) = 0.5\nquestion q1 { ask P(A) }\nquestion q2 { ask model }")
    (only,), _ = read_submissions(write(tmp_path, {"7.txt": "q1: 0.5", "7.ppl": "var A"}), asked)
    assert (texts(only), only.models[0].text, only.doubt) == ({"q1": ("0.5",)}, "var A", "")


def test_a_single_file(tmp_path):
    assert texts(by_id(read(write(tmp_path, PLAIN) / "0042.txt"))["0042"]) == TEXTS


def test_an_empty_folder_is_still_a_student(tmp_path):
    (write(tmp_path, PLAIN) / "7").mkdir()
    assert "empty" in by_id(read(tmp_path))["7"].doubt


def test_one_folder_as_one_student(tmp_path):
    assert (
        texts(read_one(write(tmp_path, {"a.txt": "q1: 0.0392", "b.md": "2. 0.242\n3. 0.7"}), paper()))
        == TEXTS
    )


def test_a_zip_that_points_outside_is_read_and_nothing_is_written(tmp_path):
    write(tmp_path, {"in/all.zip": zipped({"../0042.txt": RIGHT, "..\\..\\0043.txt": RIGHT})})
    found = by_id(read(tmp_path / "in" / "all.zip"))
    assert {id: texts(submission) for id, submission in found.items()} == {"0042": TEXTS, "0043": TEXTS}
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "all.zip"]


def test_a_locked_zip_costs_the_others_nothing(tmp_path):
    locked = bytearray(zipped({"a.txt": RIGHT}))
    locked[locked.index(b"PK\1\2") + 8] |= 1  # the flag that says "encrypted"
    found = by_id(read(write(tmp_path, {"0042.zip": bytes(locked), "0043.txt": RIGHT})))
    assert "password" in found["0042"].doubt
    assert texts(found["0043"]) == TEXTS


@pytest.mark.parametrize(("limit", "told"), [("ARCHIVE_FILES", "more than 1 "), ("ARCHIVE_BYTES", "larger")])
def test_a_download_past_a_limit_is_refused(tmp_path, monkeypatch, limit, told):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(Error, match=told):
        read(write(tmp_path, {"all.zip": zipped(PLAIN)}) / "all.zip")


def test_nothing_to_grade(tmp_path):
    with pytest.raises(Error, match="no submissions"):
        read(write(tmp_path, LITTER))


def test_a_mistyped_label_leaves_no_question_blank(tmp_path):
    (only,) = read(write(tmp_path, {"7.txt": "q1: 0.0392\nq22: 0.242"}))
    assert "q22" in only.unread
