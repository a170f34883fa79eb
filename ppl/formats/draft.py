"""The one place where what a reader found is checked and becomes a Network."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np

from ppl import limits
from ppl.diagnostics import Diagnostic, LimitError, ModelError, Source, Span
from ppl.formats import Loaded, TableOrder, bulk
from ppl.formats.ordering import agrum_positions, parents_first, unknown_order
from ppl.formats.places import WORD, Passage, Place, problem
from ppl.i18n import _, ngettext
from ppl.model.factor import Decimals, Factor
from ppl.model.graph import ancestors, find_cycle
from ppl.model.names import listing, unknown_variable
from ppl.model.network import Network, NoisyOr, Utility
from ppl.model.table import Domain
from ppl.model.variable import Variable
from ppl.numerals import format_count

Kind = Literal["chance", "decision", "utility", "potential"]

PROBLEMS_SHOWN = 10

# Each has a little room for the error of adding floats.
_FLOAT_ROUNDING = 1e-6 + 1e-12
_RESCALED = 1e-3 + 1e-12

_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")


@dataclass(slots=True)  # made for every table, and quicker to make than a NamedTuple
class Head:
    """What a table is over. A chance variable's is in rows of `width` cells, and any other has one a row."""

    name: str
    kind: Kind
    parents: tuple[int, ...]
    rows: int
    width: int
    place: Place


@dataclass(slots=True)
class _StatedRows:
    head: Head
    cells: bulk.Cells
    locate: Callable[[int], Span]  # where the cell of that index was written


class FileDraft:
    """Declare every node, then give each its `head` and `fill` that, then `finish`."""

    def __init__(self, source: Source, weights: bool = False) -> None:
        self.source = source
        self.weights = weights  # whether a row may have any sum
        self.variables: list[Variable] = []
        self.index: dict[str, int] = {}
        self.gates: dict[str, NoisyOr] = {}
        self.notes: list[Diagnostic] = []
        self._declared: dict[str, tuple[Kind, Place]] = {}
        self._heads: dict[str, Head] = {}
        self._tables: list[_StatedRows] = []
        self._cells = 0
        self._states: list[tuple[str, ...]] = []
        # Large networks repeat their lists of states and their tables, so each is dealt with once.
        self._checked: set[tuple[str, ...]] = set()
        self._numbers: dict[tuple[str, int], bulk.Cells] = {}

    def declare(self, name: str, states: Sequence[str], place: Place, kind: Kind = "chance") -> None:
        if not name:
            raise problem("no-name", _("this node has no name"), place)
        if name in self._declared:
            raise problem("duplicate-variable", _("{name} is declared twice").format(name=name), place)
        self._declared[name] = kind, place
        if kind == "utility":
            return
        states, count = tuple(states), len(self.variables)
        if states not in self._checked or count >= limits.VARIABLES:
            self.check_counts(count + 1, len(states), place)
            _check_states(name, states, place)
            self._checked.add(states)
        self.index[name] = count
        self.variables.append(Variable(name, states))
        self._states.append(states)

    def head(self, name: str, parents: Sequence[str], place: Place) -> Head:
        if name not in self._declared:
            raise ModelError(unknown_variable(name, self._declared, place()))
        if name in self._heads:
            raise problem("duplicate-table", _("{name} has a second table").format(name=name), place)
        kind = self._declared[name][0]
        width = len(self._states[self.index[name]]) if kind == "chance" else 1
        head = self._heads[name] = self._head(name, kind, parents, width, place)
        return head

    def potential(self, name: str, scope: Sequence[str], place: Place) -> Head:
        return self._head(name, "potential", scope, 1, place)

    def _head(self, name: str, kind: Kind, parents: Sequence[str], width: int, place: Place) -> Head:
        try:
            indices = tuple(map(self.index.__getitem__, parents))
        except KeyError as error:
            (parent,) = error.args
            if parent in self._declared:
                message = _("the utility {parent} can't be a parent of {name}")
                raise problem("utility-parent", message.format(parent=parent, name=name), place) from None
            raise ModelError(unknown_variable(parent, self.index, place())) from None
        if len(set(indices)) < len(indices):
            message = _("the table of {name} lists {parent} twice")
            raise problem("duplicate-parent", message.format(name=name, parent=_repeated(parents)), place)
        rows = 1
        for parent in indices:
            if rows <= limits.TABLE_CELLS:  # past that it is refused, whatever the true count
                rows *= len(self._states[parent])
        return Head(name, kind, indices, rows, width, place)

    def states(self, head: Head) -> bulk.States:
        return tuple(map(self._states.__getitem__, head.parents))

    def check_counts(self, variables: int, states: int, place: Place) -> None:
        if variables > limits.VARIABLES:
            message = _("this file has more than {limit} variables").format(
                limit=format_count(limits.VARIABLES)
            )
            raise LimitError.of("too-many-variables", message, place())
        if states > limits.STATES:
            message = _("this variable has more than {limit} states").format(
                limit=format_count(limits.STATES)
            )
            raise LimitError.of("too-many-states", message, place())

    def check_room(self, cells: int, place: Place) -> None:
        """Call before making a table of that size."""
        if self._cells + cells > limits.TABLE_CELLS:
            message = _("the tables of this file have more than {limit} cells in all")
            raise LimitError.of(
                "table-too-large", message.format(limit=format_count(limits.TABLE_CELLS)), place()
            )

    def numbers(self, name: str, passage: Passage, count: int) -> bulk.Cells:
        if (cells := self._numbers.get((passage.text, count))) is not None:
            return cells
        self.check_room(count, passage.place)
        if (cells := bulk.read_numbers(passage.text, count)) is not None:
            self._numbers[passage.text, count] = cells
            return cells
        found = 0
        for found, word in enumerate(WORD.finditer(passage.text), 1):
            if not _NUMBER.fullmatch(word[0]):
                raise problem("not-a-number", _("expected a number here"), partial(passage.word, found - 1))
            if found > 2 * count + 1000:
                break
        message = ngettext(
            "{name} needs {count} number here, but has {found}",
            "{name} needs {count} numbers here, but has {found}",
            count,
        ).format(name=name, count=count, found=found if found <= 2 * count + 1000 else f"{found}+")
        commas = found > count and re.search(r"\d,\d", passage.text)
        advice = _("write decimals with a point: 0.5, not 0,5") if commas else None
        raise problem("table-size", message, partial(passage.word, 0), advice)

    def fill(self, head: Head, cells: bulk.Cells, locate: Callable[[int], Span] | None = None) -> None:
        self.check_room(len(cells), head.place)
        self._cells += len(cells)
        cells.setflags(write=False)  # read-only, since tables may share it
        self._tables.append(_StatedRows(head, cells, locate or (lambda _cell: head.place())))

    def fill_from(self, head: Head, passage: Passage, child_slowest: bool = False) -> None:
        """Fill a table from its numbers: row after row, or else one state of the child after another."""
        rows, width = head.rows, head.width
        cells = self.numbers(head.name, passage, rows * width)
        if child_slowest and rows > 1:
            cells = cells.reshape(width, rows).T.ravel()
            self.fill(head, cells, lambda cell: passage.word(cell % width * rows + cell // width))
        else:
            self.fill(head, cells, passage.word)

    def fill_in_order(
        self, head: Head, cells: bulk.Cells, locate: Callable[[int], Span], order: TableOrder | None
    ) -> None:
        """Fill a table that may be in aGrUM's order. An order of None must make no difference."""
        if order != "standard" and len(head.parents) > 1:
            positions = agrum_positions(list(map(len, self.states(head))), head.width)
            if order == "agrum":
                return self.fill(head, cells[positions], lambda cell: locate(int(positions[cell])))
            if not np.array_equal(cells, cells[positions], equal_nan=True):
                raise unknown_order(head.name, head.place)
        return self.fill(head, cells, locate)

    def check_distributions(
        self, name: str, cells: bulk.Cells, width: int, locate: Callable[[int], Span]
    ) -> None:
        """For a gate's parameters, which are not rows of its table."""
        for row in np.flatnonzero(~(abs(bulk.row_sums([cells], [width]) - 1) <= _RESCALED)):
            message = _("these parameters of {name} should be probabilities that add up to 1")
            raise problem("row-sum", message.format(name=name), partial(locate, int(row) * width))

    def label(self, head: Head, row: int) -> str:
        """A row as people write it: `P(C | A=a, B=b)`."""
        states = Domain.of(head.parents, self.variables).states_at(row).items()
        given = [f"{self.variables[v].name}={self.variables[v].states[state]}" for v, state in states]
        return f"P({head.name} | {listing(given)})" if given else f"P({head.name})"

    def finish(self) -> Loaded:
        if not self.variables:
            raise ModelError.of("empty", _("this file has no variables"), file=self.source.name)
        heads = [self._heads.get(variable.name) for variable in self.variables]
        parents = tuple(head.parents if head else () for head in heads)
        if problems := [*self._missing_tables(), *self._cycle(parents), *self._bad_numbers()]:
            raise ModelError(*problems)
        tables: list[Factor | NoisyOr | None] = [self.gates.get(name) for name in self.index]
        potentials, utilities = [], []
        for table in self._tables:
            head, cells = table.head, table.cells
            if head.kind == "chance":
                child = self.index[head.name]
                tables[child] = Factor((*head.parents, child), Decimals(cells, head.width))
            elif head.kind == "utility":
                utilities.append(Utility(head.name, Factor(head.parents, Decimals(cells))))
            else:
                potentials.append(Factor(head.parents, Decimals(cells)))
        decisions = self._decisions(parents)
        network = Network(
            tuple(self.variables), parents, tuple(tables), tuple(potentials), decisions, tuple(utilities)
        )
        return Loaded(network, tuple(self.notes), {})

    def _missing_tables(self) -> list[Diagnostic]:
        filled = {table.head.name for table in self._tables if table.head.kind != "potential"}
        missing = [
            (name, place)
            for name, (kind, place) in self._declared.items()
            if name not in filled and name not in self.gates and kind in ("chance", "utility")
        ]
        return [
            Diagnostic("missing-table", _("{name} has no table").format(name=name), place())
            for name, place in missing[:PROBLEMS_SHOWN]
        ]

    def _cycle(self, parents: Sequence[Sequence[int]]) -> list[Diagnostic]:
        if not (cycle := find_cycle(parents)):
            return []
        names = [self.variables[variable].name for variable in cycle]
        path = " -> ".join([*names, names[0]] if len(names) <= 8 else [*names[:8], "…"])
        message = _("the arrows go round in a circle: {path}").format(path=path)
        return [Diagnostic("cycle", message, self._heads[names[0]].place())]

    def _bad_numbers(self) -> list[Diagnostic]:
        """Every table is checked in one pass. Also notes the rows that will be rescaled."""
        if not (tables := self._tables):
            return []
        sums = bulk.row_sums(
            [abs(table.cells) if table.head.kind == "utility" else table.cells for table in tables],
            [table.head.width for table in tables],
        )
        rows = [table.head.rows for table in tables]
        chance = np.repeat([table.head.kind == "chance" for table in tables], rows)
        off = np.where(chance, abs(sums - 1), 0)
        bad = ~np.isfinite(sums) | (chance & (sums == 0) if self.weights else off > _RESCALED)

        def find(position: int) -> tuple[_StatedRows, int]:
            ends = np.cumsum(rows)
            which = int(np.searchsorted(ends, position, side="right"))
            return tables[which], int(position - ends[which] + rows[which])

        if bad.any():
            return [self._bad_row(*find(int(position))) for position in np.flatnonzero(bad)[:PROBLEMS_SHOWN]]
        if count := len(rescaled := np.flatnonzero(off > _FLOAT_ROUNDING)):
            table, row = find(int(rescaled[0]))
            message = ngettext(
                "{count} row was rescaled to add up to 1: {row} added up to {total}",
                "{count} rows were rescaled to add up to 1; the first, {row}, added up to {total}",
                count,
            ).format(count=count, row=self.label(table.head, row), total=f"{sums[rescaled[0]]:.7g}")
            self.notes.append(Diagnostic("rescaled", message, _row_span(table, row), severity="note"))
        return []

    def _bad_row(self, table: _StatedRows, row: int) -> Diagnostic:
        head = table.head
        cells = table.cells[row * head.width : (row + 1) * head.width].tolist()
        for index, cell in enumerate(cells, row * head.width):
            if not math.isfinite(cell):
                return Diagnostic("not-a-number", _("expected a finite number here"), table.locate(index))
            if cell < 0 and head.kind != "utility":
                message = _("the table of {name} has a negative entry").format(name=head.name)
                return Diagnostic("negative", message, table.locate(index))
        message = _("{row} adds up to {total}, not 1")
        message = message.format(row=self.label(head, row), total=f"{sum(cells):.7g}")
        return Diagnostic("row-sum", message, _row_span(table, row))

    def _decisions(self, parents: Sequence[Sequence[int]]) -> tuple[int, ...]:
        """In the order that the arrows force, and otherwise in that of the file."""
        decisions = {index for name, index in self.index.items() if self._declared[name][0] == "decision"}
        if len(decisions) < 2:
            return tuple(decisions)
        order = tuple(v for v in parents_first(parents, late=decisions) if v in decisions)
        # A path from one decision to the next can't pass through any other.
        cut = [() if variable in decisions else own for variable, own in enumerate(parents)]
        for earlier, later in pairwise(order):
            if earlier not in parents[later] and earlier not in ancestors(cut, parents[later]):
                names = listing([self.variables[decision].name for decision in order])
                message = _("the arrows leave the order of the decisions open; it is taken to be {names}")
                place = self._declared[self.variables[later].name][1]
                self.notes.append(
                    Diagnostic("decision-order", message.format(names=names), place(), severity="warning")
                )
                break
        return order


def _check_states(name: str, states: tuple[str, ...], place: Place) -> None:
    if not states or "" in states:
        raise problem("no-states", _("{name} needs states, each with a name").format(name=name), place)
    if len(set(states)) < len(states):
        message = _("{name} has the state {state} twice").format(name=name, state=_repeated(states))
        raise problem("duplicate-state", message, place)


def _row_span(table: _StatedRows, row: int) -> Span:
    first = row * table.head.width
    return table.locate(first)._replace(end=table.locate(first + table.head.width - 1).end)


def _repeated(names: Sequence[str]) -> str:
    return Counter(names).most_common(1)[0][0]
