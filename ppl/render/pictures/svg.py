"""Diagrams as SVG.

There is no id and no style sheet, so any number of pictures can share a page. Text stands on its node's own
fill and edges are mid-grey, so the page may be light or dark. The classes let a page restyle them.
Each child of the <svg> is one line of text, so that a page can replace only those that have changed.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Sequence
from functools import lru_cache

from ppl import limits
from ppl.i18n import _, current_language, ngettext
from ppl.model.names import listing
from ppl.numerals import format_number
from ppl.render.decimals import local_number
from ppl.render.pictures.diagram import (
    TINY,
    Bar,
    Diagram,
    Link,
    Vertex,
    percent,
)
from ppl.render.pictures.layout import Box, lay_out
from ppl.render.pictures.markup import clipped, element, point, safe, text_width
from ppl.render.pictures.palette import EDGE, FAINT, INK, PAPER, TRACK, colours_of

_NAME_SIZE, _STATE_SIZE = 13, 12
_HEAD, _ROW, _PAD = 26, 19, 9
_TRACK_WIDTH, _PERCENT_WIDTH = 48, 48
_NODE_ROWS = 12
_ARROW, _BEND = 9, 14


def diagram_svg(diagram: Diagram) -> str:
    nodes, edges = diagram.nodes, diagram.edges
    boxes = tuple(map(_box, nodes))
    layout = lay_out(boxes, tuple((edge.source, edge.target) for edge in edges))
    parts = [
        _node(index, *placed, current_language())
        for index, placed in enumerate(zip(nodes, boxes, layout.centres, strict=True))
    ]
    # Edges come last, so that no node hides half of a slanting arrowhead.
    for edge, route in zip(edges, layout.routes, strict=True):
        target, link = edge.target, edge.link
        if nodes[target].kind == "utility":
            route = [*route[:-1], _on_diamond(route[-1], layout.centres[target], boxes[target])]
        parts.append(_edge(tuple(route), link))
    return element(
        "svg",
        "\n".join(["", *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        class_="ppl-picture",
        viewBox=f"0 0 {layout.width} {layout.height}",
        width=layout.width,
        height=layout.height,
        role="img",
        aria_label=_("Network of {names}").format(names=listing([node.name for node in nodes])),
        font_family="Segoe UI, Helvetica, Arial, sans-serif",
        font_size=_STATE_SIZE,
        fill=INK,
    )


@lru_cache(maxsize=2 * limits.PICTURE_NODES)  # new evidence leaves much of a large network as it was
def _node(index: int, node: Vertex, box: Box, centre: complex, _language: str) -> str:
    return element(
        "g",
        element("title", safe(node.caption)) + (_card if node.bars else _plain)(node, box),
        class_=f"node {node.kind}" + (" observed" if node.observed is not None else ""),
        data_node=index,
        transform=f"translate({point(centre - complex(box.width, box.height) / 2)})",
    )


def _box(node: Vertex) -> Box:
    name = math.ceil(text_width(node.caption, _NAME_SIZE))
    if node.bars:
        width = max(name + 2 * _PAD, _rows_width(node.bars))
        return Box(width, _HEAD + min(len(node.bars), _NODE_ROWS) * _ROW + _PAD)
    if node.kind == "utility":
        return Box(round(1.4 * name) + 40, 56, oval=True)
    if node.kind == "factor":
        return Box(name + 2 * _PAD, 26)
    if node.kind == "decision":
        return Box(name + 4 * _PAD, 38)
    return Box(max(44, round(1.1 * name) + 26), 44, oval=True)


def _plain(node: Vertex, box: Box) -> str:
    """The textbook's shapes: an oval for chance, a rectangle for a decision, a diamond for utility."""
    colours = colours_of(node)
    x, y = box.width / 2, box.height / 2
    geometry: dict[str, str | float]
    if node.kind == "utility":
        corners = (complex(0, y), complex(x, 0), complex(box.width, y), complex(x, box.height))
        tag, geometry = "polygon", {"points": " ".join(map(point, corners))}
    elif box.oval:
        tag, geometry = "ellipse", {"cx": x, "cy": y, "rx": x, "ry": y}
    else:
        tag, geometry = "rect", {"width": box.width, "height": box.height}
    shape = element(
        tag,
        class_="outline tint",
        fill=colours.tint,
        stroke=colours.line,
        stroke_width=_line_width(node),
        stroke_dasharray="4 3" if node.kind == "feature" else None,
        **geometry,
    )
    return element("g", shape + _name(node, x, y), class_="name")


def _card(node: Vertex, box: Box) -> str:
    """A name above a bar for each state. A decision keeps its square corners."""
    colours = colours_of(node)
    r = 0 if node.kind == "decision" else 10
    head = f"M0,{_HEAD}V{r}a{r},{r} 0 0 1 {r},-{r}H{box.width - r}a{r},{r} 0 0 1 {r},{r}V{_HEAD}z"
    band = element("path", class_="tint", d=head, fill=colours.tint)
    size = {"width": box.width, "height": box.height, "rx": r}
    return (
        element("rect", fill=PAPER, **size)
        + element("g", band + _name(node, box.width / 2, _HEAD / 2), class_="name")
        + _rows(node, box.width)
        + element(
            "rect", class_="outline", fill="none", stroke=colours.line, stroke_width=_line_width(node), **size
        )
    )


def _line_width(node: Vertex) -> float:
    return 1.2 if node.observed is None else 2.5  # evidence shows without colour too


def _name(node: Vertex, x: float, y: float) -> str:
    return element(
        "text",
        safe(clipped(node.caption)),
        x=x,
        y=y + 4.5,
        text_anchor="middle",
        font_size=_NAME_SIZE,
        font_weight=None if node.kind == "factor" else 600,
        fill=PAPER if node.kind == "factor" else None,
    )


def _rows_width(bars: Sequence[Bar]) -> int:
    states = max(text_width(bar.state, _STATE_SIZE) for bar in bars)
    return math.ceil(states) + _TRACK_WIDTH + _PERCENT_WIDTH + 3 * _PAD


def _rows(node: Vertex, width: int) -> str:
    """A row for each state. If there is no room for all, the least likely share the last row."""
    bars, top, colour = node.bars, _HEAD + _PAD // 2, colours_of(node).line
    track = _TRACK_WIDTH + width - _rows_width(bars)
    left = width - _PAD - _PERCENT_WIDTH - track

    # Rows are most of a picture, and `element` would take five times as long over them.
    def row(bar: Bar, y: int) -> str:
        weight = ' font-weight="700"' if bar.state == node.observed else ""
        slot = f'x="{left}" y="{y + 5}" height="10" rx="2"'
        markup = (
            f"<title>{safe(_reading(bar))}</title>"
            f'<rect class="row" x="3" y="{y}" width="{width - 6}" height="{_ROW}" rx="4" fill="none"/>'
            f'<text x="{_PAD}" y="{y + 14}"{weight}>{safe(clipped(bar.state))}</text>'
            f'<rect {slot} width="{track}" fill="{TRACK}"/>'
        )
        if bar.probability:
            markup += (
                f'<rect class="bar" {slot} width="{max(1, bar.probability * track):.1f}" fill="{colour}"/>'
            )
        if bar.probability is not None:
            number = safe(percent(bar.probability))
            markup += f'<text x="{width - _PAD}" y="{y + 14}" text-anchor="end"{weight}>{number}</text>'
        return markup

    count = len(bars) if len(bars) <= _NODE_ROWS else _NODE_ROWS - 1
    shown = sorted(heapq.nlargest(count, range(len(bars)), key=lambda state: bars[state].probability or 0))
    rows = [
        element("g", row(bars[state], top + place * _ROW), class_="state", data_state=state)
        for place, state in enumerate(shown)
    ]
    if hidden := len(bars) - count:
        more = ngettext("{count} more state", "{count} more states", hidden).format(count=hidden)
        rows.append(element("text", safe(more), class_="more", x=_PAD, y=top + count * _ROW + 14, fill=FAINT))
    return "".join(rows)


def _reading(bar: Bar) -> str:
    if bar.probability is None:
        return bar.state
    number = f"< {TINY}" if bar.probability == TINY else format_number(bar.probability)
    return f"{bar.state}: {local_number(number)}"


def _on_diamond(on_oval: complex, centre: complex, box: Box) -> complex:
    """The layout knows no diamonds, and ends an edge on the oval around one."""
    offset = on_oval - centre
    return centre + offset / (2 * abs(offset.real) / box.width + 2 * abs(offset.imag) / box.height)


@lru_cache(maxsize=4 * limits.PICTURE_NODES)
def _edge(route: tuple[complex, ...], link: Link) -> str:
    *start, tip = route
    end, head = tip, ""
    if link != "line":
        back = _towards(tip, start[-1], _ARROW) - tip
        end = tip + back
        back *= _ARROW / (abs(back) or 1)
        corners = (tip, tip + back * (1 + 0.42j), tip + back * (1 - 0.42j))
        head = element("polygon", points=" ".join(map(point, corners)), fill=EDGE)
    path = f"M{point(start[0])}"
    for before, bend, after in zip(start, start[1:], [*start[2:], end], strict=False):
        path += f"L{point(_towards(bend, before, _BEND))}Q{point(bend)} {point(_towards(bend, after, _BEND))}"
    dashes = "5 4" if link == "information" else None
    line = element(
        "path", d=f"{path}L{point(end)}", fill="none", stroke=EDGE, stroke_width=1.4, stroke_dasharray=dashes
    )
    return element("g", line + head, class_=f"edge {link}")


def _towards(start: complex, goal: complex, distance: float) -> complex:
    """`distance` along the way, or halfway if that is nearer."""
    return start + (goal - start) * distance / max(abs(goal - start), 2 * distance)
