"""The manual's code runs, and prints what the manual says.

A ```ppl block is a whole model. If the next block is ```text and starts with a query's label, it is the
output. A page's ```python blocks run in turn in one namespace, as doctests if they start with `>>>`.
"""

import doctest
import re
import shutil
import textwrap
from itertools import pairwise
from pathlib import Path

import pytest
from click.testing import CliRunner

from ppl.cli import COMMANDS, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(
    r"^(?P<indent> *)```(?P<kind>\w*)\n(?P<code>.*?)^(?P=indent)```$", re.DOTALL | re.MULTILINE
)


def blocks(page):
    text = page.read_text("utf-8")
    return [
        (found["kind"], textwrap.dedent(found["code"]), text.count("\n", 0, found.start()) + 1)
        for found in FENCE.finditer(text)
    ]


def models():
    for page in PAGES:
        found = blocks(page)
        for (kind, code, line), (next_kind, shown, _) in pairwise([*found, ("", "", 0)]):
            if kind == "ppl":
                is_output = next_kind == "text" and re.match(r"q\d+: .*(\n  \S| = )", shown)
                yield pytest.param(code, shown if is_output else None, id=f"{page.name}:{line}")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A scratch folder in which the manual's paths to examples work."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("code", "shown"), list(models()))
def test_model(checkout, code, shown):
    result = CliRunner().invoke(main, ["run", "-", "--lang", "en"], input=code.encode())
    assert result.exit_code == 0, result.stderr
    assert shown is None or result.stdout == shown


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_python(checkout, page):
    namespace = {}
    for kind, code, line in blocks(page):
        if kind == "python" and code.startswith(">>>"):
            examples = doctest.DocTestParser().get_doctest(code, namespace, page.name, str(page), line)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(examples, clear_globs=False).failed == 0
            namespace = examples.globs
        elif kind == "python":
            exec(compile("\n" * line + code, str(page), "exec"), namespace)


def options_of(command):
    own = {
        name
        for param in command.params
        for name in param.opts + param.secondary_opts
        if name.startswith("--")
    }
    return own.union(*map(options_of, getattr(command, "commands", {}).values())) - {"--lang"}


@pytest.mark.parametrize("name", COMMANDS)
def test_the_page_of_commands_lists_exactly_the_real_options(name):
    page = (ROOT / "docs" / "commands.md").read_text("utf-8")
    section = page.partition(f"\n## ppl {name}\n")[2].partition("\n## ")[0]
    first_cells = re.findall(r"^\| (`-.*?) \| ", section, re.MULTILINE)
    assert section
    assert set(re.findall(r"--[a-z-]+", " ".join(first_cells))) == options_of(main.get_command(None, name))
