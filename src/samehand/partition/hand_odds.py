"""The probabilities for the hands of one text.

The constants are two logistic regressions, fitted on spliced and unspliced novels: docs/guides/rolling.md.
"""

from collections.abc import Sequence

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.core.evidence import sigmoid, softmax
from samehand.partition.hands import contrast, gather

# A candidate's log-odds against none of them: PRIOR, shared among the candidates, plus SLOPE for each
# unit of resemblance above LEAST_RESEMBLANCE and OWN_SHARE of what the known works have to their authors.
PRIOR, SLOPE, LEAST_RESEMBLANCE, OWN_SHARE = 3.75, 18.3, 0.093, 0.57
HALF_TRUSTED = 4  # windows: a hand of this length counts half, and a shorter one among distinctive authors
USUAL_OWN, USUAL_WORKS = 0.15, 4  # a work's resemblance to its author, and for how many works that counts
SAME_AUTHOR, BY_CONTRAST = 1.75, -3.6  # a shorter hand's extra log-odds for the author of the longest
UNKNOWN_GUEST = 0.5  # its extra log-odds for none of them: a choice, as guests are more often unforeseen
CANDIDATE_WEIGHT = 0.12  # of two windows' leaning the same way, beside their likeness
LEAST_CONTRAST = -0.3  # of hands that are attributed separately

BREAK, BREAK_BY_CONTRAST = -2.1, 6.7  # without candidates, the log-odds that two hands are two authors'
FITTED_WINDOWS = 120  # a longer text has more places to seem to break in, so each has lower odds


def with_leanings(likeness: Floats, resemblance: Floats) -> Floats:
    """Stress the differences that tell the candidates apart, which a shared subject does not hide."""
    leanings = resemblance - resemblance.mean(axis=0)
    noise = (np.diff(leanings, axis=0) ** 2).sum(axis=1).mean() / (2 * (leanings.shape[1] - 1))
    stressed = likeness + CANDIDATE_WEIGHT * leanings @ leanings.T / (noise + 1e-12)
    np.fill_diagonal(stressed, 0)
    return stressed


def of_candidates(
    likeness: Floats, hands: Ints, resemblance: Floats, own: Sequence[float], fullness: float = 1
) -> Floats:
    """A row for each hand: the probability of each candidate, and last of none of them.

    `own` is each known work's resemblance to its author when it is left out. `fullness` is a window's length,
    as a share of the usual.
    """
    sizes, candidates = fullness * np.bincount(hands)[:, None], resemblance.shape[1]
    means = np.array([resemblance[hands == hand].mean(axis=0) for hand in range(len(sizes))])
    usual = (sum(own) + USUAL_OWN * USUAL_WORKS) / (len(own) + USUAL_WORKS)
    distinctness = max(usual / USUAL_OWN, 1 / 3)
    trust = sizes / (sizes + HALF_TRUSTED / distinctness**2) / np.sqrt(distinctness)
    evidence = SLOPE * trust * (means - LEAST_RESEMBLANCE - OWN_SHARE * usual)
    log_odds = np.pad(evidence + PRIOR - np.log(candidates), ((0, 0), (0, 1)))
    log_odds[1:, -1] += UNKNOWN_GUEST
    # Each shorter hand is tied to the longest alone, so one message each way gives the exact marginals.
    extra = np.expm1(SAME_AUTHOR + BY_CONTRAST * contrast(likeness, hands))[:, None]
    messages = np.log1p(extra * softmax(log_odds[1:]))
    log_odds[0] += messages.sum(axis=0)
    log_odds[1:] += np.log1p(extra * softmax(log_odds[0] - messages))
    return softmax(log_odds)


def find_breaks(likeness: Floats, stretches: Ints, doubt: float = 0) -> tuple[Ints, Floats]:
    """Each window's hand, and each hand's probability of another author than the longest's.

    Where nothing breaks there are still two, to say how near it came. `doubt` lowers the log-odds.
    """
    prior = BREAK - doubt - np.log(max(len(likeness) / FITTED_WINDOWS, 1))
    hands = gather(likeness, stretches, -prior / BREAK_BY_CONTRAST, fewest=2)
    return hands, np.r_[0, sigmoid(prior + BREAK_BY_CONTRAST * contrast(likeness, hands))]
