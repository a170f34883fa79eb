"""`ppl check`: everything that is wrong with some files, and none of their answers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from ppl.cli import common, inputs
from ppl.cli.job import Job, attempt, open_job
from ppl.diagnostics import Diagnostic
from ppl.formats import TableOrder
from ppl.i18n import N_, _, ngettext
from ppl.inference import Options
from ppl.model.events import Evidence
from ppl.questions.probability.question import Posterior
from ppl.questions.query import Query


@common.command(N_("Report the errors and warnings of models and assignments."))
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=common.PATH)
@inputs.order_option
@inputs.memory_option
@common.json_option("files")
def command(files: tuple[Path, ...], table_order: TableOrder | None, max_memory: int, as_json: bool) -> None:
    everything: list[Diagnostic] = []
    summaries = []
    for file in files:
        found: list[Diagnostic] = []
        try:
            for diagnostic in _problems(open_job(file, order=table_order), Options(max_memory=max_memory)):
                found.append(
                    diagnostic if diagnostic.span else replace(diagnostic, file=diagnostic.file or str(file))
                )
        except Exception as error:  # whatever stops this file, the next is still checked
            found += common.diagnose(error)
        errors, warnings = (sum(d.severity == severity for d in found) for severity in ("error", "warning"))
        summaries.append({"file": str(file), "errors": errors, "warnings": warnings})
        everything += found
        if not as_json:
            common.show_diagnostics(found)
            common.echo(f"{file}: {_verdict(errors, warnings)}")
    if as_json:
        common.tell(everything, {"files": summaries})
    raise click.exceptions.Exit(int(any(summary["errors"] for summary in summaries)))


def _problems(job: Job, options: Options) -> Iterator[Diagnostic]:
    """Impossible evidence and a wrong `expect` show only when the queries are answered."""
    yield from job.diagnostics
    if job.assignment:
        from grader.assignment import confirm_keys, warnings

        yield from warnings(job.assignment)
        confirm_keys(job.assignment)
    elif job.program:
        network, observed = job.program.network, job.program.observed
        queries = job.program.queries
        if not queries and (observed != Evidence() or network.potentials):
            queries = (Query("q1", "", Posterior((0,), observed)),)
        for query in queries:
            yield from attempt(network, query, options).problems


def _verdict(errors: int, warnings: int) -> str:
    parts = []
    if errors:
        parts.append(ngettext("{count} error", "{count} errors", errors).format(count=errors))
    if warnings:
        parts.append(ngettext("{count} warning", "{count} warnings", warnings).format(count=warnings))
    return ", ".join(parts) or _("no problems")
