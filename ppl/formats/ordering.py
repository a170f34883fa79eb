"""Orders of variables, and of the rows of a table."""

from __future__ import annotations

import heapq
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from ppl.diagnostics import ModelError
from ppl.formats.places import Place
from ppl.i18n import _


def parents_first(parents: Sequence[Sequence[int]], late: Collection[int] = ()) -> list[int]:
    """The declared order as far as the arrows allow, with those in `late` put off while they can be."""
    waiting = list(map(len, parents))
    children: list[list[int]] = [[] for _ in parents]
    for child, own in enumerate(parents):
        for parent in own:
            children[parent].append(child)
    ready = sorted((variable in late, variable) for variable, count in enumerate(waiting) if not count)
    order = []
    while ready:
        order.append(variable := heapq.heappop(ready)[1])
        for child in children[variable]:
            waiting[child] -= 1
            if not waiting[child]:
                heapq.heappush(ready, (child in late, child))
    return order


def agrum_positions(sizes: Sequence[int], width: int) -> NDArray[np.intp]:
    """For each cell of a table, its position in a file whose first parent changes fastest."""
    shape = [size for size in reversed(sizes) if size > 1]
    written = np.arange(width * int(np.prod(shape))).reshape(*shape, width)
    return written.transpose(*reversed(range(len(shape))), len(shape)).ravel()


def unknown_order(name: str, place: Place) -> ModelError:
    message = _(
        "aGrUM wrote this file, and its versions may differ in how they order the rows of a table "
        "such as that of {name}"
    ).format(name=name)
    advice = _(
        "save the network as BIF, or state the order with --table-order: "
        "'agrum' if the first parent changes fastest (as in aGrUM 3.3.1), 'standard' if the last does"
    )
    return ModelError.of("unknown-order", message, place(), advice)
