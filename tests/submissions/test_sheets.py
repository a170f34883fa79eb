import pytest

from grader.submissions import read_aliases, read_roster, read_submissions
from ppl import Error
from tests.submissions.building import TEXTS, by_id, paper, read, texts, write

WORDED = (
    "Berapa peluang alarm berbunyi?,Alarm berbunyi 1 kali. Berapa peluang ada musuh? (4 desimal),P(not Koin)"
)


@pytest.fixture
def sheet(tmp_path):
    return lambda text: write(tmp_path, {"form.csv": text}) / "form.csv"


@pytest.mark.parametrize("headings", ["q1,Q2,q3", "1,2,3", "Soal 1,No. 2,3) Koin", WORDED])
@pytest.mark.parametrize("others", [0, 2])
def test_columns_are_matched(sheet, headings, others):
    rows = "".join(
        f"{n},{id},Ani,0.0392,0.242,0.7\n" for n, id in enumerate(["0042", "42", "7"][: others + 1], 1)
    )
    found = by_id(read(sheet(f"ID,NIM,Nama Lengkap,{headings}\n{rows}")))
    assert (len(found), found["0042"].name, texts(found["0042"])) == (others + 1, "Ani", TEXTS)


def test_an_unmatched_column_is_reported_and_its_question_doubted(sheet):
    found, told = read_submissions(sheet("NIM,q1,q1 [Skor],q2,Terakhir\n1,0.1,1,,0.7\n2,0.1,1,,0.7"), paper())
    assert [d.code for d in told] == ["unmatched-column", "no-column"]
    assert [bool(given.doubt) for given in found[0].answers.values()] == [False, False, True]


@pytest.mark.parametrize(
    "heading, late, early",
    [
        ("Timestamp", "2025/03/09 1:05:10 PM GMT+7", "2025/03/09 11:05:10 AM GMT+7"),
        ("Cap waktu", "02/04/2025 9.00.00", "09/03/2025 10.00.00"),
        ("Timestamp", "4/2/2025 9:00:00", "3/19/2025 10:00:00"),
        ("Timestamp", "Apr 2, 2025, 12:05\u202fPM", "April 2nd, 2025 at 12:10 a.m."),
        ("Cap waktu", "Jumat, 1 Agustus 2025 pukul 09.00 WIB", "30 Mei 2025 10.00"),
        ("Timestamp", "1-Dec-25 9:00", "2-Oct-25 9:00"),
        ("Timestamp", "45725,75", "2025-03-09 17:59"),
        ("Timestamp", "2025-03-09T04:00:00Z", "2025-03-09T10:00:00+07:00"),
    ],
)
def test_the_latest_response_counts(sheet, heading, late, early):
    (only,) = read(sheet(f'{heading},NIM,q1\n"{late}",7,0.2\n"{early}",7,0.1'))
    assert texts(only) == {"q1": ("0.2",)}
    assert "latest" in only.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "NIM,q1\n7,0.1\n7,0.2",
        "Timestamp,NIM,q1\n4/2/2025 9:00,7,0.1\n3/9/2025 9:00,7,0.2",
        "Timestamp,NIM,Nama,q1\n2025-03-01 9:00,7,Ani Contoh,0.1\n2025-03-02 9:00,7,Budi Contoh,0.2",
        "NIM,Nama,q1\n,Ani,0.1\n,Budi,0.2",
    ],
)
def test_rows_that_cannot_be_told_apart_are_all_doubted(sheet, text):
    assert [bool(submission.doubt) for submission in read(sheet(text))] == [True, True]


def test_a_fraction_that_became_a_date(sheet):
    assert "date" in read(sheet("NIM,q1\n7,01-Mar\n8,1/3"))[0].answers["q1"].doubt


def test_the_id_column_can_be_named(sheet):
    path = sheet("Kode,q1,q2\nA,0.1,0.2\nB,0.1,0.2")
    with pytest.raises(Error, match="--id-column"):
        read(path)
    assert list(by_id(read(path, id_column="kode"))) == ["A", "B"]


@pytest.mark.parametrize(
    "text",
    [
        "Daftar hadir\n\nNo;NIM;Nama\n1;0042;Ani\n2;42;Budi",
        "0042,Ani\n42,Budi",
        "Identifier,Full name,ID number\nParticipant 731,Ani,0042\nParticipant 42,Budi,",
        "Student,ID,SIS User ID,Section,T (1)\n    Points Possible,,,,10\nAni,731,0042,A,\nBudi,732,42,A,",
    ],
)
def test_rosters(sheet, text):
    assert read_roster(sheet(text)) == {"0042": "Ani", "42": "Budi"}


def test_aliases(sheet):
    assert read_aliases(sheet("Tanda pengenal,Nama lengkap,Nomor ID\nPeserta731,Ani,0042")) == [
        ("0042", "731")
    ]


def test_a_roster_with_one_id_for_two_people(sheet):
    with pytest.raises(Error, match="both have the id 7"):
        read_roster(sheet("NIM,Nama\n7,Ani\n7,Budi"))
