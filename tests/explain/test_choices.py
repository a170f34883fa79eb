"""What solutions say is best, or blocks, or belongs. Worked out by hand, so no snapshot can bless a slip."""

import pytest

from ppl.explain.document import Tabular
from tests.solutions import EXAMPLES, document, printed, program

BURGLARY, OIL = (
    (EXAMPLES / "textbook" / f"{name}.ppl").read_text("utf-8") for name in ("burglary", "oil-wildcatter")
)
GRAPH = "var A, B, C, D; edges A -> B, B -> C, B -> D"
CALLS = "mpe(given JohnCalls, MaryCalls) using elimination"


@pytest.mark.parametrize(
    ("model", "query", "said"),
    [
        (GRAPH, "dsep(A; C | B)", "A → B → C B is in a chain, and is observed"),
        (GRAPH, "dsep(A; C)", "B is in a chain, and is not observed"),
        (GRAPH, "dsep(C; D | B)", "C ← B → D B is a fork, and is observed"),
        (GRAPH, "dsep(C; D)", "B is a fork, and is not observed"),
        (BURGLARY, "blanket(Alarm)", "parents: Burglary, Earthquake • its children: JohnCalls, MaryCalls •"),
        (BURGLARY, "blanket(Burglary)", "its children: Alarm • its children's other parents: Earthquake"),
        # 0.998 × 0.5922 beats 0.002 × 0.5985, and 0.999 × 0.00062874 beats 0.001 × 0.5910156.
        (BURGLARY, CALLS, "max(0.001197, 0.5910156) Earthquake=F"),
        (BURGLARY, CALLS, "The maximum is at Burglary=F."),
        # Raiffa's policy: drill unless the test shows no structure.
        (OIL, "MEU()", "none 0.41 Drill=no −10 open 0.35 Drill=yes 22.8571 closed 0.24 Drill=yes 77.5"),
    ],
    ids=lambda value: value if len(value) < 45 else "",
)
def test_what_is_said(model, query, said):
    assert said in printed(model, query)


@pytest.mark.parametrize(
    ("model", "query", "best"),
    [
        (OIL, "best(Drill | Test=yes, Result=none)", "no"),
        (OIL, "best(Test)", "yes"),
        (BURGLARY, "map(Alarm)", "F"),
    ],
    ids=["drill", "test", "alarm"],
)
def test_the_marked_row_is_the_best(model, query, best):
    *_others, table = (
        block for block in document(program(model), query).blocks if isinstance(block, Tabular)
    )
    assert [table.rows[place][0].text for place in table.marked] == [best]
