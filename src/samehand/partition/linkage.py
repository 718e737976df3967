"""Average linkage on similarities. SciPy has it too, but importing that would take longer than most runs."""

from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.runtime.jit import kernel


class Tree(NamedTuple):
    """Merge m joins `order[start:middle]` and `order[middle:stop]`, where `spans[m]` holds those three."""

    order: Ints
    spans: Ints
    heights: Floats  # each merge's mean similarity, falling

    def cut(self, groups: int) -> Ints:
        starts = np.zeros(len(self.order), dtype=np.int64)
        starts[self.spans[len(self.order) - groups :, 1]] = 1
        return np.cumsum(starts)[np.argsort(self.order)]


def average_linkage(similarity: Floats, sizes: Ints | None = None) -> Tree:
    """`sizes` weighs items that stand for several texts."""
    weights = np.ones(len(similarity)) if sizes is None else sizes.astype(float)
    pairs, heights = _merges(np.array(similarity, dtype=float), weights)
    best_first = np.argsort(-heights, kind="stable")
    return Tree(*_lay_out(pairs[best_first]), heights[best_first])


@kernel()
def _merges(similarity: Floats, sizes: Floats) -> tuple[Ints, Floats]:
    """Follow chains of nearest neighbours, and merge where two are each other's."""
    count = len(sizes)
    pairs, heights = np.empty((count - 1, 2), np.int64), np.empty(count - 1)
    chain, length = np.zeros(count + 1, np.int64), 0
    for merge in range(count - 1):
        if length == 0:
            while sizes[chain[0]] == 0:
                chain[0] = (chain[0] + 1) % count
            length = 1
        while True:
            a = chain[length - 1]
            b = chain[length - 2] if length > 1 else -1
            for other in range(count):
                if sizes[other] > 0 and other != a and (b < 0 or similarity[a, other] > similarity[a, b]):
                    b = other
            if length > 1 and b == chain[length - 2]:
                break
            chain[length] = b
            length += 1
        length -= 2
        pairs[merge, 0], pairs[merge, 1], heights[merge] = a, b, similarity[a, b]
        share = sizes[a] / (sizes[a] + sizes[b])
        for other in range(count):
            mean = share * similarity[a, other] + (1 - share) * similarity[b, other]
            similarity[b, other] = similarity[other, b] = min(mean, heights[merge])
        sizes[a], sizes[b] = 0, sizes[a] + sizes[b]
    return pairs, heights


@kernel()
def _lay_out(pairs: Ints) -> tuple[Ints, Ints]:
    """An order of the items in which every group of the tree is one stretch."""
    count = len(pairs) + 1
    head, last, size = np.arange(count), np.arange(count), np.ones(count, np.int64)
    following, spans = np.zeros(count, np.int64), np.empty((count - 1, 3), np.int64)
    a = 0
    for merge in range(count - 1):
        a, b = pairs[merge, 0], pairs[merge, 1]
        while head[a] != a:
            a = head[a]
        while head[b] != b:
            b = head[b]
        spans[merge, 0], spans[merge, 1], spans[merge, 2] = a, size[a], size[a] + size[b]
        following[last[a]], last[a], head[b] = b, last[b], a
        size[a] += size[b]
    order, place = np.empty(count, np.int64), np.empty(count, np.int64)
    for position in range(count):
        order[position], place[a] = a, position
        a = following[a]
    for merge in range(count - 1):
        start = place[spans[merge, 0]]
        spans[merge, 0], spans[merge, 1], spans[merge, 2] = (
            start,
            start + spans[merge, 1],
            start + spans[merge, 2],
        )
    return order, spans
