"""Where nodes go and how edges run. This is all that knows the layout library."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import graphlay

from ppl import limits
from ppl.diagnostics import Diagnostic, LimitError
from ppl.i18n import _

_MARGIN = 8
_SMALL = 100  # nodes, and edges
_RIGHT_ANGLED: dict[str, Any] = {
    "direction": "topbottom",
    "spacing": {"layer_gap": 48, "node_gap": 24, "dummy_gap": 18, "isolated_gap": 24},
    "coords": {"branch_bands": False, "branch_style": "symmetric"},
    "routing": {"style": "orthogonal"},
}
_STRAIGHT = {**_RIGHT_ANGLED, "routing": {"style": "diagonal"}}
_STRAIGHT_TRIES = 4
# Without the polishing passes, which take minutes for a variable with some hundreds of children.
_QUICK = {
    **_RIGHT_ANGLED,
    "effort": "fast",
    "coords": {"branch_bands": False, "placement": "brandes_koepf"},
    "tuning": {"routing": {"port_relax_rounds": 0, "overlap_repair_rounds": 0}},
    "limits": {"max_dummies": limits.PICTURE_BENDS},
}


@dataclass(frozen=True, slots=True)
class Box:
    width: int
    height: int
    oval: bool = False


@dataclass(frozen=True, slots=True)
class Layout:
    """Points are complex numbers, x + y·i, with y growing downwards."""

    width: int
    height: int
    centres: list[complex]
    routes: list[list[complex]]  # for each edge, from its source's outline to its target's


Boxes = tuple[Box, ...]
Edges = tuple[tuple[int, int], ...]


def lay_out(boxes: Boxes, edges: Edges) -> Layout:
    require_room(len(boxes), len(edges))
    if layout := _attempt(boxes, edges):
        return layout
    raise _too_large(len(boxes), len(edges))


@lru_cache(maxsize=8)  # new evidence changes the bars, never the layout; nor does it undo a tangle
def _attempt(boxes: Boxes, edges: Edges) -> Layout | None:
    graph = _graph(boxes, edges)
    if max(len(boxes), len(edges)) <= _SMALL:
        # Straight arrows look like the textbook's, but only right-angled ones always keep clear of nodes.
        for seed in range(_STRAIGHT_TRIES):
            drawing = graphlay.layout(graph, options={**_STRAIGHT, "seed": seed})
            for candidate in (_centred(drawing, boxes, edges), drawing):
                if not candidate.metrics()["node_edge_hits"]:
                    return _layout(candidate)
        return _layout(graphlay.layout(graph, options=_RIGHT_ANGLED))
    from ppl.sandbox import Sandbox

    try:
        # Size alone does not tell how long a tangle takes, and the library can't be interrupted.
        with Sandbox(limits.PICTURE_SECONDS, limits.MEMORY) as sandbox:
            return _layout(sandbox.run(graphlay.layout, graph, options=_QUICK))
    except (LimitError, graphlay.GraphlayError):
        return None


def require_room(nodes: int, edges: int) -> None:
    """Refuse what size alone rules out."""
    if nodes > limits.PICTURE_NODES:
        raise _too_large(nodes, edges)


def _too_large(nodes: int, edges: int) -> LimitError:
    message = _("this network is too large or tangled to draw: it has {nodes} nodes and {edges} edges")
    advice = _("write it as a .dot file with ppl draw, and open that in Graphviz")
    return LimitError(Diagnostic("too-large-to-draw", message.format(nodes=nodes, edges=edges), help=advice))


def _graph(boxes: Boxes, edges: Edges) -> graphlay.Graph:
    graph = graphlay.Graph()
    for box in boxes:
        graph.node(width=box.width, height=box.height, shape="ellipse" if box.oval else "box")
    for source, target in edges:
        graph.edge(source, target)
    return graph


def _centred(drawing: graphlay.Layout, boxes: Boxes, edges: Edges) -> graphlay.Layout:
    """A lone common cause or effect goes midway between its neighbours, where the library lines it up."""
    graph, nodes, moved = _graph(boxes, edges), drawing.nodes, False
    in_layer = Counter(node["rank"] for node in nodes)
    for index, node in enumerate(nodes):
        centre = graph.nodes[index]["position"] = dict(node["center"])
        parents, children = [a for a, b in edges if b == index], [b for a, b in edges if a == index]
        beside = [nodes[other]["center"]["x"] for other in parents + children]
        if beside and in_layer[node["rank"]] == 1 and 1 not in (len(parents), len(children)):
            centre["x"] = (min(beside) + max(beside)) / 2
            moved |= centre != node["center"]
    straight = all(len(edge["points"]) == 2 for edge in drawing.edges)
    return graphlay.reroute(graph, options=_STRAIGHT) if moved and straight else drawing


def _layout(drawing: graphlay.Layout) -> Layout:
    corner = drawing.bounds["min"]

    def place(point: dict[str, float]) -> complex:
        return complex(point["x"] - corner["x"] + _MARGIN, point["y"] - corner["y"] + _MARGIN)

    far = place(drawing.bounds["max"])
    return Layout(
        round(far.real) + _MARGIN,
        round(far.imag) + _MARGIN,
        [place(node["center"]) for node in drawing.nodes],
        [[place(point) for point in edge["points"]] for edge in drawing.edges],
    )
