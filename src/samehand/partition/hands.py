"""Cutting a text into stretches, and gathering those that are in one style.

A set of windows that share a style differs from the text's average by one offset. With that offset
integrated out, the set's log-likelihood gains the sum of its pairs' likeness over 2 (size + SHRINKAGE).
A likeness is a square table of windows, with 0 on its diagonal.
"""

import numpy as np

from samehand.core.arrays import Floats, Ints, renumber

SHRINKAGE = 8  # windows: the variance between windows, over that between styles
CHANGE_COST = 2.0  # what a cut must gain
# A gain grows with the hands' length, and so would part any two long chapters. Their contrast takes most
# of that out, and past this many windows all of it.
LENGTH_POWER, LONG = 0.8, 40
LEAST_GAIN = 0.3  # stands for any less, which may have no logarithm


def gather(likeness: Floats, hands: Ints, least: float, fewest: int = 1) -> Ints:
    """Join the nearest hands until all have this contrast. The longest is then 0."""
    sums, sizes = _sums(likeness, hands), np.bincount(hands)
    while len(sizes) > fewest:
        apart = _contrasts(sums, sizes)
        first, second = sorted(np.unravel_index(apart.argmin(), apart.shape))
        if apart[first, second] >= least:
            break
        merged = np.arange(len(sizes)) - (np.arange(len(sizes)) > second)
        merged[second] = first
        hands = merged[hands]
        sums, sizes = _sums(sums, merged), np.bincount(hands)
    return np.argsort(np.argsort(-sizes, kind="stable"))[hands]


def contrast(likeness: Floats, hands: Ints) -> Floats:
    """Of each hand after the first, with the first."""
    return _contrasts(_sums(likeness, hands), np.bincount(hands))[0, 1:]


def stretches(likeness: Floats) -> Ints:
    """The cuts of most gain, by dynamic programming over where the last stretch starts."""
    count = len(likeness)
    totals = np.pad(likeness.cumsum(axis=0).cumsum(axis=1), (1, 0))
    best, starts = np.zeros(count + 1), np.zeros(count + 1, dtype=int)
    for end in range(1, count + 1):
        inside = totals[end, end] + totals.diagonal()[:end] - 2 * totals[end, :end]
        gains = best[:end] + _gain(inside, end - np.arange(end)) - CHANGE_COST
        starts[end], best[end] = gains.argmax(), gains.max()
    labels, end = np.zeros(count, dtype=int), count
    while end:
        labels[starts[end] : end], end = end, starts[end]
    return renumber(labels)


def _contrasts(sums: Floats, sizes: Ints) -> Floats:
    own = sums.diagonal()
    alone = _gain(own, sizes)
    gains = alone + alone[:, None] - _gain(own + own[:, None] + 2 * sums, sizes + sizes[:, None])
    np.fill_diagonal(gains, np.inf)
    lengths = 1 / (1 / sizes + 1 / sizes[:, None])
    counted = np.minimum(lengths, LONG)
    return np.log(np.maximum(gains * counted / lengths, LEAST_GAIN) / counted**LENGTH_POWER)


def _gain(inside: Floats, sizes: Ints) -> Floats:
    return inside / (2 * (sizes + SHRINKAGE))


def _sums(table: Floats, labels: Ints) -> Floats:
    order = np.argsort(labels, kind="stable")
    starts = np.searchsorted(labels[order], np.arange(labels.max() + 1))
    return np.add.reduceat(np.add.reduceat(table[order], starts)[:, order], starts, axis=1)
