"""A total such as P(Alarm) beside a table: it supplies the last row, or must agree with the table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction

from ppl.compile.distributions import ONE, SLACK, ZERO, cells_of, shown
from ppl.compile.draft import Draft
from ppl.compile.report import AlreadyReported
from ppl.compile.scope import Scope
from ppl.compile.slides import Line, stated_chances
from ppl.diagnostics import Diagnostic, ModelError, Span
from ppl.i18n import _
from ppl.inference import DEFAULT
from ppl.inference.engine import distribution
from ppl.inference.lowering import condition
from ppl.model.events import NO_EVIDENCE
from ppl.model.factor import Factor, Ratios
from ppl.model.graph import ancestors, topological_order
from ppl.model.network import Network
from ppl.numerals import format_number


def apply_totals(totals: Mapping[int, Sequence[Line]], scope: Scope, draft: Draft) -> None:
    """Parents first, since a row that one total supplies may be needed by the next."""
    for child in topological_order(draft.all_parents()):
        if lines := totals.get(child):
            draft.report.attempt(lines[0].span, _apply, child, lines, scope, draft)


def _apply(child: int, lines: Sequence[Line], scope: Scope, draft: Draft) -> None:
    chances = stated_chances(child, lines, scope)
    if child in draft.unfinished:
        rows, parents = draft.unfinished[child][0], draft.parents[child]
        if len(parents) > 1 or rows.count(None) > 1 or len(scope.variables[child].states) != 2:
            return
        _derive(child, *next(iter(chances.items())), lines[0].span, scope, draft)
        if len(chances) == 1:
            return
    marginal = _marginal(child, lines[0].span, scope, draft)
    for line in lines:
        for state, chance in line.chances.items():
            if abs(chance - marginal[state]) > min(SLACK, marginal[state] / 1000):
                message = _("the table gives P({event}) = {value}, not {total}")
                message = message.format(
                    event=scope.spell(child, state), value=shown(marginal[state]), total=shown(chance)
                )
                advice = _(
                    "the table is complete without this line; to check a rounded total, use query … expect"
                )
                raise ModelError.of("wrong-total", message, line.span, advice)


def _derive(child: int, state: int, total: Fraction, span: Span, scope: Scope, draft: Draft) -> None:
    rows, _missing = draft.unfinished.pop(child)
    (parent,), gap = draft.parents[child], rows.index(None)
    weights = _marginal(parent, span, scope, draft)
    known = sum((weight * row[state] for weight, row in zip(weights, rows, strict=True) if row), ZERO)
    event, condition = scope.spell(child, state), scope.spell(parent, gap)
    if not weights[gap]:
        message = _("{condition} has probability 0, so the total says nothing about its row").format(
            condition=condition
        )
        raise ModelError.of(
            "impossible-total", message, span, _("add {line}").format(line=f"P({event} | {condition}) = …")
        )
    chance = (total - known) / weights[gap]
    if not 0 <= chance <= 1:
        message = _("no value of P({event} | {condition}) can give this total").format(
            event=event, condition=condition
        )
        advice = _("with the other rows as they are, the total lies between {low} and {high}")
        raise ModelError.of(
            "impossible-total",
            message,
            span,
            advice.format(low=shown(known), high=shown(known + weights[gap])),
        )
    derived = (ONE - chance, chance) if state else (chance, ONE - chance)
    draft.tables[child] = Factor((parent, child), cells_of(row or derived for row in rows))
    value = format_number(chance, 6)
    if Fraction(value) != chance and "/" in shown(chance):
        value += f" ({shown(chance)})"
    message = _("by total probability, P({event} | {condition}) = {value}")
    draft.report.add(
        Diagnostic(
            "derived-row",
            message.format(event=event, condition=condition, value=value),
            span,
            severity="note",
        )
    )


def _marginal(variable: int, span: Span, scope: Scope, draft: Draft) -> list[Fraction]:
    """In the part of the network above the variable; the rest may not be finished yet."""
    network = draft.network()
    scope.budget.spend(span, 32 * len(network.variables))
    above = ancestors(network.parents, [variable])
    factored = {member for potential in draft.potentials for member in potential.scope}
    if factored or not above.isdisjoint(draft.decisions):
        message = _("a total can't be used where decisions or factors bear on the variable")
        raise ModelError.of(
            "unusable-total", message, span, _("state the table in full, and leave this line out")
        )
    if lacking := above.difference(draft.tables):
        if bare := sorted(lacking.intersection(draft.without_numbers(), draft.arrows)):
            draft.report.add(draft.missing_table(bare, span))
        raise AlreadyReported
    parents = tuple(own if index in above else () for index, own in enumerate(network.parents))
    tables = tuple(
        table if index in above else Factor((index,), Ratios((1,) * size, size))
        for index, (table, size) in enumerate(
            zip(network.tables, (max(size, 1) for size in network.sizes), strict=True)
        )
    )
    variables = tuple(v if v.states else v._replace(states=("",)) for v in network.variables)
    return distribution(condition(Network(variables, parents, tables), NO_EVIDENCE), (variable,), DEFAULT)[0]
