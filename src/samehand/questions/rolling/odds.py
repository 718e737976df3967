"""From hands to probabilities.

The constants are two logistic regressions, fitted on spliced and unspliced novels: docs/guides/rolling.md.
"""

from collections.abc import Sequence

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.core.evidence import sigmoid
from samehand.questions.rolling.hands import contrast

# A candidate's log-odds against none of them: PRIOR, shared among the candidates, plus SLOPE for each
# unit of resemblance above LEAST_RESEMBLANCE and OWN_SHARE of what the known works have to their authors.
PRIOR, SLOPE, LEAST_RESEMBLANCE, OWN_SHARE = 3.3, 20.5, 0.08, 0.55
HALF_TRUSTED = 11  # windows: a hand of this length counts half
USUAL_OWN, USUAL_WORKS = 0.15, 4  # a work's resemblance to its author, and for how many works that counts
# A shorter hand's extra log-odds for the author of the longest, less this for each log of its contrast.
SAME_AUTHOR, BY_CONTRAST = 5.5, 1.9
# The log-odds that a hand is another author's than the longest: a constant, and by log contrast and length.
BREAK, BREAK_BY_CONTRAST, BREAK_BY_LENGTH = -2.0, 5.8, -4.7
CANDIDATE_WEIGHT = 0.12  # of two windows' leaning the same way, beside their likeness


def with_leanings(likeness: Floats, resemblance: Floats) -> Floats:
    """Stress the differences that tell the candidates apart, which a shared subject does not hide."""
    leanings = resemblance - resemblance.mean(axis=0)
    noise = (np.diff(leanings, axis=0) ** 2).sum(axis=1).mean() / (2 * (leanings.shape[1] - 1))
    stressed = likeness + CANDIDATE_WEIGHT * leanings @ leanings.T / (noise + 1e-12)
    np.fill_diagonal(stressed, 0)
    return stressed


def of_candidates(likeness: Floats, hands: Ints, resemblance: Floats, own: Sequence[float]) -> Floats:
    """A row for each hand: the probability of each candidate, and last of none of them.

    `own` is each known work's resemblance to its author when it is left out.
    """
    sizes, candidates = np.bincount(hands)[:, None], resemblance.shape[1]
    means = np.array([resemblance[hands == hand].mean(axis=0) for hand in range(len(sizes))])
    usual = (sum(own) + USUAL_OWN * USUAL_WORKS) / (len(own) + USUAL_WORKS)
    evidence = SLOPE * (means - LEAST_RESEMBLANCE - OWN_SHARE * usual) * sizes / (sizes + HALF_TRUSTED)
    log_odds = np.pad(evidence + PRIOR - np.log(candidates), ((0, 0), (0, 1)))
    pull = SAME_AUTHOR - BY_CONTRAST * np.log(contrast(likeness, hands)[1:])
    # Each shorter hand is tied to the longest alone, so one message each way gives the exact marginals.
    extra = np.expm1(pull)[:, None]
    messages = np.log1p(extra * _softmax(log_odds[1:]))
    log_odds[0] += messages.sum(axis=0)
    log_odds[1:] += np.log1p(extra * _softmax(log_odds[0] - messages))
    return _softmax(log_odds)


def of_breaks(likeness: Floats, hands: Ints) -> Floats:
    """For each hand, the probability that its author is not the longest hand's."""
    sizes = np.bincount(hands)
    length = 1 / (1 / sizes[1:] + 1 / sizes[0])
    gains = contrast(likeness, hands)[1:]
    return np.r_[0, sigmoid(BREAK + BREAK_BY_CONTRAST * np.log(gains) + BREAK_BY_LENGTH * np.log(length))]


def _softmax(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
