"""What a number is said to be, by a symbol or in words, and whether that is what was asked."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache

from grader.reading import words
from grader.reading.brief import Brief, Quantity
from grader.reading.lexemes import Lexeme, Lexemes, has, inside, lex, telling, up_to
from grader.reading.names import UNKNOWN, Mention
from grader.reading.symbols import Shorthand, quantity_of

Slot = tuple[int, int] | None  # the place of a number in a list that has no names, and the list's length


class Fit(IntEnum):
    OTHER = 0  # it is named as something else
    OPPOSITE = 1  # as another state of what was asked
    STEP = 2  # as a step on the way, such as the prior
    NEUTRAL = 3
    ASKED = 4


@dataclass(frozen=True, slots=True)
class Subject:
    quantity: Quantity
    fit: Fit
    symbol: str = ""  # as typed
    sure: bool = False  # it has one meaning, so the number can be held against it


def subject_of(
    symbols: Sequence[Lexeme], label: Lexemes, after: Lexemes, slot: Slot, shorthand: Shorthand
) -> Subject:
    """By a symbol in its chain, else by one just before it, else by the words of its clause."""

    def named(symbol: str, said: Lexemes) -> Subject:
        placeless = tuple((own.kind, own.text, own.word) for own in said[-40:] if own.kind != "symbol")
        return _subject(symbol, placeless, slot, shorthand)

    in_formula = any(lexeme.kind in ("equals", "operator") for lexeme in label[-6:])
    if symbols:  # words before a symbol only matter where they name an entry, as in a table or a list
        found = (named(symbol.text, () if slot or in_formula else label) for symbol in symbols)
        subject = max(found, key=lambda own: (own.fit, own.sure))
        return replace(subject, sure=False) if in_formula else subject
    if places := [n for n, own in enumerate(label) if own.kind == "symbol" and own.text[-1] in ")]"]:
        symbol, rest = label[places[-1]], label[places[-1] + 1 :]
        is_alone = places[-1] - 1 not in places and all(lexeme.kind != "operator" for lexeme in label)
        if (
            is_alone
            and not has(rest, words.CONCLUSIONS)
            and UNKNOWN not in shorthand.brief.names.mentions(rest)
        ):
            return named(symbol.text, rest)
        label = rest
    if after and after[0].word in words.NEGATIONS and not telling(label):  # "76% tidak ada musuh"
        return named("", after)
    commas = (
        n + 1 for n, own in enumerate(label) if own.kind == "comma" and len(telling(label[n : n + 20])) > 2
    )
    return named("", label[max(commas, default=0) :])


@lru_cache(maxsize=20_000)
def _subject(
    symbol: str, said: tuple[tuple[str, str, str], ...], slot: Slot, shorthand: Shorthand
) -> Subject:
    brief, names, label = shorthand.brief, shorthand.brief.names, [Lexeme(*own) for own in said]
    name, state = inside(symbol)
    if len(name) > 1 and names.meaning(name, False)[0].states:  # `Rain(T)`, as programs print it
        symbol, label = "", lex(f"{name}={state}")
    role, named = _in_words(label, brief)
    known = [mention for mention in named if mention.states]
    if symbol:  # the words may give states to the variables that it leaves open
        quantity = quantity_of(symbol, shorthand)
        parts = names.attached([own for own in known if not own.bare], (*quantity.event, *quantity.evidence))
        event, evidence = parts[: len(quantity.event)], parts[len(quantity.event) :][: len(quantity.evidence)]
        quantity = Quantity(quantity.role, tuple(event), tuple(evidence))
    else:
        quantity = Quantity(role, tuple(names.attached(known)))
    quantity = _in_slot(quantity, slot, brief) if slot else quantity
    fit = _fit(quantity, brief) if symbol else _fit_in_words(quantity, brief, len(known) == len(named))
    parts = [*quantity.event, *quantity.evidence]
    sure = bool(parts) and all(
        len(own.states) == 1 and (own.exact or not shorthand.own_letters) for own in parts
    )
    is_open = slot or (known and any(own.bare for own in parts)) or (not symbol and len(known) < len(named))
    return Subject(quantity, fit, symbol, sure and (not is_open or (fit == Fit.ASKED and bool(symbol))))


def _in_words(label: Lexemes, brief: Brief) -> tuple[str, list[Mention]]:
    """The role that a label gives a number, unless it is lost in prose; and what else it names."""
    said: list[Lexeme] = []
    for lexeme in up_to(label, words.CONDITIONS):  # `skor_baik` is two words
        is_two = "_" in lexeme.text and not any(own.states for own in brief.names.meaning(lexeme.text, False))
        said += lex(lexeme.text.replace("_", " ")) if is_two else [lexeme]
    roles = [words.ROLES[lexeme.word] for lexeme in said if lexeme.word in words.ROLES]
    named = brief.names.mentions([lexeme for lexeme in said if lexeme.word not in words.ROLES])
    if (
        len(telling(said)) == 1
        and not roles
        and brief.targets
        and not any(m.among(brief.targets).states for m in named)
    ):
        short = telling(said)[0].text  # `Mil`, or `TF` for a state of each of two variables
        named = brief.names.mentions(
            lex(" ".join(short) if 1 < len(short) == len(brief.targets) else short), True
        )
    is_prose = named.count(UNKNOWN) > 3 and not has(telling(said)[-1:], frozenset(words.ROLES))
    return roles[-1] if roles and not is_prose else "", named


def _in_slot(quantity: Quantity, slot: tuple[int, int], brief: Brief) -> Quantity:
    """With the states of that entry of the list. They run as in the model, the last variable fastest."""
    place, length = slot
    named = [
        min(own.states.keys() & brief.wanted.keys() or own.states) for own in quantity.event if own.states
    ]
    for variables in (named, list(brief.wanted)):
        sizes = [len(brief.names.every(variable)) for variable in variables]
        if math.prod(sizes) == length:
            states = [place // math.prod(sizes[n + 1 :]) % size for n, size in enumerate(sizes)]
            event = (Mention({v: frozenset((state,))}) for v, state in zip(variables, states, strict=True))
            return replace(quantity, event=tuple(event))
    return replace(quantity, event=(UNKNOWN,))


def _fit(quantity: Quantity, brief: Brief) -> Fit:
    """A symbol is only held against a number if no reading of it is what was asked."""
    asked, wanted, observed = brief.asked, brief.wanted, brief.observed
    role, event, evidence = quantity.role, quantity.event, quantity.evidence
    if role == "posterior" or not asked.role:
        return _fit_in_words(quantity, brief, True)
    if role != asked.role and {role, asked.role} != {"chance", "joint"}:
        return Fit.STEP if role == "chance" or role in words.ROLES.values() else Fit.NEUTRAL
    if not wanted:  # MEU comes with and without information
        return Fit.ASKED if len(evidence) == len(asked.evidence) and role != "meu" else Fit.NEUTRAL
    if "joint" in (role, asked.role):  # a score has its evidence on either side of the bar
        if asked.role == "chance" and observed:
            return Fit.STEP
        evidence += tuple(own for own in event if own.within(observed) and not own.within(wanted))
        event = tuple(own for own in event if own not in evidence)
    is_feature = not all(observed.values())  # which has no states to compare
    if not all(own.within(observed) or (observed and (is_feature or not own.states)) for own in evidence):
        return Fit.OTHER
    if astray := [own for own in event if own.states and not own.within(wanted)]:
        return Fit.OPPOSITE if all(own.states.keys() & wanted.keys() for own in astray) else Fit.OTHER
    if UNKNOWN in event or not event or not all(own.exact for own in asked.event):
        return Fit.NEUTRAL
    if not brief.targets and not wanted.keys() <= {variable for own in event for variable in own.states}:
        return Fit.OTHER
    is_short = len(evidence) < len(asked.evidence) and UNKNOWN not in evidence and role == "chance"
    return Fit.NEUTRAL if is_short else Fit.ASKED


def _fit_in_words(quantity: Quantity, brief: Brief, all_known: bool) -> Fit:
    asked, role = brief.asked, quantity.role
    about = [mention for mention in quantity.event if mention.states.keys() & brief.wanted.keys()]
    # Amid other words, a "no" or a "salah" is hardly a state.
    is_named = any(own.exact or own.bare for own in about) or (
        all_known and about and len(about) == len(quantity.event)
    )
    if is_named and not any(mention.within(brief.wanted) for mention in about):
        return Fit.OPPOSITE
    if not role or not asked.role:
        return Fit.ASKED if role == "total" and brief.sort == "count" else Fit.NEUTRAL
    if role == ("posterior" if asked.role == "chance" else asked.role):
        return (
            Fit.ASKED if role != "meu" and (about or not quantity.event or not brief.wanted) else Fit.NEUTRAL
        )
    if asked.role != "chance":
        return Fit.NEUTRAL if role == "total" else Fit.STEP
    return (
        Fit.OTHER if role == "ratio" else Fit.STEP if asked.evidence or role == "likelihood" else Fit.NEUTRAL
    )
