"""What the user's answers teach about the pairs that they leave open."""

from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.core.constraints import Constraints
from samehand.core.evidence import Evidence, logit, share_of_pairs, shift_to_share, sigmoid

MOST_PAIRS = 50_000  # more would teach nothing more
STIFFNESS = 15.0  # how firmly each view keeps its fitted weight
PATIENCE = 3  # with this many answers of each kind, they count for as much as the usual threshold
FAIR, MIXED = 0.1, 0.04  # the prior that answers are a fair sample, or a picked mix; else they are one kind
SHORTAGE = 8  # how steeply a number of authors loses when it leaves too few pairs for the answers
SHARPNESS = 1.5  # the answers' likelihood treats pairs as independent, which makes the belief too wide


class Settled(NamedTuple):
    """The pairs that the answers settle, by their place in the evidence."""

    pairs: Ints
    same: Array
    texts: int  # how many texts they are about
    coverage: float  # their share of all pairs

    @classmethod
    def by(cls, constraints: Constraints, evidence: Evidence) -> "Settled":
        first, second = evidence.pair_indices()
        verdicts = constraints.verdicts(first, second)
        pairs = np.flatnonzero(verdicts)
        coverage = len(pairs) / len(verdicts)
        if len(pairs) > MOST_PAIRS:
            pairs = np.random.default_rng(0).choice(pairs, MOST_PAIRS, replace=False)
        return cls(pairs, verdicts[pairs] > 0, len(np.union1d(first[pairs], second[pairs])), coverage)

    def worth(self, pairs_per_text: float) -> float:
        """The weight of one pair: many answers about few texts repeat each other."""
        return min(1.0, pairs_per_text * self.texts / len(self.pairs))


def reweigh_views(evidence: Evidence, settled: Settled) -> Floats:
    """All pairs' log-odds, with more weight on the views that agree with the answers."""
    log_odds = logit(evidence.scores)
    if evidence.contributions is None:
        return log_odds
    centres = evidence.contributions.mean(axis=1, keepdims=True)
    views = np.vstack([evidence.contributions[:, settled.pairs] - centres, np.ones(len(settled.pairs))])
    penalty = np.append(np.full(len(centres), STIFFNESS), 0.2)
    change, worth = np.zeros(len(views)), settled.worth(2)
    for _ in range(8):  # Newton's method for a logistic regression
        fitted = sigmoid(log_odds[settled.pairs] + change @ views)
        slope = worth * views @ (settled.same - fitted) - penalty * change
        curvature = worth * (views * fitted * (1 - fitted)) @ views.T + np.diag(penalty)
        change += np.linalg.solve(curvature, slope).clip(-1, 1)
    return log_odds + change[:-1].astype(np.float32) @ evidence.contributions


def threshold(log_odds: Floats, usual: float, settled: Settled, joins: int) -> float:
    """The log-odds that parts same from different: towards midway between the two kinds of answer."""
    same, different = log_odds[settled.pairs[settled.same]], log_odds[settled.pairs[~settled.same]]
    if (answers := min(len(same), len(different), joins)) == 0:
        return usual
    return usual + answers / (answers + PATIENCE) * float((same.mean() + different.mean()) / 2 - usual)


def count_belief(evidence: Evidence, settled: Settled) -> tuple[Floats, float]:
    """The log of the belief in 1, 2, 3... authors, and the chance that the answers are a fair sample.

    In a fair sample the share of "yes" tells how many authors there are. But users also list only the
    pairs that they know to be the same, or different, or some mix of their own, which tells nothing.
    """
    log_odds, grid = logit(evidence.scores), np.linspace(-10, 5, 16)
    signs, answered = np.where(settled.same, 1, -1), log_odds[settled.pairs]
    sample, shares = log_odds[:: 1 + len(log_odds) // 5000], sigmoid(grid)
    fit = settled.worth(1) * np.array(
        [-np.logaddexp(0, -signs * (answered + shift_to_share(sample, share))).sum() for share in shares]
    )
    expected = share_of_pairs(evidence.size).clip(1e-9, 1 - 1e-9)
    fair = np.log(FAIR) + np.interp(logit(expected), grid, fit)
    picked = np.log(MIXED) + np.logaddexp.reduce(fit + np.log(shares * (1 - shares)))
    if abs(signs.sum()) == len(signs):
        picked = np.logaddexp(picked, np.log((1 - FAIR - MIXED) / 2))
    # However they were picked, the collection must hold that many pairs of each kind.
    for supply, demand in ((expected, settled.same.mean()), (1 - expected, 1 - settled.same.mean())):
        picked = picked - SHORTAGE * np.log(np.maximum(demand * settled.coverage / supply, 1))
    prior = np.log(evidence.state["author_counts"] + 1e-12)
    trust = float(sigmoid(np.logaddexp.reduce(prior + fair) - np.logaddexp.reduce(prior + picked)))
    return SHARPNESS * (prior + np.logaddexp(fair, picked)), trust
