"""What every writer needs: a check that the format can hold the model, and its numbers as text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np

from ppl.diagnostics import Diagnostic, LimitError, ModelError
from ppl.formats import Tabulate
from ppl.formats.bulk import Cells
from ppl.formats.ordering import parents_first
from ppl.i18n import _
from ppl.model.factor import Decimals, Factor
from ppl.model.names import listing
from ppl.model.network import Network

# A row this close to 1 is written as it was read: every reader takes that for rounding.
ROUNDING = 5e-7


@dataclass(frozen=True)
class Export:
    network: Network
    path: Path
    tabulate: Tabulate
    evidence: Mapping[int, int]
    notes: list[Diagnostic] = field(default_factory=list)
    beside: dict[Path, str] = field(default_factory=dict)  # further files to write

    @property
    def title(self) -> str:
        """The network's name: that of the file, in a form that every format takes."""
        stem = "_".join(re.findall("[A-Za-z0-9]+", self.path.name.partition(".")[0]))
        return f"{stem}_model" if stem[:1].isalpha() else "model"

    @property
    def node_names(self) -> list[str]:
        """Of each variable and then each utility."""
        network = self.network
        return [variable.name for variable in network.variables] + [u.name for u in network.utilities]

    def warn(self, code: str, message: str) -> None:
        self.notes.append(Diagnostic(code, message, severity="warning", file=str(self.path)))

    def refusal(self, message: str, advice: str | None = None) -> Diagnostic:
        return Diagnostic("cannot-write", message, help=advice, file=str(self.path))

    def require(
        self,
        kind: str,
        *,
        decisions: bool = False,
        potentials: bool = False,
        graphs: bool = False,
        evidence: bool = False,
    ) -> None:
        """Refuse, by name, whatever the format `kind` can't hold. The flags say what it can."""
        network, problems = self.network, []

        def refuse(names: Sequence[str], message: str, advice: str) -> None:
            if names:
                problems.append(self.refusal(message.format(kind=kind, names=listing(names)), advice))

        undirected = {variable for potential in network.potentials for variable in potential.scope}
        refuse(
            [feature.name for feature in network.features],
            _("{kind} can't hold what was learned for the Gaussian or word features {names}"),
            _("keep the model beside its data, or leave these columns out with 'ignore'"),
        )
        if not decisions:
            refuse(
                [*self.names(network.decisions), *(utility.name for utility in network.utilities)],
                _("{kind} can't hold the decisions and utilities {names}"),
                _("write {endings} instead").format(endings=".xdsl, .net, .xmlbif, .ppl"),
            )
        if not potentials:
            refuse(
                self.names(sorted(undirected)),
                _("{kind} can't hold the undirected factors over {names}"),
                _("write {endings} instead").format(endings=".uai, .ppl"),
            )
        if not graphs:
            numbered = undirected.union(network.decisions)
            refuse(
                self.names(
                    [v for v, table in enumerate(network.tables) if table is None and v not in numbered]
                ),
                _("{kind} needs a table for {names}"),
                _("write {endings} instead").format(endings=".ppl"),
            )
        if not network.variables:
            problems.append(self.refusal(_("this model has no variables")))
        if problems:
            raise ModelError(*problems)
        if self.evidence and not evidence:
            message = _("{kind} holds no evidence, so what was observed of {names} is left out")
            self.warn(
                "evidence-left-out", message.format(kind=kind, names=listing(self.names(list(self.evidence))))
            )

    def names(self, variables: Sequence[int]) -> list[str]:
        return [self.network.variables[variable].name for variable in variables]

    def rows(self, variable: int, separator: str = " ") -> list[str]:
        """The variable's plain table, with the last parent changing fastest."""
        table, name = self.network.tables[variable], self.network.variables[variable].name
        try:
            factor = table if isinstance(table, Factor) else self.tabulate(self.network, variable)
        except LimitError as error:
            message = _("{name} has too many parents to be written as a plain table").format(name=name)
            advice = _("write {endings} instead").format(endings=".ppl")
            raise LimitError(self.refusal(message, advice)) from error
        width = self.network.sizes[variable]
        cells = self._floats(factor, name).reshape(-1, width)
        sums = cells.sum(axis=1, keepdims=True)
        return in_rows(
            spell_floats(np.where(abs(sums - 1) > ROUNDING, cells / sums, cells)), width, separator
        )

    def numbers(self, factor: Factor, name: str) -> list[str]:
        """The cells of a utility or an undirected factor."""
        return spell_floats(self._floats(factor, name))

    def _floats(self, factor: Factor, name: str) -> Cells:
        if isinstance(factor.cells, Decimals):
            return np.asarray(factor.cells.written, dtype=np.float64)
        try:
            cells = np.array(factor.cells.floats())
            if np.count_nonzero(cells) == sum(map(bool, factor.cells.numerators)):
                return cells
        except OverflowError:
            pass
        message = _("the table of {name} has a number too small or too large for this format").format(
            name=name
        )
        raise ModelError(self.refusal(message, _("write {endings} instead").format(endings=".ppl")))

    def parents(self) -> list[tuple[int, ...]]:
        """With an arrow for all that a decision remembers, since other programs take none for granted."""
        parents = list(self.network.parents)
        known: dict[int, None] = {}
        for decision in self.network.decisions:
            known.update(dict.fromkeys(parents[decision]))
            parents[decision] = tuple(known)
            known[decision] = None
        return parents

    def positions(self) -> list[tuple[int, int]]:
        """Of each variable and then each utility, in layers, or an editor would open them in a heap."""
        parents = [*self.parents(), *(utility.table.scope for utility in self.network.utilities)]
        depths, counts = [0] * len(parents), [0] * len(parents)
        positions = [(0, 0)] * len(parents)
        for node in parents_first(parents):
            depth = depths[node] = max((depths[parent] + 1 for parent in parents[node]), default=0)
            positions[node] = 40 + 160 * counts[depth], 40 + 100 * depth
            counts[depth] += 1
        return positions


def spell_floats(cells: Cells) -> list[str]:
    """Each as the shortest text that reads back as it."""
    numbers = (cells.ravel() + 0.0).tolist()  # adding 0 turns -0 into 0
    texts = {number: repr(number).removesuffix(".0") for number in set(numbers)}
    return list(map(texts.__getitem__, numbers))


def in_rows(numbers: Sequence[str], width: int, separator: str = " ") -> list[str]:
    return [separator.join(numbers[start : start + width]) for start in range(0, len(numbers), width)]


def labels(states: Sequence[Sequence[str]], scope: Sequence[int]) -> Iterator[str]:
    """`a, b` for each row of a table over `scope`."""
    return map(", ".join, product(*(states[variable] for variable in scope)))
