"""`ppl export`: an assignment in the form that a platform marks by itself."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ppl import limits
from ppl.cli import common
from ppl.cli.grade import tolerance_option
from ppl.cli.handout import givens_option, seed_option
from ppl.diagnostics import Diagnostic
from ppl.files import write_file
from ppl.i18n import N_, _

if TYPE_CHECKING:
    from grader.keys import Tolerance
    from grader.variants.wording import Showing


class _Group(common.Command, click.Group):
    command_class = common.Command


@click.group("export", cls=_Group, help=N_("Write a Moodle question bank or a Gradescope autograder."))
def command() -> None:
    pass


@command.command(help=N_("Write a question bank in Moodle XML, with variants and feedback on mistakes."))
@click.argument("assignment", type=common.PATH)
@click.option("--out", type=common.PATH, help=N_("The file to write. By default, NAME-moodle.xml."))
@click.option(
    "--variants",
    "-n",
    type=click.IntRange(1, limits.EXPORTED_VARIANTS),
    default=20,
    show_default=True,
    help=N_("How many sets of numbers to draw."),
)
@click.option(
    "--per-problem", is_flag=True, help=N_("Make each problem one Moodle question, with its parts.")
)
@tolerance_option
@givens_option
@seed_option
def moodle(
    assignment: Path,
    out: Path | None,
    variants: int,
    per_problem: bool,
    tolerance: Tolerance | None,
    givens: Showing,
    seed: str,
) -> None:
    from grader.assignment import load_assignment
    from grader.platforms.moodle_bank import question_bank

    path = _destination(out, f"{assignment.stem}-moodle.xml")
    loaded = load_assignment(assignment, tolerance=tolerance)
    content, remarks = question_bank(loaded, variants, per_problem=per_problem, showing=givens, seed=seed)
    _write(path, content, [*loaded.diagnostics, *remarks])


@command.command(help=N_("Write an autograder zip for Gradescope."))
@click.argument("assignment", type=common.PATH)
@click.option("--out", type=common.PATH, help=N_("The file to write. By default, NAME-gradescope.zip."))
@click.option("--show-marks", is_flag=True, help=N_("Show marks at once, not only after the deadline."))
@tolerance_option
def gradescope(assignment: Path, out: Path | None, show_marks: bool, tolerance: Tolerance | None) -> None:
    from grader.assignment import load_assignment
    from grader.platforms.gradescope.bundle import autograder_zip

    path = _destination(out, f"{assignment.stem}-gradescope.zip")
    loaded = load_assignment(assignment, tolerance=tolerance)
    content, remarks = autograder_zip(loaded, show_marks)
    _write(path, content, [*loaded.diagnostics, *remarks])


def _destination(out: Path | None, name: str) -> Path:
    """Only a file of the right kind is replaced, so a slip of the hand can't destroy the assignment."""
    suffix = Path(name).suffix
    if out is None or out.is_dir() or not out.suffix:
        return (out or Path()) / name
    if out.suffix.lower() != suffix:
        raise click.UsageError(
            _("--out must be a folder, or a file that ends in {suffix}").format(suffix=suffix)
        )
    return out


def _write(path: Path, content: bytes, diagnostics: list[Diagnostic]) -> None:
    write_file(path, content)
    common.echo(_("Wrote {file}.").format(file=path))
    common.finish(diagnostics)
