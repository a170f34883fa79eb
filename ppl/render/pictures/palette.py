"""The colours of pictures. Blue and amber stay apart for readers who confuse red and green."""

from __future__ import annotations

from dataclasses import dataclass

from ppl.render.pictures.diagram import Kind, Vertex

INK, FAINT, PAPER, TRACK, EDGE = "#1c2433", "#5d6879", "#ffffff", "#e6eaf0", "#7d8899"


@dataclass(frozen=True, slots=True)
class Colours:
    line: str
    tint: str


_OBSERVED = Colours("#d97706", "#fde9c4")
_BY_KIND: dict[Kind, Colours] = {
    "chance": Colours("#3f6fd1", "#e4edfd"),
    "feature": Colours("#3f6fd1", PAPER),
    "decision": Colours("#1d8a68", "#dcf4ea"),
    "utility": Colours("#9254c8", "#f1e6fb"),
    "factor": Colours(EDGE, "#3b4658"),
}


def colours_of(node: Vertex) -> Colours:
    return _BY_KIND[node.kind] if node.observed is None else _OBSERVED
