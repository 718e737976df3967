"""The default partitioner: sample the partitions that the evidence allows, then choose the safest."""

from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Floats, Ints, members, renumber
from samehand.core.constraints import Constraints
from samehand.core.evidence import Evidence, condense, logit
from samehand.core.placement import place_blocks
from samehand.partition import Grouping, Partitioner, Request, learning
from samehand.partition.blending import blend_pooled
from samehand.partition.expected_f import best_count
from samehand.partition.large import partition_large
from samehand.partition.linkage import Tree, average_linkage
from samehand.partition.sampler import FORBIDDEN, sample, sample_freely, steady_novelty

CHAINS = 12
MARGIN = 0.3  # see _usual_threshold
HEDGE = 0.02  # the share of a final probability that comes from the pair alone, so that none is 0 or 1
OPENNESS = -2.0  # the least log-weight of one more author, once the answers show that there are several
MOST_FREE = 500  # texts; among more, the number of groups moves too slowly for free chains


@dataclass(frozen=True)
class Posterior(Partitioner):
    """Needs `evidence.state["author_counts"]`: the probability of 1, 2, 3... authors."""

    needs = "probabilities"
    takes_constraints = True
    takes_grown_groups = True

    def partition(self, evidence: Evidence, request: Request) -> Grouping:
        if "groups" in evidence.state:
            return partition_large(evidence, request)
        constraints = request.constraints
        blocks, sizes = constraints.blocks, np.bincount(constraints.blocks)
        together, truths, author_range = _explore(evidence, request)

        scores = (1 - HEDGE) * condense(together[np.ix_(blocks, blocks)]) + HEDGE * evidence.scores
        alone = np.mean([np.bincount(truth, sizes)[truth] == 1 for truth in truths], axis=0)
        if "pooled_share" in evidence.state:
            scores, alone, truths = blend_pooled(evidence, constraints, scores, alone, truths)
        hedges = np.full(len(sizes), HEDGE)
        if constraints:
            verdicts = constraints.verdicts(*evidence.pair_indices())
            scores = np.where(verdicts == 0, scores, verdicts > 0)
            hedges[np.bincount(constraints.apart.ravel(), minlength=len(sizes)) == len(sizes) - 1] = 0
        summed = _between_blocks(evidence.matrix(scores, diagonal=0), constraints)
        final = average_linkage(summed / sizes / sizes[:, None], sizes)
        count = request.authors or best_count(final, sizes, truths, _fewest(final, sizes))
        return Grouping(
            labels=_cut(final, count, summed, constraints)[blocks],
            scores=scores,
            alone=((1 - hedges) * alone + hedges / 2)[blocks],
            author_range=author_range,
        )


def _explore(evidence: Evidence, request: Request) -> tuple[Floats, Ints, tuple[int, int]]:
    """How often each two blocks share a group, a sample of partitions, and the range of their counts."""
    constraints, sizes = request.constraints, np.bincount(request.constraints.blocks)
    pulls, belief, trust = _weigh(evidence, constraints)
    weights = _between_blocks(evidence.matrix(pulls, diagonal=0), constraints)
    tree = average_linkage(weights / sizes / sizes[:, None], sizes)
    if request.authors is None:
        belief[: _fewest(tree, sizes) - 1] = belief[len(sizes) :] = -np.inf
        belief = np.exp(belief - belief.max())
    else:
        belief = (np.arange(1, evidence.size + 1) == request.authors).astype(float)
    counts = _quantiles(belief, (np.arange(CHAINS) + 0.5) / CHAINS).tolist()
    starts = {count: _cut(tree, count, weights, constraints) for count in set(counts)}

    learns_count = bool(constraints) and request.authors is None
    openness = OPENNESS if learns_count and len(constraints.apart) else FORBIDDEN
    novelties = None
    if learns_count and evidence.size <= MOST_FREE and trust * CHAINS > 0.5:
        novelties = np.maximum(_novelties(evidence, request.seed), openness)
    sweeps = _sweeps(len(sizes))
    together, states = np.zeros_like(weights), []
    for chain, count in enumerate(counts):
        start, seed = starts[count], request.seed + chain
        if 1 < count < len(sizes):
            runs = [sample(weights, sizes, start, sweeps, seed, openness)]
        else:
            runs = [((start == start[:, None]).astype(float), np.tile(start, (sweeps, 1)))]
        if novelties is not None and round(trust * (chain + 1)) > round(trust * chain):
            # A free chain takes the answers for a fair sample, and learns the count from them in full.
            runs.append(sample_freely(weights, sizes, start, sweeps, seed + CHAINS, novelties))
        for shares, visited in runs:
            together += shares
            states.append(visited[:: max(sweeps // 8, 1)])
    truths = np.concatenate(states)
    if learns_count:
        belief = np.bincount(np.count_nonzero(np.diff(np.sort(truths)), axis=1)).astype(float)
    return together / len(states), truths, shortest_range(belief)


def _weigh(evidence: Evidence, constraints: Constraints) -> tuple[Floats, Floats, float]:
    """How strongly each pair draws together, and then what `learning.count_belief` gives."""
    if not constraints:
        log_odds = logit(evidence.scores)
        return log_odds - _usual_threshold(log_odds), np.log(evidence.state["author_counts"] + 1e-12), 0
    settled = learning.Settled.by(constraints, evidence)
    log_odds = learning.reweigh_views(evidence, settled)
    joins = evidence.size - constraints.block_count
    threshold = learning.threshold(log_odds, _usual_threshold(log_odds), settled, joins)
    return log_odds - threshold, *learning.count_belief(evidence, settled)


def _usual_threshold(log_odds: Floats) -> float:
    """What a pair needs to draw its texts together.

    Where authors differ much, two of them can be far more alike than the mean, and still be two.
    """
    return float(log_odds.mean() + MARGIN * min(log_odds.var(), 8))


def _novelties(evidence: Evidence, seed: int) -> Floats:
    """The log-weights of a new group at which, with no answers, a free chain has the scorer's belief."""
    size = evidence.size
    weights = evidence.matrix(_weigh(evidence, Constraints.close(range(size)))[0], diagonal=0)
    tree = average_linkage(weights)
    grid = np.unique(
        np.r_[np.geomspace(2, max(size - 1, 2), 10), 0.6 * size, 0.85 * size].round().astype(int)
    )
    steady = [
        steady_novelty(weights, tree.cut(count), _sweeps(size), seed + count) for count in grid.tolist()
    ]
    belief = np.log(evidence.state["author_counts"] + 1e-4 / size)
    return np.interp(np.arange(size) + 0.5, grid, steady) + np.diff(belief, prepend=belief[0])


def _sweeps(blocks: int) -> int:
    return int(np.clip(100_000 / blocks**2, 8, 120))


def _fewest(tree: Tree, sizes: Ints) -> int:
    """The fewest groups into which the tree can be cut with no cannot-link inside one."""
    return 1 + int(np.count_nonzero(tree.heights < FORBIDDEN / sizes.sum() ** 2))


def _cut(tree: Tree, count: int, summed: Floats, constraints: Constraints) -> Ints:
    """Exactly `count` groups of blocks, even where the tree's early merges have barred the way to so few."""
    sizes = np.bincount(constraints.blocks)
    if count >= (fewest := _fewest(tree, sizes)):
        return tree.cut(count)
    largest = sorted(members(tree.cut(fewest)), key=lambda group: -sizes[group].sum())[:count]
    costs = np.column_stack([-summed[:, group].sum(axis=1) / sizes[group].sum() for group in largest])
    return renumber(place_blocks(costs, constraints))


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


def shortest_range(belief: Floats, level: float = 0.9) -> tuple[int, int]:
    """The shortest run of counts that holds this much of the belief; of several, the likeliest."""
    below = np.r_[0, np.cumsum(belief) / belief.sum()]
    ends = np.searchsorted(below, below + level)
    starts = np.flatnonzero(ends < len(below))
    best = np.argmin(ends[starts] - starts - (below[ends[starts]] - below[starts]) / 2)
    return int(starts[best]) + 1, int(ends[best])


def _quantiles(belief: Floats, levels: Floats) -> Ints:
    return 1 + np.searchsorted(np.cumsum(belief), levels * belief.sum())
