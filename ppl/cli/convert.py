"""`ppl convert`: a model from one format to another."""

from __future__ import annotations

from pathlib import Path

import click

from ppl.cli import common, inputs
from ppl.diagnostics import Diagnostic
from ppl.formats import TableOrder, write_network
from ppl.i18n import N_, _
from ppl.model.events import Evidence


@common.command(N_("Convert a model between .ppl, .bif, .xmlbif, .net, .xdsl and .uai."))
@click.argument("source", metavar="IN", type=common.PATH)
@click.argument("target", metavar="OUT", type=common.PATH)
@inputs.order_option
def command(source: Path, target: Path, table_order: TableOrder | None) -> None:
    from ppl.analysis import analyse_file
    from ppl.inference import full_table

    opened = analyse_file(source, order=table_order)
    program = opened.program()
    if target.exists() and any(target.samefile(read) for read in (source, *program.files) if read.exists()):
        # Its comments, queries and layout would be lost.
        raise click.BadParameter(
            _("this would overwrite a file that the model is read from"), param_hint="OUT"
        )
    notes = [*program.diagnostics, *write_network(program.network, target, full_table, opened.evidence)]
    if program.observed != Evidence():
        message = _("only the model was written, without what it observes")
        notes.append(Diagnostic("evidence-left-out", message, severity="warning", file=str(target)))
    if program.queries:
        message = _("only the model was written, without its queries")
        notes.append(Diagnostic("queries-left-out", message, severity="note", file=str(target)))
    common.finish(notes)
