"""Keeping only the groups that are sure enough."""

import numpy as np

from samehand.core.arrays import Floats, Ints, by_label, members, renumber


def keep_sure(labels: Ints, blocks: Ints, pairs: tuple[Ints, Ints], scores: Floats, least: float) -> Ints:
    """Groups in which each block's mean probability with the rest is at least `least`.

    A group sheds its weakest block until that holds, and what it shed is tried as a group of its own.
    """
    sizes = np.bincount(blocks)
    groups = np.empty(len(sizes), dtype=int)
    groups[blocks] = renumber(labels)
    first, second = blocks[pairs[0]], blocks[pairs[1]]
    inside = np.flatnonzero((groups[first] == groups[second]) & (first != second))
    ends, others = np.r_[first[inside], second[inside]], np.r_[second[inside], first[inside]]
    order, starts = by_label(ends, len(sizes))
    others, weights = others[order], np.tile(np.nan_to_num(scores[inside]), 2)[order]

    support = np.bincount(ends[order], weights, len(sizes)).astype(float)  # from the rest of the group
    kept = np.arange(len(sizes))
    for waiting in members(groups):
        while len(waiting) > 1:
            core, held = waiting, support[waiting]
            while len(core) > 1:
                means = support[core] / (sizes[core] * (sizes[core].sum() - sizes[core]))
                if means[weakest := int(means.argmin())] >= least:
                    break
                links = slice(starts[core[weakest]], starts[core[weakest] + 1])
                np.subtract.at(support, others[links], weights[links])
                core = np.delete(core, weakest)
            kept[core] = core[0]
            support[waiting] = held
            for block in core:
                links = slice(starts[block], starts[block + 1])
                np.subtract.at(support, others[links], weights[links])
            waiting = np.setdiff1d(waiting, core)
            if not len(waiting) or support[waiting].max() < least:
                break
    return renumber(kept[blocks])
