"""A second opinion on an attribution, learnt from the signed texts themselves.

Each text has a mean likeness to each known author. The signed ones show how far that rises for the true
author, and how much it varies, which gives a linear discriminant in this collection's own units.
"""

from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.core.evidence import Evidence

FEWEST_CHECKED = 4  # signed texts whose author signed another
# The opinion's weight beside the network's rises towards a half. Both were set on held-out cases.
MOST_WEIGHT, HALFWAY = 0.5, 8  # signed texts
POOLED = 4  # how many texts the mean rise of all authors counts for, beside an author's own
TAIL = 2.0  # log-odds beyond which a ratio grows only slowly, since real tails are heavy
PRIOR_STEPS = 5
MOST_COMMON = 0.8  # of the variance: the part by which a text is like all the authors at once


class Opinion(NamedTuple):
    authors: Ints
    log_odds: Floats  # for each unsigned row and each author, against "none of these"
    weight: float


def second_opinion(evidence: Evidence, author_of: Ints) -> Opinion | None:
    """`author_of` numbers each row's author, or is -1. It takes two authors, and all pairs."""
    authors = np.unique(author_of[author_of >= 0])
    if evidence.pairs is not None or len(authors) < 2:
        return None
    own = (author_of[:, None] == authors).astype(float)
    fellows, signed = own.sum(axis=0) - own, author_of >= 0
    checked, foreign = own * (fellows > 0), signed[:, None] - own
    if checked.sum() < FEWEST_CHECKED:
        return None
    fits = evidence.matrix(evidence.joint_likeness(), diagonal=0) @ own / fellows.clip(1)
    fits -= (fits * foreign).sum(axis=0) / foreign.sum(axis=0)
    rises = (fits * checked).sum(axis=0)
    rises = ((rises + POOLED * rises.sum() / checked.sum()) / (checked.sum(axis=0) + POOLED)).clip(0)

    errors, count = (fits - own * rises)[checked.any(axis=1)], len(authors)
    variance = (errors**2).sum() / max(errors.size - count - 1, 1) + 1e-6
    common = ((errors.sum(axis=1) ** 2).sum() - (errors**2).sum()) / (errors.size * (count - 1))
    common = np.clip(common, 0, MOST_COMMON * variance)
    precision = np.linalg.inv((variance - common) * np.eye(count) + common)
    ratios = fits @ precision * rises - rises**2 * precision.diagonal() / 2
    ratios = TAIL * np.arcsinh(ratios / TAIL)
    ratios[~signed] += _prior_log_odds(ratios[~signed])
    return Opinion(authors, ratios, MOST_WEIGHT * len(errors) / (len(errors) + HALFWAY))


def _prior_log_odds(log_ratios: Floats) -> Floats:
    """For each unsigned text: an author who seems to have written the others is likelier for this one too."""
    ratios = np.exp(np.column_stack([log_ratios, np.zeros(len(log_ratios))]))
    count = log_ratios.shape[1]
    start = np.r_[np.full(count, 1 / count), 1]  # as if one text were by the candidates, and one by nobody
    prior = np.broadcast_to(start, ratios.shape)
    for _ in range(PRIOR_STEPS):
        shares = prior * ratios / (prior * ratios).sum(axis=1, keepdims=True)
        prior = start + shares.sum(axis=0) - shares
    return np.log(prior[:, :-1] / prior[:, -1:])
