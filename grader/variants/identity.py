"""Which student of a class a submission is from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from grader.marks import Submission


class Directory:
    """Finds only what is certain: an id, another id on the same row of a roster, or a platform's name."""

    def __init__(self, names: Mapping[str, str], rows: Iterable[Sequence[str]] = ()) -> None:
        """`names` is by id. Each of `rows` holds ids that belong to one person."""
        self._names = names
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_alias: dict[str, set[str]] = defaultdict(set)
        for id, name in names.items():
            self._by_name[_words(name)].add(id)
        for row in rows:
            owners = {id for id in row if id in names}
            owners = owners or {id for alias in row for id in self._by_alias.get(alias.casefold(), ())}
            for alias in row:
                self._by_alias[alias.casefold()] |= owners

    def find(self, submission: Submission) -> str | None:
        if not submission.from_platform:
            return self.by_id(submission.id)
        number, typed = submission.id, self.by_id(submission.inner_id)
        named = self._by_name.get(_words(submission.name), set()) if _words(submission.name) else set()
        # The platform's number may equal a classmate's id by chance, so by itself that proves nothing.
        linked = self._by_alias.get(number.casefold(), set()) - {number}
        if len(certain := named & {number, *linked}) == 1:
            return min(certain)
        if len(linked) == 1 and not named:
            return min(linked) if typed in (None, *linked) else None
        if submission.inner_id:  # only what someone typed: the platform's name must not be another's
            return typed if not named or typed in named else None
        return min(named) if len(named) == 1 and not linked else None

    def by_id(self, id: str) -> str | None:
        if id in self._names:
            return id
        owners = self._by_alias.get(id.casefold(), set()) if id else set()
        return min(owners) if len(owners) == 1 else None


def same_name(one: str, other: str) -> bool:
    return _words(one) == _words(other) != ""


def _words(name: str) -> str:
    """One spelling for `Ani Contoh`, `ANI CONTOH` and `Contoh, Ani`."""
    return " ".join(sorted(name.casefold().replace(",", " ").split()))
