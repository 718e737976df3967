"""Probabilities revised by how far a pair stands out, where the question is about the few that do.

The weights were set on held-out cases: for accounts, with from none to half of them in doubles or rings.
"""

from dataclasses import replace

import numpy as np

from samehand.core.arrays import Floats
from samehand.core.evidence import Evidence, condense, logit, sigmoid

FEWEST = 20  # accounts; fewer do not show how alike each is to strangers
ACCOUNTS_WEIGHT, PORTFOLIO_WEIGHT = 2.0, 0.75  # log-odds for each standard deviation
NETWORK_SHARE = 0.5  # of its log-odds, since the standing repeats much of their evidence
CHANCE_MARGIN = 0.35  # standard deviations
MOST_LOST = 1.5  # log-odds: in a ring of many accounts no pair stands out, however sure it is


def has_hubs(evidence: Evidence) -> bool:
    """Whether accounts that resemble everyone can be told: it takes the terms of all pairs."""
    return evidence.size >= FEWEST and evidence.pairs is None and evidence.contributions is not None


def allow_for_hubs(evidence: Evidence) -> Evidence:
    """Each pair's log-odds, moved by how far it stands above its two accounts' other pairs.

    It gains only beyond what the nearest of so many strangers would reach. The beliefs about the whole
    collection are dropped, since they came with the old scores.
    """
    table = evidence.matrix(evidence.joint_likeness(), np.nan)
    standing = (table - np.nanmean(table, axis=0)) / (np.nanstd(table, axis=0) + 1e-9)
    by_chance = np.sqrt(2 * np.log(evidence.size)) + CHANCE_MARGIN
    before = _log_odds(evidence)
    after = NETWORK_SHARE * before + ACCOUNTS_WEIGHT * (condense(standing + standing.T) / 2 - by_chance)
    revised = _revised(evidence, np.maximum(after, before - MOST_LOST))
    return replace(revised, author_counts=None, scenarios=None)


def sharpen_portfolio(evidence: Evidence) -> Evidence:
    """Expecting one author, the rounds smooth over the one text that differs. This restores the contrast."""
    return _revised(evidence, _log_odds(evidence) + PORTFOLIO_WEIGHT * evidence.joint_likeness())


def _log_odds(evidence: Evidence) -> Floats:
    return logit(evidence.scores.astype(float).clip(1e-12, 1 - 1e-12))


def _revised(evidence: Evidence, log_odds: Floats) -> Evidence:
    """No pair gets surer than 99%, or than the surest was."""
    surest = max(_log_odds(evidence).max(), np.log(99))
    return replace(evidence, scores=sigmoid(log_odds.clip(None, surest)))
