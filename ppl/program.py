"""A compiled file: its network and queries, and the means to ask it more."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ppl.compile.constants import Constants
from ppl.compile.draft import Draft
from ppl.compile.evidence import evidence
from ppl.compile.expansion import Expansion, Step
from ppl.compile.files import NO_FILES, Files
from ppl.compile.passes import build
from ppl.compile.report import Budget, Findings, first_at
from ppl.compile.scope import Scope, Vocabulary
from ppl.diagnostics import Diagnostic, LimitError, ModelError, QueryError, Source, Span
from ppl.i18n import _
from ppl.model.events import NO_EVIDENCE, Evidence, Term
from ppl.model.names import listing
from ppl.model.network import Definition, Network
from ppl.questions.base import AnyQuestion
from ppl.questions.context import QueryContext
from ppl.questions.query import Query, query
from ppl.questions.reading import question
from ppl.syntax import parse_query, tree

T = TypeVar("T")


Observation = tuple[Span | None, Evidence]  # an `observe`; with no place, it stands above everything


class Program:
    """Nothing in it changes, so threads can share it."""

    def __init__(
        self,
        network: Network,
        queries: tuple[Query, ...] = (),
        diagnostics: tuple[Diagnostic, ...] = (),
        constants: Mapping[str, Fraction] | None = None,
        files: tuple[Path, ...] = (),
        observations: Sequence[Observation] = (),
    ) -> None:
        self.network = network
        self.queries = queries
        self.diagnostics = diagnostics  # warnings and notes
        self.constants = constants or {}
        self.files = files  # all that were read for it, apart from its own
        self._observations = observations

    @cached_property
    def observed(self) -> Evidence:
        """What all the `observe`s say."""
        return _joined(self._observations)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        vocabulary = Vocabulary(self.network.variables)
        vocabulary.features = {feature.name: feature for feature in self.network.features}
        vocabulary.feature_names = list(vocabulary.features)
        for index, table in enumerate(self.network.tables):
            if isinstance(table, Definition) and isinstance(table.formula, Term):
                vocabulary.terms[index] = table.formula
        return vocabulary

    def query(self, text: str, label: str = "q1") -> Query:
        """Whatever may follow the word `query`, as if it stood at the end of the file."""
        try:
            # People paste the whole line. No question starts with a name and then another.
            node = parse_query(Source("<query>", re.sub(r"(?i)^\s*query +(?!given\b)(?=[\w¬~])", "", text)))
        except ModelError as problem:
            raise QueryError(*problem.diagnostics) from None
        return self.query_of(node, label)

    def query_of(
        self, node: tree.QueryLine, label: str, constants: Mapping[str, Fraction] | None = None
    ) -> Query:
        return self._ask(node.span, constants, lambda asking: query(node, label, asking))

    def question(self, node: tree.Expression, constants: Mapping[str, Fraction] | None = None) -> AnyQuestion:
        """`constants` are added to the file's, and hide any of the same name."""
        return self._ask(node.span, constants, lambda asking: question(node, asking))

    def _ask(
        self, span: Span, constants: Mapping[str, Fraction] | None, read: Callable[[QueryContext], T]
    ) -> T:
        above = [
            (place, seen)
            for place, seen in self._observations
            if not place or place.source.name != span.source.name or place.start < span.start
        ]
        scope = Scope(self._vocabulary, Constants({**self.constants, **(constants or {})}), Budget())
        try:
            return read(QueryContext(scope, self.network, _joined(above)))
        except ModelError as problem:
            raise QueryError(*problem.at(span).diagnostics) from None


def _joined(observations: Sequence[Observation]) -> Evidence:
    parts = [seen for _place, seen in observations]
    return Evidence(
        tuple(event for part in parts for event in part.events),
        tuple(done for part in parts for done in part.interventions),
        tuple(soft for part in parts for soft in part.likelihoods),
    )


def program_of(network: Network, evidence: Evidence = NO_EVIDENCE) -> Program:
    """A network from elsewhere, ready for questions. `evidence` acts as an `observe` above them all."""
    return Program(network, observations=[(None, evidence)])


def compile_statements(
    statements: Sequence[tree.Statement],
    files: Files = NO_FILES,
    constants: Mapping[str, Fraction] | None = None,
    syntax_errors: Sequence[Diagnostic] = (),
) -> Program:
    """Raises with the `syntax_errors` of the statements, and all other errors that it can find."""
    report = Findings()
    report.add(*syntax_errors)
    scope = Scope(Vocabulary(), Constants(constants or {}), Budget(), files)
    draft, expansion = Draft(scope.vocabulary, report), Expansion(report)
    try:
        expansion.add(statements, scope)
        build(expansion.steps, scope, draft, expansion.files)
        network = draft.network()
        queries, observations = _queries(expansion.steps, network, draft)
    except LimitError as limit:
        raise LimitError(*report.diagnostics(), *limit.diagnostics) from None
    if report.error_count:
        raise ModelError(*report.diagnostics())
    assert not report.skipped, "a statement was passed over for an error that was never reported"
    return Program(
        network, queries, report.diagnostics(), scope.constants.known(), tuple(expansion.files), observations
    )


def _queries(
    steps: Sequence[Step], network: Network, draft: Draft
) -> tuple[tuple[Query, ...], list[Observation]]:
    queries: dict[str, tuple[Query, Span]] = {}
    observations: list[Observation] = []
    sound, bare = not draft.report.error_count, draft.without_numbers() if draft.arrows else []
    asked, observed = 0, NO_EVIDENCE
    joined = 0  # how many of the observations `observed` holds

    def observe(statement: tree.Observe, scope: Scope) -> None:
        observations.append((statement.span, evidence(statement.evidence, scope, network)))

    def ask(statement: tree.QueryLine, scope: Scope) -> None:
        nonlocal observed, joined
        observed, joined = observed.plus(_joined(observations[joined:])), len(observations)
        scope.budget.spend(statement.span, 2 * len(observed.events) + 2 * len(observed.likelihoods))
        found = query(statement, f"q{asked}", QueryContext(scope, network, observed, sound))
        span = (statement.label or statement).span
        if found.label in queries:
            message = _("two queries have the label {label}").format(label=found.label)
            raise ModelError.of("duplicate-label", message, span, first_at(queries[found.label][1], span))
        if bare and sound and found.question.needs_numbers:
            message = _("this question needs numbers, but there is no table for {names}")
            advice = _("edges alone can answer dsep, blanket, parameters and scope")
            raise ModelError.of(
                "no-tables", message.format(names=listing(draft.names(bare[:9]))), found.span, advice
            )
        queries[found.label] = found, span

    failed: set[int] = set()
    for statement, scope in steps:
        if isinstance(statement, tree.QueryLine | tree.Observe) and id(statement) not in failed:
            asked += isinstance(statement, tree.QueryLine)
            if not draft.report.attempt(
                statement.span, ask if isinstance(statement, tree.QueryLine) else observe, statement, scope
            ):
                failed.add(id(statement))
    return tuple(found for found, _span in queries.values()), observations
