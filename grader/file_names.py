"""File names made of students' ids."""

from __future__ import annotations

import re
from collections.abc import Iterable

_DEVICES = re.compile(r"(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?:\.|$)", re.I)


def file_stems(ids: Iterable[str]) -> list[str]:
    """One for each id: safe in any folder, and distinct even where letter case doesn't count."""
    wanted = [(id, _safe(id)) for id in ids]
    stems: dict[int, str] = {}
    taken: dict[str, int] = {}
    # An id that is a safe name as it stands has the first claim to that name.
    for place, (_id, stem) in sorted(enumerate(wanted), key=lambda item: item[1][0] != item[1][1]):
        count = taken[stem.casefold()] = taken.get(stem.casefold(), 0) + 1
        stems[place] = stem if count == 1 else f"{stem}~{count}"
    return [stems[place] for place in range(len(wanted))]


def _safe(id: str) -> str:
    stem = re.sub(r"[^\w.@-]|^[.-]|\.$", "_", id[:50]) or "_"
    return f"_{stem}" if _DEVICES.match(stem) else stem
