"""`ppl draw`: the network or its factor graph, as SVG or DOT."""

from __future__ import annotations

from pathlib import Path

import click

from ppl.cli import common
from ppl.diagnostics import LimitError
from ppl.files import write_file
from ppl.i18n import N_, _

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
    help=N_("Show or hide the probabilities. By default a factor graph and a .dot file hide them."),
)
def command(file: Path, out: Path | None, given: str | None, factors: bool, bars: bool | None) -> None:
    from ppl.api import loading
    from ppl.inference import Options
    from ppl.model.events import Evidence
    from ppl.model.questions import Marginals
    from ppl.render import pictures

    suffix = out.suffix.lower() if out else ".svg"
    if suffix not in _SUFFIXES:
        raise click.BadParameter(_("the file's name must end in .svg or .dot"), param_hint="--out")
    program, beside = loading.read(file)
    network, evidence = program.network, program.observed
    if given:
        asked = program.query(f"marginals(given {given})").question
        assert isinstance(asked, Marginals)  # the only question that can begin so
        evidence = asked.evidence
    evidence = evidence.plus(Evidence.of(beside))
    marginals = None
    if bars or (bars is None and suffix == ".svg" and not factors):
        try:
            with common.progress(_("Working out the probabilities")) as report:
                marginals = pictures.posteriors(network, evidence, Options(progress=report))
        except LimitError as error:
            advice = _("add --no-bars to draw the network without probabilities")
            raise LimitError(*(problem._replace(help=advice) for problem in error.diagnostics)) from None
    build = pictures.factor_diagram if factors else pictures.network_diagram
    diagram = build(network, marginals, pictures.observed_names(network, evidence))
    picture = pictures.diagram_svg(diagram) if suffix == ".svg" else pictures.diagram_dot(diagram)
    if out:
        write_file(out, picture + "\n")
    else:
        common.echo(picture)
    common.finish(program.diagnostics)
