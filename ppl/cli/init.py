"""`ppl init`: write a starter."""

from __future__ import annotations

import os
from pathlib import Path

import click

from ppl import starters
from ppl.cli import common
from ppl.diagnostics import FileError
from ppl.files import write_file
from ppl.i18n import N_, _


@common.command(N_("Write a starter model or assignment that runs as it is.\n\nBy default, the radar model."))
@click.argument(
    "template", type=click.Choice(starters.NAMES, case_sensitive=False), default="radar", metavar="[TEMPLATE]"
)
@click.option(
    "--out", type=common.PATH, metavar="FILE", help=N_("Where to write it. By default, TEMPLATE.ppl.")
)
@click.option("--list", "listing", is_flag=True, help=N_("Describe the templates, and write nothing."))
def command(template: str, out: Path | None, listing: bool) -> None:
    if listing:
        width = max(map(len, starters.NAMES))
        for name, description in starters.DESCRIPTIONS.items():
            common.echo(f"{name:{width}}  {_(description)}")
        return
    usual = f"{template}.ppl"
    path = Path(usual) if out is None else out / usual if out.is_dir() else out
    if os.path.lexists(path):
        message = _("this file is already there, and was left as it is")
        raise FileError.of("exists", message, help=_("choose another name with --out"), file=str(path))
    # The comments show commands, which should work as they stand.
    write_file(path, starters.text(template).replace(usual, _as_typed(path.name)))
    common.echo(_("Wrote {file}. Now type: ppl run {typed}").format(file=path, typed=_as_typed(str(path))))


def _as_typed(name: str) -> str:
    return f'"{name}"' if " " in name else name
