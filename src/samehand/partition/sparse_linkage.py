"""Average linkage on a sparse graph, in which a pair that is not listed counts as 0."""

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.runtime.jit import kernel


def join(sizes: Array, first: Ints, second: Ints, values: Floats, least: float) -> Ints:
    """A label for each node. Each pair is listed once, and a node stands for `sizes` texts.

    Links are tried from the best down. One joins two groups only if the mean over all their pairs of
    texts reaches `least`, so no single link can chain them.
    """
    ends = np.concatenate([first, second])
    by_end = np.argsort(ends, kind="stable")
    starts = np.searchsorted(ends[by_end], np.arange(len(sizes) + 1))
    tried = np.flatnonzero(values >= least)
    tried = tried[np.argsort(-values[tried], kind="stable")]
    others = np.concatenate([second, first])[by_end]
    weights = np.tile(values * sizes[first] * sizes[second], 2)[by_end]
    return _join(
        sizes.astype(float), first[tried], second[tried], starts, others, weights.astype(float), least
    )


@kernel()
def _join(
    sizes: Floats, first: Ints, second: Ints, starts: Ints, others: Ints, weights: Floats, least: float
) -> Ints:
    labels, following = np.arange(len(sizes)), np.arange(len(sizes))  # each group's nodes form a ring
    for link in range(len(first)):
        small, large = labels[first[link]], labels[second[link]]
        if small == large:
            continue
        if sizes[small] > sizes[large]:
            small, large = large, small
        total, node = 0.0, small
        while True:
            for place in range(starts[node], starts[node + 1]):
                total += weights[place] * (labels[others[place]] == large)
            node = following[node]
            if node == small:
                break
        if total >= least * sizes[small] * sizes[large]:
            while labels[node] == small:
                labels[node] = large
                node = following[node]
            following[small], following[large] = following[large], following[small]
            sizes[large] += sizes[small]
    return labels
