"""What the marks say about the class as a whole."""

from __future__ import annotations

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from grader import mistakes
from grader.keys import Key
from grader.marks import Mark, Report, Student
from grader.reports.wording import brief
from ppl.i18n import _
from ppl.numerals import format_number

_AGREEING = 3  # fewer students than this can agree by chance


@dataclass(frozen=True, slots=True)
class QuestionSummary:
    key: Key
    statuses: Counter[str]
    share: float  # of its points that the class earned
    mistakes: list[tuple[str, int]]
    warning: str


@dataclass(frozen=True, slots=True)
class Undecided:
    """Answers of one student that wait for a person, for one reason."""

    student: Student
    labels: str
    given: str
    reason: str


@dataclass(frozen=True, slots=True)
class Scores:
    most: Fraction
    mean: float
    median: float
    bins: list[tuple[Fraction, int]]  # the lowest score of each, and its students


def scores(report: Report) -> Scores:
    most = sum((key.points for key in report.paper.keys), Fraction(0))
    totals = [student.score for student in report.students]
    whole = most <= 12 and most.denominator == 1
    width, count = (Fraction(1), int(most) + 1) if whole else (most / 10, 10)
    counts = Counter(min(total // width, count - 1) for total in totals)
    floats = list(map(float, totals)) or [0.0]
    return Scores(
        most,
        statistics.fmean(floats),
        statistics.median(floats),
        [(n * width, counts[n]) for n in range(count)],
    )


def questions(report: Report) -> list[QuestionSummary]:
    return [
        _question(key, [student.marks[n] for student in report.students])
        for n, key in enumerate(report.paper.keys)
    ]


def _question(key: Key, marks: Sequence[Mark]) -> QuestionSummary:
    statuses: Counter[str] = Counter(mark.status for mark in marks)
    scored = sum(mark.score.numerator / mark.score.denominator for mark in marks)
    earned = scored / float(key.points) if key.points else statuses["correct"]
    named = Counter(id for mark in marks for id in mark.mistakes).most_common(3)
    titled = [(mistakes.title(id), count) for id, count in named]
    return QuestionSummary(key, statuses, earned / max(len(marks), 1), titled, _agreement(key, marks))


def _agreement(key: Key, marks: Sequence[Mark]) -> str:
    """When most of those who answered give one wrong answer, the fault may be in the question."""
    answered = [mark for mark in marks if mark.status in ("correct", "partial", "wrong")]
    wrong = [mark for mark in answered if mark.status != "correct"]
    if 2 * len(wrong) <= len(answered):
        return ""
    values = {mark.given: mark.value for mark in wrong}
    alike: dict[str, Counter[str]] = defaultdict(Counter)
    for given, count in Counter(mark.given for mark in wrong).items():
        value = values[given]
        alike["".join(given.casefold().split()) if value is None else format_number(value, 3)][given] += count
    commonest = max(alike.values(), key=Counter.total, default=Counter())
    if commonest.total() < _AGREEING or 2 * commonest.total() <= len(answered):
        return ""
    message = _(
        "{label}: {count} of {total} students answered {answer}, which is not the key. "
        "Check the question and the model."
    )
    answer = brief(commonest.most_common(1)[0][0], 40)
    return message.format(label=key.label, count=commonest.total(), total=len(answered), answer=answer)


def waiting(report: Report) -> list[Undecided]:
    rows = []
    for student in report.students:
        reasons: dict[str, list[Mark]] = defaultdict(list)
        for mark in student.marks:
            if mark.status == "review":
                reasons[mark.note].append(mark)
        for reason, marks in reasons.items():
            every = len(marks) == len(student.marks) > 1
            labels = _("all") if every else ", ".join(mark.label for mark in marks)
            rows.append(Undecided(student, labels, brief(marks[0].given) if len(marks) == 1 else "", reason))
    return rows


def remarks(report: Report) -> list[tuple[Student, str]]:
    """What only the lecturer is told."""
    return [
        (student, note)
        for student in report.students
        for note in (
            *student.submission.notes,
            *(f"{m.label}: {m.private_note}" for m in student.marks if m.private_note),
        )
    ]
