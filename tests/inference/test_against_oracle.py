"""On seeded random networks, every path through the engine agrees with brute force."""

import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import ppl
from ppl.diagnostics import ImpossibleEvidence
from ppl.inference import Options, rows
from tests.oracle import Case, agrees, bar, matching

ROUNDS = 20


def cases(seed, **shape):
    rng = random.Random(seed)
    return [Case(rng, **shape) for _ in range(ROUNDS)]


def mixed(seed):
    return cases(seed)[:14] + cases(seed + 100, potentials=2)[:6]


def flat(value, row=()):
    if not isinstance(value, dict):
        return {row: value}
    return {key: cell for state, own in value.items() for key, cell in flat(own, (*row, int(state))).items()}


def check_posterior(engine, case, targets, evidence, expected):
    question = ", ".join(targets) + evidence
    if expected is None:
        with pytest.raises(ImpossibleEvidence):
            engine.ask(case.text(), question)
    else:
        assert flat(engine.ask(case.text(), question).value) == engine.same(expected)


def test_posteriors(engine):
    for case in mixed(1):
        targets, seen = case.some(1, 2), case.observations()
        check_posterior(engine, case, targets, bar(seen), case.posterior(targets, matching(seen)))


def test_marginals(engine):
    for case in mixed(2):
        seen = case.observations(2)
        if case.posterior([], matching(seen)):
            found = engine.ask(case.text(), f"marginals({bar(seen)})").value
            assert found.keys() == set(case.names) - seen.keys()
            for name, own in found.items():
                assert flat(own) == engine.same(case.posterior([name], matching(seen)))


def test_events(engine):
    for case in mixed(3):
        (asked, happens), (given, holds) = case.event(), case.event()
        total = case.joint([], holds)[()]
        if total:
            both = case.joint([], lambda world: holds(world) and happens(world))[()]  # noqa: B023
            assert engine.ask(case.text(), f"P({asked} | {given})").value == engine.same(both / total)
        else:
            with pytest.raises(ImpossibleEvidence):
                engine.ask(case.text(), f"P({asked} | {given})")


def test_interventions(engine):
    for case in cases(4):
        targets, done, seen = case.some(1, 2), case.observations(2), case.observations(1)
        evidence = bar(seen, *(f"do({name}={state})" for name, state in done.items()))
        check_posterior(engine, case, targets, evidence, case.posterior(targets, matching(seen), done))


def test_soft_evidence(engine):
    for case in mixed(5):
        targets, soft = case.some(1, 2), case.rng.choice(case.names)
        weights = {state: Fraction(case.rng.randint(1, 9), 10) for state in case.states[soft]}
        evidence = bar(f"likelihood({soft}, <{', '.join(map(str, weights.values()))}>)")
        expected = case.posterior(targets, lambda world: weights[world[soft]])  # noqa: B023
        check_posterior(engine, case, targets, evidence, expected)


def test_expectations(engine):
    for case in cases(6):
        a, b = case.some(2, 2)
        expected = sum(p * (x * y - x + 3) for (x, y), p in case.posterior([a, b], matching({})).items())
        assert engine.ask(case.text(), f"E({a} * {b} - {a} + 3)").value == engine.same(expected)


@pytest.mark.parametrize("everything", [False, True])
def test_most_probable_with_all_ties(engine, everything):
    for case in mixed(7):
        seen = case.observations(2)
        free = [name for name in case.names if name not in seen]
        targets = free if everything else case.some(1, 3, free)
        weights = case.joint(targets, matching(seen))
        if not (targets and (top := max(weights.values()))):
            continue
        question = f"mpe({bar(seen)})" if everything else f"map({', '.join(targets)}{bar(seen)})"
        try:
            found = engine.ask(case.text(), question)
        except ppl.LimitError:  # only the maximised variables can be sliced
            assert engine.options.max_memory < 1000 and not everything
            continue
        listed = [tuple(int(own[name]) for name in targets) for own in (found.value, *found.ties)]
        assert sorted(listed) == sorted(row for row, weight in weights.items() if weight == top)
        assert found.probability == engine.same(top / case.joint([], matching({}))[()])


def test_independence(engine):
    for case in cases(8, count=4, most_parents=2):
        a, b, c = case.some(3, 3)
        tables = [case.posterior([a, b], matching({c: state})) for state in case.states[c]]
        expected = all(
            p == sum(t[x, other] for other in case.states[b]) * sum(t[other, y] for other in case.states[a])
            for t in filter(None, tables)
            for (x, y), p in t.items()
        )
        try:
            assert engine.ask(case.text(), f"indep({a}; {b} | {c})").value is expected
        except ppl.QueryError as error:  # floats can show a dependence, but never rule one out
            assert error.diagnostics[0].code == "too-close" and expected and not engine.exact


def test_decisions(engine):
    if engine.options.max_memory < 1000:
        engine.options = replace(engine.options, max_memory=4000)
    for case in cases(9, count=5, decisions=2, most_parents=2):
        text, first = case.text(), case.decisions[0]
        assert engine.ask(text, "MEU()").value == engine.same(case.max_utility())
        expected = {str(action): case.max_utility({first: action}) for action in case.states[first]}
        assert engine.ask(text, f"EU({first})").value == engine.same(expected)
        if (root := case.names[0]) != first:
            gain = case.max_utility(revealed=[root]) - case.max_utility()
            assert engine.ask(text, f"VPI({root})").value == engine.same(gain)


def test_one_model_answers_many_float_queries():
    for case in cases(10, count=7, zeros=0.4):
        model = ppl.parse(case.text())
        worlds = [world for world, weight in case.worlds() if weight]
        for _ in range(6):
            target, seen = case.rng.choice(case.names), case.observations(4)
            named = {name: str(state) for name, state in seen.items()}
            if any(agrees(world, seen) for world in worlds):
                expected = case.posterior([target], matching(seen))
                assert flat(dict(model.posterior(target, named))) == pytest.approx(expected)
            else:
                with pytest.raises(ImpossibleEvidence):
                    model.posterior(target, named)


@pytest.mark.parametrize("sharing", [0, 10**9])
@pytest.mark.parametrize(("group", "memory"), [(100, 2**30), (3, 2**30), (100, 3000), (100, 200)])
def test_rows_with_empty_cells(program, monkeypatch, group, memory, sharing):
    monkeypatch.setattr(rows, "_LARGE_GROUP", group)
    monkeypatch.setattr(rows, "_SHARING", sharing)
    monkeypatch.setattr(rows, "_BLOCK", 5)
    for case in mixed(11):
        network = program(case.text()).network
        target, asked = case.rng.choice(case.names), case.some(0, 4)
        gaps = {name: case.rng.choice([0, 0.3, 1]) for name in asked}
        table = [
            {name: case.rng.choice(case.states[name]) for name in asked if case.rng.random() >= gaps[name]}
            for _ in range(8)
        ]
        columns = {
            network.index[name]: np.array(
                [case.states[name].index(r[name]) if name in r else -1 for r in table]
            )
            for name in asked
        }
        options = Options(max_memory=memory)
        found = rows.predict(network, network.index[target], columns, len(table), None, options)
        for seen, own in zip(table, found, strict=True):
            expected = case.posterior([target], matching(seen))
            assert list(own) == pytest.approx(list(expected.values())) if expected else np.isnan(own).all()
