"""The texts that the editor offers, and the files that an edited text may read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ppl import formats, limits, starters
from ppl.analysis import analyse
from ppl.compile.files import Folder
from ppl.diagnostics import FileError, ModelError, Source
from ppl.files import read_source
from ppl.i18n import _
from ppl.inference import full_table
from ppl.model.notation import quote
from ppl.program import Program
from ppl.syntax import parse_leniently, tree


@dataclass(frozen=True, slots=True)
class EditorText:
    title: str
    file_name: str  # for its download
    text: str


@dataclass(frozen=True, slots=True)
class Access(Folder):
    """Anyone who can reach the page can type a path, so only those that the served file names are read."""

    path: Path | None = None
    named: frozenset[str] = frozenset()

    def locate(self, name: tree.Name) -> Path:
        if _spelling(name) not in self.named:
            message = _("the playground reads only the files that the model it was started with reads")
            advice = _("put this line in a .ppl file, and open that file with: ppl serve FILE")
            raise FileError.of("file-not-served", message, name.span, advice)
        return Folder.locate(self, name)


def examples() -> list[EditorText]:
    return [
        EditorText(f"{name}: {_(description)}", f"{name}.ppl", starters.text(name))
        for name, description in starters.DESCRIPTIONS.items()
        if name != "assignment"  # it is for the grader
    ]


def open_file(path: Path) -> tuple[EditorText, Access]:
    """A file of any format as `.ppl` text. Mistakes in a `.ppl` file are left for the editor to show."""
    room = limits.REQUEST_BYTES // 2  # the rest is for JSON's escapes
    text = _converted(path) if formats.format_of(path) else read_source(path, room).text
    named = _files_named(parse_leniently(Source(path.name, text))[0])
    stem = Path(path.name.removesuffix(".gz")).stem
    return EditorText(path.name, f"{stem}.ppl", text), Access(path.parent, frozenset(map(_spelling, named)))


def _converted(path: Path) -> str:
    from ppl.formats import export, ppl_writer

    loaded = formats.read_network(path)
    text = ppl_writer.write(export.Export(loaded.network, path, full_table, loaded.evidence))
    if len(text.encode()) <= limits.REQUEST_BYTES // 8:
        return "".join(f"# {' '.join(note.message.split())}\n" for note in loaded.diagnostics) + text
    note = _("This network is too long to edit here. Write your queries below.")
    return f"# {note}\nimport {quote(path.name)}\n\n"


def compile_text(text: str, access: Access) -> Program:
    if (found := analyse(Source("", text), access)).is_assignment:
        message = _("this is an assignment, and the playground runs plain models only")
        advice = _("see its key with: ppl run FILE. To try it here, keep only its variables and tables")
        raise ModelError.of("assignment", message, help=advice)
    return found.program()


def _spelling(path: tree.Name) -> str:
    """As typed between the quotes, which is what the compiler opens."""
    return path.span.text[1:-1]


def _files_named(statements: Iterable[tree.Statement]) -> Iterator[tree.Name]:
    for statement in statements:
        if isinstance(statement, tree.For):
            yield from _files_named(statement.body)
        elif isinstance(statement, tree.Import | tree.Data) and statement.path:
            yield statement.path
