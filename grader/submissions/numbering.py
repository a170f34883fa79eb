"""The paper's outline, as each of the ways in which a student may number its questions."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby

from grader.keys import Key, Paper
from grader.submissions.blocks import list_mark

LabelPath = tuple[str, ...]  # `B3a_ii` is ("b", "3", "a", "ii")
_Groups = Sequence[Sequence[Key]]

_LABEL = re.compile(
    r"(?:q|soal|no)?[._]?([a-z])?0*(\d+)(?:[._]?([a-z]|(?<=[._])\d+))?(?:[._]([ivx]+))?", re.I
)
_MARKS = [[list_mark(count, form) for form in "ai1"] for count in range(1, 13)]
_COUNTS = {mark: [own for row in _MARKS if mark in row for own in row] for mark in chain(*_MARKS)}


@dataclass(frozen=True, eq=False)
class Numbering:
    keys: Mapping[LabelPath, Key]

    @cached_property
    def nodes(self) -> frozenset[LabelPath]:
        """The paths of the questions, and of the headings above them."""
        return frozenset(path[:n] for path in self.keys for n in range(1, len(path) + 1))

    @cached_property
    def paths(self) -> Mapping[Key, LabelPath]:
        return {key: path for path, key in reversed(list(self.keys.items()))}

    def find(self, above: LabelPath, pieces: LabelPath) -> LabelPath | None:
        """Where these pieces lead. A part may be counted in another way, as 2 or ii for b."""
        for piece in pieces:
            same = _COUNTS.get(piece, ()) if above else ()
            if not (found := [own for own in (piece, *same) if (*above, own) in self.nodes]):
                return None
            above = (*above, found[0])
        return above

    def under(self, path: LabelPath) -> tuple[Key, ...]:
        return tuple(key for key, own in self.paths.items() if own[: len(path)] == path)


def path_of(label: str) -> LabelPath:
    match = _LABEL.fullmatch(label)
    return tuple(piece.lower() for piece in match.groups() if piece) if match else ()


def sections_of(paper: Paper) -> list[tuple[Key, ...]]:
    """By `section`, or else by the letter that labels begin with."""

    def section(key: Key) -> str:
        return key.section or "".join(path_of(key.label)[:1]).strip("0123456789")

    return [tuple(keys) for _section, keys in groupby(paper.keys, section)]


def numberings_of(paper: Paper) -> list[Numbering]:
    """By the labels first. Then by position, and starting again in each problem or section."""
    keys, sections = paper.keys, sections_of(paper)
    labelled = {path_of(key.label): key for key in sorted(keys, key=lambda key: key.label[0].isdigit())}
    taken = {next(filter(str.isdigit, path), "") for path in labelled}
    places: dict[LabelPath, Key] = {(str(key.number),): key for key in keys}
    own = {path: key for path, key in labelled.items() if path}
    found = [own | {path: key for path, key in places.items() if path[0] not in taken}, places]
    problems = [problem.keys for problem in paper.problems]
    numbers = [
        list(parts) for _stem, parts in groupby(keys, lambda key: re.sub(r"(?<=\d)\D+$", "", key.label))
    ]
    found += [_grouped(problems, "1"), _grouped(problems, "a"), _grouped(numbers, "a")]
    for groups in ([[key] for key in keys], numbers, problems) if len(sections) > 1 else ():
        found.append(
            {
                (list_mark(n, "a"), *path): key
                for n, section in enumerate(sections, 1)
                for path, key in _grouped([own for own in groups if own[0] in section], "a").items()
            }
        )
    return [Numbering(dict(paths)) for paths in dict.fromkeys(tuple(own.items()) for own in found)]


def _grouped(groups: _Groups, form: str) -> dict[LabelPath, Key]:
    """Each group has a number, and its questions are its parts. One that is alone needs no part."""
    paths: dict[LabelPath, Key] = {}
    for n, keys in enumerate(groups, 1):
        paths |= {(str(n),): keys[0]} if len(keys) == 1 else {}
        if len(keys) > 1 or any(len(other) > 1 for other in groups):
            paths |= {(str(n), list_mark(m, form)): key for m, key in enumerate(keys, 1)}
    return paths
