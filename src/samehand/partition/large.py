"""Groups from sparse evidence: those that the scorer grew, brought into line with what the user knows.

Needs `evidence.state["groups"]`, a label for each text, and `["alone"]`, each one's chance of being alone.
"""

from collections import defaultdict

import numpy as np

from samehand.core.arrays import Array, Floats, Ints, renumber
from samehand.core.constraints import Constraints
from samehand.core.errors import SamehandError, counted
from samehand.core.evidence import Evidence
from samehand.partition import Grouping, Request

SURE = 0.5  # through a must-link, only links this likely can join two of the scorer's groups


class Forest:
    """Blocks joined into groups, never against a cannot-link."""

    def __init__(self, constraints: Constraints) -> None:
        self.parents = list(range(constraints.block_count))
        self.sizes = np.bincount(constraints.blocks).tolist()
        self.count = len(self.parents)
        self.foes: dict[int, set[int]] = defaultdict(set)
        for a, b in constraints.apart.tolist():
            self.foes[a].add(b)
            self.foes[b].add(a)

    def root(self, block: int) -> int:
        parents = self.parents
        while parents[block] != block:
            parents[block] = parents[parents[block]]
            block = parents[block]
        return block

    def join(self, a: int, b: int) -> bool:
        a, b = self.root(a), self.root(b)
        if a == b or b in self.foes.get(a, ()):
            return False
        if len(self.foes.get(a, ())) > len(self.foes.get(b, ())):
            a, b = b, a
        for foe in self.foes.pop(a, ()):
            self.foes[foe].remove(a)
            self.foes[foe].add(b)
            self.foes[b].add(foe)
        self.parents[a] = b
        self.sizes[b] += self.sizes[a]
        self.count -= 1
        return True

    def roots(self) -> Ints:
        return np.array([self.root(block) for block in range(len(self.parents))])


def partition_large(evidence: Evidence, request: Request) -> Grouping:
    labels, alone, constraints = (
        renumber(evidence.state["groups"]),
        evidence.state["alone"],
        request.constraints,
    )
    if not constraints and request.authors is None:
        return Grouping(labels, alone=alone)
    first, second = evidence.pair_indices()
    verdicts = constraints.verdicts(first, second)
    scores = np.where(verdicts == 0, evidence.scores, verdicts > 0)
    blocks, forest = constraints.blocks, Forest(constraints)
    inside = np.flatnonzero((labels[first] == labels[second]) & (verdicts == 0))
    inside = inside[np.argsort(-scores[inside], kind="stable")]
    _rebuild(forest, blocks[first[inside]], blocks[second[inside]], scores[inside], request.authors or 1)
    if request.authors is not None:
        _join_likeliest(forest, blocks[first], blocks[second], scores, request.authors)
        _join_smallest(forest, request.authors)
    return Grouping(
        renumber(forest.roots()[blocks]),
        scores=scores if constraints else None,
        alone=np.where(np.bincount(blocks)[blocks] > 1, 0, alone),
    )


def _rebuild(forest: Forest, first: Ints, second: Ints, scores: Floats, fewest: int) -> None:
    """Put the scorer's groups together again from their links, the best first, where the answers allow."""
    answered = [size > 1 for size in forest.sizes]
    for start in range(0, len(first), 1 << 16):
        part = slice(start, start + (1 << 16))
        for a, b, score in zip(
            first[part].tolist(), second[part].tolist(), scores[part].tolist(), strict=True
        ):
            if forest.count <= fewest:
                return
            a, b = forest.root(a), forest.root(b)
            doubtful = (
                score < SURE and (answered[a] or answered[b]) and min(forest.sizes[a], forest.sizes[b]) > 1
            )
            if not doubtful and forest.join(a, b):
                answered[a] = answered[b] = answered[a] or answered[b]


def _join_likeliest(forest: Forest, first: Ints, second: Ints, scores: Array, wanted: int) -> None:
    """Average linkage, a batch of merges at a time, in which no group merges twice."""
    while forest.count > wanted:
        roots, sizes = forest.roots(), np.array(forest.sizes)
        first, second = np.sort([roots[first], roots[second]], axis=0)
        between = first != second
        keys, places = np.unique(first[between] * len(roots) + second[between], return_inverse=True)
        (first, second), scores = np.divmod(keys, len(roots)), np.bincount(places, scores[between])
        best = np.argsort(-scores / sizes[first] / sizes[second], kind="stable")
        enough, merged = max(wanted, forest.count * 9 // 10), set[int]()
        for tried, pair in enumerate(best):
            if forest.count <= enough or (merged and tried > forest.count):
                break
            a, b = int(first[pair]), int(second[pair])
            if a not in merged and b not in merged and forest.join(a, b):
                merged |= {a, b}
        if not merged:
            return


def _join_smallest(forest: Forest, wanted: int) -> None:
    """With no links left, joining the smallest groups does the least harm."""
    while (before := forest.count) > wanted:
        waiting: list[int] = []
        for root in sorted(set(forest.roots().tolist()), key=forest.sizes.__getitem__):
            if forest.count == wanted:
                return
            partner = next((other for other in waiting if forest.join(root, other)), None)
            if partner is None:
                waiting.append(root)
            else:
                waiting.remove(partner)
        if forest.count == before:
            raise SamehandError(
                f"No way was found to keep all the answers with only {counted(wanted, 'author')}. "
                "Give a larger number of authors, or none."
            )
