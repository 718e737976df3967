"""Candidates: for each text or group, those that share the most of its rarer features."""

from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.runtime.jit import kernel
from samehand.runtime.run import Run
from samehand.scoring.fusion.large.features import LEVELS_PER_DOUBLING, SPREADS
from samehand.scoring.fusion.large.rows import COUNT_BITS, MOST_COUNT, Rows, prefetch, span
from samehand.scoring.fusion.large.space import Space, Units

# This bound and each query's budget are absolute, not shares of the collection: that keeps the cost linear.
MOST_SPREAD = 1000  # features in more texts than this have no posting list
BLOCK = 2048  # queries
BANDS = 512  # a level, less its discount

# A feature that a group uses again and again is worth a longer list.
_DISCOUNTS = np.round(2 * LEVELS_PER_DOUBLING * np.log2(np.arange(MOST_COUNT + 1).clip(1))).astype(np.int64)


class Index(NamedTuple):
    starts: Ints  # of each feature's postings
    postings: Array  # `unit << COUNT_BITS | count`
    scales: Floats  # for each unit


def nearest(
    space: Space, queries: Units, targets: Units, count: int, budget: int, run: Run
) -> tuple[Ints, Ints]:
    """Pairs of a query and one of its best `count` targets, which may be itself or its own group.

    `budget` postings are read for a single text, and more for a group.
    """
    too_common = np.searchsorted(SPREADS, min(MOST_SPREAD, space.size / 4 + 9))
    first = 1 + int(np.count_nonzero(space.levels >= too_common))
    starts = _list_starts(targets.rows.entries, first, len(space.levels))
    postings = np.empty(starts[-1], np.uint32)
    _fill_lists(*targets.rows, len(space.weights), first, starts, postings)
    # Rare features make up most of a square, whichever the view.
    squares = (targets.squares / space.scales.floors)[:, :-1].mean(axis=1)
    shared = (Index(starts, postings, (squares + 2) ** -0.5), space.levels, space.search_weights)

    views, work = len(space.weights), []
    for start in range(0, len(queries.sizes), BLOCK):
        bounds = queries.rows.starts[start * views : (start + BLOCK) * views + 1]
        rows = Rows(bounds - bounds[0], queries.rows.entries[bounds[0] : bounds[-1]])
        work.append(
            (shared, rows, budget * queries.sizes[start : start + BLOCK].clip(max=100) ** 0.75, count)
        )
    found = np.concatenate(run.map(_search_block, work, "Finding candidates"))
    return np.nonzero(found >= 0)[0], found[found >= 0].astype(np.int64)


def _search_block(work: tuple, run: Run) -> Ints:
    ((starts, postings, scales), levels, weights), rows, budgets, count = work
    longest, room = np.diff(rows.starts[:: len(weights)]).max(), int(budgets.max())
    return _search(
        rows.starts,
        rows.entries,
        starts,
        postings,
        scales,
        levels,
        weights,
        _DISCOUNTS,
        budgets,
        longest,
        room,
        count,
    )


@kernel()
def _list_starts(entries: Array, first: int, features: int) -> Ints:
    """Shifted by one place, so that filling the lists moves each to where it belongs."""
    counts = np.zeros(features, np.uint32)
    for entry in entries:
        counts[entry >> COUNT_BITS] += 1
    counts[:first] = 0
    starts = np.zeros(features + 2, np.int64)
    starts[2:] = np.cumsum(counts)
    return starts


@kernel()
def _fill_lists(
    row_starts: Ints, entries: Array, views: int, first: int, starts: Ints, postings: Array
) -> None:
    for unit in range((len(row_starts) - 1) // views):
        for entry in entries[row_starts[unit * views] : row_starts[(unit + 1) * views]]:
            feature = entry >> COUNT_BITS
            if feature >= first:
                postings[starts[feature + 1]] = unit << COUNT_BITS | entry & MOST_COUNT
                starts[feature + 1] += 1


@kernel(fastmath=True)
def _search(
    row_starts: Ints,
    entries: Array,
    starts: Ints,
    postings: Array,
    scales: Floats,
    levels: Array,
    weights: Floats,
    discounts: Ints,
    budgets: Floats,
    longest: int,
    room: int,
    count: int,
) -> Ints:
    views = len(weights)
    found = np.full((len(budgets), count), -1, np.int32)
    sums, best = np.zeros(len(scales), np.float32), np.empty(count, np.float32)
    lists, factors = np.empty((3, longest), np.int64), np.empty(longest, np.float32)
    costs = np.zeros(BANDS, np.int64)
    units, values = np.empty(room, np.uint32), np.empty(room, np.float32)
    for query in range(len(budgets)):
        costs[:], length = 0, 0
        for view in range(views):
            for place in span(row_starts[query * views + view], row_starts[query * views + view + 1]):
                feature, times = np.uint32(entries[place] >> COUNT_BITS), entries[place] & MOST_COUNT
                band = BANDS // 2 + levels[feature] - discounts[times]
                start, stop = starts[feature], starts[feature + np.uint32(1)]
                lists[0, length], lists[1, length], lists[2, length] = start, stop, band
                factors[length] = weights[view, levels[feature]] * np.float32(times)
                costs[band] += stop - start
                length += 1

        # Take the lists from the rarest feature on, as far as the budget goes.
        last, spent = 0, 0
        while last < BANDS - 1 and spent + costs[last] < budgets[query]:
            spent += costs[last]
            last += 1
        taken = 0
        for at in range(length):
            start, stop, band = lists[0, at], lists[1, at], lists[2, at]
            lists[0, taken], lists[1, taken], factors[taken] = start, stop, factors[at]
            fits = (band == last) & (spent + stop - start < budgets[query])
            spent += fits * (stop - start)
            taken += ((band < last) | fits) & (stop > start)

        # Copying first leaves the two loops over the sums long and free of branches.
        end = np.uint64(0)
        for at in range(taken):
            prefetch(postings, lists[0, min(at + 8, taken - 1)])
            start, size, factor = np.uint64(lists[0, at]), np.uint64(lists[1, at] - lists[0, at]), factors[at]
            for step in span(0, size):
                units[end + step] = postings[start + step] >> COUNT_BITS
                values[end + step] = factor * np.float32(np.int32(postings[start + step] & MOST_COUNT))
            end += size
        for place in span(0, end):
            sums[units[place]] += values[place]
        best[:], least = 0, np.float32(0)
        for place in span(0, end):
            unit = units[place]
            value, sums[unit] = sums[unit] * scales[unit], 0
            if value > least:
                rank = count - 1
                while rank > 0 and value > best[rank - 1]:
                    best[rank], found[query, rank] = best[rank - 1], found[query, rank - 1]
                    rank -= 1
                best[rank], found[query, rank] = value, unit
                least = best[count - 1]
    return found
