"""Names, events and evidence spelled in the language, for messages, explanations and written models."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from unicodedata import is_normalized

from ppl.model.arithmetic import Arithmetic, Leaf
from ppl.model.events import And, Comparison, Event, Evidence, InStates, Not, Or, Term
from ppl.model.variable import Variable
from ppl.numerals import format_exact, format_number

RESERVED = frozenset({"and", "or", "not", "in", "given", "else"})


def spell_name(name: str) -> str:
    """Bare if the language reads it so, else in quotes."""
    stem = re.sub(r"\[(0|-?[1-9][0-9]*)\]$", "", name)
    plain = stem.isidentifier() and stem.replace("_", "").isalnum() and stem.lower() not in RESERVED
    return name if plain and is_normalized("NFKC", name) else quote(name)


def spell_state(state: str) -> str:
    if re.fullmatch(r"[0-9]+|-[1-9][0-9]*|[+-]", state):
        return state
    return quote(state) if state.endswith("]") else spell_name(state)


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def spell_arithmetic(item: Fraction | Leaf | Arithmetic, leaf: Callable[[Leaf], str]) -> str:
    def operand(part: Fraction | Leaf | Arithmetic) -> str:
        text = spell_arithmetic(part, leaf)
        compound = isinstance(part, Arithmetic) or (isinstance(part, Fraction) and ("/" in text or part < 0))
        return f"({text})" if compound else text

    if isinstance(item, Fraction):
        return format_exact(item)
    if not isinstance(item, Arithmetic):
        return leaf(item)
    return " ".join([operand(item.first), *(f"{operator} {operand(part)}" for operator, part in item.rest)])


def spell_term(term: Term, variables: Sequence[Variable]) -> str:
    return spell_arithmetic(term, lambda leaf: spell_name(variables[leaf.variable].name))


def spell_event(event: Event, variables: Sequence[Variable]) -> str:
    def operand(part: Event) -> str:
        text = spell_event(part, variables)
        return f"({text})" if isinstance(part, And | Or) else text

    if isinstance(event, InStates):
        name, states = variables[event.variable]
        chosen = [spell_state(states[state]) for state in sorted(event.states)]
        return spell_name(name) + (f"={chosen[0]}" if len(chosen) == 1 else f" in {{{', '.join(chosen)}}}")
    if isinstance(event, Comparison):
        return f"{spell_term(event.left, variables)} {event.relation} {spell_term(event.right, variables)}"
    if isinstance(event, Not):
        return f"not {operand(event.event)}"
    return (" and " if isinstance(event, And) else " or ").join(map(operand, event.events))


def spell_evidence(evidence: Evidence, variables: Sequence[Variable]) -> list[str]:
    """One text for each piece."""
    pieces = [spell_event(event, variables) for event in evidence.events]
    for variable, state in evidence.interventions:
        pieces.append(f"do({spell_event(InStates(variable, frozenset({state})), variables)})")
    for soft in evidence.likelihoods:
        if soft.feature:
            name, value = soft.feature
            pieces.append(f"{spell_name(name)}={quote(value) if soft.exact else value}")
        else:
            weights = ", ".join(map(format_number, soft.weights))
            pieces.append(f"likelihood({spell_name(variables[soft.variable].name)}, <{weights}>)")
    return pieces
