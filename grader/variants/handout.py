"""Each student's question sheet and answer template."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.assignment import Assignment, Draw, confirm_keys, load_assignment, warnings
from grader.assignment.texts import spell
from grader.file_names import file_stems
from grader.submissions import read_aliases, read_roster
from grader.submissions.identity import identity_in
from grader.variants.dealing import deal
from grader.variants.edits import outgrown
from grader.variants.record import Record, Variant, read_record, record_path, write_record
from grader.variants.wording import Showing, Wording, wording_of
from ppl.diagnostics import Diagnostic, FileError
from ppl.files import read_source, write_file
from ppl.i18n import _, language
from ppl.render.pages import environment

_STAMP = re.compile(r'<meta name="ppl-variant" content="(\w+)">')


@dataclass(frozen=True, slots=True)
class Handout:
    sheets: int
    new: int  # students who had no numbers before
    record: Path | None
    diagnostics: list[Diagnostic]


def hand_out(
    file: Path,
    folder: Path,
    *,
    roster: Path | None = None,
    id_column: str | None = None,
    showing: Showing = "auto",
    seed: str = "",
    accept_edits: bool = False,
    progress: Callable[[float], None] = lambda share: None,
) -> Handout:
    """Write sheets for those on the roster or, with no roster, for everyone on record."""
    assignment = load_assignment(file)
    confirm_keys(assignment)
    path = record_path(assignment)
    before = read_record(path) if path.exists() else None
    names = read_roster(roster, id_column) if roster else {}
    diagnostics = [*assignment.diagnostics, *warnings(assignment)]
    record = None
    if before or (names and assignment.has_variants):
        record = deal(
            assignment,
            before,
            names,
            read_aliases(roster) if roster else (),
            seed=seed,
            accept_edits=accept_edits,
            progress=lambda share: progress(share / 2),
        )
        students = {id: record.students[id] for id in names or record.students}
        diagnostics += outgrown(assignment, record)
    elif assignment.has_variants:
        message = _("each student gets their own numbers, so a list of the students is needed")
        advice = _("add --roster FILE: a sheet with a column of ids and a column of names")
        raise FileError.of("no-roster", message, help=advice, file=str(file))
    else:
        students = {
            id: Variant(name, (), assignment.first_draw, {}) for id, name in (names or {"": ""}).items()
        }
    files, remarks = _sheets(assignment, students, showing, lambda share: progress((1 + share) / 2))
    _check_folder(folder, files, before)
    if record:  # first, so that no sheet ever exists without its record
        write_record(path, record)
    diagnostics += [*remarks, *_write_sheets(folder, files)]
    new = len(students.keys() - (before.students.keys() if before else set()))
    return Handout(len(students), new, path if record else None, diagnostics)


def _sheets(
    assignment: Assignment,
    students: Mapping[str, Variant],
    showing: Showing,
    progress: Callable[[float], None],
) -> tuple[dict[str, str], list[Diagnostic]]:
    """Files by name. The student with the empty id gets one sheet for anyone, named after the assignment."""
    files: dict[str, str] = {}
    diagnostics: dict[Diagnostic, None] = {}
    template = environment("grader.variants").get_template("sheet.html")
    stems = file_stems(id or Path(assignment.source.name).stem for id in students)
    for done, (stem, (id, variant)) in enumerate(zip(stems, students.items(), strict=True)):
        wording = wording_of(assignment, variant.draw, showing)
        diagnostics |= dict.fromkeys(wording.diagnostics)
        with language(assignment.language):
            files[f"{stem}.html"] = template.render(
                wording=wording,
                id=id,
                name=variant.name,
                stamp=_stamp(id, variant.draw),
                spell=lambda number: spell(number, assignment.language),
            )
            files[f"{stem}.txt"] = _answer_template(wording, id, variant.name)
        progress(done / len(students))
    return files, list(diagnostics)


def _check_folder(folder: Path, files: Mapping[str, str], record: Record | None) -> None:
    """A sheet whose numbers are on no record may be the only trace of them, so it is not replaced."""
    recorded = {_stamp(id, variant.draw) for id, variant in record.students.items()} if record else set()
    for name, content in files.items():
        if name.endswith(".html") and (path := folder / name).is_file():
            old, new = _stamp_in(read_source(path).text), _stamp_in(content)
            if not old:
                message = _("this file is not a question sheet, and a sheet would replace it")
                raise FileError.of("not-a-sheet", message, help=_("choose another --out"), file=str(path))
            if old not in (new, _stamp("", {})) and old not in recorded:
                message = _(
                    "this sheet from an earlier hand-out has other numbers, which are on no record here"
                )
                advice = _(
                    "put that hand-out's record back beside the assignment; or, if no student has seen "
                    "these sheets, delete them or choose another --out"
                )
                raise FileError.of("other-handout", message, help=advice, file=str(path))


def _write_sheets(folder: Path, files: Mapping[str, str]) -> list[Diagnostic]:
    """A template that someone has answered in is kept."""
    kept = []
    for name, content in files.items():
        path = folder / name
        if path.suffix == ".txt" and path.is_file() and _has_answers(read_source(path).text):
            message = _("this file has answers in it, so it was kept as it is")
            kept.append(Diagnostic("kept-file", message, severity="warning", file=str(path)))
        else:
            write_file(path, content)
    return kept


def _has_answers(template: str) -> bool:
    lines = (line.strip() for line in template.splitlines())
    return any(line and line[0] != "#" and line[-1] != ":" and not identity_in(line) for line in lines)


def _stamp_in(page: str) -> str:
    return found[1] if (found := _STAMP.search(page)) else ""


def _stamp(id: str, draw: Draw) -> str:
    values = sorted((name, param, str(value)) for name, own in draw.items() for param, value in own.items())
    return hashlib.sha256(repr((id if values else "", values)).encode()).hexdigest()[:16]


def _answer_template(wording: Wording, id: str, name: str) -> str:
    lines = [
        *_hints(
            [wording.title, _("Write each answer after its label. Lines that start with # are ignored.")]
        ),
        f"{_('ID')}: {' '.join(id.split())}",
        f"{_('Name')}: {' '.join(name.split())}",
    ]
    for title, _section, prompts in wording.runs:
        lines += ["", *_hints([title])] if title else []
        for prompt in prompts:
            key, listed = prompt.key, (f"({letter}) {text}" for letter, text in prompt.choices)
            lines += ["", *_hints([key.text, prompt.formula, *listed, prompt.hint]), f"{key.label}: "]
    return "\n".join(lines) + "\n"


def _hints(texts: Sequence[str]) -> list[str]:
    return [f"# {line}" for text in texts for line in text.splitlines() if line.strip()]
