import csv
import io

import pytest

HEIGHTS = (
    "data d {\n Height, Group\n 1, a\n 3, a\n 2, b\n 4, b\n}\nnaive_bayes Group from d gaussian Height\n"
)


@pytest.fixture
def predict(call, radar_text):
    def invoke(sheet, *arguments, model=radar_text, target="Musuh"):
        files = {"m.ppl": model, "rows.csv": sheet}
        return call("predict", "m.ppl", "rows.csv", "--target", target, *arguments, files=files)

    return invoke


def table(result):
    return list(csv.reader(io.StringIO(result.stdout)))


def test_rows_keep_their_other_columns(predict):
    result = predict("id,alarm\n007,true\n008,F\n009,?\n", "--digits", "4")
    assert table(result) == [
        ["id", "alarm", "P(Musuh=T)", "P(Musuh=F)", "best"],
        ["007", "true", "0.2423", "0.7577", "F"],
        ["008", "F", "0.00052", "0.9995", "F"],
        ["009", "?", "0.01", "0.99", "F"],
    ]
    assert "only copied: id" in result.stderr


def test_the_target_column_is_no_evidence_and_gives_a_confusion_matrix(predict):
    result = predict("Alarm,Musuh\nT,T\nT,f\nF,F\nF,\nF,maybe\n")
    assert float(table(result)[1][2]) == pytest.approx(95 / 392)
    assert [line.split() for line in result.stderr.splitlines()[1:]] == [
        ["T", "0", "1"],
        ["F", "0", "2"],
        ["maybe", "0", "1"],
        ["accuracy:", "2", "of", "4", "(50%)"],
    ]


def test_a_misspelt_heading_is_not_passed_over(predict):
    model = "P(Musuh) = 0.5\nP(Alarm) = 0.5\nP(Sonar) = 0.5"
    result = predict("Alarms,Sonar\nT,T\n", model=model)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "it has Alarm" in result.stderr
    assert predict("Alarms,Sonar\nT,T\n", "--ignore", "alarms", model=model).exit_code == 0


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("id,Alarm\n1,T\n\n2,loud\n", "row 4: Alarm has no state loud"),
        ("x,y\n1,2\n", "no column"),
        ("Alarm,alarm\nT,F\n", "two columns"),
        ("", "empty"),
    ],
)
def test_bad_sheets(predict, sheet, words):
    result = predict(sheet)
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr
    assert "rows.csv" in result.stderr


def test_an_impossible_row_is_named_as_the_sheet_numbers_it(predict):
    model = "var A, B, Musuh\nprior Musuh 0.5\nprior A 0.5\ncpt B | A { T: 1; F: 0 }"
    result = predict("A,B\nT,T\nT,F\n", model=model)
    assert result.exit_code == 1
    assert "row 3 is impossible" in result.stderr


def test_decimal_commas_in_and_out(predict, tmp_path):
    result = predict("No;Height\n1;2,5\n", "--out", "out.csv", "--digits", "3", model=HEIGHTS, target="Group")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1] == "1;2,5;0,5;0,5;a"
    assert "equally probable" in result.stderr


def test_text_never_becomes_a_formula(predict):
    rows = table(predict("note,Alarm\n=1+1,T\n-3,T\n@x,T\na;=1,T\n"))
    assert [row[0] for row in rows[1:]] == ["'=1+1", "-3", "'@x", "a;'=1"]


def test_the_input_is_never_overwritten(predict):
    assert predict("Alarm\nT\n", "--out", "rows.csv").exit_code == 2
