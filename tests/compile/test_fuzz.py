"""Mangled models give a network or an error with a place, and nothing else."""

import random
import re
from pathlib import Path

import pytest

from ppl.diagnostics import Error
from tests.compile.models import program

REFERENCE = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")
MODELS = re.findall(r"```ppl\n(.*?)```", REFERENCE, re.DOTALL)
SPLIT = re.compile(r"\w+|\s+|.")
PIECES = sorted({piece for model in MODELS for piece in SPLIT.findall(model)})
PIECES += [
    *"\"'“²₁\\\0é¬…",
    "0,1",
    "..",
    "[1..2]",
    '""',
    "<>",
    "{}",
    "()",
    "10^9",
    "-1",
    "else",
    "given",
    "ask",
    "param",
]


def mangled(rng):
    pieces = SPLIT.findall(rng.choice(MODELS))
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(pieces) + 1)
        new = [
            [],
            [rng.choice(PIECES)],
            [rng.choice(pieces or PIECES)],
            [*pieces[at : at + 1], rng.choice(PIECES)],
        ]
        pieces[at : at + rng.choice([1, 1, 1, 4])] = rng.choice(new)
    return "".join(pieces) + rng.choice(["", "", "", rng.choice(MODELS)])


def check(text):
    try:
        program(text)
    except Error as problem:
        assert all(found.span for found in problem.diagnostics), text
        assert str(problem)


@pytest.mark.parametrize("seed", range(4))
def test_no_traceback(seed):
    rng = random.Random(seed)
    for _ in range(150):
        check(mangled(rng))
