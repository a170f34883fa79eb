"""How a question is to be solved. No option changes the answer."""

from collections.abc import Callable
from typing import NamedTuple

from ppl import limits
from ppl.model.answers import Query
from ppl.model.questions import Method


class Options(NamedTuple):
    method: Method | None = None
    order: tuple[int, ...] = ()  # these variables are eliminated first, in this order
    prune: bool = True
    max_memory: int = limits.MEMORY  # bytes
    max_work: int = limits.WORK  # multiplications
    progress: Callable[[float], None] | None = None  # told the share done, during long work only

    def for_query(self, query: Query) -> "Options":
        """A query's own `using` and `order` come first. An order only makes sense for elimination."""
        method = query.method or ("elimination" if query.order else self.method)
        return self._replace(method=method, order=query.order or self.order)


DEFAULT = Options()
