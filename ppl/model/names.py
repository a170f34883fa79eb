"""How a typed name finds a declared one: exactly, else by its only match in another case."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ppl.diagnostics import Diagnostic, Span
from ppl.i18n import _
from ppl.model.variable import TRUTH_WORDS, Variable

_NAMES_SHOWN = 8


def match_name(typed: str, names: Collection[str]) -> str | None:
    if typed in names:
        return typed
    folded = typed.casefold()
    matches = [name for name in names if name.casefold() == folded]
    return matches[0] if len(matches) == 1 else None


class NameIndex:
    """As `match_name`, but quick among many thousands."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._by_folded: dict[str, list[str]] = {}
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        self._by_folded.setdefault(name.casefold(), []).append(name)

    def find(self, typed: str) -> str | None:
        return match_name(typed, self._by_folded.get(typed.casefold(), ()))


def match_state(typed: str, variable: Variable) -> int | None:
    """The index of a state, given by its name or by a truth word."""
    if (name := match_name(typed, variable.states)) is not None:
        return variable.states.index(name)
    truth, true_state = TRUTH_WORDS.get(typed.lower()), variable.true_state
    if truth is None or true_state is None:
        return None
    return true_state if truth else 1 - true_state


def listing(names: Collection[str]) -> str:
    """Names for a message, cut short when there are many."""
    return ", ".join(list(names)[:_NAMES_SHOWN]) + (", …" if len(names) > _NAMES_SHOWN else "")


def suggestion(typed: str, names: Collection[str]) -> str | None:
    from difflib import get_close_matches

    by_folded: dict[str, list[str]] = {}
    for name in names:
        by_folded.setdefault(name.casefold(), []).append(name)
    near = [name for key in get_close_matches(typed.casefold(), by_folded) for name in by_folded[key]]
    return _("did you mean {names}?").format(names=_(" or ").join(near[:3])) if near else None


def unknown_variable(typed: str, names: Collection[str], span: Span | None = None) -> Diagnostic:
    advice = suggestion(typed, names)
    if not advice and names:
        advice = _("the variables are {names}").format(names=listing(names))
    return Diagnostic("unknown-variable", _("there is no variable {name}").format(name=typed), span, advice)


def unknown_state(typed: str, variable: Variable, span: Span | None = None) -> Diagnostic:
    message = _("{variable} has no state {state}").format(variable=variable.name, state=typed)
    advice = suggestion(typed, variable.states) or _("its states are {states}").format(
        states=listing(variable.states)
    )
    return Diagnostic("unknown-state", message, span, advice)
