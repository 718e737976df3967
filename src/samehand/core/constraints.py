"""Must-links and cannot-links, closed under what they imply."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Ints, components, renumber
from samehand.core.errors import SamehandError

Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Constraints:
    blocks: Ints  # for each text, its block: the texts that must stay together. Numbered from 0.
    apart: Ints  # shape (pairs, 2): blocks that must not share a group, the lower first

    @classmethod
    def close(
        cls, names: Sequence[object], must_link: Sequence[Pair] = (), cannot_link: Sequence[Pair] | Ints = ()
    ) -> Constraints:
        """The closure of pairs of positions among `names`. A contradiction is an error."""
        neighbours = defaultdict(list)
        for a, b in must_link:
            neighbours[a].append(b)
            neighbours[b].append(a)
        blocks = np.arange(len(names))
        for start in sorted(neighbours):
            if blocks[start] == start:
                blocks[list(_walk(neighbours, start))] = start
        pairs = np.asarray(cannot_link, dtype=int).reshape(-1, 2)
        for a, b in pairs[blocks[pairs[:, 0]] == blocks[pairs[:, 1]]][:1].tolist():
            raise SamehandError(_contradiction(names, _walk(neighbours, b), a, b))
        return cls._renumbered(blocks, blocks[pairs])

    @classmethod
    def _renumbered(cls, blocks: Ints, apart: Ints) -> Constraints:
        numbers = renumber(blocks)
        translation = np.full(max(blocks.max(initial=0), apart.max(initial=0)) + 1, -1)
        translation[blocks] = numbers
        first, second = translation[apart.T]
        low, high = np.minimum(first, second), np.maximum(first, second)
        keys = np.sort((low * len(translation) + high)[low >= 0])
        keys = keys[np.diff(keys, prepend=-1) > 0]
        return cls(numbers, np.stack(np.divmod(keys, len(translation)), axis=1))

    @property
    def block_count(self) -> int:
        return int(self.blocks.max(initial=-1)) + 1

    def __bool__(self) -> bool:
        return len(self.apart) > 0 or self.block_count < len(self.blocks)

    def select(self, positions: Ints) -> Constraints:
        return self._renumbered(self.blocks[positions], self.apart)

    def join(self, first: Ints, second: Ints) -> Constraints:
        """With these pairs of texts together too. `contradicts` says whether that can be."""
        merged = components(self.block_count, self.blocks[first], self.blocks[second])
        return self._renumbered(merged[self.blocks], merged[self.apart])

    def contradicts(self) -> Ints:
        """The blocks that must be apart from themselves."""
        return self.apart[self.apart[:, 0] == self.apart[:, 1], 0]

    def verdicts(self, first: Ints, second: Ints) -> Ints:
        """For pairs of texts: 1 if they must be together, -1 if they must be apart, 0 if it is open."""
        low = np.minimum(self.blocks[first], self.blocks[second])
        high = np.maximum(self.blocks[first], self.blocks[second])
        count = self.block_count
        return (low == high).astype(np.int8) - np.isin(low * count + high, self.apart @ (count, 1))

    def hold_in(self, labels: Ints) -> bool:
        of_block = np.empty(self.block_count, dtype=int)
        of_block[self.blocks] = labels
        first, second = of_block[self.apart.T]
        return bool((of_block[self.blocks] == labels).all() and (first != second).all())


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
