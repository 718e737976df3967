"""How many authors to expect, from the number of texts alone.

This is an assumption about what people bring, not something learned. The shapes are those of the published
benchmarks and of everyday questions, each at the size at which it usually comes.
"""

import numpy as np

from samehand.core.arrays import Array, Floats

# Each shape's weight, its usual number of texts, and the standard deviation of that number's logarithm.
SHAPES = {
    "one author": (11.5, 11.5, 0.28),
    "a few prolific authors": (15, 24, 0.38),
    "about three texts each": (36, 23, 0.43),
    "mostly one text each": (72, 60, 0.48),
    "all strangers": (13, 22, 0.46),
}
ANY_SHAPE = 3  # its weight, at every size, so that evidence can overrule the above


def prior_counts(size: int) -> Floats:
    """The probability of 1, 2, 3... authors."""
    count = np.arange(1.0, size + 1)
    between = (count > 1) & (count < size)
    counts = (
        count == 1,
        between * _bell(count, 3, 0.4) / count,
        between * _bell(count / size, 0.32, 0.3) / count,
        between * np.exp(-(((count / size - 0.68) / 0.14) ** 2) / 2),
        count == size,
    )
    odds = ANY_SHAPE * _shares(_shares(1 / count) + 1 / size + 0.3 * (count == size))
    for (weight, usual, spread), own in zip(SHAPES.values(), counts, strict=True):
        odds += weight * float(_bell(np.array(size), usual, spread)) * _shares(own)
    return _shares(odds)


def _bell(values: Floats, median: float, spread: float) -> Floats:
    return np.exp(-((np.log(values / median) / spread) ** 2) / 2) / spread


def _shares(weights: Array) -> Floats:
    return weights / (weights.sum() + 1e-300)
