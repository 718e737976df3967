"""How texts stand to the known authors, and which signed texts do not fit theirs."""

from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Floats, Ints, z_scores
from samehand.core.evidence import Evidence, logit

STRAY = 1.5  # in log-odds: how much worse than its author's other texts, or than a rival, a misfit does
SPREADS = 3  # ... and how many of those texts' standard deviations


class Means(NamedTuple):
    """For texts and authors with any scored pair between them, sorted by text: the pairs' mean value."""

    rows: Ints
    authors: Ints
    values: Floats
    pairs: Ints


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
    return Means(rows, authors, np.bincount(inverse, np.concatenate(kept), len(found)) / pairs, pairs)


def find_misfits(evidence: Evidence, author_of: Ints) -> dict[int, int | None]:
    """The rows unlike their author's other texts, each with the author that it is plainly nearer, if any."""
    sizes = np.bincount(author_of[author_of >= 0])
    if sizes.max(initial=0) < 2 or len(evidence.scores) < 3:
        return {}
    if evidence.kind == "probability":
        log_odds = logit(evidence.scores.astype(float).clip(1e-9, 1 - 1e-9))
    else:
        log_odds = z_scores(evidence.scores)
    # A soft maximum, since a text need only resemble some of its author's others.
    lifts = np.exp(log_odds / 2)
    unlisted = float(lifts.min() if evidence.pairs is None else np.median(lifts))
    means = by_author(evidence, lifts, author_of)
    is_own = means.authors == author_of[means.rows]
    listed = means.pairs / (sizes[means.authors] - is_own)
    fits = 2 * np.log(listed * means.values + (1 - listed) * unlisted)

    own, rival_fit = np.full((2, evidence.size), [[2 * np.log(unlisted)], [-np.inf]])
    own[means.rows[is_own]] = fits[is_own]
    rival = np.full(evidence.size, -1)
    np.maximum.at(rival_fit, means.rows[~is_own], fits[~is_own])
    best = ~is_own & (fits == rival_fit[means.rows])
    rival[means.rows[best]] = means.authors[best]

    misfits: dict[int, int | None] = {}
    lead = STRAY + 0.3 * np.log(len(sizes))  # among many rivals, one comes near by chance
    for author in np.flatnonzero(sizes > 1):
        rows = np.flatnonzero(author_of == author)
        shortfall = np.median(own[rows]) - own[rows]
        spread = 1.48 * np.median(np.abs(shortfall))
        # Where only candidates are scored, a text with none among its author's is no rarity.
        stray = (shortfall > max(STRAY, SPREADS * spread)) & (evidence.pairs is None)
        claimed = (rival_fit[rows] - own[rows] > lead) & ((shortfall > STRAY / 3) | (len(rows) == 2))
        for row, by_rival in zip(rows[stray | claimed].tolist(), claimed[stray | claimed], strict=True):
            misfits[row] = int(rival[row]) if by_rival else None
    return misfits
