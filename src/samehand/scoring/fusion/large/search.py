"""Candidates: for each text or group, those that share the most of its rarer features."""

from typing import NamedTuple

import numpy as np

from samehand.arrays import Array, Floats, Ints
from samehand.jit import kernel
from samehand.runtime import Run
from samehand.scoring.fusion.large.features import LEVELS_PER_DOUBLING, SPREADS
from samehand.scoring.fusion.large.rows import COUNT_BITS, MOST_COUNT, Rows
from samehand.scoring.fusion.large.space import Space, Units

# These two bounds are absolute, not shares of the collection, which is what keeps the cost linear.
MOST_SPREAD = 1000  # features in more texts than this have no posting list
POSTINGS = 8000  # read for each text of a query
BLOCK = 2048  # queries

# A feature that a group uses again and again is worth a longer list.
_DISCOUNTS = np.round(2 * LEVELS_PER_DOUBLING * np.log2(np.arange(MOST_COUNT + 1).clip(1))).astype(np.int64)


class Index(NamedTuple):
    starts: Ints  # of each feature's postings
    postings: Array  # `unit << COUNT_BITS | count`
    scales: Floats  # for each unit


def nearest(space: Space, queries: Units, targets: Units, count: int, run: Run) -> tuple[Ints, Ints]:
    """Pairs of a query and one of its best `count` targets, which may be itself or its own group."""
    first = 1 + np.count_nonzero(
        space.levels >= np.searchsorted(SPREADS, min(MOST_SPREAD, space.size / 4 + 9))
    )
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
        work.append((shared, rows, POSTINGS * queries.sizes[start : start + BLOCK] ** 0.75, count))
    found = np.concatenate(run.map(_search_block, work, "Finding candidates"))
    return np.nonzero(found >= 0)[0], found[found >= 0].astype(np.int64)


def _search_block(work: tuple, run: Run) -> Ints:
    (index, levels, weights), rows, budgets, count = work
    return _search(*rows, *index, levels, weights, _DISCOUNTS, budgets, count)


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
    count: int,
) -> Ints:
    views = len(weights)
    found = np.full((len(budgets), count), -1, np.int32)
    sums, touched = np.zeros(len(scales), np.float32), np.empty(len(scales) + 1, np.uint32)
    costs, best = np.zeros(512, np.int64), np.empty(count, np.float32)
    for query in range(len(budgets)):
        # Read the lists from the rarest feature on, as far as the budget goes.
        costs[:] = 0
        for entry in entries[row_starts[query * views] : row_starts[(query + 1) * views]]:
            feature = entry >> COUNT_BITS
            band = 256 + levels[feature] - discounts[entry & MOST_COUNT]
            costs[band] += starts[feature + 1] - starts[feature]
        last, spent = 0, 0
        while last < 511 and spent < budgets[query]:
            last += 1
            spent += costs[last]

        reached = np.uint64(0)
        for view in range(views):
            for entry in entries[row_starts[query * views + view] : row_starts[query * views + view + 1]]:
                feature = entry >> COUNT_BITS
                if 256 + levels[feature] - discounts[entry & MOST_COUNT] <= last:
                    weight = weights[view, levels[feature]] * np.float32(entry & MOST_COUNT)
                    for posting in postings[starts[feature] : starts[feature + 1]]:
                        unit = np.uint32(posting >> COUNT_BITS)
                        touched[reached] = unit
                        reached += np.uint64(sums[unit] == 0)
                        sums[unit] += weight * np.float32(posting & MOST_COUNT)

        best[:] = 0
        for unit in touched[:reached]:
            value = sums[unit] * scales[unit]
            sums[unit] = 0
            if value > best[count - 1]:
                place = count - 1
                while place > 0 and value > best[place - 1]:
                    best[place], found[query, place] = best[place - 1], found[query, place - 1]
                    place -= 1
                best[place], found[query, place] = value, unit
    return found
