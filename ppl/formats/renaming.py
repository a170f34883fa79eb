"""Names that a format can't spell get the nearest that it can, and the change is reported."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ppl.formats.export import Export
from ppl.i18n import _

_RENAMINGS_SHOWN = 50

# Signs that tell states apart, such as <5 and >=5.
_SIGNS = {"<=": "le", ">=": "ge", "≤": "le", "≥": "ge", "<": "lt", ">": "gt", "+": "plus", "%": "pct"}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
_TRUTH_SIGNS = {"+": "positive", "-": "negative"}


@dataclass(frozen=True, slots=True)
class Spelled:
    variables: list[str]
    states: list[list[str]]
    utilities: list[str]

    def of(self, variables: Sequence[int]) -> list[str]:
        return [self.variables[variable] for variable in variables]


def spell(export: Export, kind: str, name: str, state: str) -> Spelled:
    """`name` and `state` are patterns for what the format `kind` allows."""
    network = export.network
    originals = export.node_names
    changed: dict[tuple[str, str], None] = {}
    names = _fit(originals, re.compile(name), "x", changed)
    _report(export, kind, changed, _("{kind} can't spell these names, so they were renamed: {changes}"))
    changed = {}
    states = [_fit(variable.states, re.compile(state), "s", changed) for variable in network.variables]
    _report(export, kind, changed, _("{kind} can't spell these states, so they were renamed: {changes}"))
    return Spelled(names[: len(states)], states, names[len(states) :])


def _fit(
    names: Sequence[str], allowed: re.Pattern[str], prefix: str, changed: dict[tuple[str, str], None]
) -> list[str]:
    free = set(filter(allowed.fullmatch, names))
    taken, fitted = set(free), []
    tries: dict[str, int] = {}
    for name in names:
        new = name
        if name in free:
            free.remove(name)  # a utility may share a variable's name
        else:
            stem = _plain(name)
            new = stem = stem if allowed.fullmatch(stem) else f"{prefix}_{stem}".rstrip("_")
            while new in taken:
                tries[stem] = tries.get(stem, 1) + 1
                new = f"{stem}_{tries[stem]}"
            taken.add(new)
            changed[name, new] = None
        fitted.append(new)
    return fitted


def _plain(name: str) -> str:
    """In ASCII letters, digits and `_`."""
    worded = _SIGN.sub(lambda sign: f" {_SIGNS[sign[0]]} ", _TRUTH_SIGNS.get(name, name))
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", worded))
    return "_".join(re.findall("[A-Za-z0-9]+", re.sub("^-(?=[0-9])", "minus ", unaccented)))


def _report(export: Export, kind: str, changed: dict[tuple[str, str], None], message: str) -> None:
    if changes := [f"{old} -> {new}" for old, new in changed]:
        shown = ", ".join(changes[:_RENAMINGS_SHOWN]) + (", …" if changes[_RENAMINGS_SHOWN:] else "")
        export.warn("renamed", message.format(kind=kind, changes=shown))
