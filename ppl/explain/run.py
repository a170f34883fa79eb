"""One run of the engine: its factors in symbols and numbers, and what to say before the arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ppl import limits
from ppl.explain.board import Board, States, Steps
from ppl.explain.document import Bullets, Text, say
from ppl.explain.features import feature_likelihoods, feature_symbol
from ppl.explain.formula import Formula, Numeral, Symbol, applied, count, shortened
from ppl.explain.tables import entry, family_of, sources
from ppl.i18n import _
from ppl.inference.trace import work_out
from ppl.inference.working import Input, Working
from ppl.model.events import Evidence, Likelihood
from ppl.model.graph import topological_order

_FEW_TERMS = 16  # a teacher writes a sum this short out in full, and eliminates for a longer one


@dataclass(frozen=True, slots=True)
class ShownFactor:
    """A factor that the run began with."""

    number: int  # among the run's factors
    given: Input
    child: int | None  # whose table it is
    soft: Likelihood | None


@dataclass(frozen=True, slots=True)
class Run:
    board: Board
    evidence: Evidence
    working: Working
    pieces: tuple[ShownFactor, ...]  # parents before children

    @property
    def readable(self) -> bool:
        return bool(self.pieces and self.working.eliminations)

    @property
    def hidden(self) -> list[int]:
        return sorted(set(self.working.order).difference(self.working.targets))

    def weight(self, states: States) -> Fraction:
        """Of these states of the targets, together with the evidence."""
        return self.working.eliminations[-1].result.at(states)

    def symbol(self, piece: ShownFactor, states: States) -> Formula:
        board, known = self.board, {**self.working.observed, **states}
        if piece.child is not None:
            return board.conditional(
                [*(v for v in piece.given.family if v != piece.child), piece.child], known
            )
        arguments = shortened(board.mention(piece.given.family, known))
        if piece.soft and piece.soft.feature:
            return feature_symbol(board, piece.soft, arguments)
        return applied({"potential": "φ", "event": "I"}.get(piece.given.origin, "L"), [arguments])

    def number(self, piece: ShownFactor, states: States) -> Formula:
        value = piece.given.table.at(states)
        if piece.child is None:
            return Numeral(value)
        return entry(self.board, piece.child, {**self.working.observed, **states}, value)


def start(board: Board, targets: Sequence[int], evidence: Evidence, *, maximise: bool = False) -> Run:
    """Run the engine as the options say; if they leave it open, by enumeration where that is short."""
    network, options = board.network, board.options
    working = work_out(network, targets, evidence, options, maximise)
    if not set(options.order).isdisjoint(working.barren):  # whoever orders it expects to see it summed out
        working = work_out(network, targets, evidence, replace(options, prune=False), maximise)
    run = _run(board, evidence, working)
    if run.readable and run.hidden and not (maximise or options.method or options.order):
        terms = run.board.cells([*targets, *run.hidden])
        if terms <= (limits.SOLUTION_ROWS if len(run.hidden) == 1 else _FEW_TERMS):
            working = work_out(network, targets, evidence, replace(options, method="enumeration"))
            return _run(board, evidence, working)
    return run


def _run(board: Board, evidence: Evidence, working: Working) -> Run:
    board = replace(board, variables=working.variables)
    likelihoods = iter(evidence.likelihoods)
    pieces = [
        ShownFactor(
            number, given, _child(board, given), next(likelihoods) if given.origin == "likelihood" else None
        )
        for number, given in enumerate(working.inputs)
    ]
    if pieces:
        rank: dict[int | None, int] = {v: i for i, v in enumerate(topological_order(board.network.parents))}
        pieces.sort(key=lambda piece: rank.get(piece.child, len(rank)))
    return Run(board, evidence, working, tuple(pieces))


def _child(board: Board, given: Input) -> int | None:
    if given.origin != "table":
        return None
    sizes = board.network.sizes
    # The engine leaves a variable of one state out of every family, even its own.
    if 1 in sizes and all(cell == 1 for cell in given.table.cells):
        for variable, size in enumerate(sizes):
            if size == 1 and given.family == tuple(v for v in family_of(board, variable) if sizes[v] > 1):
                return variable
    return given.family[-1] if given.family else None


def preface(run: Run, wanted: Sequence[States]) -> Steps:
    """What drops out and why, what unusual factors mean, and where derived entries come from."""
    board, working = run.board, run.working
    for variable, state in run.evidence.interventions[: limits.SOLUTION_ITEMS]:
        yield say(
            _("{setting} sets {variable} from outside, so its own table is left out of the product."),
            setting=applied("do", [board.has(variable, state)]),
            variable=board.name(variable),
        )
    if len(working.barren) == 1:
        yield say(
            _("{variable} drops out: nothing asked or observed depends on it, so its table sums to 1."),
            variable=board.names(working.barren),
        )
    elif working.barren:
        yield say(
            _("{variables} drop out: nothing asked or observed depends on them, so their tables sum to 1."),
            variables=board.names(working.barren),
        )
    yield from _legend(run)
    network, used = board.network, []
    for piece in run.pieces:
        child = piece.child
        if child is not None and child < len(network.variables) and _is_whole(board, piece, child):
            free = [v for v in piece.given.table.scope if v not in working.targets]
            if board.cells(free) <= limits.SOLUTION_ROWS:
                known = [{**working.observed, **states} for states in wanted]
                used += [(child, {**states, **rest}) for states in known for rest in board.assignments(free)]
    yield from sources(board, used)
    yield from features_of(run, wanted)


def features_of(run: Run, wanted: Sequence[States]) -> Steps:
    """The likelihood of each observed feature in the `wanted` classes."""
    board, working, network = run.board, run.working, run.board.network
    for variable in dict.fromkeys(soft.variable for soft in run.evidence.likelihoods):
        classes = {{**working.observed, **states}.get(variable, -1) for states in wanted}
        every = range(network.sizes[variable])
        own = [soft for soft in run.evidence.likelihoods if soft.variable == variable]
        yield from feature_likelihoods(board, own, every if -1 in classes else sorted(classes))


def _is_whole(board: Board, piece: ShownFactor, child: int) -> bool:
    """The factor is the child's own table, not a link of a chain."""
    return set(piece.given.family) == set(family_of(board, child))


def _legend(run: Run) -> Steps:
    origins = {piece.given.origin for piece in run.pieces if not (piece.soft and piece.soft.feature)}
    if "potential" in origins:
        yield say(
            _("The factors {phi} are weights, not probabilities, and so is their product {w}."),
            phi=Symbol("φ"),
            w=Symbol("w"),
        )
    if "event" in origins:
        yield say(_("The factor {i} is 1 where the event holds and 0 elsewhere."), i=Symbol("I"))
    if "likelihood" in origins:
        yield say(_("Soft evidence adds a factor {l}, which gives each state its weight."), l=Symbol("L"))
    if run.readable and (helpers := range(len(run.board.network.variables), len(run.working.variables))):
        sentence = _("A long formula is taken a step at a time; {variables} hold the partial results.")
        yield say(sentence, variables=run.board.names(helpers))


def outline(run: Run) -> Steps:
    """In place of working that is too long to read."""
    board, working = run.board, run.working
    yield say(_("The full working is too long to read. In outline:"))
    items = [
        say(
            _("Variables in the model: {all}. Fixed to one state: {observed}. Left out: {dropped}."),
            all=count(len(board.network.variables)),
            observed=count(len(working.observed)),
            dropped=count(len(working.barren)),
        )
    ]
    if working.order and working.method == "enumeration":
        sentence = _("Enumeration goes through every combination of {variables}.")
        items.append(say(sentence, variables=board.names(working.order)))
    elif working.order:
        sentence = _("Variables eliminated one at a time: {count}, in the order {order}.")
        items.append(say(sentence, count=count(len(working.order)), order=board.names(working.order)))
    if working.largest:
        items.append(largest_factor(run))
    items.append(say(_("Multiplications in all: about {count}."), count=count(working.cost)))
    yield Bullets(tuple(items))


def largest_factor(run: Run) -> Text:
    return say(
        _("The largest factor is over {variables}, and has {cells} entries."),
        variables=run.board.names(run.working.largest),
        cells=count(run.board.cells(run.working.largest)),
    )
