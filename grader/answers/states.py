"""Which variables and states a piece of text names."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from grader.answers import words
from grader.answers.tidy import tidy
from grader.answers.tokens import Token, excerpt, inside, is_plain, tokenise
from grader.answers.written import Unclear, unclear_negation
from ppl.i18n import _
from ppl.model.variable import Variable


def fold(name: str) -> str:
    """`Rain[1]`, `rain_1` and `RAIN1` are one name, and so are `Sangat_Baik` and `sangat baik`."""
    return re.sub(r"[\s_\[\]]", "", name).casefold()


def with_plain_negations(text: str) -> str:
    """`M'`, `M^c`, `-M` and M with a bar over it, as `¬M`."""
    text = re.sub(r"(\w+)(?:'|\^\(?c\)?|[\u0304\u0305])", r"¬\1", text)
    return re.sub(r"(?<![\w=])-(?=[^\W\d])", "¬", text)


class Names:
    """Finds a typed name among the declared ones."""

    def __init__(self, names: Iterable[str]) -> None:
        self.exact = {name: place for place, name in enumerate(names)}
        self.folded: dict[str, list[int]] = {}
        for name, place in self.exact.items():
            self.folded.setdefault(fold(name if is_plain(name) else tidy(name[:200])), []).append(place)

    def find(self, typed: str) -> int | None:
        if typed in self.exact:
            return self.exact[typed]
        places = self.folded.get(fold(typed), ())
        return places[0] if len(places) == 1 else None

    def abbreviated(self, typed: str) -> int | None:
        """The only name that begins so and has the same number at its end: `M`, `Mil`, `R1`."""
        stem = (folded := fold(typed)).rstrip("0123456789")
        if not stem or (len(stem) > 1 and stem in words.FILLERS):
            return None
        places = [
            place
            for name, found in self.folded.items()
            if name.startswith(stem) and name[len(name.rstrip("0123456789")) :] == folded[len(stem) :]
            for place in found
        ]
        return places[0] if len(places) == 1 else None


class Mention(NamedTuple):
    """`options` has the state that is meant, for each variable that it could belong to."""

    options: dict[int, int]
    denied: bool = False
    implied: bool = False  # only the variable was named, which stands for its true state


class Vocabulary:
    """The names in a network. Variables are known by their index; `targets` are those asked about."""

    def __init__(self, variables: Sequence[Variable], targets: Sequence[int]) -> None:
        self.variables, self.targets = variables, targets
        self.names = Names(variable.name for variable in variables)
        self.sizes = [len(variables[target].states) for target in targets]
        self.states = {target: Names(variables[target].states) for target in targets}

    @cached_property
    def phrases(self) -> tuple[str, ...]:
        names = {variable.name for variable in self.variables}
        names.update(state for target in self.targets for state in self.variables[target].states)
        spellings = {tidy(name[:200]) for name in names if not is_plain(name)}
        spellings.update(name.replace("_", " ") for name in names if "_" in name.strip("_"))
        return tuple(sorted(filter(None, spellings)))

    def state(self, variable: int, token: Token) -> int | None:
        if token.kind not in ("word", "number"):
            return None
        if (state := self.states[variable].find(token.text)) is not None:
            return state
        true_state, word = self.variables[variable].true_state, token.text.casefold()
        if true_state is None or not (word in words.YES or word in words.NO):
            return None
        return true_state if word in words.YES else 1 - true_state

    def owners(self, token: Token, abbreviate: bool = False) -> dict[int, int]:
        """Each target that has this state."""
        found = {v: state for v in self.targets if (state := self.state(v, token)) is not None}
        if found or not abbreviate or token.word in ("", "p"):
            return found
        return {v: s for v in self.targets if (s := self.states[v].abbreviated(token.text)) is not None}

    def variable(self, token: Token, abbreviate: bool = False) -> int | None:
        if token.kind != "word":
            return None
        if (found := self.names.find(token.text)) is not None:
            # A state that is typed exactly wins over a variable in another case.
            shadowed = token.text not in self.names.exact and self.owners(token)
            return None if shadowed and any(token.text in n.exact for n in self.states.values()) else found
        if not abbreviate or token.word == "p" or self.owners(token):
            return None
        # `M` in P(M|A) is the variable asked about, even if another one also begins with M.
        place = self._target_names.abbreviated(token.text)
        return self.names.abbreviated(token.text) if place is None else self.targets[place]

    @cached_property
    def _target_names(self) -> Names:
        return Names(self.variables[target].name for target in self.targets)

    def event_in(self, symbol: Token) -> list[Token]:
        """What stands left of the bar in `P(…)`."""
        text = with_plain_negations(inside(symbol).partition("|")[0])
        tokens = split_commas(tokenise(text, self.phrases))
        return tokens[: next((i for i, t in enumerate(tokens) if t.word in words.CONDITIONS), len(tokens))]


vocabulary_of = lru_cache(maxsize=256)(Vocabulary)


def split_commas(tokens: list[Token]) -> list[Token]:
    """Where states are listed, `1,0,1` is three of them. `0,556` stays a number."""
    return [
        part
        for token in tokens
        for part in (
            [token._replace(text=text) for text in token.text.split(",")]
            if token.kind == "number" and re.fullmatch(r"\d\d?(,\d\d?){2,}|\d,\d", token.text)
            else [token]
        )
    ]


def mentions(tokens: list[Token], vocabulary: Vocabulary, abbreviate: bool = False) -> Iterator[Mention]:
    """Raises Unclear for a "not" that belongs to no name, and for a state that its variable lacks."""
    tokens = [token for token in tokens if token.kind != "about"] + [Token("end", "")] * 3
    place, denied = 0, False
    while (token := tokens[place]).kind != "end":
        place += 1
        linked = tokens[place].kind in ("equals", "colon") or tokens[place].word in words.LINKS
        variable = vocabulary.variable(token, abbreviate or (linked and token.word not in words.FILLERS))
        if variable is not None and variable not in vocabulary.states:
            if not (options := vocabulary.owners(token)):
                # Evidence that is said again, with its state.
                place += (1 + linked) * _is_state_of(tokens[place + linked], vocabulary.variables[variable])
                denied = False
                continue
            yield Mention(options, denied)
        elif variable is not None:
            mention, used = _after_variable(tokens[place + linked :], variable, vocabulary, linked)
            if mention:
                yield mention._replace(denied=mention.denied != denied)
            elif (
                abbreviate
                and vocabulary.variable(token) is None
                and (options := vocabulary.owners(token, True))
            ):
                yield Mention(options, denied)  # the S of P(S|E) is Sipil, though Sumber begins with S too
            elif denied:
                break
            place += linked + used if used else 0
        elif _denies(token, tokens[place:], vocabulary):
            denied = not denied
            continue
        elif options := vocabulary.owners(token, abbreviate):
            yield Mention(options, denied)
        elif denied and token.word not in words.FILLERS:
            break
        else:
            continue
        denied = False
    if denied:
        raise unclear_negation()


def _is_state_of(token: Token, variable: Variable) -> bool:
    word = token.text.casefold()
    return word in words.YES or word in words.NO or word in map(str.casefold, variable.states)


def _denies(token: Token, rest: list[Token], vocabulary: Vocabulary) -> bool:
    """`tidak` is a state in "tidak, ya", and a negation in "tidak hujan"."""
    if token.kind == "not" or token.word not in words.NEGATIONS:
        return token.kind == "not"
    if not vocabulary.owners(token):
        return True
    following = next(t for t in rest if t.word not in words.FILLERS or vocabulary.variable(t) is not None)
    return following.kind == "word" and following.word not in words.YES | words.NO


def _after_variable(
    rest: list[Token], variable: int, vocabulary: Vocabulary, linked: bool
) -> tuple[Mention | None, int]:
    """What a variable's name and the tokens after it say, and how many of those that takes."""
    denied = rest[0].kind == "not" and (linked or rest[0].text == "≠")
    denied |= rest[0].word in words.NEGATIONS and vocabulary.state(variable, rest[1]) is not None
    token = rest[denied]
    if (state := vocabulary.state(variable, token)) is not None:
        return Mention({variable: state}, denied), 1 + denied
    if denied and vocabulary.variable(token) == variable:
        return None, 0
    name, _states = declared = vocabulary.variables[variable]
    if linked and token.kind == "word" and token.word not in words.FILLERS | words.NEGATIONS:
        if (state := vocabulary.states[variable].abbreviated(token.text)) is not None:
            return Mention({variable: state}), 1
        if vocabulary.variable(token) is None:
            message = _("{variable} has no state {state}.")
            raise Unclear(message.format(variable=name, state=excerpt(token.text)))
    if declared.true_state is None:
        return None, 0
    return Mention({variable: declared.true_state}, implied=True), 0


def settle(found: Collection[Mention], vocabulary: Vocabulary, targets: Sequence[int]) -> dict[int, set[int]]:
    """The states given to each variable. States that several variables share go by position."""
    shared = [mention for mention in found if len(mention.options) > 1]
    own = [mention for mention in found if len(mention.options) == 1]
    if shared:
        stated = [mention for mention in found if not mention.implied]
        # In "(A, B) = (T, F)" the names give the order.
        heading = [next(iter(mention.options)) for mention in found if mention.implied]
        order = heading if len(heading) == len(stated) else targets
        if len(order) != len(stated) or any(v not in m.options for v, m in zip(order, stated, strict=True)):
            raise Unclear(_("It is not clear which state belongs to which variable."))
        own = [Mention({v: m.options[v]}, m.denied) for v, m in zip(order, stated, strict=True)]
    explicit = {variable for mention in own if not mention.implied for variable in mention.options}
    states: dict[int, set[int]] = {}
    ruled_out = []
    for options, denied, implied in own:
        ((variable, state),) = options.items()
        if implied and not denied and variable in explicit:
            continue
        if denied and len(vocabulary.variables[variable].states) != 2:
            ruled_out.append((variable, state))
        else:
            states.setdefault(variable, set()).add(1 - state if denied else state)
    if any(state in states.get(variable, (state,)) for variable, state in ruled_out):
        raise Unclear(_("This answer says what the state is not, but not what it is."))
    return states
