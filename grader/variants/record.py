"""The record of who was given which numbers: `NAME.variants.json`, beside the assignment."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from grader.assignment import Assignment, Draw
from ppl.diagnostics import FileError
from ppl.files import read_source, write_file
from ppl.i18n import _
from ppl.numerals import format_exact

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Variant:
    name: str
    aliases: tuple[str, ...]  # the student's other ids on the roster
    draw: Draw
    keys: Mapping[str, str]  # by label, as they were when handed out


@dataclass(frozen=True, slots=True)
class Record:
    students: Mapping[str, Variant]
    lines: tuple[str, ...]  # the statements that keys depend on, to point at the one that was edited

    @property
    def labels(self) -> Collection[str]:
        return next(iter(self.students.values())).keys.keys()


def record_path(assignment: Assignment) -> Path:
    file = Path(assignment.source.name)
    return (assignment.folder or file.parent) / f"{file.stem}.variants.json"


def read_record(path: Path) -> Record:
    text = read_source(path).text
    try:
        content = json.loads(text, object_pairs_hook=_distinct)
        if content["format"] != FORMAT:
            message = _("this record has format {found}, and this version of ppl reads format {known}")
            message = message.format(found=content["format"], known=FORMAT)
            raise FileError.of("record-format", message, help=_("upgrade ppl"), file=str(path))
        students = {id: _variant(entry) for id, entry in content["students"].items()}
        if not students:
            raise ValueError
        return Record(students, tuple(map(str, content["lines"])))
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        message = _("this record of the students' numbers is damaged")
        advice = _("restore it from a backup; it is not meant to be edited")
        raise FileError.of("bad-record", message, help=advice, file=str(path)) from None


def write_record(path: Path, record: Record) -> None:
    students = {
        id: {
            "name": variant.name,
            "aliases": variant.aliases,
            "values": {
                problem: {param: format_exact(value) for param, value in values.items()}
                for problem, values in variant.draw.items()
                if values
            },
            "keys": variant.keys,
        }
        for id, variant in record.students.items()
    }
    content = {"format": FORMAT, "lines": record.lines, "students": students}
    write_file(path, json.dumps(content, ensure_ascii=False, indent=1) + "\n")


def _variant(entry: dict[str, Any]) -> Variant:
    draw = {
        problem: {param: _number(value) for param, value in values.items()}
        for problem, values in entry["values"].items()
    }
    keys = {label: str(key) for label, key in entry["keys"].items()}
    return Variant(str(entry["name"]), tuple(map(str, entry["aliases"])), draw, keys)


def _number(text: str) -> Fraction:
    if "e" in text.lower():  # never written here, and 1e999999999 would take minutes to work out
        raise ValueError(text)
    return Fraction(text)


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Two entries for one student, as a careless merge leaves them, must not quietly become one."""
    if len(entries := dict(pairs)) < len(pairs):
        raise ValueError
    return entries
