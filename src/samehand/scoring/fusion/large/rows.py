"""Sparse rows of features, for texts and for pooled groups, and the kernels that multiply them."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from samehand.core.arrays import Array, Floats, Ints
from samehand.runtime.jit import kernel

# An entry is `feature << COUNT_BITS | count`, in 32 bits. A higher count is spread over several entries.
COUNT_BITS = 6
MOST_COUNT = (1 << COUNT_BITS) - 1
FILTER = (1 << 17) - 1


class Rows(NamedTuple):
    """View v of row r is `entries[starts[r * views + v] : starts[r * views + v + 1]]`."""

    starts: Ints
    entries: Array


@kernel(inline="always")
def span(start: Any, stop: Any) -> Any:
    """A range of unsigned numbers. Indexing by them skips the check for negatives, and needs no slice."""
    return range(np.uint64(start), np.uint64(stop))


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Ask the processor to start loading `array[index]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read, to keep, as data

    return types.void(array, index), generate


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
    end = np.uint64(0)
    for group in range(len(bounds) - 1):
        for view in range(views):
            start = end
            for member in members[bounds[group] : bounds[group + 1]]:
                own = span(starts[member * views + view], starts[member * views + view + 1])
                if bounds[group + 1] - bounds[group] == 1:
                    for at in own:
                        sums[end] = entries[at]
                        end += np.uint64(1)
                    continue
                for at in own:  # with no branch, since none could be predicted
                    feature = np.uint32(entries[at] >> COUNT_BITS)
                    sums[end] = feature << COUNT_BITS
                    place = min(start + latest[feature], end)
                    known = (sums[place] >> COUNT_BITS == feature) & (sums[place] & MOST_COUNT != MOST_COUNT)
                    place = place if known else end
                    sums[place] += 1
                    latest[feature] = place - start
                    end += np.uint64(place == end)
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
            own = span(starts[row * views + view], starts[row * views + view + 1])
            for place in own:
                feature = np.uint32(entries[place] >> COUNT_BITS)
                values[feature] += weights[view, levels[feature]] * np.float32(entries[place] & MOST_COUNT)
                maybe[np.uint32(feature & FILTER)] = 1
            for pair in range(start, stop):
                ahead = other_starts[second[min(pair + 2, stop - 1)] * views + view]
                for line in range(4):
                    prefetch(other_entries, ahead + 16 * line)
                at, total = second[pair] * views + view, np.float32(0)
                for place in span(other_starts[at], other_starts[at + 1]):
                    feature = np.uint32(other_entries[place] >> COUNT_BITS)
                    feature = np.uint32(feature * maybe[np.uint32(feature & FILTER)])
                    total += values[feature] * np.float32(other_entries[place] & MOST_COUNT)
                result[pair, view] = total
            for place in own:
                feature = np.uint32(entries[place] >> COUNT_BITS)
                values[feature] = maybe[np.uint32(feature & FILTER)] = 0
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
