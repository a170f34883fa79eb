"""Which of one student's responses to a form is the latest."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

HEADINGS = (
    "cap waktu|stempel waktu|waktu(?: selesai)?|tanggal",
    "completion time|submitted(?: at| on)?|time ?stamp|time|date",
)

_TIME = re.compile(
    r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})"
    r"(?:[ T,]+(\d\d?)[:.](\d\d)(?:[:.](\d\d))?(?:\.\d+)?\s?([ap]m)?)?.{0,15}",
    re.I,
)


def day_orders(cells: Iterable[str], heading: str) -> list[bool]:
    """Whether the day comes before the month: both, where the column doesn't settle it."""
    dates = [(int(m[1]), int(m[2])) for cell in cells if (m := _TIME.fullmatch(cell)) and len(m[1]) < 4]
    orders = [True] * all(second <= 12 for _, second in dates) + [False] * all(
        first <= 12 for first, _ in dates
    )
    return orders[:1] if re.fullmatch(HEADINGS[0], heading, re.I) else orders


def latest(cells: Sequence[str], orders: Sequence[bool]) -> int | None:
    """Its place, if that is the same in every order of day and month."""
    matches = [match for cell in cells if (match := _TIME.fullmatch(cell))]
    places: set[int] = set()
    for day_first in orders if len(matches) == len(cells) else ():
        times = [_moment(match, day_first) for match in matches]
        last = max(times)
        places.update(n for n, time in enumerate(times) if time == last)
    return places.pop() if len(places) == 1 else None


def _moment(match: re.Match[str], day_first: bool) -> tuple[int, ...]:
    one, two, three, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    if match[7]:
        hour = hour % 12 + 12 * (match[7].lower() == "pm")
    date = (one, two, three) if len(match[1]) == 4 else (three, two, one) if day_first else (three, one, two)
    return (*date, hour, minute, second)
