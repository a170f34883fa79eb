"""Questions that the graph answers with no numbers."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from fractions import Fraction

from ppl.diagnostics import Diagnostic, QueryError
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
        raise QueryError(Diagnostic("undirected-parameters", message, help=_("ask parameters(joint)")))
    else:
        count = sum(
            (sizes[v] - 1) * math.prod(sizes[parent] for parent in network.parents[v]) for v in chance
        )
        for feature in network.features:
            count += sizes[feature.parent] * (2 if isinstance(feature, Gaussian) else len(feature.counts) - 1)
    if count.bit_length() > NUMBER_BITS:
        raise number_too_large()
    return Fraction(count)


def elimination_scopes(network: Network, order: Sequence[int], observed: Collection[int]) -> list[set[int]]:
    """The unobserved variables of each factor made by eliminating in this order, with nothing pruned."""
    families = [(*parents, child) for child, parents in enumerate(network.parents)]
    scopes = [set(scope).difference(observed) for scope in families + [p.scope for p in network.potentials]]
    made = []
    for variable in order:
        made.append({other for scope in scopes if variable in scope for other in scope} - {variable})
        scopes = [scope for scope in scopes if variable not in scope] + made[-1:]
    return made
