"""A right number under the name of another quantity goes to a person."""

import pytest

from tests.marking.classroom import RADAR, mark, marks

POSTERIOR = RADAR + "query P(Musuh | Alarm)"
TWO = RADAR + "query Musuh | Alarm"
JOINT = RADAR + "query P(Musuh, Alarm)"
SCORE = RADAR + "query score(Musuh | Alarm)"
SOURCE = """var Sumber <Militer, Sipil, Noise>; prior Sumber <0.1, 0.7, 0.2>; var Enkripsi
cpt Enkripsi | Sumber { Militer: 0.9; Sipil: 0.1; Noise: 0.01 }
query P(Sumber=Sipil | Enkripsi)"""
DICE = "var D1, D2 <1..6>; prior D1 uniform; prior D2 uniform\n"
CHOICE = "decision Aksi <Maju, Diam>; utility U | Aksi { Maju: 7; Diam: 2 }\nquery EU(Aksi=Maju)"


@pytest.mark.parametrize(
    ("text", "value", "own", "others"),
    [
        (
            POSTERIOR,
            "0.242",
            "P(M|A); P(m|+a); P(Musuh); P(A|B); P(H|E); P(musuh jika alarm berbunyi); 1 - P(¬M|A); Musuh",
            "P(¬M|A); P(M'|A); P(A|M); P(M, A); P(M|¬A); P(Musuh=F|Alarm=T); P(Alarm); ¬Musuh; Musuh=F; "
            "P(tidak ada musuh | alarm berbunyi); peluang tidak ada musuh",
        ),
        (TWO, "0.242", "P(Musuh|Alarm); P(T|A); P(M=T|A=T)", "P(Alarm|Musuh); P(Musuh|Alarm=F)"),
        (JOINT, "0.0095", "P(A ∩ M); P(M dan A); P(A|M)P(M); P(A|M).P(M); P(MA)", "P(M|A); P(A); P(M, ¬A)"),
        (SCORE, "0.0095", "P(M|A); P(M, A); P(M) P(A|M)", "P(¬M|A); P(A|M)"),
        (SOURCE, "0.432", "P(S|E); P(Sipil|E); P(Sumber|E); Sipil", "P(Militer|E); P(Sumber≠Sipil|E); Noise"),
        (DICE + "query P(D1 > 4)", "0.333", "P(D1 > 4); P(D1 ≥ 5); P(5 atau 6); P(D1=5, D1=6)", "P(D1=2)"),
        (DICE + "query P(D1=6 | D1 + D2 >= 11)", "2/3", "P(D1=6 | D1+D2 >= 11); P(6|S>10)", "P(D1=5|D2)"),
        (CHOICE, "7", "EU(Maju); EU(Aksi=Maju); EU(M); EU(a); EU", "EU(Diam)"),
    ],
)
def test_labels(text, value, own, others):
    for labels, status in ((own, "correct"), (others, "review")):
        for label in labels.split("; "):
            assert mark(text, f"{label} = {value}").status == status, label


def test_the_note_names_the_label():
    assert "P(¬M|A)" in mark(POSTERIOR, "0.242 = P(¬M|A)").note


def test_a_wrong_number_stays_wrong_and_is_diagnosed():
    assert mark(POSTERIOR, "P(A|M) = 0.95").mistakes == ("inverse",)


def test_follow_through_needs_the_right_label_too():
    text = RADAR + "query P(Alarm)\nquery P(Musuh | Alarm)"
    assert marks(text, q1="0.05", q2="P(¬M|A) = 0.19")["q2"].status == "review"
