"""Which of a passage's numbers is its answer."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise, permutations
from typing import NoReturn

from grader.closeness import agree, precision, stands_for
from grader.reading import words
from grader.reading.brief import Brief, Reading, Unclear
from grader.reading.claims import Claim, Script
from grader.reading.lexemes import excerpt, has, is_whole, spell, telling
from grader.reading.numbers import hundredth
from grader.reading.subjects import Fit
from ppl.i18n import _
from ppl.numerals import Printed

_MOST = 20  # readings of one passage, and numbers that are looked back over

_Claims = Sequence[Claim]
_Test = Callable[[Claim], bool]


def read_number(script: Script) -> list[Reading[Printed]]:
    readings: list[Reading[Printed]] = []
    brief, (claims, passed_over) = script.brief, final_claims(script)
    for claim in claims:
        readings.append(Reading(number := claim.answer(brief), claim.text))
        if brief.sort == "amount" and claim.label and claim.label[-1].kind == "dash":
            readings.append(Reading(Printed(-number.value, number.decimals), f"-{claim.text}"))
        if brief.unit:  # the model may not count in the unit that the story speaks of
            readings.append(Reading(Printed(number.value * 10**brief.unit, 0), claim.text, remote=True))
        may_be_percent = number.value > 1 or (brief.in_percent and claim.is_bare and number == claim.typed)
        if brief.sort == "probability" and may_be_percent and not claim.text.endswith("%"):
            readings.append(Reading(hundredth(number), f"{claim.text}%", remote=True))
    readings += [Reading(claim.number, claim.text, remote=True) for claim in passed_over]
    return [*readings, *doubts(script, claims)]


def doubts(script: Script, claims: _Claims) -> list[Reading[NoReturn]]:
    """The reasons why these may not be meant as the answer."""
    for claim in claims:
        if claim.subject.fit <= Fit.OPPOSITE:
            label = excerpt(claim.subject.symbol or spell(claim.label or claim.after))
            return [
                Reading(
                    None,
                    _("The number is given as {label}, which is not what was asked.").format(label=label),
                )
            ]
    return script.hedges()


def live_claims(script: Script) -> list[Claim]:
    """Without the question, the givens, the checks and numbers that words beside them change."""
    live, qualified = list[Claim](), list[Claim]()
    for claim in script.claims:
        sentence = claim.sentence
        ends_range = qualified and qualified[-1].sentence is sentence and not claim.label and not claim.aside
        if _is_qualified(claim, script.brief) or (ends_range and has(sentence.lexemes, words.CONJUNCTIONS)):
            qualified.append(claim)
        elif not (
            (sentence.asks and not claim.worked and not sentence.declared)
            or (sentence.opening in words.GIVENS and claim.is_given)
            or (live and (sentence.opening in words.CHECKS or _adds_to_one(claim, script.brief)))
        ):
            live.append(claim)
    if not live and qualified:
        text = spell([*qualified[0].label[-2:], *qualified[0].ending.lexemes, *qualified[0].after[:2]])
        raise Unclear(_("The words or signs beside the number change its meaning: {text}").format(text=text))
    return live


def _adds_to_one(claim: Claim, brief: Brief) -> bool:
    if brief.sort != "probability" or claim.subject.fit == Fit.ASKED or not claim.worked or not claim.number:
        return False
    signs = {lexeme.text for side in claim.chain for lexeme in side.lexemes if lexeme.kind == "operator"}
    return signs == {"+"} and 100 * abs(claim.number.value - 1) < 1


def _is_qualified(claim: Claim, brief: Brief) -> bool:
    """By a bound, a denial or arithmetic in words. In a list, `tidak` is a state."""
    is_lone = brief.size == 1
    before = [own for own in claim.label[-3:] if own.word not in words.FILLERS and own.kind != "open"]
    for own in before[-1:] if len(claim.chain) < 2 else ():  # before working, they speak of the working
        if own.word in words.BOUNDS or own.kind == "operator" or own.text in tuple("<>≤≥≠"):
            return True
        if (own.word in words.NEGATIONS and is_lone) or (
            own.text == "±" and own is not claim.sentence.lexemes[0] and not claim.label[:-1]
        ):
            return True
    for own in [own for own in claim.after[:2] if own.text != "("][:1]:
        ends = len(claim.after) == 1 and (
            own.word in words.REJECTIONS or (own.kind == "operator" and is_lone)
        )
        if (
            ends
            or own.text in tuple("!±%")
            or (own.word in words.BOUNDS - words.COMPARISONS and len(claim.after) < 3)
        ):
            return True
    return False


def final_claims(script: Script) -> tuple[list[Claim], list[Claim]]:
    """The answer, which has several claims if it has several readings; and the later numbers passed over."""
    brief = script.brief
    claims = [claim for claim in live_claims(script) if claim.sentence not in script.withdrawn]
    claims = [claim for claim, later in pairwise([*claims, None]) if claim and not _goes_on(claim, later)]
    if brief.sort == "probability":
        claims = [claim for claim in claims if not _counts_things(claim, len(claims) > 1)]
    if not claims:
        raise Unclear(_("No number was found in this answer."))
    if len(claims) == 1:
        return claims, []
    chosen, passed_over = _candidates(claims, brief), []
    if not chosen:
        chosen = _last_result(claims, brief)
        start = max((n for n, claim in enumerate(claims) if claim.worked), default=0)
        passed_over = [
            claim
            for claim in claims[start:]
            if claim.number and claim.subject.fit >= Fit.STEP and (not claim.is_given or claim is claims[-1])
        ]
    return _distinct([*chosen, *_alternatives(chosen, claims)][-_MOST:]), passed_over[-_MOST:]


def _goes_on(claim: Claim, later: Claim | None) -> bool:
    """Whether it is arithmetic whose result comes next, with the subject said again."""
    is_open = claim.worked and len(claim.chain) == 1 and bool(claim.subject.symbol)
    return is_open and later is not None and not later.worked and later.subject.symbol == claim.subject.symbol


def _counts_things(claim: Claim, among_others: bool) -> bool:
    """A whole number in talk, where a probability is wanted: "of 100 alarms"."""
    if not claim.is_bare or not claim.number or not is_whole(claim.ending.lexemes[0]) or claim.subject.symbol:
        return False
    is_talk = telling([*claim.label, *claim.after]) or (among_others and claim.number.value > 1)
    return bool(is_talk) and not (claim.label and claim.label[-1].kind == "equals")


def _repeats(claim: Claim, others: _Claims) -> bool:
    number = claim.number
    return any(
        number and own is not claim and own.number and agree(number, own.number) for own in others[-_MOST:]
    )


def _narrowed(claims: _Claims, *tests: _Test) -> list[Claim]:
    """Each test drops those that fail it, unless all do."""
    for test in tests:
        if len(claims) > 1:
            claims = [claim for claim in claims if test(claim)] or claims
    return list(claims)


def _candidates(claims: _Claims, brief: Brief) -> list[Claim]:
    """Those that are named as what was asked, or marked as the answer."""
    fitting = [c for c in claims if c.subject.fit >= Fit.NEUTRAL and c.number and not c.ending.scaled]
    named = [claim for claim in fitting if claim.subject.fit == Fit.ASKED and not claim.aside]
    fullest = max((len(claim.subject.quantity.evidence) for claim in named), default=0)
    named = [c for c in named if len(c.subject.quantity.evidence) == fullest or not c.subject.symbol]
    named = _narrowed(named, lambda claim: bool(claim.subject.symbol) or _is_about(claim, brief))
    results = [claim for claim in fitting if claim.worked and not _is_remark(claim)]
    closing = fitting[fitting.index(results[-1]) :] if results else fitting

    def is_conclusion(claim: Claim) -> bool:
        stressed, plain = claim.ending.lexemes[-1].stressed, _is_plain(claim, brief)
        if named:
            return plain and (stressed or _concludes(claim))
        return stressed or (_concludes(claim) and (plain or claim.worked or _repeats(claim, results)))

    def of_each_sentence(marked: _Claims) -> list[Claim]:
        """Of several numbers in a sentence, the answer is the one that repeats a result."""
        tests: list[_Test] = [
            lambda claim: claim in named,
            lambda claim: _repeats(claim, named),
            lambda claim: claim in results[-1:] or _repeats(claim, results[-1:]),
            lambda claim: claim.worked or _repeats(claim, results),
        ]
        sentences = dict.fromkeys(claim.sentence for claim in marked[-_MOST:])
        groups = ([claim for claim in marked if claim.sentence is sentence] for sentence in sentences)
        return [claim for group in groups for claim in _narrowed(group, *tests, *_prose_tests(brief))]

    declared = of_each_sentence([claim for claim in fitting if claim.sentence.declared])
    if settling := [claim for claim in declared if claim in named or _repeats(claim, [*named, *results])]:
        # "Answer: …" says which of the results before it is meant.
        chosen = {*declared, *(claim for claim in fitting[fitting.index(settling[-1]) :] if claim in named)}
    else:
        # A calculator shows each result on a line of its own, too.
        shown = {own for above, own in pairwise(fitting[:-1]) if above.worked and _repeats(own, [above])}
        alone = [claim for claim in fitting if _stands_alone(claim) and claim not in shown]
        chosen = {*named, *declared, *alone, *of_each_sentence(list(filter(is_conclusion, closing)))}
    return without_steps([c for c in claims if c in chosen or (c in results[-1:] and not named)], chosen)


def without_steps(claims: _Claims, chosen: Collection[Claim]) -> list[Claim]:
    """The chosen claims, but for those that the later ones work on from, or leave behind with an arrow."""
    kept: list[Claim] = []
    used: set[Fraction] = set()
    for claim in reversed(claims):
        is_used = any(side.number and side.number.value in used for side in claim.chain)
        if claim in chosen and not (kept and _leads_on(claim)) and (not is_used or _repeats(claim, kept)):
            kept.append(claim)
        used.update(operand.value for operand in claim.operands)
    return kept[::-1]


def _leads_on(claim: Claim) -> bool:
    return any(lexeme.kind == "arrow" for lexeme in claim.after[:1])


def _concludes(claim: Claim) -> bool:
    return has(claim.before, words.CONCLUSIONS) and not _is_remark(claim)


def _is_remark(claim: Claim) -> bool:
    """In brackets, denied, or part of a comparison or a reason."""
    if claim.aside and telling([*claim.label, *claim.after]):
        return True
    argued = has(claim.label, words.COMPARISONS) or (not claim.worked and has(claim.before, words.REASONS))
    denied = has(claim.after, words.NEGATIONS) and len(claim.after) > 3 and not claim.worked
    return denied or (argued and not has(claim.label, words.CONCLUSIONS))


def _is_about(claim: Claim, brief: Brief) -> bool:
    """Whether the words beside it name what was asked."""
    after = brief.names.mentions([own for own in claim.after[:1] if len(own.word) > 3], short=True)
    return any(mention.within(brief.wanted) for mention in (*claim.subject.quantity.event, *after))


def _is_plain(claim: Claim, brief: Brief) -> bool:
    """Whether its words could only be about what was asked. "So 76% of alarms are false" is a remark."""
    return (
        not telling(claim.after) and not claim.aside and (not telling(claim.label) or _is_about(claim, brief))
    )


def _stands_alone(claim: Claim) -> bool:
    """A value that is all of its sentence, as when the answer comes first."""
    return not (claim.worked or claim.sentence.heading or claim.sentence.has_talk)


def _prose_tests(brief: Brief) -> tuple[_Test, ...]:
    """What the answer is like, among the other numbers of a sentence."""
    return (
        lambda claim: not _is_remark(claim),
        lambda claim: (
            not (claim.is_given and (claim.subject.symbol or telling([*claim.label, *claim.after])))
        ),
        lambda claim: not _leads_on(claim),
        _concludes,
        lambda claim: _is_about(claim, brief),
    )


def _last_result(claims: _Claims, brief: Brief) -> list[Claim]:
    claims = _narrowed(claims, lambda claim: claim.subject.fit != Fit.OPPOSITE)
    results = [c for c in claims if (c.worked or not c.number or c.sentence.heading) and not _is_remark(c)]
    later = claims[claims.index(results[-1]) + 1 :] if results else claims
    fresh = [claim for claim in later if claim.subject.fit >= Fit.STEP and not _is_remark(claim)]
    derived = [claim for claim in fresh[-3:] if not _repeats(claim, results) and _is_derived(claim, claims)]
    if derived and telling(derived[-1].sentence.lexemes):
        return _narrowed(derived, lambda claim: not claim.is_given)[-1:]
    if not results:
        return _narrowed(claims, lambda claim: claim.subject.fit >= Fit.NEUTRAL, *_prose_tests(brief))
    last = results[-1]
    fresh = [
        claim
        for claim in fresh
        if claim.subject.fit >= Fit.NEUTRAL and not claim.aside and not claim.is_given
    ]
    if stated := [
        c for c in fresh if c.subject.symbol or _is_plain(c, brief) or last.subject.fit < Fit.NEUTRAL
    ]:
        return _narrowed(stated, lambda claim: _repeats(claim, [last]), *_prose_tests(brief))
    if last.subject.fit >= Fit.NEUTRAL:
        return [last, *(claim for claim in later if claim.aside and not claim.label)]
    # The working ends at something else: either it is unfinished, or the answer came before.
    return [last, *[claim for claim in results if claim.subject.fit >= Fit.NEUTRAL and claim.number][-1:]]


def _is_derived(claim: Claim, claims: _Claims) -> bool:
    """Whether it was worked out in the head from the numbers before it, by one kind of operation."""
    earlier = [own.number.value for own in claims[: claims.index(claim)][:-9:-1] if own.number]
    values = [value for step in (operator.add, operator.mul) for value in list(accumulate(earlier, step))[1:]]
    for first, second in permutations(earlier, 2):
        values += [first + second, first - second if first > 1 else first / (second or 1)]
    return any(claim.number and value not in earlier and stands_for(claim.number, value) for value in values)


def _alternatives(chosen: _Claims, claims: _Claims) -> list[Claim]:
    """What is offered in their place: with "or", in another "if", or as a correction in brackets."""
    found = []
    for first, second in pairwise(claims):
        if first.sentence is second.sentence:
            offered = has([*first.after, *second.label], words.ALTERNATIVES | words.CORRECTIONS)
        else:
            offered = all(
                c.sentence.opening in words.SUPPOSITIONS and not c.subject.symbol for c in (first, second)
            )
        if offered and (first in chosen or second in chosen):
            found += [first, second]
    return found


def _distinct(claims: _Claims) -> list[Claim]:
    """Those that agree up to rounding are one answer, and the most precise of them counts."""
    kept: list[Claim] = []
    for claim in sorted(dict.fromkeys(claims), key=lambda own: -precision(own.number) if own.number else 1):
        if not (same := [n for n, other in enumerate(kept) if _repeats(claim, [other])]):
            kept.append(claim)
        elif claim.number and (other := kept[same[0]].number) and other.value == claim.number.value:
            kept[same[0]] = claim  # `0.04 (4.0%)` claims no more than `0.04`
    return kept
