"""Intervals and rank tests. A table of scores has a row for each problem and a column for each method."""

import numpy as np
from scipy import stats

from samehand.core.arrays import Floats

LEVEL = 0.05  # of significance, by convention
RESAMPLES = 2000  # leaves fifty beyond each end of the interval
DIGITS = 10  # scores that agree so far are tied, whatever the order of the additions


def bootstrap_interval(scores: Floats, seed: int) -> tuple[float, float]:
    """The 95% percentile interval of the mean, over problems."""
    means = np.random.default_rng(seed).choice(scores, (RESAMPLES, len(scores))).mean(axis=1)
    low, high = np.quantile(means, [LEVEL / 2, 1 - LEVEL / 2])
    return float(low), float(high)


def mean_ranks(scores: Floats) -> Floats:
    """1 is the best. Ties share their ranks."""
    return stats.rankdata(-scores.round(DIGITS), axis=1).mean(axis=0)


def friedman_aligned(scores: Floats) -> tuple[float, float]:
    """Friedman's aligned-ranks statistic and its p-value."""
    (problems, methods), cells = scores.shape, scores.size
    aligned = scores - scores.mean(axis=1, keepdims=True)
    ranks = stats.rankdata(aligned.round(DIGITS)).reshape(scores.shape)
    between = (ranks.sum(axis=0) ** 2).sum() - methods * problems**2 * (cells + 1) ** 2 / 4
    within = cells * (cells + 1) * (2 * cells + 1) / 6 - (ranks.sum(axis=1) ** 2).sum() / methods
    statistic = float((methods - 1) * between / within)
    return statistic, float(stats.chi2.sf(statistic, methods - 1))


def critical_difference(problems: int, methods: int) -> float:
    """Nemenyi's test: mean ranks further apart than this differ."""
    return float(stats.studentized_range.ppf(1 - LEVEL, methods, np.inf)) * _error(problems, methods)


def nemenyi_p(difference: float, problems: int, methods: int) -> float:
    return float(stats.studentized_range.sf(abs(difference) / _error(problems, methods), methods, np.inf))


def cliques(ranks: list[float], critical: float) -> list[tuple[int, int]]:
    """The first and last of each longest stretch of sorted ranks in which no two differ."""
    lasts = np.searchsorted(ranks, np.add(ranks, critical), side="right") - 1
    return [
        (first, int(last))
        for first, last in enumerate(lasts)
        if last > first and (first == 0 or last > lasts[first - 1])
    ]


def _error(problems: int, methods: int) -> float:
    return (methods * (methods + 1) / (12 * problems)) ** 0.5
