"""From scores to likelihood ratios, and how often those mislead."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from samehand.core.arrays import Array, Floats, Ints

FOLDS = 5


class Trials(NamedTuple):
    """Comparisons whose truth is known: a score, and the authors of its two sides, numbered from 0."""

    scores: Floats
    questioned: Ints
    known: Ints

    @property
    def same(self) -> Array:
        return self.questioned == self.known

    def where(self, kept: Array) -> "Trials":
        return Trials(self.scores[kept], self.questioned[kept], self.known[kept])


@dataclass(frozen=True)
class Performance:
    cllr: float  # 0 is perfect; 1 is no better than always answering 1
    false_support: float  # the share of different-author trials with a ratio above 1
    missed_support: float  # the share of same-author trials with a ratio below 1
    same_author_trials: int
    different_author_trials: int


def log_ratios(trials: Trials, scores: Floats) -> Floats:
    """The natural log of each score's likelihood ratio, by logistic regression on the trials.

    A ratio of x can come up in at most one different-author trial in x, and the reverse. That bounds it
    where the trials run out, or where their tail is longer than the regression allows.
    """
    same, authors = trials.same, len(np.unique(trials.questioned))
    # Each kind weighs as much as there are authors, so that the penalty holds back a small reference.
    weights = authors / np.where(same, same.sum(), (~same).sum())
    fitted = LogisticRegression(C=3.0).fit(trials.scores[:, None], same, weights)
    as_high = 1 - np.searchsorted(np.sort(trials.scores[~same]), scores, "left") / (~same).sum()
    as_low = np.searchsorted(np.sort(trials.scores[same]), scores, "right") / same.sum()
    lowest, highest = limits(authors)
    least, most = np.log(np.maximum(as_low, lowest)), -np.log(np.maximum(as_high, 1 / highest))
    return np.clip(fitted.decision_function(scores[:, None]), least, most)


def limits(authors: int) -> tuple[float, float]:
    """The most extreme ratios that trials by so many authors can support."""
    return 1 / authors, authors * (authors - 1) / 2


def cross_validate(trials: Trials) -> Performance:
    """Each trial is judged by a calibration that saw no trial of its questioned author."""
    held_out = np.empty(len(trials.scores))
    for fold in range(FOLDS):
        tested = trials.questioned % FOLDS == fold
        held_out[tested] = log_ratios(
            trials.where(~tested & (trials.known % FOLDS != fold)), trials.scores[tested]
        )
    return performance(held_out[trials.same], held_out[~trials.same])


def performance(same: Floats, different: Floats) -> Performance:
    """Of the log likelihood ratios for same-author and different-author trials."""
    cost = (np.logaddexp(0, -same).mean() + np.logaddexp(0, different).mean()) / (2 * np.log(2))
    return Performance(
        float(cost), float(np.mean(different > 0)), float(np.mean(same < 0)), len(same), len(different)
    )
