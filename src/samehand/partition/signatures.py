"""How texts stand to the known authors, and which signed texts do not fit theirs."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from samehand.core.arrays import Array, Floats, Ints, z_scores
from samehand.core.evidence import Evidence

STRAY = 2.0  # standard deviations below the usual fit of a signed text, for a flag
LIKE_STRANGERS = 2.0  # ... and no more than this many of strangers' above them,
SHARE_OF_USUAL = 0.25  # or this share of the usual fit, where that is more
FEWEST_TO_CHECK = 5  # signed texts; fewer do not show what is usual
OWN_STRANGERS = 4  # how many pairs the collection's mean counts for, beside a text's own strangers
TEXTS_PER_DEGREE = 4  # of freedom, since medians waste some and one author's texts vary together
MAD = 1.4826  # standard deviations in a median absolute deviation


class Means(NamedTuple):
    """For texts and authors with any scored pair between them, sorted by text: the pairs' mean value."""

    rows: Ints
    authors: Ints
    values: Floats


class Fits(NamedTuple):
    """A value for each row. Fits are in standard deviations above two different people's texts."""

    own: Floats  # with its author's other texts; NaN where it is unsigned, or there are none
    rival: Ints  # the other author that it plainly resembles, or -1
    flagged: Array
    by_chance: float  # how many flags there would be if every signature were true


def by_author(evidence: Evidence, values: Floats, author_of: Ints) -> Means:
    """`values` are for the evidence's pairs. `author_of` numbers each row's author, or is -1."""
    first, second = evidence.pair_indices()
    count = int(author_of.max(initial=-1)) + 1
    keys, kept = [], []
    for row, other in ((first, second), (second, first)):
        signed = np.flatnonzero((author_of[other] >= 0) & ~np.isnan(values))
        keys.append(row[signed].astype(np.int64) * count + author_of[other[signed]])
        kept.append(values[signed])
    found, inverse, pairs = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
    rows, authors = np.divmod(found, max(count, 1))
    return Means(rows, authors, np.bincount(inverse, np.concatenate(kept), len(found)) / pairs)


def check_signatures(evidence: Evidence, author_of: Ints) -> Fits | None:
    """Each signed text against its author's others, with the other authors as the reference.

    Most signatures are taken to be true, so the collection itself shows how well a true one fits.
    """
    checked = np.append(np.bincount(author_of + 1)[1:], 0)[author_of] > 1
    if np.count_nonzero(checked) < FEWEST_TO_CHECK or not len(evidence.scores):
        return None
    own, rival, rival_fit = _fits(evidence, author_of)
    own = np.where(checked, np.nan_to_num(own), np.nan)  # no listed pair is no better than a stranger's
    scaled = np.arcsinh(own[checked])  # good fits have a long tail
    usual = float(np.median(scaled))
    spread = MAD * float(np.median(np.abs(scaled - usual))) + 0.1
    # A rival must pass the nearest that so many strangers would come.
    resembles = rival_fit > 1 + np.maximum(own, math.sqrt(2 * math.log(author_of.max() + 1)))
    if evidence.pairs is not None:
        # Many true pairs are not listed, so a flag needs a rival as near as an author usually is.
        resembles &= rival_fit > math.sinh(usual)
        poor = own <= min(0, math.sinh(usual))
        rate = float(np.sum(rival_fit[own > 0] > math.sinh(usual)) / max(int(np.sum(own > 0)), 1))
        return Fits(own, np.where(resembles, rival, -1), poor & resembles, float(rate * poor.sum()))
    least = min(usual - STRAY * spread, math.asinh(max(LIKE_STRANGERS, SHARE_OF_USUAL * math.sinh(usual))))
    rate = float(stdtr(len(scaled) / TEXTS_PER_DEGREE, (least - usual) / spread))
    return Fits(own, np.where(resembles, rival, -1), own < math.sinh(least), rate * len(scaled))


def _fits(evidence: Evidence, author_of: Ints) -> tuple[Floats, Ints, Floats]:
    """Each row's fit with its own author, its best rival, and its fit with that one."""
    # A soft maximum, since a text need only resemble some of its author's others, and one may be false.
    means = by_author(evidence, np.exp(_above_strangers(evidence, author_of).clip(-30, 30)), author_of)
    fits, is_own = np.log(means.values), means.authors == author_of[means.rows]
    own, rival_fit = np.full(evidence.size, np.nan), np.full(evidence.size, -np.inf)
    own[means.rows[is_own]] = fits[is_own]
    np.maximum.at(rival_fit, means.rows[~is_own], fits[~is_own])
    best, rival = ~is_own & (fits == rival_fit[means.rows]), np.full(evidence.size, -1)
    rival[means.rows[best]] = means.authors[best]
    return own, rival, rival_fit


def _above_strangers(evidence: Evidence, author_of: Ints) -> Floats:
    """Each pair's likeness, less what its two texts have with other authors, in those pairs' deviations."""
    values, (first, second) = evidence.likeness(), evidence.pair_indices()
    signed = (author_of[first] >= 0) & (author_of[second] >= 0)
    strangers = signed & (author_of[first] != author_of[second])
    if np.count_nonzero(strangers) < FEWEST_TO_CHECK:  # one author: the texts can only be held to each other
        return z_scores(values)
    values = values - values[strangers].mean()
    ends = np.concatenate([first[strangers], second[strangers]])
    totals = np.bincount(ends, np.tile(values[strangers], 2), evidence.size)
    offsets = totals / (np.bincount(ends, minlength=evidence.size) + OWN_STRANGERS)
    values = values - offsets[first] - offsets[second]
    return values / (MAD * np.median(np.abs(values[strangers])) + 1e-9)
