"""Follow-through: an answer that is right, given the student's own earlier numbers."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import pairwise

from grader.closeness import as_written, margin, significant_digits, stands_for
from grader.keys import Key, Problem
from grader.kinds import kind_of
from grader.kinds.base import ALL, Verdict
from grader.kinds.numbers import NumberKind, StepsKind
from grader.marking.attempts import Attempt
from grader.marking.working import repairs_of
from grader.mistakes.asked import plain, same
from grader.mistakes.catalogue import asked_by
from grader.numeric import KEYS_KEPT, form_of
from grader.reading.claims import Script, script_of
from ppl.diagnostics import Error
from ppl.i18n import N_, _
from ppl.model.events import And, conjuncts, variables_of
from ppl.questions.probability.question import Score

Earlier = dict[str, tuple[Key, Verdict]]  # by label

_FOLLOWS = N_("This differs from the key, but follows rightly from your own earlier answer.")

_ARITHMETIC = re.compile(r"[^\d\s.,;%]")  # which a bare number or list has none of

# These answers need no working at all, so no earlier answer can have led to them.
_NEVER_FOLLOWED = frozenset(("inverse", "prior"))


@dataclass(frozen=True, slots=True)
class _Fact:
    """One number that a question asks for: P(all of `stated` | `given`), where `given` is among `stated`."""

    label: str
    place: int
    value: Fraction
    stated: frozenset[object] = frozenset()
    given: frozenset[object] = frozenset()
    variables: frozenset[int] = frozenset()  # of the event asked about


@dataclass(frozen=True, slots=True)
class _Route:
    """One way to an entry from earlier numbers."""

    facts: tuple[_Fact, ...]
    value: Callable[[Sequence[Fraction]], Fraction]  # from a number for each fact
    uses_model: bool = True


def follow_through(problem: Problem, key: Key, attempt: Attempt, earlier: Earlier) -> Attempt:
    kind = kind_of(key)
    if not isinstance(kind, NumberKind) or not (earlier or isinstance(kind, StepsKind)):
        return attempt
    verdicts = tuple(_followed(problem, kind, own, attempt, earlier) for own in attempt.verdicts)
    return (
        attempt if all(map(operator.is_, verdicts, attempt.verdicts)) else replace(attempt, verdicts=verdicts)
    )


def _followed(
    problem: Problem, kind: NumberKind, verdict: Verdict, attempt: Attempt, earlier: Earlier
) -> Verdict:
    form, entries = kind.form, verdict.entries
    if not entries or not _NEVER_FOLLOWED.isdisjoint(verdict.mistakes):
        return verdict
    if _is_carried(problem, kind, verdict, attempt, earlier):
        return replace(verdict, share=ALL, note=_(_FOLLOWS), mistakes=())
    if not kind.key.follow and not _routes(problem, kind.key):
        return verdict
    # A step of an update follows from the one before.
    earlier = {**earlier, kind.key.label: (kind.key, verdict)}
    followed = {
        place
        for place, written in entries.items()
        if place not in verdict.right
        and any(
            kind.is_right(place, written, value, margin(value, form.tolerance, form.sort == "probability"))
            for value in _consequences(problem, kind, place, verdict, attempt, earlier)
        )
    }
    if not followed:
        return verdict
    if len(form.values) == len(entries) == 2 and entries[0].value + entries[1].value == 1:
        followed = {0, 1}  # the other entry is what is left
    tally = kind.share_of(entries, verdict.right | followed)
    return replace(
        verdict,
        share=max(tally.share, verdict.share),
        note=f"{_(_FOLLOWS)} {tally.note}".strip(),
        mistakes=(),
    )


def _script(kind: NumberKind, attempt: Attempt, numbers: Iterable[Fraction]) -> Script | None:
    """The answer's working, if it uses any of these numbers."""
    text = attempt.text.replace("{,}", ",")
    numerals = re.findall(r"[\d.,]+", text) + re.findall(r"\d+(?:[.,]\d+)?", text)  # grouped, or in a list
    typed = {re.sub(r"\D", "", numeral).strip("0") for numeral in numerals}
    if not (wanted := {number for number in numbers if _digits(number) in typed}):
        return None
    script = script_of(attempt.text, kind.brief, attempt.decimal)
    return script if any(own.value in wanted for claim in script.claims for own in claim.operands) else None


def _digits(number: Fraction) -> str:
    """What it is written with, whatever the decimal mark or unit. Looking for these beats reading."""
    return str(abs(number.numerator) * 10**20 // number.denominator).strip("0")


def _is_carried(
    problem: Problem, kind: NumberKind, verdict: Verdict, attempt: Attempt, earlier: Earlier
) -> bool:
    """Whether the working shown would give the key, if only the earlier answers in it were right."""
    if not _ARITHMETIC.search(attempt.text) or any(fault.arithmetic for fault in attempt.faults):
        return False
    known = {
        number: form.values[place]
        for key, own in earlier.values()
        if own.entries
        and len(own.right) < len(own.entries)
        and key in problem.keys
        and (form := form_of(key))
        for place in own.entries.keys() - own.right
        if (number := _own(_Fact(key.label, place, form.values[place]), earlier)) is not None
    }
    if not (script := _script(kind, attempt, known)):
        return False
    repairs = {old: new for old, new in repairs_of(script, known).items() if old not in known}
    return kind.is_repaired(script, verdict, repairs)


def main_value(key: Key, verdict: Verdict) -> Fraction | None:
    """The one number that an answer comes to, if there is one."""
    form = form_of(key)
    return _entry(key, verdict, form.main) if form and form.main is not None else None


def _entry(key: Key, verdict: Verdict, place: int) -> Fraction | None:
    entries, form = verdict.entries or {}, form_of(key)
    if place in entries:
        return entries[place].value
    is_pair = form and form.sort == "probability" and len(form.parts[0]) == 2
    return 1 - entries[place ^ 1].value if is_pair and place ^ 1 in entries else None


def _consequences(
    problem: Problem, kind: NumberKind, place: int, verdict: Verdict, attempt: Attempt, earlier: Earlier
) -> Iterator[Fraction]:
    """The values that the student's earlier numbers lead to."""
    assert verdict.entries
    form, written = kind.form, verdict.entries[place]
    stated = _stated_route(kind, place, earlier)
    for route in (*stated, *_routes(problem, kind.key).get(place, ())):
        numbers = [number for fact in route.facts if (number := _own(fact, earlier)) is not None]
        if len(numbers) < len(route.facts) or written.value in numbers:
            continue
        # A round guess may be the complement or the ratio of others by luck.
        digits = significant_digits(as_written(written.value)) if written.decimals is not None else 0
        if not route.uses_model and (digits or 0) < 3 and not _script(kind, attempt, numbers[:1]):
            continue
        with suppress(Error, ZeroDivisionError):
            value = route.value(numbers)
            # Rounding an earlier answer must not cost what getting it wrong would not. Then only the very
            # result counts, and only by the default rule: a stated tolerance says what rounding is allowed.
            slipped = route in stated or any(_has_slip(earlier[fact.label][1]) for fact in route.facts)
            rounded = not form.tolerance and not verdict.mistakes and stands_for(written, value)
            if value != form.values[place] and (slipped or rounded):
                yield value


def _stated_route(kind: NumberKind, place: int, earlier: Earlier) -> list[_Route]:
    """The lecturer's own `follow`."""
    follow, facts = kind.key.follow, []
    if not follow or not earlier.keys() >= set(follow.labels):
        return []
    for label in follow.labels:
        form = form_of(earlier[label][0])
        assert form and form.main is not None
        facts.append(_Fact(label, form.main, form.values[form.main]))

    def value(numbers: Sequence[Fraction]) -> Fraction:
        number = follow.value(dict(zip(follow.labels, numbers, strict=True)))
        return number if place == kind.form.main else 1 - number

    return [_Route(tuple(facts), value, follow.uses_model)]


def _has_slip(verdict: Verdict) -> bool:
    return len(verdict.right) < len(verdict.entries or ())


def _own(fact: _Fact, earlier: Earlier) -> Fraction | None:
    """The student's number for this, if it is right or at least possible. A wrong 0 or 1 is not working."""
    if fact.label not in earlier or (value := _entry(*earlier[fact.label], fact.place)) is None:
        return None
    form = form_of(earlier[fact.label][0])
    possible = 0 < value < 1 if form and form.sort == "probability" else value not in (0, 1)
    return value if possible or value == fact.value else None


@lru_cache(maxsize=KEYS_KEPT)
def _facts(key: Key) -> list[_Fact]:
    asked = asked_by(key)
    if not asked:
        return []
    seen = asked.question.evidence
    known = frozenset(
        (
            *(plain(e, key.network) for e in conjuncts(And(seen.events))),
            *seen.interventions,
            *seen.likelihoods,
        )
    )
    given = frozenset(seen.interventions) if isinstance(asked.question, Score) else known
    return [
        _Fact(
            key.label,
            place,
            value,
            known.union(plain(part, key.network) for part in conjuncts(event)),
            given,
            frozenset(variables_of(event)),
        )
        for place, (event, value) in enumerate(zip(asked.events, asked.values, strict=True))
    ]


@lru_cache(maxsize=KEYS_KEPT)
def _routes(problem: Problem, key: Key) -> dict[int, list[_Route]]:
    if isinstance(kind := kind_of(key), StepsKind):
        steps = [[_Fact(key.label, n, kind.form.values[n]) for n in part] for part in kind.form.parts]
        return {
            goal.place: list(_updates(n, before, [fact.value for fact in after]))
            for before, after in pairwise(steps)
            for n, goal in enumerate(after)
        }
    before = [fact for other in problem.keys if other.number < key.number for fact in _facts(other)]
    goals = _facts(key) if before else []
    routes = {goal.place: [*_routes_to(goal, before), *_updates_to(goal, goals, before)] for goal in goals}
    return {place: found for place, found in routes.items() if found}


def _routes_to(goal: _Fact, before: list[_Fact]) -> Iterator[_Route]:
    for fact in before:
        alike = (fact.given, fact.variables) == (goal.given, goal.variables)
        if alike and fact.stated != goal.stated and same(fact.value + goal.value, ALL):
            yield _Route((fact,), lambda own: 1 - own[0], False)
    parts = [fact for fact in before if fact.given < goal.given and fact.stated >= goal.given]
    denominators = [fact for fact in parts if fact.stated == goal.given]
    for below in denominators:
        yield _Route((below,), partial(lambda joint, own: joint / own[0], goal.value * below.value))
    for above in (fact for fact in parts if fact.stated == goal.stated and fact.value):
        total = above.value / goal.value
        yield _Route((above,), partial(lambda total, own: own[0] / total, total))
        # The denominator may have been asked for whole, or term by term as the score of each class.
        terms = {f.stated: f for f in parts if f.given == above.given and f.stated != goal.given}
        sums: list[tuple[_Fact, ...]] = [(below,) for below in denominators if below.given == above.given]
        sums += [tuple(terms.values())] * same(sum((f.value for f in terms.values()), Fraction(0)), total)
        yield from (_Route((above, *facts), lambda own: own[0] / sum(own[1:]), False) for facts in sums)


def _updates_to(goal: _Fact, goals: Sequence[_Fact], before: list[_Fact]) -> Iterator[_Route]:
    """From an earlier answer about the same events, on part of the evidence."""
    earlier = {
        (f.label, f.stated - f.given): f
        for f in before
        if f.given < goal.given and f.variables == goal.variables
    }
    for label in dict.fromkeys(label for label, _event in earlier):
        facts = [fact for own in goals if (fact := earlier.get((label, own.stated - own.given)))]
        if len(facts) == len(goals) > 2:
            yield from _updates(goal.place, facts, [own.value for own in goals])
        elif fact := earlier.get((label, goal.stated - goal.given)):
            yield from _updates(0, [fact], [goal.value])


def _updates(place: int, before: Sequence[_Fact], after: Sequence[Fraction]) -> Iterator[_Route]:
    """Bayes' rule with the student's own prior. One entry by itself is weighed against all the rest."""

    def whole(values: Sequence[Fraction]) -> Sequence[Fraction]:
        return values if len(values) > 1 else (values[0], 1 - values[0])

    priors = whole([fact.value for fact in before])
    weights = [new / old if old else old for new, old in zip(whole(after), priors, strict=True)]

    def value(own: Sequence[Fraction]) -> Fraction:
        scores = [prior * weight for prior, weight in zip(whole(own), weights, strict=True)]
        return scores[place] / sum(scores)

    if len(set(weights)) > 1:
        yield _Route(tuple(before), value)
