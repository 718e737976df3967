"""From cross-entropies to the affinity of each pair of texts."""

import numpy as np

from samehand.arrays import Floats
from samehand.evidence import condense


def excess_entropy(entropy: Floats, difficulty: Floats | None) -> Floats:
    """How much worse each head (column) reads each text (row) than anybody would.

    Without controls, anybody is the mean of the other texts' heads.
    """
    if difficulty is None:
        difficulty = (entropy.sum(axis=1) - entropy.diagonal()) / (len(entropy) - 1)
    return entropy - difficulty[:, None]


def affinities(excess: Floats) -> Floats:
    """A symmetric table, higher for texts that suit each other's heads."""
    scaled = excess / np.maximum(np.sum(excess**2, axis=0), 1e-8)  # damps a head that has memorised its text
    return np.exp(np.clip(-(scaled + scaled.T) / 2, -40, 40))


def link_scores(affinity: Floats) -> Floats:
    return condense(0.999999 * (affinity - affinity.min()) / (np.ptp(affinity) or 1))
