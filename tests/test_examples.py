"""Every lecture and textbook model runs, and meets the keys that its `expect`s state."""

import json
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient

from ppl.cli import main

EXAMPLES = Path(__file__).parents[1] / "examples"
MODELS = sorted([*EXAMPLES.glob("lectures/*.ppl"), *EXAMPLES.glob("textbook/*.ppl")])


@pytest.mark.parametrize("method", [[], ["--method", "enumeration"], ["--method", "elimination"]], ids=str)
@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_example_checks_itself(path, method):
    result = CliRunner().invoke(main, ["run", str(path), "--json", *method])
    output = json.loads(result.stdout)
    assert [d for d in output["diagnostics"] if d["severity"] != "note"] == []
    assert result.exit_code == 0
    lines = path.read_text("utf-8").splitlines()
    queries = [line for line in lines if line.startswith("query ")]
    assert len(output["results"]) == len(queries)
    assert any(" expect " in query for query in queries)


def test_the_radar_model_prints_its_famous_line():
    result = CliRunner().invoke(main, ["run", str(EXAMPLES / "lectures" / "radar.ppl")])
    assert "P(Musuh | Alarm) = 0.2423 (95/392)\n" in result.stdout


def test_the_notebook_runs_and_shows_pictures_tables_and_formulas():
    notebook = nbformat.read(EXAMPLES / "notebook.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": str(EXAMPLES)}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    for piece in ("0.2423 (95/392)", "<svg", "<table", "<math", "JohnCalls"):
        assert piece in pages
