from fractions import Fraction
from xml.etree import ElementTree

import pytest

from ppl.analysis import analyse
from ppl.diagnostics import ImpossibleEvidence, Source
from ppl.model.events import Evidence
from ppl.model.network import Network
from ppl.model.variable import Variable
from ppl.render import pictures
from ppl.render.pictures.diagram import bars_of, percent

RADAR = "P(Musuh) = 0.01; P(Alarm | Musuh) = 0.95; P(Alarm | not Musuh) = 0.03"
UMBRELLA = """
var Rain, Forecast, Wet
prior Rain 0.3
cpt Forecast | Rain { T: 0.8; F: 0.1 }
decision Take <yes, no> | Forecast
cpt Wet | Rain, Take { T, no: 0.9; else: 0 }
utility Comfort | Wet { T: -10; F: 5 }
"""
MARKOV = "var A, B, C, D; factor A, B { T, T: 3; else: 1 }; factor B, C, D { T, T, T: 2; else: 1 }"


def network_of(text):
    return analyse(Source("model.ppl", text)).program().network


def drawn(network, observed):
    evidence = Evidence.of(observed)
    marginals = pictures.posteriors(network, evidence)
    return pictures.network_svg(network, marginals, pictures.observed_names(network, evidence))


def texts(element):
    return [text.text for text in element.findall(".//{*}text")]


def nodes(svg):
    """Each node's classes and texts."""
    return [(g.get("class"), *texts(g)) for g in ElementTree.fromstring(svg) if g.get("data-node")]


def links(diagram):
    return {(diagram.nodes[e.source].name, diagram.nodes[e.target].name, e.link) for e in diagram.edges}


def test_the_radar_shows_its_posterior_and_marks_the_evidence():
    assert nodes(drawn(network_of(RADAR), {1: 0})) == [
        ("node chance", "Musuh", "T", "24.2%", "F", "75.8%"),
        ("node chance observed", "Alarm", "T", "100%", "F", "0%"),
    ]


def test_without_marginals_the_evidence_is_in_the_name():
    svg = pictures.network_svg(network_of(RADAR), evidence={"Alarm": "F"})
    assert nodes(svg) == [("node chance", "Musuh"), ("node chance observed", "Alarm = F")]


def test_nothing_below_an_open_decision_has_numbers():
    network = network_of(UMBRELLA)
    shown = {name: (kind, *rest) for kind, name, *rest in nodes(drawn(network, {}))}
    assert shown["Forecast"] == ("node chance", "T", "31.0%", "F", "69.0%")
    assert shown["Take"] == ("node decision", "yes", "no")
    assert shown["Wet"] == ("node chance", "T", "F")
    assert shown["Comfort"] == ("node utility",)
    assert ("node chance", "Wet", "T", "27.0%", "F", "73.0%") in nodes(
        drawn(network, {network.index["Take"]: 1})
    )
    assert {("Forecast", "Take", "information"), ("Wet", "Comfort", "arrow")} < links(
        pictures.network_diagram(network)
    )


def test_a_bare_graph_has_no_bars():
    assert nodes(drawn(network_of("edges A -> B"), {})) == [("node chance", "A"), ("node chance", "B")]


def test_impossible_evidence_gives_no_picture_of_numbers():
    with pytest.raises(ImpossibleEvidence):
        drawn(network_of("P(A) = 1; P(B) = 0.5"), {0: 1})


def test_undirected_factors_are_lines():
    assert links(pictures.network_diagram(network_of(MARKOV))) == {
        (a, b, "line") for a, b in ["AB", "Bφ", "φC", "φD"]
    }


def test_the_factor_graph_joins_each_table_to_its_scope():
    assert {link[:2] for link in links(pictures.factor_diagram(network_of(RADAR)))} == {
        ("P(Musuh)", "Musuh"),
        ("Musuh", "P(Alarm | Musuh)"),
        ("P(Alarm | Musuh)", "Alarm"),
    }
    factors = pictures.factor_diagram(network_of(MARKOV)).nodes[4:]
    assert [node.name for node in factors] == ["φ(A, B)", "φ(B, C, D)"]


def test_a_feature_hangs_from_its_class():
    network = network_of(
        "data d {\nHeight, Kind\n1, a\n2, a\n5, b\n7, b\n}\nnaive_bayes Kind from d gaussian Height"
    )
    assert links(pictures.network_diagram(network)) == {("Kind", "Height", "arrow")}
    assert ("P(Height | Kind)", "Height", "line") in links(pictures.factor_diagram(network))


def test_evidence_below_an_open_decision_leaves_the_other_bars():
    network = network_of(UMBRELLA + "var Coin; prior Coin 0.5")
    bars = pictures.posteriors(network, Evidence.of({network.index["Wet"]: 0}))
    assert (bars["Rain"], bars["Coin"]["T"]) == ({}, 0.5)


def test_bars_are_as_long_as_their_probabilities():
    chart = ElementTree.fromstring(drawn(network_of("var X <a, b, c>; prior X <0.25, 0.75, 0>"), {}))
    short, long = (float(bar.get("width")) for bar in chart.findall(".//*[@class='bar']"))
    assert long == 3 * short
    assert texts(chart) == ["X", "a", "25.0%", "b", "75.0%", "c", "0%"]


def test_of_many_states_the_likeliest_are_shown_in_their_order():
    network = Network((Variable("N", tuple(map(str, range(100)))),), ((),), (None,))
    marginal = {str(n): n / 4950 for n in range(100)}
    ((_kind, _name, *rows, more),) = nodes(pictures.network_svg(network, {"N": marginal}))
    assert (rows[::2], more) == (list(map(str, range(89, 100))), "89 more states")
    assert "50" in nodes(pictures.network_svg(network, {}, {"N": "50"}))[0]


@pytest.mark.parametrize(
    ("probability", "text"),
    [
        (0.2425, "24.3%"),
        (0.0099945, "1.0%"),
        (0.0005, "0.05%"),
        (Fraction(1, 10**700), "<0.01%"),
        (1 - Fraction(1, 10**700), ">99.9%"),
        (0.9996, ">99.9%"),
    ],
)
def test_only_certainty_reads_as_certain(probability, text):
    assert percent(bars_of({"state": probability})[0].probability) == text


@pytest.mark.parametrize("name", ["<script>alert(1)</script>", '" onload="x', "a&amp;b", "]]>", "雨 🌧"])
def test_names_stay_text(name):
    network = Network((Variable(name, (name, "other")),), ((),), (None,))
    svg = pictures.network_svg(network, {name: {name: 0.5, "other": 0.5}})
    assert nodes(svg) == [("node chance", name, name, "50.0%", "other", "50.0%")]
    assert name in ElementTree.fromstring(svg).get("aria-label")


def test_control_codes_do_not_break_the_xml():
    svg = pictures.network_svg(Network((Variable("a\x01\uffff\nb", ("x",)),), ((),), (None,)))
    assert nodes(svg) == [("node chance", "a\ufffd\ufffd b")]
    assert len(svg.splitlines()) == 3  # the playground takes each child for one line


def test_a_picture_has_nothing_that_could_clash_with_another_on_the_page():
    for element in ElementTree.fromstring(drawn(network_of(UMBRELLA), {0: 0})).iter():
        assert "id" not in element.attrib and not element.tag.endswith("style")


def test_an_empty_network_is_an_empty_picture():
    assert nodes(pictures.network_svg(Network((), (), ()))) == []


def test_dot_escapes_names_and_keeps_shapes():
    dot = pictures.diagram_dot(
        pictures.network_diagram(network_of(UMBRELLA.replace("Comfort", r'"a\"&\\N"')))
    )
    assert r'label="a\"&amp;\\N", shape=diamond' in dot
    assert 'label="Take", shape=box' in dot
    assert (dot.count("->"), dot.count("dashed")) == (5, 1)
