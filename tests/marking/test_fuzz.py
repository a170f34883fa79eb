"""Whatever is typed gets a mark, never an exception."""

import random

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
    generator = random.Random(3)
    operands = ["0.95", "0,01", "(0.5 + 1)", "392", "P(M|A)", "P(A=1, ¬B)", "1.250"]
    for _round in range(300):
        steps = [
            generator.choice(["*", " / ", " × ", "+"]).join(
                generator.sample(operands, generator.randint(1, 3))
            )
            for _step in range(generator.randint(1, 3))
        ]
        end = generator.choice(["0.242", "0,24", "24,2 %", "0.2", "95%", "0.2405"])
        label = generator.choice([[], ["P"], ["P(M|A)"], ["P(¬M|A)"]])
        text = generator.choice(["=", " = ", " ≈ "]).join([*label, *steps, end])
        quick, full = (mark("kinds.ppl", typed, "chance") for typed in (text, text + "."))
        assert (quick.status, quick.value) == (full.status, full.value), text
