import re
from pathlib import Path

import pytest

from ppl import starters


@pytest.mark.parametrize("name", starters.NAMES)
def test_each_starter_runs_as_it_is(call, name):
    assert call("init", name).exit_code == 0
    assert call("check", f"{name}.ppl").stdout == f"{name}.ppl: no problems\n"
    result = call("run", f"{name}.ppl")
    assert (result.exit_code, result.stderr) == (0, "")
    assert re.search(r" 0\.\d| \d\d\n", result.stdout)


def test_every_file_is_listed(call):
    listed = [line.split()[0] for line in call("init", "--list").stdout.splitlines()]
    assert sorted(listed) == sorted(path.stem for path in Path(starters.__file__).parent.glob("*.ppl"))


def test_nothing_is_overwritten(call, tmp_path):
    result = call("init", files={"radar.ppl": "mine"})
    assert result.exit_code == 1
    assert (tmp_path / "radar.ppl").read_text() == "mine"


def test_the_comments_follow_the_files_name(call, tmp_path):
    call("init", "--out", "week 1/my model.ppl")
    assert 'ppl run "my model.ppl"' in (tmp_path / "week 1" / "my model.ppl").read_text()
