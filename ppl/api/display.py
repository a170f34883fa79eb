"""Models and results as HTML, for Jupyter."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from html import escape

from ppl.diagnostics import LimitError
from ppl.i18n import _
from ppl.model.answers import Answer, BestStates
from ppl.model.names import listing
from ppl.model.network import Network
from ppl.questions.query import Query
from ppl.render.pages import stylesheet
from ppl.render.pictures import network_svg
from ppl.render.results import answer_lines, table_rows

# A notebook shows a cell's value unasked, so it has to come at once and fit on a screen or two.
_DRAWN = 120
_ROWS = 200


def styled(body: str) -> str:
    return f'<style>{stylesheet()}</style><div class="ppl" style="padding:.4em .8em">{body}</div>'


def network_html(network: Network) -> str:
    """The picture or, for a large network, a table of its variables."""
    if len(network.variables) <= _DRAWN:
        with suppress(LimitError):
            return styled(f'<figure class="scroll" style="text-align:left">{network_svg(network)}</figure>')
    rows = [
        _row([name, listing(states), listing([network.variables[parent].name for parent in parents])])
        for (name, states), parents in zip(network.variables, network.parents, strict=True)
    ]
    return styled(_table([_row([_("Variable"), _("States"), _("Parents")], "th"), *rows]))


def result_html(query: Query, answer: Answer) -> str:
    heading = f'<span class="badge">{escape(query.label)}</span> <code>{escape(query.text)}</code>'
    if rows := table_rows(answer):
        first = 0 if rows[0][0] else 1  # without a column for titles, if there are none
        return styled(heading + _table([_row(row[:3][first:], extra=_bar(row[3])) for row in rows]))
    lines = answer_lines(answer)
    if isinstance(answer, BestStates):
        return styled(heading + _table([_row([line]) for line in lines]))
    return styled(f"{heading} = <strong>{escape(lines[0])}</strong>")


def _bar(share: float | None) -> str:
    if share is None:
        return ""
    style = f"width:{share * 10:.2f}em;height:.8em;background:var(--accent)"
    return f'<td style="width:11.5em"><div style="{style}"></div></td>'


def _row(cells: Iterable[str], tag: str = "td", extra: str = "") -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + extra + "</tr>"


def _table(rows: Sequence[str]) -> str:
    table = f'<div class="scroll"><table style="margin:0">{"".join(rows[:_ROWS])}</table></div>'
    if len(rows) <= _ROWS:
        return table
    rest = _("Rows not shown: {count}").format(count=len(rows) - _ROWS)
    return f'{table}<p class="muted">{escape(rest)}</p>'
