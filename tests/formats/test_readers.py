import gzip
import random
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import ppl
from ppl.diagnostics import Error
from ppl.formats import format_of, read_network
from ppl.model.network import NoisyOr
from tests.formats.samples import (
    BIF,
    CHILD_SLOWEST,
    FIRST_PARENT_FASTEST,
    JAVABAYES,
    NET,
    OLD_XMLBIF,
    P_C0,
    ROOTS,
    ROWS,
    SAMPLES,
    UAI,
    XDSL,
    XMLBIF,
    cells,
    chance,
    read,
    refusal,
    xdsl,
)

AGRUM_UAI = re.sub(r"(?m)^(3 0 1 2|1 1|1 0)$", r"\1   # name", UAI).replace(ROWS, FIRST_PARENT_FASTEST)
AGRUM_XDSL = XDSL.replace(ROWS, FIRST_PARENT_FASTEST).replace("GeNIe 4.0", "aGrUM 3.3.1")
ENTRIES = "".join(
    f"<ENTRY><VALUE>{a}</VALUE><VALUE>{b}</VALUE><TABLE>{row}</TABLE></ENTRY>"
    for a, b, row in [
        ("a1", "b2", ".05 .95"),
        ("a1", "b1", ".3 .7"),
        ("'(-inf-5]'", "b0", ".9 .1"),
        ("'(-inf-5]'", "b1", ".8 .2"),
        ("'(-inf-5]'", "b2", ".6 .4"),
    ]
)

DIALECTS = {
    "bnlearn": ("bif", BIF),
    "javabayes": ("bif", JAVABAYES),
    "no commas or bar": ("bif", BIF.replace(",", "").replace("|", "")),
    "no spaces": ("bif", BIF.replace(", ", ",").replace("( ", "(").replace(" {", "{")),
    "upper case": ("bif", BIF.replace("variable", "VARIABLE").replace("table", "Table")),
    "default": ("bif", BIF.replace("(a1, b0)", "default")),
    "star": ("bif", BIF.replace("(a0, b0)", "(*, b0)")),
    "quoted rows": ("bif", re.sub(r"\b([abc][012])\b", r'"\1, (x)"', BIF)),
    "odd bare states": ("bif", BIF.replace("b0", ">=7.5").replace("b1", "Asy/Patch").replace("b2", "12+")),
    "keywords as names": (
        "bif",
        BIF.replace("a0", "property").replace("b1", "table").replace("B", "property"),
    ),
    "spaces in bare names": ("bif", BIF.replace("b0", "very low").replace("B", "Blood type")),
    "unnested comments": ("bif", "/* a /* b */" + BIF),
    "ranges from pandas": ("bif", BIF.replace("b0", "(-0.5, 5.0]").replace("b1", "(5.0, inf]")),
    "ranges from R": ("bif", BIF.replace("a0", "[1,2]").replace("a1", "(2_1e+03]").replace("b2", "[0;1[")),
    "hugin": ("net", NET),
    "agrum's ranges": ("net", NET.replace("b0 b1 b2", "[-1;0.5[ [0.5;2[ [2;inf]")),
    "xmlbif 0.3": ("xmlbif", XMLBIF),
    "xmlbif 0.2": ("xmlbif", OLD_XMLBIF),
    "xmlbif 0.2 entries": (
        "xmlbif",
        OLD_XMLBIF.replace(f"<TABLE>{CHILD_SLOWEST}</TABLE>", ENTRIES + "<DEFAULT>.5 .5</DEFAULT>"),
    ),
    "genie": ("xdsl", XDSL),
    "agrum 3.3.1": ("xdsl", AGRUM_XDSL),
    "uai": ("uai", UAI),
    "uai with a remark": ("uai", UAI.replace("1 0\n", "1 0 # a root\n")),
    "markov": ("uai", UAI.replace("BAYES", "MARKOV").replace("0.25 0.75", "10 30")),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_gives_the_value_worked_by_hand(dialect):
    assert chance(read(*DIALECTS[dialect]).network) == P_C0


def test_names_stay_as_written():
    assert read("bif", JAVABAYES).network.variables[0] == ("A", ("a (0)", 'a "1" // }'))
    assert read("net", NET).network.variables[0] == ("A", ("a 0", "a 1"))
    assert read("xmlbif", XMLBIF).network.variables[0] == ("A", ("'(-inf-5]'", "a1"))
    assert read("uai", UAI).network.variables[1] == ("1", ("0", "1", "2"))


def test_a_large_table_with_repeated_rows_in_any_order():
    states = [f"s{i}" for i in range(60)]
    rows = [f"(s{i}) {i % 3 / 4}, {1 - i % 3 / 4};" for i in range(60)]
    random.Random(1).shuffle(rows)
    text = f"""variable A {{ type discrete [60] {{ {", ".join(states)} }}; }}
        variable B {{ type discrete [2] {{ x, y }}; }}
        probability (A) {{ table 1 {"0 " * 59}; }} probability (B | A) {{ {" ".join(rows)} }}"""
    assert cells(read("bif", text).network, "B")[::2] == [0, 0.25, 0.5] * 20


@pytest.mark.parametrize(("kind", "text"), [("xdsl", AGRUM_XDSL.replace("3.3.1", "1.9")), ("uai", AGRUM_UAI)])
def test_an_unknown_version_of_agrum_needs_the_order_stated(kind, text):
    assert refusal(kind, text).code == "unknown-order"
    assert chance(read(kind, text, "agrum").network) == P_C0
    assert chance(read(kind, text, "standard").network) == Fraction("0.36")


def test_the_order_is_not_asked_for_where_it_makes_no_difference():
    assert len(read("xdsl", xdsl(ROOTS, app="aGrUM 1.9")).network.variables) == 2


def test_rounded_rows_are_rescaled_with_one_note():
    loaded = read(
        "bif", BIF.replace("0.1, 0.3, 0.6", "0.333, 0.333, 0.333").replace("0.8, 0.2", "0.8, 0.2005")
    )
    (note,) = loaded.diagnostics
    assert (note.severity, note.span.line, note.message[:6]) == ("note", 16, "2 rows")
    assert cells(loaded.network, "B") == [Fraction(1, 3)] * 3
    assert not read("bif", BIF.replace("0.1, 0.3, 0.6", "0.333333, 0.333333, 0.333333")).diagnostics


FAULTS = [
    ("bif", BIF, "0.8, 0.2", "0.8, 0.202", "row-sum", 21, "0.8, 0.202"),
    ("bif", BIF, "0.8, 0.2", "1.2, -0.2", "negative", 21, "-0.2"),
    ("bif", BIF, "0.8, 0.2", "0.8, nan", "not-a-number", 21, "nan"),
    ("bif", BIF, "0.8, 0.2", "0.8, O.2", "not-a-number", 21, "O.2"),
    ("bif", BIF, "0.8, 0.2;\n  (a1, b1) 0.3,", "0.8;\n  (a1, b1) 0.2, 0.3,", "table-size", 21, "0.8"),
    ("bif", BIF, "0.25, 0.75", "0,25, 0,75", "table-size", 13, "0"),
    ("bif", BIF, "  (a1, b1) 0.3, 0.7;\n", "", "missing-row", 18, "probability ( C | A, B ) "),
    ("bif", BIF, "(a1, b1)", "(a1, b0)", "overlapping-rows", 22, "(a1, b0)"),
    ("bif", BIF, "(a1, b1)", "(a1, b7)", "unknown-state", 22, "(a1, b7)"),
    ("bif", BIF, "(a1, b1)", "(a1)", "row-labels", 22, "(a1)"),
    ("bif", BIF, "A, B )", "A, D )", "unknown-variable", 18, "probability ( C | A, D ) "),
    ("bif", BIF, "A, B )", "A, A )", "duplicate-parent", 18, "probability ( C | A, A ) "),
    ("bif", BIF, "variable C", "variable B", "duplicate-variable", 9, "variable B "),
    ("bif", BIF, "c0, c1", "c0, c0", "duplicate-state", 9, "variable C "),
    ("bif", BIF, "[ 3 ]", "[ 4 ]", "state-count", 7, "4"),
    ("bif", BIF, "( B ) {\n  table 0.1, 0.3, 0.6", "( A ) {\n  table 1 0", "duplicate-table", 15, None),
    ("bif", BIF, "probability ( B ) {\n  table 0.1, 0.3, 0.6;\n}", "", "missing-table", 6, "variable B "),
    ("bif", BIF, "( A ) {\n  table", "( A | C ) {\n  default", "cycle", 18, None),
    ("bif", BIF, "discrete [ 3 ] { b0, b1, b2 }", "continuous", "unsupported-node", 6, "variable B "),
    ("bif", BIF, "0.95;\n}", "0.95;", "unclosed", 18, "{"),
    ("bif", BIF, "variable B", "varible B", "syntax", 6, "varible"),
    ("bif", JAVABAYES, "0.7 0.95", "0.7 -1", "negative", 13, "-1"),
    ("net", NET, "( 8 2 )", "( 0 0 )", "row-sum", 14, "0 0"),
    ("net", NET, "( 8 2 )", "( 8 )", "table-size", 13, "90"),
    ("net", NET, "discrete node B", "continuous node B", "unsupported-node", 3, "continuous node B"),
    ("net", NET, "discrete node B", "function B", "unsupported-node", 3, "function B"),
    ("net", NET, "net {", "class Probe { node X {", "unsupported-node", 1, "class Probe"),
    ("net", NET, "data = (1 3)", "model_data = (Binomial (1, 0.5))", "unsupported-node", 8, None),
    ("net", NET, '"c1");', '"c1")', "syntax", 6, "states"),
    ("xmlbif", XMLBIF, "0.3 0.7", "0.3 0.6", "row-sum", 10, "0.3 0.6"),
    ("xmlbif", XMLBIF, "<FOR>B</FOR>", "", "syntax", 8, "<DEFINITION>"),
    ("xmlbif", XMLBIF, "<FOR>B</FOR>", "<FOR>B</GIVEN>", "syntax", 8, "G"),
    ("xmlbif", XMLBIF, "<!ELEMENT BIF ( NETWORK )*>", '<!ENTITY a "b">', "xml-entity", 2, "<!ENTITY"),
    ("xdsl", AGRUM_XDSL, "0.8 0.2", "0.8 0.3", "row-sum", 6, "0.8 0.3"),
    ("xdsl", XDSL, "</nodes>", '<equation id="E"/></nodes>', "unsupported-node", 7, '<equation id="E"/>'),
    ("xdsl", XDSL, 'cpt id="C"', 'cpt id="C" dynamic="plate"', "unsupported-node", 5, None),
    ("uai", UAI, "0.3 0.7", "0.3 0.6", "row-sum", 10, "0.3 0.6"),
    ("uai", UAI, "12 0.9", "11 0.9", "table-size", 10, "11"),
    ("uai", UAI, "1 1\n", "1 3\n", "unknown-variable", 7, "1"),
    ("uai", UAI, " 0.75", "", "syntax", 12, ""),
    ("uai", UAI, " 0.75", " 0.75 1", "syntax", 12, "1"),
    ("uai", UAI, "BAYES", "BAYS", "syntax", 2, "BAYS"),
    ("uai", UAI, "2 3 2", "2 999999999999 2", "too-many-states", 4, "999999999999"),
]


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: f"{fault[0]}-{fault[4]}")
def test_a_fault_is_shown_where_it_is(fault):
    kind, text, right, wrong, code, line, underlined = fault
    found = refusal(kind, text.replace(right, wrong))
    assert (found.code, found.span.source.name, found.span.line) == (code, f"model.{kind}", line)
    assert underlined in (None, found.span.text)


def test_a_bad_row_is_named_by_its_parents():
    assert (
        refusal("bif", BIF.replace("0.8, 0.2", "0.8, 0.3")).message
        == "P(C | A=a0, B=b1) adds up to 1.1, not 1"
    )


def test_a_default_row_cannot_ask_for_a_huge_table():
    names = [f"V{i}" for i in range(80)]
    text = "".join(f"variable {name} {{ type discrete [2] {{ a, b }}; }}" for name in names)
    text += f"probability ({', '.join(names)}) {{ default 0.5, 0.5; }}"
    assert refusal("bif", text).code == "table-too-large"


def test_hugin_nodes_without_labels_or_data():
    loaded = read(
        "net",
        """node N { states = ("" ""); subtype = number; state_values = (5 7); } potential (N) { }
        node I { states = ("" ""); subtype = interval; state_values = (0 1.5 infinity); }
        potential (I | N) { data = ((1 0) (1 3)); }""",
    )
    assert [variable.states for variable in loaded.network.variables] == [
        ("5", "7"),
        ("0 - 1.5", "1.5 - infinity"),
    ]
    assert chance(loaded.network, 1) == Fraction(5, 8)
    assert [note.code for note in loaded.diagnostics] == ["no-data", "rescaled"]


def test_a_deterministic_node():
    node = """<deterministic id="C"><state id="c0"/><state id="c1"/><parents>A B</parents>
        <resultingstates>c1 c0 c1 c1 c1 c0</resultingstates></deterministic>"""
    assert chance(read("xdsl", xdsl(ROOTS + node)).network) == Fraction("0.525")  # .25 × .3 + .75 × .6


def test_noisy_max_with_reordered_states():
    node = """<noisymax id="C"><state id="high"/><state id="low"/><state id="absent"/><parents>A B</parents>
        <strengths>0 1 1 2 0</strengths>
        <parameters>.5 .25 .25  0 0 1   .2 .4 .4  0 .5 .5  0 0 1   0 .1 .9</parameters></noisymax>"""
    table = cells(read("xdsl", xdsl(ROOTS + node)).network, "C")
    # a0, b1: absent = .25 × .4 × .9, and at most low = .5 × .8 × 1.
    assert table[3:6] == [Fraction("0.6"), Fraction("0.31"), Fraction("0.09")]
    assert table[9:12] == [0, Fraction("0.1"), Fraction("0.9")]  # a1, b0: only the leak
    assert table[15:] == [0, Fraction("0.55"), Fraction("0.45")]  # a1, b2
    assert refusal("xdsl", xdsl(ROOTS + node.replace("1 2 0", "1 1 0"))).code == "strengths"
    assert refusal("xdsl", xdsl(ROOTS + node.replace(".1 .9", ".1 .8"))).code == "row-sum"


def test_a_noisy_max_over_truth_values_stays_a_gate():
    text = """<cpt id="A"><state id="no"/><state id="yes"/><probabilities>.5 .5</probabilities></cpt>
        <noisymax id="C"><state id="True"/><state id="False"/><parents>A</parents>
        <strengths>1 0</strengths><parameters>.7 .3 0 1 .01 .99</parameters></noisymax>"""
    assert read("xdsl", xdsl(text)).network.tables[1] == NoisyOr((Fraction("0.7"),), Fraction("0.01"))


def test_weighted_sums_scale_their_utilities():
    nodes = """<utility id="U"><parents>A</parents><utilities>10 -3</utilities></utility>
        <utility id="V"><utilities>7</utilities></utility><utility id="W"><utilities>5</utilities></utility>
        <mau id="M"><parents>V U</parents><weights>2 0.1</weights></mau>
        <mau id="N"><parents>M V</parents><weights>3 -1</weights></mau>"""
    utilities = read("xdsl", xdsl(ROOTS + nodes)).network.utilities
    assert [u.table.cells.fractions() for u in utilities] == [[3, Fraction("-0.9")], [35], [5]]
    assert refusal("xdsl", xdsl(ROOTS + nodes.replace("M V", "M A"))).code == "unsupported-node"
    assert refusal("xdsl", xdsl(ROOTS + nodes.replace("V U", "N U"))).code == "cycle"


def test_decisions_are_taken_in_the_order_of_the_arrows():
    text = """decision Late { states = (a b); } decision Early { states = (a b); } node X { states = (a b); }
        potential (X | Early) { data = (1 0 0 1); } potential (Late | X) { } potential (Early) { }"""
    loaded = read("net", text)
    assert (loaded.network.decisions, loaded.diagnostics) == ((1, 0), ())
    loaded = read("net", text.replace("Late | X", "Late"))
    assert (loaded.network.decisions, loaded.diagnostics[0].code) == ((0, 1), "decision-order")


def test_a_markov_variable_in_no_factor_is_uniform():
    assert chance(read("uai", "MARKOV 2 2 4 2 1 0 0 2 1 3 1 5").network, 1) == Fraction(1, 4)


@pytest.mark.parametrize(
    ("name", "text", "evidence"),
    [
        ("m.uai.evid", "2 1 2\n0 1\n", {1: 2, 0: 1}),
        ("m.evid", "1 1 2", {1: 2}),
        ("m.evid", "1\n1 1 2", {1: 2}),
        ("m.evid", "0", {}),
        ("other.evid", "1 1 2", {}),
    ],
)
def test_evidence_beside_a_uai_file(tmp_path, name, text, evidence):
    (tmp_path / "m.uai.gz").write_bytes(gzip.compress(UAI.encode()))
    (tmp_path / name).write_text(text)
    assert read_network(tmp_path / "m.uai.gz").evidence == evidence


@pytest.mark.parametrize("text", ["1 3 0", "1 0 2", "2 0 0 0 1", "3 0 0", "2\n1 0 0\n1 0 1", "1 x 0"])
def test_bad_evidence_names_its_own_file(tmp_path, text):
    (tmp_path / "m.uai").write_text(UAI)
    (tmp_path / "m.evid").write_text(text)
    with pytest.raises(Error, match=r"m\.evid:1:"):
        read_network(tmp_path / "m.uai")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("kind", ["bif", "net", "xdsl", "xmlbif"])
def test_files_as_windows_saves_them(tmp_path, kind, encoding):
    path = tmp_path / f"Ré 1.{kind.upper()}"
    path.write_bytes(SAMPLES[kind][0].replace("c0", "café").replace("\n", "\r\n").encode(encoding))
    network = read_network(path).network
    assert (network.variables[2].states[0], chance(network)) == ("café", P_C0)


def test_formats_by_name():
    names = ["a.BIF.gz", "a.v2.xml", "a.ppl", "bif", "a.gz"]
    assert [format_of(Path(name)) for name in names] == ["bif", "xmlbif", None, None, None]


def test_importing_the_package_or_the_sheet_reader_needs_no_numpy():
    code = "import sys, ppl.sheets.sheet; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("dialect", DIALECTS)
def test_first_words_count_for_more_than_the_ending(tmp_path, dialect):
    kind, text = DIALECTS[dialect]
    path = tmp_path / ("n.net" if kind == "bif" else "n.bif")
    path.write_text(text, "utf-8")
    assert chance(read_network(path).network) == P_C0


def test_a_range_keeps_its_spelling():
    assert read(*DIALECTS["ranges from pandas"]).network.variables[1].states[:2] == (
        "(-0.5, 5.0]",
        "(5.0, inf]",
    )
    assert read(*DIALECTS["agrum's ranges"]).network.variables[1].states[0] == "[-1;0.5["


def test_pgmpys_order_is_not_taken_for_weights():
    assert "pgmpy" in refusal("uai", UAI.replace(ROWS, CHILD_SLOWEST)).help
    assert "MARKOV" in refusal("uai", UAI.replace("0.25 0.75", "1 3")).help


def test_a_space_in_a_nodes_name_is_named():
    assert "space" in refusal("net", NET.replace("node C", "node Blood type")).message


def test_floods_are_refused_before_they_are_read(monkeypatch):
    monkeypatch.setattr("ppl.limits.VARIABLES", 2)
    monkeypatch.setattr("ppl.limits.STATES", 3)
    assert refusal("xmlbif", "<BIF>" + "<a/>" * 40).code == "too-large"
    assert refusal("net", NET + "not even NET").code == "too-many-variables"
    assert refusal("net", NET.replace("b2", "b2 b3 b4 b5 b6")).code == "too-many-states"


def test_a_number_below_all_floats_is_not_read_as_zero(tmp_path):
    path = tmp_path / "tiny.uai"
    path.write_text("MARKOV 1 2 1 1 0 2 3e-300 0e-400")
    assert ppl.load(path).log10_weight() == pytest.approx(-299.52288)
    path.write_text("MARKOV 1 2 1 1 0 2 3e-300 1.5E-400")
    with pytest.raises(ppl.ModelError, match="too small"):
        ppl.load(path)
