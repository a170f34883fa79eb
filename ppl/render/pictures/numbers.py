"""The numbers that a picture's bars show."""

from __future__ import annotations

from ppl.diagnostics import ImpossibleEvidence, QueryError
from ppl.inference import DEFAULT, Options
from ppl.model.answers import Tables
from ppl.model.events import Evidence
from ppl.model.graph import ancestors
from ppl.model.network import Network
from ppl.questions.probability.question import Marginals, Posterior
from ppl.render.pictures.diagram import Distribution, Observed


def observed_names(network: Network, evidence: Evidence) -> Observed:
    variables = network.variables
    return {variables[v].name: variables[v].states[state] for v, state in evidence.observed().items()}


def posteriors(
    network: Network, evidence: Evidence, options: Options = DEFAULT
) -> dict[str, Distribution] | None:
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
        return found | _named(Marginals(evidence).answer(network, options))
    unknown = ancestors(network.children, gaps)
    for index in range(len(network.variables)):
        if index in unknown:
            continue
        try:
            found |= _named(Posterior((index,), evidence).answer(network, options))
        except ImpossibleEvidence:
            raise
        except QueryError:  # evidence below the gap ties this variable to it
            continue
    return found


def _named(answer: Tables) -> dict[str, Distribution]:
    each = ((answer.variables[table.scope[0]], table) for table in answer.tables)
    return {name: dict(zip(states, table.cells, strict=True)) for (name, states), table in each}
