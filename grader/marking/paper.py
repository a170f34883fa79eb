"""One student's submission against their paper."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from functools import lru_cache

from grader.closeness import approximate
from grader.keys import Key, Paper, Problem
from grader.kinds import kind_of
from grader.kinds.base import ALL, NONE, Verdict
from grader.marking.attempts import Attempt, attempt_of
from grader.marking.follow import Earlier, follow_through, main_value
from grader.marks import Blame, Mark, Response, Status, Submission
from grader.models import mark_model
from grader.numeric import KEYS_KEPT
from grader.reading.brief import Reading, Unclear
from grader.reading.graphs import as_model
from grader.reading.lexemes import excerpt
from grader.reading.numbers import decimal_mark, has_two_readings
from ppl.i18n import N_, _, current_language

_NOTHING = Response()
_WHICH_LINES = N_("It is not certain which lines belong to this question.")


def mark_paper(paper: Paper, submission: Submission) -> tuple[Mark, ...]:
    """A mark for each question, in order. Notes are written in the language in force."""
    marks: list[Mark] = []
    earlier: Earlier = {}
    language = current_language()
    is_ambiguous = has_two_readings("\n".join([t for own in submission.answers.values() for t in own.texts]))
    for problem, key in _in_order(paper.problems):
        given = submission.answers.get(key.label, _NOTHING)
        if doubt := submission.doubt or given.doubt:
            mark = unread_mark(key, "\n".join(given.texts), doubt)
        elif key.model:
            mark = _mark_model(paper, problem, key, submission, given)
        else:
            decimal = _habit(given, submission) if is_ambiguous else given.decimal
            mark, attempts = _mark_given(key, given, decimal, language)
            if attempts and mark.status != "correct":
                followed = tuple(follow_through(problem, key, attempt, earlier) for attempt in attempts)
                if any(map(operator.is_not, followed, attempts)):
                    mark, attempts = _settled(key, given, followed), followed
            if mark.status != "review" and mark.status != "blank":
                mark = _with_blame(mark, attempts[0], problem, earlier) if attempts[0].faults else mark
                earlier[key.label] = key, attempts[0].verdicts[0]
        unread = given.unread
        if mark.status == "blank":
            unread = unread or submission.unread
            if key.label in submission.unlabelled and marks and marks[-1].caution and marks[-1].given:
                unread = unread or _("It has no label, so it may be part of the unclear answer before it.")
        if unread:  # what was not read may hold the answer, or a better one
            mark = (
                mark._replace(caution=unread)
                if mark.status == "correct"
                else unread_mark(key, mark.given, unread)
            )
        marks.append(mark)
    return tuple(marks)


@lru_cache(maxsize=KEYS_KEPT)
def _in_order(problems: tuple[Problem, ...]) -> list[tuple[Problem, Key]]:
    return sorted(((p, key) for p in problems for key in p.keys), key=lambda pair: pair[1].number)


def _habit(given: Response, submission: Submission) -> str:
    """The decimal mark that settles `1.250`: by this answer's other numbers, or else by all the student's."""
    if given.decimal or not any(map(has_two_readings, given.texts)):
        return given.decimal
    typed = (text for other in submission.answers.values() if not other.decimal for text in other.texts)
    return decimal_mark(given.texts) or decimal_mark(typed)


@lru_cache(maxsize=KEYS_KEPT)
def _mark_given(key: Key, given: Response, decimal: str, _language: str) -> tuple[Mark, tuple[Attempt, ...]]:
    """Kept, since much of a class types the same."""
    kind, attempts = kind_of(key), list[Attempt]()
    try:
        for texts in (given.texts, *given.rivals):
            own = [attempt for text in texts if (attempt := attempt_of(kind, text.strip(), decimal)).verdicts]
            attempts += own or [Attempt("", ())]
    except Unclear as reason:
        return unread_mark(key, _shown(given), str(reason)), ()
    return _settled(key, given, attempts), tuple(attempts)


def _shown(given: Response) -> str:
    return "\n".join(given.texts or max(given.rivals, default=()))


def _settled(key: Key, given: Response, attempts: Sequence[Attempt]) -> Mark:
    """If every reading earns the same, that is the mark. Otherwise a person decides."""
    text, verdicts = _shown(given), [verdict for attempt in attempts for verdict in attempt.verdicts]
    if len(verdicts) == len(attempts) == 1 and not verdicts[0].unsure:
        return _scored(key, text, verdicts[0])
    if not verdicts:
        return Mark(key.label, "blank", NONE, key.points, text)
    if not all(attempt.verdicts for attempt in attempts):
        return unread_mark(key, text, _(_WHICH_LINES))
    first, readings = (
        verdicts[0],
        [(v, v.reading or Reading(v.entries, a.text)) for a in attempts for v in a.verdicts],
    )
    caution = _told([reading for _verdict, reading in readings if not reading.remote])
    matter = [
        (verdict, reading)
        for verdict, reading in readings
        if not reading.remote or verdict.share > first.share
    ]
    note = max(verdict.unsure for verdict in verdicts)
    if any(verdict.share != first.share for verdict, _reading in matter):
        note = _told([reading for _verdict, reading in matter]) or _(_WHICH_LINES)
    if note:
        return Mark(key.label, "review", NONE, key.points, text, note=note, caution=caution)
    return _scored(key, text, first)._replace(caution=caution)


def _told(readings: Sequence[Reading[object]]) -> str:
    """Why there are several, in words that do not depend on the key. Empty if they are all one."""
    if reasons := [reading.text for reading in readings if reading.answer is None]:
        return reasons[0]
    texts = list({repr(reading.answer): excerpt(reading.text) for reading in readings}.values())
    message = _("This answer can be read in more than one way: {readings}.")
    return message.format(readings=_(" or ").join(texts[:6])) if len(texts) > 1 else ""


def _with_blame(mark: Mark, attempt: Attempt, problem: Problem, earlier: Earlier) -> Mark:
    """A number that is carried over from the student's own earlier answer was paid for there."""
    carried = {
        value
        for key, own in earlier.values()
        for place, number in (own.entries or {}).items()
        if place not in own.right and key in problem.keys
        for value in (number.value, 1 - number.value)
    }
    faults = [fault for fault in attempt.faults if fault.arithmetic or carried.isdisjoint(fault.numbers)]
    above, is_shown, _below = mark.given.strip().partition(attempt.text)
    if not faults or not is_shown:
        return mark
    line = attempt.text.split("\n")[faults[0].line].strip()
    if mark.status != "correct":
        return mark._replace(first_wrong=Blame(above.count("\n") + faults[0].line, line, faults[0].message))
    message = _("The answer is right, but this line of its working is not: {line}")
    return mark._replace(private_note=f"{message.format(line=line[:200])} ({faults[0].message})")


def _mark_model(paper: Paper, problem: Problem, key: Key, submission: Submission, given: Response) -> Mark:
    typed = {as_model(text): text for text in given.texts}
    try:
        result = mark_model(paper, problem, key, submission.models, list(typed))
    except Unclear as reason:
        return unread_mark(
            key, ", ".join(model.name for model in submission.models) or _shown(given), str(reason)
        )
    if given.rivals and (result is None or result.share < 1):
        return unread_mark(key, _shown(given), _(_WHICH_LINES))
    if result is None:
        return Mark(key.label, "blank", NONE, key.points, _shown(given))
    mark = _scored(key, typed.get(result.given, result.given), Verdict(result.share, result.note))
    return mark._replace(caution=_(_WHICH_LINES)) if given.rivals else mark


def unread_mark(key: Key, given: str, reason: str) -> Mark:
    return Mark(key.label, "review", NONE, key.points, given, note=reason, caution=reason)


def _scored(key: Key, given: str, verdict: Verdict) -> Mark:
    share = verdict.share
    status: Status = "correct" if share is ALL or share == 1 else "partial" if share else "wrong"
    score = NONE if status == "wrong" else key.points if status == "correct" else share * key.points
    value = main_value(key, verdict) if verdict.entries else None
    if value is not None and math.isinf(approximate(value)):
        value = None  # reports make floats of these
    entries = tuple(verdict.entries.items()) if verdict.entries and status == "wrong" else ()
    return Mark(
        key.label, status, score, key.points, given, verdict.mistakes, verdict.note, value, entries=entries
    )
