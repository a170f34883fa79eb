"""Which of one student's responses to a form is the latest."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

HEADINGS = (
    "cap waktu|stempel waktu|waktu(?: selesai)?|tanggal",
    "completion time|completed|submitted(?: at| on)?|time ?stamp|time|date",
)

# In English and Indonesian, by their first three letters.
_MONTHS = "jan|feb|mar|apr|m[ae][yi]|jun|jul|a[gu][gust]|sep|o[ck]t|no[vp]|de[cs]"
_MONTH = rf"(?P<month>{_MONTHS})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_CLOCK = (
    r"(?:[ T,]+(?:at |pukul )?(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?"
    r"\s?(?P<half>[ap]\.?m\.?)?)?"
    r"\s?(?:[a-z]{0,4}\s?(?P<offset>[+-]\d\d?)(?::?(?P<offset_minutes>\d\d))?|[a-z]{1,4})?"
)
_DAY_FIRST = rf"{_DAY}[-/.](?P<month>\d\d?)[-/.]{_YEAR}"
_MONTH_FIRST = rf"(?P<month>\d\d?)[-/.]{_DAY}[-/.]{_YEAR}"
_CERTAIN = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    rf"{_DAY}[-/. ]+{_MONTH}[-/, ]+{_YEAR}",
    rf"{_MONTH} {_DAY},? {_YEAR}",
)
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")  # a spreadsheet's own count of days


def day_orders(cells: Iterable[str], heading: str) -> list[bool]:
    """Whether the day comes before the month: both, where the column doesn't settle it."""
    dates = [(int(m[1]), int(m[2])) for cell in cells if (m := re.match(r"(\d\d?)[-/.](\d\d?)[-/.]", cell))]
    orders = [first for first in (True, False) if all(date[first] <= 12 for date in dates)]
    return orders[:1] if re.fullmatch(HEADINGS[0], heading, re.I) else orders


def latest(cells: Sequence[str], orders: Sequence[bool]) -> int | None:
    """Its place, if that is the same in every order of day and month."""
    places: set[int] = set()
    for day_first in orders:
        try:
            moments = [_moment(cell, day_first) for cell in cells]
        except ValueError:
            return None
        last = max(moments)
        places.update(n for n, moment in enumerate(moments) if moment == last)
    return places.pop() if len(places) == 1 else None


def _moment(cell: str, day_first: bool) -> datetime:
    if _SERIAL.fullmatch(cell):
        return datetime(1899, 12, 30) + timedelta(float(cell.replace(",", ".")))
    numeric = _DAY_FIRST if day_first else _MONTH_FIRST
    found = (re.fullmatch(rf"(?:[a-z']+,? )?{date}{_CLOCK}", cell, re.I) for date in (numeric, *_CERTAIN))
    if not (match := next(filter(None, found), None)):
        raise ValueError(cell)
    year, day, hour, minute, second, offset, offset_minutes = (
        int(match[part] or 0)
        for part in ("year", "day", "hour", "minute", "second", "offset", "offset_minutes")
    )
    named = (n for n, name in enumerate(_MONTHS.split("|"), 1) if re.match(name, match["month"], re.I))
    month = next(named, None) or int(match["month"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"][0] in "pP")
    zone = timedelta(hours=offset, minutes=-offset_minutes if offset < 0 else offset_minutes)
    return datetime(year + 2000 * (year < 100), month, day, hour, minute, second) - zone
