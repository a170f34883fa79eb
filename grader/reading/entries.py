"""Answers with several numbers: distributions, utilities, marginals and the steps of an update.

Each reader gives the numbers by their place in the key, with the last variable changing fastest.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from grader.closeness import agree
from grader.reading import words
from grader.reading.brief import Reading, Unclear
from grader.reading.claims import Claim, Script
from grader.reading.final import doubts, final_claims, live_claims, without_steps
from grader.reading.lexemes import has, inside, lex, spell, telling
from grader.reading.names import assigned
from grader.reading.numbers import hundredth
from grader.reading.subjects import Fit
from ppl.i18n import _
from ppl.model.table import Domain
from ppl.numerals import Printed

Entries = Mapping[int, Printed]
_Series = dict[int, Claim]  # one number for each state, as far as it goes: the priors, say, or the posteriors


def read_table(script: Script) -> list[Reading[Entries]]:
    """A distribution over the targets, or a utility for each action."""
    brief, claims = script.brief, _claims(script)
    found = _series(claims, script, brief.targets)
    whole = [series for series in _fitting(found, script) if len(series) == brief.size]
    if brief.size == 2 and brief.sort == "probability":
        later = claims[claims.index(max(whole[-1].values(), key=claims.index)) + 1 :] if whole else []
        worked_on = any(claim.worked and claim.subject.fit >= Fit.NEUTRAL for claim in later)
        if not whole or (worked_on and not _adds_up(whole[-1], script)) or _is_restated(whole[-1], later):
            return _one_of_two(script)
    if not whole:
        return [_reading(_incomplete(_fitting(found, script), claims, script), script)]
    stated = [s for s in whole if _is_stated(s) and (brief.sort != "probability" or _adds_up(s, script))]
    last = (stated or whole)[-1]
    for series in found[found.index(last) + 1 :] if script.withdrawn else ():
        last = last | {n: c for n, c in series.items() if c.sentence not in script.withdrawn}
    rivals = _with_alternatives(last, found, claims)
    return [*(_reading(series, script) for series in rivals), *doubts(script, list(last.values()))]


def _with_alternatives(series: _Series, found: Sequence[_Series], claims: Sequence[Claim]) -> list[_Series]:
    """With the series that an "or" offers beside it. An "or" within a series can't be settled."""
    sentences = {claim.sentence for claim in series.values()}
    offered = {c for c in claims if c.sentence in sentences and has(c.label, words.ALTERNATIVES)}
    beside = [own for own in found if len(own) == len(series) and own[min(own)].sentence in sentences]
    if not offered <= {next(iter(own.values())) for own in beside}:
        raise Unclear(_("This answer gives two different numbers for the same entry."))
    return beside if offered else [series]


def read_marginals(script: Script) -> list[Reading[Entries]]:
    brief, claims = script.brief, _claims(script)
    sizes = [len(brief.names.every(target)) for target in brief.targets]
    starts = {target: sum(sizes[:n]) for n, target in enumerate(brief.targets)}
    numbers: dict[int, Printed] = {}
    for target, start in starts.items():
        own = [
            claim for claim in claims if [list(m.states) for m in claim.subject.quantity.event] == [[target]]
        ]
        fitting = _fitting(_series(own, script, (target,)), script)
        for series in [s for s in fitting if _is_stated(s)] or fitting:
            numbers |= {start + place: number for place, number in _numbers(series, script).items()}
    if not numbers:
        places = [start + min(brief.names.bare(target)) for target, start in starts.items()]
        if len(claims) != len(places) or max(sizes) > 2:
            places = list(range(brief.size))
        if len(claims) != len(places):
            raise _miscounted(len(claims), brief.size)
        numbers = {place: claim.answer(brief) for place, claim in zip(places, claims, strict=True)}
    return [Reading(numbers, ""), *script.hedges()]


def read_steps(script: Script) -> list[Reading[Entries]]:
    """With one step too few, the prior is taken to be the one left out."""
    brief = script.brief
    size = Domain.of(brief.targets, brief.names.variables).count
    count = brief.size // size
    claims = [
        claim
        for claim in _claims(script)
        if claim.sentence not in script.withdrawn
        and (claim.subject.fit >= Fit.NEUTRAL or claim.subject.quantity.role == "prior")
    ]
    found = _series(claims, script, brief.targets)
    # A symbol shows its step by how much evidence it has.
    last = len(brief.asked.evidence)
    by_symbol = {}
    for series in found:
        subject = next(iter(series.values())).subject
        if subject.symbol and (len(series) == size or size == 2):
            by_symbol[count - 1 - last + len(subject.quantity.evidence)] = series
    steps = [series for series in found if len(series) == size and _adds_up(series, script)]
    if size == 2 and len(steps) < count - 1 and 2 * len(steps) < len(claims):
        true = min(brief.names.bare(brief.targets[0]))
        singles = [claim for claim in claims if not claim.is_given or claim is claims[0]]
        singles = claims if len(claims) <= count else without_steps(singles, set(singles))
        steps = [
            {_place(claim, brief.targets, script) or 0 if claim.subject.quantity.event else true: claim}
            for claim in singles
        ]
    tabled = [series for series in steps if all(claim.sentence.heading for claim in series.values())]
    steps = tabled[-count:] if len(tabled) >= count else steps
    if by_symbol.keys() >= set(range(1, count)):
        placed = {step: series for step, series in by_symbol.items() if 0 <= step < count}
    elif len(steps) in (count, count - 1):
        placed = dict(enumerate(steps, count - len(steps)))
    else:
        raise _miscounted(len(claims), brief.size)
    numbers = {
        step * size + n: number for step, own in placed.items() for n, number in _numbers(own, script).items()
    }
    return [Reading(numbers, ""), *script.hedges()]


def scores_in(script: Script) -> Mapping[int, Claim]:
    """The last number that is given to each state, whatever it is called."""
    found = _series(live_claims(script), script, script.brief.targets)
    return next((series for series in reversed(found) if len(series) > 1), {})


def _claims(script: Script) -> list[Claim]:
    """Without what only says an entry again: `0.556 (55.6%)`, `5/9 or 0.556`."""
    claims: list[Claim] = []
    for claim in live_claims(script):
        last = claims[-1] if claims and claims[-1].sentence is claim.sentence else None
        again = claim.aside or [own.word in words.ALTERNATIVES for own in telling(claim.label)] == [True]
        if not (
            last
            and again
            and last.number
            and claim.number
            and not claim.listed
            and agree(last.number, claim.number)
        ):
            claims.append(claim)
    if not claims:
        raise Unclear(_("No number was found in this answer."))
    return claims


def _place(claim: Claim, targets: Sequence[int], script: Script) -> int | None:
    states = assigned(claim.subject.quantity.event, targets) or {}
    if any(len(states.get(target, ())) != 1 for target in targets):
        return None
    return Domain.of(targets, script.brief.names.variables).index({v: min(states[v]) for v in targets})


def _series(claims: Sequence[Claim], script: Script, targets: Sequence[int]) -> list[_Series]:
    """A series ends where a state comes again. Numbers with no names are one if there are just enough."""
    size = Domain.of(targets, script.brief.names.variables).count
    found: list[_Series] = []
    named: dict[tuple[bool, int], _Series] = {}  # working may take one state through all its steps at a time
    for run in _runs(claims, script, targets):
        claim, place = run[0], _place(run[0], targets, script)
        if len(run) == size > 1 or (len(run) % size == 0 and size < script.brief.size):
            lists = (dict(enumerate(run[n : n + size])) for n in range(0, len(run), size))
            found += [_by_heading(series, script, targets) for series in lists]
        elif place is not None:
            kind = (claim.subject.fit >= Fit.NEUTRAL, len(claim.subject.quantity.evidence))
            series = named.get(kind, {})
            if place in series and series[place].sentence is claim.sentence and len(series) < size:
                raise Unclear(_("This answer gives two different numbers for the same entry."))
            if not series or place in series:
                found.append(series := {})
            named[kind], series[place] = series, claim
    return found


def _runs(claims: Sequence[Claim], script: Script, targets: Sequence[int]) -> list[list[Claim]]:
    """Each claim, with the numbers that follow it with no name: `P(A|B) = 0.24, 0.76`."""
    runs: list[list[Claim]] = []
    for last, claim in zip([None, *claims], claims, strict=False):
        is_next = False
        if (
            last
            and not telling(claim.label)
            and not claim.subject.symbol
            and _place(claim, targets, script) is None
        ):
            first = runs[-1][0]
            is_list = _place(first, targets, script) is None or (first.subject.symbol and not claim.worked)
            is_column = claim.worked == last.worked and not last.subject.symbol and not telling(last.label)
            is_next = bool(is_list) and (claim.sentence is last.sentence or is_column)
        if not is_next:
            runs.append([])
        runs[-1].append(claim)
    return runs


def _by_heading(series: _Series, script: Script, targets: Sequence[int]) -> _Series:
    """In the order of the states on the line above, if that names them all."""
    above = script.sentences[: script.sentences.index(series[0].sentence)][-1:]
    named = [m.among(targets) for s in above for m in script.brief.names.mentions(s.lexemes) if not m.bare]
    order = [min(states) for mention in named for states in mention.states.values() if len(states) == 1]
    if len(targets) == 1 and sorted(order) == sorted(series):
        return dict(zip(order, series.values(), strict=True))
    return series


def _fitting(found: Sequence[_Series], script: Script) -> list[_Series]:
    """Those that could be the answer."""

    def could_be(claim: Claim) -> bool:
        return claim.subject.fit >= Fit.NEUTRAL and not claim.ending.scaled

    fitting = [series for series in found if all(map(could_be, series.values()))]
    fresh = [
        series for series in fitting if _is_stated(series) or not all(c.is_given for c in series.values())
    ]
    return fresh or fitting or list(found[-1:])


def _is_stated(series: _Series) -> bool:
    return all(claim.subject.fit == Fit.ASKED or claim.sentence.declared for claim in series.values())


def _is_restated(series: _Series, later: Sequence[Claim]) -> bool:
    """Whether one entry is given afterwards as the answer, and this pair was only a step."""
    return not _is_stated(series) and any(c.subject.fit == Fit.ASKED and not c.listed for c in later)


def _adds_up(series: _Series, script: Script) -> bool:
    values = [number.value for number in _shares(series, script).values()]
    return len(values) == len(series) and 49 <= 50 * sum(values) <= 51


def _shares(series: _Series, script: Script) -> dict[int, Printed]:
    """In "99.4, 0.6" both are percentages."""
    bare = {place: claim.typed for place, claim in series.items() if claim.is_bare and claim.typed}
    values = [number.value for number in bare.values()]
    in_percent = script.brief.sort == "probability" and sum(values) > 50 and max(values) <= 100
    numbers = {place: claim.number for place, claim in series.items() if claim.number}
    return numbers | {place: hundredth(number) for place, number in bare.items() if in_percent}


def _numbers(series: _Series, script: Script) -> dict[int, Printed]:
    if any(claim.ending.scaled for claim in series.values()):
        raise Unclear(_("The distribution is left with α in front, not normalised."))
    return {place: claim.answer(script.brief) for place, claim in series.items()} | _shares(series, script)


def _reading(series: _Series, script: Script) -> Reading[Entries]:
    return Reading(_numbers(series, script), "; ".join(series[place].text for place in sorted(series)))


def _one_of_two(script: Script) -> list[Reading[Entries]]:
    """One entry says it all. With no name, it is that of the true state."""
    brief, readings = script.brief, list[Reading[Entries]]()
    for claim in (claims := final_claims(script)[0]):
        place = _place(claim, brief.targets, script)
        if place is None and not has([*claim.label, *lex(inside(claim.subject.symbol)[1])], words.NEGATIONS):
            place = brief.names.variables[brief.targets[0]].true_state
        if place is None:
            raise _unplaced(claim)
        pair = re.fullmatch(r"(\d+),([1-9]\d*)", claim.text)
        parts = map(int, pair.groups()) if pair else (operand.value for operand in claim.operands)
        if len(claim.chain) == 1 and sum(parts) in (1, 100):
            raise Unclear(_("{text} could be one number or two.").format(text=claim.text))
        readings.append(_reading({place: claim}, script))
    return [*readings, *doubts(script, claims)]


def _incomplete(found: Sequence[_Series], claims: Sequence[Claim], script: Script) -> _Series:
    """The entries that have a name, unless another number could be one of those that are missing."""
    if not found:
        if len(claims) == script.brief.size:
            raise _unplaced(claims[-1])
        raise _miscounted(len(claims), script.brief.size)
    series = {place: claim for own in found for place, claim in own.items()}
    start = min(map(claims.index, series.values()))
    for claim in claims[start:]:
        if claim.subject.fit >= Fit.NEUTRAL and _place(claim, script.brief.targets, script) is None:
            raise _unplaced(claim)
    return series


def _unplaced(claim: Claim) -> Unclear:
    if label := claim.subject.symbol or spell(telling(claim.label)):
        return Unclear(_("It is not clear which state {label} stands for.").format(label=label))
    return Unclear(_("It is not clear which state one of the numbers belongs to."))


def _miscounted(found: int, wanted: int) -> Unclear:
    message = _("This question asks for {wanted} numbers, and the answer has {found}.")
    return Unclear(message.format(wanted=wanted, found=found))
