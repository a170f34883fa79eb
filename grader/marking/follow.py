"""Follow-through: an answer that is right, given the student's own earlier numbers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from grader.answers.form import KEYS_KEPT, Form, form_of
from grader.answers.written import margin, stands_for
from grader.keys import Key, Problem
from grader.marking.numbers import is_right, share_of
from grader.marking.verdict import ALL, Verdict
from grader.mistakes.asked import plain, same
from grader.mistakes.catalogue import asked_by
from ppl.diagnostics import Error
from ppl.i18n import _
from ppl.model.events import And, conjuncts, variables_of
from ppl.model.questions import Score

# These answers need no working at all, so no earlier answer can have led to them.
_NEVER_FOLLOWED = frozenset(("inverse", "prior"))


class _Fact(NamedTuple):
    """One number that a question asks for: P(all of `stated` | `given`), where `given` is among `stated`."""

    label: str
    place: int
    value: Fraction
    stated: frozenset[object]
    given: frozenset[object]
    variables: frozenset[int]  # of the event asked about


class _Route(NamedTuple):
    """One way to an entry: `constant` + `factor` × sum of `above` / sum of `below`. No facts stand for 1."""

    above: tuple[_Fact, ...]
    below: tuple[_Fact, ...]
    factor: Fraction = ALL
    constant: int = 0


def follow_through(
    problem: Problem, key: Key, verdict: Verdict, earlier: Mapping[str, tuple[Key, Verdict]]
) -> Verdict:
    form, entries = form_of(key), verdict.entries
    if not form or not entries or key.choices or not (key.follow or _routes(problem, key)):
        return verdict
    if not _NEVER_FOLLOWED.isdisjoint(verdict.mistakes):
        return verdict
    followed = {
        place
        for place, written in entries.items()
        if place not in verdict.right
        and any(
            is_right(
                key, form, place, written, value, margin(value, form.tolerance, form.sort == "probability")
            )
            for value in _consequences(problem, key, form, place, verdict, earlier)
        )
    }
    if not followed:
        return verdict
    if len(form.values) == len(entries) == 2 and entries[0].value + entries[1].value == 1:
        followed = {0, 1}  # the other entry is what is left
    share, rest = (
        (ALL, "") if len(form.values) == 1 else share_of(key, form, entries, verdict.right | followed)
    )
    note = _("This differs from the key, but follows rightly from your own earlier answer.")
    return verdict._replace(share=max(share, verdict.share), note=f"{note} {rest}".strip(), mistakes=())


def main_value(key: Key, verdict: Verdict) -> Fraction | None:
    """The one number that an answer comes to, if there is one."""
    form = form_of(key)
    return _entry(verdict, form.main, len(form.values)) if form and form.main is not None else None


def _entry(verdict: Verdict, place: int, size: int) -> Fraction | None:
    if not verdict.entries:
        return None
    if place in verdict.entries:
        return verdict.entries[place].value
    return 1 - verdict.entries[1 - place].value if size == 2 else None


def _consequences(
    problem: Problem,
    key: Key,
    form: Form,
    place: int,
    verdict: Verdict,
    earlier: Mapping[str, tuple[Key, Verdict]],
) -> Iterator[Fraction]:
    """The values that the student's earlier numbers lead to."""
    assert verdict.entries
    if key.follow and form.main is not None:
        numbers = {
            label: value for label, pair in earlier.items() if (value := main_value(*pair)) is not None
        }
        with suppress(Error):
            if (value := key.follow(numbers)) is not None:
                yield value if place == form.main else 1 - value
    for route in _routes(problem, key).get(place, ()):
        above, below = _own(route.above, earlier), _own(route.below, earlier)
        if above is None or below is None:
            continue
        value = route.factor * above / below + route.constant
        # Rounding an earlier answer must not cost what getting it wrong would not. Then only the very
        # result counts, and only by the default rule: a stated tolerance says what rounding is allowed.
        slipped = any(_has_slip(earlier[fact.label][1]) for fact in route.above + route.below)
        rounded = not form.tolerance and not verdict.mistakes and stands_for(verdict.entries[place], value)
        if value != form.values[place] and 0 <= value <= 1 and (slipped or rounded):
            yield value


def _has_slip(verdict: Verdict) -> bool:
    return len(verdict.right) < len(verdict.entries or ())


def _own(facts: Sequence[_Fact], earlier: Mapping[str, tuple[Key, Verdict]]) -> Fraction | None:
    """The sum of the student's numbers for these, or 1 for none. A wrong 0 or 1 is not working."""
    total = None
    for fact in facts:
        if fact.label not in earlier:
            return None
        key, verdict = earlier[fact.label]
        value = _entry(verdict, fact.place, len(_facts(key)))
        if value is None or value.numerator < 0 or (value in (0, 1) and value != fact.value):
            return None
        total = value if total is None else total + value
    return ALL if total is None else total or None


@lru_cache(maxsize=KEYS_KEPT)
def _facts(key: Key) -> list[_Fact]:
    asked = asked_by(key)
    if not asked:
        return []
    events, interventions, likelihoods = asked.question.evidence
    known = frozenset(
        (*(plain(e, key.network) for e in conjuncts(And(events))), *interventions, *likelihoods)
    )
    given = frozenset(interventions) if isinstance(asked.question, Score) else known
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
    before = [fact for other in problem.keys if other.number < key.number for fact in _facts(other)]
    routes = {fact.place: list(_routes_to(fact, before)) for fact in (_facts(key) if before else ())}
    return {place: found for place, found in routes.items() if found}


def _routes_to(goal: _Fact, before: list[_Fact]) -> Iterator[_Route]:
    for fact in before:
        alike = (fact.given, fact.variables) == (goal.given, goal.variables)
        if alike and fact.stated != goal.stated and same(fact.value + goal.value, ALL):
            yield _Route((fact,), (), -ALL, 1)
    parts = [fact for fact in before if fact.given < goal.given and fact.stated >= goal.given]
    denominators = [fact for fact in parts if fact.stated == goal.given]
    for below in denominators:
        yield _Route((), (below,), goal.value * below.value)
    for above in (fact for fact in parts if fact.stated == goal.stated and fact.value):
        total = above.value / goal.value
        yield _Route((above,), (), 1 / total)
        yield from (_Route((above,), (below,)) for below in denominators if below.given == above.given)
        # The denominator may have been asked for term by term, as the score of each class.
        terms = {f.stated: f for f in parts if f.given == above.given and f.stated != goal.given}
        if same(sum((fact.value for fact in terms.values()), Fraction(0)), total):
            yield _Route((above,), tuple(terms.values()))
