"""A quick proof that evidence is possible: one assignment that agrees with it and has no zero factor."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

from ppl.inference.factor_graph import FactorGraph, InputFactor
from ppl.inference.floats import FloatTable


def has_witness(graph: FactorGraph, suspects: Iterable[InputFactor], observed: Mapping[int, int]) -> bool:
    """Work back from `suspects`, giving each the likeliest parents. False proves nothing.

    A variable that is never given a state can take one later, from its own table.
    """
    states = dict(observed)
    queue = list(suspects)
    for leaf in queue:
        table = FloatTable.load(leaf).restrict(states)
        possible = np.count_nonzero(table.support())
        if not possible:
            return False
        if possible < table.array.size:
            likeliest = np.unravel_index(table.array.argmax(), table.array.shape)
            states.update(zip(table.scope, map(int, likeliest), strict=True))
            queue += [own for variable in table.scope if (own := graph.tables[variable])]
    return True
