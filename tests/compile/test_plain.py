"""The quick path must give what the grammar gives. A capital on a keyword sends text to the grammar."""

import random
import re
import subprocess
import sys
from itertools import product

import pytest

from ppl.diagnostics import Error
from ppl.model.factor import Decimals
from tests.compile.models import program

ROWS = ["0.25, 0.75", "1, 0", "1e-3, 0.999", "0.3333333, 0.6666666", "0.30000000000000004, 0.7"]
ODD_ROWS = [
    *[
        "0.5, 0.6",
        "0,01",
        "0, 01",
        "-0.5, 1.5",
        "1e-400, 1",
        "0.5, 0.500001",
        "0.5, 0.5000011",
        "0.5",
        "1/3, _",
    ],
    *[
        "0.12345678901234567891, 0.87654321098765432109",
        "nan, 1",
        "0.5, 0.5, 0",
        "1.0000005, 0",
        "., 1",
        "0.5 0.5",
    ],
]


def outcome(text):
    try:
        network = program(text).network
    except Error as problem:
        return [(found.code, found.span.start) for found in problem.diagnostics]
    return network.variables, network.parents, [table.cells.fractions() for table in network.tables]


def tidy(rng, odd):
    keys = [", ".join(key) for key in product(["a", '"b c"'], ["1", "0"])]
    rows = [f"  {key}: <{rng.choice(ROWS)}>\n" for key in rng.sample(keys, 4)]
    if odd:
        rows[rng.randrange(4)] = rng.choice([rows[0], "", "  else: <1, 0>\n", rows[0].replace(":", "")])
    prior = odd if isinstance(odd, str) else rng.choice(ROWS)
    head = 'var X <a, "b c">\nvar Y[1] <1, 0>  # note\nvar Z <T, F>\n'
    return f"{head}prior X <{prior}>\nprior Y[1] <0.5, 0.5>\ncpt Z | X, Y[1] {{\n{''.join(rows)}}}\n"


@pytest.mark.parametrize("odd", [False, True, *ODD_ROWS])
def test_both_paths_agree(odd):
    rng = random.Random(1)
    for _ in range(6):
        text = tidy(rng, odd)
        assert outcome(text) == outcome(re.sub(r"(?m)^[a-z]", lambda first: first[0].upper(), text))


def test_tidy_tables_take_the_quick_path():
    network = program(tidy(random.Random(2), False)).network
    assert all(isinstance(table.cells, Decimals) for table in network.tables)


def test_a_tidy_file_loads_no_heavy_library():
    text = tidy(random.Random(3), False) + "query P(Z | X=a) expect 0.5\n"
    script = (
        "import sys; from ppl.compile import compile_source; from ppl.diagnostics import Source\n"
        f"compile_source(Source('m', {text!r}), None); print({{'numpy', 'pyparsing'}} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
