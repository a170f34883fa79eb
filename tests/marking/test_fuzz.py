"""Whatever is typed gets a mark, never an exception."""

import random

from grader.reading.numbers import read_plain_working
from tests.marking.classroom import mark, paper_of, typed_cases

SIGNS = [
    *"0123456789.,;:=%()[]{}<>+-*/^|\\$_~!?' \n²½¬≈α٣İ",
    "P(",
    "e",
    "\\frac",
    " tidak ",
    " atau ",
    " juta",
]


def test_mutated_answers():
    generator = random.Random(7)
    cases = list(typed_cases())
    labels = [key.label for key in paper_of("kinds.ppl").keys]
    for _round in range(1500):
        label, _status, text = generator.choice(cases)
        for _change in range(generator.randint(1, 4)):
            start = generator.randint(0, len(text))
            new = generator.choice(generator.choice([SIGNS, SIGNS, [""], [generator.choice(cases)[2]]]))
            text = text[:start] + new + text[start + generator.randint(0, 2) :]
        result = mark("kinds.ppl", text, generator.choice([label, label, generator.choice(labels)]))
        assert 0 <= result.score <= result.max_score, text
        assert result.status != "review" or (result.note and not result.score), text


def test_the_quick_reading_of_plain_working_agrees_with_the_full_one():
    generator, taken = random.Random(3), 0
    for _round in range(300):
        value = generator.choice([0.24235, 0.2405, 0.95, 0.01, 0.2, 0.24, generator.random()])
        below = round(generator.uniform(0.1, 0.9), generator.randint(3, 6))
        above, result = f"{value * below:.{generator.randint(4, 8)}f}", f"{value:.{generator.randint(1, 5)}g}"
        text = f"{generator.choice(['', 'P = '])}{above} / {below} {generator.choice('=≈')} {result}"
        taken += read_plain_working(text) is not None
        quick, full = (mark("kinds.ppl", typed, "chance") for typed in (text, text + "."))
        assert (quick.status, quick.value, quick.note) == (full.status, full.value, full.note), text
    assert taken > 150
