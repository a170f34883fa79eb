"""The quickest way in, for callers who want floats and observe plain states."""

from __future__ import annotations

from collections.abc import Sequence

from ppl.inference import engine
from ppl.inference.impossible import impossible_evidence
from ppl.inference.lowering import ConditionedGraph, factor_graph
from ppl.inference.marginals import all_marginals
from ppl.inference.options import DEFAULT, Options
from ppl.inference.rows import predict
from ppl.model.events import Evidence
from ppl.model.network import Network
from ppl.numerals import log10

__all__ = ["log10_probability", "log10_weight", "marginals", "posterior", "predict"]


def _situation(network: Network, observed: dict[int, int]) -> ConditionedGraph:
    return ConditionedGraph(factor_graph(network), observed, False, False)


def posterior(
    network: Network, variable: int, observed: dict[int, int], options: Options = DEFAULT
) -> list[float]:
    try:
        table = engine.posterior(_situation(network, observed), (variable,), options).table
    except engine.ZeroWeight:
        raise impossible_evidence(network, Evidence.of(observed), options) from None
    if variable in observed:
        return [float(state == observed[variable]) for state in range(network.sizes[variable])]
    return table.shares()


def marginals(
    network: Network,
    observed: dict[int, int],
    options: Options = DEFAULT,
    variables: Sequence[int] | None = None,
) -> dict[int, list[float]]:
    """The posterior of each unobserved chance variable, of `variables` or of the whole network."""
    asked = range(len(network.variables)) if variables is None else variables
    wanted = [
        variable for variable in asked if variable not in observed and variable not in network.decisions
    ]
    try:
        tables = all_marginals(_situation(network, observed), wanted, options)[0]
    except engine.ZeroWeight:
        raise impossible_evidence(network, Evidence.of(observed), options) from None
    return {variable: table.shares() for variable, table in tables.items()}


def log10_weight(network: Network, observed: dict[int, int], options: Options = DEFAULT) -> float:
    weight = engine.weight(_situation(network, observed), options)[0]
    if not weight:
        raise impossible_evidence(network, Evidence.of(observed), options)
    return log10(weight)


def log10_probability(network: Network, observed: dict[int, int], options: Options = DEFAULT) -> float:
    weight = log10_weight(network, observed, options)
    return weight - log10_weight(network, {}, options) if network.potentials else weight
