"""`ppl predict`: a posterior for each row of a sheet."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ppl.analysis import analyse_file
from ppl.api.naming import EMPTY, Names, second_column, state_of
from ppl.cli import common, inputs
from ppl.diagnostics import Diagnostic, QueryError
from ppl.files import write_file
from ppl.formats import TableOrder
from ppl.i18n import N_, _, ngettext
from ppl.inference import Options
from ppl.model.events import Evidence
from ppl.model.features import Gaussian
from ppl.model.names import listing, match_name
from ppl.model.variable import Variable
from ppl.numerals import format_number
from ppl.sheets.cells import inert
from ppl.sheets.sheet import Sheet, parse_sheet, read_sheet

if TYPE_CHECKING:
    from ppl.api.predict import Floats

_TIE = 1e-12
_NEAR_NAME = 0.8


@common.command(N_("Give a posterior and the best state for each row of a sheet, as CSV."))
@click.argument("file", type=common.PATH)
@click.argument("rows", type=common.PATH)
@click.option("--target", required=True, metavar="VARIABLE", help=N_("The variable to predict."))
@click.option("--ignore", multiple=True, metavar="COLUMN", help=N_("Do not use this column as evidence."))
@click.option("--out", type=common.PATH, metavar="FILE.csv", help=N_("Write a file that Excel can open."))
@click.option("--digits", type=inputs.DIGITS, metavar="N", help=N_("Round to this many decimals."))
@inputs.memory_option
@inputs.order_option
def command(
    file: Path,
    rows: Path,
    target: str,
    ignore: tuple[str, ...],
    out: Path | None,
    digits: int | None,
    max_memory: int,
    table_order: TableOrder | None,
) -> None:
    from ppl.api.predict import predict

    if out and out.suffix.lower() != ".csv":
        raise click.BadParameter(_("the name must end in .csv"), param_hint="--out")
    program = analyse_file(file, order=table_order).program()
    inputs.keep_apart(out, file, rows, *program.files)
    sheet = parse_sheet(inputs.read_stdin(), inputs.STDIN_NAME) if rows == inputs.STDIN else read_sheet(rows)
    common.show_diagnostics([*program.diagnostics, *sheet.diagnostics])
    if program.observed != Evidence():
        message = _("`observe` is for the model's queries; here only the sheet's columns are evidence")
        common.show_diagnostics([Diagnostic("observe-unused", message, severity="warning", file=str(file))])
    names = Names(program.network)
    variable = program.network.variables[names.target(target)]
    try:
        columns = _model_columns(sheet, names, variable, ignore)
        with common.progress(_("Predicting")) as report:
            posteriors = predict(
                names,
                variable.name,
                columns,
                Options(max_memory=max_memory, progress=report),
                lambda row: _("row {number}").format(number=sheet.rows[row].number),
            )
    except QueryError as error:
        raise type(error)(*(replace(d, file=sheet.name) for d in error.diagnostics)) from None
    best = _best_states(posteriors, variable)
    # A file for Excel keeps the dialect that Excel chose; standard output is the same for everyone.
    delimiter = ";" if out and sheet.delimiter == ";" else ","
    table = _csv(sheet, variable, posteriors, best, digits, delimiter)
    if out:
        write_file(out, "\ufeff" + table)
    else:
        common.echo(table.removesuffix("\n"))
    for line in _confusion(variable, columns.get(variable.name, []), best):
        common.echo(line, err=True)


def _model_columns(
    sheet: Sheet, names: Names, target: Variable, ignore: Sequence[str]
) -> dict[str, list[object]]:
    """The columns that the model knows. Any other is passed through, unless it looks like a slip."""
    skipped = {match_name(name, sheet.header) for name in ignore}
    if None in skipped:
        message = _("--ignore names a column that is not in this sheet")
        advice = _("its columns are {names}").format(names=listing(sheet.header))
        raise QueryError.of("unknown-column", message, help=advice)
    columns: dict[str, list[object]] = {}
    unknown = []
    for place, heading in enumerate(sheet.header):
        if heading in skipped or not heading:
            continue
        if (found := names.lookup(heading)) is None:
            unknown.append(heading)
            continue
        if (name := names.name_of(found)) in columns:
            raise second_column(name)
        cells = [row.cells[place] for row in sheet.rows]
        columns[name] = [_number(sheet, cell) if isinstance(found, Gaussian) else cell for cell in cells]
    absent = {name.casefold(): name for name in [*names.known, *names.features] if name not in columns}
    for heading in unknown:
        if near := get_close_matches(heading.casefold(), absent, 1, _NEAR_NAME):
            message = _("the model has no variable {column}, but it has {name}")
            advice = _("correct the heading or, if it is something else, pass --ignore with it")
            message = message.format(column=heading, name=absent[near[0]])
            raise QueryError.of("unknown-column", message, help=advice)
    if not columns.keys() - {target.name}:
        message = _("no column of this sheet is evidence for {target}").format(target=target.name)
        advice = _("head the columns with the model's variables: {names}")
        raise QueryError.of("no-columns", message, help=advice.format(names=listing(absent.values())))
    if unknown:
        message = _("these columns are not in the model, and are only copied: {names}").format(
            names=listing(unknown)
        )
        common.show_diagnostics([Diagnostic("other-columns", message, severity="note", file=sheet.name)])
    return columns


def _number(sheet: Sheet, cell: str) -> object:
    """Read with the sheet's decimal mark. What is no number stays, for `predict` to name its row."""
    number = sheet.number(cell)
    return cell if number is None or abs(number) > 1e300 else float(number)


def _best_states(posteriors: Floats, variable: Variable) -> list[str]:
    leading = posteriors >= posteriors.max(axis=1, keepdims=True) - _TIE
    if count := int((leading.sum(axis=1) > 1).sum()):
        message = ngettext(
            "in {count} row several states are equally probable; the first is given as the best",
            "in {count} rows several states are equally probable; the first is given as the best",
            count,
        )
        common.show_diagnostics([Diagnostic("ties", message.format(count=count), severity="note")])
    return [variable.states[state] for state in leading.argmax(axis=1).tolist()]


def _csv(
    sheet: Sheet, variable: Variable, posteriors: Floats, best: list[str], digits: int | None, delimiter: str
) -> str:
    @cache
    def number(chance: float) -> str:
        text = f"{chance:.15g}" if digits is None else format_number(chance, digits)
        return text.replace(".", ",") if delimiter == ";" else text

    as_text = cache(_as_text)
    page = io.StringIO()
    writer = csv.writer(page, delimiter=delimiter, lineterminator="\n")
    headings = [f"P({variable.name}={state})" for state in variable.states]
    writer.writerow([*map(as_text, [*sheet.header, *headings]), "best"])
    for row, chances, state in zip(sheet.rows, posteriors.tolist(), best, strict=True):
        writer.writerow([*map(as_text, row.cells), *map(number, chances), as_text(state)])
    return page.getvalue()


def _as_text(cell: str) -> str:
    """Never a formula. Plain words and numbers, and the states + and -, stay as they are."""
    if re.fullmatch(r"[\w ?]*|[+-]?[0-9.,]*", cell):
        return cell

    return inert(cell)


def _confusion(variable: Variable, labels: Sequence[object], best: Sequence[str]) -> Iterator[str]:
    """A row for each actual state and a column for each predicted one. Rows with no label are left out."""
    counts: Counter[tuple[str, str]] = Counter()
    for (label, predicted), count in Counter(zip(labels, best, strict=False)).items():
        try:
            if (state := state_of(label, variable)) != EMPTY:
                counts[variable.states[state], predicted] += count
        except QueryError:  # a class that the model has never seen, and so always gets wrong
            counts[str(label), predicted] += count
    if not counts:
        return
    actual = dict.fromkeys([*variable.states, *(label for label, _predicted in counts)])
    table = [[_("actual \\ predicted"), *variable.states]]
    table += [[label, *(str(counts[label, state]) for state in variable.states)] for label in actual]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for label, *cells in table:
        yield "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
    right, total = sum(counts[state, state] for state in variable.states), counts.total()
    percent = format_number(100 * right / total, 1)
    yield _("accuracy: {right} of {total} ({percent}%)").format(right=right, total=total, percent=percent)
