"""One student's submission against their paper."""

from __future__ import annotations

import math
from functools import lru_cache

from grader.answers.form import KEYS_KEPT
from grader.answers.tokens import excerpt
from grader.answers.written import Unclear, approximate
from grader.keys import Key, Paper, Problem
from grader.marking.follow import follow_through, main_value
from grader.marking.judge import judge
from grader.marking.verdict import ALL, NONE, Verdict
from grader.marks import Given, Mark, Status, Submission
from grader.models import mark_model
from ppl.i18n import _, current_language

_NOTHING = Given()


def mark_paper(paper: Paper, submission: Submission) -> tuple[Mark, ...]:
    """A mark for each question, in order. Notes are written in the language in force."""
    marks, language = [], current_language()
    earlier: dict[str, tuple[Key, Verdict]] = {}
    for problem, key in _in_order(paper.problems):
        given, verdict = submission.answers.get(key.label, _NOTHING), None
        if doubt := submission.doubt or given.doubt:
            mark = _unscored(key, "review", "\n".join(given.texts), doubt)
        elif key.model:
            mark = _mark_model(paper, problem, key, submission, given)
        else:
            mark, verdict = _mark_texts(key, given.texts, language)
        if verdict and verdict.entries:
            if earlier and mark.status != "correct" and verdict.share != 1:
                followed = follow_through(problem, key, verdict, earlier)
                mark = mark if followed is verdict else _scored(key, mark.given, followed)
            earlier[key.label] = key, verdict
        if submission.unread and mark.status == "blank":
            mark = mark._replace(status="review", note=submission.unread)
        marks.append(mark)
    return tuple(marks)


@lru_cache(maxsize=KEYS_KEPT)
def _in_order(problems: tuple[Problem, ...]) -> list[tuple[Problem, Key]]:
    return sorted(((p, key) for p in problems for key in p.keys), key=lambda pair: pair[1].number)


@lru_cache(maxsize=KEYS_KEPT)
def _mark_texts(key: Key, texts: tuple[str, ...], _language: str) -> tuple[Mark, Verdict | None]:
    """Kept, since much of a class types the same."""
    given = "\n".join(texts)
    try:
        verdicts = [(text, verdict) for text in texts if (verdict := judge(key, text.strip()))]
    except Unclear as reason:
        return _unscored(key, "review", given, str(reason)), None
    if not verdicts:
        return _unscored(key, "blank", given), None
    first, verdict = min(verdicts, key=lambda pair: not pair[1].doubt)
    for text, other in verdicts:
        if other is not verdict and not (_is_same(verdict, other) or verdict.share == other.share == 1):
            message = _("There are two different answers to this question: {first} and {second}.")
            return _unscored(
                key, "review", given, message.format(first=excerpt(first), second=excerpt(text))
            ), None
    return _scored(key, given, verdict), verdict


def _is_same(first: Verdict, second: Verdict) -> bool:
    return first.reading == second.reading and first.share == second.share


def _mark_model(paper: Paper, problem: Problem, key: Key, submission: Submission, given: Given) -> Mark:
    try:
        result = mark_model(paper, problem, key, submission.models, given.texts)
    except Unclear as reason:
        shown = ", ".join(model.name for model in submission.models) or "\n".join(given.texts)
        return _unscored(key, "review", shown, str(reason))
    if result is None:
        return _unscored(key, "blank", "\n".join(given.texts))
    return _scored(key, result.given, Verdict(result.share, None, result.note))


def _unscored(key: Key, status: Status, given: str, note: str = "") -> Mark:
    return Mark(key.label, status, NONE, key.points, given, note=note)


def _scored(key: Key, given: str, verdict: Verdict) -> Mark:
    share = verdict.share
    if verdict.doubt and share:
        return _unscored(key, "review", given, verdict.doubt)
    status: Status = "wrong" if not share else "correct" if share is ALL or share == 1 else "partial"
    score = NONE if status == "wrong" else key.points if status == "correct" else share * key.points
    value = main_value(key, verdict) if verdict.entries else None
    if value is not None and math.isinf(approximate(value)):
        value = None  # reports make floats of these
    return Mark(key.label, status, score, key.points, given, verdict.mistakes, verdict.note, value)
