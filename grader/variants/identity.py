"""Which student of a class a submission is from."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from grader.marks import Submission
from grader.submissions.identity import different_people
from grader.submissions.naming import own_words

_SHORTEST_ID = 4  # a shorter number, with no name beside it, may be that of the assignment


class Directory:
    """Finds only what is certain: an id, another id on the same row of a roster, or a platform's name."""

    def __init__(self, names: Mapping[str, str], rows: Iterable[Sequence[str]] = ()) -> None:
        """`names` is by id. Each of `rows` holds ids that belong to one person."""
        self._names = names
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_alias: dict[str, set[str]] = defaultdict(set)
        for id, name in names.items():
            for spelling in _spellings(name):
                self._by_name[spelling].add(id)
        for row in rows:
            owners = {id for id in row if id in names}
            owners = owners or {id for alias in row for id in self._by_alias.get(alias.casefold(), ())}
            for alias in row:
                self._by_alias[alias.casefold()] |= owners

    def find(self, submission: Submission) -> str | None:
        if not submission.from_platform:
            id = self.by_id(submission.id) or self._within(submission.id)
            return None if id is None or self.is_anothers(submission.name, id) else id
        number, typed = submission.id, self.by_id(submission.inner_id)
        named = self._named(submission.name)
        if not named and (id := self._within(submission.name)):  # some sites put the id before the name
            named = {id}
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

    def is_anothers(self, name: str, id: str) -> bool:
        """A mistyped id may be a classmate's. The name beside it shows that."""
        named = self._named(name)
        return bool(named) and id not in named and different_people([name, self._names[id]])

    def _named(self, name: str) -> set[str]:
        return self._by_name.get(_words(name), set())

    def _within(self, name: str) -> str | None:
        """The id in `Tugas_0042_Ani`, unless the words beside it are someone else's name."""
        found = []
        for id in self._names.keys() & re.split(r"[\s_()-]+", name):
            words = own_words(name.replace(id, " "))
            if words & own_words(self._names[id]) if words else len(id) >= _SHORTEST_ID:
                found.append(id)
        return found[0] if len(found) == 1 else None


def same_name(platforms: str, listed: str) -> bool:
    return _words(platforms) in _spellings(listed)


def _spellings(name: str) -> set[str]:
    """With Canvas's, which runs the words together, the last ones first: `contohani`."""
    words = re.findall(r"\w+", name.lower())
    return {_words(name), *("".join(words[n:] + words[:n]) for n in range(len(words)))} - {""}


def _words(name: str) -> str:
    """One spelling for `Ani Contoh`, `ANI CONTOH` and `Contoh, Ani`."""
    return " ".join(sorted(name.casefold().replace(",", " ").split()))
