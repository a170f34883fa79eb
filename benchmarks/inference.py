"""ppl beside pyAgrum on a folder of BIF networks: the same fresh queries, timed in one run, answers compared.

python benchmarks/inference.py FOLDER --seed 1
"""

from __future__ import annotations

import argparse
import gzip
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyagrum as gum
from peer import ask_marginals, ask_posterior, ask_rows, prepare, timed

import ppl
from ppl.sandbox import Sandbox

WORKS = ("posterior", "marginals", "rows", "load")
ROWS = 1000
PEER_MEMORY = 8 * 2**30
TOLERANCE = 1e-6  # pyAgrum reads the tables as float32

Evidence = dict[str, str]
Times = tuple[float, float]  # ours, theirs


class Draws:
    """Targets and evidence, with states sampled from the network as pyAgrum read it."""

    def __init__(self, peer: gum.BayesNet, seed: str) -> None:
        self.peer, self.rng = peer, random.Random(seed)
        self.names = sorted(peer.names())
        self.leaves = [name for name in self.names if not peer.children(name)]
        self.count = 0

    def sample(self, rows: int) -> dict[str, list[str]]:
        states: dict[str, Any] = {}
        for node in self.peer.topologicalOrder():
            name, table = self.peer.variable(node).name(), self.peer.cpt(node)
            chances = table.toarray()[tuple(states[parent] for parent in reversed(table.names[1:]))]
            bounds = np.cumsum(chances, axis=-1)
            points = np.random.default_rng(self.rng.getrandbits(64)).random((rows, 1)) * bounds[..., -1:]
            states[name] = (points >= bounds).sum(axis=1)
        return {
            name: np.array(self.peer.variable(name).labels())[own].tolist() for name, own in states.items()
        }

    def next(self, rows: int = 1) -> tuple[str, dict[str, list[str]]]:
        """10% of the variables, at most 20, are observed; every other draw observes only leaves."""
        self.count += 1
        pool = self.leaves if self.count % 2 else self.names
        observed = self.rng.sample(pool, min(max(len(self.names) // 10, 1), 20, len(pool)))
        target = self.rng.choice([name for name in self.names if name not in observed])
        sample = self.sample(rows)
        return target, {name: sample[name] for name in observed}

    def single(self) -> tuple[str, Evidence]:
        target, columns = self.next()
        return target, {name: states[0] for name, states in columns.items()}


class Peer:
    """pyAgrum in a process of its own, since some queries keep it busy for many minutes."""

    def __init__(self, path: Path, seconds: float) -> None:
        self.path, self.sandbox = str(path), Sandbox(seconds, PEER_MEMORY)

    def ask(self, function: Callable[..., tuple[float, Any]], *arguments: Any) -> tuple[float, Any]:
        """Where it is stopped, the time until then counts as its time, and there is no answer."""
        self.sandbox.run(prepare, self.path)
        start = time.perf_counter()
        try:
            return self.sandbox.run(function, self.path, *arguments)
        except ppl.LimitError as error:
            print(f"pyAgrum on {Path(self.path).stem}: {error.diagnostics[0].message}", file=sys.stderr)
            return time.perf_counter() - start, None


def agree(ours: Any, theirs: Any, what: str) -> None:
    if theirs is not None and not (gap := np.abs(np.asarray(ours) - theirs).max()) <= TOLERANCE:
        sys.exit(f"{what}: the answers differ by {gap}")


def one_posterior(model: ppl.Model, peer: Peer, draws: Draws) -> Times:
    target, evidence = draws.single()
    ours, found = timed(model.posterior, target, evidence)
    theirs = []
    for engine in ("LazyPropagation", "VariableElimination"):
        seconds, expected = peer.ask(ask_posterior, engine, target, evidence)
        agree(list(found.values()), expected, f"{target} | {evidence}")
        theirs.append(seconds)
    return ours, min(theirs)


def all_marginals(model: ppl.Model, peer: Peer, draws: Draws) -> Times:
    evidence = draws.single()[1]
    ours, found = timed(model.marginals, evidence)
    theirs, expected = peer.ask(ask_marginals, evidence)
    for name, chances in (expected or {}).items():
        agree(list(found[name].values()), chances, f"{name} | {evidence}")
    return ours, theirs


def many_rows(model: ppl.Model, peer: Peer, draws: Draws) -> Times:
    target, columns = draws.next(ROWS)
    ours, found = timed(model.predict, target, columns)
    theirs, expected = peer.ask(ask_rows, target, columns)
    done = 1 if expected is None else len(expected)
    agree(found[:done], expected, f"{target} by rows")
    return ours, theirs * ROWS / done


def measure(path: Path, options: argparse.Namespace) -> Iterator[tuple[str, Times]]:
    """For each work, the mean time of its draws. The model is fresh for each, so its set-up counts."""
    peer = Peer(path, options.seconds)
    for work in options.works:
        if work == "load":
            pairs = [(timed(ppl.load, path)[0], timed(gum.loadBN, str(path))[0]) for _ in range(3)]
        else:
            model, draws = ppl.load(path), Draws(gum.loadBN(str(path)), f"{options.seed} {path.stem} {work}")
            job = {"posterior": one_posterior, "marginals": all_marginals, "rows": many_rows}[work]
            count = options.draws if work == "posterior" else max(options.draws // 5, 2)
            pairs = [job(model, peer, draws) for _ in range(count)]
        ours, theirs = map(statistics.mean, zip(*pairs, strict=True))
        yield work, (ours, theirs)
    peer.sandbox.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", required=True)
    parser.add_argument("--draws", type=int, default=20, help="posteriors; a fifth as many of the others")
    parser.add_argument("--works", nargs="+", choices=WORKS, default=WORKS)
    parser.add_argument("--only", nargs="+", help="names of networks")
    parser.add_argument("--seconds", type=float, default=10, help="stop pyAgrum after this long on one query")
    options = parser.parse_args()
    ratios: dict[str, list[float]] = {work: [] for work in options.works}
    print("| network | " + " | ".join(f"{work}: ms, pyAgrum's ms, ratio" for work in options.works) + " |")
    ppl.parse("var A; prior A 0.5").predict("A", {"A": ["T"]})  # imports are not inference
    with tempfile.TemporaryDirectory() as folder:
        for source in sorted(options.folder.glob("*.bif*")):
            path = Path(folder, source.name.removesuffix(".gz"))
            if options.only and path.stem not in options.only:
                continue
            path.write_bytes(
                gzip.decompress(source.read_bytes()) if source.suffix == ".gz" else source.read_bytes()
            )
            try:
                size = gum.loadBN(str(path)).size()
            except gum.GumException:
                print(f"| {path.stem} | pyAgrum can't read it |")
                continue
            cells = []
            for work, (ours, theirs) in measure(path, options):
                cells.append(f"{ours * 1e3:.2f}, {theirs * 1e3:.2f}, {theirs / ours:.1f}")
                if size >= 20:
                    ratios[work].append(theirs / ours)
            print(f"| {path.stem} | {' | '.join(cells)} |", flush=True)
    for work, found in ratios.items():
        if found:
            mean = statistics.geometric_mean(found)
            print(
                f"{work}: {mean:.1f} times pyAgrum's speed on {len(found)} networks; least {min(found):.1f}"
            )


if __name__ == "__main__":
    main()
