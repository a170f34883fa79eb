import gzip
import random
from fractions import Fraction

import pytest
from click.testing import CliRunner

import ppl
from ppl.analysis import analyse
from ppl.cli import main
from ppl.diagnostics import Error, Source
from ppl.formats import read_network, write_network
from ppl.inference import full_table
from ppl.model.factor import Factor, Ratios
from ppl.model.network import Network
from ppl.model.variable import Variable
from tests.formats.samples import BIF, FIRST_PARENT_FASTEST, NET, P_C0, ROWS, UAI, XDSL, cells, chance, read
from tests.oracle import Case

FOREIGN = ["bif", "xmlbif", "net", "xdsl", "uai"]
WITH_DECISIONS = ["xmlbif", "net", "xdsl", "ppl"]

GATES = """var Cold, Flu, Fever
var Die[0..1] <1..3>
def Sum = Die[0] + 2 * Die[1]
def Ill = Cold or (Flu and Die[0] >= 2)
joint Cold, Flu { T, T: 1; T, F: 3; F, T: 2; F, F: 4 }
cpt Fever | Cold, Flu noisy_or <0.5, 1/3> leak 0.1
for i in 0..1 { prior Die[i] uniform }
"""

WIDE = "var X[1..40]; for i in 1..40 { prior X[i] 0.1 }; def Any = " + " or ".join(
    f"X[{i}]" for i in range(1, 41)
)

# Looking costs 1.125 and shows the weather, so the best plan earns 0.25 × 40 + 0.75 × 10 − 1.125.
TRIP = """var Weather <Sun, Rain>
var Seen <Sun, Rain, Nothing>
decision Look <Yes, No>
decision Go <Out, Home> | Seen
prior Weather <0.25, 0.75>
cpt Seen | Look, Weather { Yes, Sun: <1, 0, 0>; Yes, Rain: <0, 1, 0>; No, *: <0, 0, 1> }
utility Fun | Go, Weather { Out, Sun: 40; Out, Rain: -20; Home, *: 10 }
utility Cost | Look { Yes: -9/8; No: 0 }
"""


def compiled(text):
    return analyse(Source("model.ppl", text)).program().network


def reread(path):
    return compiled(path.read_text("utf-8")) if path.suffix == ".ppl" else read_network(path).network


def save(network, path):
    return write_network(network, path, full_table)


def convert(*arguments):
    return CliRunner().invoke(main, ["convert", *map(str, arguments)])


@pytest.mark.parametrize("kind", [*FOREIGN, "ppl"])
def test_the_text_of_each_format(tmp_path, kind, snapshot):
    save(read("bif", BIF).network, path := tmp_path / f"probe.{kind}")
    assert path.read_text() == snapshot
    assert chance(reread(path)) == P_C0


@pytest.mark.parametrize("kind", ["xmlbif", "net", "xdsl", "uai"])
def test_the_last_parent_changes_fastest(tmp_path, kind):
    # Judged from the text, as a reader with the same fault would hide it.
    save(read("bif", BIF).network, path := tmp_path / f"probe.{kind}")
    assert ROWS in " ".join(path.read_text().replace("(", " ").replace(")", " ").split())


@pytest.mark.parametrize("kind", [*FOREIGN, "ppl"])
def test_weights_are_written_as_the_format_needs_them(tmp_path, kind):
    save(read("net", NET.replace("(1 3)", "(1.125 3.375)")).network, path := tmp_path / f"m.{kind}")
    assert chance(reread(path)) == P_C0


@pytest.mark.parametrize("kind", FOREIGN)
def test_gates_and_definitions_become_tables(tmp_path, kind):
    notes = save(compiled(GATES), path := tmp_path / f"m.{kind}")
    model, numbered = ppl.load(path), kind == "uai"
    # No fever: 0.9 × (0.1 × 1/2 × 2/3 + 0.3 × 1/2 + 0.2 × 2/3 + 0.4) = 0.645.
    assert model.posterior("2" if numbered else "Fever")["1" if numbered else "F"] == pytest.approx(0.645)
    assert bool(notes) == (kind != "xmlbif")


def test_tidy_text_keeps_what_the_model_said(tmp_path, snapshot):
    text = GATES + "factor Fever, Flu { T, T: 1.0230; else: 2/3 }"
    original = compiled(text)
    path = tmp_path / "m.ppl"
    assert not save(original, path)
    assert path.read_text() == snapshot
    again = reread(path)
    assert (again.variables, again.tables[2:3], again.joints) == (
        original.variables,
        original.tables[2:3],
        original.joints,
    )
    assert again.potentials[0].cells.fractions() == [Fraction("1.023"), *[Fraction(2, 3)] * 3]
    assert ppl.load(path).query("Sum | Ill").exact == ppl.parse(text).query("Sum | Ill").exact


def test_a_bare_graph_is_written_as_edges(tmp_path):
    save(compiled("edges A -> C, B -> C -> D"), path := tmp_path / "m.ppl")
    assert ppl.load(path).query("blanket(A)").value == ["B", "C"]


@pytest.mark.parametrize("kind", WITH_DECISIONS)
def test_an_influence_diagram_keeps_its_worth(tmp_path, kind):
    path = tmp_path / f"m.{kind}"
    assert not save(compiled(TRIP), path)
    assert ppl.load(path).query("MEU()").value == pytest.approx(16.375)


def test_what_a_decision_remembers_is_spelled_out_for_other_programs(tmp_path):
    save(compiled(TRIP), path := tmp_path / "m.net")
    assert "potential (Go | Look Seen)" in path.read_text()


@pytest.mark.parametrize(
    ("text", "kinds", "named"),
    [
        (TRIP, ["bif", "uai"], "Look, Go, Fun, Cost"),
        ("var A, B; factor A, B { T, T: 3; else: 1 }", ["bif", "net", "xdsl", "xmlbif"], "factors over A, B"),
        ("edges A -> B", FOREIGN, "a table for A, B"),
        (
            "data d {\nH, K\n1, a\n2, a\n3, b\n5, b\n}\nnaive_bayes K from d gaussian H",
            [*FOREIGN, "ppl"],
            "features H",
        ),
        (WIDE, FOREIGN, "Any has too many parents"),
        ("var Rare; prior Rare 1e-400", FOREIGN, "table of Rare"),
    ],
)
def test_what_a_format_cannot_hold_is_refused_by_name(tmp_path, text, kinds, named):
    for kind in kinds:
        with pytest.raises(Error, match=named):
            save(compiled(text), tmp_path / f"m.{kind}")
    assert not list(tmp_path.iterdir())


ODD = ["a b", "a_b", "<5", ">=7.5", "12+", "-3", "01", "é", "雨", "雪", "table", "node", "else", "_", "*"]
ODD += [
    'say "x"',
    "a\\b",
    "<b>&amp;",
    " x",
    "two\nlines",
    "%",
    "1e5",
    "R[0]",
    "x²",
    "a;b}",
    "# c",
    "“q”",
    "R₁",
]


@pytest.mark.parametrize("kind", [*FOREIGN, "ppl"])
def test_any_name_survives_or_is_reported(tmp_path, kind):
    count = len(ODD)
    variables = (Variable("Root", tuple(ODD)), *(Variable(name) for name in ODD))
    rows = Ratios([part for row in range(count) for part in (row, 32 - row)], 32)
    tables = (Factor((0,), Ratios([1] * count, count)), *(Factor((0, v + 1), rows) for v in range(count)))
    notes = save(Network(variables, ((), *[(0,)] * count), tables), path := tmp_path / f"m.{kind}")
    again = reread(path)
    assert all(cells(again, variable.name) == rows.fractions() for variable in again.variables[1:])
    report = "\n".join(note.message for note in notes)
    if kind == "ppl":
        assert again.variables == variables
    elif kind != "uai":
        now = [*again.variables[0].states, *(variable.name for variable in again.variables[1:])]
        assert all(old == new or f"{old} -> {new}" in report for old, new in zip(ODD * 2, now, strict=True))
    else:
        assert "Root -> 0" in report


def test_renamed_states_stay_readable_and_truth_valued(tmp_path):
    save(
        compiled('var A <"<5", ">=5">; var Test <+, ->; prior A uniform; prior Test 0.2'),
        path := tmp_path / "m.bif",
    )
    assert [variable.states for variable in reread(path).variables] == [
        ("lt_5", "ge_5"),
        ("positive", "negative"),
    ]


@pytest.mark.parametrize("seed", range(25))
def test_random_models_come_back_the_same(tmp_path, seed):
    rng = random.Random(seed)
    network = compiled(Case(rng, count=4, potentials=(undirected := seed % 2)).text())
    for kind in ["uai", "ppl"] if undirected else [*FOREIGN, "ppl"]:
        save(network, path := tmp_path / f"m.{kind}")
        again = reread(path)
        variable = 0 if kind == "uai" else again.index[network.variables[0].name]
        assert chance(again, variable) == pytest.approx(chance(network, 0))


def test_convert_writes_a_packed_file_and_says_what_it_left_out(tmp_path):
    (source := tmp_path / "in.ppl").write_text("P(A) = 0.25\nquery A\n")
    result = convert(source, target := tmp_path / "new" / "out.bif.gz")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "without its queries" in result.stderr
    assert b"table 0.25, 0.75;" in gzip.decompress(target.read_bytes())


def test_convert_carries_evidence_where_it_can(tmp_path):
    (source := tmp_path / "in.uai").write_text(UAI)
    (tmp_path / "in.evid").write_text("1 0 1")
    assert (
        convert(source, tmp_path / "out.uai").exit_code
        == convert(source, tmp_path / "out.ppl").exit_code
        == 0
    )
    assert read_network(tmp_path / "out.uai").evidence == {0: 1}
    assert 'observe "0"=1' in (tmp_path / "out.ppl").read_text()
    assert "evidence-left-out" in convert(source, tmp_path / "out.bif").stderr
    assert "old-evidence" in convert(tmp_path / "out.bif", tmp_path / "out.uai").stderr


def test_convert_takes_the_table_order(tmp_path):
    source, target = tmp_path / "in.xdsl", tmp_path / "out.bif"
    source.write_text(XDSL.replace(ROWS, FIRST_PARENT_FASTEST).replace("GeNIe 4.0", "aGrUM 2.0"))
    assert "--table-order" in convert(source, target).stderr
    assert convert(source, target, "--table-order", "agrum").exit_code == 0
    assert chance(reread(target)) == P_C0


def test_convert_refuses_its_own_input_and_unknown_endings(tmp_path):
    (source := tmp_path / "in.bif").write_text(BIF)
    assert (convert(source, source).exit_code, source.read_text()) == (2, BIF)
    result = convert(source, tmp_path / "out.docx")
    assert (result.exit_code, "unknown-format" in result.stderr) == (1, True)
