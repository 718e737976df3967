"""Pairs are not independent: where one author and all strangers are equally likely, all are true or none is.

So each scenario shifts the log-odds of all pairs alike, and a pair's probability is the mean over them.
"""

import numpy as np

from samehand.core.arrays import Floats
from samehand.core.evidence import sigmoid

SHIFTS = (-9, -6, -4, -3, -2, -1, -0.5, 0, 0.5, 1, 2, 3, 4, 6, 9)
_GRID = np.linspace(-40, 40, 1601)


def averaged(unshifted: Floats, scenarios: Floats) -> Floats:
    """The log-odds of the mean probability. `scenarios` has the probability of each shift."""
    return np.interp(unshifted, _GRID, _averaged_grid(scenarios))


def unshifted(log_odds: Floats, scenarios: Floats) -> Floats:
    """The reverse of `averaged`."""
    return np.interp(log_odds, _averaged_grid(scenarios), _GRID)


def _averaged_grid(scenarios: Floats) -> Floats:
    shifted = np.add.outer(_GRID, SHIFTS)
    return np.log(sigmoid(shifted) @ scenarios) - np.log(sigmoid(-shifted) @ scenarios)
