"""The autograder zip: two scripts, this program with its requirements, and the assignment with its files."""

from __future__ import annotations

import io
import json
import os
import zipfile
from collections.abc import Collection, Mapping
from fractions import Fraction
from importlib import metadata
from importlib.resources import files
from pathlib import Path

from grader.assignment import Assignment, confirm_keys
from grader.variants.lookup import load_record, recorded_paper
from grader.variants.record import record_path
from ppl.diagnostics import Diagnostic, FileError
from ppl.files import read_source
from ppl.i18n import _, language
from ppl.numerals import format_exact
from ppl.syntax import parse, tree

_SCRIPTS = ("setup.sh", "run_autograder")


def autograder_zip(assignment: Assignment, show_marks: bool = False) -> tuple[bytes, list[Diagnostic]]:
    """With `show_marks`, students see their marks at once. Keys wait for the deadline either way."""
    confirm_keys(assignment)
    main = Path(assignment.source.name)
    _refuse_absolute_paths(assignment)
    own_files = [main, *assignment.files]
    if record := load_record(assignment):
        for id in record.students:  # an edit that spoils anyone's paper must stop the export, not the student
            recorded_paper(assignment, record, id)
        own_files.append(record_path(assignment))
    paths = [Path(os.path.abspath(path)) for path in own_files]
    root = os.path.commonpath([path.parent for path in paths])
    content = {f"assignment/{path.relative_to(root).as_posix()}": path.read_bytes() for path in paths}
    tolerance = assignment.tolerance
    settings = {
        "assignment": next(iter(content)),
        "language": assignment.language,
        "tolerance": tolerance and f"{tolerance.kind} {format_exact(tolerance.amount)}",
        "show_marks": show_marks,
    }
    with language(assignment.language):
        sorry = _("Your submission could not be marked automatically. Please tell your lecturer.")
    failed = {"score": 0, "output": sorry, "output_format": "text", "stdout_visibility": "hidden"}
    content |= {"settings.json": json.dumps(settings).encode(), "failed.json": json.dumps(failed).encode()}
    for name in _SCRIPTS:  # read as text, so that a checkout with CRLF still gives LF
        content[name] = files(__package__).joinpath(name).read_text("utf-8").encode()
    content |= _program()
    points = format_exact(sum((key.points for key in assignment.paper().keys), Fraction(0)))
    notes = [_("in Gradescope, set the autograder's points to {points}").format(points=points)]
    if record:
        notes.append(
            _("the zip holds the students' numbers as they are now; export again after adding students")
        )
    return _zip_of(content, _SCRIPTS), [Diagnostic("gradescope", note, severity="note") for note in notes]


def _refuse_absolute_paths(assignment: Assignment) -> None:
    imported = (read_source(path) for path in assignment.files if path.suffix.lower() == ".ppl")
    for source in (assignment.source, *imported):
        for node in tree.walk(parse(source)):
            if isinstance(node, tree.Import | tree.Data) and node.path and Path(node.path.text).is_absolute():
                message = _("this path will not exist on Gradescope")
                advice = _("put the file beside the assignment, and write only its name")
                raise FileError.of("absolute-path", message, node.path.span, advice)


def _program() -> dict[str, bytes]:
    """The running program's own files, so that no network, checkout or build tool is needed."""
    try:
        needs = [line for line in metadata.requires("ppl-bayes") or () if "extra ==" not in line]
    except metadata.PackageNotFoundError:
        message = _("ppl is not installed, so it can't put itself into an autograder")
        raise FileError.of("not-installed", message, help=_("install it with pip first")) from None
    root = Path(__file__).parents[__name__.count(".")]
    return {"requirements.txt": "\n".join(needs).encode()} | {
        f"program/{path.relative_to(root).as_posix()}": path.read_bytes()
        for package in ("ppl", "grader")
        for path in sorted((root / package).rglob("*"))
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")
    }


def _zip_of(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    """The same bytes on any day and any system."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or a zip made on Windows would lose the modes
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
