"""`stationary`: the distribution that one more step leaves as it is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from ppl import limits
from ppl.compile.report import AlreadyReported, past_limit
from ppl.compile.scope import Scope, stem_of
from ppl.diagnostics import ModelError, QueryError
from ppl.i18n import _
from ppl.inference import Options, full_table
from ppl.model.answers import Tables
from ppl.model.arithmetic import NUMBER_BITS, number_too_large
from ppl.model.factor import Ratios
from ppl.model.names import match_name
from ppl.model.network import Network
from ppl.questions.base import AnyQuestion, DistributionQuestion
from ppl.questions.context import QueryContext, Readers
from ppl.syntax import tree

Rows = Sequence[Sequence[Fraction]]  # P(next state | state), a row for each state


@dataclass(frozen=True)
class Stationary(DistributionQuestion):
    members: tuple[int, ...]  # in the order of their subscripts
    variables: tuple[int, ...]  # the second member, which stands for all

    def solve(self, network: Network, options: Options) -> Tables:
        if (shares := _balance(self.transitions(network))) is None:
            message = _("this chain has more than one stationary distribution")
            advice = _("it has groups of states that are never left, so where it ends depends on its start")
            raise QueryError.of("several-stationary", message, help=advice)
        return self.distribution(network, shares, True)

    def transitions(self, network: Network) -> Rows:
        first, *later = (self._step(network, member) for member in self.members[1:])
        for member, rows in zip(self.members[2:], later, strict=True):
            if rows != first:
                one, other = network.names([self.members[1], member])
                message = _(
                    "{one} and {other} have different tables, so the chain has no one transition table"
                )
                raise QueryError.of("not-a-chain", message.format(one=one, other=other))
        return first

    def _step(self, network: Network, member: int) -> Rows:
        """In the answer's order of states. Members that were learned from data may each have another."""
        table, wanted = full_table(network, member), network.variables[self.variables[0]].states
        before, after = ([network.variables[v].states.index(state) for state in wanted] for v in table.scope)
        cells = table.cells.fractions()
        return [[cells[row * len(wanted) + column] for column in after] for row in before]


def _balance(rows: Rows) -> list[Fraction] | None:
    """Solves π = π P with Σ π = 1. None if that has many solutions.

    The unknowns are π(s) over the denominator of row s, so every coefficient is whole, and Bareiss's
    elimination keeps them so.
    """
    size, whole = len(rows), list(map(Ratios.of, rows))
    if sum(row.denominator.bit_length() for row in whole) > NUMBER_BITS:
        raise number_too_large()
    # Any one balance equation follows from the others. The sum takes its place.
    system = [
        [*(row.numerators[state] - row.denominator * (s == state) for s, row in enumerate(whole)), 0]
        for state in range(1, size)
    ]
    system.append([*(row.denominator for row in whole), 1])
    divisor = 1
    for column in range(size):
        if (found := next((n for n in range(column, size) if system[n][column]), None)) is None:
            return None
        system[column], system[found] = system[found], system[column]
        pivot = system[column]
        for n, own in enumerate(system):
            if n != column:
                pairs = zip(own, pivot, strict=True)
                system[n] = [(a * pivot[column] - b * own[column]) // divisor for a, b in pairs]
        divisor = pivot[column]
    return [Fraction(own[-1] * row.denominator, divisor) for own, row in zip(system, whole, strict=True)]


def _stationary(call: tree.Call, context: QueryContext) -> AnyQuestion:
    (name,) = context.items(call, 1)
    if call.given or not isinstance(name, tree.Name) or name.subscript:
        raise context.misused(call)
    network, members = context.network, _members(name, context.scope)
    # A decision is chosen, and a factor weighs its variables, so a table does not say all about them.
    untabled = {*network.decisions, *(v for potential in network.potentials for v in potential.scope)}
    for before, member in pairwise(members):
        is_alike = {*network.variables[before].states} == {*network.variables[member].states}
        if network.parents[member] != (before,) or not is_alike or member in untabled:
            if not context.sound:
                raise AlreadyReported
            one, other = network.names([member, before])
            message = _("{one} must depend on {other} alone, and have the same states")
            advice = _("for example: {example}").format(example=f"cpt {one} | {other} {{ … }}")
            raise ModelError.of("not-a-chain", message.format(one=one, other=other), name.span, advice)
    if network.sizes[members[0]] > limits.CHAIN_STATES:
        raise past_limit(_("a chain can have at most {limit} states here"), limits.CHAIN_STATES, name.span)
    return Stationary(members, members[1:2])


def _members(name: tree.Name, scope: Scope) -> tuple[int, ...]:
    if not (names := scope.vocabulary.families.get(stem_of(name.text))):
        raise scope.vocabulary.unknown(name.text, name.span)
    families: dict[str, dict[int, int]] = {}
    for own in names:
        if found := re.fullmatch(r"(.+)\[(-?\d+)\]", own):
            families.setdefault(found[1], {})[int(found[2])] = scope.vocabulary.find(own, name.span)
    members = families.get(match_name(name.text, families) or "", {})
    if len(members) < 2:
        message = _("{name} is not a family of two or more variables").format(name=name.text)
        advice = _("for example: {example}").format(example=f"var {name.text}[0..1]")
        raise ModelError.of("not-a-chain", message, name.span, advice)
    return tuple(members[subscript] for subscript in sorted(members))


READERS: Readers = {"stationary(Weather)": _stationary}
