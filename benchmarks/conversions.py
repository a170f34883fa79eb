"""Check that a folder of BIF networks keep their posteriors through every format, in ppl and in pyAgrum.

python benchmarks/conversions.py FOLDER --seed 1

pyAgrum reads the BIF and NET that ppl wrote. It is no judge of XDSL or UAI, whose rows it orders otherwise.
"""

from __future__ import annotations

import argparse
import random
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pyagrum as gum
from formats import networks

import ppl

OURS, THEIRS = 1e-12, 1e-6  # pyAgrum reads the tables as float32
QUERIES = 4

# Variables and states go by position, since a format may rename them: target, observed variable, its state.
Query = tuple[int, int, int]


def draw(model: ppl.Model, rng: random.Random) -> Query:
    names = list(model.variables)
    target, observed = rng.sample(range(len(names)), 2)
    prior = list(model.posterior(names[observed]).values())
    return target, observed, rng.choices(range(len(prior)), prior)[0]


def our_answers(model: ppl.Model, names: list[str], queries: list[Query]) -> list[float]:
    answers: list[float] = []
    for target, observed, state in queries:
        evidence = {names[observed]: model.variables[names[observed]][state]}
        answers += model.posterior(names[target], evidence).values()
    return answers


def their_answers(path: Path, names: list[str], queries: list[Query]) -> list[float]:
    peer, answers = gum.loadBN(str(path)), []
    for target, observed, state in queries:
        engine = gum.VariableElimination(peer)
        engine.setEvidence({names[observed]: state})
        engine.addTarget(names[target])
        answers += engine.posterior(names[target]).tolist()
    return answers


def check(original: Path, rng: random.Random) -> bool:
    model = ppl.load(original)
    queries = [draw(model, rng) for _ in range(QUERIES)]
    expected = np.array(our_answers(model, list(model.variables), queries))
    ours, theirs = [], []
    for kind in ("ppl", "bif", "xmlbif", "net", "xdsl", "uai"):
        model.save(path := original.with_name(f"written.{kind}"))
        again = ppl.load(path)
        # XDSL moves parents before their children, so there the names must do.
        names = list((model if kind == "xdsl" else again).variables)
        ours.append(abs(our_answers(again, names, queries) - expected).max())
        if kind in ("bif", "net"):
            theirs.append(abs(their_answers(path, names, queries) - expected).max())
    passed = bool(np.max(ours) <= OURS and np.max(theirs) <= THEIRS)
    print(
        f"{original.stem:16}{np.max(ours):10.1e}{np.max(theirs):10.1e}  {'ok' if passed else 'DIFFERS'}",
        flush=True,
    )
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # of renamed states
    rng = random.Random(arguments.seed)
    print(f"{'largest gap':16}{'ppl':>10}{'pyAgrum':>10}")
    with tempfile.TemporaryDirectory() as scratch:
        passed = [check(path, rng) for path in networks(arguments.folder, Path(scratch))]
    sys.exit(0 if passed and all(passed) else 1)


if __name__ == "__main__":
    main()
