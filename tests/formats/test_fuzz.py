"""Damaged files give a diagnostic or a sound network, and never another exception."""

import math
import random
import re

import pytest

from ppl.diagnostics import Error
from ppl.model.factor import Factor
from ppl.sheets.sheet import parse_sheet
from tests.formats.samples import SAMPLES, read

PIECES = [*'{}()[];,|"%*=#\\<>\n', "/*", "*/", "//", "-1", "0", "1e999", "nan", "9" * 30, "²", "٣", "1_0"]


def damage(text, rng):
    words = re.findall(r"[\w.]+|.", text, re.S)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(words))
        words[start : start + rng.choice([0, 1, 1, 5])] = [
            rng.choice([*PIECES, "", "", *rng.sample(words, 9)])
        ]
    return "".join(words[: rng.choice([None] * 9 + [rng.randrange(len(words))])])


def check(kind, text):
    """Whether the text was accepted."""
    try:
        network = read(kind, text).network
    except Error as error:
        assert str(error)
        assert all(d.file or 0 <= d.span.start <= d.span.end <= len(text) + 1 for d in error.diagnostics)
        return False
    for table in network.tables:
        if isinstance(table, Factor):
            cells, size = table.cells.floats(), math.prod(network.sizes[v] for v in table.scope)
            assert len(cells) == size and min(cells) >= 0
            assert sum(cells) == pytest.approx(size / network.sizes[table.scope[-1]])
    return True


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", SAMPLES)
def test_damaged_networks(kind):
    rng = random.Random(kind)
    accepted = [check(kind, damage(rng.choice(SAMPLES[kind]), rng)) for _ in range(500)]
    assert 0 < sum(accepted) < len(accepted)


def test_damaged_sheets():
    rng = random.Random(0)
    clean = ['Title:,x\n\nid,name,q1\n7,"A, b",0.5\n8,c,1.234\n', "sep=;\nTitle\n# x\n;a;b\n0;1,5;x\n1;2;y\n"]
    for _ in range(1000):
        try:
            sheet = parse_sheet(damage(rng.choice(clean), rng).encode(), "a.csv")
            assert all(len(row.cells) == len(sheet.header) for row in sheet.rows)
            [sheet.number(cell) for row in sheet.rows for cell in row.cells]
        except Error as error:
            assert str(error)
