"""The numbers that a picture's bars show."""

from __future__ import annotations

from ppl.diagnostics import ImpossibleEvidence, QueryError
from ppl.inference import DEFAULT, Options, solve
from ppl.model import questions
from ppl.model.events import Evidence
from ppl.model.graph import ancestors
from ppl.model.network import Network
from ppl.render.pictures.diagram import Distribution, Marginals, Observed


def observed_names(network: Network, evidence: Evidence) -> Observed:
    variables = network.variables
    return {variables[v].name: variables[v].states[state] for v, state in evidence.observed().items()}


def posteriors(network: Network, evidence: Evidence, options: Options = DEFAULT) -> Marginals | None:
    """Each variable's distribution, or None for a graph with no numbers at all.

    It is empty where the model gives none: at and below an open decision or a missing table.
    """
    if not any(network.tables) and not network.potentials and not network.decisions:
        return None
    given = set(evidence.observed()).union(*(potential.scope for potential in network.potentials))
    gaps = [
        variable for variable, table in enumerate(network.tables) if table is None and variable not in given
    ]
    found: dict[str, Distribution] = {variable.name: {} for variable in network.variables}
    if not gaps:
        found.update(solve(network, questions.Marginals(evidence), options).value)
        return found
    unknown = ancestors(network.children, gaps)
    for index, variable in enumerate(network.variables):
        if index in unknown:
            continue
        try:
            found[variable.name] = solve(network, questions.Posterior((index,), evidence), options).value
        except ImpossibleEvidence:
            raise
        except QueryError:  # evidence below the gap ties this variable to it
            continue
    return found
