"""What every question can do, and a base class for each shape of answer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Generic, TypeVar

from ppl.compile.scope import Scope, is_word, unlabelled
from ppl.inference import DEFAULT, Options
from ppl.inference.engine import ZeroWeight
from ppl.inference.impossible import impossible_evidence
from ppl.model.answers import Answer, Scalar, Tables, Truth, VariableSet
from ppl.model.events import NO_EVIDENCE, Evidence
from ppl.model.network import Network
from ppl.model.table import Domain, Table
from ppl.model.variable import TRUTH_PAIRS
from ppl.questions.expected import ExpectedValue, expected_number, expected_table, other_shape
from ppl.syntax import tree

Shape = TypeVar("Shape", bound=Answer, covariant=True)


class Question(ABC, Generic[Shape]):
    """Each is a frozen dataclass, so answers can be kept under their questions."""

    evidence: Evidence = NO_EVIDENCE

    @property
    def all_evidence(self) -> Evidence:
        return self.evidence

    @property
    def needs_numbers(self) -> bool:
        """False if a bare graph can answer it."""
        return True

    def answer(self, network: Network, options: Options = DEFAULT) -> Shape:
        try:
            return self.solve(network, options)
        except ZeroWeight:
            raise impossible_evidence(network, self.evidence, options) from None

    @abstractmethod
    def solve(self, network: Network, options: Options) -> Shape:
        """May raise the engine's ZeroWeight, which `answer` puts into words."""

    @abstractmethod
    def expected(self, node: tree.Expression, scope: Scope) -> ExpectedValue:
        """Reads what follows `expect`."""


AnyQuestion = Question[Answer]


class NumberQuestion(Question[Scalar]):
    """These can be used in arithmetic."""

    def expected(self, node: tree.Expression, scope: Scope) -> ExpectedValue:
        return expected_number(node, scope)


class DistributionQuestion(Question[Tables]):
    variables: tuple[int, ...]

    def expected(self, node: tree.Expression, scope: Scope) -> ExpectedValue:
        return expected_table(node, self.variables, scope)

    def distribution(self, network: Network, cells: Sequence[Fraction], exact: bool) -> Tables:
        table = Table(Domain.of(self.variables, network.variables), cells)
        return Tables("distribution", (table,), network.variables, exact)


class TruthQuestion(Question[Truth]):
    def expected(self, node: tree.Expression, scope: Scope) -> ExpectedValue:
        if not is_word(node, *TRUTH_PAIRS, *TRUTH_PAIRS.values()):
            raise other_shape(node, "true")
        return is_word(node, *TRUTH_PAIRS)


class SetQuestion(Question[VariableSet]):
    @property
    @abstractmethod
    def subjects(self) -> tuple[int, ...]:
        """The variables that the question itself names."""

    def expected(self, node: tree.Expression, scope: Scope) -> ExpectedValue:
        members = scope.listed(unlabelled(node) if isinstance(node, tree.Vector) else [node])
        return frozenset(scope.variables[index].name for index in members)
