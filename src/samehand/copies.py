"""Exact and near duplicates, found in time linear in the texts."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from samehand.arrays import Array, Ints
from samehand.jit import kernel

SHINGLE = 24  # bytes: about five words
SKETCH = 24  # shingles kept for each text
SHARED = 0.4  # of the smaller sketch
REACH = 30  # of the texts that share one shingle, each is paired with this many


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
    count = len(sketches)
    keys = [np.empty(0, dtype=int)]
    for column in sketches.T:
        order = np.argsort(column, kind="stable")
        values = column[order]
        for step in range(1, REACH):
            same = (values[step:] == values[:-step]) & (values[step:] > 0)
            if not same.any():
                break
            keys.append(order[:-step][same] * count + order[step:][same])
    pairs, shared = np.unique(np.concatenate(keys), return_counts=True)
    ends = np.stack(np.divmod(pairs, max(count, 1)), axis=1)
    filled = np.count_nonzero(sketches, axis=1)
    return ends[shared >= np.maximum(SHARED * filled[ends].min(axis=1), 3)]
