"""The engine on its own: hard networks within a memory cap, published answers, and growth with size.

python benchmarks/scale.py networks FOLDER --seed 1    all marginals and the MPE, with evidence on leaves
python benchmarks/scale.py uai FOLDER                  marginals against the .MAR file beside each instance
python benchmarks/scale.py growth                      ten times the chain, the features and the rows
"""

from __future__ import annotations

import argparse
import random
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ppl


def measured(work: Callable[[], Any]) -> tuple[Any, float, float]:
    """The result, seconds and peak MB. Tracing slows Python down, so memory gets a run of its own."""
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return result, seconds, peak / 2**20


def leaf_evidence(model: ppl.Model, rng: random.Random) -> dict[str, str]:
    """Each state is drawn from its posterior given those before, so together they are possible."""
    inner = {parent for parents in model.parents.values() for parent in parents}
    leaves = [name for name in model.variables if name not in inner]
    evidence: dict[str, str] = {}
    for name in rng.sample(leaves, min(len(leaves), max(len(model.variables) // 10, 1), 20)):
        chances = model.posterior(name, evidence)
        (evidence[name],) = rng.choices(list(chances), list(chances.values()))
    return evidence


def networks(folder: Path, seed: str) -> None:
    print("| network | marginals: s, MB | MPE: s, MB |")
    for path in sorted(folder.glob("*.bif*")):
        model = ppl.load(path)
        evidence = leaf_evidence(model, random.Random(seed + path.name))
        _, *marginals = measured(lambda: model.marginals(evidence))  # noqa: B023
        best, *mpe = measured(lambda: model.mpe(evidence))  # noqa: B023
        if abs(model.log10_probability(evidence | best.value) - best.log10) > 1e-8:
            sys.exit(f"{path.name}: the MPE does not have the probability that it claims")
        print("| {} | {:.2f}, {:.0f} | {:.2f}, {:.0f} |".format(path.name, *marginals, *mpe), flush=True)


def uai(folder: Path) -> None:
    print("| instance | s | MB | largest gap | log10 weight |")
    for path in sorted(folder.glob("*.uai")):
        model = ppl.load(path)
        found, seconds, peak = measured(lambda: model.marginals(model.evidence))  # noqa: B023
        published = iter(Path(f"{path}.MAR").read_text().split()[2:])
        gap = 0.0
        for name in model.variables:
            chances = [float(next(published)) for _ in range(int(next(published)))]
            if name in found:
                gap = max(gap, *(abs(a - b) for a, b in zip(chances, found[name].values(), strict=True)))
        weight = model.log10_weight(model.evidence)
        print(f"| {path.stem} | {seconds:.2f} | {peak:.0f} | {gap:.1e} | {weight:.5f} |")
        if gap > 1e-5:
            sys.exit(f"{path.name} differs from its published marginals")


def growth() -> None:
    def chain(size: int) -> str:
        step = "cpt X[t] | X[t-1] { T: 0.9999; F: 0.0001 }"
        return f"var X[1..{size}]; prior X[1] 0.9; for t in 2..{size} {{ {step} }}"

    def features(size: int) -> str:
        return (
            f"var H, E[1..{size}]; prior H 0.3; for i in 1..{size} {{ cpt E[i] | H {{ T: 0.01; F: 0.02 }} }}"
        )

    def rows(size: int) -> Callable[[], Any]:
        rng, model = random.Random(1), ppl.parse(features(40))
        columns = {f"E[{i}]": rng.choices("TF", k=size * 10) for i in range(1, 41)}
        return lambda: model.predict("H", columns)

    jobs: dict[str, Callable[[int], Callable[[], Any]]] = {
        "chain, last state": lambda n: lambda: ppl.parse(chain(n)).query(f"P(X[{n}])"),
        "chain, marginals": lambda n: lambda: ppl.parse(chain(n)).marginals({f"X[{n}]": "T"}),
        "chain, MPE": lambda n: lambda: ppl.parse(chain(n)).mpe(),
        "features": lambda n: lambda: ppl.parse(features(n)).query(f"P(H | E[1..{n}] = T)"),
        "rows (ten times as many)": rows,
    }
    rows(1)()
    print("| work | 4,000: s, MB | 40,000: s, MB | ratios |")
    for name, job in jobs.items():
        (_, short, small), (_, long, large) = measured(job(4_000)), measured(job(40_000))
        ratios = f"{long / short:.1f}, {large / small:.1f}"
        print(f"| {name} | {short:.2f}, {small:.0f} | {long:.2f}, {large:.0f} | {ratios} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["networks", "uai", "growth"])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()
    if options.what == "growth":
        growth()
    elif options.what == "uai":
        uai(options.folder)
    else:
        networks(options.folder, options.seed)
