import pytest
from click.testing import CliRunner

from ppl.cli import main

RADAR = "P(Musuh) = 0.01\nP(Alarm | Musuh) = 0.95\nP(Alarm | not Musuh) = 0.03\n"


@pytest.fixture
def draw(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, text=RADAR):
        (tmp_path / "radar.ppl").write_text(text)
        return CliRunner().invoke(main, ["draw", "radar.ppl", *arguments])

    return run


def test_evidence_comes_from_the_option_or_the_file(draw, tmp_path):
    assert "24.2%" not in draw().stdout
    assert "24.2%" in draw(text=RADAR + "observe Alarm").stdout
    assert draw("--given", "Alarm", "--out", "radar.SVG").exit_code == 0
    assert "24.2%" in (tmp_path / "radar.SVG").read_text("utf-8")


def test_bars_can_be_turned_off_and_on(draw):
    assert "%" not in draw("--no-bars").stdout + draw("--factors").stdout
    picture = draw("--factors", "--bars").stdout
    assert "P(Alarm | Musuh)" in picture and "3.9%" in picture


def test_the_ending_chooses_dot(draw, tmp_path):
    draw("--out", "radar.dot")
    assert "n0 -> n1;" in (tmp_path / "radar.dot").read_text("utf-8")


def test_evidence_can_be_marked_on_a_bare_graph(draw):
    assert "B = T" in draw("--given", "B", text="edges A -> B -> C").stdout


def test_an_assignments_picture_gives_no_answer_away(draw):
    models = {"radar": RADAR, "coin": "P(Coin) = 0.5\n"}
    text = "".join(
        f"problem {name} {{\n{model}question {name}1 {{ ask 1/2 }}\n}}\n" for name, model in models.items()
    )
    assert "radar, coin" in draw(text=text).stderr
    picture = draw("--problem", "radar", text=text).stdout
    assert "Musuh" in picture and "Coin" not in picture and "%" not in picture


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--out", "radar.png"], 2, ".svg or .dot"),
        (["--out", "radar.ppl"], 2, ".svg or .dot"),
        (["--given", "Alram"], 1, "did you mean Alarm"),
        (["--given", "Alarm, not Alarm"], 1, "impossible-evidence"),
        (["--given", "Alarm) + P(Alarm"], 1, "error["),
    ],
)
def test_a_wrong_call_names_its_cause(draw, arguments, status, cause):
    result = draw(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert cause in result.stderr
