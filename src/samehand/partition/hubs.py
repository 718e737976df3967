"""Allowing for accounts that resemble everyone, or no one."""

from dataclasses import replace

import numpy as np

from samehand.core.evidence import Evidence, condense, logit, sigmoid

FEWEST = 20  # accounts; fewer do not show how alike each is to strangers
WEIGHT = 2.0  # log-odds for each standard deviation


def has_hubs(evidence: Evidence) -> bool:
    """Whether they can be told: it takes the terms of all pairs."""
    return evidence.size >= FEWEST and evidence.pairs is None and evidence.contributions is not None


def allow_for_hubs(evidence: Evidence) -> Evidence:
    """Each pair's log-odds, moved by how far it stands above its two accounts' other pairs.

    It gains only beyond what the nearest of so many strangers would reach. The belief in the number of
    authors is dropped, since it came with the old scores and would pull the cut back to them.
    """
    table = evidence.matrix(evidence.likeness(), np.nan)
    standing = (table - np.nanmean(table, axis=0)) / (np.nanstd(table, axis=0) + 1e-9)
    beyond_chance = condense(standing + standing.T) / 2 - np.sqrt(2 * np.log(evidence.size))
    log_odds = logit(evidence.scores.clip(1e-12, 1 - 1e-12)) + WEIGHT * beyond_chance
    surest = logit(evidence.scores.max().clip(0.99, 1 - 1e-9))
    return replace(evidence, scores=sigmoid(log_odds.clip(None, surest)), author_counts=None)
