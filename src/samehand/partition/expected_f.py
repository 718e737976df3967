"""Where to cut a tree of probabilities: at the best expected B-cubed F, less a price on doubtful members."""

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.core.evidence import logit, sigmoid
from samehand.partition.linkage import Tree

# Pairs are not independent: if half of the belief is in one author and half in all strangers, all pairs are
# true or none is. So F is averaged over scenarios, each of which moves all log-odds by one of these.
SHIFTS = np.r_[-9, -7, -5, -4, np.arange(-3, 3.5, 0.5), 4, 5, 7, 9]


def best_count(
    tree: Tree, sizes: Ints, author_counts: Floats | None, caution: float, as_stated: float
) -> int:
    """The number of groups to cut into. `sizes` are the texts in each of the tree's items.

    `as_stated` is the weight of the probabilities as they are; the scenarios have the rest.
    """
    log_odds = logit(tree.heights.clip(1e-12, 1 - 1e-9))

    def scenario(shift: float) -> tuple[Floats, Floats, float]:
        return expected_scores(tree.spans, sizes[tree.order].astype(float), sigmoid(log_odds + shift))

    if author_counts is None:
        f, doubt, _ = scenario(0)
    else:
        scores, doubts, implied = map(np.array, zip(*map(scenario, SHIFTS), strict=True))
        [f], [doubt] = scores[SHIFTS == 0], doubts[SHIFTS == 0]
        nearest = np.interp(-np.arange(1, len(author_counts) + 1), -implied, np.arange(len(SHIFTS)))
        weights = np.bincount(nearest.round().astype(int), author_counts, len(SHIFTS))
        f = as_stated * f + (1 - as_stated) * weights @ scores
    allowed = 1 + np.count_nonzero(np.isfinite(tree.heights))
    return len(sizes) - int(np.argmax((f - caution * doubt)[:allowed]))


def expected_scores(spans: Ints, sizes: Floats, chances: Floats) -> tuple[Floats, Floats, float]:
    """After 0, 1, 2... merges: F, and the share of texts wrongly grouped. Also the number of authors.

    Items are in the tree's order, and a pair has the chance of the merge that joins it.
    """
    start, middle, stop = spans.T

    def sums(values: Array) -> Floats:
        return np.concatenate([[0], np.cumsum(values)])

    before = sums(sizes)
    left, right = (before[middle] - before[start]) * chances, (before[stop] - before[middle]) * chances
    steps = np.bincount(np.r_[start, middle, stop], np.r_[right, left - right, -left], len(sizes) + 1)
    shares = sizes / (sizes + np.cumsum(steps)[:-1])  # of its author's texts, for each item
    authors = sums(shares)

    def true_pairs(weights: Floats) -> tuple[Floats, Floats]:
        """Running sums of those inside the items and across them, each counted by its first text's weight."""
        total = sums(weights)
        joined = right * (total[middle] - total[start]) + left * (total[stop] - total[middle])
        return sums(weights * sizes), sums(np.bincount(middle, joined, len(sizes)))

    tallies = true_pairs(sizes), true_pairs(shares)

    def figures(first: Ints, last: Ints) -> Floats:
        """Each group's part in precision, recall and doubt."""
        texts = before[last] - before[first]
        hits, recall = (
            inside[last] - inside[first] + across[last] - across[first + 1] for inside, across in tallies
        )
        return np.array([hits / texts, recall, (texts * texts - hits) / np.maximum(texts - 1, 1)])

    items = np.arange(len(sizes))
    gains = figures(start, stop) - figures(start, middle) - figures(middle, stop)
    unmerged = figures(items, items + 1).sum(axis=1, keepdims=True)
    precision, recall, doubt = np.cumsum(np.hstack([unmerged, gains]), axis=1) / before[-1]
    return 2 * precision * recall / (precision + recall), doubt, float(authors[-1])
