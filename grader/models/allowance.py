"""How large a submitted model may be, so that a runaway one is refused at once and not by the clock."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

from ppl import limits
from ppl.diagnostics import LimitError, Source
from ppl.i18n import _
from ppl.model.network import Network
from ppl.numerals import format_count

_USUAL = {
    name: getattr(limits, name)
    for name in ("STATEMENTS", "VARIABLES", "STATES", "TABLE_CELLS", "ANSWER_CELLS")
}
_CHARACTERS_PER_CELL = 10


def allowance(references: Iterable[Network]) -> int:
    """From the size of the lecturer's own models: their full tables, and the data they were learned from."""
    size = 0
    for network in references:
        for variable, parents in enumerate(network.parents):
            size += math.prod(network.sizes[v] for v in (*parents, variable))
        size += math.prod(network.sizes) if network.potentials else 0
        size += sum(sum(learned.counts) for learned in network.counts.values())
    return limits.SUBMITTED_MODEL_SIZE + limits.SUBMITTED_MODEL_GROWTH * size


def hold_to(size: int, sources: Iterable[Source]) -> None:
    """Lowers the limits of the whole process, so it is only for the worker that checks models."""
    for name, usual in _USUAL.items():
        setattr(limits, name, min(usual, size))
    most = size * _CHARACTERS_PER_CELL
    if sum(len(re.sub(r"#.*|\s+", "", source.text)) for source in sources) > most:
        message = _("it has more than {limit} characters, not counting comments and spaces")
        raise LimitError.of("too-large", message.format(limit=format_count(most)))
