"""How Moodle and Canvas name the files of a download."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.submissions.naming import own_words

_MOODLE = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_[a-z]+", re.S)
_CANVAS = re.compile(
    r"(\d*[^\W\d_][^\W_]*(?:_[^\W\d_]+)*?)(_LATE|_late)?_([1-9]\d*)_(?:([1-9]\d*)_.+|(?:text|link)\.html)",
    re.S,
)
_ANONYMOUS = re.compile(r"()(LATE_|late_)?anon_([A-Za-z0-9]+)_(?:(\d+)_)?.+", re.S)


@dataclass(frozen=True, slots=True)
class Sender:
    id: str
    name: str
    late: bool = False


def senders(names: Sequence[str]) -> dict[str, Sender]:
    """Who sent each of the files and folders that lie side by side, for those that a platform named."""
    return _canvas(names) | {name: sender for name in names if (sender := _moodle(name))}


def _moodle(name: str) -> Sender | None:
    match = _MOODLE.match(name)
    return Sender(match[2] or match[1], match[1]) if match else None


def _canvas(names: Sequence[str]) -> dict[str, Sender]:
    """People also name files like `tugas_1_2110042_ani.txt`, so the names must fit Canvas as a whole."""
    found = (_ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name) for name in names)
    matches = [match for match in found if match and _is_canvas_name(match[1])]
    people = {(match[1], match[3]) for match in matches}
    attachments = [(match[4], match[3]) for match in matches if match[4]]
    if (
        2 * len(matches) < len(names)
        or len(people) != len({id for _name, id in people})
        or len(dict(attachments)) != len(set(attachments))
        or (len(matches) > 1 and len({name or id for name, id in people}) == 1)
    ):
        return {}
    return {match[0]: Sender(match[3], match[1], bool(match[2])) for match in matches}


def _is_canvas_name(name: str) -> bool:
    return not name or (name == name.lower() and bool(own_words(name)))
