"""How a question is to be solved. No option changes the answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ppl import limits

Method = Literal["enumeration", "elimination"]


@dataclass(frozen=True, slots=True)
class Options:
    method: Method | None = None
    order: tuple[int, ...] = ()  # these variables are eliminated first, in this order
    prune: bool = True
    max_memory: int = limits.MEMORY  # bytes
    max_work: int = limits.WORK  # multiplications
    progress: Callable[[float], None] | None = None  # told the share done, during long work only


DEFAULT = Options()
