"""What a picture shows, before it has positions or a format."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import Literal

from ppl.model.network import Network
from ppl.render.decimals import local_number

Distribution = Mapping[str, float | Fraction]
Marginals = Mapping[str, Distribution]
Observed = Mapping[str, str]

TINY = 1e-300  # stands for any positive probability that a float might not hold

Kind = Literal["chance", "decision", "utility", "feature", "factor"]
Link = Literal["arrow", "information", "line"]


@dataclass(frozen=True, slots=True)
class Bar:
    state: str
    probability: float | None  # None where the model gives no number, as for an open decision


@dataclass(frozen=True, slots=True)
class Vertex:
    kind: Kind
    name: str
    bars: tuple[Bar, ...] = ()
    observed: str | None = None

    @property
    def caption(self) -> str:
        return self.name if self.bars or self.observed is None else f"{self.name} = {self.observed}"


@dataclass(frozen=True, slots=True)
class Edge:
    source: int
    target: int
    link: Link = "arrow"


@dataclass(frozen=True, slots=True)
class Diagram:
    nodes: list[Vertex]  # the network's variables come first, under their own indices
    edges: list[Edge]

    def attach(self, node: Vertex, above: Iterable[int], link: Link, below: Iterable[int] = ()) -> None:
        index = len(self.nodes)
        self.nodes.append(node)
        self.edges.extend(Edge(source, index, link) for source in above)
        self.edges.extend(Edge(index, target, link) for target in below)


def network_diagram(
    network: Network, marginals: Marginals | None = None, evidence: Observed | None = None
) -> Diagram:
    """A variable whose marginal is empty lists its states without numbers."""
    diagram = Diagram(_variable_nodes(network, marginals, evidence or {}), [])
    for child, parents in enumerate(network.parents):
        link: Link = "information" if child in network.decisions else "arrow"
        diagram.edges.extend(Edge(parent, child, link) for parent in parents)
    for scope in dict.fromkeys(tuple(sorted(potential.scope)) for potential in network.potentials):
        if len(scope) == 2:
            diagram.edges.append(Edge(scope[0], scope[1], "line"))
        elif len(scope) > 2:
            diagram.attach(Vertex("factor", "φ"), scope[:1], "line", scope[1:])
    for utility in network.utilities:
        diagram.attach(Vertex("utility", utility.name), utility.table.scope, "arrow")
    for feature in network.features:
        diagram.attach(Vertex("feature", feature.name), [feature.parent], "arrow")
    return diagram


def factor_diagram(
    network: Network, marginals: Marginals | None = None, evidence: Observed | None = None
) -> Diagram:
    """The factor graph: each table is a node of its own, joined to the variables in its scope."""

    def names(scope: Sequence[int]) -> str:
        return ", ".join(network.variables[variable].name for variable in scope)

    def table(child: str, parents: Sequence[int]) -> Vertex:
        return Vertex("factor", f"P({child} | {names(parents)})" if parents else f"P({child})")

    diagram = Diagram(_variable_nodes(network, marginals, evidence or {}), [])
    needs_no_table = set(network.decisions).union(*(potential.scope for potential in network.potentials))
    for child, parents in enumerate(network.parents):
        if network.tables[child] is not None or child not in needs_no_table:
            diagram.attach(table(names([child]), parents), parents, "line", [child])
    for potential in network.potentials:
        scope = sorted(potential.scope)
        diagram.attach(Vertex("factor", f"φ({names(potential.scope)})"), scope[:1], "line", scope[1:])
    for utility in network.utilities:
        diagram.attach(Vertex("utility", utility.name), utility.table.scope, "line")
    for feature in network.features:
        diagram.attach(table(feature.name, [feature.parent]), [feature.parent], "line")
        diagram.attach(Vertex("feature", feature.name), [len(diagram.nodes) - 1], "line")
    return diagram


def _variable_nodes(network: Network, marginals: Marginals | None, evidence: Observed) -> list[Vertex]:
    nodes = []
    for index, (name, states) in enumerate(network.variables):
        observed = evidence.get(name)
        bars: tuple[Bar, ...] = ()
        if marginals is not None and observed is not None:
            bars = tuple(Bar(state, float(state == observed)) for state in states)
        elif marginals and name in marginals:
            bars = bars_of(marginals[name]) or tuple(Bar(state, None) for state in states)
        nodes.append(Vertex("decision" if index in network.decisions else "chance", name, bars, observed))
    return nodes


def bars_of(distribution: Distribution) -> tuple[Bar, ...]:
    return tuple(Bar(state, _drawn(p)) for state, p in distribution.items())


def _drawn(probability: float | Fraction) -> float:
    """0 or 1 only if the probability is. Twelve digits drop a float's noise."""
    if probability in (0, 1):
        return float(probability)
    return min(max(float(f"{float(probability):.12g}"), TINY), 1 - 1e-16)


def percent(probability: float) -> str:
    """Short enough for a node. What is merely rare or likely never reads as 0% or 100%."""
    if 0 < probability < 0.0001:
        return local_number("<0.01%")
    if 0.9995 <= probability < 1:
        return local_number(">99.9%")
    place = Decimal("1" if probability in (0, 1) else "0.01" if probability < 0.001 else "0.1")
    return local_number(f"{(100 * Decimal(str(probability))).quantize(place, ROUND_HALF_UP)}%")
