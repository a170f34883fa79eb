"""Questions that the arrows answer: separation, blankets, parameters, the scope of a factor."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, pairwise

from ppl import limits
from ppl.explain.board import Board, Steps
from ppl.explain.document import Bullets, Cell, Tabular, Text, equation, say
from ppl.explain.formula import (
    ONE,
    Formula,
    Identifier,
    Indexed,
    Over,
    Phrase,
    Power,
    Sign,
    Symbol,
    applied,
    beside,
    count,
    minus,
    plus,
    shortened,
    times,
)
from ppl.explain.tables import family_of
from ppl.i18n import _
from ppl.model.answers import Scalar, Truth, VariableSet
from ppl.model.features import Gaussian
from ppl.model.graph import active_path, ancestors, undirected_neighbours
from ppl.questions.conclusion import Worked
from ppl.questions.structure.algorithm import elimination_scopes, free_parameters
from ppl.questions.structure.question import Blanket, EliminationScope, Parameters, Separated

_MOST_PATHS = 8


def separation(board: Board, question: Separated, _answer: Truth) -> Steps:
    left, right, given = question.left, question.right, question.given
    yield say(
        _(
            "A path is blocked by an observed variable in a chain (→ X →) or a fork (← X →), and by a "
            "collider (→ X ←) if neither it nor any of its descendants is observed."
        )
    )
    if path := active_path(board.network, left, right, given):
        if len(path) == 1:
            yield say(_("{variable} stands on both sides."), variable=board.name(path[0]))
            return
        yield say(_("This path is active: {path}"), path=_drawn(board, path))
        if 2 < len(path) <= limits.SOLUTION_ITEMS:
            yield Bullets(tuple(reason for _blocks, reason in _junctions(board, path, given)))
        return
    paths = list(islice(_paths(board, left, right), _MOST_PATHS + 1))
    if not paths:
        yield say(_("No path joins {left} and {right}."), left=board.names(left), right=board.names(right))
        return
    rows = []
    for found in filter(None, paths[:_MOST_PATHS]):
        reasons = [reason for blocks, reason in _junctions(board, found, given) if blocks]
        rows.append((_drawn(board, found), reasons[0] if reasons else _("One of its ends is observed.")))
    if rows:
        yield Tabular((_("Path"), _("What blocks it")), tuple(rows))
    if len(paths) > _MOST_PATHS or not paths[-1]:
        yield say(
            _("There are too many paths to list. A search of the whole graph finds none that is active.")
        )


def _paths(board: Board, left: Collection[int], right: Collection[int]) -> Iterator[list[int]]:
    """Paths that visit no variable twice, the shortest first. An empty one ends a search that gave up."""
    network, neighbours = board.network, undirected_neighbours(board.network)
    queue = [[start] for start in left]
    for path in queue:
        if (end := path[-1]) in right:
            yield path
        elif len(queue) > limits.SOLUTION_SEARCH:
            yield []
            return
        else:
            onward = {*network.parents[end], *network.children[end], *neighbours.get(end, ())}
            queue += [[*path, step] for step in sorted(onward.difference(path, left))]


def _arrow(board: Board, start: int, end: int) -> str:
    parents = board.network.parents
    return "→" if start in parents[end] else "←" if end in parents[start] else "−"


def _drawn(board: Board, path: Sequence[int]) -> Formula:
    if len(path) > limits.SOLUTION_ITEMS:
        return board.names(path)
    parts: list[Formula] = [board.name(path[0])]
    for start, end in pairwise(path):
        parts += [Sign(_arrow(board, start, end), spaced=True), board.name(end)]
    return Phrase(tuple(parts))


def _junctions(board: Board, path: Sequence[int], given: Collection[int]) -> Iterator[tuple[bool, Text]]:
    """For each inner variable of the path: whether it blocks, and why."""
    for before, middle, after in zip(path, path[1:], path[2:], strict=False):
        shape = _arrow(board, before, middle) + _arrow(board, middle, after)
        name, seen = board.name(middle), middle in given
        if shape == "→←":
            yield _collider(board, middle, given)
        elif shape == "←→" and seen:
            yield True, say(_("{variable} is a fork, and is observed."), variable=name)
        elif shape == "←→":
            yield False, say(_("{variable} is a fork, and is not observed."), variable=name)
        elif seen:
            yield True, say(_("{variable} is in a chain, and is observed."), variable=name)
        else:
            yield False, say(_("{variable} is in a chain, and is not observed."), variable=name)


def _collider(board: Board, variable: int, given: Collection[int]) -> tuple[bool, Text]:
    name, below = board.name(variable), ancestors(board.network.children, [variable])
    if variable in given:
        return False, say(_("{variable} is a collider, and is observed."), variable=name)
    if seen := below.intersection(given):
        sentence = _("{variable} is a collider, and its descendant {descendant} is observed.")
        return False, say(sentence, variable=name, descendant=board.name(min(seen)))
    if not below.isdisjoint(undirected_neighbours(board.network)):
        sentence = _("{variable} is a collider, and an undirected factor at or below it acts as evidence.")
        return False, say(sentence, variable=name)
    return True, say(
        _("{variable} is a collider, and neither it nor a descendant is observed."), variable=name
    )


def blanket(board: Board, question: Blanket, _answer: VariableSet) -> Steps:
    network, variable = board.network, question.variable
    yield say(
        _("Given its Markov blanket, {variable} is independent of every other variable. The blanket holds:"),
        variable=board.name(variable),
    )
    children = network.children[variable]
    others = {parent for child in children for parent in network.parents[child]} - {variable}
    groups: list[tuple[str, Collection[int]]] = [
        (_("its parents: {variables}"), network.parents[variable]),
        (_("its children: {variables}"), children),
        (_("its children's other parents: {variables}"), others),
    ]
    if network.potentials:
        neighbours = undirected_neighbours(network).get(variable, ())
        groups.append((_("those that share a factor with it: {variables}"), neighbours))
    items = [
        say(item, variables=board.names(sorted(group)) if group else _("none")) for item, group in groups
    ]
    if features := [Identifier(feature.name) for feature in network.features if feature.parent == variable]:
        items.append(say(_("its measured and word features: {features}"), features=shortened(features)))
    yield Bullets(tuple(items))


def parameters(board: Board, question: Parameters, answer: Scalar) -> Steps:
    network, total = board.network, count(answer.value)
    chance = [v for v in range(len(network.variables)) if v not in network.decisions]
    if question.joint:
        yield say(
            _(
                "The full joint table has an entry for each combination of states. "
                "The entries add up to 1, so the last one is not free."
            )
        )
        yield equation(minus(_combinations(board, chance), ONE), total)
        return
    yield say(
        _(
            "A table has a row for each combination of the parents' states. "
            "A row adds up to 1, so it has one free number fewer than the variable has states."
        )
    )
    groups, tables = defaultdict(list), free_parameters(network)
    for variable in chance:
        shape = tables[network.variables[variable].name]
        groups[(*shape, variable if len(chance) <= limits.SOLUTION_ITEMS else 0)].append(variable)
    if len(groups) + len(network.features) > limits.SOLUTION_ROWS:
        return
    rows: list[tuple[Cell, ...]] = []
    counts = []
    for (combinations, each, _variable), members in groups.items():
        size = each + 1
        alike = [count(len(members))] if len(members) > 1 else []
        counts.append(count(len(members) * combinations * each))
        free = times([*alike, count(combinations), minus(count(size), ONE)])
        label = board.names(members) if alike else board.conditional(family_of(board, members[0]), {})
        rows.append((label, count(combinations), count(size), equation(free, counts[-1])))
    for feature in network.features:
        classes, each = tables[feature.name]
        counts.append(count(classes * each))
        kind = _("mean, variance") if isinstance(feature, Gaussian) else count(each + 1)
        free = times([count(classes), count(each)])
        rows.append((Identifier(feature.name), count(classes), kind, equation(free, counts[-1])))
    if rows:
        yield Tabular((_("Table"), _("Rows"), _("States"), _("Free parameters")), tuple(rows))
    yield equation(plus(counts), total)


def _combinations(board: Board, variables: Sequence[int]) -> Formula:
    sizes = sorted(Counter(board.network.sizes[variable] for variable in variables).items())
    return times(Power(count(size), count(n)) if n > 1 else count(size) for size, n in sizes)


def scope(board: Board, question: EliminationScope, _answer: VariableSet) -> Steps:
    network = board.network
    yield say(
        _(
            "To eliminate a variable, multiply every factor that mentions it and sum it out. "
            "The new factor has all their other variables, except those that are observed."
        )
    )
    if question.observed:
        yield say(_("Observed: {variables}."), variables=board.names(question.observed))
    if len(question.order) > limits.SOLUTION_ITEMS:
        return
    factors = [(board.conditional(family, {}), set(family)) for family in _families(board)]
    factors += [(applied("φ", [board.names(f.scope)]), set(f.scope)) for f in network.potentials]
    scopes = elimination_scopes(network, question.order, question.observed)
    for step, (variable, kept) in enumerate(zip(question.order, map(sorted, scopes), strict=True), 1):
        joined = [symbol for symbol, mentioned in factors if variable in mentioned]
        made = applied(Indexed("f", step), [board.names(kept)]) if kept else Indexed("f", step)
        product = beside(joined) if len(joined) <= limits.SOLUTION_ITEMS else shortened(joined)
        yield equation(made, Over("Σ", board.name(variable), product))
        factors = [factor for factor in factors if variable not in factor[1]] + [(made, set(kept))]


def _families(board: Board) -> Iterator[tuple[int, ...]]:
    network = board.network
    weighted = undirected_neighbours(network)
    for variable, table in enumerate(network.tables):
        if variable not in network.decisions and (table is not None or variable not in weighted):
            yield family_of(board, variable)


def _verdict(board: Board, question: Separated, holds: bool) -> Text:
    if not question.given:
        yes, no = (
            _("Yes, {left} and {right} are d-separated."),
            _("No, {left} and {right} are not d-separated."),
        )
    else:
        yes = _("Yes, {left} and {right} are d-separated given {given}.")
        no = _("No, {left} and {right} are not d-separated given {given}.")
    left, right, given = map(board.names, (question.left, question.right, question.given))
    return say(yes if holds else no, left=left, right=right, given=given)


def _count_symbol(_board: Board, question: Parameters) -> Formula:
    return applied("parameters", [Symbol("joint")] if question.joint else [])


WORKINGS = {
    Separated: Worked(separation, verdict=_verdict),
    Blanket: Worked(blanket),
    Parameters: Worked(parameters, _count_symbol, is_bare=True),
    EliminationScope: Worked(scope),
}
