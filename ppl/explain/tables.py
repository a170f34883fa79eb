"""Where a table's entries come from: as stated, from counts, or from a noisy-OR."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from ppl import limits
from ppl.explain.board import Board, States, Steps, plain_states
from ppl.explain.document import Tabular, equation, say
from ppl.explain.formula import (
    ONE,
    Formula,
    Numeral,
    Ratio,
    beside,
    count,
    minus,
    plus,
    result,
    shortened,
    times,
)
from ppl.i18n import _
from ppl.inference import full_table
from ppl.model.events import Evidence
from ppl.model.graph import ancestors
from ppl.model.network import NoisyOr


def family_of(board: Board, variable: int) -> tuple[int, ...]:
    return (*board.network.parents[variable], variable)


def entry(board: Board, variable: int, states: States, value: Fraction) -> Formula:
    """An entry of the variable's table; if that was learned, as the unreduced fraction of its counts."""
    if variable not in board.network.counts:
        return Numeral(value)
    seen, total, k = _counted(board, variable, states)
    return Ratio(count(seen + k), count(total + k * board.network.sizes[variable]))


def _counted(board: Board, variable: int, states: States) -> tuple[int, int, Fraction]:
    learned = board.network.counts[variable]
    counts, smoothing = learned.counts, learned.smoothing
    place = board.domain(family_of(board, variable)).index(states)
    start = place - states[variable]
    return counts[place], sum(counts[start : start + board.network.sizes[variable]]), smoothing


def smoothed(seen: int, total: int, k: Fraction, states: int) -> list[Formula]:
    """The sides of `(count + k) / (total + k × states)`."""
    short = Ratio(count(seen + k), count(total + k * states))
    if not k:
        return [short]
    added = times([Numeral(k), count(states)])
    return [Ratio(plus([count(seen), Numeral(k)]), plus([count(total), added])), short]


def sources(board: Board, used: Iterable[tuple[int, States]]) -> Steps:
    """Work out those `used` entries (a variable, its family's states) that the model does not state."""
    network = board.network
    entries = {
        (variable, board.domain(family_of(board, variable)).index(states)): states
        for variable, states in used
        if variable in network.counts or isinstance(network.tables[variable], NoisyOr)
    }
    if len(entries) > limits.SOLUTION_ROWS:
        return
    ordered = [(variable, entries[variable, place]) for variable, place in sorted(entries)]
    if learned := [pair for pair in ordered if pair[0] in network.counts]:
        yield from _counts(board, learned)
    if gates := [pair for pair in ordered if pair[0] not in network.counts]:
        yield say(
            _(
                "In a noisy-OR the effect stays away only if every cause that is present fails, and so does "
                "the leak if there is one. Each fails with 1 minus its strength."
            )
        )
        for variable, states in gates[: limits.SOLUTION_ITEMS]:
            sides, value = _noisy_or(board, variable, states)
            yield equation(board.conditional(family_of(board, variable), states), *sides, Numeral(value))


def _counts(board: Board, entries: Sequence[tuple[int, States]]) -> Steps:
    rows = []
    for variable, states in entries:
        seen, total, k = _counted(board, variable, states)
        estimate = equation(*smoothed(seen, total, k, board.network.sizes[variable]))
        rows.append((board.conditional(family_of(board, variable), states), estimate))
    if smoothings := {board.network.counts[variable].smoothing for variable, _states in entries} - {0}:
        yield say(
            _(
                "The probabilities are counted from the data. Laplace smoothing adds k = {k} to each count, "
                "and so k times the number of states to the total."
            ),
            k=shortened(map(Numeral, sorted(smoothings))),
        )
    else:
        yield say(_("The probabilities are counted from the data."))
    yield Tabular((_("Probability"), _("From the counts")), tuple(rows))


def _noisy_or(board: Board, variable: int, states: States) -> tuple[list[Formula], Fraction]:
    gate = board.network.tables[variable]
    assert isinstance(gate, NoisyOr)
    causes = zip(board.network.parents[variable], gate.strengths, strict=True)
    strengths = [p for cause, p in causes if states[cause] == board.variables[cause].true_state]
    strengths += [gate.leak] if gate.leak else []
    absent = Fraction(1)
    for strength in strengths:
        absent *= 1 - strength
    sides = [times(minus(ONE, Numeral(p)) for p in strengths), times(Numeral(1 - p) for p in strengths)]
    if states[variable] != board.variables[variable].true_state:
        return sides, absent
    return [minus(ONE, side) for side in sides], 1 - absent


def stated(board: Board, variable: int, states: States) -> Fraction:
    """The entry of the variable's own table."""
    if isinstance(board.network.tables[variable], NoisyOr):
        return _noisy_or(board, variable, states)[1]
    table = full_table(board.network, variable)
    scope, cells = table.scope, table.cells
    ratios = cells.ratios()
    numerators, denominator = ratios.numerators, ratios.denominator
    return Fraction(numerators[board.domain(scope).index(states)], denominator)


def can_read_off(board: Board, targets: Sequence[int], evidence: Evidence) -> bool:
    """Whether the targets' parents are all known, and nothing below the targets is."""
    network, observed = board.network, evidence.observed()
    if network.potentials or evidence.likelihoods or plain_states(evidence.events) is None:
        return False
    known = {*targets, *observed}
    return (
        ancestors(network.parents, observed).isdisjoint(targets)
        and all(network.tables[v] is not None and known.issuperset(network.parents[v]) for v in targets)
        and all(_is_short(board, variable) for variable in targets)
    )


def _is_short(board: Board, variable: int) -> bool:
    if isinstance(board.network.tables[variable], NoisyOr):
        return len(board.network.parents[variable]) <= limits.SOLUTION_ITEMS
    return board.cells(family_of(board, variable)) <= limits.SOLUTION_SEARCH


def read_off(board: Board, wanted: Sequence[tuple[States, Fraction]], evidence: Evidence) -> Steps:
    """The probability of each `wanted` assignment, as an entry of one table or a product of entries."""
    given, observed = board.given(evidence, spelled_out=True), evidence.observed()
    targets, tables = sorted(wanted[0][0]), board.network.tables
    if len(targets) > 1:
        yield say(_("By the chain rule, multiply each variable's probability given its parents."))
    elif not isinstance(tables[targets[0]], NoisyOr):
        yield say(_("This is in the table of {variable}."), variable=board.name(targets[0]))
    if spare := set(observed).difference(*(board.network.parents[v] for v in targets)):
        if any(board.network.parents[v] for v in targets):
            sentence = _("Once the parents are known, the evidence about {variables} changes nothing.")
        else:
            sentence = _("No path from {variables} is active, so that evidence changes nothing.")
        yield say(sentence, variables=board.names(sorted(spare)))
    yield from sources(board, [(v, {**observed, **states}) for states, _value in wanted for v in targets])
    for states, value in wanted:
        known = {**observed, **states}
        symbols = beside(board.conditional(family_of(board, v), known) for v in targets)
        numbers = times(entry(board, v, known, stated(board, v, known)) for v in targets)
        asked = [given.posterior(board.assigned(states))] if len(targets) > 1 or spare else []
        if asked or (targets[0] not in board.network.counts and not isinstance(tables[targets[0]], NoisyOr)):
            yield equation(*asked, symbols, numbers, *result(value))
