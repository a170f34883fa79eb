"""How a question is to be solved. No option changes the answer."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ppl import limits
from ppl.model.questions import Method


class Options(NamedTuple):
    method: Method | None = None
    order: tuple[int, ...] = ()  # these variables are eliminated first, in this order
    prune: bool = True
    max_memory: int = limits.MEMORY  # bytes
    progress: Callable[[float], None] | None = None  # told the share done, during long work only


DEFAULT = Options()
