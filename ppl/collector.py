"""Reading a large model makes many objects that all stay, so searching them for garbage is waste."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEVER = 2**30


@contextmanager
def young_garbage_only() -> Iterator[None]:
    """Put off the collections that walk the whole model. The grammar's garbage is young, and still goes."""
    young, middle, old = gc.get_threshold()
    gc.set_threshold(young, middle, _NEVER)
    try:
        yield
    finally:
        if old != _NEVER:  # else an outer block or another thread will put it back
            gc.set_threshold(young, middle, old)
