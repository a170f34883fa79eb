import re
from pathlib import Path

from ppl import limits


def test_the_manual_states_every_limit_as_it_is():
    page = (Path(__file__).parents[1] / "docs" / "limits.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \| ([\d ]+?)( MB)? \|", page, re.MULTILINE)
    stated = {name: int(number.replace(" ", "")) * (2**20 if unit else 1) for name, number, unit in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper() and name != "MIB"}
