"""A checked model, as its author stated it. The engine turns it into plain factors."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from ppl.model.events import Event, Term
from ppl.model.factor import Factor
from ppl.model.features import Feature
from ppl.model.variable import Variable


@dataclass(frozen=True, slots=True)
class NoisyOr:
    """Each truth-valued parent, when true, makes the child true with its own chance."""

    strengths: tuple[Fraction, ...]  # in the order of the parents
    leak: Fraction = Fraction(0)


@dataclass(frozen=True, slots=True)
class Definition:
    """`def`. An event's variable has the states T, F; a term's has `format_exact` of each value, rising."""

    formula: Event | Term


@dataclass(frozen=True, slots=True)
class Utility:
    name: str
    table: Factor  # its cells may be negative


@dataclass(frozen=True, slots=True)
class Joint:
    """A `joint` table as written. Its variables' own tables are its chain rule, in the order of the scope."""

    table: Factor
    counts: bool


@dataclass(frozen=True, slots=True)
class Counts:
    """What a learned table was made from, cell for cell."""

    counts: tuple[int, ...]
    smoothing: Fraction


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """`variables`, `parents` and `tables` run in parallel, and the arrows have no cycle.

    A variable has no table if it is a decision (its parents are what is seen before deciding),
    if only `potentials` give it numbers, or if the model is a bare graph.
    """

    variables: tuple[Variable, ...]
    parents: tuple[tuple[int, ...], ...]
    tables: tuple[Factor | NoisyOr | Definition | None, ...]
    potentials: tuple[Factor, ...] = ()  # undirected weights
    decisions: tuple[int, ...] = ()  # in the order they are taken
    utilities: tuple[Utility, ...] = ()
    features: tuple[Feature, ...] = ()
    joints: tuple[Joint, ...] = ()
    counts: Mapping[int, Counts] = field(default_factory=dict)  # by variable

    def names(self, variables: Iterable[int]) -> list[str]:
        return [self.variables[variable].name for variable in variables]

    @cached_property
    def index(self) -> Mapping[str, int]:
        return {variable.name: index for index, variable in enumerate(self.variables)}

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(len(variable.states) for variable in self.variables)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        children: list[list[int]] = [[] for _ in self.variables]
        for child, parents in enumerate(self.parents):
            for parent in parents:
                children[parent].append(child)
        return tuple(map(tuple, children))
