"""Decisions: the utility table, each action's sum, and the choice. Later decisions are taken well."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from ppl import limits
from ppl.explain.board import Board, States, Steps
from ppl.explain.document import Block, Equation, Tabular, equation, heading, say
from ppl.explain.formula import (
    Formula,
    Identifier,
    Numeral,
    Over,
    Symbol,
    applied,
    beside,
    decimal,
    labelled,
    maximum,
    minus,
    plus,
    result,
    row,
    shortened,
    times,
)
from ppl.i18n import _
from ppl.model.answers import Answer, Scalar
from ppl.model.events import Evidence, is_state, variables_of
from ppl.model.graph import ancestors
from ppl.model.network import Utility
from ppl.questions.conclusion import Worked
from ppl.questions.decisions.question import (
    ActionUtilities,
    BestAction,
    ExpectedUtility,
    InformationValue,
    MaxUtility,
)
from ppl.questions.probability.posteriors import posterior
from ppl.questions.probability.question import Posterior
from ppl.questions.probability.updating import bayes_step

_SUMS = 16  # how many sums one solution writes out; deeper ones only give their value
_FEW_OUTCOMES = 6


def utility_symbol(board: Board, evidence: Evidence, action: Formula | None = None) -> Formula:
    given = board.given(evidence, spelled_out=True).pieces
    if action:
        return applied("EU", [action], given)
    return applied("MEU", given) if given else Symbol("MEU")


def expected_utility(
    board: Board, question: ExpectedUtility | ActionUtilities | BestAction, _answer: Answer
) -> Steps:
    decision, evidence = question.decision, question.evidence
    action = question.action if isinstance(question, ExpectedUtility) else None
    actions = range(board.network.sizes[decision]) if action is None else [action]
    yield from _setting(board, evidence)
    yield say(_("An action's expected utility is each outcome's utility times its probability, added up."))
    yield from _once(_actions(board, decision, actions, evidence, _SUMS))
    if isinstance(question, BestAction) and len(actions) <= limits.SOLUTION_ROWS:
        values = _values(board, decision, evidence)
        yield say(_("Choose the action whose expected utility is largest."))
        yield Tabular(
            (board.name(decision), utility_symbol(board, evidence, board.name(decision))),
            tuple((board.state(decision, a), Numeral(value, "result")) for a, value in enumerate(values)),
            marked=frozenset(a for a, value in enumerate(values) if value == max(values)),
        )


def max_utility(board: Board, question: MaxUtility, _answer: Scalar) -> Steps:
    evidence = question.evidence
    yield from _setting(board, evidence)
    yield from _once(_best(board, evidence, utility_symbol(board, evidence), _SUMS))


def information_value(board: Board, question: InformationValue, answer: Scalar) -> Steps:
    evidence, names = question.evidence, board.names(question.variables)
    blind = utility_symbol(board, evidence)
    seeing = row(Identifier(_("after seeing") + "\xa0"), names)
    informed = applied("MEU", [seeing], board.given(evidence, spelled_out=True).pieces)
    yield from _setting(board, evidence)
    yield heading(_("Deciding without seeing {variables}"), variables=names)
    yield from _once(_best(board, evidence, blind, _SUMS // 2))
    yield heading(_("Deciding after seeing {variables}"), variables=names)
    if board.cells(question.variables) > limits.SOLUTION_ROWS:
        yield say(_("There are too many cases to list."))
    else:
        yield from _once(_averaged(board, question.variables, evidence, informed, _SUMS // 2))
    without = board.value(MaxUtility(evidence))
    yield say(_("The information is worth the difference:"))
    yield equation(
        _information_symbol(board, question),
        minus(informed, blind),
        minus(decimal(without + answer.value), decimal(without)),
        *result(answer.value),
    )


def _once(steps: Steps) -> Steps:
    """The outcomes' probabilities are often the same for every action; they are said once."""
    said: set[Block] = set()
    for block in steps:
        if not isinstance(block, Equation) or block not in said:
            yield block
        said.add(block)


def _setting(board: Board, evidence: Evidence) -> Steps:
    """The utility tables, and what the evidence says about the outcomes."""
    for utility in board.network.utilities[:4]:
        if board.cells(utility.table.scope) <= limits.SOLUTION_ROWS:
            yield from _utility_table(board, utility)
    if (outcomes := _foreseeable(board, evidence)) and board.given(evidence).seen:
        question = Posterior(outcomes, evidence)
        yield heading(_("What the evidence says about {variables}"), variables=board.names(outcomes))
        yield from posterior(replace(board, nested=True), question, board.solve(question))
        yield heading(_("Expected utility"))


def _foreseeable(board: Board, evidence: Evidence) -> tuple[int, ...]:
    """The open chance variables of the utilities, if they are few and no open decision affects them."""
    network, observed = board.network, evidence.observed()
    outcomes = tuple(sorted({v for u in network.utilities for v in _chance(board, u, observed)}))
    undecided = ancestors(network.parents, outcomes).intersection(network.decisions).difference(observed)
    return outcomes if not undecided and board.cells(outcomes) <= _FEW_OUTCOMES else ()


def _utility_table(board: Board, utility: Utility) -> Steps:
    scope, values = utility.table.scope, utility.table.cells.fractions()
    yield say(_("The utility {name}:"), name=Identifier(utility.name))
    yield board.grid(
        scope, Identifier(utility.name), lambda states: Numeral(values[board.domain(scope).index(states)])
    )


def _chance(board: Board, utility: Utility, observed: States) -> tuple[int, ...]:
    return tuple(v for v in utility.table.scope if v not in observed and v not in board.network.decisions)


def _values(board: Board, decision: int, evidence: Evidence) -> list[Fraction]:
    return list(board.solve(ActionUtilities(decision, evidence)).table.cells)


def _actions(board: Board, decision: int, actions: Sequence[int], evidence: Evidence, sums: int) -> Steps:
    if len(actions) <= sums:
        for action in actions:
            name = utility_symbol(board, evidence, board.has(decision, action))
            chosen = evidence.given(is_state(decision, action))
            if sums == _SUMS and _next_decision(board, chosen)[0] is not None:
                yield heading(_("If {action}"), action=board.has(decision, action))
            yield from _best(board, chosen, name, sums // len(actions))


def _next_decision(board: Board, evidence: Evidence) -> tuple[int | None, tuple[int, ...]]:
    """The first decision still open, and what is seen before it that the evidence does not say."""
    observed, seen = evidence.observed(), set[int]()
    for decision in board.network.decisions:
        seen.update(board.network.parents[decision])
        if decision not in observed:
            return decision, tuple(sorted(seen.difference(observed)))
    return None, ()


def _best(board: Board, evidence: Evidence, name: Formula, sums: int) -> Steps:
    """The expected utility from here on."""
    decision, seen = _next_decision(board, evidence)
    value = board.value(MaxUtility(evidence))
    if decision is None:
        yield from _outcomes(board, evidence, name, value)
    elif board.cells(seen or [decision]) > limits.SOLUTION_ITEMS:
        yield equation(name, *result(value))
    elif seen:
        sentence = _("{decision} is decided after seeing {variables}, so take the best action in each case.")
        yield say(sentence, decision=board.name(decision), variables=board.names(seen))
        yield from _averaged(board, seen, evidence, name, sums)
    else:
        yield from _actions(board, decision, range(board.network.sizes[decision]), evidence, sums)
        choice = Over("max", board.name(decision), utility_symbol(board, evidence, board.name(decision)))
        yield equation(
            name, choice, maximum(map(decimal, _values(board, decision, evidence))), *result(value)
        )


def _averaged(board: Board, seen: tuple[int, ...], evidence: Evidence, name: Formula, sums: int) -> Steps:
    """The average, over what may be seen, of the best that can then be done."""
    given = board.given(evidence, spelled_out=True)
    cases = [(states, p) for states, p in board.solve(Posterior(seen, evidence)).table.items() if p]
    rows, values = [], []
    outcomes = _foreseeable(board, evidence)
    revises = outcomes and set(outcomes).isdisjoint(seen) and 1 < len(cases) <= sums // 2
    for states, p in cases:
        informed = evidence.plus(Evidence.of(states))
        decision, more = _next_decision(board, informed)
        values.append(board.value(MaxUtility(informed)))
        if revises:
            yield heading(_("If {action}"), action=board.assigned(states))
            priors = board.solve(Posterior(outcomes, evidence)).table.items()
            yield from bayes_step(replace(board, nested=True), priors, evidence, Evidence.of(states))
        choice: Formula | str = ""
        if decision is not None and not more:
            each = _values(board, decision, informed)
            choice = board.has(decision, each.index(max(each)))
            yield from _actions(board, decision, range(len(each)), informed, sums // len(cases))
        rows.append((*board.labels(seen, states), Numeral(p), choice, decimal(values[-1])))
    names = board.names(seen)
    if revises:
        yield heading(_("Average over {variables}"), variables=names)
    best = applied("MEU", [*given.pieces, names])
    yield Tabular((*map(board.name, seen), given.posterior(names), _("Best action"), best), tuple(rows))
    products = [(p, value) for (_states, p), value in zip(cases, values, strict=True)]
    yield equation(
        name,
        Over("Σ", names, beside([given.posterior(names), best])),
        plus(times([Numeral(p), decimal(value)]) for p, value in products),
        *result(sum((p * value for p, value in products), Fraction(0))),
    )


def _outcomes(board: Board, evidence: Evidence, name: Formula, value: Fraction) -> Steps:
    """With every decision made: each utility, averaged over the chance variables in its table."""
    observed, utilities = evidence.observed(), board.network.utilities
    if (
        sum(board.cells(_chance(board, utility, observed)) for utility in utilities)
        > limits.SOLUTION_ITEMS * 2
    ):
        yield equation(name, *result(value))
        return
    symbols: list[Formula] = []
    numbers: list[Formula] = []
    terms: list[Formula] = []
    for utility in utilities:
        scope, cells = utility.table.scope, utility.table.cells.fractions()
        chance = _chance(board, utility, observed)
        symbol = applied(Identifier(utility.name), [shortened(board.mention(scope, observed))])
        if not chance:
            symbols.append(symbol)
            numbers.append(Numeral(cells[board.domain(scope).index(observed)]))
            terms.append(numbers[-1])
            continue
        entries = board.solve(Posterior(chance, evidence)).table.items()
        weight = board.given(_bearing_on(board, chance, evidence), spelled_out=True).posterior(
            board.names(chance)
        )
        yield equation(weight, labelled((board.labels(chance, states), Numeral(p)) for states, p in entries))
        symbols.append(Over("Σ", board.names(chance), beside([weight, symbol])))
        for states, p in entries:
            worth = cells[board.domain(scope).index({**observed, **states})]
            numbers.append(times([Numeral(p), Numeral(worth)]))
            terms.append(decimal(p * worth))
    yield equation(name, plus(symbols), plus(numbers), plus(terms), *result(value))


def _bearing_on(board: Board, chance: Sequence[int], evidence: Evidence) -> Evidence:
    """The evidence without the decisions that neither these variables nor any observation depends on."""
    network = board.network
    others = [v for event in evidence.events for v in variables_of(event) if v not in network.decisions]
    others += [soft.variable for soft in evidence.likelihoods]
    idle = set(network.decisions) - ancestors(network.parents, [*chance, *others])
    kept = tuple(event for event in evidence.events if not idle.issuperset(variables_of(event)))
    return replace(evidence, events=kept)


def _symbol(board: Board, question: ExpectedUtility | ActionUtilities | MaxUtility) -> Formula:
    if isinstance(question, ExpectedUtility):
        return utility_symbol(board, question.evidence, board.has(question.decision, question.action))
    action = board.name(question.decision) if isinstance(question, ActionUtilities) else None
    return utility_symbol(board, question.evidence, action)


def _information_symbol(board: Board, question: InformationValue) -> Formula:
    return applied(
        "VPI", [board.names(question.variables)], board.given(question.evidence, spelled_out=True).pieces
    )


WORKINGS = {
    ExpectedUtility: Worked(expected_utility, _symbol),
    ActionUtilities: Worked(expected_utility, _symbol),
    BestAction: Worked(expected_utility),
    MaxUtility: Worked(max_utility, _symbol),
    InformationValue: Worked(information_value, _information_symbol),
}
