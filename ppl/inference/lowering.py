"""From a network and its evidence to plain factors and observed states."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from weakref import WeakKeyDictionary

from ppl.inference.factor_graph import Determined, FactorGraph, InputFactor, check_table_size
from ppl.inference.formulas import SMALL_TABLE, Derived, derive, function_of, tabulate
from ppl.model.events import And, Event, Evidence, InStates, Likelihood, conjuncts, is_state
from ppl.model.factor import Factor, Ratios
from ppl.model.features import require_near
from ppl.model.network import Definition, Network, NoisyOr
from ppl.model.variable import Variable

_graphs: WeakKeyDictionary[Network, FactorGraph] = WeakKeyDictionary()


def factor_graph(network: Network) -> FactorGraph:
    graph = _graphs.get(network)
    if graph is None:
        graph = _graphs[network] = _lower(network)
    return graph


def _lower(network: Network) -> FactorGraph:
    graph = FactorGraph(network)
    children: list[list[int]] = [[] for _ in network.tables]
    for child, table in enumerate(network.tables):
        if isinstance(table, Factor):  # `set_table` would take n² steps for a parent of n
            graph.parents[child] = table.scope[:-1]
            graph.tables[child] = InputFactor(table.scope, graph.sizes, table.cells, "table")
            for parent in graph.parents[child]:
                children[parent].append(child)
    graph.children = list(children)
    for child, table in enumerate(network.tables):
        if isinstance(table, NoisyOr):
            _add_noisy_or(graph, child, network.parents[child], table)
        elif isinstance(table, Definition):
            derived = derive(graph, table.formula)
            graph.set_table(child, derived.scope, _defined(graph.variables[child], derived))
    for potential in network.potentials:
        graph.add_potential(potential.scope, potential.cells, "potential")
    covered = {variable for potential in network.potentials for variable in potential.scope}
    bare = {v for v, table in enumerate(network.tables) if table is None} - covered - graph.decisions
    if network.potentials:  # in an undirected model, a variable that no factor names is uniform
        for variable in sorted(v for v in bare if not network.parents[v]):
            graph.add_potential((variable,), Ratios([1] * graph.sizes[variable]), "potential")
            bare.remove(variable)
    graph.bare = frozenset(bare)
    return graph


def _defined(variable: Variable, derived: Derived) -> Determined:
    truth = isinstance(derived.values[0], bool)
    return function_of(derived, [True, False] if truth else list(map(Fraction, variable.states)))


def _add_noisy_or(graph: FactorGraph, child: int, causes: tuple[int, ...], gate: NoisyOr) -> None:
    """A wide gate is a chain: each link is true if its own cause acts or the link before is true."""
    if 2 ** len(causes) <= SMALL_TABLE:
        graph.set_table(child, causes, _noisy_or_cells(graph.variables, (*causes, child), gate))
        return
    before: tuple[int, ...] = ()
    for place, (cause, strength) in enumerate(zip(causes, gate.strengths, strict=True), 1):
        name = f"{graph.variables[child].name}_{place}"
        link = child if place == len(causes) else graph.add_variable(Variable(name))
        own = NoisyOr((Fraction(1), strength)) if before else NoisyOr((strength,), gate.leak)
        graph.set_table(link, (*before, cause), _noisy_or_cells(graph.variables, (*before, cause, link), own))
        before = (link,)


def _noisy_or_cells(variables: Sequence[Variable], family: tuple[int, ...], gate: NoisyOr) -> Ratios:
    *causes, child = (variables[variable] for variable in family)
    misses = [1 - gate.leak]
    for cause, strength in zip(causes, gate.strengths, strict=True):
        own = [1 - strength if state == cause.true_state else 1 for state in (0, 1)]
        misses = [before * now for before, now in product(misses, own)]
    return Ratios.of(1 - miss if state == child.true_state else miss for miss in misses for state in (0, 1))


def full_table(network: Network, variable: int) -> Factor:
    """A variable's table over its parents and itself, however it was stated."""
    table, parents = network.tables[variable], network.parents[variable]
    if isinstance(table, Factor):
        return table
    if table is None:
        raise ValueError(f"{network.variables[variable].name} has no table")
    graph, family = factor_graph(network), (*parents, variable)
    check_table_size(graph.cells(family))
    if isinstance(table, NoisyOr):
        return Factor(family, _noisy_or_cells(network.variables, family, table))
    return Factor(
        family, _defined(network.variables[variable], tabulate(graph, table.formula, parents)).ratios()
    )


@dataclass(frozen=True, slots=True)
class ConditionedGraph:
    """A factor graph with some evidence worked into it, and the rest as observed states."""

    graph: FactorGraph
    observed: dict[int, int]
    exact: bool = True  # False once a density is among the factors
    fractions: bool = True  # False where the caller only wants floats


def condition(network: Network, evidence: Evidence, *, private: bool = False) -> ConditionedGraph:
    """With `private`, the graph is the caller's own to add to."""
    graph = factor_graph(network)
    if private or evidence.interventions or evidence.likelihoods:
        graph = graph.copy()
    for variable, _state in evidence.interventions:
        graph.parents[variable], graph.tables[variable] = (), None
    stated = [is_state(variable, state) for variable, state in evidence.interventions]
    exact = all(soft.exact for soft in evidence.likelihoods)
    if not exact:
        require_near(evidence.likelihoods)
    situation = assume(ConditionedGraph(graph, {}, exact), And((*stated, *evidence.events)))
    for soft in evidence.likelihoods:
        situation.graph.add_potential((soft.variable,), Ratios.of(soft.weights), "likelihood")
    return situation


def observe(
    network: Network, observed: dict[int, int], soft: tuple[Likelihood, ...] = ()
) -> ConditionedGraph:
    """Plain states need no events. The work is in floats, however small it is."""
    graph = condition(network, Evidence(likelihoods=soft)).graph if soft else factor_graph(network)
    return ConditionedGraph(graph, observed, False, False)


def assume(situation: ConditionedGraph, event: Event) -> ConditionedGraph:
    """A new situation in which the event holds too. Plain states are observed; the rest become factors."""
    graph, observed = situation.graph, dict(situation.observed)
    constraints = []
    for part in conjuncts(event):
        if isinstance(part, InStates) and len(part.states) == 1:
            (state,) = part.states
            if observed.setdefault(part.variable, state) == state:
                continue
        constraints.append(part)
    if constraints:
        graph = graph.copy()
    for part in constraints:
        derived = derive(graph, part)
        scope, truths = derived.scope, derived.values
        graph.add_potential(scope, Ratios(list(map(int, truths))), "event")
    return ConditionedGraph(graph, observed, situation.exact, situation.fractions)
