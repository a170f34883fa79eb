"""Models and an assignment that run as they are, for `ppl init`."""

from __future__ import annotations

from importlib.resources import files

from ppl.i18n import N_

# Each has the file of its name in this folder.
DESCRIPTIONS = {
    "radar": N_("Bayes' rule, typed as on a slide"),
    "network": N_("a Bayesian network with tables"),
    "joint": N_("a joint table of counts"),
    "naive-bayes": N_("a classifier learned from data"),
    "decision": N_("expected utility and the value of information"),
    "sequence": N_("a hidden Markov model"),
    "assignment": N_("homework that ppl can grade"),
}
NAMES = tuple(DESCRIPTIONS)


def text(name: str) -> str:
    return files(__name__).joinpath(f"{name}.ppl").read_text("utf-8")
