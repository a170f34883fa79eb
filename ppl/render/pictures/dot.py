"""Diagrams in Graphviz's DOT language, which leaves the layout to whoever opens them."""

from __future__ import annotations

from ppl.diagnostics import printable
from ppl.render.pictures.diagram import Diagram, Vertex, percent
from ppl.render.pictures.palette import INK, PAPER, colours_of

_SHAPES = {
    "chance": "ellipse",
    "feature": "ellipse",
    "decision": "box",
    "utility": "diamond",
    "factor": "box",
}
_LINKS = {"arrow": "", "information": " [style=dashed]", "line": " [dir=none]"}


def diagram_dot(diagram: Diagram) -> str:
    lines = ['node [style=filled, fontname="Helvetica"]']
    lines += [f"n{index} [{_attributes(node)}]" for index, node in enumerate(diagram.nodes)]
    lines += [f"n{edge.source} -> n{edge.target}{_LINKS[edge.link]}" for edge in diagram.edges]
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}"


def _attributes(node: Vertex) -> str:
    rows = [f"{bar.state}: {percent(bar.probability)}" for bar in node.bars if bar.probability is not None]
    label = "\\n".join(map(_escaped, [node.caption, *rows]))
    own = colours_of(node)
    ink = PAPER if node.kind == "factor" else INK
    colours = f'color="{own.line}", fillcolor="{own.tint}", fontcolor="{ink}"'
    width = "" if node.observed is None else ", penwidth=2.5"  # evidence shows without colour too
    return f'label="{label}", shape={_SHAPES[node.kind]}, {colours}{width}'


def _escaped(text: str) -> str:
    # Graphviz reads HTML entities in any label.
    return printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;").replace("\n", " ")
