"""What a file asks, for `run` and `check`: its own queries, an assignment's, or those given with -q."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ppl.analysis import analyse_file
from ppl.cli import inputs
from ppl.cli.terminal import progress
from ppl.diagnostics import Diagnostic, Error, ModelError, QueryError
from ppl.formats import TableOrder
from ppl.i18n import _, ngettext
from ppl.inference import Options
from ppl.model.answers import Answer
from ppl.model.events import Evidence
from ppl.model.network import Network
from ppl.program import Program, program_of
from ppl.questions.query import Query

if TYPE_CHECKING:
    from grader.assignment import Assignment


@dataclass(frozen=True, slots=True)
class Job:
    """A model, or else an assignment."""

    name: str
    program: Program | None
    assignment: Assignment | None
    diagnostics: tuple[Diagnostic, ...]
    files: tuple[Path, ...]


@dataclass(frozen=True, slots=True)
class Answered:
    network: Network
    query: Query
    answer: Answer | None  # None if it failed
    problems: tuple[Diagnostic, ...]


def open_job(
    file: Path, kind: str | None = None, order: TableOrder | None = None, observe: bool = True
) -> Job:
    """`kind` is the format, where the name does not say it. `observe` applies a UAI evidence file."""
    found = analyse_file(file, kind, order, inputs.read_model)
    source = found.source
    if found.is_assignment:
        from grader.assignment import load_assignment

        assignment = load_assignment(source, file.parent)
        return Job(source.name, None, assignment, assignment.diagnostics, assignment.files)
    program = found.program()
    if found.evidence:
        return _with_evidence_file(source.name, program, found.evidence, observe)
    if not program.network.variables and not program.queries:
        message, advice = _("this file holds no model"), _("`ppl init` writes one to start from")
        raise ModelError.of("empty", message, help=advice, file=source.name)
    return Job(source.name, program, None, program.diagnostics, tuple(program.files))


def _with_evidence_file(name: str, program: Program, evidence: dict[int, int], observe: bool) -> Job:
    if observe:
        message = ngettext(
            "the answers are given the {count} observation in this evidence file",
            "the answers are given the {count} observations in this evidence file",
            len(evidence),
        ).format(count=len(evidence))
        advice = _("a question asked with -q is not, unless you add --evidence")
    else:
        message, advice = _("this evidence file is not used"), _("add --evidence to condition on it")
    note = Diagnostic("evidence-file", message, None, advice, "note", str(program.files[-1]))
    given = program_of(program.network, Evidence.of(evidence if observe else {}))
    return Job(name, given, None, (*program.diagnostics, note), program.files)


def typed_queries(
    programs: Sequence[Program], texts: Sequence[str]
) -> Iterator[tuple[Network, Query] | Error]:
    """Each text as a query to the one model that understands it, or why there is none."""
    for number, text in enumerate(texts, 1):
        found, errors = [], []
        for program in programs:
            try:
                found.append((program.network, program.query(text, f"q{number}")))
            except Error as error:
                errors.append(error)
        if len(found) > 1:
            message = _("{query} fits more than one problem of this assignment").format(query=text)
            advice = _("add it to the problem that you mean, as a `query`")
            yield QueryError.of("which-problem", message, help=advice)
        else:
            yield found[0] if found else errors[0]


def overview(network: Network) -> str:
    """The question that says most about a model with no queries."""
    if network.utilities or network.decisions:
        return "MEU()"
    return "marginals()" if any(network.tables) or network.potentials else "parameters()"


def attempt(network: Network, query: Query, options: Options) -> Answered:
    """Answer a query and check its `expect`. A failure is kept, so that the next query still runs."""
    try:
        with progress(f"{query.label}: {query.text[:40]}") as report:
            found = query.answer(network, replace(options, progress=report))
    except Error as error:
        return Answered(network, query, None, error.diagnostics)
    mismatch = query.check(found)
    return Answered(network, query, found, (mismatch,) if mismatch else ())
