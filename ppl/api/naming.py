"""From the names and values that a caller passes to the indices that the engine takes."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from ppl.diagnostics import ImpossibleEvidence, QueryError
from ppl.i18n import _
from ppl.model.events import Evidence, Likelihood
from ppl.model.features import Feature, Gaussian
from ppl.model.names import NameIndex, match_state, unknown_state, unknown_variable
from ppl.model.network import Network
from ppl.model.variable import Variable

EMPTY = -1  # the state of a variable that was not observed

# Names are text, or the numbers of a UAI file; values are whatever a dict or a data frame may hold.
Observations = Mapping[Any, Any]


class Names:
    """A name spelled as declared costs a dict hit; any other spelling is tried only after a miss."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.features = {feature.name: feature for feature in network.features}
        shared = dict.fromkeys(variable.states for variable in network.variables)
        codes = {states: {state: code for code, state in enumerate(states)} for states in shared}
        self.known = {name: (index, codes[states]) for index, (name, states) in enumerate(network.variables)}

    @cached_property
    def _index(self) -> NameIndex:
        return NameIndex([*self.known, *self.features])

    def lookup(self, name: object) -> int | Feature | None:
        """A variable's index, or a Gaussian or word feature."""
        typed = str(name)
        if typed not in self.known:
            typed = self._index.find(typed.strip()) or typed
        return self.known[typed][0] if typed in self.known else self.features.get(typed)

    def find(self, name: object) -> int | Feature:
        if (found := self.lookup(name)) is None:
            raise QueryError(unknown_variable(str(name), [*self.known, *self.features]))
        return found

    def name_of(self, found: int | Feature) -> str:
        return self.network.variables[found].name if isinstance(found, int) else found.name

    def target(self, name: object) -> int:
        if isinstance(found := self.find(name), int):
            return found
        message = _("{name} can only be evidence, since it has no states").format(name=found.name)
        raise QueryError.of("feature-target", message)

    def observe(self, evidence: Observations | None) -> tuple[dict[int, int], tuple[Likelihood, ...]]:
        """The observed state of each variable, and what the observed features say of their class."""
        observed: dict[int, int] = {}
        if evidence is None:
            return observed, ()
        known = self.known
        try:
            for name, value in evidence.items():
                index, codes = known[name]
                observed[index] = codes[value]
        except (KeyError, TypeError, AttributeError):
            pass
        else:
            return observed, ()
        return self._observe_leniently(evidence)

    def _observe_leniently(self, evidence: Observations) -> tuple[dict[int, int], tuple[Likelihood, ...]]:
        if not hasattr(evidence, "items"):
            message = _("evidence must map each variable to its state")
            raise QueryError.of("not-evidence", message, help='{"Alarm": "T"}')
        observed: dict[int, int] = {}
        likelihoods = []
        for name, value in evidence.items():
            found = self.find(name)
            if not isinstance(found, int):
                if not is_empty(value):
                    likelihoods.append(likelihood_of(value, found))
                continue
            variable = self.network.variables[found]
            state = state_of(value, variable)
            if state != EMPTY and observed.setdefault(found, state) != state:
                message = _("the evidence gives {name} two different states").format(name=variable.name)
                raise ImpossibleEvidence.of("impossible-evidence", message)
        return observed, tuple(likelihoods)


def second_column(name: str) -> QueryError:
    return QueryError.of("second-column", _("{name} has two columns").format(name=name))


def evidence_of(observed: Mapping[int, int], likelihoods: tuple[Likelihood, ...]) -> Evidence:
    return replace(Evidence.of(observed), likelihoods=likelihoods)


def is_empty(value: object) -> bool:
    if isinstance(value, str):
        return value.strip() in ("", "?")
    # Known by how they print, which covers numpy's and pandas' own kinds without importing either.
    return value is None or str(value).lower() in ("nan", "<na>", "nat")


def state_of(value: object, variable: Variable) -> int:
    """A state by its name in any case, a truth word or bool, or a number as its label; else EMPTY."""
    if isinstance(value, str) and value in variable.states:
        return variable.states.index(value)
    if is_empty(value):
        return EMPTY
    typed = str(value).strip()
    # A column of integers turns into floats as soon as one of its cells is empty.
    for spelling in (typed, re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", typed)):
        if (state := match_state(spelling, variable)) is not None:
            return state
    raise QueryError(unknown_state(typed, variable))


def number_of(value: object, feature: Gaussian) -> float:
    try:
        number = float(value if isinstance(value, Fraction) else str(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        message = _("{name} needs a number, not {value}").format(name=feature.name, value=value)
        raise QueryError.of("not-a-number", message)
    return number


def likelihood_of(value: object, feature: Feature) -> Likelihood:
    if isinstance(feature, Gaussian):
        return feature.likelihood(Fraction(repr(number_of(value, feature))))
    return feature.likelihood(str(value))
