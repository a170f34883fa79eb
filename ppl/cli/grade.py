"""`ppl grade`: from what a class handed in to grades, feedback and a report."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ppl.cli import common
from ppl.diagnostics import Diagnostic, Error
from ppl.i18n import N_, _

if TYPE_CHECKING:
    from grader.keys import Tolerance
    from grader.marks import Report


def _tolerance(_ctx: click.Context, _param: click.Parameter, text: str | None) -> Tolerance | None:
    from grader.assignment import parse_tolerance

    try:
        return None if text is None else parse_tolerance(text)
    except Error as error:
        first = error.diagnostics[0]
        raise click.BadParameter("; ".join(filter(None, (first.message, first.help)))) from None


tolerance_option = click.option(
    "--tolerance",
    metavar="RULE",
    callback=_tolerance,
    help=N_('For questions with none of their own: 0.001, "rel 1%", "decimals 3" or "sig 3".'),
)


@common.command(N_("Mark a class's submissions: a folder, a zip, a platform's download or one sheet."))
@click.argument("assignment", type=common.PATH)
@click.argument("submissions", type=common.PATH)
@click.option("--out", type=common.PATH, help=N_("Write grades, feedback and the report to this folder."))
@tolerance_option
@click.option("--roster", type=common.PATH, help=N_("A sheet of the students' ids and names."))
@click.option("--id-column", metavar="HEADER", help=N_("The column that holds the students' ids."))
@click.option("--overrides", type=common.PATH, help=N_("A sheet of your own decisions, such as review.csv."))
@click.option("--moodle-worksheet", type=common.PATH, help=N_("Fill in this offline grading worksheet."))
@click.option("--canvas-gradebook", type=common.PATH, help=N_("Fill in this gradebook export."))
@click.option("--canvas-column", metavar="HEADER", help=N_("The gradebook's column for this assignment."))
@click.option(
    "--solutions/--no-solutions",
    default=True,
    help=N_("Put keys and worked solutions in the feedback, or withhold them until the deadline."),
)
@common.json_option("students")
def command(
    assignment: Path,
    submissions: Path,
    out: Path | None,
    tolerance: Tolerance | None,
    roster: Path | None,
    id_column: str | None,
    overrides: Path | None,
    moodle_worksheet: Path | None,
    canvas_gradebook: Path | None,
    canvas_column: str | None,
    solutions: bool,
    as_json: bool,
) -> None:
    from grader.grading import grade
    from grader.platforms.canvas_gradebook import fill_gradebook
    from grader.platforms.moodle_worksheet import fill_worksheet
    from grader.reports import results_json, write_results

    class_lists = [path for path in (moodle_worksheet, canvas_gradebook) if path]
    if class_lists and not out:
        raise click.UsageError(_("add --out FOLDER: the filled-in copy is written there"))
    if canvas_column and not canvas_gradebook:
        raise click.UsageError(_("--canvas-column needs --canvas-gradebook"))
    if out and out.resolve() == submissions.resolve():
        raise click.UsageError(_("--out must not be the folder of submissions itself"))
    with common.progress(_("Marking")) as progress:
        report = grade(
            assignment,
            submissions,
            tolerance=tolerance,
            roster=roster,
            id_column=id_column,
            overrides=overrides,
            class_lists=class_lists,
            ignore=[out] if out else [],
            progress=progress,
        )
    filled: dict[str, tuple[bytes, list[Diagnostic]]] = {}
    if moodle_worksheet:
        filled["moodle-worksheet.csv"] = fill_worksheet(report, moodle_worksheet, solutions)
    if canvas_gradebook:
        filled["canvas-gradebook.csv"] = fill_gradebook(report, canvas_gradebook, canvas_column)
    remarks = (remark for _content, remarks in filled.values() for remark in remarks)
    report = replace(report, diagnostics=(*report.diagnostics, *remarks))
    diagnostics = list(report.diagnostics)
    if out:
        extra = {name: content for name, (content, _remarks) in filled.items()}
        with common.progress(_("Writing results")) as progress:
            diagnostics += write_results(
                report, out, solutions, extra, lambda done, total: progress(done / max(total, 1))
            )
    if not as_json:
        from grader.reports.terminal import print_class

        print_class(report)
        common.echo(f"\n{_next_step(report, out)}")
    common.finish(diagnostics, results_json(report) if as_json else None)


def _next_step(report: Report, out: Path | None) -> str:
    if out is None:
        return _("No file was written. Add --out FOLDER for grades.csv, feedback and the report.")
    lines = [_("The results are in {folder}; begin with report.html.").format(folder=out)]
    if any(mark.status == "review" for student in report.students for mark in student.marks):
        lines.append(_("Fill in the points in a copy of review.xlsx, and grade again with --overrides COPY."))
    return "\n".join(lines)
