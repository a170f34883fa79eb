"""Bayes' rule for one hypothesis variable: total probability and a division, or a table with α."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from ppl import limits
from ppl.explain.board import Board, EvidenceSymbols, States, Steps, event_of
from ppl.explain.document import Cell, Tabular, equation, heading, say
from ppl.explain.formula import (
    ALPHA,
    ONE,
    Formula,
    Numeral,
    Ratio,
    beside,
    count,
    decimal,
    plus,
    result,
    times,
)
from ppl.explain.run import Run, ShownFactor, features_of
from ppl.explain.tables import entry, sources, stated
from ppl.i18n import _
from ppl.numerals import round_half_up
from ppl.questions.probability.question import Score

_CROWDS = [10**power for power in range(2, 10)]
_WHOLE_CROWD = 10**6  # up to this many cases, prefer a number that makes every count whole


@dataclass(frozen=True, slots=True)
class Hypothesis:
    states: States
    prior: Fraction
    likelihood: Fraction

    @property
    def product(self) -> Fraction:
        return self.prior * self.likelihood


def split(run: Run) -> tuple[ShownFactor, list[ShownFactor]] | None:
    """The prior and the likelihoods, if the run has one target and every other factor is evidence for it."""
    targets = run.working.targets
    if len(targets) != 1 or run.hidden or not 1 < len(run.pieces) <= limits.SOLUTION_ITEMS:
        return None
    prior, *others = run.pieces
    fits = all(
        p.given.table.scope == targets and p.given.origin in ("table", "likelihood") for p in run.pieces
    )
    short = run.board.cells(targets) <= limits.SOLUTION_ITEMS
    return (prior, others) if fits and short and prior.child == targets[0] else None


def bayes(
    run: Run,
    prior: ShownFactor,
    others: Sequence[ShownFactor],
    given: EvidenceSymbols,
    wanted: Sequence[States],
) -> Steps:
    board, (target,) = run.board, run.working.targets
    hypotheses = [
        Hypothesis(
            states,
            prior.given.table.at(states),
            math.prod((piece.given.table.at(states) for piece in others), start=Fraction(1)),
        )
        for states in board.assignments([target])
    ]
    learned = any(
        piece.child in board.network.counts or (piece.soft and piece.soft.feature) for piece in others
    )
    tabular = learned or len(hypotheses) > 2
    yield from _rule(given, board.name(target) if tabular else board.assigned(_focus(board, wanted)))
    if len(others) > 1 or (run.evidence.likelihoods and not learned):
        yield from _likelihoods(run, others, given, hypotheses)
    if tabular:
        yield say(_("Multiply each prior by its likelihood, then scale the products to add up to 1."))
        priors = [run.number(prior, hypothesis.states) for hypothesis in hypotheses]
        yield from hypothesis_table(board, hypotheses, priors, given.joint(), wanted)
    else:
        yield from _two_hypotheses(board, hypotheses, given, wanted)
    if not (learned or run.evidence.likelihoods or board.nested):
        yield from _frequencies(board, hypotheses, given, wanted)


def fits_in_brief(run: Run) -> bool:
    """One root cause with nothing hidden, but numbers so many or so small that the run kept no tables."""
    network, (target, *others) = run.board.network, run.working.targets
    return (
        not (run.readable or others or run.hidden or network.parents[target] or network.potentials)
        and network.sizes[target] <= limits.SOLUTION_ITEMS
    )


def in_brief(run: Run, given: EvidenceSymbols, wanted: Sequence[States]) -> Steps:
    board, (target,) = run.board, run.working.targets
    name, hypotheses = board.name(target), []
    for states in board.assignments([target]):
        if prior := stated(board, target, states):
            product = board.value(Score(event_of(states), run.evidence))
            hypotheses.append(Hypothesis(states, prior, product / prior))
    yield from sources(board, [(target, h.states) for h in hypotheses])
    yield from features_of(run, [h.states for h in hypotheses])
    yield from _rule(given, name)
    yield say(_("By the chain rule, the likelihood given {variable} is a product."), variable=name)
    yield say(_("Multiply each prior by its likelihood, then scale the products to add up to 1."))
    priors = [entry(board, target, h.states, h.prior) for h in hypotheses]
    yield from hypothesis_table(board, hypotheses, priors, given.joint(), wanted)


def _rule(given: EvidenceSymbols, hypothesis: Formula) -> Steps:
    numerator = beside([given.likelihood(hypothesis), given.prior(hypothesis)])
    yield say(_("By Bayes' rule:"))
    yield equation(given.posterior(hypothesis), Ratio(numerator, given.joint()))


def _focus(board: Board, wanted: Sequence[States]) -> States:
    """The state that was asked about; of a whole distribution, the true one."""
    (variable,) = wanted[0]
    return wanted[0] if len(wanted) == 1 else {variable: board.variables[variable].true_state or 0}


def _likelihoods(
    run: Run, others: Sequence[ShownFactor], given: EvidenceSymbols, hypotheses: Sequence[Hypothesis]
) -> Steps:
    board, (target,) = run.board, run.working.targets
    if len(others) > 1:
        if all(piece.given.family == (target, piece.child) or piece.soft for piece in others):
            sentence = _("The observations are conditionally independent given {variable}, so they multiply.")
        else:
            sentence = _("By the chain rule, the likelihood given {variable} is a product.")
        yield say(sentence, variable=board.name(target))
    yield equation(given.likelihood(board.name(target)), beside(run.symbol(piece, {}) for piece in others))
    for own in hypotheses:
        numbers = times(run.number(piece, own.states) for piece in others)
        yield equation(given.likelihood(board.assigned(own.states)), numbers, Numeral(own.likelihood))


def _two_hypotheses(
    board: Board, hypotheses: Sequence[Hypothesis], given: EvidenceSymbols, wanted: Sequence[States]
) -> Steps:
    ordered = sorted(hypotheses, key=lambda hypothesis: hypothesis.states != _focus(board, wanted))
    names = [board.assigned(hypothesis.states) for hypothesis in ordered]
    total = sum((hypothesis.product for hypothesis in ordered), Fraction(0))
    yield say(_("The denominator is the total probability of the evidence:"))
    yield equation(
        given.joint(),
        plus(beside([given.likelihood(name), given.prior(name)]) for name in names),
        plus(times([Numeral(h.likelihood), Numeral(h.prior)]) for h in ordered),
        plus(Numeral(h.product) for h in ordered),
        Numeral(total),
    )
    yield say(_("Then divide:"))
    for name, h in zip(names, ordered, strict=True):
        if h.states in wanted:
            share = Ratio(Numeral(h.product), Numeral(total))
            yield equation(given.posterior(name), share, *result(h.product / total))


def hypothesis_table(
    board: Board,
    hypotheses: Sequence[Hypothesis],
    priors: Sequence[Formula],
    total_symbol: Formula,
    wanted: Sequence[States],
) -> Steps:
    variables = list(hypotheses[0].states)
    total = sum((hypothesis.product for hypothesis in hypotheses), Fraction(0))
    rows = tuple(
        (
            *board.labels(variables, h.states),
            prior,
            Numeral(h.likelihood),
            Numeral(h.product),
            Numeral(h.product / total, "result"),
        )
        for h, prior in zip(hypotheses, priors, strict=True)
    )
    head: tuple[Cell, ...] = (
        *map(board.name, variables),
        _("Prior"),
        _("Likelihood"),
        _("Product"),
        _("Posterior"),
    )
    foot: tuple[Cell, ...] = (_("Total"), *[""] * (len(variables) + 1), Numeral(total), ONE)
    yield Tabular(head, rows, foot, _marked(hypotheses, wanted))
    products = plus(Numeral(hypothesis.product) for hypothesis in hypotheses)
    yield equation(total_symbol, products, Numeral(total))
    if not board.nested:
        yield say(_("Each posterior is its product times the normalising constant {alpha}:"), alpha=ALPHA)
        yield equation(ALPHA, Ratio(ONE, total_symbol), Ratio(ONE, Numeral(total)), decimal(1 / total))


def _marked(hypotheses: Sequence[Hypothesis], wanted: Sequence[States]) -> frozenset[int]:
    asked = frozenset(place for place, hypothesis in enumerate(hypotheses) if hypothesis.states in wanted)
    return asked if len(asked) < len(hypotheses) else frozenset()


def _frequencies(
    board: Board, hypotheses: Sequence[Hypothesis], given: EvidenceSymbols, wanted: Sequence[States]
) -> Steps:
    shares = [share for h in hypotheses for share in (h.prior, h.product) if share]
    whole = [
        n for n in _CROWDS if n <= _WHOLE_CROWD and all((n * share).denominator == 1 for share in shares)
    ]
    crowd = next(iter(whole + [n for n in _CROWDS if n * min(shares) >= 100]), None)
    if crowd is None:
        return
    cases = [(round_half_up(crowd * h.prior, 0), round_half_up(crowd * h.product, 0)) for h in hypotheses]
    (variable,), (seen,) = hypotheses[0].states, given.seen
    yield heading(_("The same in natural frequencies"))
    if whole:
        yield say(_("Of {crowd} cases, expect:"), crowd=count(crowd))
    else:
        yield say(_("Of {crowd} cases, expect roughly:"), crowd=count(crowd))
    everyone, matching = (sum(column, Fraction(0)) for column in zip(*cases, strict=True))
    yield Tabular(
        (board.name(variable), _("Cases"), say(_("Of these, with {evidence}"), evidence=seen)),
        tuple(
            (*board.labels([variable], h.states), *map(count, c))
            for h, c in zip(hypotheses, cases, strict=True)
        ),
        (_("Total"), count(everyone), count(matching)),
    )
    focus = _focus(board, wanted)
    yield say(
        _("So of the {matching} cases with {evidence}, {some} have {hypothesis}."),
        matching=count(matching),
        evidence=seen,
        some=count(cases[focus[variable]][1]),
        hypothesis=board.assigned(focus),
    )
