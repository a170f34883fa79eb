"""Rows that name their parents' states, read one at a time: any order, `*`, a default, and exact errors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ppl.diagnostics import ModelError, Span
from ppl.formats import bulk
from ppl.formats.draft import FileDraft, Head
from ppl.formats.places import Passage, Place, problem
from ppl.i18n import _
from ppl.model.names import unknown_state
from ppl.model.table import Domain


@dataclass(frozen=True, slots=True)
class LabelledRow:
    labels: Sequence[str] | None  # None for the default row
    place: Place
    numbers: Passage


def read_labelled(
    draft: FileDraft, head: Head, rows: Sequence[LabelledRow]
) -> tuple[bulk.Cells, Callable[[int], Span]]:
    """The table's cells, and where each was written."""
    draft.check_room(head.rows * head.width, head.place)
    numbering = [{state: index for index, state in enumerate(states)} for states in draft.states(head)]
    chosen = np.full(head.rows, -1)
    seen, default, covered = set(), -1, 0
    for number, row in enumerate(rows):
        key = None if row.labels is None else tuple(row.labels)
        if key in seen:
            message = _("the table of {name} has this row twice").format(name=head.name)
            raise problem("overlapping-rows", message, row.place)
        seen.add(key)
        if key is None:
            default = number
            continue
        positions = _positions(draft, head, numbering, key, row.place)
        draft.check_room(covered := covered + len(positions), row.place)
        chosen[positions] = number  # where rows with `*` overlap the later counts, as in aGrUM
    values = bulk.read_rows([row.numbers.text for row in rows], head.width)
    if values is None:
        values = np.array([draft.numbers(head.name, row.numbers, head.width) for row in rows])
    chosen[chosen < 0] = default
    if chosen.min() < 0:
        message = _("the row {row} is missing").format(row=draft.label(head, int(chosen.argmin())))
        raise problem("missing-row", message, head.place)
    cells = values.reshape(-1, head.width)[chosen].ravel()
    return cells, lambda cell: rows[chosen[cell // head.width]].numbers.word(cell % head.width)


def given_twice(head: Head, place: Place) -> ModelError:
    message = _("the table of {name} is given twice over").format(name=head.name)
    return problem("overlapping-rows", message, place, _("keep either 'table' or the rows"))


def _positions(
    draft: FileDraft, head: Head, numbering: Sequence[dict[str, int]], labels: Sequence[str], place: Place
) -> list[int]:
    if len(labels) != len(head.parents):
        message = _("this row should name one state for each parent of {name}").format(name=head.name)
        raise problem("row-labels", message, place)
    allowed = []
    for parent, states, label in zip(head.parents, numbering, labels, strict=True):
        if label not in states and label != "*":
            raise ModelError(unknown_state(label, draft.variables[parent], place()))
        allowed.append((states[label],) if label in states else range(len(states)))
    return Domain.of(head.parents, draft.variables).matching(allowed)
