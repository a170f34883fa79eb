import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from ppl.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"


class Desk:
    """A lecturer's folder, with the examples in it, and the `ppl` command."""

    def write(self, name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return Path(name).read_text("utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def run(self, *arguments, status=0):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def grade(self, *arguments):
        return {s["id"]: s for s in json.loads(self.run("grade", *arguments, "--json").stdout)["students"]}

    def example(self, name):
        source = EXAMPLES / name
        if source.is_dir():
            shutil.copytree(source, ".", dirs_exist_ok=True)
        else:
            shutil.copy(source, ".")


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Desk()


@pytest.fixture
def radar(desk):
    """`a.ppl`, with 171 variants."""
    desk.write(
        "a.ppl",
        """
problem radar "Radar" {
  param p in 0.01 .. 0.09 step 0.01
  param h in 0.80 .. 0.98 step 0.01
  text "An enemy comes with chance {p}, and is seen with chance {h}. False alarms: 7%."
  P(Enemy) = p
  P(Alarm | Enemy) = h
  P(Alarm | not Enemy) = 0.07
  question q1 { text "How often is there an alarm?"; ask P(Alarm); tolerance sig 5 }
  question q2 { text "Is it true?"; ask P(Enemy | Alarm); tolerance sig 5 }
}
""",
    )
    return desk
