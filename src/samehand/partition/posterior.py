"""The default partitioner: cut the tree of the probabilities where the groups are safest, then mend them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from samehand.core.arrays import Floats, Ints, components, members, renumber
from samehand.core.constraints import Constraints
from samehand.core.evidence import Evidence
from samehand.core.grouping import Grouping
from samehand.core.knowledge import EXPECTATIONS
from samehand.core.placement import place_blocks
from samehand.core.settings import setting
from samehand.partition import Partitioner, Request
from samehand.partition.expected_f import Stakes, best_count
from samehand.partition.linkage import Tree, link_blocks
from samehand.partition.moves import improve

RANGE_LEVEL = 0.9
# Among listed pairs no cut goes lower: weaker merges only cost precision, and would take quadratic time.
LEAST_MERGE = 0.25
SURE_MATE = 0.75  # a pair this likely would stay together in any cut
LARGE, SURE_ONE = 50, 0.9  # more texts than this are taken for one person's only at this probability
SET_APART = 0.2  # where one author is expected, parting a text accuses someone: it takes odds of 4 to 1


@dataclass(frozen=True)
class Posterior(Partitioner):
    caution: float = setting(0.12, "The price, in F, of a wrongly grouped text. 0 cuts for F alone.", least=0)

    needs = "probabilities"
    takes_constraints = True
    most_texts = None

    def partition(self, evidence: Evidence, request: Request) -> Grouping:
        constraints, (first, second), scores = request.constraints, evidence.pair_indices(), evidence.scores
        if constraints:
            verdicts = constraints.verdicts(first, second)
            scores = np.where(verdicts == 0, scores, verdicts > 0)
            if not request.authors:
                constraints = _with_sure_mates(constraints, first, second, scores * (verdicts == 0))
        belief = _possible_counts(evidence.author_counts, request)
        # A search misses many true pairs, so the listed ones alone would make the recall seem far too high.
        usual = 1 if evidence.pairs is None or belief is None else evidence.size / _quantile(belief, 0.5)
        labels: Ints = np.empty(evidence.size, int)
        safest, ignored = 0, _doubtful_one(evidence, request)
        for rows, part in _parts(replace(evidence, scores=scores), constraints, request):
            asked = replace(request, constraints=constraints.select(rows))
            own, count = self._cut(part, asked, usual, ignored)
            labels[rows], safest = own + rows[0] * evidence.size, safest + count
        labels, author_range = renumber(labels), None
        if belief is not None and evidence.pairs is None:
            author_range = shortest_range(belief)
        elif belief is not None:
            # The shortest range would start at 1 however unlikely that is, as small counts lie close
            # together. And a text with no likely match may be a miss, but may as well be a stranger's.
            most = max(shortest_range(belief)[1], int(labels.max()) + 1, request.authors or safest)
            author_range = _quantile(belief, (1 - RANGE_LEVEL) / 2), most
        return Grouping(
            labels=labels,
            scores=None if scores is evidence.scores else scores,
            alone=None if evidence.alone is None else _alone(evidence.alone, request.constraints),
            author_range=author_range,
        )

    def _cut(self, evidence: Evidence, request: Request, usual: float, ignored: float) -> tuple[Ints, int]:
        """Each text's group, and how many groups are left if only the likely merges hold."""
        constraints, (first, second), scores = request.constraints, evidence.pair_indices(), evidence.scores
        blocks, sizes = constraints.blocks, np.bincount(constraints.blocks)
        if len(sizes) == 1:
            return blocks, 1
        is_whole = request.authors is not None or evidence.pairs is None
        tree = link_blocks(constraints, first, second, scores, -np.inf if is_whole else LEAST_MERGE)
        fewest = 1 + int(np.isinf(tree.heights).sum()) if constraints.separates else 1
        # A scenario's shift would raise the merges that were left out too.
        stakes = Stakes(evidence.scenarios if is_whole else None, self.caution, ignored)
        count = request.authors or best_count(tree, sizes, stakes, usual)
        if request.expect == "one" and not request.authors:
            count = min(count, 1 + int(np.count_nonzero(tree.heights < SET_APART)))
        labels = tree.cut(count) if count >= fewest else _fewer(tree, fewest, count, evidence, constraints)
        if request.expect != "one" and not request.authors:  # a move may change the number of groups
            labels = improve(labels, constraints, first, second, scores, stakes)
        return labels[blocks], len(sizes) - int(np.count_nonzero(tree.heights >= 0.5))


def _doubtful_one(evidence: Evidence, request: Request) -> float:
    """The probability that one person wrote all, where that is too doubtful for the groups to rest on."""
    if evidence.shapes is None or request.expect or evidence.size <= LARGE:
        return 0
    one = float(evidence.shapes[EXPECTATIONS.index("one")])
    return one * (one < SURE_ONE)


def _parts(evidence: Evidence, constraints: Constraints, request: Request) -> Iterator[tuple[Ints, Evidence]]:
    """Each kind is cut by itself, so that texts of another kind make no doubtful group cheaper.

    Kinds that an answer or a likely link joins are cut together.
    """
    kinds, (first, second) = evidence.kinds, evidence.pair_indices()
    if kinds is None or not kinds.any() or request.authors or request.expect == "one":
        yield np.arange(evidence.size), evidence
        return
    likely, firsts = evidence.scores > 0.5, np.unique(constraints.blocks, return_index=True)[1]
    ends = np.r_[first[likely], : evidence.size], np.r_[second[likely], firsts[constraints.blocks]]
    parts = renumber(components(kinds.max() + 1, kinds[ends[0]], kinds[ends[1]])[kinds])
    for part, rows in enumerate(members(parts)):
        inside, places = (parts[first] == part) & (parts[second] == part), np.cumsum(parts == part) - 1
        pairs = None if evidence.pairs is None else places[evidence.pairs[:, inside]]
        scenarios = evidence.scenarios if 2 * len(rows) > evidence.size else None  # they are of the whole
        yield rows, Evidence(len(rows), evidence.scores[inside], "probability", pairs, scenarios=scenarios)


def _with_sure_mates(constraints: Constraints, first: Ints, second: Ints, scores: Floats) -> Constraints:
    """Texts that an answer joins bring their sure mates, or it would tear them from their groups."""
    sizes = np.bincount(constraints.blocks)[constraints.blocks]
    is_unsigned, sure = ~constraints.is_named[constraints.blocks], np.flatnonzero(scores >= SURE_MATE)
    sure = sure[np.argsort(-scores[sure], kind="stable")]
    ends = np.column_stack([first[sure], second[sure]])
    mates, joined = ends.ravel(), ends[:, ::-1].ravel()
    able = (sizes[mates] == 1) & (sizes[joined] > 1) & is_unsigned[mates] & is_unsigned[joined]
    mates, best = np.unique(mates[able], return_index=True)
    extended = constraints.join(mates, joined[able][best])
    return constraints if len(extended.contradicts()) else extended


def _alone(chances: Floats, constraints: Constraints) -> Floats:
    """The answers settle it for the texts that they join, or part from all others."""
    count, sizes = constraints.block_count, np.bincount(constraints.blocks)
    refused = constraints.refused[~constraints.is_named[constraints.refused].all(axis=1)]
    parted = np.bincount(refused.ravel(), minlength=count) + constraints.is_named * (
        len(constraints.named) - 1
    )
    by_block = np.where(parted == count - 1, 1, np.bincount(constraints.blocks, chances)) * (sizes == 1)
    return by_block[constraints.blocks]


def _possible_counts(belief: Floats | None, request: Request) -> Floats | None:
    """The belief in each number of authors, once the answers have ruled some out."""
    counts = np.arange(1, len(request.constraints.blocks) + 1)
    if request.authors is not None:
        return (counts == request.authors).astype(float)
    if belief is None:
        return None
    fewest, most = request.constraints.fewest_authors, request.constraints.block_count
    kept: Floats = np.bincount(counts.clip(fewest, most) - 1, belief, len(counts)).astype(float)
    return kept / kept.sum()


def _fewer(tree: Tree, fewest: int, count: int, evidence: Evidence, constraints: Constraints) -> Ints:
    """Exactly `count` groups, where the tree's early merges have barred the way to so few."""
    blocks, labels = constraints.blocks, tree.cut(fewest)[constraints.blocks]
    sizes = np.bincount(labels)
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))[labels]
    costs = np.zeros((constraints.block_count, count))
    for near, far in (evidence.pair_indices(), evidence.pair_indices()[::-1]):
        to = ranks[far] < count
        np.subtract.at(
            costs, (blocks[near[to]], ranks[far[to]]), evidence.scores[to] / sizes[labels[far[to]]]
        )
    return renumber(place_blocks(costs, constraints))


def _quantile(belief: Floats, level: float) -> int:
    return 1 + int(np.searchsorted(np.cumsum(belief), level))


def shortest_range(belief: Floats) -> tuple[int, int]:
    """The shortest run of counts that holds enough of the belief; of several, the likeliest."""
    below = np.r_[0, np.cumsum(belief) / belief.sum()]
    ends = np.searchsorted(below, below + RANGE_LEVEL)
    starts = np.flatnonzero(ends < len(below))
    best = np.argmin(ends[starts] - starts - (below[ends[starts]] - below[starts]) / 2)
    return int(starts[best]) + 1, int(ends[best])
