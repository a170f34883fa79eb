"""The error for evidence of probability zero, naming as few pieces of it as will do."""

from __future__ import annotations

from dataclasses import replace

from ppl.diagnostics import Error, ImpossibleEvidence
from ppl.i18n import _
from ppl.inference.engine import ZeroWeight, require_possible
from ppl.inference.lowering import condition
from ppl.inference.options import Options
from ppl.model.events import And, Evidence, conjuncts
from ppl.model.names import listing
from ppl.model.network import Network
from ppl.model.notation import spell_evidence

_MOST_TRIALS = 40
_TRIAL_WORK = 10**8  # multiplications; a shorter message is not worth a wait


def impossible_evidence(network: Network, evidence: Evidence, options: Options) -> ImpossibleEvidence:
    thrifty = Options(max_memory=options.max_memory, max_work=min(options.max_work, _TRIAL_WORK))
    pieces = spell_evidence(_core(network, evidence, thrifty), network.variables)
    if not pieces:
        message = _("the factors give every assignment a weight of zero")
        return ImpossibleEvidence.of("impossible-model", message)
    message = _("the evidence {evidence} is impossible: its probability is 0").format(
        evidence=listing(pieces)
    )
    advice = _("check the evidence, and the zeros in the tables")
    if network.counts:
        advice = _("check the evidence; if it only never occurs in the data, add: smoothing 1")
    return ImpossibleEvidence.of("impossible-evidence", message, help=advice)


def _core(network: Network, evidence: Evidence, options: Options) -> Evidence:
    """Leave out runs of events, long ones first, while what remains is still impossible."""
    events = tuple(conjuncts(And(evidence.events)))
    trials, length = 0, len(events)
    while length:
        start = 0
        while start < len(events) and trials < _MOST_TRIALS:
            trials += 1
            fewer = events[:start] + events[start + length :]
            if _is_impossible(network, replace(evidence, events=fewer), options):
                events = fewer
            else:
                start += length
        length //= 2
    return replace(evidence, events=events)


def _is_impossible(network: Network, evidence: Evidence, options: Options) -> bool:
    try:
        require_possible(condition(network, evidence), (), options)
    except ZeroWeight:
        return True
    except Error:  # with less observed, the check may be too large
        return False
    return False
