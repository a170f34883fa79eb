"""Worked solutions for tests, and a reader that checks their printed lines with a calculator of its own."""

import math
import re
import unicodedata
from fractions import Fraction
from pathlib import Path

from ppl.analysis import analyse
from ppl.compile.files import Folder
from ppl.diagnostics import Source
from ppl.explain.document import Conclusion, Equation, Tabular
from ppl.inference import DEFAULT
from ppl.questions.solution import explain
from ppl.render import text
from ppl.render.typeset import Typesetter

EXAMPLES = Path(__file__).parent.parent / "examples"

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"


def program(model):
    return analyse(Source("model.ppl", model), Folder(EXAMPLES)).program()


def document(compiled, query, options=DEFAULT):
    query = compiled.query(query) if isinstance(query, str) else query
    return explain(compiled.network, query, query.answer(compiled.network, options), options)


def documents(model):
    compiled = program(model)
    return [document(compiled, query) for query in compiled.queries]


def printed(model, query, options=DEFAULT, digits=4):
    """As the terminal shows it, on one line."""
    return " ".join(text.render([document(program(model), query, options)], digits=digits).split())


def equations(solution, digits=4):
    """Every equation as it is printed, also those inside tables."""
    setter = Typesetter(solution.language, digits)
    for block in solution.blocks:
        cells = [cell for row in block.rows for cell in row] if isinstance(block, Tabular) else [block]
        for cell in cells:
            cell = cell.content if isinstance(cell, Conclusion) else cell
            if isinstance(cell, Equation):
                yield setter.cell(cell)


def calculate(side):
    """The value of printed arithmetic; None if it has symbols."""
    side = re.sub(f"[{RAISED}]+", lambda power: "^" + unicodedata.normalize("NFKC", power[0]), side)
    side = re.sub(r"(?<=\d),(?=\d{3})", "", side)
    if not re.fullmatch(rf"(?:{NUMBER}|max|exp|[ ,()+−×/^√π])+", side) or not re.search(r"\d", side):
        return None
    code = re.sub(NUMBER, r"F('\g<0>')", side)
    for sign, python in {"−": "-", "×": "*", "^": "**", "√": "sqrt", "π": "pi"}.items():
        code = code.replace(sign, python)
    return Fraction(eval(code, {"F": Fraction, "exp": math.exp, "sqrt": math.sqrt, "pi": math.pi}))


def rounds_to(value, number):
    """To the digits of the printed number, which has at least three even if zeros at its end were dropped."""
    shown = calculate(number)
    last = re.fullmatch(r"−?[\d,]+(?:\.(\d+))?(?:e(-?\d+))?", number)
    half = Fraction(10) ** (int(last[2] or 0) - len(last[1] or "")) / 2 if last else 1
    return abs(value - shown) <= (min(half, abs(shown) / 200) if shown else Fraction(1, 20_000))


def faults(line):
    """What a reader with a calculator would find wrong with the line."""
    parts = re.split(r" ([=≈]) ", line)
    sides, relations = parts[::2], parts[1::2]
    values = list(map(calculate, sides))
    for left, relation, right in zip(values, relations, values[1:], strict=False):
        if relation == "=" and None not in (left, right) and left != right:
            yield f"{left} is not {right}"
    if values[-1] is not None and re.fullmatch(rf"−?{NUMBER}(/\d+)?", sides[-1]):
        for side, value in zip(sides, values, strict=True):
            if value is not None and not rounds_to(value, sides[-1]):
                yield f"{side} is {float(value)}, not {sides[-1]}"
