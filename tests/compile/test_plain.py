"""The quick path must give what the grammar gives: the same network and queries, or the same errors."""

import random
import re
import subprocess
import sys
from dataclasses import fields, is_dataclass
from itertools import product
from unittest.mock import patch

import pytest

from ppl.diagnostics import Error, Span
from ppl.model.factor import Decimals
from ppl.syntax import plain
from tests.compile.models import program

ROWS = ["<0.25, 0.75>", "<1, 0>", "<1e-3, 0.999>", "<0.3333333, 0.6666666>", "<0.30000000000000004, 0.7>"]
LOOSE_ROWS = ["0.9", "0,9", "90%", ".5", "1/3", "<1/3, _>", "[0.5,0.5]", "<0.1,0.9>", "0.2, 0.8", "<_, 5%>"]
ODD_ROWS = """<0.5, 0.6>|<0,01>|<0, 01>|<-0.5, 1.5>|<1e-400, 1>|<0.5, 0.500001>|<0.5, 0.5000011>|<0.5>|0,1|1,0
1/0|<0.12345678901234567891, 0.87654321098765432109>|<nan, 1>|<0.5, 0.5, 0>|<1.0000005, 0>|<., 1>|<0.5 0.5>
2|_|<05e-1, 0.5>|<0.5; 0.5>|0,5,0,5|1/2,1/2|0,1/2|<0.5, 0.5,>|<0.5,\t0.5>|<-0, 1>|0.5,|01|1e-1
1,000|<1, 0]"""
ODD_ROWS = re.split(r"[|\n]", ODD_ROWS)
QUESTIONS = ["Z", "P(Z | X=a)", "P(¬Z|not W, a)", "X, Z | W = T", "map(X | ~Z)", "P(W=f, Z)"]
NOISE = [*" \t\n,;:|<>{}()[]#\"'=¬01.e-%/*_\xa0", " //", " # }", "else", "not ", "given", "T", "Z", "expect"]


def bare(value):
    if isinstance(value, Span):
        return value[1:]
    if is_dataclass(value):
        value = tuple(getattr(value, field.name) for field in fields(value))
    return tuple(map(bare, value)) if isinstance(value, tuple) else value


def outcome(text):
    try:
        compiled = program(text)
    except Error as problem:
        return [(found.code, found.span.start) for found in problem.diagnostics]
    variables, parents, tables = compiled.network.variables, compiled.network.parents, compiled.network.tables
    return variables, parents, [table.cells.fractions() for table in tables], bare(compiled.queries)


def by_the_grammar(text):
    with patch.object(plain, "statement", return_value=None), patch.object(plain, "row", return_value=None):
        return outcome(text)


def model(rng, rows, loose=False):
    def spelling(*choices):
        return rng.choice(choices) if loose else choices[0]

    comma, end = spelling(", ", ",", " ,\t"), spelling("\n", "; ", "  # a, b: 1\n", " // c\n\n")
    state = spelling('"b c"', "b", "b", "b")
    keys = [comma.join(key) for key in product(["a", state], ["1", "0"])]
    if spelling(False, False, False, True):
        keys = [f"a{comma}*", f"Y[1]=1{comma}X={state}", f"X={state}{comma}0"]
    table = "".join(
        f"  {key}:{spelling(' ', '', '  ')}{rng.choice(rows)}{end}" for key in rng.sample(keys, len(keys))
    )
    lines = [
        f"var X <a, {state}>",
        "var Y[1] <1, 0>",
        spelling("var Z <T, F>", "var Z", "var\tZ<F,T>"),
        "prior X <0.5, 0.5>",
        f"prior Y[1] {rng.choice(rows)}",
        f"cpt Z | X, Y[1] {{\n{table}}}",
        *(f"P(W | {given}) = {rng.choice(rows[:4] if loose else ROWS)}" for given in ("Z", "¬Z")),
        f"query {rng.choice(QUESTIONS)}{spelling('', '', f' expect {rng.choice(rows)}')}",
    ]
    return "".join(line + end for line in lines)


def mangled(rng):
    text = model(rng, LOOSE_ROWS + ROWS, loose=True)
    at = rng.randrange(len(text))
    return text[:at] + rng.choice(["", *NOISE]) + text[at + rng.choice([0, 0, 1, 2]) :]


@pytest.mark.parametrize("odd", ODD_ROWS)
def test_both_paths_agree_on_odd_numbers(odd):
    rng = random.Random(odd)
    for text in (model(rng, [odd, *ROWS]), model(rng, [odd]), model(rng, [odd], loose=True)):
        assert outcome(text) == by_the_grammar(text), text


def test_both_paths_accept_the_same_mangled_texts():
    rng = random.Random(1)
    for _ in range(120):
        text = mangled(rng)
        quick, slow = outcome(text), by_the_grammar(text)
        assert quick == slow, text


def test_tidy_tables_are_read_in_bulk():
    network = program(model(random.Random(2), ROWS)).network
    assert all(isinstance(table.cells, Decimals) for table in network.tables[:3])


def test_everyday_spellings_load_no_heavy_library():
    texts = [
        model(random.Random(3), ROWS),
        "P(A) = 0,01\nP(B | A) = 95%\nP(B | not A) = 3/100\nquery P(A | B) expect 0.242",
        "var A, B; prior A 0.1\ncpt B|A\n{\n\tT:\t0,9 # hit\n\tF: <1/3,_>; }\nquery A | ¬B",
    ]
    script = (
        "import sys; from ppl.analysis import analyse; from ppl.diagnostics import Source\n"
        f"for text in {texts!a}: analyse(Source('m', text)).program()\n"
        "print({'numpy', 'pyparsing'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
