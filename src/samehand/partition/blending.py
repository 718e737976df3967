"""Between small and large collections, the sampler and the scorer's pooled groups each have a say."""

import numpy as np

from samehand.core.arrays import Floats, Ints, renumber
from samehand.core.constraints import Constraints
from samehand.core.evidence import Evidence

YIELDING = 3  # how fast pooling loses its share as answers join texts


def blend_pooled(
    evidence: Evidence, constraints: Constraints, scores: Floats, alone: Floats, truths: Ints
) -> tuple[Floats, Floats, Ints]:
    """The sampler's findings, with a share of them replaced by what the scorer found by pooling texts."""
    pooled, sizes = evidence.state["pooled_scores"], np.bincount(constraints.blocks)
    # Pooling knew nothing of the answers, so it yields as they settle more.
    share = float(evidence.state["pooled_share"]) * (len(sizes) / evidence.size) ** YIELDING
    grown = renumber(evidence.state["pooled_groups"][np.unique(constraints.blocks, return_index=True)[1]])
    replaced = np.diff(np.round(share * np.arange(len(truths) + 1))) > 0
    pooled_alone = (sizes == 1) * np.bincount(constraints.blocks, evidence.state["pooled_alone"])
    return (
        scores + share * (pooled - scores),
        alone + share * (pooled_alone - alone),
        np.where(replaced[:, None], grown, truths),
    )
