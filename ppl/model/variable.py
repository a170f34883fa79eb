"""Variables and their states. Everywhere below the API both are known by their index."""

import re
from typing import NamedTuple

BOOLEAN = ("T", "F")

# True word -> false word, in lower case.
TRUTH_PAIRS = {
    "t": "f",
    "true": "false",
    "yes": "no",
    "ya": "tidak",
    "benar": "salah",
    "1": "0",
    "+": "-",
    "positive": "negative",
    "positif": "negatif",
}

# The words that reach the states of any truth-valued variable.
TRUTH_WORDS = {"t": True, "true": True, "f": False, "false": False}


class Variable(NamedTuple):
    name: str
    states: tuple[str, ...] = BOOLEAN

    @property
    def true_state(self) -> int | None:
        """The index of the true state, or None if the variable is not truth-valued."""
        if len(self.states) != 2:
            return None
        first, second = self.states[0].lower(), self.states[1].lower()
        if TRUTH_PAIRS.get(first) == second:
            return 0
        return 1 if TRUTH_PAIRS.get(second) == first else None

    @property
    def integers(self) -> tuple[int, ...] | None:
        """The states as numbers, or None unless all are integers. `01` is a label, not 1."""
        if all(re.fullmatch(r"0|-?[1-9][0-9]{0,99}", state) for state in self.states):
            return tuple(map(int, self.states))
        return None
