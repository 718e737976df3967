"""Which pair to ask the user about."""

import numpy as np

from samehand.analysis import Analysis

MOST_USEFUL = 0.65  # a little above even odds, since a "yes" settles more than a "no"


def next_question(analysis: Analysis) -> tuple[int, int] | None:
    """The positions of two texts about which earlier answers imply nothing; None if there are none."""
    first, second = (analysis.scored[rows] for rows in analysis.evidence.pair_indices())
    open_pairs = np.flatnonzero(analysis.constraints.verdicts(first, second) == 0)
    if not len(open_pairs):
        return None
    best = open_pairs[np.argmin(np.abs(np.nan_to_num(analysis.scores[open_pairs]) - MOST_USEFUL))]
    return int(first[best]), int(second[best])
