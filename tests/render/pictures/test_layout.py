import random
from itertools import combinations, pairwise

import pytest

from ppl import limits
from ppl.diagnostics import LimitError
from ppl.render.pictures.layout import Box, lay_out


def random_graph(seed, size):
    draw = random.Random(seed)
    boxes = tuple(Box(draw.randint(44, 220), draw.randint(26, 200), draw.random() < 0.3) for _ in range(size))
    edges = {(draw.randrange(max(0, child - 12), child), child) for child in range(1, size) for _ in range(2)}
    return boxes, tuple(edge for edge in sorted(edges) if draw.random() < 0.7)


def reach(point, centre, box):
    """Below 1 inside the node, and 1 on its outline."""
    x, y = abs(point.real - centre.real) / box.width * 2, abs(point.imag - centre.imag) / box.height * 2
    return (x * x + y * y) ** 0.5 if box.oval else max(x, y)


@pytest.mark.parametrize(("seed", "size"), [*((seed, 3 + 2 * seed) for seed in range(20)), (0, 110)])
def test_nodes_stay_apart_and_edges_go_around_them(seed, size):
    boxes, edges = random_graph(seed, size)
    layout = lay_out(boxes, edges)
    nodes = list(zip(layout.centres, boxes, strict=True))
    for centre, box in nodes:
        assert box.width / 2 < centre.real < layout.width - box.width / 2
        assert box.height / 2 < centre.imag < layout.height - box.height / 2
    for (a, first), (b, second) in combinations(nodes, 2):
        gap = a - b
        assert (
            2 * abs(gap.real) > first.width + second.width or 2 * abs(gap.imag) > first.height + second.height
        )
    for (source, target), route in zip(edges, layout.routes, strict=True):
        assert layout.centres[source].imag < layout.centres[target].imag
        assert reach(route[0], *nodes[source]) == pytest.approx(1, abs=0.05)
        assert reach(route[-1], *nodes[target]) == pytest.approx(1, abs=0.05)
        points = [a + (b - a) * step / 12 for a, b in pairwise(route) for step in range(12)]
        assert all(0 < point.real < layout.width and 0 < point.imag < layout.height for point in points)
        assert min(reach(point, *node) for point in points for node in nodes) > 0.93


def test_a_common_effect_stands_midway_between_its_causes():
    left, right, effect = lay_out((Box(130, 70),) * 3, ((0, 2), (1, 2))).centres
    assert effect.real == (left.real + right.real) / 2


def test_a_variable_with_a_thousand_children_is_laid_out():
    layout = lay_out((Box(60, 40),) * 1001, tuple((0, child) for child in range(1, 1001)))
    assert len(set(layout.centres)) == 1001


@pytest.mark.parametrize(
    ("size", "edges"), [(limits.PICTURE_NODES + 1, ()), (80, tuple(combinations(range(80), 2)))]
)
def test_too_large_or_tangled_is_refused_with_what_to_do(size, edges):
    with pytest.raises(LimitError, match=rf"(?s){size} nodes.*\.dot"):
        lay_out((Box(60, 40),) * size, edges)
