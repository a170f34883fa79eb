"""Which variables and states a piece of text names. A name gets every meaning that it could have."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from grader.reading import words
from grader.reading.lexemes import END, WORD, Lexeme, Lexemes
from grader.reading.notation import plain
from ppl.model.variable import Variable

States = Mapping[int, frozenset[int]]  # by variable

_TRUTHS = words.YES | words.NO | words.ABSENT | {"+", "-"}


@dataclass(frozen=True, slots=True)
class Mention:
    states: States  # what is said of each variable that may be meant; empty for a name that is not known
    bare: bool = False  # only a variable was named, which stands for its true state, or else for any
    exact: bool = True  # by the model's own names, and not by a short form or a word of truth

    def within(self, wanted: States) -> bool:
        return any(states & wanted.get(variable, frozenset()) for variable, states in self.states.items())

    def among(self, variables: Sequence[int]) -> Mention:
        return replace(self, states={v: states for v, states in self.states.items() if v in variables})


UNKNOWN = Mention({})


def fold(name: str) -> str:
    """`Rain[1]`, `rain_1` and `RAIN1` are one name, and so are `Sangat_Baik` and `sangat baik`."""
    return re.sub(r"[\s_\[\]]", "", name).casefold()


class _Spellings:
    """Finds a typed name among declared ones, each of which stands for a variable and perhaps a state."""

    def __init__(self, names: Sequence[tuple[str, int, int]]) -> None:
        self.exact: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self.folded: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self.initials: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for name, variable, state in names:
            self.exact[name].append((variable, state))
            self.folded[fold(_typed(name))].append((variable, state))
            self.initials["".join(re.findall(r"[A-Z]|(?<=[_ ])[a-z]|\d", name)).casefold()].append(
                (variable, state)
            )

    def whole(self, typed: str) -> list[tuple[int, int]]:
        return self.exact.get(typed) or self.folded.get(fold(typed), [])

    def inflected(self, typed: str) -> list[tuple[int, int]]:
        """`berjamur` for Jamur, and `sumbernya` for Sumber."""
        match = re.fullmatch(r"(?:ber|ter|di)?(\w{4,}?)(?:nya|s)?", fold(typed))
        return self.folded.get(match[1], []) if match else []

    def shortened(self, typed: str) -> list[tuple[int, int]]:
        """`M`, `Mil`, `R1` or `JC`."""
        stem = (folded := fold(typed)).rstrip("0123456789")
        if not stem or (len(stem) > 1 and stem in words.FILLERS):
            return []
        number = folded[len(stem) :]
        return [
            meaning
            for name, meanings in self.folded.items()
            if name.startswith(stem) and number in ("", name[len(name.rstrip("0123456789")) :])
            for meaning in meanings
        ] or self.initials.get(folded, [])


def _typed(name: str) -> str:
    return name if re.fullmatch(rf"{WORD}|\d+", name) else plain(name[:200]).strip()


class Lexicon:
    """The names of one model."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        self.variables = variables
        self._truths = {v: true for v, own in enumerate(variables) if (true := own.true_state) is not None}
        states = [(name, v, s) for v, own in enumerate(variables) for s, name in enumerate(own.states)]
        self._names = _Spellings([(variable.name, v, -1) for v, variable in enumerate(variables)])
        self._states = _Spellings(states)
        spellings = {
            spelling
            for name in (*self._names.exact, *self._states.exact)
            for spelling in (_typed(name), re.sub(r"(?<=\w)_(?=\w)|(?<=[a-z])(?=[A-Z])", " ", name[:200]))
        }
        # Those that are more than a word or a number, so that they can be kept whole.
        self.phrases = tuple(
            sorted(s for s in spellings if len(s) > 1 and not re.fullmatch(rf"{WORD}|-?\d+", s))
        )
        self.meaning = lru_cache(maxsize=4096)(self._meaning)

    def every(self, variable: int) -> frozenset[int]:
        return frozenset(range(len(self.variables[variable].states)))

    def bare(self, variable: int) -> frozenset[int]:
        return frozenset((self._truths[variable],)) if variable in self._truths else self.every(variable)

    def _meaning(self, typed: str, short: bool) -> tuple[Mention, Mention]:
        """What a word may be as the name of a variable, and as that of a state."""
        names, states = self._names.exact.get(typed, []), self._states.exact.get(typed, [])
        word = typed.casefold().replace(" ", "_")
        if not names and not states and (short or len(word) > 1 or word not in words.FILLERS):
            names, states = self._names.whole(typed), self._states.whole(typed)
        if not names and not states:
            names, states = self._names.inflected(typed), self._states.inflected(typed)
        exact = bool(names or states)
        if word in _TRUTHS and not names:
            yes = word in words.YES or word == "+"
            states = [*((v, true if yes else 1 - true) for v, true in self._truths.items()), *states]
        if short and not names and (not states or (len(word) == 1 and (word in _TRUTHS or not exact))):
            exact = False
            names, states = self._names.shortened(typed), [*states, *self._states.shortened(typed)]
        meant: dict[int, frozenset[int]] = {}
        for variable, state in states:
            meant[variable] = meant.get(variable, frozenset()) | {state}
        return (
            Mention({variable: self.bare(variable) for variable, _state in names}, True, exact),
            Mention(meant, False, exact and bool(meant) and word not in _TRUTHS),
        )

    def state_of(self, name: Mention, lexeme: Lexeme, short: bool = False) -> Mention:
        """The state that `lexeme` gives to the variable just named."""
        state = self.meaning(lexeme.text, short)[1] if lexeme.kind != "end" else UNKNOWN
        return Mention({v: s for v, s in state.states.items() if v in name.states}, False, name.exact)

    def denied(self, mention: Mention) -> Mention:
        states = {v: self.every(v) - own or own for v, own in mention.states.items()}
        return Mention(states, False, mention.exact)

    def mentions(self, lexemes: Lexemes, short: bool = False) -> list[Mention]:
        """In order, with UNKNOWN for each other word that says something. `short` allows short forms."""
        found: list[Mention] = []
        padded, place, denied = [*lexemes, END, END, END], 0, False
        while (lexeme := padded[place]).kind != "end":
            place += 1
            following = padded[place]
            linked = following.kind in ("equals", "is", "colon") or following.word in words.LINKS
            if lexeme.kind == "not" or (
                lexeme.word in words.NEGATIONS and not self._is_state(lexeme, padded[place:])
            ):
                denied = not denied
                continue
            if not lexeme.word and not (short and (lexeme.kind == "number" or lexeme.text in _TRUTHS)):
                continue
            name, mention = self.meaning(
                lexeme.text, short or (following.kind in ("equals", "is") and lexeme.word != "p")
            )
            if name.states:
                after = padded[place + linked :]
                opposed = after[0].kind == "not" or after[0].word in words.NEGATIONS
                opposed &= bool(self.state_of(name, after[1]).states)
                if (state := self.state_of(name, after[opposed], linked and not opposed)).states and not (
                    after[0].word in words.NEGATIONS
                    and not opposed
                    and after[1].word
                    and self.meaning(after[1].text, False)[0].states
                ):
                    mention, denied, place = state, denied != opposed, place + linked + opposed + 1
                elif mention.states and lexeme.word in _TRUTHS and not short and not name.exact:
                    pass  # `F = 0.76` is a state, but the F of P(F | D) is Fraud
                elif mention.states and lexeme.word not in _TRUTHS:
                    mention = Mention({**name.states, **mention.states}, False, name.exact)
                else:
                    mention = name
            if mention.states:
                found.append(self.denied(mention) if denied else mention)
            elif lexeme.word in words.FILLERS and not (short and len(lexeme.word) == 1):
                continue
            else:
                found.append(UNKNOWN)
            denied = False
        return [*found, UNKNOWN] if denied else found

    def _is_state(self, negation: Lexeme, rest: Lexemes) -> bool:
        """`tidak` is a state in "tidak, ya", and a negation in "tidak ada hujan"."""
        following = next(x for x in rest if x.word not in words.FILLERS or len(x.word) == 1)
        return bool(self.meaning(negation.text, False)[1].states) and following.word in {"", *_TRUTHS}

    def attached(self, mentions: Sequence[Mention], named: Sequence[Mention] = ()) -> list[Mention]:
        """With each state in the place of the variable that was named before it: `(A, B) = (T, F)`."""
        found = list(named)
        waiting = [n for n, own in enumerate(found) if own.bare]
        for mention in mentions:
            fitting = (n for n in waiting if found[n].states.keys() & mention.states.keys())
            if not mention.bare and (place := next(fitting, None)) is not None:
                found[place] = replace(mention.among(list(found[place].states)), exact=found[place].exact)
                waiting.remove(place)
            else:
                waiting += [len(found)] * mention.bare
                found.append(mention)
        return found


def assigned(mentions: Sequence[Mention], targets: Sequence[int]) -> dict[int, frozenset[int]] | None:
    """The states given to each target. States that several share go by position; None if that fails."""
    own = [among for mention in mentions if (among := mention.among(targets)).states]
    if any(len(mention.states) > 1 for mention in own):
        if len(own) != len(targets):
            return None
        own = [mention.among([target]) for mention, target in zip(own, targets, strict=True)]
        if not all(mention.states for mention in own):
            return None
    said: dict[int, list[frozenset[int]]] = defaultdict(list)
    for mention in own:
        for variable, states in mention.states.items():
            if not mention.bare or len(states) == 1:
                said[variable].append(states)
    # "Militer, not Sipil" narrows down, and "Militer or Sipil" adds up.
    return {v: frozenset.intersection(*sets) or frozenset.union(*sets) for v, sets in said.items()}
