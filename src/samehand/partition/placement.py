"""Keeping the user's answers, for the partitioners that work on distances."""

import numpy as np

from samehand.core.arrays import Floats
from samehand.core.constraints import Constraints
from samehand.core.evidence import Evidence

MARGIN = 1e-6  # keeps a score from 0 and 1, even as a 32-bit float


def answered_scores(evidence: Evidence, constraints: Constraints) -> Floats | None:
    """1 and 0 for the pairs that the answers decide. The others keep their order, strictly between."""
    if not constraints:
        return None
    verdicts = constraints.verdicts(*evidence.pair_indices())
    return np.where(verdicts == 0, np.clip(evidence.scores, MARGIN, 1 - MARGIN), verdicts > 0)
