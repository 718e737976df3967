"""Where to cut a tree of probabilities: at the best expected B-cubed F, less a price on doubtful members."""

from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.core.evidence import logit, sigmoid
from samehand.core.scenarios import SHIFTS, unshifted
from samehand.partition.linkage import Tree

STEEPNESS = 10  # of the price: a whole class taken for one person is worse than a few strays, text for text
LEAST_SCENARIO = 0.002  # a less likely one is not worth its time


class Stakes(NamedTuple):
    """What a grouping is judged by."""

    scenarios: Floats | None  # without them, the pairs are taken as independent
    caution: float
    ignored: float = 0  # so much of the scenarios' weight, taken from those with the most true pairs

    @property
    def weights(self) -> Floats:
        if self.scenarios is None:
            return np.ones(1)
        below = self.scenarios[self.scenarios > LEAST_SCENARIO].cumsum()
        return np.diff(below.clip(max=below[-1] * (1 - self.ignored)), prepend=0) / (1 - self.ignored)

    def chances(self, scores: Floats) -> Floats:
        """The probabilities of some pairs, with a row for each scenario in `weights`."""
        if self.scenarios is None:
            return scores.clip(0, 1).astype(float)[None]
        log_odds = unshifted(logit(scores.astype(float).clip(1e-12, 1 - 1e-9)), self.scenarios)
        return sigmoid(np.add.outer(np.array(SHIFTS)[self.scenarios > LEAST_SCENARIO], log_odds))


def best_count(tree: Tree, sizes: Ints, stakes: Stakes, least: float = 1) -> int:
    """The number of groups to cut into. `sizes` are the texts in each of the tree's items.

    Each author has at `least` so many texts.
    """
    gains, ordered = np.zeros(len(sizes)), sizes[tree.order].astype(float)
    for weight, chances in zip(stakes.weights, stakes.chances(tree.heights), strict=True):
        f, doubt = expected_scores(tree.spans, ordered, chances, least)
        gains += weight * (f - stakes.caution * doubt * (1 + STEEPNESS * doubt))
    allowed = 1 + np.count_nonzero(np.isfinite(tree.heights))
    return len(sizes) - int(np.argmax(gains[:allowed]))


def expected_scores(spans: Ints, sizes: Floats, chances: Floats, least: float = 1) -> tuple[Floats, Floats]:
    """After 0, 1, 2... merges: F, and the share of texts wrongly grouped.

    Items are in the tree's order, and a pair has the chance of the merge that joins it.
    """
    start, middle, stop = spans.T

    def sums(values: Array) -> Floats:
        return np.concatenate([[0], np.cumsum(values)])

    before = sums(sizes)
    left, right = (before[middle] - before[start]) * chances, (before[stop] - before[middle]) * chances
    steps = np.bincount(np.r_[start, middle, stop], np.r_[right, left - right, -left], len(sizes) + 1)
    shares = sizes / (sizes + np.cumsum(steps)[:-1]).clip(least)  # of its author's texts, for each item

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
    return 2 * precision * recall / (precision + recall), doubt
