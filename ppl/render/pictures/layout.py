"""Where nodes go and how edges run. This is all that knows the layout library."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import pygraphviz

from ppl import limits
from ppl.diagnostics import LimitError
from ppl.i18n import _
from ppl.sandbox import Sandbox

_MARGIN = 8
_SMALL = 100  # nodes, and edges
_POINTS = 72  # in an inch, which Graphviz takes sizes in
_STYLE = {"ranksep": 48 / _POINTS, "nodesep": 24 / _POINTS, "splines": "polyline"}
_QUICK = {"nslimit": 2, "nslimit1": 2, "mclimit": 0.2}  # fewer polishing passes, which can take minutes
_turn = threading.Lock()  # Graphviz keeps its state in globals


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
    if max(len(boxes), len(edges)) <= _SMALL:
        with _turn:
            return _by_graphviz(boxes, edges, {})
    try:
        # Size alone does not tell how long a tangle takes, and the library can't be interrupted.
        with Sandbox(limits.PICTURE_SECONDS, limits.MEMORY) as sandbox:
            return sandbox.run(_by_graphviz, boxes, edges, _QUICK)
    except LimitError:
        return None


def _by_graphviz(boxes: Boxes, edges: Edges, tuning: Mapping[str, float]) -> Layout:
    graph = pygraphviz.AGraph(directed=True, strict=False, **_STYLE, **tuning)
    graph.node_attr.update(label="", fixedsize="true")
    for n, box in enumerate(boxes):
        shape = "ellipse" if box.oval else "box"
        graph.add_node(n, shape=shape, width=box.width / _POINTS, height=box.height / _POINTS)
    for n, (source, target) in enumerate(edges):
        graph.add_edge(source, target, key=str(n), dir="none")
    graph.layout("dot")
    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))

    def place(position: str) -> complex:
        x, y = map(float, position.split(","))
        return complex(x - left + _MARGIN, top - y + _MARGIN)

    centres = [place(graph.get_node(n).attr["pos"]) for n in range(len(boxes))]
    # A route is a chain of cubic curves. These are straight, so every third point is all it takes.
    curves = (graph.get_edge(*ends, key=str(n)).attr["pos"].split() for n, ends in enumerate(edges))
    routes = [list(dict.fromkeys(map(place, curve[::3]))) for curve in curves]
    return Layout(round(right - left) + 2 * _MARGIN, round(top - bottom) + 2 * _MARGIN, centres, routes)


def require_room(nodes: int, edges: int) -> None:
    """Refuse what size alone rules out."""
    if nodes > limits.PICTURE_NODES:
        raise _too_large(nodes, edges)


def _too_large(nodes: int, edges: int) -> LimitError:
    message = _("this network is too large or tangled to draw: it has {nodes} nodes and {edges} edges")
    advice = _("write it as a .dot file with ppl draw, and open that in Graphviz")
    return LimitError.of("too-large-to-draw", message.format(nodes=nodes, edges=edges), help=advice)
