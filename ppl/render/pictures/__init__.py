"""Pictures of networks: network -> diagram -> SVG or DOT."""

from __future__ import annotations

from ppl.model.network import Network
from ppl.render.pictures.diagram import Marginals, Observed, factor_diagram, network_diagram
from ppl.render.pictures.dot import diagram_dot
from ppl.render.pictures.layout import require_room
from ppl.render.pictures.numbers import observed_names, posteriors
from ppl.render.pictures.svg import diagram_svg

__all__ = [
    "diagram_dot",
    "diagram_svg",
    "factor_diagram",
    "network_diagram",
    "network_svg",
    "observed_names",
    "posteriors",
    "require_room",
]


def network_svg(
    network: Network, marginals: Marginals | None = None, evidence: Observed | None = None
) -> str:
    """The network, with bars in the variables that `marginals` has. LimitError if it is too large to draw."""
    return diagram_svg(network_diagram(network, marginals, evidence))
