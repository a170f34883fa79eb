"""`ppl handout`: question sheets and answer templates, with each student's own numbers."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ppl.cli import common
from ppl.i18n import N_, _, ngettext

if TYPE_CHECKING:
    from grader.variants.wording import Showing

givens_option = click.option(
    "--givens",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    help=N_("Print the model's tables. By default, only where the text leaves numbers out."),
)
seed_option = click.option("--seed", default="", help=N_("Any word. Another one draws other numbers."))


@common.command(N_("Write each student's question sheet and answer template."))
@click.argument("assignment", type=common.PATH)
@click.option("--roster", type=common.PATH, help=N_("A sheet of the students' ids and names."))
@click.option("--id-column", metavar="HEADER", help=N_("The column that holds the students' ids."))
@click.option("--out", type=common.PATH, help=N_("The folder for the sheets. By default, NAME-handout."))
@givens_option
@seed_option
@click.option(
    "--accept-edits", is_flag=True, help=N_("Accept edits that change keys since the last hand-out.")
)
def command(
    assignment: Path,
    roster: Path | None,
    id_column: str | None,
    out: Path | None,
    givens: Showing,
    seed: str,
    accept_edits: bool,
) -> None:
    from grader.variants.handout import hand_out

    out = out or Path(f"{assignment.stem}-handout")
    with common.progress(_("Writing sheets")) as progress:
        done = hand_out(
            assignment,
            out,
            roster=roster,
            id_column=id_column,
            showing=givens,
            seed=seed,
            accept_edits=accept_edits,
            progress=progress,
        )
    message = ngettext(
        "Wrote {count} question sheet and its answer template to {folder}.",
        "Wrote {count} question sheets and their answer templates to {folder}.",
        done.sheets,
    )
    common.echo(message.format(count=done.sheets, folder=out))
    if done.record:
        message = _("Numbers drawn for {new}, kept for {kept}. Grading needs their record: keep {file}.")
        common.echo(message.format(new=done.new, kept=done.sheets - done.new, file=done.record))
    common.finish(done.diagnostics)
