"""Exact and near duplicates, found in time linear in the texts."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from samehand.core.arrays import Array, Ints
from samehand.runtime.jit import kernel

SHINGLE = 24  # bytes: about five words
SKETCH = 24  # shingles kept for each text
SHARED = 0.4  # of the smaller sketch
REACH = 30  # of the texts that share one shingle, each is paired with this many
PARTNERS = 4  # earlier texts listed for each, so that a flood of form letters stays linear


def find_copies(texts: Sequence[str]) -> tuple[list[list[int]], list[list[int]]]:
    """Sets of identical texts, and pairs of other texts that share much of their wording."""
    by_text = defaultdict(list)
    for position, text in enumerate(texts):
        by_text[text].append(position)
    firsts = np.array([positions[0] for positions in by_text.values()], dtype=int)
    sketches = np.zeros((len(firsts), SKETCH), dtype=np.uint64)
    for row, text in enumerate(by_text):
        _sketch(np.frombuffer(text.encode(), dtype=np.uint8), sketches[row])
    identical = [positions for positions in by_text.values() if len(positions) > 1]
    return identical, firsts[_overlapping(sketches)].tolist()


@kernel()
def _sketch(data: Array, sketch: Array) -> None:
    """The highest shingle hash in each bucket. Letter case, spacing and ASCII marks are passed over."""
    rolling, seen = np.uint64(0), 0
    for byte in data:
        if byte >= 128 or 97 <= (byte | 32) <= 122 or 48 <= byte <= 57:
            rolling = ((rolling << np.uint64(2)) + np.uint64(byte | 32) * np.uint64(0x9E3779B97F4A7C15)) & (
                np.uint64((1 << 2 * SHINGLE) - 1)
            )
            seen += 1
            if seen >= SHINGLE:
                mixed = (rolling ^ (rolling >> np.uint64(23))) * np.uint64(0xD6E8FEB86659FD93)
                bucket = (mixed >> np.uint64(32)) % np.uint64(SKETCH)
                sketch[bucket] = max(sketch[bucket], mixed * np.uint64(0x9E3779B97F4A7C15))


def _overlapping(sketches: Array) -> Ints:
    partners = np.full((len(sketches), PARTNERS), -1, dtype=np.int32)
    filled = np.count_nonzero(sketches, axis=1)
    for column in sketches.T:
        order = np.argsort(column, kind="stable")
        _pair_up(sketches, filled, order, column[order], partners)
    later = np.nonzero(partners >= 0)[0]
    earlier = partners[partners >= 0]
    return np.stack([earlier, later], axis=1)[np.lexsort((later, earlier))]


@kernel()
def _pair_up(sketches: Array, filled: Ints, order: Ints, values: Array, partners: Ints) -> None:
    """`order` sorts the texts by one bucket's `values`. Adds to the earlier texts that each overlaps."""
    for place in range(len(order)):
        text = order[place]
        for before in range(place - 1, max(place - REACH, -1), -1):
            if values[place] == 0 or values[before] != values[place] or partners[text, -1] >= 0:
                break
            other, shared, free = order[before], 0, 0
            for bucket in range(SKETCH):
                shared += sketches[text, bucket] == sketches[other, bucket] != 0
            if shared >= max(SHARED * min(filled[text], filled[other]), 3):
                while partners[text, free] not in (-1, other):
                    free += 1
                partners[text, free] = other
