"""Events as sets of cells: which entries of a joint table are added, above and below the line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ppl import limits
from ppl.explain.board import Board, EvidenceSymbols, States, Steps, plain_states
from ppl.explain.document import Cell, Tabular, equation, say
from ppl.explain.formula import Formula, Numeral, Ratio, Symbol, beside, count, plus, result, times
from ppl.explain.tables import entry, family_of, stated
from ppl.i18n import _
from ppl.model.events import And, Event, Evidence, conjuncts, holds, variables_of
from ppl.model.network import Definition, Joint
from ppl.questions.probability.question import Posterior

Entry = tuple[States, Fraction]

_SMALL = 8  # a table this short is shown whole, also the cells that are not added


@dataclass(frozen=True, slots=True)
class Cells:
    variables: Sequence[int]
    entries: Sequence[Entry]
    condition: And  # the part of the evidence that picks cells
    background: Evidence  # the part that the entries already take into account
    joint: Joint | None


def find_cells(board: Board, events: Sequence[Event], evidence: Evidence) -> Cells | None:
    """A table whose cells add up to each of the events, if that is the natural way and it is short."""
    network = board.network
    pieces = list(conjuncts(And(evidence.events)))
    mentioned = variables_of(And((*events, *pieces)))
    cells = None
    if not (evidence.interventions or evidence.likelihoods or network.potentials):
        for joint in network.joints:
            scope = joint.table.scope
            if set(mentioned) <= set(scope) and board.cells(scope) <= limits.SOLUTION_SEARCH:
                entries = list(zip(board.assignments(scope), joint.table.cells.fractions(), strict=True))
                cells = Cells(scope, entries, And(tuple(pieces)), Evidence(), joint)
    cells = cells or _computed(board, events, evidence, pieces)
    if cells is None or (len(cells.entries) <= (limits.SOLUTION_ROWS if cells.joint else _SMALL)):
        return cells
    # With nothing to divide by, only the cells of the events themselves are needed.
    divides = cells.condition.events or (cells.joint and cells.joint.counts)
    picks = [cells.condition] if divides else events
    kept = [(s, p) for s, p in cells.entries if p and any(holds(pick, board.variables, s) for pick in picks)]
    return replace(cells, entries=kept) if 0 < len(kept) <= limits.SOLUTION_ROWS else None


def _computed(
    board: Board, events: Sequence[Event], evidence: Evidence, pieces: Sequence[Event]
) -> Cells | None:
    def compound(event: Event) -> bool:
        return plain_states([event]) is None or any(_is_defined(board, v) for v in variables_of(event))

    picking = tuple(filter(compound, pieces))
    if not picking and not any(map(compound, events)):
        return None
    variables = list(variables_of(And((*events, *picking))))
    for variable in variables:
        if _is_defined(board, variable):
            variables += [parent for parent in board.network.parents[variable] if parent not in variables]
        if board.cells(variables) > limits.SOLUTION_SEARCH:
            return None
    if not variables:
        return None
    variables.sort()
    background = replace(evidence, events=tuple(piece for piece in pieces if not compound(piece)))
    entries = board.solve(Posterior(tuple(variables), background)).table.items()
    return Cells(variables, entries, And(picking), background, None)


def _is_defined(board: Board, variable: int) -> bool:
    return isinstance(board.network.tables[variable], Definition)


def is_chain(board: Board, cells: Cells) -> bool:
    """Whether each entry is just a product of the variables' own tables."""
    network = board.network
    return (
        not (cells.joint or network.potentials or cells.background != Evidence())
        and all(set(network.parents[variable]) <= set(cells.variables) for variable in cells.variables)
        and all(network.tables[variable] is not None for variable in cells.variables)
    )


def add_cells(board: Board, cells: Cells, events: Sequence[Event]) -> Steps:
    counts = bool(cells.joint and cells.joint.counts)
    background = board.given(cells.background, spelled_out=True).pieces
    seen = board.given(Evidence(cells.condition.events), spelled_out=True).seen
    given = EvidenceSymbols(seen, background, (), "N" if counts else "P")
    possible = [(states, p) for states, p in cells.entries if holds(cells.condition, board.variables, states)]
    added = [[(s, p) for s, p in possible if holds(event, board.variables, s)] for event in events]
    if counts:
        yield say(_("Count the cases: {n} adds up the cells of the table that fit."), n=Symbol("N"))
    else:
        yield say(_("Add up the cells of the joint table that fit."))
    yield from _table(board, cells, given, possible, added[0] if len(events) == 1 else None)
    whole = given.joint() if seen else Symbol("N")
    total = sum((p for _states, p in possible), Fraction(0))
    if seen or counts:
        yield equation(whole, _sum(possible, counts), _number(total, counts))
    for event, entries in zip(events, added, strict=True):
        name, part = board.event(event), sum((p for _states, p in entries), Fraction(0))
        if not (seen or counts):
            yield equation(given.posterior(name), _sum(entries, counts), *result(part))
            continue
        if len(entries) != 1:
            yield equation(given.joint(name), _sum(entries, counts), _number(part, counts))
        share = Ratio(_number(part, counts), _number(total, counts))
        yield equation(given.posterior(name), Ratio(given.joint(name), whole), share, *result(part / total))


def _number(value: Fraction, counts: bool) -> Numeral:
    return count(value) if counts else Numeral(value)


def _sum(entries: Sequence[Entry], counts: bool) -> Formula:
    values = [value for _states, value in entries]
    if len(values) > 3 and len(set(values)) == 1:
        return times([count(len(values)), _number(values[0], counts)])
    return plus(_number(value, counts) for value in values)


def _table(
    board: Board,
    cells: Cells,
    given: EvidenceSymbols,
    possible: Sequence[Entry],
    added: Sequence[Entry] | None,
) -> Steps:
    counts, variables = given.letter == "N", cells.variables
    chance = [variable for variable in variables if not _is_defined(board, variable)]
    chain = len(chance) > 1 and is_chain(board, cells)
    symbol = given.prior(board.names(chance if chain else variables))
    if chain:
        yield equation(symbol, beside(board.conditional(family_of(board, v), {}) for v in chance))
    shown = [pair for pair in cells.entries if pair[1] or len(chance) == len(variables)]
    ticks: list[tuple[Cell, Sequence[Entry]]] = []
    if len(possible) < len(cells.entries):
        ticks.append((given.seen[0], possible))
    if added is not None and len(added) < len(shown):
        ticks.append((_("Added"), added))
    rows = []
    for states, value in shown:
        cell: Cell = _number(value, counts)
        if chain:
            cell = equation(
                times(entry(board, v, states, stated(board, v, states)) for v in chance), Numeral(value)
            )
        marks = ("✓" if (states, value) in members else "" for _head, members in ticks)
        rows.append((*board.labels(variables, states), cell, *marks))
    head = (
        *map(board.name, variables),
        _("Count") if counts else symbol,
        *(name for name, _members in ticks),
    )
    yield Tabular(head, tuple(rows))
