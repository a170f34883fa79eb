"""A stated tolerance, from an assignment or from the command line."""

from __future__ import annotations

import re

from grader.assignment.params import Values
from grader.keys import Tolerance
from ppl import limits
from ppl.compile.constants import number_of
from ppl.diagnostics import Error, ModelError, Source
from ppl.i18n import _
from ppl.syntax import parse, tree


def tolerance_of(node: tree.ToleranceLine, constants: Values) -> Tolerance:
    kind, amount, typed = node.kind or "abs", number_of(node.amount, constants), node.amount.span.text
    advice = None
    if node.kind is None and "%" in typed:
        message = _("a tolerance of {amount} can be read in two ways").format(amount=typed)
        advice = _("write `rel {amount}` for a share of the key, or `abs {amount}` for a fixed distance")
    elif amount < 0:
        message = _("a tolerance can't be negative")
    elif kind == "rel" and amount >= 1:
        message = _("a relative tolerance of 100% or more would let 0 pass")
        advice = None if "%" in typed else _("did you mean `rel {amount}%`?")
    elif kind in ("decimals", "sig") and (
        amount.denominator != 1 or not (kind == "sig") <= amount <= limits.NUMBER_DIGITS
    ):
        message = _("`{kind}` needs a count of digits, such as 3").format(kind=kind)
    else:
        return Tolerance(kind, amount)
    raise ModelError.of("bad-tolerance", message, node.span, advice and advice.format(amount=typed))


def parse_tolerance(text: str) -> Tolerance:
    """What may follow the word `tolerance`. `abs=0.01` and `abs:0.01` spare a shell's quotes."""
    try:
        statements = parse(Source("--tolerance", "tolerance " + re.sub("[=:]", " ", text)))
    except Error:
        statements = ()
    node = statements[0] if len(statements) == 1 else None
    if not isinstance(node, tree.ToleranceLine) or tree.names_in(node):
        message = _("{text} is not a tolerance").format(text=text)
        advice = _('write one of: 0.001, "abs 0.001", "rel 1%", "decimals 3", "sig 3"')
        raise ModelError.of("bad-tolerance", message, help=advice)
    return tolerance_of(node, {})
