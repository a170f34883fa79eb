"""Questions that the graph answers with no numbers."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from ppl.diagnostics import QueryError
from ppl.i18n import _
from ppl.model.arithmetic import NUMBER_BITS, number_too_large
from ppl.model.features import Gaussian
from ppl.model.network import Network


def parameters(network: Network, joint: bool) -> Fraction:
    sizes = network.sizes
    chance = [variable for variable in range(len(sizes)) if variable not in network.decisions]
    if joint:
        count = math.prod(sizes[variable] for variable in chance) - 1
    elif network.potentials:
        message = _(
            "free parameters are counted for tables with arrows, and this model has undirected factors"
        )
        raise QueryError.of("undirected-parameters", message, help=_("ask parameters(joint)"))
    else:
        count = sum(rows * free for rows, free in free_parameters(network).values())
    if count.bit_length() > NUMBER_BITS:
        raise number_too_large()
    return Fraction(count)


def free_parameters(network: Network) -> dict[str, tuple[int, int]]:
    """For each chance variable and feature: the rows of its table, and the free numbers in a row."""
    sizes, found = network.sizes, {}
    for variable, (name, states) in enumerate(network.variables):
        if variable not in network.decisions:
            found[name] = math.prod(sizes[parent] for parent in network.parents[variable]), len(states) - 1
    for feature in network.features:
        found[feature.name] = (
            sizes[feature.parent],
            2 if isinstance(feature, Gaussian) else len(feature.counts) - 1,
        )
    return found


def elimination_scopes(
    network: Network, order: Sequence[int], observed: Collection[int]
) -> Iterator[set[int]]:
    """The unobserved variables of each factor made by eliminating in this order, with nothing pruned."""
    families = [(*parents, child) for child, parents in enumerate(network.parents)]
    rank = {variable: place for place, variable in enumerate(order)}
    buckets: dict[int, set[int]] = {}

    def place(scope: set[int]) -> None:
        if waiting := rank.keys() & scope:
            buckets.setdefault(min(waiting, key=rank.__getitem__), set()).update(scope)

    for scope in families + [potential.scope for potential in network.potentials]:
        place(set(scope).difference(observed))
    for variable in order:
        place(made := buckets.pop(variable, set()) - {variable})
        yield made
