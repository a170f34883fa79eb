import csv

import pytest

from grader.platforms.canvas_gradebook import fill_gradebook
from grader.platforms.moodle_worksheet import fill_worksheet
from ppl import Error
from tests.submissions.building import RIGHT, write

MOODLE = {
    "Ani_731_assignsubmission_file/a.txt": "q1: 0.0392\nq2: 0.242\nq3: 0.1",
    "Budi_732_assignsubmission_file/a.jpg": "x",
    "Dedi_999_assignsubmission_file/a.txt": f"NIM: 0044\n{RIGHT}",
}
ENGLISH = "Identifier,Full name,ID number,Marker,Grade,Maximum grade,Last modified (grade),Feedback comments"
INDONESIAN = (
    "Tanda pengenal,Nama lengkap,Nomor ID,Nilai,Nilai,Nilai maksimum,"
    "Terakhir diubah (nilai),Komentar umpan balik"
)
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Kuis (5511),Tugas 11 (5512),Current Score
    Points Possible,,,,,5,10.00,(read only)
"Contoh, Ani",4021,0042,ani,A,4,,80
"Contoh, Budi",4022,42,budi,A,3,EX,60
"""


def rows(content):
    return list(csv.reader(content.decode("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    "header, prefix, most", [(ENGLISH, "Participant ", "10.00"), (INDONESIAN, "Peserta", '"10,00"')]
)
def test_a_worksheet_changes_only_in_grades_and_comments(graded, tmp_path, header, prefix, most):
    text = "\n".join(
        [header, *(f"{prefix}73{n},Nama {n},004{n + 1},Bu Guru,,{most},-,old" for n in (1, 2, 3))]
    )
    content, told = fill_worksheet(graded(MOODLE), write(tmp_path, {"w.csv": text}) / "w.csv")
    expected, filled = rows(text.encode()), rows(content)
    assert filled[1][7].startswith("q1: 1/1, correct.")
    expected[1][4], expected[1][7] = "7.5", filled[1][7]
    assert filled == expected
    assert {d.code: d.message.rpartition(": ")[2] for d in told} == {
        "not-in-sheet": "999",
        "no-submission": "733 Nama 3",
        "not-final": "732",
    }


def test_a_gradebook_changes_only_in_this_assignment(graded, tmp_path):
    content, told = fill_gradebook(graded(), write(tmp_path, {"g.csv": GRADEBOOK}) / "g.csv")
    expected = rows(GRADEBOOK.encode())
    expected[2][6] = "2.5"
    assert rows(content) == expected
    assert "excused" in [d.code for d in told]


def test_the_column_is_never_guessed(graded, tmp_path):
    path = write(tmp_path, {"g.csv": GRADEBOOK.replace("Tugas 11", "Tugas 1")}) / "g.csv"
    with pytest.raises(Error, match="--canvas-column"):
        fill_gradebook(graded(), path)
    assert rows(fill_gradebook(graded(), path, "5511")[0])[2][5] == "1.25"


def test_another_kind_of_sheet_is_refused(graded, tmp_path):
    with pytest.raises(Error, match="not a Moodle"):
        fill_worksheet(graded(), write(tmp_path, {"g.csv": GRADEBOOK}) / "g.csv")


def test_a_student_id_is_not_taken_for_a_participant_number(graded, tmp_path):
    text = f"{ENGLISH}\nParticipant 7,Ani,0042,,,4,-,\nParticipant 42,Cici,0099,,,4,-,"
    content, _told = fill_worksheet(graded(), write(tmp_path, {"w.csv": text}) / "w.csv")
    assert [row[4] for row in rows(content)[1:]] == ["1", ""]


def grades_in(graded, tmp_path, files, text):
    content, _told = fill_worksheet(graded(files), write(tmp_path, {"w.csv": text}) / "w.csv")
    assert content.startswith(b"Identifier")
    return [row[-2] for row in rows(content)[1:]]


def test_a_groups_grade_goes_to_its_members_and_not_to_the_participant_with_its_number(graded, tmp_path):
    text = "Identifier,Full name,Group,Grade,Maximum grade\n" + "".join(
        f"Participant {n},Nama {n},Kelompok {group},,4\n" for n, group in ((58, 1), (59, 2), (60, 2))
    )
    files = {"Kelompok 2_58_assignsubmission_file/a.txt": RIGHT}
    assert grades_in(graded, tmp_path, files, text) == ["", "4", "4"]


def test_a_grade_does_not_follow_a_mistyped_id_to_a_classmate(graded, tmp_path):
    text = "Identifier,Full name,ID number,Grade,Maximum grade\n" + "".join(
        f"Participant {n},{name},00{n},,4\n" for n, name in enumerate(["Ani", "Budi", "Cici"], 1)
    )
    files = {"a.txt": f"NIM: 002\nNama: Ani\n{RIGHT}", "003.txt": RIGHT}
    assert grades_in(graded, tmp_path, files, text) == ["", "", "4"]
