"""Must-links and cannot-links, closed under what they imply."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, Ints, components, renumber
from samehand.core.errors import SamehandError

Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Constraints:
    blocks: Ints  # for each text, its block: the texts that must stay together. Numbered from 0.
    refused: Ints  # shape (pairs, 2): blocks that a cannot-link keeps apart, the lower first
    named: Ints = field(default_factory=lambda: np.empty(0, int))  # known authors' blocks, sorted; all differ

    @classmethod
    def close(
        cls,
        names: Sequence[object],
        must_link: Sequence[Pair] = (),
        cannot_link: Sequence[Pair] | Ints = (),
        rivals: Sequence[int] = (),
    ) -> Constraints:
        """The closure of pairs of positions among `names`. A contradiction is an error.

        No two of `rivals` share an author. They are not spelt out as pairs, which would take quadratic room.
        """
        neighbours = defaultdict(list)
        for a, b in must_link:
            neighbours[a].append(b)
            neighbours[b].append(a)
        blocks = np.arange(len(names))
        for start in sorted(neighbours):
            if blocks[start] == start:
                blocks[list(_walk(neighbours, start))] = start
        pairs = np.asarray(cannot_link, dtype=int).reshape(-1, 2)
        by_block = np.array(sorted(rivals, key=blocks.__getitem__), dtype=int)
        checked = np.concatenate([pairs, np.column_stack([by_block[:-1], by_block[1:]])])
        for a, b in checked[blocks[checked[:, 0]] == blocks[checked[:, 1]]][:1].tolist():
            raise SamehandError(_contradiction(names, _walk(neighbours, b), a, b))
        return cls._renumbered(blocks, blocks[pairs], blocks[by_block])

    @classmethod
    def _renumbered(cls, blocks: Ints, refused: Ints, named: Ints) -> Constraints:
        numbers = renumber(blocks)
        translation = np.full(max(part.max(initial=0) for part in (blocks, refused, named)) + 1, -1)
        translation[blocks] = numbers
        first, second = translation[refused.T]
        low, high = np.minimum(first, second), np.maximum(first, second)
        keys = np.unique((low * len(translation) + high)[low >= 0])
        named = np.sort(translation[named])
        return cls(numbers, np.stack(np.divmod(keys, len(translation)), axis=1), named[named >= 0])

    @property
    def block_count(self) -> int:
        return int(self.blocks.max(initial=-1)) + 1

    @cached_property
    def is_named(self) -> Array:
        """For each block."""
        return np.bincount(self.named, minlength=self.block_count) > 0

    @cached_property
    def apart(self) -> Ints:
        """Like `refused`, with every pair of known authors too: only for methods that take few texts."""
        rivals = self.named[np.transpose(np.triu_indices(len(self.named), 1))]
        return np.unique(np.concatenate([self.refused, rivals]), axis=0)

    @property
    def separates(self) -> bool:
        return len(self.refused) > 0 or len(self.named) > 1

    @property
    def fewest_authors(self) -> int:
        """A lower bound: the size of a set of blocks, found greedily, that must all be apart."""
        apart = defaultdict(set)
        for a, b in self.refused.tolist():
            apart[a].add(b)
            apart[b].add(a)

        def grown(blocks: set[int]) -> int:
            for block in sorted(apart, key=lambda block: -len(apart[block])):
                if blocks <= apart[block]:
                    blocks.add(block)
            return len(blocks)

        return max(1, grown(set(self.named.tolist())), grown(set()))

    def __bool__(self) -> bool:
        return self.separates or self.block_count < len(self.blocks)

    def select(self, positions: Ints) -> Constraints:
        return self._renumbered(self.blocks[positions], self.refused, self.named)

    def join(self, first: Ints, second: Ints) -> Constraints:
        """With these pairs of texts together too. `contradicts` says whether that can be."""
        merged = components(self.block_count, self.blocks[first], self.blocks[second])
        return self._renumbered(merged[self.blocks], merged[self.refused], merged[self.named])

    def contradicts(self) -> Ints:
        """The blocks that must be apart from themselves."""
        twice_named = self.named[1:][np.diff(self.named) == 0]
        return np.r_[self.refused[self.refused[:, 0] == self.refused[:, 1], 0], twice_named]

    def verdicts(self, first: Ints, second: Ints) -> Ints:
        """For pairs of texts: 1 if they must be together, -1 if they must be apart, 0 if it is open."""
        low = np.minimum(self.blocks[first], self.blocks[second])
        high = np.maximum(self.blocks[first], self.blocks[second])
        count = self.block_count
        rivals = self.is_named[low] & self.is_named[high] & (low != high)
        return (low == high).astype(np.int8) - (
            rivals | np.isin(low * count + high, self.refused @ (count, 1))
        )

    def hold_in(self, labels: Ints) -> bool:
        of_block = np.empty(self.block_count, dtype=int)
        of_block[self.blocks] = labels
        first, second = of_block[self.refused.T]
        kept_apart = (first != second).all() and len(set(of_block[self.named].tolist())) == len(self.named)
        return bool((of_block[self.blocks] == labels).all() and kept_apart)


def _walk(neighbours: dict[int, list[int]], start: int) -> dict[int, int]:
    """Every text that must-links reach from `start`, with the text one step nearer to it."""
    towards, queue = {start: start}, deque([start])
    while queue:
        here = queue.popleft()
        for there in neighbours.get(here, ()):
            if there not in towards:
                towards[there] = here
                queue.append(there)
    return towards


def _contradiction(names: Sequence[object], towards: dict[int, int], a: int, b: int) -> str:
    if a == b:
        return f"'{names[a]}' is marked as by a different author from itself. Remove that answer."
    chain = [a]
    while chain[-1] != b:
        chain.append(towards[chain[-1]])
    return (
        f"The answers contradict each other: '{names[a]}' and '{names[b]}' are marked as by different "
        f"authors, but others join them: {' = '.join(str(names[i]) for i in chain)}. Remove one of these."
    )
