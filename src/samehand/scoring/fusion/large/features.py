"""Texts as sets of hashed n-grams, in those of the views that earn their time in a large collection."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.features.measures import measure
from samehand.features.sampling import sample_text
from samehand.features.tokens import tokenise
from samehand.features.views import VIEWS, View
from samehand.runtime.jit import kernel
from samehand.runtime.run import Run, derive_seed
from samehand.scoring.fusion.large.rows import COUNT_BITS, Rows

GAP = "  "
SHARD = 500_000  # characters
LEVELS_PER_DOUBLING = 8  # a feature's level is the logarithm of the number of texts that have it
SPREADS = 2 ** (np.arange(256) / LEVELS_PER_DOUBLING)


class Use(NamedTuple):
    rarity: float  # the power of the inverse document frequency in a product
    commonest: float  # features in a larger share of the texts are dropped
    search: float  # the view's weight in the search for candidates


# None of these depends on the other texts of a shard, so a text can be read again alone.
USES = {
    "short words": Use(1, 1, 0.5),
    "clause openings": Use(1.5, 1, 0.7),
    "punctuation": Use(1.5, 1, 1.2),
    "rhythm": Use(0.5, 1, 0.35),
    "vocabulary": Use(2, 0.2, 1.1),
    "word pairs": Use(1.5, 1, 1),
    "word stems": Use(2, 0.2, 0.5),
    "names": Use(1, 1, 1),
    "character triples": Use(2, 0.1, 0.7),
}
STAND_IN = "character triples"  # costly, and adds little where the views of content are used


class Features(NamedTuple):
    rows: Rows  # until `select` has numbered them, the entries are slots of a table of hashes
    lengths: Ints
    measures: Floats


def chosen_views(topic: bool) -> list[View]:
    used = (view for view in VIEWS if view.name in USES)
    return [view for view in used if (view.name != STAND_IN if topic else view.term.kind != "topic")]


def read_collection(texts: Sequence[str], limit: int, topic: bool, run: Run) -> tuple[Features, Array, Array]:
    """The features of at most `limit` characters of each text, their levels, and the level of each slot."""
    ends = np.cumsum([min(len(text), limit) for text in texts])
    bits = int(np.clip(np.log2(ends[-1]) - 1, 20, 32 - COUNT_BITS))
    cuts = [0, *(np.flatnonzero(np.diff(ends // SHARD)) + 1).tolist(), len(texts)]
    work = [(texts[start:stop], limit, bits, topic) for start, stop in pairwise(cuts)]
    shards = run.map(_read_shard, work, "Reading features")
    table = count_levels(shards, bits)
    return *select(shards, table, len(texts), topic), table


def _read_shard(work: tuple[Sequence[str], int, int, bool], run: Run) -> Features:
    return read(*work)


def read(texts: Sequence[str], limit: int, bits: int, topic: bool) -> Features:
    # Streams look a token or two past a text's ends. Spaces between the texts hide their neighbours.
    tokens = tokenise([GAP, *(part for text in texts for part in (sample_text(text, limit), GAP))])
    views = chosen_views(topic)
    streams = {stream: stream(tokens) for stream in {view.stream for view in views}}
    offsets = dict(zip(streams, np.cumsum([0, *(len(s.symbols) for s in streams.values())]), strict=False))
    starts, slots = _hash_grams(
        np.concatenate([stream.symbols for stream in streams.values()], dtype=np.uint32),
        np.stack([streams[view.stream].bounds[1:-1] + offsets[view.stream] for view in views]),
        np.array([view.order for view in views]),
        np.array([derive_seed(view.name) for view in views], dtype=np.uint64),
        bits,
    )
    return Features(
        Rows(starts, slots.copy()), np.diff(tokens.bounds)[1::2], measure(tokens)[0, 1::2].astype(np.float32)
    )


@kernel()
def _hash_grams(symbols: Array, bounds: Ints, orders: Ints, seeds: Array, bits: int) -> tuple[Ints, Array]:
    """The distinct n-grams of each text in each view, as numbers of so many bits.

    For each view, `bounds` has the start and the end of each text.
    """
    views, texts = bounds.shape[0], bounds.shape[1] // 2
    starts = np.zeros(texts * views + 1, np.int64)
    slots = np.empty((bounds[:, -1] - bounds[:, 0]).sum() + 1, np.uint32)
    latest = np.full(1 << 16, -1, np.int32)  # for the low bits of a slot, its latest entry
    earlier = np.empty(len(slots), np.int32)  # the entry before that one, with the same low bits
    end = 0
    for text in range(texts):
        for view in range(views):
            start, order = end, orders[view]
            own = symbols[bounds[view, 2 * text] : bounds[view, 2 * text + 1]]
            for place in range(len(own) - order + 1):
                value = seeds[view]
                for step in range(order):
                    value = (value + np.uint64(own[np.uint64(place + step)])) * np.uint64(0x9E3779B97F4A7C15)
                value = (value ^ (value >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
                slot = np.uint32(value >> np.uint64(64 - bits))
                seen = latest[slot & 0xFFFF]
                while seen >= start and slots[seen] != slot:
                    seen = earlier[seen]
                if seen < start:
                    slots[end], earlier[end], latest[slot & 0xFFFF] = slot, latest[slot & 0xFFFF], end
                    end += 1
            starts[text * views + view + 1] = end
    return starts, slots[:end]


def count_levels(shards: Sequence[Features], bits: int) -> Array:
    """Each slot's level. It is 0 where no two texts share the slot."""
    spreads = np.zeros(1 << bits, np.uint16)
    overflows = np.zeros(1 << bits, np.uint8)
    for shard in shards:
        _count(shard.rows.entries, spreads, overflows)
    return _levels(spreads, overflows)


@kernel()
def _count(slots: Array, spreads: Array, overflows: Array) -> None:
    for slot in slots:
        spreads[slot] += 1
        if spreads[slot] == 0:
            overflows[slot] += 1


@kernel()
def _levels(spreads: Array, overflows: Array) -> Array:
    levels = np.zeros(len(spreads), np.uint8)
    for slot in range(len(spreads)):
        spread = spreads[slot] + (np.int64(overflows[slot]) << 16)
        if spread > 1:
            levels[slot] = round(LEVELS_PER_DOUBLING * np.log2(spread))
    return levels


def select(shards: list[Features], table: Array, size: int, topic: bool) -> tuple[Features, Array]:
    """Join the shards, using them up, and keep the features worth comparing among `size` texts.

    Also gives each feature's level. They are numbered from 1, the commonest first, to suit the cache.
    """
    used = np.flatnonzero(table)
    used = used[np.argsort(~table[used], kind="stable")]
    numbers = np.zeros(len(table), np.uint32)
    numbers[used] = np.arange(1, len(used) + 1)
    levels = np.r_[np.uint8(0), table[used]]
    too_common = [max(USES[view.name].commonest * size, 20) < SPREADS for view in chosen_views(topic)]
    by_level = np.bincount(levels, minlength=len(SPREADS))
    firsts = np.array([1 + by_level[common].sum() for common in too_common])

    lengths = np.concatenate([shard.lengths for shard in shards])
    measures = np.concatenate([shard.measures for shard in shards])
    entries = np.empty(sum(len(shard.rows.entries) for shard in shards) + 1, np.uint32)
    starts: list[Ints] = [np.zeros(1, np.int64)]
    while shards:
        starts.append(_select(*shards.pop(0).rows, numbers, firsts, entries, starts[-1][-1]))
    return Features(Rows(np.concatenate(starts), entries[: starts[-1][-1]]), lengths, measures), levels


@kernel()
def _select(starts: Ints, slots: Array, numbers: Array, firsts: Ints, entries: Array, end: int) -> Ints:
    ends, found = np.empty(len(starts) - 1, np.int64), np.empty(len(slots), np.uint32)
    for place in range(len(slots)):
        found[place] = numbers[slots[place]]
    for at in range(len(ends)):
        first = firsts[at % len(firsts)]
        for feature in found[starts[at] : starts[at + 1]]:
            entries[end] = feature << COUNT_BITS | 1
            end += feature >= first
        ends[at] = end
    return ends
