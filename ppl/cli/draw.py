"""`ppl draw`: the network or its factor graph, as SVG or DOT."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from ppl.cli import common, inputs
from ppl.cli.job import Job, open_job
from ppl.diagnostics import LimitError, ModelError, printable
from ppl.files import write_file
from ppl.formats import TableOrder
from ppl.i18n import N_, _
from ppl.inference import Options
from ppl.model.names import match_name
from ppl.program import Program

_SUFFIXES = (".svg", ".dot", ".gv")


@common.command(N_("Draw the network, with each variable's probabilities as bars."))
@click.argument("file", type=common.PATH)
@click.option(
    "-o", "--out", type=common.PATH, help=N_("The .svg or .dot file to write. Without it, SVG is printed.")
)
@click.option("--given", metavar="EVIDENCE", help=N_('Evidence to mark, such as "Alarm=T, Call=F".'))
@click.option("--factors", is_flag=True, help=N_("Draw the factor graph."))
@click.option(
    "--bars/--no-bars",
    default=None,
    help=N_(
        "Show or hide the probabilities. By default an assignment, a factor graph and a .dot file hide them."
    ),
)
@click.option("--problem", metavar="NAME", help=N_("For an assignment: the problem whose model is drawn."))
@inputs.order_option
def command(
    file: Path,
    out: Path | None,
    given: str | None,
    factors: bool,
    bars: bool | None,
    problem: str | None,
    table_order: TableOrder | None,
) -> None:
    from ppl.render import pictures

    suffix = out.suffix.lower() if out else ".svg"
    if suffix not in _SUFFIXES:
        raise click.BadParameter(_("the file's name must end in .svg or .dot"), param_hint="--out")
    job = open_job(file, order=table_order)
    program = _program(job, problem)
    network, evidence = program.network, program.observed
    if suffix == ".svg":
        pictures.require_room(len(network.variables), sum(map(len, network.parents)))
    if given:
        evidence = program.query(f"marginals(given {given})").question.evidence
    marginals = None
    # An assignment's picture is for the question sheet, where bars would give answers away.
    if bars or (bars is None and suffix == ".svg" and not factors and not job.assignment):
        try:
            with common.progress(_("Working out the probabilities")) as report:
                marginals = pictures.posteriors(network, evidence, Options(progress=report))
        except LimitError as error:
            advice = _("add --no-bars to draw the network without probabilities")
            raise LimitError(*(replace(found, help=advice) for found in error.diagnostics)) from None
    build = pictures.factor_diagram if factors else pictures.network_diagram
    diagram = build(network, marginals, pictures.observed_names(network, evidence))
    picture = pictures.diagram_svg(diagram) if suffix == ".svg" else pictures.diagram_dot(diagram)
    if out:
        write_file(out, picture + "\n")
    else:
        common.echo(picture)
    common.finish(job.diagnostics)


def _program(job: Job, problem: str | None) -> Program:
    if not job.assignment:
        assert job.program
        if problem is not None:
            raise click.UsageError(_("--problem is for an assignment, and this file is a plain model"))
        return job.program
    models = {name: own for name, own in job.assignment.programs().items() if own.network.variables}
    if not models:
        raise ModelError.of("empty", _("this file holds no model"), file=job.name)
    if problem is None and ("" in models or len(models) == 1):
        return models.get("") or next(iter(models.values()))
    if problem is None or (name := match_name(problem, models)) is None:
        message = _("choose the problem to draw with --problem: {names}")
        raise click.UsageError(printable(message.format(names=", ".join(filter(None, models)))))
    return models[name]
