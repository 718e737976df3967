"""From scores to likelihood ratios, how sure those are, and how often they mislead."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy import sparse

from samehand.core.arrays import Array, Floats, Ints
from samehand.core.evidence import sigmoid

FOLDS = 10
RESAMPLES = 200
COVERAGE = 0.9  # of the interval
STEP = 0.02  # scores are rounded to this, in standard deviations, so that a fit costs little at any size
STEEPEST = 4.0  # the prior standard deviation of the slope; it holds back a small reference
NEWTON_STEPS = 15


class Trials(NamedTuple):
    """Comparisons whose truth is known: a score, and the authors of its two sides, numbered from 0."""

    scores: Floats
    questioned: Ints
    known: Ints

    @property
    def same(self) -> Array:
        return self.questioned == self.known

    @property
    def authors(self) -> int:
        return int(self.questioned.max()) + 1


@dataclass(frozen=True)
class Performance:
    cllr: float  # 0 is perfect; 1 is no better than always answering 1
    false_support: float  # the share of different-author trials with a ratio above 1
    missed_support: float  # the share of same-author trials with a ratio below 1
    same_author_trials: int
    different_author_trials: int


def log_ratios(trials: Trials, scores: Floats, counts: Floats | None = None) -> Floats:
    """The natural log of each score's likelihood ratio, by logistic regression on the trials.

    `counts` has a row for each calibration wanted, which says how often each author counts in it.
    A ratio of x can come up in at most one different-author trial in x, and the reverse. That bounds it
    where the trials run out, or where their tail is longer than the regression allows.
    """
    if counts is None:
        return log_ratios(trials, scores, np.ones((1, trials.authors)))[0]
    levels, same, different = _histograms(trials, counts)
    authors = counts.sum(axis=1, keepdims=True)
    intercept, slope = _regress(levels, same * authors, different * authors)
    # The nudge makes a trial at the score's own level count on both sides.
    below = np.pad(np.cumsum(same, 1), ((0, 0), (1, 0)))[:, np.searchsorted(levels, scores + STEP / 2)]
    above = (
        1 - np.pad(np.cumsum(different, 1), ((0, 0), (1, 0)))[:, np.searchsorted(levels, scores - STEP / 2)]
    )
    lowest, highest = limits(authors)
    least, most = np.log(np.maximum(below, lowest)), -np.log(np.maximum(above, 1 / highest))
    return np.clip(intercept + slope * scores, least, most)


def limits(authors: Floats | int) -> tuple[Floats | float, Floats | float]:
    """The most extreme ratios that trials by so many authors can support: one author, or one pair of them."""
    return 1 / authors, authors * (authors - 1) / 2


def interval(trials: Trials, score: float, rng: np.random.Generator) -> tuple[float, float]:
    """Where the log ratio would lie with other reference authors, by Rubin's Bayesian bootstrap."""
    counts = trials.authors * rng.dirichlet(np.ones(trials.authors), RESAMPLES)
    low, high = np.quantile(
        log_ratios(trials, np.array([score]), counts), [0.5 - COVERAGE / 2, 0.5 + COVERAGE / 2]
    )
    return float(low), float(high)


def cross_validate(trials: Trials) -> tuple[Floats, Floats]:
    """The log ratios of the same-author trials and of the rest, each calibrated without its authors."""
    fold = np.arange(trials.authors) % FOLDS
    left_out = list(combinations_with_replacement(range(fold.max() + 1), 2))
    counts = np.array([~np.isin(fold, pair) for pair in left_out], dtype=float)
    calibration = np.zeros((FOLDS, FOLDS), dtype=int)
    for number, (a, b) in enumerate(left_out):
        calibration[a, b] = calibration[b, a] = number
    levels, level = _levels(trials)
    found = log_ratios(trials, levels, counts)[
        calibration[fold[trials.questioned], fold[trials.known]], level
    ]
    return found[trials.same], found[~trials.same]


def performance(same: Floats, different: Floats) -> Performance:
    """Of the log likelihood ratios for same-author and different-author trials."""
    cost = (np.logaddexp(0, -same).mean() + np.logaddexp(0, different).mean()) / (2 * np.log(2))
    return Performance(
        float(cost), float(np.mean(different > 0)), float(np.mean(same < 0)), len(same), len(different)
    )


def _levels(trials: Trials) -> tuple[Floats, Ints]:
    return np.unique(np.round(trials.scores / STEP) * STEP, return_inverse=True)


def _histograms(trials: Trials, counts: Floats) -> tuple[Floats, Floats, Floats]:
    """The levels of the scores and, for each row of counts, each kind of trial's share at each level."""
    levels, level = _levels(trials)
    shares = []
    for kind, is_same in ((trials.same, True), (~trials.same, False)):
        places = (trials.questioned[kind] * len(levels) + level[kind], trials.known[kind])
        tally = sparse.csr_array(
            (np.ones(kind.sum()), places), (trials.authors * len(levels), trials.authors)
        )
        weighed = (
            (tally @ (np.ones_like(row) if is_same else row)).reshape(trials.authors, -1).T @ row
            for row in counts
        )
        shares.append(np.array([weights / weights.sum() for weights in weighed]))
    return levels, shares[0], shares[1]


def _regress(levels: Floats, same: Floats, different: Floats) -> tuple[Floats, Floats]:
    """An intercept and a slope for each row of weights, all fitted at once by Newton's method."""
    design = np.stack([np.ones_like(levels), levels], axis=1)
    penalty = np.diag([1e-6, STEEPEST**-2])
    fitted = np.zeros((len(same), 2))
    for _ in range(NEWTON_STEPS):
        chances = sigmoid(fitted @ design.T)
        gradient = ((same + different) * chances - same) @ design + fitted @ penalty
        curvature = ((same + different) * chances * (1 - chances))[:, None] * design.T @ design + penalty
        fitted -= np.linalg.solve(curvature, gradient[..., None])[..., 0]
    # Being alike never speaks for different authors.
    return np.where(fitted[:, 1:] > 0, fitted[:, :1], 0), np.maximum(fitted[:, 1:], 0)
