"""`import`, and learning from data."""

import random
from fractions import Fraction as F

import pytest

from ppl.model.network import Counts
from tests.compile.models import RADAR, answers, codes, program, refusal

BIF = "network n {}\nvariable M { type discrete [2] { T, F }; }\nprobability (M) { table 0.01, 0.99; }\n"


def test_import_takes_tables_and_leaves_the_rest(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "m.bif").write_text(BIF)
    (tmp_path / "data" / "new.ppl").write_text(
        'import "m.bif"\nlet h = 0.95\nP(A | M) = h\nP(A | ~M) = 0.03\nobserve M\nquery A'
    )
    text = 'var Z\nprior Z 1\nlet h = 0\nimport "data\\new.ppl"\nimport "data/m.bif"\nquery P(M | A)'
    assert answers(text, tmp_path) == [F(95, 392)]
    assert {path.name for path in program(text, tmp_path).files} == {"new.ppl", "m.bif"}


def test_a_changed_file_is_read_again(tmp_path):
    for chance in ("0.1", "0.25"):
        (tmp_path / "a.ppl").write_text(f"P(A) = {chance}")
        assert answers('import "a.ppl"\nquery P(A)', tmp_path) == [F(chance)]


def test_import_errors(tmp_path):
    (tmp_path / "a.ppl").write_text('import "b.ppl"')
    (tmp_path / "b.ppl").write_text('import "a.ppl"')
    (tmp_path / "radar.ppl").write_text(RADAR)
    assert codes('import "a.ppl"', tmp_path) == ["import-cycle"]
    assert codes('import "radar.ppl"\nprior M 0.5', tmp_path) == ["second-table"]
    assert "did you mean radar.ppl" in str(refusal('import "radr.ppl"\nquery M', tmp_path))


def test_a_sheet_as_excel_saves_it_is_the_same_as_inline_data(tmp_path):
    sheet = "\ufeffData kelas;;\r\n\r\nH;s;K\r\n5,5;ya;a\r\n6;YA ;A\r\n;;\r\n7;tidak;b\r\n7,5;?;b\r\n"
    (tmp_path / "nilai.csv").write_bytes(sheet.encode())
    rest = "\nnaive_bayes K from d gaussian H smoothing 1\nquery K | H=6,4, s"
    clean = answers("data d { H, s, K; 5.5, ya, a; 6, ya, a; 7, tidak, b; 7.5, ?, b }" + rest)
    assert answers('data d ".\\nilai.csv"' + rest, tmp_path) == clean
    assert answers("data d {\nH\ts\tK\n5,5\tya\ta\n6\tya\ta\n7\ttidak\tb\n7,5\t\tb\n}" + rest) == clean


def test_a_bad_cell_is_named_by_row_and_column(tmp_path):
    (tmp_path / "d.csv").write_text("H,K\n5,a\n6 cm,a\n")
    text = 'data d "d.csv"\nnaive_bayes K from d gaussian H'
    assert "row 3, column H: 6 cm is not a number" in str(refusal(text, tmp_path))


def test_counting():
    text = "data d { x, K; 1, a; 1, a; 0, a; ?, a; 0, b; 1, }\nlearn x | K from d smoothing 0,5\n"
    asked = "\nquery P(a); query P(x | a); query P(x | b)"
    assert answers(text + "learn K from d" + asked) == [F(4, 5), F(5, 8), F(1, 4)]
    assert answers(text + "learn K from d smoothing 1 smooth_prior" + asked)[0] == F(5, 7)
    assert program(text + "learn K from d").network.counts[1] == Counts((2, 1, 0, 1), F(1, 2))


def inline(header, rows):
    return "data d {\n" + "\n".join(",".join(map(str, row)) for row in [header, *rows]) + "\n}\n"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["categorical", "gaussian", "words"])
def test_naive_bayes_agrees_with_scikit_learn(kind, seed):
    bayes = pytest.importorskip("sklearn.naive_bayes")
    rng = random.Random(seed)
    classes = [0, 1, 2] * 4 + [rng.randrange(3) for _ in range(40)]
    draw = (lambda: round(rng.gauss(5, 2), 2)) if kind == "gaussian" else (lambda: rng.randrange(3))
    *rows, asked = [[draw() for _ in range(4)] for _ in range(len(classes) + 1)]
    header, cells = ["a", "b", "c", "e"], rows
    given = ", ".join(f"{name}={value}" for name, value in zip(header, asked, strict=True))
    if kind == "words":
        *cells, (sentence,) = [
            [" ".join(word for word, times in zip(header, row, strict=True) for _ in range(times)) + " z"]
            for row in [*rows, asked]
        ]
        rows, asked = [[*row, 1] for row in rows], [*asked, 1]
        header, given = ["Text"], f'Text="{sentence.upper()} unseen"'
    options, theirs = {
        "categorical": ("smoothing 0.5", bayes.CategoricalNB(alpha=0.5)),
        "gaussian": ("gaussian a, b, c, e variance population", bayes.GaussianNB(var_smoothing=0)),
        "words": ("words Text smoothing 2", bayes.MultinomialNB(alpha=2)),
    }[kind]
    text = inline([*header, "K"], [[*row, state] for row, state in zip(cells, classes, strict=True)])
    (ours,) = answers(f"{text}naive_bayes K from d {options}\nquery K | {given}")
    wanted = theirs.fit(rows, classes).predict_proba([asked])[0]
    assert list(map(float, ours.values())) == pytest.approx(list(wanted), rel=1e-9)
