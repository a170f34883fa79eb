from dataclasses import replace
from functools import cache

import pytest

from ppl.analysis import analyse
from ppl.diagnostics import Source
from ppl.inference import Options, contraction, execute, floats, formulas, kernels, lowering, plan


@cache
def compiled(text):
    return analyse(Source("case.ppl", text)).program()


class Engine:
    """Asks questions of a model's text, with the engine forced down one of its paths."""

    def __init__(self, options, exact):
        self.options, self.exact = options, exact

    def ask(self, text, question):
        program = compiled(text)
        result = program.query(question).answer(program.network, self.options)
        assert result.exact or not self.exact
        return result

    def same(self, expected):
        return expected if self.exact else pytest.approx(expected, rel=1e-9, abs=1e-12)


@pytest.fixture
def program():
    return compiled


@pytest.fixture(
    params=[
        "elimination",
        "enumeration",
        "floats",
        "float-enumeration",
        "matmul",
        "logs",
        "chains",
        "unpruned",
        "sliced",
    ]
)
def engine(request, monkeypatch):
    """Thresholds are lowered so that small cases take the paths that large ones do."""
    path = request.param
    exact = path in ("elimination", "enumeration", "chains", "unpruned")
    if not exact:
        monkeypatch.setattr(kernels, "_EXACT_COST", -1)
    if path in ("matmul", "sliced"):
        monkeypatch.setattr(plan, "SMALL_STEP", 1)
        monkeypatch.setattr(floats, "SMALL_STEP", 1)
        monkeypatch.setattr(plan, "_TINY_STEP", 0)
        monkeypatch.setattr(contraction, "_BLOCK", 2)
        monkeypatch.setattr(execute, "SMALL_PLAN", -1)
    if path == "logs":
        monkeypatch.setattr(floats, "_RANGE", 2)
    if path == "chains":
        monkeypatch.setattr(formulas, "SMALL_TABLE", 0)
        monkeypatch.setattr(lowering, "SMALL_TABLE", 2)
        monkeypatch.setattr(lowering, "_graphs", {})
    options = Options("enumeration" if "enumeration" in path else "elimination", prune=path != "unpruned")
    return Engine(replace(options, max_memory=400) if path == "sliced" else options, exact)
