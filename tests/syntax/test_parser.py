import random
from dataclasses import fields

import pytest

from ppl.diagnostics import ModelError, Source, Span
from ppl.syntax import parse, parse_leniently, plain, tree

ASSIGNMENT = """assignment "Tugas “1”" { language id; tolerance abs 0,001 }
problem radar "Deteksi"
{
  param p in 0,01 .. 0.05 step 0.005
  param h in {0.9, 0.95}
  require P(M | A) < 0.6 and not p = h
  text "Peluang {p}; # (bukan
komentar"
  question q1 { ask P(A) using elimination; points 2,5; tolerance 1% }
  question 2 { ask model structure }
  question { choices "ya", "tidak, sama sekali"; answer B }
  question q4 {
    ask model | A
    choices 90%, 15.4%, 1/3
    follow p * h / q1
    mistake h - 0.03 "Bukan \\"kurang\\"." credit 25%
  }
}
"""


def contents(node):
    return node if isinstance(node, tuple) else [getattr(node, field.name) for field in fields(node)]


def outline(node):
    if isinstance(node, tree.Name | tree.Number):
        return node.text
    if isinstance(node, tuple | tree.Node):
        inside = " ".join(outline(part) for part in contents(node) if not isinstance(part, Span))
        return f"{type(node).__name__.removeprefix('tuple')}({inside})"
    return repr(node)


def test_assignment_statements(snapshot):
    head, problem = parse(Source("tugas.ppl", ASSIGNMENT))
    assert "\n".join(map(outline, [head, *problem.body])) == snapshot


@pytest.mark.parametrize("text", ["choices 15,4%, 5%", "param p in {0,01, 0,02}", "param p in {0,1; 0,2}"])
def test_decimal_commas_in_a_list_of_any_length(text):
    with pytest.raises(ModelError, match="decimal-comma"):
        parse(Source("m", text))


def test_spans_point_into_the_text_as_typed():
    _var, query = parse(Source("m", "var É <a, b>\n\tquery  P(¬R₁[t − 1] |\n “a b”)  # (\n"))
    assert query.span.text == "query  P(¬R₁[t − 1] |\n “a b”)"
    names = [(name.text, name.span.text) for name in tree.names_in(query)]
    assert names == [("R1", "R₁[t − 1]"), ("t", "t"), ("a b", "“a b”")]


def test_reading_goes_on_after_each_error():
    text = "var 1; var A\ncpt B | {\n T: 1\n}\nfor i in 1..2 { let = 1; let x = 2 }\nquery A"
    statements, errors = parse_leniently(Source("m", text))
    assert [type(statement).__name__ for statement in statements] == [
        "Broken",
        "Var",
        "Broken",
        "For",
        "QueryLine",
    ]
    assert [type(statement) for statement in statements[3].body] == [tree.Broken, tree.Let]
    assert [error.span.line for error in errors] == [1, 2, 5]


def test_a_plain_query_is_the_tree_that_the_grammar_makes():
    rng, taken = random.Random(0), 0
    items = ["A", "b_1=T", "X=01", "expect", "P", "order=2", "not", "in=a", "é", "A=", "1", "A=B=C"]

    def listed():
        return rng.choice([", ", ","]).join(rng.choices(items, [9] * 6 + [1] * 6, k=rng.randint(1, 3)))

    def bare(node):
        if isinstance(node, Span):
            return node[1:]
        return (type(node), *map(bare, contents(node))) if isinstance(node, tuple | tree.Node) else node

    for _ in range(400):
        asked = listed() + rng.choice(["", " | " + listed(), "|" + listed()])
        asked = rng.choice(["{}", "P({})", "MAP({})"]).format(asked)
        text = "uery " + asked + rng.choice(["", " expect 0.25", " expect 5%", "  # note", " expect 1/3"])
        if quick := plain.statement(Source("m", "q" + text), 0):
            taken += 1
            assert bare((quick,)) == bare(parse(Source("m", "Q" + text))), text
    assert taken > 150
