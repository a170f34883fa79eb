"""Two models put in the same terms: the reference's variables, in its order, with its order of states."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import product

from grader.reading.brief import Unclear
from ppl.i18n import _
from ppl.inference import full_table
from ppl.inference.factor_graph import check_table_size
from ppl.model.factor import Factor, Ratios
from ppl.model.graph import ancestors
from ppl.model.names import listing, match_name
from ppl.model.network import Definition, Network
from ppl.model.variable import Variable
from ppl.questions.probability.question import Posterior

States = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Conditional:
    scope: tuple[int, ...]
    cells: Mapping[States, Fraction]

    def at(self, states: Mapping[int, int]) -> Fraction:
        return self.cells[tuple(states[variable] for variable in self.scope)]


@dataclass(frozen=True, slots=True)
class Contender:
    """A variable that only the submitted model has is numbered after the reference's."""

    parents: Mapping[int, tuple[int, ...]]
    tables: Mapping[int, Conditional]
    utilities: tuple[Conditional, ...]


@dataclass(frozen=True, slots=True)
class Pair:
    network: Network  # the reference
    variables: tuple[Variable, ...]  # the reference's, then the extra ones
    reference: Contender
    submitted: Contender
    misfits: frozenset[int]  # variables that are there, but with other states; their tables are left out


def rows_of(variables: Sequence[Variable], scope: Sequence[int]) -> list[States]:
    check_table_size(math.prod(len(variables[variable].states) for variable in scope))
    return list(product(*(range(len(variables[variable].states)) for variable in scope)))


def marginal(network: Network, scope: tuple[int, ...]) -> Conditional:
    cells = Posterior(scope).answer(network).table.cells
    return Conditional(scope, dict(zip(rows_of(network.variables, scope), cells, strict=True)))


def conditional(family: Conditional, size: int) -> Conditional:
    """Of the last variable given the others. A row that can't occur is uniform."""
    cells = {}
    for states, cell in family.cells.items():
        total = sum(family.cells[(*states[:-1], state)] for state in range(size))
        cells[states] = cell / total if total else Fraction(1, size)
    return Conditional(family.scope, cells)


def with_tables(network: Network, tables: Mapping[int, Conditional]) -> Network:
    parents, own = list(network.parents), list(network.tables)
    for variable, table in tables.items():
        scope, cells = table.scope, table.cells
        parents[variable], own[variable] = scope[:-1], Factor(scope, Ratios.of(cells.values()))
    return replace(network, parents=tuple(parents), tables=tuple(own), potentials=())


def align(reference: Network, submitted: Network, elsewhere: Collection[str]) -> Pair:
    """`elsewhere` names, in lower case, the variables of other problems, which one file may also hold."""
    if reference.features or submitted.features:
        raise Unclear(_("A model with Gaussian or word features has to be marked by a person."))
    reference, submitted = _directed(reference), _directed(submitted)
    variables, places, orders, misfits = list(reference.variables), {}, {}, set()
    meant = _meant(reference, submitted, elsewhere)
    for own, variable in enumerate(submitted.variables):
        name = match_name(variable.name, reference.index)
        if name is not None and match_name(name, submitted.index) == variable.name:
            place = places[own] = reference.index[name]
            if (order := _state_order(variable, reference.variables[place])) is not None:
                orders[own] = order
            elif any(reference.tables):
                misfits.add(place)
                _refuse_renamed_states(variable, reference.variables[place])
        elif own in meant:
            places[own], orders[own] = len(variables), range(len(variable.states))
            variables.append(variable)
    _refuse_renamed(reference, submitted, places)
    same = {variable: variable for variable in range(len(reference.variables))}
    wanted = _model(reference, same, {variable: range(reference.sizes[variable]) for variable in same})
    return Pair(reference, tuple(variables), wanted, _model(submitted, places, orders), frozenset(misfits))


def _meant(reference: Network, submitted: Network, elsewhere: Collection[str]) -> set[int]:
    """The variables offered for this problem. A `def` that nothing needs only serves queries."""
    chosen = [
        own
        for name, own in submitted.index.items()
        if match_name(name, reference.index) is not None
        or not (name.casefold() in elsewhere or isinstance(submitted.tables[own], Definition))
    ]
    return ancestors(submitted.parents, chosen)


def _directed(network: Network) -> Network:
    """Undirected weights as the chain rule of their joint distribution."""
    if not network.potentials:
        return network
    families = {v: tuple(range(v + 1)) for v in reversed(range(len(network.variables)))}
    tables = {v: conditional(marginal(network, scope), network.sizes[v]) for v, scope in families.items()}
    return with_tables(network, tables)


def _state_order(variable: Variable, wanted: Variable) -> Sequence[int] | None:
    """For each of the variable's states, the reference's state of that meaning."""
    if variable.true_state is not None and wanted.true_state is not None:
        return (0, 1) if variable.true_state == wanted.true_state else (1, 0)
    names = [match_name(state, wanted.states) for state in variable.states]
    order = [wanted.states.index(name) for name in names if name is not None]
    return order if len(set(order)) == len(variable.states) == len(wanted.states) else None


def _refuse_renamed_states(variable: Variable, wanted: Variable) -> None:
    if len(variable.states) == len(wanted.states):
        message = _("The states of {name} are {given}, which may or may not stand for {wanted}.")
        raise Unclear(
            message.format(name=wanted.name, given=listing(variable.states), wanted=listing(wanted.states))
        )


def _refuse_renamed(reference: Network, submitted: Network, places: Mapping[int, int]) -> None:
    """A variable under another name is a person's call: a near spelling, or the very same numbers."""
    missing = set(range(len(reference.variables))).difference(places.values())
    extra = [own for own, place in places.items() if place >= len(reference.variables)]
    for wanted, own in product(sorted(missing), extra):
        names = reference.variables[wanted].name, submitted.variables[own].name
        first, second = sorted((name.casefold() for name in names), key=len)
        alike = second.startswith(first) or SequenceMatcher(None, first, second).ratio() > 0.7
        if alike or _numbers(reference, wanted) == _numbers(submitted, own):
            message = _("The model has no {wanted}, but has {given}, which may stand for it.")
            raise Unclear(message.format(wanted=names[0], given=names[1]))


def _numbers(network: Network, variable: int) -> list[Fraction]:
    return sorted(full_table(network, variable).cells.fractions()) if network.tables[variable] else []


def _model(network: Network, places: Mapping[int, int], orders: Mapping[int, Sequence[int]]) -> Contender:
    def moved(factor: Factor) -> Conditional:
        rows = product(*(orders[variable] for variable in factor.scope))
        cells = dict(zip(rows, factor.cells.fractions(), strict=True))
        return Conditional(tuple(places[variable] for variable in factor.scope), cells)

    parents = {
        place: tuple(places[parent] for parent in network.parents[own]) for own, place in places.items()
    }
    tables = {
        place: moved(full_table(network, own))
        for own, place in places.items()
        if network.tables[own] and orders.keys() >= {own, *network.parents[own]}
    }
    utilities = (moved(u.table) for u in network.utilities if orders.keys() >= set(u.table.scope))
    return Contender(parents, tables, tuple(utilities))
