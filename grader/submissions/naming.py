"""What the names of files and folders say about whose they are."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from grader.submissions.documents import PHOTOS, suffix_of
from ppl.sheets.sheet import SHEET_SUFFIXES

ID_NAME = re.compile(r"\d{2,}|[A-Za-z]\d{3,}")  # K01 is more likely a class

# What anyone may call their work.
_COMMON = re.compile(
    r"jawab\w*|answers?|tugas|homework|assignment|models?|solu\w*|submission|hw|pr|uts|uas|kuis|quiz|soal|q|no"
    r"|img|foto|photo|scan|final|fix\w*|draft?|rev\w*|v|versi\w*|copy|salinan|of|new|old|baru|lama|akhir"
    r"|work\w*|notes?|catatan|part|bagian|page|hal\w{0,4}|document|dokumen|untitled|my"
)
_CLASS = re.compile(r"(?i:(?<![a-z])(?:kelas|kls|class|section|seksi|angkatan)(?![a-z]{2}))|^[A-Z]\d{0,2}$")


def stem(name: str) -> str:
    return name[: len(name) - len(suffix_of(name))]


def own_words(name: str) -> frozenset[str]:
    """Those that could be a person's name: `ani` of `Tugas_Ani (final).docx`."""
    words = re.findall(r"[^\W\d_]+", stem(name).casefold())
    return frozenset(word for word in words if not _COMMON.fullmatch(word))


def named_apart(folder: str, inside: Iterable[str]) -> bool:
    """Whether these could be several people's, as `ani.txt` and `budi.txt` could."""
    return len({own_words(name) - own_words(folder) for name in inside}) > 1


def names_a_class(folder: str, inside: Sequence[str]) -> bool:
    """Whether a folder's name, or the names in it, show that it holds several students."""
    if ID_NAME.fullmatch(folder) and len(inside) < 10:
        return False
    ids = {match[0] for name in inside if (match := ID_NAME.match(name)) and len(match[0]) > 2}
    works = [name for name in inside if suffix_of(name) not in PHOTOS]
    if len(ids) > 1 and 2 * len(works) > len(inside):
        return True
    # `Ani - Kelas A` is still Ani's.
    is_class = _CLASS.search(folder) and all(len(w) < 3 or _CLASS.search(w) for w in own_words(folder))
    return bool(is_class and not re.search(r"\d{5}", folder) and any(map(own_words, inside)))


def wraps_the_class(folder: str, inside: Sequence[str]) -> bool:
    """Whether the only folder is around the class, rather than the folder of its only student."""
    kinds = Counter(map(suffix_of, inside))
    if any(map(ID_NAME.match, inside)) or max(kinds.values()) > 2:
        return True
    if len(inside) == 1 and suffix_of(inside[0]) in ("", ".zip"):
        return not ID_NAME.fullmatch(folder)
    has_sheet = any(suffix in kinds for suffix in SHEET_SUFFIXES)
    return not ID_NAME.match(folder) and (has_sheet or any(map(own_words, inside)))
