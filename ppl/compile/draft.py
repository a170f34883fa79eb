"""The network while it is being put together, and the checks that need all of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from ppl import limits
from ppl.compile.report import Findings, circle, first_at, past_limit
from ppl.compile.scope import Scope, Vocabulary, stem_of, too_many_variables
from ppl.diagnostics import Diagnostic, Error, ModelError, Span
from ppl.i18n import _
from ppl.model.factor import Factor
from ppl.model.graph import find_cycle
from ppl.model.names import listing
from ppl.model.network import Counts, Definition, Joint, Network, NoisyOr, Utility
from ppl.model.notation import spell_name
from ppl.model.variable import Variable
from ppl.syntax import tree


class Draft:
    def __init__(self, vocabulary: Vocabulary, report: Findings) -> None:
        self.vocabulary, self.report = vocabulary, report
        self.variables = vocabulary.variables
        self.declared: list[Span] = []  # where each variable is
        self.stated: dict[int, Span] = {}  # where each table starts, even one with an error
        self.parents: dict[int, tuple[int, ...]] = {}
        self.tables: dict[int, Factor | NoisyOr | Definition] = {}
        # Tables with rows missing, and the error if no total supplies them.
        self.unfinished: dict[int, tuple[list[tuple[Fraction, ...] | None], Error]] = {}
        self.arrows: dict[int, dict[int, Span]] = {}  # from `edges`: child -> parent -> place
        self.definitions: dict[str, tuple[tree.Def, Scope]] = {}
        self.potentials: list[Factor] = []
        self.decisions: dict[int, Span] = {}
        self.utilities: list[Utility] = []
        self.utility_names: dict[str, Span] = {}
        self.joints: list[Joint] = []
        self.counts: dict[int, Counts] = {}
        self.excused: set[str] = set()  # a statement with an error may have given these a table
        self.memo: dict[object, Any] = {}  # the cells of tables that are repeated
        self._cells = 0

    def declare(self, variable: Variable, span: Span) -> int:
        if (first := self.vocabulary.index.get(variable.name)) is not None:
            if self.variables[first].states != variable.states:
                self.vocabulary.spoilt.add(first)
            message = _("{name} is declared twice").format(name=variable.name)
            if not variable.states:
                advice: str = _("def declares its own variable, so it needs no var")
            else:
                advice = first_at(self.declared[first], span)
            raise ModelError.of("duplicate-name", message, span, advice)
        if len(self.variables) >= limits.VARIABLES:
            raise too_many_variables(span)
        self.declared.append(span)
        return self.vocabulary.add(variable)

    def claim(self, child: int, span: Span) -> None:
        """Each variable gets one table."""
        name = self.variables[child].name
        if child in self.decisions:
            message = _("{name} is a decision: it is chosen, so it takes no table").format(name=name)
            raise ModelError.of(
                "table-for-decision", message, span, _("to give it probabilities, declare it with var")
            )
        if first := self.stated.get(child):
            if first.source.name == span.source.name and first.start > span.start:
                first, span = span, first
            raise ModelError.of(
                "second-table", _("{name} already has a table").format(name=name), span, first_at(first, span)
            )
        self.stated[child] = span

    def make_room(self, scope: Iterable[int], span: Span) -> int:
        """Count a table's cells against the limit, before any is made."""
        cells = 1
        for variable in scope:
            cells *= len(self.variables[variable].states)
            if cells > limits.TABLE_CELLS:
                break
        self._cells += cells
        if self._cells > limits.TABLE_CELLS:
            advice = _("give a variable fewer parents, or use noisy_or or def, which need no full table")
            raise past_limit(
                _("the tables would hold more than {limit} numbers"), limits.TABLE_CELLS, span, advice
            )
        return cells

    def all_parents(self) -> list[tuple[int, ...]]:
        stated, drawn = self.parents, self.arrows
        return [stated[v] if v in stated else tuple(drawn.get(v, ())) for v in range(len(self.variables))]

    def network(self) -> Network:
        return Network(
            tuple(self.variables),
            tuple(self.all_parents()),
            tuple(map(self.tables.get, range(len(self.variables)))),
            tuple(self.potentials),
            tuple(self.decisions),
            tuple(self.utilities),
            tuple(self.vocabulary.features.values()),
            tuple(self.joints),
            self.counts,
        )

    def without_numbers(self) -> list[int]:
        covered = {variable for potential in self.potentials for variable in potential.scope}
        covered.update(self.stated, self.decisions, self.vocabulary.spoilt)
        return [
            index
            for index, variable in enumerate(() if self.vocabulary.incomplete else self.variables)
            if index not in covered and stem_of(variable.name) not in self.excused
        ]

    def check(self) -> None:
        self._check_tables()
        self._check_arrows()
        self._check_cycles()

    def _check_tables(self) -> None:
        if self.arrows and not self.stated:
            return  # a bare graph
        by_place: dict[tuple[str, int], list[int]] = {}
        for variable in self.without_numbers():
            if variable not in self.arrows:
                span = self.declared[variable]
                by_place.setdefault((span.source.name, span.start), []).append(variable)
        for variables in by_place.values():
            self.report.add(self.missing_table(variables, self.declared[variables[0]]))

    def missing_table(self, variables: Sequence[int], span: Span) -> Diagnostic:
        name, states = self.variables[variables[0]]
        message = _("there is no table for {names}").format(names=listing(self.names(variables)))
        shape = f"<{', '.join('…' for _state in states[:6])}>"
        advice = _("add prior {name} {shape}, or a cpt if it has parents").format(
            name=spell_name(name), shape=shape
        )
        return Diagnostic("missing-table", message, span, advice)

    def _check_arrows(self) -> None:
        for child, parents in self.parents.items() if self.arrows else ():
            drawn = self.arrows.get(child, {})
            if child not in self.arrows and (
                child in self.decisions or isinstance(self.tables.get(child), Definition)
            ):
                continue
            name, span = self.variables[child].name, self.stated.get(child) or self.decisions[child]
            if extra := [parent for parent in drawn if parent not in parents]:
                message = _("the table of {child} has no parent {parent}, so it disagrees with this arrow")
                message = message.format(child=name, parent=self.variables[extra[0]].name)
                advice = _("the table is on line {line}").format(line=span.line)
                self.report.add(Diagnostic("edges-disagree", message, drawn[extra[0]], advice))
            elif (lacking := [p for p in parents if p not in drawn]) and stem_of(name) not in self.excused:
                arrow = f"{spell_name(self.variables[lacking[0]].name)} -> {spell_name(name)}"
                message = _("this table needs the arrow {arrow}, which edges does not have").format(
                    arrow=arrow
                )
                self.report.add(
                    Diagnostic("edges-disagree", message, span, _("add the arrow, or change the table"))
                )

    def _check_cycles(self) -> None:
        parents = self.all_parents()
        # Variables declared before their children, as most are, can have no cycle.
        ordered = all(max(own, default=-1) < child for child, own in enumerate(parents))
        while not ordered and (cycle := find_cycle(parents)):
            last = max(cycle, key=lambda v: (self.stated[v].start if v in self.stated else -1, v))
            span = (
                self.stated.get(last)
                or self.decisions.get(last)
                or self.arrows[last][cycle[cycle.index(last) - 1]]
            )
            message = _("the arrows go round in a circle: {chain}").format(chain=circle(self.names(cycle)))
            advice = _("a variable can't be its own ancestor; to reverse a probability, ask a query")
            self.report.add(Diagnostic("cycle", message, span, advice))
            for variable in cycle:
                parents[variable] = ()
            if self.report.error_count * len(parents) > limits.STATEMENTS:
                return
        for earlier, later in pairwise(self.decisions):
            parents[later] += (earlier,)
        if len(self.decisions) > 1 and (cycle := find_cycle(parents)):
            taken = [decision for decision in self.decisions if decision in cycle]
            message = _("{first} is decided before {last}, so it can't see anything that depends on {last}")
            first, last_name = self.names((taken[0], taken[-1]))
            advice = _("decisions are taken in the order they are declared")
            message = message.format(first=first, last=last_name)
            self.report.add(Diagnostic("decision-order", message, self.decisions[taken[0]], advice))

    def names(self, variables: Iterable[int]) -> list[str]:
        return [self.variables[variable].name for variable in variables]
