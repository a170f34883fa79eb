"""A key that is one of several choices."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from grader.kinds.base import ALL, NONE, Kind, Verdict, each_marked
from grader.kinds.numbers import NumberKind
from grader.reading.brief import Brief, Unclear
from grader.reading.choices import Option, read_choice
from grader.reading.claims import Script, script_of
from grader.reading.numbers import Spelling, read_typed
from ppl.i18n import _
from ppl.numerals import Printed


@dataclass(frozen=True, eq=False)
class ChoiceKind(Kind):
    typed: Kind | None  # what the question would be without its choices

    @cached_property
    def brief(self) -> Brief:
        return self.typed.brief if self.typed else self._brief()

    @cached_property
    def options(self) -> list[Option]:
        """Each value with the digits that it is shown with."""
        options: list[Option] = []
        for choice in self.key.choices:
            shown = read_typed(choice.text, Spelling("."))
            if not shown or shown.value != choice.value:
                shown = None if choice.value is None else Printed(choice.value, None)
            options.append((choice.text, shown))
        return options

    def hint(self) -> str:
        return _("Give the letter of your choice.")

    def takes(self, text: str) -> bool:
        return any(text.casefold() == choice.text.casefold() for choice in self.key.choices)

    def judge(self, script: Script) -> list[Verdict]:
        return each_marked(read_choice(script, self.options), self.mark)

    def mark(self, chosen: int | Printed) -> Verdict:
        """The choice at that place, or a number that is none of them."""
        if isinstance(chosen, Printed):
            return self._of_number(chosen) or Verdict(
                NONE, unsure=_("This number is not one of the choices.")
            )
        typed = self.as_typed(chosen) or Verdict(NONE)
        if chosen == self.key.right_choice:
            return Verdict(ALL, entries=typed.entries, right=typed.right)
        # A choice is right or wrong, unless the lecturer gave credit for its mistake.
        credited = typed.mistakes and len(typed.entries or ()) == 1
        return Verdict(
            typed.share if credited else NONE,
            typed.note * bool(typed.mistakes),
            typed.mistakes,
            typed.entries,
        )

    def as_typed(self, place: int) -> Verdict | None:
        """What the choice would earn as the answer to the question without choices."""
        text, value = self.options[place]
        if value and (verdict := self._of_number(value)):
            return verdict
        with suppress(Unclear):
            if self.typed and len(verdicts := self.typed.judge(script_of(text, self.brief, "."))) == 1:
                return verdicts[0]
        return None

    def _of_number(self, number: Printed) -> Verdict | None:
        if isinstance(self.typed, NumberKind) and self.typed.form.main is not None:
            return self.typed.mark({self.typed.form.main: number})
        return None
