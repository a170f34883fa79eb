"""Probabilities and distributions: choose the form that a teacher would."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from ppl import limits
from ppl.explain import elimination, enumeration
from ppl.explain.board import Board, EvidenceSymbols, States, Steps, event_of, plain_states
from ppl.explain.document import Block, Tabular, equation, heading, length, say
from ppl.explain.enumeration import Symbolise
from ppl.explain.formula import Formula, Numeral, Ratio, Symbol, plus, result, shortened
from ppl.explain.run import Run, features_of, outline, preface, start
from ppl.explain.tables import can_read_off, read_off
from ppl.i18n import _
from ppl.model.answers import Scalar, Tables
from ppl.model.events import And, Event, Evidence
from ppl.model.graph import active_path
from ppl.questions.probability import bayes
from ppl.questions.probability.cells import Cells, add_cells, find_cells, is_chain
from ppl.questions.probability.question import Posterior, Probability, Score

_FEW_CELLS = 8
_FEW_DIVISIONS = 4  # more make a table
_CHEAP = 10**7  # multiplications that may be spent again, for numbers that a run has not kept


def derive(run: Run, wanted: Sequence[States], symbol: Symbolise) -> Steps:
    """How the run got the weight of each `wanted` state of its targets."""
    if not shows_numbers(run, wanted) and not (run.readable and _eliminates(run)):
        densities = [] if run.working.order else list(features_of(run, wanted))
        yield from [*densities, say(_("Multiply the factors."))] if densities else outline(run)
        return
    yield from preface(run, wanted if shows_numbers(run, wanted) else ())
    if not run.working.order:
        yield from enumeration.products(run, wanted, symbol)
    elif _eliminates(run):
        yield from elimination.eliminations(run, symbol)
    else:
        yield from enumeration.sums(run, wanted, symbol)


def _eliminates(run: Run) -> bool:
    maximises = any(step.maximise for step in run.working.eliminations)
    by_steps = run.working.method == "elimination" or maximises
    return bool(run.working.order) and by_steps and elimination.can_eliminate(run)


def shows_numbers(run: Run, wanted: Sequence[States]) -> bool:
    if not run.readable or len(wanted) > limits.SOLUTION_ROWS:
        return False
    if not run.working.order:
        return enumeration.can_multiply(run, wanted)
    if _eliminates(run):
        return elimination.is_short(run)
    return run.working.method == "enumeration" and enumeration.can_sum(run)


def posterior(board: Board, question: Posterior, answer: Tables) -> Steps:
    evidence, observed = question.evidence, question.evidence.observed()
    targets = tuple(variable for variable in question.variables if variable not in observed)
    if known := {v: observed[v] for v in question.variables if v in observed}:
        yield say(_("The evidence itself says {states}."), states=board.assigned(known))
    if targets and board.cells(targets) > limits.SOLUTION_ROWS:
        yield from outline(start(board, targets, evidence))
    elif targets:
        answer = board.solve(Posterior(targets, evidence)) if known else answer
        entries = answer.table.items()
        yield from _shortcut(board, entries, evidence) or _without_idle(board, entries, evidence)


def on_the_way(board: Board, question: Posterior) -> list[Block]:
    """The working for a distribution that a solution only needs; nothing if it would crowd out the rest."""
    if len(board.network.variables) > limits.SOLUTION_ITEMS:
        return []
    blocks = list(posterior(replace(board, nested=True), question, board.solve(question)))
    return blocks if length(blocks) <= limits.SOLUTION_LINES // 3 else []


def probability(board: Board, question: Probability, answer: Scalar) -> Steps:
    event, evidence, observed = question.event, question.evidence, question.evidence.observed()
    states = plain_states([event])
    if not states:
        yield from _by_cells(board, [event], evidence) or _ratio(board, event, evidence, answer.value)
        return
    if known := {variable: observed[variable] for variable in states if variable in observed}:
        yield say(_("The evidence itself says {states}."), states=board.assigned(known))
        if known == states or any(states[variable] != state for variable, state in known.items()):
            return
        states = {variable: state for variable, state in states.items() if variable not in known}
    entries = [(states, answer.value)]
    given = board.given(evidence)
    if steps := _shortcut(board, entries, evidence):
        yield from steps
    elif len(states) == 1 and _normalises(board, given) and board.cells(states) <= limits.SOLUTION_ROWS:
        yield from _without_idle(board, entries, evidence)
    else:
        yield from _ratio(board, event_of(states), evidence, answer.value)


def _normalises(board: Board, given: EvidenceSymbols) -> bool:
    return bool(given.seen or board.network.potentials)


def _shortcut(board: Board, entries: Sequence[tuple[States, Fraction]], evidence: Evidence) -> Steps | None:
    """Where the answer is only looked up, or added up from a table."""
    targets = list(entries[0][0])
    if not board.method_is_free or max(len(entries), len(targets)) > limits.SOLUTION_ITEMS:
        return None
    steps = _by_cells(board, [event_of(states) for states, _value in entries], evidence)
    if not steps and (evidence != Evidence() or len(targets) == 1) and can_read_off(board, targets, evidence):
        return read_off(board, entries, evidence)
    return steps


def _by_cells(board: Board, events: Sequence[Event], evidence: Evidence) -> Steps | None:
    cells = find_cells(board, events, evidence) if board.method_is_free else None
    return _with_table(board, cells, events) if cells else None


def _with_table(board: Board, cells: Cells, events: Sequence[Event]) -> Steps:
    """A short table that the model does not state is worked out before its cells are added."""
    free = tuple(variable for variable in cells.variables if variable not in cells.background.observed())
    if free and not cells.joint and not is_chain(board, cells) and board.cells(free) <= _FEW_CELLS:
        entries = board.solve(Posterior(free, cells.background)).table.items()
        yield from _by_engine(replace(board, nested=True), entries, cells.background)
    yield from add_cells(board, cells, events)


def _without_idle(board: Board, entries: Sequence[tuple[States, Fraction]], evidence: Evidence) -> Steps:
    """First set aside the observations that the others d-separate from the targets."""
    network, targets, observed = board.network, tuple(entries[0][0]), plain_states(evidence.events) or {}
    if (
        board.method_is_free
        and evidence == Evidence(evidence.events)
        and len(observed) <= limits.SOLUTION_ITEMS
    ):
        kept = {
            variable: state
            for variable, state in observed.items()
            if variable in network.decisions
            or active_path(network, targets, (variable,), tuple(observed.keys() - {variable}))
        }
        if idle := sorted(observed.keys() - kept):
            name = board.assigned(entries[0][0]) if len(entries) == 1 else board.names(targets)
            sentence = _("No path from {variables} is active, so that evidence changes nothing.")
            yield say(sentence, variables=board.names(idle))
            both = evidence, Evidence.of(kept)
            yield equation(*(board.given(own, spelled_out=True).posterior(name) for own in both))
            evidence = both[1]
    yield from _by_engine(board, entries, evidence)


def _by_engine(board: Board, entries: Sequence[tuple[States, Fraction]], evidence: Evidence) -> Steps:
    """Every state of the targets with the evidence; then, if there is any, normalise."""
    targets, wanted = list(entries[0][0]), [states for states, _value in entries]
    run, given = start(board, targets, evidence), board.given(evidence)
    every: list[States] = list(board.assignments(targets))
    yield from given.legend
    if run.readable and given.seen and not board.options.method and (parts := bayes.split(run)):
        yield from preface(run, every)
        yield from bayes.bayes(run, *parts, given, wanted)
        return
    if given.seen and bayes.fits_in_brief(run):
        yield from bayes.in_brief(run, given, wanted)
        return

    def joint(states: States) -> Formula:
        return given.joint(shortened(board.mention(targets, states)))

    whole = given.joint() if given.seen else Symbol("Z")
    if _normalises(board, given):
        yield say(
            _("Work out the numerator for each state of {variables}, then normalise."),
            variables=board.names(targets),
        )
        yield equation(given.posterior(board.names(targets)), Ratio(joint({}), whole))
    yield from derive(run, every if _normalises(board, given) else wanted, joint)
    if not _normalises(board, given):
        return
    if run.readable:
        weights = list(map(run.weight, every))
    elif run.working.cost * len(every) <= _CHEAP and not board.network.potentials:
        weights = [board.value(Score(event_of(states), evidence)) for states in every]
    else:
        return
    total = sum(weights, Fraction(0))
    yield heading(_("Normalise"))
    labels = [board.labels(targets, states) for states in every]
    if not shows_numbers(run, every):
        rows = tuple((*label, Numeral(weight)) for label, weight in zip(labels, weights, strict=True))
        yield Tabular((*map(board.name, targets), joint({})), rows)
    yield equation(whole, plus(map(Numeral, weights)), Numeral(total))
    divisions = [(Ratio(Numeral(weight), Numeral(total)), *result(weight / total)) for weight in weights]
    if len(wanted) > _FEW_DIVISIONS:
        shares = tuple((*label, equation(*sides)) for label, sides in zip(labels, divisions, strict=True))
        yield Tabular((*map(board.name, targets), given.posterior(board.names(targets))), shares)
        return
    for states in wanted:
        yield equation(given.posterior(board.assigned(states)), *divisions[every.index(states)])


def _ratio(board: Board, event: Event, evidence: Evidence, value: Fraction) -> Steps:
    """P(event, evidence) / P(evidence), each by a run of its own."""
    given, name = board.given(evidence), board.event(event)
    yield from given.legend
    if not _normalises(board, given):
        yield from total_weight(board, evidence.given(event), given.joint(name))
        return
    whole = given.joint() if given.seen else Symbol("Z")
    yield say(_("By the definition of conditional probability:"))
    yield equation(given.posterior(name), Ratio(given.joint(name), whole))
    yield from _divide(
        board, (evidence.given(event), given.joint(name)), (evidence, whole), given.posterior(name), value
    )


def _divide(
    board: Board,
    above: tuple[Evidence, Formula],
    below: tuple[Evidence, Formula],
    name: Formula,
    value: Fraction,
) -> Steps:
    weights = []
    for title, (evidence, symbol) in ((_("The numerator"), above), (_("The denominator"), below)):
        yield heading(title)
        run = start(board, (), evidence)
        yield from _total(run, symbol)
        weights += [Numeral(run.weight({}))] if run.readable else []
    if len(weights) == 2:
        yield say(_("Then divide:"))
        yield equation(name, Ratio(*weights), *result(value))


def total_weight(board: Board, evidence: Evidence, symbol: Formula) -> Steps:
    return _total(start(board, (), evidence), symbol)


def _total(run: Run, symbol: Formula) -> Steps:
    yield from derive(run, [{}], lambda _states: symbol)
    if run.readable and not shows_numbers(run, [{}]):
        yield equation(symbol, Numeral(run.weight({})))


def score(board: Board, question: Score, answer: Scalar) -> Steps:
    given, name = board.given(question.evidence), board.event(question.event)
    both = question.evidence.given(question.event)
    yield from given.legend
    normalised = (replace(given, letter="P") if board.network.potentials else given).joint(name)
    yield say(_("The score is the value before normalising, {joint}."), joint=normalised)
    if board.network.potentials:
        nothing = Evidence((), both.interventions), Symbol("Z")
        yield from _divide(board, (both, given.joint(name)), nothing, normalised, answer.value)
    elif board.network.joints and both == Evidence(both.events):
        steps = _by_cells(board, [And(both.events)], Evidence())
        yield from steps or total_weight(board, both, given.joint(name))
    else:
        yield from total_weight(board, both, given.joint(name))
