"""Keys that are one or more numbers."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice, product

from grader.closeness import is_cut_off, is_within, rounds_to, stands_for
from grader.kinds.base import ALL, NONE, Kind, Verdict, each_marked
from grader.mistakes.diagnosis import diagnose, is_known_mistake
from grader.numeric import KeyNumbers, form_of
from grader.reading.brief import Brief, Reading
from grader.reading.claims import Script
from grader.reading.entries import Entries, read_marginals, read_steps, read_table
from grader.reading.final import read_number
from grader.reading.numbers import as_percentage, read_plain, read_plain_working
from ppl.i18n import _
from ppl.model.names import listing
from ppl.numerals import Printed

_SEPARATOR = re.compile(r" ?; ?|, | ")


@dataclass(frozen=True, eq=False)
class NumberKind(Kind):
    @cached_property
    def form(self) -> KeyNumbers:
        form = form_of(self.key)
        assert form
        return form

    @cached_property
    def brief(self) -> Brief:
        return self._brief(self.form.sort, self.form.targets, len(self.form.values))

    def hint(self) -> str:
        return _("Give a whole number.") if self.form.sort == "count" else _("Give one number.")

    def read(self, script: Script) -> list[Reading[Entries]]:
        return [Reading(own.answer and {0: own.answer}, own.text, own.remote) for own in read_number(script)]

    def judge(self, script: Script) -> list[Verdict]:
        return each_marked(self.read(script), self.mark)

    def at_once(self, text: str) -> Verdict | None:
        if self.form.sort != "probability" or self.brief.in_percent:
            return None
        if number := read_plain(text):
            return self.mark({0: number if text[-1] == "%" else as_percentage(number)})
        number = read_plain_working(text)
        return self.mark({0: number}) if number else None

    def is_right(self, place: int, written: Printed, target: Fraction, allowed: Fraction) -> bool:
        """A stated tolerance as stated; else the default rule, in its order."""
        if self.form.sort == "probability" and not 0 <= written.value.numerator <= written.value.denominator:
            return False
        if self.form.tolerance:
            return is_within(written.value, target, allowed)
        if stands_for(written, target) or is_cut_off(written, target):
            return True
        return is_within(written.value, target, allowed) and not is_known_mistake(self.key, place, written)

    def mark(self, entries: Entries) -> Verdict:
        form, right = self.form, self._right(entries)
        verdict = self.share_of(entries, right)
        if len(right) < len(entries) and (found := diagnose(self.key, form, entries)):
            note = f"{found.message} {verdict.note}" if verdict.share else found.message
            return replace(verdict, share=max(verdict.share, found.credit), note=note, mistakes=found.ids)
        return verdict

    def _right(self, entries: Entries) -> frozenset[int]:
        values, margins = self.form.values, self.form.margins
        return frozenset(
            [n for n, written in entries.items() if self.is_right(n, written, values[n], margins[n])]
        )

    def share_of(self, entries: Entries, right: frozenset[int]) -> Verdict:
        if right:
            return Verdict(ALL, "", (), entries, right)
        value, decimals = entries[0]
        coarse = decimals is not None and value and rounds_to(self.form.values[0], value, decimals)
        note = _("This answer has too few digits to earn the marks.") if coarse else ""
        return Verdict(NONE, note * (self.form.sort != "count"), (), entries, right)

    def is_repaired(self, script: Script, verdict: Verdict, repairs: Mapping[Fraction, Fraction]) -> bool:
        written = (verdict.entries or {}).items()
        entries = {
            n: Printed(repairs[own.value], None) if own.value in repairs else own for n, own in written
        }
        return bool(entries) and self.share_of(entries, self._right(entries)).share == 1


class TableKind(NumberKind):
    """A distribution, or a utility for each action."""

    def hint(self) -> str:
        if len(self.form.targets) > 1 or len(self.form.parts) > 1:
            return _("Give every probability, each with its states.")
        return _("Give a number for each of: {states}.").format(
            states="; ".join(self.names(len(self.form.values)))
        )

    def read(self, script: Script) -> list[Reading[Entries]]:
        return read_table(script)

    def at_once(self, text: str) -> Verdict | None:
        size = len(self.form.values)
        parts = _SEPARATOR.split(text[1:-1] if text[:1] + text[-1:] in ("<>", "[]", "()") else text, size)
        numbers = [
            n for part in parts if (part[:2] in ("0.", "0,") or part[-1:] == "%") and (n := read_plain(part))
        ]
        plain = self.form.sort == "probability" and len(parts) == len(numbers) == size
        return self.mark(dict(enumerate(numbers))) if plain else None

    def names(self, count: int) -> list[str]:
        """Of the first so many entries."""
        variables = [self.key.network.variables[target] for target in self.form.targets]
        return ["/".join(row) for row in islice(product(*(own.states for own in variables)), count)]

    def _right(self, entries: Entries) -> frozenset[int]:
        form, right = self.form, super()._right(entries)
        if len(right) == len(entries) or form.sort != "probability" or form.tolerance:
            return right
        return right.union(place for part in form.parts if self._is_rounded(part, entries) for place in part)

    def _is_rounded(self, part: range, entries: Entries) -> bool:
        """Whether a whole distribution is the key rounded to two decimals or more. `0` may be `0.00`."""
        if any(place not in entries for place in part):
            return False
        most = max(entries[place].decimals or 0 for place in part)
        for place in part:
            value, decimals = entries[place]
            if not rounds_to(
                self.form.values[place], value, max(decimals if decimals and decimals >= 2 else most, 2)
            ):
                return False
        return most >= 2

    def share_of(self, entries: Entries, right: frozenset[int]) -> Verdict:
        return self._tally(entries, right, self.form.parts, ())

    def _tally(
        self, entries: Entries, right: frozenset[int], parts: Collection[range], free: Collection[int]
    ) -> Verdict:
        """The share of the entries that are right. Zeros and the `free` ones earn nothing by themselves."""
        form, missed = self.form, list[int]()
        for part in parts if len(right) < len(form.values) else ():
            given = [place for place in part if place in entries]
            if form.sort == "probability" and len(part) == 2 and len(given) == 1:
                missed += [] if given[0] in right else list(part)
            else:
                # A state that is left out of a distribution is said to be impossible.
                implied = form.sort == "probability" and bool(given)
                missed += [
                    p for p in part if p not in right and (p in entries or form.values[p] or not implied)
                ]
        if not missed:
            return Verdict(ALL, "", (), entries, right)
        if not any(form.values[place] and place not in free for place in right):
            return Verdict(NONE, "", (), entries, right)
        total, names = sum(map(len, parts)), self.names(max(missed) + 1)
        message = _("{right} of {total} entries are right. Wrong or missing: {names}.")
        note = message.format(
            right=total - len(missed), total=total, names=listing([names[n] for n in missed])
        )
        return Verdict(Fraction(total - len(missed), total), note, (), entries, right)


class MarginalsKind(TableKind):
    def hint(self) -> str:
        return _("Give every probability, each with its states.")

    def read(self, script: Script) -> list[Reading[Entries]]:
        return read_marginals(script)

    def names(self, count: int) -> list[str]:
        variables = (self.key.network.variables[target] for target in self.form.targets)
        return [f"{name}={state}" for name, states in variables for state in states]


class StepsKind(TableKind):
    def read(self, script: Script) -> list[Reading[Entries]]:
        return read_steps(script)

    def names(self, count: int) -> list[str]:
        template, states = _("{state} at step {step}"), super().names(count)
        return [
            template.format(state=state, step=step)
            for step in range(len(self.form.parts))
            for state in states
        ]

    def share_of(self, entries: Entries, right: frozenset[int]) -> Verdict:
        prior, *later = self.form.parts
        if (first := min(entries)) in prior:
            return self._tally(entries, right, self.form.parts, prior)
        # The prior is given in the model, so it need not be copied out.
        if first not in right and stands_for(entries[first], self.form.values[first - len(prior)]):
            return Verdict(NONE, unsure=_("One step of the update is missing."))
        return self._tally(entries, right, later, ())
