"""Choosing where to cut a tree, given partitions that might be the true one."""

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.partition.linkage import Tree
from samehand.runtime.jit import kernel

CAUTION = 0.05  # the worth of precision beyond its part in F: a false link costs more than a missed one


def best_count(tree: Tree, sizes: Ints, truths: Ints, least: int = 1) -> int:
    """The number of groups with the best expected B-cubed F. `sizes` are the texts in each item."""
    f, precision = expected_scores(tree.spans, sizes[tree.order], truths.take(tree.order, axis=1))
    return len(sizes) - int(np.argmax((f + CAUTION * precision)[: len(sizes) - least + 1]))


@kernel()
def expected_scores(spans: Ints, sizes: Ints, truths: Ints) -> tuple[Floats, Floats]:
    """Mean F and precision after 0, 1, 2... merges. Items are in the tree's order."""
    count, texts = len(sizes), sizes.sum()
    f, precision = np.zeros(count), np.zeros(count)
    in_left, true_size = np.zeros(count), np.zeros(count)
    squares, members = np.empty(count), np.empty(count)  # of the group that starts at each item
    for truth in truths:
        true_size[:] = 0
        for item in range(count):
            true_size[truth[item]] += sizes[item]
            squares[item], members[item] = sizes[item] ** 2, sizes[item]
        pure, whole = float(texts), 0.0
        for item in range(count):
            whole += squares[item] / true_size[truth[item]]
        for merges in range(count):
            f[merges] += 2 * pure * whole / (pure + whole) / texts / len(truths)
            precision[merges] += pure / texts / len(truths)
            if merges == count - 1:
                break
            start, middle, stop = spans[merges, 0], spans[merges, 1], spans[merges, 2]
            pure -= squares[start] / members[start] + squares[middle] / members[middle]
            for item in range(start, middle):
                in_left[truth[item]] += sizes[item]
            for item in range(middle, stop):
                joined = 2 * in_left[truth[item]] * sizes[item]
                squares[start] += joined
                whole += joined / true_size[truth[item]]
            for item in range(start, middle):
                in_left[truth[item]] = 0
            squares[start] += squares[middle]
            members[start] += members[middle]
            pure += squares[start] / members[start]
    return f, precision
