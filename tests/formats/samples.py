"""One small network in each dialect, and helpers to read it.

A = (.25, .75), B = (.1, .3, .6), and P(c0 | A, B) = .9 .8 .6 .5 .3 .05 with B changing fastest. So
P(c0) = .25 (.09 + .24 + .36) + .75 (.05 + .09 + .03) = 0.3. With the parents swapped it would be 0.36.
"""

import math
from fractions import Fraction
from itertools import product

import pytest

from ppl.diagnostics import Error, Source
from ppl.formats import parse_network

P_C0 = Fraction(3, 10)
ROWS = "0.9 0.1 0.8 0.2 0.6 0.4 0.5 0.5 0.3 0.7 0.05 0.95"
FIRST_PARENT_FASTEST = "0.9 0.1 0.5 0.5 0.8 0.2 0.3 0.7 0.6 0.4 0.05 0.95"
CHILD_SLOWEST = "0.9 0.8 0.6 0.5 0.3 0.05 0.1 0.2 0.4 0.5 0.7 0.95"

BIF = """network n {
}
variable A {
  type discrete [ 2 ] { a0, a1 };
}
variable B {
  type discrete [ 3 ] { b0, b1, b2 };
}
variable C {
  type discrete [ 2 ] { c0, c1 };
}
probability ( A ) {
  table 0.25, 0.75;
}
probability ( B ) {
  table 0.1, 0.3, 0.6;
}
probability ( C | A, B ) {
  (a0, b0) 0.9, 0.1;
  (a1, b0) 0.5, 0.5;
  (a0, b1) 0.8, 0.2;
  (a1, b1) 0.3, 0.7;
  (a0, b2) 0.6, 0.4;
  (a1, b2) 0.05, 0.95;
}
"""

JAVABAYES = f"""// A comment with a "quotation mark
network "a; net" {{ property "variable X {{" ; }}
probability ( "A" ) {{ table 0.25 0.75 ; }}
variable "A" {{ //2 values
  property url = http://example.org/x ;
  type discrete[2] {{ "a (0)" "a \\"1\\" // }}" }};
  property "position = (1, 2); x" ;
}}
/* outer /* inner */ still a comment */
variable "B" {{ type discrete[3] {{ "b0" "b1" "b2" }}; }}
variable "C" {{ type discrete[2] {{ "c0" "c1" }}; }}
probability ( "B" ) {{ table .1 3e-1 0.6 ; }}
probability ( "C" "A" "B" ) {{ table {CHILD_SLOWEST} ; }}
"""

NET = """net { node_size = (80 40); name = probe; HR_Desc = "100% {sure}; \\"yes\\""; }
node A { label = ""; states = ("a 0" "a 1"); }
discrete node B { states = (b0 b1 b2); }  % node X { }
node C
{
  states = ("c0" "c1");
}
potential (A |) { data = (1 3); }
potential (B) { data = (0.1 0.3 0.6); }
potential (C | A B)
{
  data
   = ((( 90 10 )  % A=0 B=0
       ( 8 2 )    % A=0 B=1
       ( 3 2 ))
      (( 1 1 ) ( 0.3 0.7 ) ( 1 19 )));
}
"""

XMLBIF = f"""<?xml version="1.0"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> ]>
<BIF VERSION="0.3" xmlns="urn:example"><NETWORK><!-- <VARIABLE> -->
<VARIABLE TYPE="nature"><NAME>A</NAME><OUTCOME>&apos;(-inf-5]&apos;</OUTCOME><OUTCOME>a1</OUTCOME></VARIABLE>
<VARIABLE><NAME> B </NAME><OUTCOME>b0</OUTCOME><OUTCOME>b1</OUTCOME><OUTCOME>b2</OUTCOME></VARIABLE>
<variable><name>C</name><outcome>c0</outcome><outcome>c1</outcome></variable>
<DEFINITION><FOR>A</FOR><TABLE>0.25 0.75</TABLE></DEFINITION>
<DEFINITION><FOR>B</FOR><TABLE>0.1 0.3 0.6</TABLE></DEFINITION>
<DEFINITION><FOR>C</FOR><GIVEN>A</GIVEN><GIVEN>B</GIVEN>
<TABLE>{ROWS}</TABLE></DEFINITION>
</NETWORK></BIF>
"""

OLD_XMLBIF = (
    XMLBIF.replace("<?xml version", "<?XML VERSION")
    .replace(' VERSION="0.3"', "")
    .replace("OUTCOME", "VALUE")
    .replace("DEFINITION", "PROBABILITY")
    .replace(ROWS, CHILD_SLOWEST)
)


def xdsl(nodes, app="GeNIe 4.0"):
    return f"""<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="n"><nodes>
{nodes}
</nodes><extensions><genie app="{app}"><node id="A"><name>Not A</name></node></genie></extensions></smile>
"""


ROOTS = """<cpt id="A"><state id="a0"/><state id="a1"/><probabilities>0.25 0.75</probabilities></cpt>
<cpt id="B"><state id="b0"/><state id="b1"/><state id="b2"/><probabilities>0.1 0.3 0.6</probabilities></cpt>
"""
XDSL = xdsl(f"""{ROOTS}<cpt id="C"><state id="c0"/><state id="c1"/><parents>A B</parents>
<probabilities>{ROWS}</probabilities></cpt>""")

UAI = f"""c the tables need not be in the order of the variables
BAYES
3
2 3 2
3
3 0 1 2
1 1
1 0

12 {ROWS}
3 0.1 0.3 0.6
2 0.25 0.75
"""

SAMPLES = {
    "bif": [BIF, JAVABAYES],
    "net": [NET],
    "uai": [UAI],
    "xdsl": [XDSL],
    "xmlbif": [XMLBIF, OLD_XMLBIF],
}


def read(kind, text, order=None):
    return parse_network(Source(f"model.{kind}", text), kind, order)


def refusal(kind, text):
    with pytest.raises(Error) as caught:
        read(kind, text)
    return caught.value.diagnostics[0]


def cells(network, name):
    return network.tables[network.index[name]].cells.fractions()


def chance(network, variable=2, state=0):
    """By brute force over plain tables, with the last variable of a scope changing fastest."""
    factors = [(f.scope, f.cells.fractions()) for f in (*network.tables, *network.potentials) if f]
    weights = {}
    for states in product(*map(range, network.sizes)):
        positions = [list(product(*(range(network.sizes[v]) for v in scope))) for scope, _ in factors]
        weights[states] = math.prod(
            values[rows.index(tuple(states[v] for v in scope))]
            for (scope, values), rows in zip(factors, positions, strict=True)
        )
    return sum(w for states, w in weights.items() if states[variable] == state) / sum(weights.values())
