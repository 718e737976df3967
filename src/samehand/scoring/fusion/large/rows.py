"""Sparse rows of features, for texts and for pooled groups, and the kernels that multiply them."""

from typing import NamedTuple

import numpy as np

from samehand.arrays import Array, Floats, Ints
from samehand.jit import kernel

# An entry is `feature << COUNT_BITS | count`, in 32 bits. A higher count is spread over several entries.
COUNT_BITS = 6
MOST_COUNT = (1 << COUNT_BITS) - 1
FILTER = (1 << 17) - 1


class Rows(NamedTuple):
    """View v of row r is `entries[starts[r * views + v] : starts[r * views + v + 1]]`."""

    starts: Ints
    entries: Array


def pool(texts: Rows, labels: Ints, features: int) -> Rows:
    """The sum of each group's rows."""
    bounds = np.r_[0, np.cumsum(np.bincount(labels))]
    views, sums = (len(texts.starts) - 1) // len(labels), np.empty_like(texts.entries)
    starts = _pool(*texts, views, np.argsort(labels, kind="stable"), bounds, features, sums)
    return Rows(starts, sums[: starts[-1]])


@kernel()
def _pool(
    starts: Ints, entries: Array, views: int, members: Ints, bounds: Ints, features: int, sums: Array
) -> Ints:
    sum_starts = np.zeros((len(bounds) - 1) * views + 1, np.int64)
    latest = np.zeros(features, np.uint32)  # where a feature's entry stands in the current stretch
    end = 0
    for group in range(len(bounds) - 1):
        for view in range(views):
            start = end
            for member in members[bounds[group] : bounds[group + 1]]:
                own = entries[starts[member * views + view] : starts[member * views + view + 1]]
                if bounds[group + 1] - bounds[group] == 1:
                    for entry in own:
                        sums[end] = entry
                        end += 1
                    continue
                for entry in own:
                    feature = entry >> COUNT_BITS
                    place = start + latest[feature]
                    if place < end and sums[place] >> COUNT_BITS == feature and ~sums[place] & MOST_COUNT:
                        sums[place] += 1
                    else:
                        sums[end], latest[feature] = entry, end - start
                        end += 1
            sum_starts[group * views + view + 1] = end
    return sum_starts


@kernel(fastmath=True)
def products(
    starts: Ints,
    entries: Array,
    other_starts: Ints,
    other_entries: Array,
    first: Ints,
    second: Ints,
    levels: Array,
    weights: Floats,
) -> Floats:
    """For pairs of rows, the sum in each view of both counts times `weights[view, levels[feature]]`.

    Quickest when `first` is sorted, and names the longer row of each pair.
    """
    views = len(weights)
    result = np.empty((len(first), views), np.float32)
    values = np.zeros(len(levels), np.float32)  # the first row, written out. Feature 0 never occurs.
    maybe = np.zeros(FILTER + 1, np.uint8)  # fits in the cache, and spares most look-ups in `values`
    start = 0
    while start < len(first):
        row, stop = first[start], start + 1
        while stop < len(first) and first[stop] == row:
            stop += 1
        for view in range(views):
            own = entries[starts[row * views + view] : starts[row * views + view + 1]]
            for entry in own:
                feature = entry >> COUNT_BITS
                values[feature] += weights[view, levels[feature]] * np.float32(entry & MOST_COUNT)
                maybe[feature & FILTER] = 1
            for pair in range(start, stop):
                at, total = second[pair] * views + view, np.float32(0)
                for entry in other_entries[other_starts[at] : other_starts[at + 1]]:
                    feature = np.uint32(entry >> COUNT_BITS)
                    feature = np.uint32(feature * maybe[np.uint32(feature & FILTER)])
                    total += values[feature] * np.float32(entry & MOST_COUNT)
                result[pair, view] = total
            for entry in own:
                values[entry >> COUNT_BITS] = maybe[(entry >> COUNT_BITS) & FILTER] = 0
        start = stop
    return result


@kernel(fastmath=True)
def totals(starts: Ints, entries: Array, levels: Array, weights: Floats) -> Floats:
    """For each text and view, the sum of `weights[view, levels[feature]]`."""
    views = len(weights)
    result = np.empty(len(starts) - 1, np.float32)
    for at in range(len(starts) - 1):
        by_level, total = weights[at % views], np.float32(0)
        for entry in entries[starts[at] : starts[at + 1]]:
            total += by_level[levels[entry >> COUNT_BITS]]
        result[at] = total
    return result.reshape(-1, views)
