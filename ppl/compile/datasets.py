"""`data`: columns of text, from the model's own lines or from a sheet."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from ppl.compile.report import Findings
from ppl.compile.scope import Scope
from ppl.diagnostics import Diagnostic, ModelError, Span
from ppl.i18n import _
from ppl.model.names import listing, match_name, suggestion
from ppl.model.notation import spell_name
from ppl.sheets.sheet import read_number, read_sheet
from ppl.syntax import tree

MISSING = ("", "?")


@dataclass(frozen=True, slots=True)
class Dataset:
    columns: dict[str, Sequence[str]]
    number: Callable[[str], Fraction | None]
    place: Callable[[str, int], tuple[Span, str]]  # of a column's cell: a span, and words that lead to it

    def column(self, typed: str, span: Span) -> str:
        if (name := match_name(typed, self.columns)) is None:
            advice = suggestion(typed, list(map(spell_name, self.columns))) or _(
                "its columns are {names}"
            ).format(names=listing(self.columns))
            raise ModelError.of(
                "unknown-column", _("the data has no column {name}").format(name=typed), span, advice
            )
        return name

    def refuse(self, column: str, cell: str, problem: Diagnostic) -> ModelError:
        """`problem`, placed at the first cell of the column that holds this text."""
        span, lead = self.place(column, self.columns[column].index(cell))
        return ModelError(replace(problem, message=lead + problem.message, span=span, file=None))


def dataset(statement: tree.Data, scope: Scope, files: dict[Path, None], report: Findings) -> Dataset:
    if statement.path is None:
        return _inline(statement)
    path, span = scope.files.locate(statement.path), statement.path.span
    files[path] = None
    sheet = scope.files.read(path, read_sheet)
    report.add(*sheet.diagnostics)

    def place(column: str, row: int) -> tuple[Span, str]:
        return span, _("row {row}, column {column}: ").format(row=sheet.rows[row].number, column=column)

    return Dataset(_columns(sheet.header, [row.cells for row in sheet.rows], span), sheet.number, place)


def _inline(statement: tree.Data) -> Dataset:
    head, *rows = statement.rows or [()]
    header = [cell.text.strip() for cell in head]
    problems = []
    for row in rows:
        if len(row) < len(header) or any(cell.text for cell in row[len(header) :]):
            message = _("this row has {count} cells, but the header has {size}").format(
                count=len(row), size=len(header)
            )
            advice = _("write ? for a missing value, and put a value that holds a comma in quotes")
            problems.append(
                Diagnostic("ragged-row", message, row[0].span._replace(end=row[-1].span.end), advice)
            )
    if problems:
        raise ModelError(*problems)
    cells = [[cell.text.strip() for cell in row[: len(header)]] for row in rows]
    return Dataset(
        _columns(header, cells, statement.name.span),
        lambda cell: read_number(cell, "," if "," in cell else "."),
        lambda column, row: (rows[row][header.index(column)].span, ""),
    )


def _columns(header: Sequence[str], rows: Sequence[Sequence[str]], span: Span) -> dict[str, Sequence[str]]:
    """A column with no heading, such as the row numbers that pandas writes, is left out."""
    if not rows:
        raise ModelError.of(
            "no-data",
            _("this data has no rows"),
            span,
            _("the first line names the columns; the rows follow"),
        )
    columns: dict[str, Sequence[str]] = {}
    for name, cells in zip(header, zip(*rows, strict=True), strict=True):
        if name in columns:
            raise ModelError.of(
                "duplicate-name", _("the data has two columns called {name}").format(name=name), span
            )
        if name:
            columns[name] = cells
    return columns
