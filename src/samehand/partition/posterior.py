"""The default partitioner: sample the partitions that the evidence allows, then choose the safest."""

from dataclasses import dataclass

import numpy as np

from samehand.arrays import Floats, Ints
from samehand.evidence import Evidence, condense, logit, share_of_pairs, shift_to_share, sigmoid
from samehand.linkage import average_linkage
from samehand.partition import Grouping, Partitioner, Request
from samehand.partition.constraints import Constraints
from samehand.partition.expected_f import best_count
from samehand.partition.sampler import FORBIDDEN, sample

CHAINS = 12
MARGIN = 0.8  # how far above the mean a pair's log-odds must be to draw the two together
HEDGE = 0.02  # the share of a final probability that comes from the pair alone, so that none is 0 or 1


@dataclass(frozen=True)
class Posterior(Partitioner):
    """Needs `evidence.arrays["author_counts"]`: the probability of 1, 2, 3... authors."""

    needs = "probabilities"
    takes_constraints = True

    def partition(self, evidence: Evidence, request: Request) -> Grouping:
        if evidence.pairs is not None:
            from samehand.partition.large import partition_large

            return partition_large(evidence, request)
        constraints = request.constraints
        blocks, sizes = constraints.blocks, np.bincount(constraints.blocks)
        log_odds = logit(evidence.scores)
        weights = _between_blocks(
            evidence.matrix(log_odds - log_odds.mean() - MARGIN, diagonal=0), constraints
        )
        tree = average_linkage(weights / sizes / sizes[:, None], sizes)
        least = 1 + np.count_nonzero(tree.heights < FORBIDDEN / evidence.size**3)

        if request.authors is None:
            belief = _count_belief(evidence, log_odds, constraints, least)
        else:
            belief = np.arange(1, evidence.size + 1) == max(request.authors, least)
        counts = _quantiles(belief, (np.arange(CHAINS) + 0.5) / CHAINS)
        sweeps = int(np.clip(100_000 / len(sizes) ** 2, 8, 60))
        together, states = np.zeros_like(weights), []
        for chain, count in enumerate(counts):
            start = tree.cut(count)
            if 1 < count < len(sizes):
                shares, visited = sample(weights, sizes, start, sweeps, request.seed + chain)
            else:
                shares, visited = (start == start[:, None]).astype(float), np.tile(start, (sweeps, 1))
            together += shares / CHAINS
            states.append(visited[:: sweeps // 8])
        truths = np.concatenate(states)

        scores = (1 - HEDGE) * condense(together[np.ix_(blocks, blocks)]) + HEDGE * evidence.scores
        if constraints:
            verdicts = constraints.verdicts(*evidence.pair_indices())
            scores = np.where(verdicts == 0, scores, verdicts > 0)
        summed = _between_blocks(evidence.matrix(scores, diagonal=0), constraints)
        final = average_linkage(summed / sizes / sizes[:, None], sizes)
        count = request.authors or best_count(final, sizes, truths, 1 + np.count_nonzero(final.heights < 0))
        alone = np.mean([np.bincount(truth, sizes)[truth] == 1 for truth in truths], axis=0)
        low, high = _quantiles(belief, np.array([0.05, 0.95])).tolist()
        return Grouping(
            labels=final.cut(count)[blocks],
            scores=scores,
            alone=((1 - HEDGE) * alone + HEDGE / 2)[blocks],
            author_range=(low, high),
        )


def _between_blocks(table: Floats, constraints: Constraints) -> Floats:
    """A table over texts, summed over the pairs between each two blocks, and inside each."""
    if constraints.block_count < len(table):
        order = np.argsort(constraints.blocks, kind="stable")
        starts = np.searchsorted(constraints.blocks[order], np.arange(constraints.block_count))
        table = np.add.reduceat(np.add.reduceat(table[np.ix_(order, order)], starts, axis=0), starts, axis=1)
        np.fill_diagonal(table, table.diagonal() / 2)
    first, second = constraints.apart.T
    table[first, second] = table[second, first] = FORBIDDEN
    return table


def _count_belief(evidence: Evidence, log_odds: Floats, constraints: Constraints, least: int) -> Floats:
    """The scorer's belief about the number of authors, times how well each number explains the answers."""
    belief = np.log(evidence.arrays["author_counts"] + 1e-12)
    if constraints:
        first, second = evidence.pair_indices()
        verdicts = constraints.verdicts(first, second)
        answered = np.flatnonzero(verdicts)
        grid = np.linspace(-10, 5, 16)
        shifts = np.array([shift_to_share(log_odds, share) for share in sigmoid(grid)])
        fit = [-np.logaddexp(0, -verdicts[answered] * (log_odds[answered] + shift)).sum() for shift in shifts]
        # Many answers about few texts repeat each other.
        weight = min(1.0, len(np.union1d(first[answered], second[answered])) / len(answered))
        belief += weight * np.interp(logit(share_of_pairs(evidence.size).clip(1e-9, 1 - 1e-9)), grid, fit)
    belief[: least - 1] = belief[constraints.block_count :] = -np.inf
    return np.exp(belief - belief.max())


def _quantiles(belief: Floats, levels: Floats) -> Ints:
    return 1 + np.searchsorted(np.cumsum(belief), levels * belief.sum())
