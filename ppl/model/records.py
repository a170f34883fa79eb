"""Named tuples take a fraction of a dataclass's time to define, and every run defines all of them."""

from typing import Any, TypeVar

Record = TypeVar("Record", bound=type[tuple[Any, ...]])


def distinct(record: Record) -> Record:
    """Make a named tuple equal only to its own kind: `And(events)` is not `Or(events)`."""

    def equal(self: tuple[Any, ...], other: Any) -> bool:
        return type(other) is record and tuple.__eq__(self, other)

    for name, method in (("__eq__", equal), ("__ne__", object.__ne__)):
        setattr(record, name, method)
    return record
