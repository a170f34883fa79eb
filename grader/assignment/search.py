"""Finding values of the params for which every problem works."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random

from grader.assignment.params import Draw, Param, Values, spell_values
from ppl import limits
from ppl.diagnostics import Diagnostic, Error, LimitError, ModelError
from ppl.i18n import _

# Given a problem's name and the values of its params and the top level's, raises if they will not do.
Check = Callable[[str, Values], object]
# A problem's params -> the values to try for them.
Order = Callable[[Sequence[Param]], Iterator[Values]]

_TRIES_EACH = limits.DRAWS // 20  # one unlucky value at the top level must not use up all the tries


class Unmet(ModelError):
    """The values break a `require`."""


def in_order(params: Sequence[Param]) -> Iterator[Values]:
    return (_values_at(params, place) for place in range(math.prod(param.size for param in params)))


def at_random(random: Random) -> Order:
    def order(params: Sequence[Param]) -> Iterator[Values]:
        size, tried = math.prod(param.size for param in params), set[int]()
        while len(tried) < size:
            if (place := random.randrange(size)) not in tried:
                tried.add(place)
                yield _values_at(params, place)

    return order


def find_draw(params: dict[str, tuple[Param, ...]], order: Order, check: Check) -> Draw:
    """The first values in `order` that pass. `params` is by problem, with the top level under ""."""
    failures: list[tuple[Values, Error]] = []

    def passes(name: str, values: Values) -> bool:
        try:
            check(name, values)
        except Error as error:
            if _is_final(error):
                raise
            failures.append((values, error))
            return False
        return True

    tries = _TRIES_EACH if params[""] else limits.DRAWS
    for shared in order(params[""]):
        if passes("", shared):
            draw = {"": shared}
            for name in filter(None, params):
                candidates = islice(order(params[name]), tries)
                own = next((values for values in candidates if passes(name, {**shared, **values})), None)
                if own is None:
                    break
                draw[name] = own
                if not params[""]:
                    failures.clear()
            else:
                return draw
        if len(failures) >= limits.DRAWS:
            break
    raise _why_none(failures)


def first_draw(params: dict[str, tuple[Param, ...]], check: Check) -> Draw:
    try:
        return find_draw(params, in_order, check)
    except Error as error:
        if _is_final(error) or math.prod(p.size for own in params.values() for p in own) <= _TRIES_EACH:
            raise
    # The values that work may all lie far down a long list.
    return find_draw(params, at_random(Random(0)), check)


def _is_final(error: Error) -> bool:
    """Other values would fare no better."""
    return isinstance(error, LimitError) or error.diagnostics[0].code.startswith("unknown-")


def _values_at(params: Sequence[Param], place: int) -> Values:
    """The last param changes fastest."""
    values = []
    for param in reversed(params):
        place, own = divmod(place, param.size)
        values.append((param.name, param.at(own)))
    return dict(reversed(values))


def _why_none(failures: Sequence[tuple[Values, Error]]) -> Error:
    """The failure of the values that got furthest: past every `require`, or else to the last one reached."""

    def reach(failure: tuple[Values, Error]) -> tuple[int, bool, int]:
        span = failure[1].diagnostics[0].span
        unmet = isinstance(failure[1], Unmet)
        return len(failure[0]), not unmet, span.start if span and unmet else 0

    values, error = max(failures, key=reach)
    if not values:
        return error
    if isinstance(error, Unmet):
        message = _("none of the {count} draws that were tried meets this `require` along with the others")
        advice = _("loosen it, or change the ranges of the params")
        span = error.diagnostics[0].span
        return Unmet(Diagnostic("unmet-require", message.format(count=len(failures)), span, advice))
    note = _("this is with {values}; no other values that were tried work either")
    told = Diagnostic("values", note.format(values=spell_values(values)), severity="note")
    return type(error)(*error.diagnostics, told)
