"""GeNIe's noisy-MAX gates. Each parent, and the leak, picks a state of the child; the strongest wins."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from ppl.formats.bulk import Cells
from ppl.model.factor import Decimals
from ppl.model.network import NoisyOr
from ppl.model.variable import Variable


def as_noisy_or(child: Variable, parents: Sequence[Variable], effects: Sequence[Cells]) -> NoisyOr | None:
    """The gate as a noisy-OR if it is one, which needs no table however many parents it has.

    `effects` has a distribution of the child for each state of each parent, and last the leak's one.
    """
    if child.true_state != 0 or not parents:
        return None
    strengths = []
    for parent, effect in zip(parents, effects, strict=False):
        if (on := parent.true_state) is None or effect[1 - on, 0]:
            return None
        strengths.append(_chance(effect[on]))
    return NoisyOr(tuple(strengths), _chance(effects[-1][0]))


def expand(effects: Sequence[Cells]) -> Cells:
    """The plain table. The child's first state is its strongest, and its last is 'absent'."""
    width = effects[0].shape[1]
    # The child is at most so strong just when every cause leaves it at most so strong.
    at_most = np.ones((1, width))
    for effect in sorted(effects, key=lambda effect: len(effect) > 1):  # those that add no rows first
        tails = np.cumsum(effect[:, ::-1], axis=1)[:, ::-1]
        at_most = (at_most[:, None, :] * (tails / tails[:, :1])).reshape(-1, width)
    cells = -np.diff(at_most, axis=1, append=0.0)
    # Subtracting leaves noise in the last digits, which would show as 0.30000000000000004.
    return np.where(cells > 1e-3, cells.round(15), cells + 0.0).ravel()


def _chance(distribution: Cells) -> Fraction:
    return Decimals(distribution, 2).fractions()[0]
