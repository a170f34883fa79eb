"""Every printed line must hold: its arithmetic as printed, and its left side as a question to the engine."""

import random
import re
from itertools import product

import pytest

from ppl.diagnostics import ImpossibleEvidence, ModelError, QueryError
from ppl.explain.document import Tabular, Text
from ppl.inference import Options
from ppl.render import render
from ppl.render.typeset import Typesetter
from tests.solutions import EXAMPLES, calculate, document, documents, equations, faults, program, rounds_to

MODELS = sorted([*EXAMPLES.glob("lectures/*.ppl"), *EXAMPLES.glob("textbook/*.ppl")])


def test_the_calculator_notices_false_lines():
    assert not list(faults("P(A) = 0.0095 / 0.0392 = 95/392 ≈ 0.2423"))
    assert list(faults("P(A) = 0.0095 / 0.0392 = 0.2423"))
    assert list(faults("0.3333 × 0.5 + 0.1 ≈ 0.2668"))
    assert list(faults("max(2 × (−3), 1) = 2"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_examples(path):
    for solution in documents(path.read_text("utf-8")):
        for line in equations(solution):
            assert not list(faults(line)), line


def random_model(rng):
    """Up to five variables with awkward numbers, zeros, and sometimes one of each special construct."""
    sizes = {name: rng.choice([2, 2, 2, 3, 3, 1]) for name in "ABCDG"[: rng.randint(2, 5)]}
    lines = [f"var {name} <{', '.join(map(str, range(size)))}>" for name, size in sizes.items()]

    def rows(names, entry):
        states = product(*(range(sizes[name]) for name in names))
        return "{ " + "; ".join(f"{', '.join(map(str, row))}: {entry()}" for row in states) + " }"

    def weights(size):
        top = rng.choice([3, 9, 997, 10**6])
        drawn = [rng.randint(0 if place else 1, top) for place in range(size)]
        return f"weights <{', '.join(map(str, drawn))}>"

    names = list(sizes)
    kind = rng.choice(["plain", "plain", "plain", "factor", "joint", "def", "decision"])
    if kind == "joint":
        lines.append("joint A, B " + rows("AB", lambda: rng.randint(1, 900)))
    for place, name in list(enumerate(names))[2 if kind == "joint" else 0 :]:
        parents = rng.sample(names[:place], min(place, rng.randint(0, 2)))
        size = sizes[name]
        table = rows(parents, lambda size=size: weights(size))
        lines.append(
            f"cpt {name} | {', '.join(parents)} {table}" if parents else f"prior {name} {weights(size)}"
        )
    if kind == "factor":
        lines.append("factor A, B " + rows("AB", lambda: rng.randint(1, 30)))
    if kind == "def":
        lines.append("def S = A + B")
        sizes["S"] = sizes["A"] + sizes["B"] - 1
    if kind == "decision":
        sizes["Act"] = 2
        lines.append("decision Act <0, 1>" + rng.choice(["", " | B"]))
        lines.append("utility U | Act, A " + rows(["Act", "A"], lambda: rng.randint(-99, 99)))
        del sizes["Act"]
    return "\n".join(lines), sizes, kind == "decision"


def random_queries(rng, sizes, decides):
    def state():
        name = rng.choice(list(sizes))
        return f"{name}={rng.randrange(sizes[name])}"

    def piece():
        soft = f"likelihood(A, <{', '.join(str(rng.randint(1, 9) / 10) for _ in range(sizes['A']))}>)"
        return rng.choice([state(), state(), state(), f"({state()} or {state()})", f"do({state()})", soft])

    def given():
        pieces = [piece() for _ in range(rng.choice([0, 1, 1, 2, 3]))]
        return " | " + ", ".join(pieces) if pieces else ""

    x, y = rng.sample(list(sizes), 2)
    if decides:
        forms = ["EU(Act{})", "best(Act{})", "EU(Act=1{})", "VPI(A{})"]
        return [form.format(given()) for form in forms] + ["MEU()"]
    return [
        f"{x}{given()}",
        f"{x}, {y}{given()}",
        f"{x}{given()} using elimination",
        f"{x}{given()} using enumeration",
        f"P({state()}{given()})",
        f"P({state()}, {state()}{given()})",
        f"P({state()} or not {state()}{given()})",
        f"P(A + B >= 1{given()}) using elimination",
        f"score({state()}{given()})",
        f"E({x} * {y}{given()})",
        f"E({x} - 2 * {y} + 1{given()})",
        f"map({x}, {y}{given()})",
        f"mpe(given {piece()}) using elimination",
        f"marginals(given {piece()})",
        f"update({x} | {piece()}; {piece()})",
        f"indep({x}; {y}{given()})",
        f"dsep({x}; {y} | A)",
        f"1 - P({state()}) / 3 * P({state()}{given()})^2",
    ]


def claims(solution):
    """(question, printed value) for each equation of the form P(X=a, … | …) = … = number."""
    setter, legend = Typesetter("en", 4), "e"
    for block in solution.blocks:
        if isinstance(block, Text) and (
            said := re.match(r"Write e for the evidence: (.*)\.", setter.cell(block))
        ):
            legend = said[1]
        if isinstance(block, Tabular):
            continue
        for line in equations(solution.__class__("", "", (block,), "en")):
            sides = re.split(r" [=≈] ", line)
            left, right = sides[0], sides[-1]
            left = re.sub(r"\be\b", legend, left)
            piece = r"(?:\w+=\d|do\(\w+=\d\))"
            if re.fullmatch(rf"(P|EU)\({piece}((, | \| ){piece})*\)", left) and calculate(right) is not None:
                yield left, right, line


@pytest.mark.parametrize("seed", range(16))
def test_random_models(seed):
    rng = random.Random(seed)
    model, sizes, decides = random_model(rng)
    compiled, checked = program(model), 0
    for text in random_queries(rng, sizes, decides):
        try:
            query = compiled.query(text)
            query.answer(compiled.network)
        except (QueryError, ModelError):  # impossible evidence, or do() twice on one variable
            continue
        solution = document(compiled, query, Options(prune=rng.random() < 0.8))
        digits = rng.choice([4, 4, 6, 9])
        for line in equations(solution, digits):
            assert not list(faults(line)), (model, text, line)
            checked += 1
        for question, value, line in claims(solution):
            # A table's entry is not a probability of the whole model under a potential or an intervention.
            if "factor" in model or ("do(" in text and "do(" not in question):
                continue
            try:
                truth = compiled.query(question).answer(compiled.network).value
            except ImpossibleEvidence:
                continue
            assert rounds_to(truth, value), (model, text, line)
        assert "can't be written out" not in render([solution], rng.choice([".md", ".tex"])), (model, text)
    assert checked
