"""The one way to open a model: whatever kind of file it is, and whatever is wrong with it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ppl.collector import young_garbage_only
from ppl.compile.expansion import is_assignment
from ppl.compile.files import NO_FILES, Files, Folder
from ppl.diagnostics import Diagnostic, Error, Source
from ppl.files import read_source
from ppl.formats import TableOrder, network_in, refuse_unread
from ppl.program import Program, compile_statements
from ppl.syntax import tree
from ppl.syntax.parser import parse_leniently


@dataclass(frozen=True, slots=True)
class Analysis:
    source: Source
    statements: Sequence[tree.Statement] = ()  # as far as they could be read. A network file has none
    compiled: Program | None = None  # None if there is an error, and for an assignment
    error: Error | None = None
    evidence: dict[int, int] = field(default_factory=dict)  # from the file beside a UAI model; not observed

    @property
    def is_assignment(self) -> bool:
        """Then the grader takes over, since its models depend on what each student draws."""
        return is_assignment(self.statements)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        found = self.error or self.compiled
        return found.diagnostics if found else ()

    def program(self) -> Program:
        """For a caller that needs a plain model. Raises what stands in the way."""
        if self.error:
            raise self.error
        return self.compiled or compile_statements(self.statements)  # which refuses an assignment


def analyse(source: Source, files: Files = NO_FILES) -> Analysis:
    """Of `.ppl` text. A fault in it is never raised."""
    statements: Sequence[tree.Statement] = ()
    try:
        with young_garbage_only():
            statements, errors = parse_leniently(source)
            if is_assignment(statements) and not errors:
                return Analysis(source, statements)
            return Analysis(source, statements, compile_statements(statements, files, syntax_errors=errors))
    except Error as error:
        return Analysis(source, statements, error=error)


def analyse_file(
    path: Path,
    kind: str | None = None,
    order: TableOrder | None = None,
    read: Callable[[Path], Source] = read_source,
) -> Analysis:
    """Of a file in any format. `kind` is the format, where neither its name nor its first words say it."""
    source = Source(str(path), "")
    try:
        refuse_unread(path)
        loaded = network_in(source := read(path), path, kind, order)
    except Error as error:
        return Analysis(source, error=error)
    if not loaded:
        return analyse(source, Folder(path.parent))
    program = Program(loaded.network, diagnostics=loaded.diagnostics, files=loaded.files)
    return Analysis(source, compiled=program, evidence=loaded.evidence)
