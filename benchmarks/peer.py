"""pyAgrum's side of benchmarks/inference.py. Each `ask_` function returns its seconds and its answer."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import cache
from typing import Any

import pyagrum as gum

ROW_SECONDS = 2  # after this long, the time of the rows done so far is scaled up


def timed(call: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call(*arguments)
    return time.perf_counter() - start, result


@cache
def network(path: str) -> gum.BayesNet:
    return gum.loadBN(path)


def prepare(path: str) -> None:
    network(path)


def ask_posterior(path: str, engine: str, target: str, evidence: dict[str, str]) -> tuple[float, Any]:
    def work() -> Any:
        inference = getattr(gum, engine)(network(path))
        inference.setEvidence(evidence)
        inference.addTarget(target)
        inference.makeInference()
        return inference.posterior(target).toarray()

    return timed(work)


def ask_marginals(path: str, evidence: dict[str, str]) -> tuple[float, Any]:
    def work() -> Any:
        inference = gum.LazyPropagation(network(path))
        inference.setEvidence(evidence)
        inference.makeInference()
        return {name: inference.posterior(name).toarray() for name in network(path).names() - evidence.keys()}

    return timed(work)


def ask_rows(path: str, target: str, columns: dict[str, list[str]]) -> tuple[float, Any]:
    """One engine serves all rows, so its junction tree is built once."""

    def work() -> Any:
        inference = gum.LazyPropagation(network(path))
        inference.addTarget(target)
        end, found = time.perf_counter() + ROW_SECONDS, []
        for row in zip(*columns.values(), strict=True):
            inference.updateEvidence(dict(zip(columns, row, strict=True)))
            inference.makeInference()
            found.append(inference.posterior(target).toarray())
            if time.perf_counter() > end:
                break
        return found

    return timed(work)
