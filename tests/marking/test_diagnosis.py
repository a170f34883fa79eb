"""Simulated students make each mistake by sums over a joint table that is written out here."""

import random
from fractions import Fraction as F
from itertools import product
from math import prod

import pytest

from grader.marking import mark_paper
from grader.marks import Student
from grader.mistakes import flag_other_variants, foreseen, title, weaknesses
from ppl.i18n import language
from tests.marking.classroom import RADAR, mark, paper_of, submission


class Model:
    """From each variable's states, parents and rows: the text of the model, and its joint table."""

    def __init__(self, **variables):
        lines, self.states = [], {name: states.split() for name, (states, *_rest) in variables.items()}
        tables = {}
        for name, (_states, parents, rows) in variables.items():
            keys = list(product(*(self.states[parent] for parent in parents.split())))
            rows = [[F(p) for p in row.split()] for row in rows.split(";")]
            tables[name] = (
                parents.split(),
                {k: [*row, 1 - sum(row)] for k, row in zip(keys, rows, strict=True)},
            )
            body = {key: f"<{', '.join(map(str, row))}>" for key, row in tables[name][1].items()}
            lines.append(f"var {name} <{', '.join(self.states[name])}>")
            if parents:
                cells = "; ".join(f"{', '.join(key)}: {row}" for key, row in body.items())
                lines.append(f"cpt {name} | {', '.join(parents.split())} {{ {cells} }}")
            else:
                lines.append(f"prior {name} {body[()]}")
        self.text = "\n".join(lines) + "\n"
        worlds = [dict(zip(self.states, row, strict=True)) for row in product(*self.states.values())]
        self.joint = [
            (w, prod(t[tuple(w[p] for p in ps)][self.states[n].index(w[n])] for n, (ps, t) in tables.items()))
            for w in worlds
        ]

    def p(self, event, given=None):
        if given:
            return self.p(event | given) / self.p(given)
        return sum(chance for world, chance in self.joint if event.items() <= world.items())


FISH = Model(
    A=("a1 a2 a3 a4", "", ".25 .25 .25"),
    B=("b1 b2", "", ".6"),
    X=("x1 x2", "A B", ".5; .7; .6; .8; .4; .1; .2; .3"),
    C=("c1 c2 c3", "X", ".6 .2; .2 .3"),
    D=("d1 d2", "X", ".3; .6"),
)
BURGLARY = Model(
    B=("T F", "", ".001"),
    E=("T F", "", ".002"),
    A=("T F", "B E", ".95; .94; .29; .001"),
    J=("T F", "A", ".9; .05"),
    M=("T F", "A", ".7; .01"),
)
SPAM = Model(K=("Spam Ham", "", ".4"), G=("T F", "K", ".8; .1"), D=("T F", "K", ".55; .15"))

QUESTIONS = [
    (FISH, "X", "x1", {"C": "c1", "B": "b2"}),
    (FISH, "X", "x2", {"C": "c3", "D": "d2"}),
    (FISH, "C", "c2", {"D": "d1"}),
    (BURGLARY, "B", "T", {"J": "T", "M": "T"}),
    (BURGLARY, "E", "T", {"A": "T"}),
    (SPAM, "K", "Spam", {"G": "T"}),
    (SPAM, "K", "Ham", {"G": "T", "D": "F"}),
]


def slips(model, name, state, seen):
    p, h = model.p, {name: state}
    every = [{name: other} for other in model.states[name]]
    rival = next(other for other in every if other != h)
    yield "inverse", p(seen, h)
    yield "unnormalised", p(h | seen)
    yield "prior", p(h)
    yield "base-rate", p(seen, h) / sum(p(seen, other) for other in every)
    yield "complement", 1 - p(h, seen)
    yield "denominator", p(h | seen) / (p(seen) - p(rival | seen) + p(seen, rival))
    yield "evidence", p(seen)
    yield "subtraction", p(seen, h) - (p(seen) - p(h | seen)) / (1 - p(h))
    if len(seen) > 1:
        pieces = [{variable: value} for variable, value in seen.items()]
        yield from (("dropped-evidence", p(h, piece)) for piece in pieces)
        yield "independence", p(h | seen) / prod(map(p, pieces))
        naive = [p(other) * prod(p(piece, other) for piece in pieces) for other in every]
        yield "independence", naive[every.index(h)] / sum(naive)


def ask(model, target, seen):
    return model.text + f"query {target} | {', '.join(f'{v}={s}' for v, s in seen.items())}"


@pytest.mark.parametrize(("model", "name", "state", "seen"), QUESTIONS)
def test_every_mistake_is_named(model, name, state, seen):
    text, key = ask(model, f"{name}={state}", seen), model.p({name: state}, seen)
    for mistake, value in slips(model, name, state, seen):
        if value <= 0 or f"{float(value):#.4g}" == f"{float(key):#.4g}":
            continue
        digits = [4] if abs(value - key) < key / 50 else [3, 4]
        for typed in (f"{float(value):#.{count}g}" for count in digits):
            result = mark(text, typed)
            assert result.status == "wrong" and mistake in result.mistakes, (mistake, typed)
            assert ("possibly" in result.note) or len(result.mistakes) == 1


@pytest.mark.parametrize(("model", "name", "state", "seen"), QUESTIONS)
def test_no_right_answer_is_accused_and_few_random_ones_are_named(model, name, state, seen):
    text, key = ask(model, f"{name}={state}", seen), model.p({name: state}, seen)
    for typed in (str(key), *(f"{float(key):#.{digits}g}" for digits in range(2, 10))):
        result = mark(text, typed)
        assert (result.status, result.mistakes, result.note) == ("correct", (), "")
    wrong = [result for n in range(1, 1000) if (result := mark(text, f"0.{n:03}")).status == "wrong"]
    assert sum(bool(result.mistakes) for result in wrong) < 0.05 * len(wrong)


@pytest.mark.parametrize("mistake", ["inverse", "unnormalised", "prior", "base-rate", "dropped-evidence"])
def test_a_whole_distribution_shows_its_mistake(mistake):
    seen = {"D": "d1", "B": "b2"}
    values = [dict(slips(FISH, "C", state, seen))[mistake] for state in FISH.states["C"]]
    assert mistake in mark(ask(FISH, "C", seen), " ".join(f"{float(v):.4f}" for v in values)).mistakes


SCORE = SPAM.text + "query score(K=Spam | G, D)"
DICE = "var D <1..6>; prior D uniform\n"
LEARNED = """data d { a, b, K
 1, 1, Spam\n 1, 0, Spam\n 1, 1, Spam\n 0, 2, Spam\n 1, 1, Ham\n 0, 0, Ham\n 0, 0, Ham }
naive_bayes K from d smoothing 1
"""
TWO_PARENTS = """data d { A, B, C
 T, T, x\n T, T, x\n T, T, x\n T, T, y\n T, F, y\n T, F, z\n F, T, z\n F, T, z\n F, T, x }
learn A from d; learn B | A from d; learn C | A, B from d smoothing 1
"""
TEXTS = """data d { Text, K\n "x y x", Spam\n "y z w w", Ham }
naive_bayes K from d words Text smoothing 1
query P(K=Spam | Text="x y")"""


def share(first, second):
    return first / (first + second)


@pytest.mark.parametrize(
    ("text", "value", "mistake"),
    [
        (SCORE, 0.8 * 0.55, "base-rate"),
        (SCORE, 0.4 * 0.8, "dropped-evidence"),
        (SCORE, 0.4, "prior"),
        (SPAM.text + "query P(K=Spam, G, D)", 0.8 * 0.55, "base-rate"),
        (SPAM.text + "query P(G, D)", 0.38 * 0.31, "independence"),
        (SPAM.text + "query P(G or D)", 0.38 + 0.31, "independence"),
        (SPAM.text + "query P(G or D)", 0.38 + 0.31 - 0.38 * 0.31, "independence"),
        (DICE + "query P(D > 4 | D > 1)", 1, "inverse"),
        (RADAR + "query P(Alarm)", 0.95 + 0.03, "denominator"),
        (RADAR + "query P(Musuh | likelihood(Alarm, <0.8, 0.2>))", 0.01, "prior"),
        (ask(FISH, "X=x1", {"C": "c1", "B": "b2"}), 0.6, "inverse"),  # B=b2 is kept as given
        (LEARNED + "query P(Spam | a=1, b=1)", share(4 * 3 / 4 * 2 / 4, 3 * 1 / 3 * 1 / 3), "smoothing"),
        (LEARNED + "query P(Spam | a=1, b=1)", share(4 * 4 / 5 * 3 / 5, 3 * 2 / 4 * 2 / 4), "smoothing"),
        (LEARNED + "query score(Spam | a=1, b=1)", 4 / 7 * 4 / 4 * 3 / 4, "smoothing"),
        (LEARNED + "query score(Spam | a=1, b=1)", 4 / 7 * 4 / 6 * 3 / 6, "smoothing"),
        (LEARNED + "query P(b=1 | Spam)", 2 / 4, "smoothing"),
        (LEARNED + "query P(b=1 | Spam)", 3 / 5, "smoothing"),
        (TWO_PARENTS + "query P(C=x | A, B)", 3 / 4, "smoothing"),
        (TWO_PARENTS + "query P(C=x | A, B)", 4 / 5, "smoothing"),
        (TWO_PARENTS + "query P(B | A, C=x)", share(4 * 4 / 5, 2 * 1 / 3), "smoothing"),
        (TWO_PARENTS + "query P(C=y | A)", 4 / 6 * 2 / 5 + 2 / 6 * 2 / 3, "smoothing"),
        (TEXTS, 1, "smoothing"),
        (TEXTS, share(3 / 4 * 2 / 4, 1 / 5 * 2 / 5), "smoothing"),
    ],
)
def test_mistakes_by_hand(text, value, mistake):
    result = mark(text, f"{value:.5f}")
    assert result.status == "wrong" and mistake in result.mistakes


def test_the_rest_of_a_two_state_distribution_may_follow_from_the_mistake():
    assert mark(RADAR + "query Musuh | Alarm", "<0.95, 0.05>").mistakes == ("inverse",)


def test_feedback_has_the_students_numbers():
    note = mark(RADAR + "query P(Musuh | Alarm)", "0.92").note
    assert "P(Alarm=T | Musuh=T) − P(Alarm=T | Musuh=F) = 0.95 − 0.03" in note


def test_feedback_in_indonesian_has_decimal_commas():
    with language("id"):
        assert "0,95 − 0,03" in mark(RADAR + "query P(Musuh | Alarm)", "0.92").note


def test_a_long_list_of_evidence_is_not_taken_apart():
    text = "var K, W[1..40]; prior K 0.3\nfor i in 1..40 { cpt W[i] | K { T: 0.51; F: 0.5 } }\n"
    text += "query P(K | W[1..40] = T)"
    ids = {id for diagnosis in foreseen(paper_of(text).keys[0], 0) for id in diagnosis.ids}
    assert "prior" in ids and "dropped-evidence" not in ids
    assert all(map(title, ids))


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (RADAR + "query P(Musuh | Alarm)", ["denominator"]),  # 0.241 is within 1% of 0.2423
        (SPAM.text + "query P(K=Spam | G)", []),
        ("P(H) = 0.5; P(E | H) = 0.9; P(E | ¬H) = 0.3\nquery P(H | E)", ["base-rate"]),
        ("P(H) = 0.0006\nquestion q1 { ask P(H); tolerance 0.001 }", ["zero"]),
        ("P(A) = 0.3; P(B) = 0.2\nquery P(A or B)", []),  # they are independent
        (RADAR + "query map(Musuh)", []),
    ],
)
def test_weak_questions(text, ids):
    assert [weakness.id for weakness in weaknesses(paper_of(text).keys[0])] == ids


def variant(number):
    text = RADAR.replace("0.01", f"{10 + number}/1000") + "query P(Alarm)\nquery P(Musuh | Alarm)"
    p = (10 + number) / 1000
    total = p * 0.95 + (1 - p) * 0.03
    return paper_of(text), {"q1": total, "q2": p * 0.95 / total}


def flags(answers):
    students = []
    for number, typed in enumerate(answers):
        paper, own = variant(number)[0], submission(f"id{number}", **typed)
        students.append(Student(own, paper, mark_paper(paper, own)))
    flagged = flag_other_variants(students)
    assert [[m._replace(private_note="") for m in s.marks] for s in flagged] == [
        list(s.marks) for s in students
    ]
    return {(s.submission.id, m.label): m.private_note for s in flagged for m in s.marks if m.private_note}


def test_a_classmates_key_is_pointed_out_to_the_lecturer_alone():
    answers = [{label: f"{value:.4g}" for label, value in variant(number)[1].items()} for number in range(30)]
    answers[3] = answers[20]
    found = flags(answers)
    assert list(found) == [("id3", "q1"), ("id3", "q2")]
    assert found["id3", "q2"].endswith("id20.")


def test_guesses_that_meet_a_key_by_chance_are_not():
    generator = random.Random(1)
    assert not flags([{"q2": f"0.{generator.randrange(240, 560)}"} for _number in range(30)])


def test_bayes_rule_is_not_blamed_where_nobody_uses_it():
    ids = {
        id for found in foreseen(paper_of(RADAR + "query P(Alarm | Musuh)").keys[0], 0) for id in found.ids
    }
    assert ids == {"inverse", "unnormalised", "prior", "complement", "evidence"}
