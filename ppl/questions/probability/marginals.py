"""Every variable's distribution: one after another, parents first, for as long as a reader would follow."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from ppl import limits
from ppl.explain.board import Board, States, Steps
from ppl.explain.document import Bullets, equation, heading, length, say
from ppl.explain.formula import Numeral, Over, beside, plus, result, times
from ppl.explain.run import outline, start
from ppl.explain.tables import entry, family_of, sources, stated
from ppl.i18n import _
from ppl.model.answers import Tables
from ppl.model.events import And, Evidence, variables_of
from ppl.model.graph import ancestors, topological_order
from ppl.questions.probability.posteriors import posterior
from ppl.questions.probability.question import Marginals, Posterior


def marginals(board: Board, question: Marginals, answer: Tables) -> Steps:
    network, evidence = board.network, question.evidence
    if len(answer.tables) > limits.SOLUTION_ITEMS:
        yield say(_("Each variable's distribution is the joint distribution summed over all the others."))
        yield from outline(start(replace(board, options=replace(board.options, prune=False)), (), evidence))
        yield say(_("A second pass, back through the same steps, gives every distribution."))
        yield say(_("To see the working for one variable, ask for it alone."))
        return
    tables = {table.scope[0]: table for table in answer.tables}
    shares = {variable: table.cells for variable, table in tables.items()}
    room, skipped = limits.SOLUTION_LINES, []
    for variable in filter(shares.__contains__, topological_order(network.parents)):
        if _follows_from_parents(board, variable, evidence):
            steps = _from_parents(board, variable, evidence, shares)
        else:
            own = replace(answer, kind="distribution", tables=(tables[variable],))
            steps = posterior(replace(board, nested=True), Posterior((variable,), evidence), own)
        blocks = list(steps)
        is_outline = any(isinstance(block, Bullets) for block in blocks)
        if is_outline or length(blocks) > room:
            skipped.append(variable)
            continue
        room -= length(blocks)
        yield heading(_("The distribution of {variable}"), variable=board.name(variable))
        yield from blocks
    if skipped:
        yield say(_("The working for {variables} is left out."), variables=board.names(skipped))
        yield say(_("To see the working for one variable, ask for it alone."))


def _follows_from_parents(board: Board, variable: int, evidence: Evidence) -> bool:
    """Whether it has a few open parents, and no evidence lies at or below it."""
    network, observed = board.network, evidence.observed()
    hidden = [parent for parent in network.parents[variable] if parent not in observed]
    seen = [*variables_of(And(evidence.events)), *(soft.variable for soft in evidence.likelihoods)]
    return (
        board.method_is_free
        and not (network.potentials or network.joints)
        and 1 < board.cells(hidden) <= limits.SOLUTION_ITEMS
        and board.cells(family_of(board, variable)) <= limits.SOLUTION_ROWS
        and variable not in ancestors(network.parents, seen)
    )


def _from_parents(
    board: Board, variable: int, evidence: Evidence, shares: Mapping[int, Sequence[Fraction]]
) -> Steps:
    given, observed = board.given(evidence, spelled_out=True), evidence.observed()
    parents = tuple(parent for parent in board.network.parents[variable] if parent not in observed)
    cases = board.solve(Posterior(parents, evidence)).table.items()

    def apart(states: States) -> list[Fraction]:
        return [shares[parent][states[parent]] for parent in parents]

    names = board.names(parents)
    independent = all(math.prod(apart(states)) == p for states, p in cases)
    weights = [given.posterior(board.name(p)) for p in parents] if independent else [given.posterior(names)]
    if not independent:
        yield say(_("Its parents are not independent, so their joint distribution is needed."))
        question = Posterior(parents, evidence)
        yield from posterior(replace(board, nested=True), question, board.solve(question))
    yield say(_("By the law of total probability, add up over the states of {variables}."), variables=names)
    table = board.conditional(family_of(board, variable), observed)
    yield equation(given.posterior(board.name(variable)), Over("Σ", names, beside([table, *weights])))
    rows = [
        [{**observed, **states, variable: state} for states, _p in cases]
        for state in range(len(shares[variable]))
    ]
    yield from sources(board, [(variable, known) for row in rows for known in row])
    for state, row in enumerate(rows):
        terms = []
        for known, (states, p) in zip(row, cases, strict=True):
            own = entry(board, variable, known, stated(board, variable, known))
            terms.append(times([own, *map(Numeral, apart(states) if independent else [p])]))
        name = given.posterior(board.has(variable, state))
        yield equation(name, plus(terms), *result(shares[variable][state]))
