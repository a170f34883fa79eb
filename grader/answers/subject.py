"""Whether an answer calls its number by the name of another quantity: `P(¬M|A) = 0.242` for P(M|A).

Students shorten names, leave the evidence out and use letters of their own. So a name gets every meaning
that it could have, and a label is only held against an answer if no reading of it is what was asked.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from grader.answers import words
from grader.answers.form import KEYS_KEPT
from grader.answers.states import fold, with_plain_negations
from grader.answers.tidy import tidy
from grader.answers.tokens import excerpt, inside, tokenise
from grader.keys import Key
from ppl.model.events import And, conjuncts, holds, variables_of
from ppl.model.questions import ExpectedUtility, Posterior, Probability, Score
from ppl.model.variable import Variable

States = dict[int, set[int]]  # by variable

_CALL = re.compile(r"(?:Pr?|EU) ?[(\[]", re.IGNORECASE)
_BAR = re.compile(rf"\||\b(?:{'|'.join(words.CONDITIONS)})\b", re.IGNORECASE)
_AND = re.compile(rf"[,;&]|\b(?:{'|'.join(words.CONJUNCTIONS)})\b", re.IGNORECASE)
_ARITHMETIC = ("operator", "symbol", "open", "close", "number")
_LETTER = re.compile(r"[^\W\d_]")
_NUMBER = re.compile(r"(?<![\w.])\d*[.,]\d+")


class _Quantity(NamedTuple):
    event: States
    evidence: States
    either_side: bool  # a score may be written with its evidence left of the bar
    whole: bool  # a distribution, in whose name a bare variable stands for any state


def other_subject(text: str, key: Key) -> str:
    """The label, if it clearly names something that was not asked for."""
    if not _LETTER.search(text):
        return ""
    # With its decimals made alike, much of a class types the same.
    return _other_subject(_NUMBER.sub("0.5", text), key)


@lru_cache(maxsize=KEYS_KEPT)
def _other_subject(text: str, key: Key) -> str:
    if not (asked := _quantity(key)):
        return ""
    variables = key.network.variables
    if labels := _labels(text):
        return "" if any(_may_name(inner, asked, variables) for _label, inner in labels) else labels[0][0]
    # In a sentence, such as "peluang tidak ada musuh 0,242", only the other state of the event counts.
    for phrase in _phrases(text):
        meant = _meanings(phrase, variables, abbreviate=False)
        if len(meant) == 1 and meant.keys() == asked.event.keys() and not _overlap(meant, asked.event):
            return excerpt(phrase)
    return ""


@lru_cache(maxsize=1024)
def _labels(text: str) -> list[tuple[str, str]]:
    """Each `P(…)` that is a whole side of an equation, and what is inside it."""
    tokens = tokenise(tidy(text))
    kinds = ["break", *(token.kind for token in tokens), "break"]
    return [
        (excerpt(token.text), inside(token))
        for before, token, after in zip(kinds, tokens, kinds[2:], strict=False)
        if token.kind == "symbol" and _CALL.match(token.text)
        if before not in _ARITHMETIC and after not in _ARITHMETIC[:3]
    ]


@lru_cache(maxsize=1024)
def _phrases(text: str) -> list[str]:
    """The words before the first number, and a negation straight after the last."""
    before, *rest = re.split(r"(?<!\w)\d[\d.,]* ?%?", tidy(text))
    after = [phrase for phrase in rest[-1:] if re.match(r" ?(?:tidak|are not) ", phrase, re.IGNORECASE)]
    return [_BAR.split(phrase)[0].strip(" :=.\n") for phrase in (before, *after)]


def _quantity(key: Key) -> _Quantity | None:
    """None unless the question is about plain states of variables."""
    question, variables = key.query and key.query.question, key.network.variables
    if not isinstance(question, Posterior | Probability | Score | ExpectedUtility):
        return None

    def states_in(conjunction: And) -> States:
        """A part that ties several variables together leaves each of them free."""
        found: States = {}
        for part in conjuncts(conjunction):
            for v in (scope := variables_of(part)):
                states = found.get(v, range(len(variables[v].states)))
                found[v] = {s for s in states if len(scope) > 1 or holds(part, variables, {v: s})}
        return found

    if isinstance(question, Posterior):
        event = {v: set(range(len(variables[v].states))) for v in question.variables}
    elif isinstance(question, ExpectedUtility):
        if question.action is None:
            return None
        event = {question.decision: {question.action}}
    else:
        event = states_in(And((question.event,)))
    events, interventions, likelihoods = question.evidence
    evidence = {soft.variable: set(range(len(soft.weights))) for soft in likelihoods}
    evidence |= states_in(And(events)) | {v: {state} for v, state in interventions}
    return _Quantity(event, evidence, isinstance(question, Score), isinstance(question, Posterior))


def _may_name(label: str, asked: _Quantity, variables: tuple[Variable, ...]) -> bool:
    left, right = [*_BAR.split(label, maxsplit=1), ""][:2]
    event, evidence = (
        [_meanings(part, variables, True, asked.whole) for part in _AND.split(side) if part.strip()]
        for side in (left, right)
    )
    # Beside an unknown name, the A of P(A|B) is as likely the textbook's letter as the model's Alarm.
    if not all(event) or (not all(evidence) and len(left.strip()) == 1):
        return True
    allowed = asked.evidence | asked.event if asked.either_side else asked.event
    return (
        all(_overlap(meant, allowed) for meant in event)
        and all(_overlap(meant, asked.evidence) for meant in evidence if meant)
        and (asked.whole or all(any(v in meant for meant in event) for v in asked.event))
    )


def _overlap(first: States, second: States) -> bool:
    return any(states & second.get(variable, set()) for variable, states in first.items())


@lru_cache(maxsize=4096)
def _meanings(part: str, variables: tuple[Variable, ...], abbreviate: bool, whole: bool = False) -> States:
    """All that `¬M`, `Sumber = Sipil` or `tes positif` could stand for. Nothing, if it is not understood."""
    said = re.findall(r"[\w\[\]]+|[^\s=:]", re.sub(r"\+(?=\w)", "", with_plain_negations(part)).casefold())
    names = {fold(name) for variable in variables for name in (variable.name, *variable.states)}
    said = [word for word in said if word not in words.FILLERS or word in names or len(word) == 1]
    denials = [word for word in said[:-1] if word in words.NEGATIONS or word in "¬~!≠"]
    said = [word for word in said[:-1] if word not in denials] + said[-1:]

    def is_name(typed: list[str], name: str) -> bool:
        short, full = fold("".join(typed)), fold(name)
        stem = short.rstrip("0123456789")
        return short == full or bool(
            abbreviate and stem and full.startswith(stem) and full.endswith(short[len(stem) :])
        )

    def states_called(typed: list[str], variable: Variable) -> set[int]:
        found = {place for place, state in enumerate(variable.states) if is_name(typed, state)}
        if (true := variable.true_state) is not None and len(typed) == 1:
            found |= {true} if typed[0] in words.YES | {"+"} else set()
            found |= {1 - true} if typed[0] in words.NO | {"-"} else set()
        return found

    meanings: States = {}
    for place, variable in enumerate(variables if said else ()):
        every = set(range(len(variable.states)))
        states = states_called(said, variable)
        for cut in range(1, len(said)):
            if is_name(said[:cut], variable.name):
                states |= states_called(said[cut:], variable)
        if denials:
            states = every - states if len(states) == 1 else states and every
        if is_name(said, variable.name):
            true = variable.true_state
            states |= every if true is None or (whole and not denials) else {1 - true if denials else true}
        if states and len(denials) < 2:
            meanings[place] = states
    return meanings
