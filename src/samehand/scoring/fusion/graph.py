"""Texts and the listed pairs between them: the sums that the network takes, in NumPy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.runtime.intrinsics import LANES, add_row
from samehand.runtime.jit import kernel
from samehand.runtime.run import Run

ROWS_AT_ONCE = 1 << 11  # so that a layer's output stays in the processor's cache


class Graph:
    """Pairs are sorted, with the lower text first. Training has a twin of this class for PyTorch."""

    xp: Any = np

    def __init__(self, size: int, first: Ints, second: Ints, run: Run | None = None) -> None:
        self._run = run or Run(jobs=1)
        self.size, self.first, self.second = size, first.astype(np.int32), second.astype(np.int32)
        ends = np.concatenate([self.second, self.first])
        order = np.argsort(ends, kind="stable")
        self._starts = np.searchsorted(ends[order], np.arange(size + 1))
        self._others = np.concatenate([self.first, self.second])[order]
        self._pairs = (order % max(len(first), 1)).astype(np.int32)

    def each_pair(self, layer: Callable[[slice], tuple[Floats, ...]]) -> tuple[Floats, ...]:
        """What `layer` gives for all pairs, worked out a few at a time."""
        tables = [np.empty((len(self.first), x.shape[1]), np.float32) for x in layer(slice(0))]

        def fill(start: int, _: Run) -> None:
            part = slice(start, start + ROWS_AT_ONCE)
            for table, values in zip(tables, layer(part), strict=True):
                table[part] = values

        self._run.map(fill, range(0, len(self.first), ROWS_AT_ONCE))
        return tuple(tables)

    def ends(self, texts: Floats, part: slice) -> tuple[Floats, Floats]:
        return texts.take(self.first[part], axis=0), texts.take(self.second[part], axis=0)

    def sum_pairs(self, weights: Floats, pairs: Floats) -> Floats:
        """For each text, the weighted sum of its pairs' rows."""
        return self._gather(weights, pairs, self._pairs, largest=False)

    def sum_partners(self, weights: Floats, texts: Floats) -> Floats:
        """For each text, the weighted sum of its partners' rows."""
        return self._gather(weights, texts, self._others, largest=False)

    def largest(self, pairs: Floats) -> Floats:
        """For each text, the highest values among its pairs, and at least 0."""
        return self._gather(pairs[:, :1], pairs, self._pairs, largest=True)

    @staticmethod
    def mean(texts: Floats) -> Floats:
        """The collection's mean, for each text."""
        return np.broadcast_to(texts.mean(axis=0, dtype=float).astype(np.float32), texts.shape)

    def between(self, weights: Floats, pairs: Floats, transposed: bool = False) -> tuple[Floats, Floats]:
        """With W the texts' likely groups, whose rows add up to 1, and X the pairs: WX + XW' and WXW'.

        Training gets its gradients from the same with W `transposed`.
        """
        weights = np.ascontiguousarray(weights[:, 0])
        shares = 1 / (1 + self.sum_pairs(weights[:, None], np.ones((len(weights), 1), np.float32))[:, 0])
        if 2 * len(pairs) == self.size * (self.size - 1) and not transposed:
            return self._between_all(weights, shares, pairs)
        likely = np.flatnonzero(weights[self._pairs])
        starts, mates = np.searchsorted(likely, self._starts), self._others[likely]
        weights = weights[self._pairs[likely]]
        if transposed:
            weights *= shares[mates] / np.repeat(shares, np.diff(starts))
        near, far = np.zeros((2, len(pairs), LANES), np.float32)
        links, scratch = (self._starts, self._others, self._pairs), np.zeros((self.size, LANES), np.float32)
        _between(*links, starts, mates, weights, shares, np.ascontiguousarray(pairs), scratch, near, far)
        return near, far

    def _between_all(self, weights: Floats, shares: Floats, pairs: Floats) -> tuple[Floats, Floats]:
        """The same by matrix products, which are far quicker where every pair is listed."""
        there, back = (self.first, self.second), (self.second, self.first)
        groups, table = (
            np.eye(self.size, dtype=np.float32),
            np.zeros((self.size, self.size, LANES), np.float32),
        )
        groups[there] = groups[back] = weights
        groups *= shares[:, None]
        table[there] = table[back] = pairs
        near = (groups @ table.reshape(self.size, -1)).reshape(table.shape)
        far = (groups @ near.transpose(1, 0, 2).reshape(self.size, -1)).reshape(table.shape)
        return near[there] + near[back], far[there]

    def _gather(self, weights: Floats, rows: Floats, sources: Ints, largest: bool) -> Floats:
        sums = np.zeros((self.size, rows.shape[1]), np.float32)
        weights, rows = (np.require(x, np.float32, ["C", "W"]) for x in (weights[:, 0], rows))
        _gather(self._starts, self._pairs, sources, weights, rows, largest, sums)
        return sums


@kernel(fastmath=True)
def _gather(
    starts: Ints, pairs: Ints, sources: Ints, weights: Floats, rows: Floats, largest: bool, sums: Floats
) -> None:
    for text in range(len(sums)):
        for place in range(starts[text], starts[text + 1]):
            weight, source = weights[pairs[place]], np.uint32(sources[place])
            if largest:
                for column in range(rows.shape[1]):
                    sums[text, column] = max(sums[text, column], rows[source, column])
            elif weight:
                for column in range(rows.shape[1]):
                    sums[text, column] += weight * rows[source, column]


@kernel(fastmath=True)
def _between(
    starts: Ints,
    others: Ints,
    pairs: Ints,
    mate_starts: Ints,
    mates: Ints,
    weights: Floats,
    shares: Floats,
    values: Floats,
    sums: Floats,
    near: Floats,
    far: Floats,
) -> None:
    """A text is its own last mate, with weight 1. `sums` holds one row of WX at a time."""
    for text in range(len(shares)):
        last = mate_starts[text + 1]
        for at in range(mate_starts[text], last + 1):
            mate, weight = (mates[at], weights[at] * shares[text]) if at < last else (text, shares[text])
            for place in range(np.uint64(starts[mate]), np.uint64(starts[mate + 1])):
                add_row(sums, others[place], weight, values, pairs[place])
        for place in range(starts[text], starts[text + 1]):
            other, pair = others[place], pairs[place]
            add_row(near, pair, 1, sums, other)
            if other > text:
                add_row(far, pair, shares[other], sums, other)
                for at in range(np.uint64(mate_starts[other]), np.uint64(mate_starts[other + 1])):
                    add_row(far, pair, weights[at] * shares[other], sums, mates[at])
        for at in range(mate_starts[text], last + 1):
            mate = mates[at] if at < last else text
            for place in range(np.uint64(starts[mate]), np.uint64(starts[mate + 1])):
                for lane in range(LANES):
                    sums[np.uint32(others[place]), lane] = 0
