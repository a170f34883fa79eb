"""The words with which a line, or a column of a sheet, gives a student's id or name."""

from __future__ import annotations

import re
from collections.abc import Iterable

_LOCAL_ID = r"n\.?i\.?m|npm|nrp|nisn?|(?:nomor|no\.?) ?(?:induk|pokok|mahasiswa)(?: mahasiswa)?"
_STUDENT_ID = r"student[ _]?(?:id|number|no)|id[ _](?:mahasiswa|number)|nomor id"
_NAME = r"nama(?: lengkap| mahasiswa)?|(?:full |student )?name"
_ID = rf"{_LOCAL_ID}|{_STUDENT_ID}|id"

# The surest first: Microsoft Forms has its own `ID`, which only counts the rows.
ID_HEADINGS = (
    rf"(?:\w+ ){{0,2}}(?:{_LOCAL_ID})\b.{{0,40}}",
    rf"(?:\w+ ){{0,3}}(?:{_STUDENT_ID})\b.{{0,40}}",
    "sis user id",
    "id",
    "identifier|tanda pengenal",
    "sis login id|username|nama pengguna",
    "(?:alamat )?(?:e-?mail|surel)(?: address)?",
)
NAME_HEADINGS = (rf"(?:{_NAME})(?: ?\(.*| anda| kamu)?", "your (?:full )?name|student|mahasiswa")

_FIELD = re.compile(
    rf"(?:^[\W_\d]{{0,8}}|[,;|(\t]\s?|\s)(?:(?P<id>{_ID})|{_NAME}|(?P<other>kelas|class|prodi))\b"
    r"[*_]{0,2}(?:\s{0,40}[:：=|]|\t|\.? +(?=[a-z]{0,3}\d))[*_]{0,2}",
    re.I,
)
_BOTH = re.compile(rf"\W{{0,4}}(?:(?:{_NAME}) ?/ ?(?:{_ID})|(?:{_ID}) ?/ ?(?:{_NAME}))\s*[:=\t](.*)", re.I)
_DIGITS = re.compile(r"\b[A-Z]{0,3}\d[\w.]*(?:/\d+/\w+/\d+)?")
_TRIM = " \t*_`|\"'.:,;/…-–"


def identity_in(line: str) -> tuple[str, str] | None:
    """The id and the name, either perhaps empty, if this line is one that gives them."""
    if len(line) > 300:
        return None
    if both := _BOTH.match(line):
        number = _DIGITS.search(both[1])
        return number[0] if number else "", _DIGITS.sub("", both[1]).strip(f"{_TRIM}()")
    if not (first := _FIELD.match(line)):
        return None
    fields = [first, *_FIELD.finditer(line, first.end())]
    if all(field["other"] for field in fields):
        return None
    id = name = ""
    for field, end in zip(fields, [*(field.start() for field in fields[1:]), len(line)], strict=True):
        value = line[field.end() : end].strip(_TRIM)
        if field["id"]:
            id = re.split(r"\s+(?=[(/#–-]|[^\W\d]{3})", value)[0].strip("<>[]()")
        elif not field["other"]:
            name = value
    return None if re.fullmatch(r"0[.,]\d+", id) else (id, name)  # `ID = 0.24` is working


def different_people(names: Iterable[str]) -> bool:
    """`Ani` may be `Ani Contoh`, and so may someone who gives no name."""
    words = [set(re.findall(r"\w+", name.casefold())) for name in names]
    fullest = max(words, key=len, default=set())
    return not all(own <= fullest for own in words)
