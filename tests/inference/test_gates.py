"""Noisy-OR, `def` and long events, against closed forms."""

from dataclasses import replace
from fractions import Fraction
from math import comb

import pytest

import ppl
from ppl.inference import full_table

FEVER = """
var Cold <no, yes>; var Flu, Malaria; var Fever <F, T>
prior Cold 0.2; prior Flu 0.5; prior Malaria 0.1
cpt Fever | Cold, Flu, Malaria noisy_or <0.4, 0.8, 0.9> leak 0.5
"""


def coins(count):
    return f"var C[1..{count}] <0, 1>\nfor i in 1..{count} {{ prior C[i] 0.5 }}\n"


def test_noisy_or(engine):
    quiet = Fraction("0.5") * Fraction("0.92") * Fraction("0.6") * Fraction("0.91")
    assert engine.ask(FEVER, "P(Fever)").value == engine.same(1 - quiet)
    assert engine.ask(FEVER, "P(Fever | Cold, not Flu, Malaria)").value == engine.same(Fraction("0.97"))
    assert engine.ask(FEVER, "P(Cold | do(Fever=T))").value == engine.same(Fraction("0.2"))


def test_mpe_sums_over_the_links_of_a_gate(engine):
    engine.options = replace(engine.options, max_memory=10**6)
    best = engine.ask(FEVER, "mpe(given Fever)")
    assert best.value == {"Cold": "no", "Flu": "T", "Malaria": "F"}
    assert best.probability == engine.same(Fraction("0.36") * Fraction("0.9"))


def test_full_tables(program):
    network = program(FEVER + "def Both = Cold and Flu").network
    fever, both = (full_table(network, network.index[name]).cells.floats() for name in ("Fever", "Both"))
    assert fever[:2] == pytest.approx([0.01, 0.99])  # no cold; flu and malaria
    assert both == [0, 1, 0, 1, 1, 0, 0, 1]


def test_a_long_sum_is_binomial():
    total = " + ".join(f"C[{i}]" for i in range(1, 61))
    model = ppl.parse(coins(60) + f"def Heads = {total}")
    expected = Fraction(sum(comb(60, k) for k in range(35, 61)), 2**60)
    assert model.query(f"P({total} >= 35)").exact == model.query("P(Heads >= 35)").exact == str(expected)
    assert model.query(f"E({total} | C[1]=1)").exact == "61/2"


def test_a_long_disjunction():
    anyone = " or ".join(f"C[{i}]" for i in range(1, 301))
    assert ppl.parse(coins(300)).query(f"P(C[1] | {anyone})").exact == str(Fraction(2**299, 2**300 - 1))


def test_the_mean_of_a_term_with_very_many_values():
    model = ppl.parse("var X <1..5000>; var A, B <1..100>; prior X uniform; prior A uniform; prior B uniform")
    assert model.query("E(X)").exact == "5001/2"
    assert model.query("E(1 - A * B)").exact == str(1 - Fraction(101, 2) ** 2)


def test_a_mean_divides_by_zero_only_if_that_can_happen():
    model = ppl.parse("var N <0..2>; prior N uniform")
    assert model.query("E(1 / N | N != 0)").exact == "3/4"
    with pytest.raises(ppl.QueryError, match="divides by zero"):
        model.query("E(1 / N)")
