from fractions import Fraction

import pytest

from grader.reports.tables import as_csv, review_table
from ppl import Error

HEADER = "student;question;points;comment\n"


def test_decisions_replace_marks(graded):
    ani, other = graded(overrides=f"{HEADER}0042;2;1,5;Hampir\n0042;Q3;100%;\n42;q1;;").students
    assert [(m.status, m.score, m.overridden) for m in ani.marks] == [
        ("correct", 1, False),
        ("partial", Fraction(3, 2), True),
        ("correct", 1, True),
    ]
    assert (ani.marks[1].note, other.score) == ("Hampir", 4)


def test_the_review_list_works_after_excel_has_dropped_the_zeros(graded):
    filled = as_csv(review_table(graded())).decode("utf-8-sig").replace("0042,q3,,", "42,q3,0.5,")
    assert [student.score for student in graded(overrides=filled).students] == [Fraction(3, 2), 4]


@pytest.mark.parametrize(
    "rows, message",
    [
        ("43;q1;1;", "row 2: there is no student 43"),
        ("42;q9;1;", "no question q9"),
        ("42;q2;3;", "from 0 to 2 points"),
        ("42;q2;-1;", "from 0 to 2 points"),
        ("42;q2;baik;", "not a number"),
        ("42;q2;1;\n42;q2;2;", "row 3: an earlier row"),
    ],
)
def test_bad_rows(graded, rows, message):
    with pytest.raises(Error, match=message):
        graded(overrides=HEADER + rows)
