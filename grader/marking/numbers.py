"""Marks for answers that are one or more numbers."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product

from grader.answers.form import KEYS_KEPT, Form
from grader.answers.written import Unclear, is_within, rounds_to, stands_for
from grader.keys import Key
from grader.marking.verdict import ALL, NONE, Verdict
from grader.mistakes.diagnosis import diagnose, is_known_mistake
from ppl.i18n import _, current_language
from ppl.model.answers import Printed
from ppl.model.names import listing


def is_right(key: Key, form: Form, place: int, written: Printed, target: Fraction, allowed: Fraction) -> bool:
    """A stated tolerance as stated; else the default rule, in its order."""
    if form.tolerance:
        return is_within(written.value, target, allowed)
    if stands_for(written, target):
        return True
    return is_within(written.value, target, allowed) and not is_known_mistake(key, place, written)


def judge_numbers(key: Key, form: Form, entries: Mapping[int, Printed]) -> Verdict:
    right = {
        place
        for place, written in entries.items()
        if is_right(key, form, place, written, form.values[place], form.margins[place])
    }
    if len(form.values) == 1:
        share, note = (ALL, "") if right else (NONE, _too_coarse(form, entries[0]))
    else:
        if len(right) < len(entries) and form.sort == "probability" and not form.tolerance:
            right.update(place for part in form.parts if _is_rounded(form, part, entries) for place in part)
        share, note = share_of(key, form, entries, right)
    if len(right) < len(entries) and (found := diagnose(key, form, entries)):
        note = f"{found.message} {note}" if share else found.message
        return Verdict(max(share, found.credit), entries, note, found.ids, entries, frozenset(right))
    return Verdict(share, entries, note, (), entries, frozenset(right))


def _too_coarse(form: Form, written: Printed) -> str:
    value, decimals = written
    if decimals is not None and value and form.sort != "count" and rounds_to(form.values[0], value, decimals):
        return _("This answer has too few digits to earn the marks.")
    return ""


def _is_rounded(form: Form, part: range, entries: Mapping[int, Printed]) -> bool:
    """Whether a whole distribution is the key rounded to two or more decimals. `0` may stand for `0.00`."""
    if any(place not in entries for place in part):
        return False
    most = max(entries[place].decimals or 0 for place in part)
    for place in part:
        value, decimals = entries[place]
        if not rounds_to(form.values[place], value, max(decimals if decimals and decimals >= 2 else most, 2)):
            return False
    return most >= 2


def share_of(
    key: Key, form: Form, entries: Mapping[int, Printed], right: Collection[int]
) -> tuple[Fraction, str]:
    """The share of the entries that are right, and a note that names the others."""
    if len(right) == len(form.values):
        return ALL, ""
    parts, missed = form.parts, []
    if key.answer and key.answer.kind == "steps" and 0 not in entries and 1 not in entries:
        # The prior is given in the model, so it need not be copied out.
        first = min(entries)
        if stands_for(entries[first], form.values[first - len(parts[0])]) and first not in right:
            raise Unclear(_("One step of the update is missing."))
        parts = parts[1:]
    for part in parts:
        given = [place for place in part if place in entries]
        if form.sort == "probability" and len(part) == 2 and len(given) == 1:
            missed += [] if given[0] in right else list(part)
        else:
            # A state that is left out of a distribution is said to be impossible.
            implied = form.sort == "probability" and bool(given)
            missed += [p for p in part if p not in right and (p in entries or form.values[p] or not implied)]
    return _tally(key, form.targets, sum(map(len, parts)), tuple(missed), current_language())


@lru_cache(maxsize=KEYS_KEPT)
def _tally(
    key: Key, targets: tuple[int, ...], total: int, missed: tuple[int, ...], _language: str
) -> tuple[Fraction, str]:
    share = Fraction(total - len(missed), total)
    if not 0 < share < 1:
        return share, ""
    assert key.answer
    variables = [key.network.variables[target] for target in targets]
    if key.answer.kind == "marginals":
        names = [f"{name}={state}" for name, states in variables for state in states]
    else:
        names = ["/".join(row) for row in islice(product(*(v.states for v in variables)), max(missed) + 1)]
    if key.answer.kind == "steps":
        template = _("{state} at step {step}")
        names = [template.format(state=n, step=step) for step in range(len(key.answer.value)) for n in names]
    message = _("{right} of {total} entries are right. Wrong or missing: {names}.")
    wrong = listing([names[place] for place in missed])
    return share, message.format(right=total - len(missed), total=total, names=wrong)
