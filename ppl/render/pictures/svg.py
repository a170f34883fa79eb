"""Diagrams as SVG.

There is no id and no style sheet, so any number of pictures can share a page. Text stands on its node's own
fill and edges are mid-grey, so the page may be light or dark. The classes let a page restyle them.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Sequence

from ppl.i18n import _, ngettext
from ppl.model.names import listing
from ppl.numerals import format_number
from ppl.render.pictures.diagram import (
    TINY,
    Bar,
    Diagram,
    Distribution,
    Link,
    Node,
    bars_of,
    local_number,
    percent,
)
from ppl.render.pictures.layout import Box, lay_out
from ppl.render.pictures.markup import clipped, element, point, safe, text_width
from ppl.render.pictures.palette import EDGE, FAINT, INK, PAPER, TRACK, Colours, colours_of

_NAME_SIZE, _STATE_SIZE = 13, 12
_HEAD, _ROW, _PAD = 26, 19, 9
_TRACK_WIDTH, _CHART_TRACK_WIDTH, _PERCENT_WIDTH = 48, 200, 48
_NODE_ROWS, _CHART_ROWS = 12, 40
_ARROW, _BEND = 9, 14


def diagram_svg(diagram: Diagram) -> str:
    nodes, edges = diagram
    boxes = tuple(map(_box, nodes))
    layout = lay_out(boxes, tuple((edge.source, edge.target) for edge in edges))
    parts = []
    for index, (node, box, centre) in enumerate(zip(nodes, boxes, layout.centres, strict=True)):
        parts.append(
            element(
                "g",
                element("title", safe(node.caption)) + (_card if node.bars else _plain)(node, box),
                class_=f"node {node.kind}" + (" observed" if node.observed is not None else ""),
                data_node=index,
                transform=f"translate({point(centre - complex(box.width, box.height) / 2)})",
            )
        )
    # Edges come last, so that no node hides half of a slanting arrowhead.
    for (_source, target, link), route in zip(edges, layout.routes, strict=True):
        if nodes[target].kind == "utility":
            route = [*route[:-1], _on_diamond(route[-1], layout.centres[target], boxes[target])]
        parts.append(_edge(route, link))
    label = _("Network of {names}").format(names=listing([node.name for node in nodes]))
    return _svg(parts, layout.width, layout.height, label)


def bars_svg(distribution: Distribution) -> str:
    """A bar chart of one distribution."""
    bars = bars_of(distribution)
    width = _rows_width(bars, _CHART_TRACK_WIDTH)
    height = min(len(bars), _CHART_ROWS) * _ROW + 2 * _PAD
    frame = element(
        "rect",
        class_="outline",
        x=0.5,
        y=0.5,
        width=width - 1,
        height=height - 1,
        rx=8,
        fill=PAPER,
        stroke=TRACK,
    )
    rows = _rows(bars, _CHART_ROWS, _PAD, width, _CHART_TRACK_WIDTH, colours_of(Node("chance", "")), None)
    label = _("Bar chart of {names}").format(names=listing([_reading(bar) for bar in bars]))
    return _svg([frame, rows], width, height, label)


def _svg(parts: Sequence[str], width: int, height: int, label: str) -> str:
    return element(
        "svg",
        "\n".join(["", *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        class_="ppl-picture",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        role="img",
        aria_label=label,
        font_family="Segoe UI, Helvetica, Arial, sans-serif",
        font_size=_STATE_SIZE,
        fill=INK,
    )


def _box(node: Node) -> Box:
    name = math.ceil(text_width(node.caption, _NAME_SIZE))
    if node.bars:
        width = max(name + 2 * _PAD, _rows_width(node.bars, _TRACK_WIDTH))
        return Box(width, _HEAD + min(len(node.bars), _NODE_ROWS) * _ROW + _PAD)
    if node.kind == "utility":
        return Box(round(1.4 * name) + 40, 56, oval=True)
    if node.kind == "factor":
        return Box(name + 2 * _PAD, 26)
    if node.kind == "decision":
        return Box(name + 4 * _PAD, 38)
    return Box(max(44, round(1.1 * name) + 26), 44, oval=True)


def _plain(node: Node, box: Box) -> str:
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


def _card(node: Node, box: Box) -> str:
    """A name above a bar for each state. A decision keeps its square corners."""
    colours = colours_of(node)
    r = 0 if node.kind == "decision" else 10
    head = f"M0,{_HEAD}V{r}a{r},{r} 0 0 1 {r},-{r}H{box.width - r}a{r},{r} 0 0 1 {r},{r}V{_HEAD}z"
    band = element("path", class_="tint", d=head, fill=colours.tint)
    size = {"width": box.width, "height": box.height, "rx": r}
    return (
        element("rect", fill=PAPER, **size)
        + element("g", band + _name(node, box.width / 2, _HEAD / 2), class_="name")
        + _rows(node.bars, _NODE_ROWS, _HEAD + _PAD // 2, box.width, _TRACK_WIDTH, colours, node.observed)
        + element(
            "rect", class_="outline", fill="none", stroke=colours.line, stroke_width=_line_width(node), **size
        )
    )


def _line_width(node: Node) -> float:
    return 1.2 if node.observed is None else 2.5  # evidence shows without colour too


def _name(node: Node, x: float, y: float) -> str:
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


def _rows_width(bars: Sequence[Bar], track: int) -> int:
    states = max((text_width(bar.state, _STATE_SIZE) for bar in bars), default=0)
    return math.ceil(states) + track + _PERCENT_WIDTH + 3 * _PAD


def _rows(
    bars: Sequence[Bar], room: int, top: int, width: int, track: int, colours: Colours, observed: str | None
) -> str:
    """A row for each state. If there is no room for all, the least likely share the last row."""
    track += width - _rows_width(bars, track)
    left = width - _PAD - _PERCENT_WIDTH - track

    def row(bar: Bar, y: int) -> str:
        weight = 700 if bar.state == observed else None
        parts = [
            element("title", safe(_reading(bar))),
            element("rect", class_="row", x=3, y=y, width=width - 6, height=_ROW, rx=4, fill="none"),
            element("text", safe(clipped(bar.state)), x=_PAD, y=y + 14, font_weight=weight),
            element("rect", x=left, y=y + 5, width=track, height=10, rx=2, fill=TRACK),
        ]
        if bar.probability:
            length = max(1, bar.probability * track)
            parts.append(
                element(
                    "rect", class_="bar", x=left, y=y + 5, width=length, height=10, rx=2, fill=colours.line
                )
            )
        if bar.probability is not None:
            number = safe(percent(bar.probability))
            parts.append(
                element("text", number, x=width - _PAD, y=y + 14, text_anchor="end", font_weight=weight)
            )
        return "".join(parts)

    count = len(bars) if len(bars) <= room else room - 1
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


def _edge(route: Sequence[complex], link: Link) -> str:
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
