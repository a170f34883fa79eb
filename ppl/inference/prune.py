"""Which factors a question needs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from ppl.diagnostics import QueryError
from ppl.i18n import _
from ppl.inference.factor_graph import FactorGraph, InputFactor
from ppl.model.graph import ancestors
from ppl.model.names import listing


def ancestral_set(graph: FactorGraph, asked: Iterable[int], observed: Iterable[int]) -> set[int]:
    """The variables that are asked about, observed or weighted, and their ancestors. The rest sum to 1."""
    seeds = [*asked, *observed]
    for potential in graph.potentials:
        seeds += potential.scope
    alive = ancestors(graph.parents, seeds)
    if graph.bare and (bare := sorted(graph.bare & alive)):
        names = listing([graph.variables[variable].name for variable in bare])
        message = _("this question needs numbers, but there is no table for {names}").format(names=names)
        advice = _("a graph without tables answers only dsep, blanket, parameters and scope")
        raise QueryError.of("no-table", message, help=advice)
    return alive


def factors_of(graph: FactorGraph, variables: Iterable[int]) -> list[InputFactor]:
    """The tables of `variables`, and every potential."""
    tables = graph.tables
    return [table for variable in sorted(variables) if (table := tables[variable])] + graph.potentials


def connected(
    graph: FactorGraph, alive: Collection[int], targets: Iterable[int], observed: Collection[int]
) -> list[InputFactor]:
    """The factors that reach a target through unobserved variables. The others are d-separated from it."""
    touching: dict[int, list[InputFactor]] = {}
    for potential in graph.potentials:
        for variable in potential.scope:
            touching.setdefault(variable, []).append(potential)
    tables, children = graph.tables, graph.children
    queue = [variable for variable in targets if variable not in observed]
    seen = {*queue, *observed}
    found: dict[InputFactor, None] = {}
    for variable in queue:
        near = [tables[child] for child in children[variable] if child in alive]
        near.append(tables[variable])
        if touching:
            near += touching.get(variable, ())
        for leaf in near:
            if leaf and leaf not in found:
                found[leaf] = None
                for other in leaf.scope:
                    if other not in seen:
                        seen.add(other)
                        queue.append(other)
    return list(found)


def factors_with_zeros(
    graph: FactorGraph, kept: Collection[InputFactor], observed: Mapping[int, int | None]
) -> list[InputFactor]:
    """Of the factors that were dropped, those that could make the evidence impossible.

    An observation whose column has no zero is possible whatever its parents are.
    A state of None stands for any state.
    """
    known = set(kept)
    found = [leaf for leaf in graph.potentials if leaf not in known and leaf.has_zero()]
    for variable, state in observed.items():
        table = graph.tables[variable]
        if table and table not in known:
            column = (0, 1) if state is None else (state, graph.sizes[variable])
            if table.has_zero(*column):
                found.append(table)
    return found


def with_causes(
    graph: FactorGraph, leaves: Iterable[InputFactor], observed: Iterable[int]
) -> list[InputFactor]:
    """`leaves`, and the tables above them whose zeros may rule out the states that they need."""
    found, seen = list(leaves), set(observed)
    for leaf in found:
        for variable in leaf.scope:
            if variable not in seen:
                seen.add(variable)
                if (table := graph.tables[variable]) and table.has_zero():
                    found.append(table)
    return found


def require_decided(graph: FactorGraph, needed: Iterable[int], observed: Collection[int]) -> None:
    """Refuse a probability that depends on a decision still to be made."""
    if open_decisions := graph.decisions.intersection(needed).difference(observed):
        name, states = graph.variables[min(open_decisions)]
        message = _("this depends on the decision {name}, which has no probability").format(name=name)
        advice = _("add the decision to the evidence, such as {name}={state}").format(
            name=name, state=states[0]
        )
        raise QueryError.of("open-decision", message, help=advice)
