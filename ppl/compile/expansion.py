"""Loops written out and imports read in: a flat list of statements, each with its own constants."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from ppl import limits
from ppl.compile.constants import Constants, integers, length
from ppl.compile.report import AlreadyReported, Budget, Findings, past_limit
from ppl.compile.scope import Scope, unlabelled
from ppl.diagnostics import Diagnostic, ModelError, QueryError, Span
from ppl.files import read_source
from ppl.i18n import _
from ppl.syntax import parse_leniently, tree

if TYPE_CHECKING:
    from ppl.formats import Loaded
    from ppl.syntax.parser import Parsed


@dataclass(frozen=True, slots=True)
class Imported:
    """A network from a file in another format."""

    loaded: Loaded
    span: Span


_OF_ASSIGNMENTS = frozenset(get_args(tree.AssignmentStatement))
_NEVER_LETS = ("var", "prior", "cpt", "p", "joint", "factor", "utility")

Step = tuple[Any, Scope]  # a statement, or Imported


def is_assignment(statements: Iterable[tree.Statement]) -> bool:
    return any(
        is_assignment(statement.body)
        if isinstance(statement, tree.For)
        else type(statement) in _OF_ASSIGNMENTS
        for statement in statements
    )


class Expansion:
    def __init__(self, report: Findings) -> None:
        self.report = report
        self.steps: list[Step] = []
        self.files: dict[Path, None] = {}
        self._importing: list[Path] = []
        self._loops = 0
        self._refused = False

    def add(self, statements: Sequence[tree.Statement], scope: Scope) -> None:
        lets = []
        for statement in statements:
            if isinstance(statement, tree.Let):
                lets.append(statement)
            elif isinstance(statement, tree.Broken) and statement.keyword not in _NEVER_LETS:
                scope.constants.doubtful.update(statement.names[:2])
        if lets:
            scope.constants.define(lets, self.report)
        for statement in statements:
            if isinstance(statement, tree.For):
                if not self.report.attempt(statement.span, self._repeat, statement, scope):
                    names = tuple(name.text for name in tree.names_in(statement.body))
                    self.steps.append((tree.Broken("for", names, statement.span), scope))
            elif isinstance(statement, tree.Import):
                if not self.report.attempt(statement.path.span, self._import, statement, scope):
                    scope.vocabulary.incomplete = True
            elif type(statement) in _OF_ASSIGNMENTS:
                self._refuse(statement, scope)
            elif not (self._importing and isinstance(statement, tree.QueryLine | tree.Observe)):
                self.steps.append((statement, scope))

    def _refuse(self, statement: tree.Statement, scope: Scope) -> None:
        if not self._refused:
            word = re.findall(r"\w+", statement.span.text[:20])[0]
            message = _("{word} belongs in an assignment, and can't stand here").format(word=word)
            self.report.add(Diagnostic("assignment-statement", message, statement.span))
        self._refused = True
        if isinstance(statement, tree.ParamLine):
            scope.constants.doubtful.add(statement.name.text)
        scope.vocabulary.incomplete |= isinstance(statement, tree.ProblemBlock)

    def _repeat(self, loop: tree.For, scope: Scope) -> None:
        values: Sequence[Fraction | int]
        if isinstance(loop.values, tree.Range):
            values = integers(loop.values, scope.constants)
            turns = length(values)
        else:
            values = list(map(scope.number, unlabelled(loop.values)))
            turns = len(values)
        # An inner loop's range may be empty on some turns. An outer one that is empty is a slip.
        if not turns and not self._loops:
            message = _("this loop never runs, because its range has no numbers in it")
            advice = _("put the smaller number first")
            self.report.add(Diagnostic("empty-range", message, loop.values.span, advice, "warning"))
        own = [part.values if isinstance(part, tree.For) else part for part in loop.body]
        size = sum(part.span.end - part.span.start for part in own)
        scope.budget.spend(loop.values.span, turns * size, turns * max(len(own), 1))
        if not self._loops:
            Budget().spend(loop.values.span, 0, _fewest_statements(loop, scope.constants))
        if self._loops >= limits.NESTING:  # through imports, for one file's nesting is checked as it is read
            raise past_limit(_("this is nested more than {limit} levels deep"), limits.NESTING, loop.span)
        self._loops += 1
        try:
            for value in values:
                constants = Constants({loop.name.text: Fraction(value)}, scope.constants)
                self.add(loop.body, Scope(scope.vocabulary, constants, scope.budget, scope.files))
        finally:
            self._loops -= 1

    def _import(self, statement: tree.Import, scope: Scope) -> None:
        from ppl.formats import format_of, read_network

        path = scope.files.locate(statement.path)
        if path.resolve() in map(Path.resolve, [*self._importing, Path(statement.span.source.name)]):
            raise ModelError.of("import-cycle", _("this file ends up importing itself"), statement.path.span)
        if path.resolve() in map(Path.resolve, self.files):
            return
        if len(self._importing) >= limits.IMPORT_DEPTH:
            raise past_limit(
                _("imports can go at most {limit} files deep"), limits.IMPORT_DEPTH, statement.span
            )
        self.files[path] = None
        if format_of(path):
            loaded = scope.files.read(path, read_network)
            self.report.add(*loaded.diagnostics)
            self.files.update(dict.fromkeys(loaded.files))
            self.steps.append((Imported(loaded, statement.path.span), scope))
            return
        if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods"):
            advice = _("write data d {path}").format(path=statement.path.span.text)
            raise ModelError.of(
                "import-sheet", _("import reads models, and this is a sheet"), statement.path.span, advice
            )
        statements, errors = scope.files.read(path, _statements)
        self.report.add(*errors)
        self._importing.append(path)
        try:
            self.add(statements, replace(scope, constants=Constants({}), files=scope.files.beside(path)))
        finally:
            self._importing.pop()


def _fewest_statements(loop: tree.For, constants: Constants) -> int:
    """Counted without running anything, so that nested loops far past the limit are refused at once."""
    bounds = loop.values
    if not isinstance(bounds, tree.Range):
        return 0
    try:
        turns = length(integers(bounds, constants))
    except (ModelError, QueryError, AlreadyReported):  # it depends on an outer counter
        return 0
    inner = sum(_fewest_statements(part, constants) for part in loop.body if isinstance(part, tree.For))
    return turns * max(len(loop.body) + inner, 1)


def _statements(path: Path) -> Parsed:
    return parse_leniently(read_source(path))
