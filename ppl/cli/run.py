"""`ppl run`: answer a file's queries."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from ppl.cli import common, inputs
from ppl.cli.job import Job, attempt, open_job, overview, typed_queries
from ppl.cli.transcript import Transcript
from ppl.diagnostics import Diagnostic, Error
from ppl.formats import SUFFIXES, TableOrder
from ppl.i18n import N_, _
from ppl.inference import Options
from ppl.inference.options import Method
from ppl.program import Program
from ppl.render import FORMATS
from ppl.render.results import DIGITS


@dataclass(frozen=True, slots=True)
class Invocation:
    file: Path
    queries: tuple[str, ...]
    method: Method | None
    explain: bool
    no_prune: bool
    out: Path | None
    digits: int
    student: str | None
    kind: str | None
    table_order: TableOrder | None
    evidence: bool
    max_memory: int
    as_json: bool


@common.command(N_("Answer the queries of a model, or print the key of an assignment."))
@click.argument("file", type=common.PATH)
@click.option(
    "-q",
    "--query",
    "queries",
    multiple=True,
    help=N_("Ask this in place of the file's queries. May be repeated."),
)
@click.option(
    "--method",
    type=click.Choice(["enumeration", "elimination"], case_sensitive=False),
    help=N_("For queries that have no `using`. By default the engine chooses."),
)
@click.option("--explain", is_flag=True, help=N_("Show the working."))
@click.option("--no-prune", is_flag=True, help=N_("In the working, drop no variable beforehand."))
@click.option(
    "-o",
    "--out",
    type=common.PATH,
    metavar="FILE",
    help=N_("Write the working to a .html, .md, .tex or .txt file."),
)
@click.option(
    "--digits", type=inputs.DIGITS, default=DIGITS, metavar="N", help=N_("Decimals to show. By default, 4.")
)
@click.option("--student", metavar="ID", help=N_("For an assignment: use this student's numbers."))
@click.option(
    "--format",
    "kind",
    type=click.Choice(["ppl", *dict.fromkeys(SUFFIXES.values())], case_sensitive=False),
    help=N_("The format of FILE, if neither its name nor its first words say."),
)
@inputs.order_option
@click.option("--evidence", is_flag=True, help=N_("With -q, also use the evidence file beside a UAI model."))
@inputs.memory_option
@click.option("--watch", is_flag=True, help=N_("Run again whenever the file, or one that it reads, changes."))
@common.json_option("results")
def command(watch: bool, **options: Any) -> None:
    call = Invocation(**options)
    if call.out and call.out.suffix.lower() not in FORMATS:
        from ppl.api.explanation import wrong_ending

        raise click.BadParameter(wrong_ending(), param_hint="--out")
    if not watch:
        raise click.exceptions.Exit(int(_run(call)[0]))
    if call.file == inputs.STDIN:
        raise click.UsageError(_("--watch needs a file, not standard input"))
    from ppl.cli.watch import watch as follow

    follow(call.file, lambda: _run(call)[1])


def _run(call: Invocation) -> tuple[bool, Iterable[Path]]:
    """Whether it failed, and the files whose change would call for another run."""
    options = Options(method=call.method, max_memory=call.max_memory)
    transcript = Transcript(
        call.as_json, call.digits, call.explain, call.out, replace(options, prune=not call.no_prune)
    )
    try:
        job = open_job(call.file, call.kind, call.table_order, observe=call.evidence or not call.queries)
    except Error as error:
        transcript.tell(error.diagnostics)
        return transcript.close(), _suspects(error.diagnostics)
    inputs.keep_apart(call.out, call.file, *job.files)
    transcript.tell(job.diagnostics)
    try:
        _answer(job, call, options, transcript)
    except Error as error:
        transcript.tell(error.diagnostics)
    return transcript.close(), job.files


def _answer(job: Job, call: Invocation, options: Options, transcript: Transcript) -> None:
    if job.assignment:
        from grader.variants import draw_of
        from ppl.cli.key import show_key

        draw = None if call.student is None else draw_of(job.assignment, call.student)
        if call.queries:
            _ask(list(job.assignment.programs(draw).values()), call.queries, options, transcript)
        else:
            show_key(job.assignment.paper(draw), options, transcript)
        return
    assert job.program
    if call.student is not None:
        raise click.UsageError(_("--student is for an assignment, and this file is a plain model"))
    if call.queries:
        _ask([job.program], call.queries, options, transcript)
    elif job.program.queries:
        for query in job.program.queries:
            transcript.show(attempt(job.program.network, query, options))
    else:
        text = overview(job.program.network)
        message = _("this file has no queries, so here is {query}").format(query=text)
        advice = _('to ask something else, add -q "X | Y=y"')
        transcript.tell([Diagnostic("no-queries", message, None, advice, "note", job.name)])
        _ask([job.program], [text], options, transcript)


def _ask(programs: Sequence[Program], texts: Sequence[str], options: Options, transcript: Transcript) -> None:
    for asked in typed_queries(programs, texts):
        if isinstance(asked, Error):
            transcript.tell(asked.diagnostics)
        else:
            transcript.show(attempt(*asked, options))


def _suspects(diagnostics: Iterable[Diagnostic]) -> set[Path]:
    """A model that fails has no list of its files. The fix may come in any that an error is in, or quotes."""
    files = {Path(d.file) for d in diagnostics if d.file}
    for source in {d.span.source for d in diagnostics if d.span}:
        path = Path(source.name)
        files.update(
            [path], (path.parent / name for name in re.findall(r'["“]([^"”\n]+\.\w+)["”]', source.text))
        )
    return files
