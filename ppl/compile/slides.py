"""Slide notation: tables stated a line at a time, and a total in place of a row."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import cast

from ppl import limits
from ppl.compile.declarations import declare_name
from ppl.compile.distributions import ZERO, Row, cells_of, completed, distribution, probability
from ppl.compile.draft import Draft
from ppl.compile.events import bare_variables
from ppl.compile.evidence import assignments
from ppl.compile.expansion import Step
from ppl.compile.report import AlreadyReported, first_at
from ppl.compile.rows import missing_rows, spell_row
from ppl.compile.scope import Scope, is_word, label_of, stem_of
from ppl.diagnostics import Diagnostic, ModelError, Span
from ppl.i18n import _
from ppl.model.factor import Factor
from ppl.model.names import listing
from ppl.model.notation import spell_name, spell_state
from ppl.model.table import Domain
from ppl.model.variable import TRUTH_WORDS, Variable
from ppl.syntax import tree

_TEST = Variable("Test", ("+", "-"))  # slides write P(+ | Ill), and never name what is + or -
# Aᶜ, A with a bar over it, NotA and tidak_a
_COMPLEMENT = r"(.+)[ᶜ\u0304\u0305]|(?i:not|non|tidak|bukan)(?:_|(?=[A-Z]))(.+)"


@dataclass(frozen=True, slots=True)
class Line:
    given: dict[int, int]
    chances: dict[int, Fraction]  # by state of the child
    span: Span


def declare_children(statement: tree.ProbabilityStatement, scope: Scope, draft: Draft) -> None:
    for item in statement.head.groups[0] if statement.head.groups else ():
        for node in item.operands if isinstance(item, tree.Logic) else [item]:
            _declare(node, scope, draft)


def _declare(node: tree.Expression, scope: Scope, draft: Draft) -> None:
    """A name left of the bar that nothing declares is a true-or-false variable."""
    named, state = _name_and_state(node)
    vocabulary = scope.vocabulary
    if state or not isinstance(named, tree.Name):
        return
    may_be_state = not any(isinstance(part, tree.Compare) for part in tree.walk(node))
    if is_word(named, *_TEST.states) and vocabulary.match(_TEST.name) is None:
        if not vocabulary.owners(named.text, exact=True):
            declare_name(_TEST, named, scope, draft)
            vocabulary.refresh_states()
        return
    for name in scope.names(named):
        if vocabulary.match(name) is not None or name in vocabulary.feature_names:
            continue
        # T, for a test, is a usual name on slides.
        if may_be_state and name.lower() not in TRUTH_WORDS and vocabulary.owners(name, exact=False):
            continue
        if vocabulary.incomplete or stem_of(name) in vocabulary.doubtful:
            vocabulary.doubtful.add(stem_of(name))
        else:
            declare_name(Variable(name), named, scope, draft)


def report_complements(implied: Iterable[int], draft: Draft) -> None:
    """A line for `Aᶜ` would make a variable with no tie to `A`, and so give wrong answers."""
    for index in implied:
        name = draft.variables[index].name
        found = re.fullmatch(_COMPLEMENT, unicodedata.normalize("NFD", name))
        if found and (base := draft.vocabulary.match(found[1] or found[2])) is not None:
            other = spell_name(draft.variables[base].name)
            message = _("{name} would be a variable of its own, with no tie to {other}")
            advice = _("write ¬{other} for its opposite; if it is another thing, declare it with var")
            message, advice = message.format(name=name, other=other), advice.format(other=other)
            draft.report.add(Diagnostic("complement", message, draft.declared[index], advice))
            draft.vocabulary.spoilt.add(index)


def report_undeclared(steps: Sequence[Step], draft: Draft) -> None:
    """One error, with the line to add, for each variable that the lines use and nothing gives."""
    vocabulary = draft.vocabulary
    used: dict[str, tuple[Span, dict[str, None]]] = {}  # its first place, and the states that it is given
    for statement, _scope in steps:
        for item in (item for group in statement.head.groups + statement.head.given for item in group):
            node, state = _name_and_state(item)
            if not isinstance(node, tree.Name) or node.subscript or vocabulary.match(node.text) is not None:
                continue
            if state or not vocabulary.owners(node.text, exact=False):
                states = used.setdefault(node.text, (node.span, {}))[1]
                states.update(dict.fromkeys([spell_state(state)] if state else []))
    for name, (span, states) in islice(used.items(), limits.ERRORS):
        if not vocabulary.is_new(name) or (not states and vocabulary.resembles_state(name)):
            continue
        if states:
            listed = ", ".join([*states, "…"][: max(len(states), 2)])
            advice = _("declare it: var {name}").format(name=f"{spell_name(name)} <{listed}>")
        else:
            advice = _("add {line}").format(line=f"P({spell_name(name)}) = …")
        message = _("there is no variable {name}").format(name=name)
        draft.report.add(Diagnostic("unknown-variable", message, span, advice))
        vocabulary.doubtful.update(map(stem_of, (name, *states)))


def _name_and_state(node: tree.Expression) -> tuple[tree.Expression, str | None]:
    """Of `X`, `¬X` or `X=a`. A truth word counts as no state."""
    while isinstance(node, tree.Unary):
        node = node.operand
    if not isinstance(node, tree.Compare):
        return node, None
    return node.left, None if is_word(node.right, *TRUTH_WORDS) else label_of(node.right) or "…"


def read_line(
    statement: tree.ProbabilityStatement, scope: Scope, lines: dict[int, list[Line | None]]
) -> None:
    head, value = statement.head, statement.value
    items = [item for group in head.groups for item in group]
    bare = bare_variables(items[0], scope) if len(items) == 1 else None
    whole_row = isinstance(value, tree.Vector) or is_word(value, "uniform")
    stated: Sequence[tuple[int, int | None]]
    if bare and (whole_row or scope.variables[bare[0]].true_state is None):
        stated = [(child, None) for child in bare]
    else:
        stated = assignments(items, scope)
    if len(stated) != 1 and not bare:
        advice = _("for several together, use a joint table, or write P(A) and P(B | A)")
        raise ModelError.of(
            "one-variable", _("a line like this gives the probability of one variable"), head.span, advice
        )
    for child, state in stated:
        own = lines.setdefault(child, [])
        own.append(None)  # stays if the line has an error
        given = dict(assignments([item for group in head.given for item in group], scope))
        if child in given:
            message = _("{name} can't be its own parent").format(name=scope.variables[child].name)
            raise ModelError.of("cycle", message, head.span)
        if state is None:
            chances = dict(enumerate(distribution(value, scope.variables[child], scope)))
        else:
            chances = {state: probability(value, scope)}
        own[-1] = Line(given, chances, statement.span)


def build(child: int, lines: Sequence[Line], scope: Scope, draft: Draft) -> list[Line]:
    """Make the child's table from its lines. Gives back those that are totals."""
    conditional = [line for line in lines if line.given]
    totals = [line for line in lines if not line.given]
    if not conditional and draft.parents.get(child):
        return totals
    own = conditional or totals
    draft.claim(child, own[0].span)
    parents = draft.parents[child] = tuple(own[0].given)
    draft.make_room((*parents, child), own[0].span)
    domain = Domain.of(parents, scope.variables)
    by_row: dict[int, list[Line]] = {}
    for line in own:
        if line.given.keys() != set(parents):
            raise _different_parents(child, own, line, draft)
        by_row.setdefault(domain.index(line.given), []).append(line)
    rows: list[Row | None] = [None] * domain.count

    def fill(position: int) -> None:
        rows[position] = _row(child, by_row[position], scope)

    filled = [draft.report.attempt(own[0].span, fill, position) for position, own in by_row.items()]
    if not all(filled):
        raise AlreadyReported
    if None in rows:
        variable = scope.variables[child]
        left = scope.spell(child, 0) if variable.true_state is None else spell_name(variable.name)
        needed = f"P({left} | {spell_row(rows.index(None), parents, scope)}) = …"
        draft.unfinished[child] = (rows, missing_rows(rows, parents, scope, own[0].span, needed))
    else:
        draft.tables[child] = Factor((*parents, child), cells_of(cast("list[Row]", rows)))
    return totals if conditional else []


def _different_parents(child: int, lines: Sequence[Line], odd: Line, draft: Draft) -> ModelError:
    causes = list(dict.fromkeys(parent for line in lines for parent in line.given))
    if len(causes) == len(lines) and all(len(line.given) == 1 for line in lines):
        # P(Free | Spam) and P(Free | Ham): most likely these are the cases of one thing.
        advice = _("if just one of them holds at a time, make them states: var Cause <{states}>")
        advice = advice.format(states=listing(draft.names(causes)))
    else:
        advice = _("line {line} has {names}")
        advice = advice.format(line=lines[0].span.line, names=listing(draft.names(lines[0].given)))
    message = _("every line for {name} needs the same variables right of the bar")
    return ModelError.of(
        "different-parents", message.format(name=draft.variables[child].name), odd.span, advice
    )


def stated_chances(child: int, lines: Sequence[Line], scope: Scope) -> dict[int, Fraction]:
    chances: dict[int, Fraction] = {}
    for line in lines:
        for state, chance in line.chances.items():
            if state in chances:
                first = next(earlier for earlier in lines if state in earlier.chances)
                message = _("this probability of {event} is stated twice").format(
                    event=scope.spell(child, state)
                )
                raise ModelError.of("overlapping-rows", message, line.span, first_at(first.span, line.span))
            chances[state] = chance
    return chances


def _row(child: int, lines: Sequence[Line], scope: Scope) -> Row:
    chances, states = stated_chances(child, lines, scope), scope.variables[child].states
    left_out = [state for state in range(len(states)) if state not in chances]
    if len(left_out) > 1:
        message = _("no probability is given here for {states}").format(
            states=listing([scope.spell(child, s) for s in left_out[:9]])
        )
        raise ModelError.of(
            "missing-state", message, lines[-1].span, _("only one state can be left out to take the rest")
        )

    def advice() -> str:
        text = _("lines {lines} state the same row; leave one out, and its state takes the rest")
        return text.format(lines=listing([str(line.span.line) for line in lines[:9]]))

    row = [chances.get(state, ZERO) for state in range(len(states))]
    return completed(row, left_out[0] if left_out else None, lines[-1].span, advice)
