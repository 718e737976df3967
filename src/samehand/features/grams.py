"""N-grams to counts, and counts to vectors."""

from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.runtime.jit import kernel

ROOM = 1.3  # slots of the hash table for each symbol, at least, so that it never fills


class Counts(NamedTuple):
    """A sparse table with a row for each text: row t is the entries `rows[t]:rows[t + 1]`."""

    rows: Ints
    features: Ints
    uses: Ints
    spread: Ints  # for each feature, the number of texts that have it


def number_grams(symbols: Array, bounds: Ints, order: int) -> tuple[Ints, int]:
    """Number the distinct n-grams from 0. Gives the number at each position, and how many there are.

    An n-gram that would run past the end of its text is -1.
    """
    numbers, bits = np.full(len(symbols), -1, np.int32), max(4, int(ROOM * len(symbols)).bit_length())
    table = np.zeros((1 << bits, 2), np.uint32)  # a fingerprint, and the number plus one
    return numbers, _number(symbols, bounds, order, bits, table, numbers)


@kernel()
def _number(symbols: Array, bounds: Ints, order: int, bits: int, table: Array, numbers: Ints) -> int:
    count = 0
    for text in range(len(bounds) - 1):
        for place in range(bounds[text], bounds[text + 1] - order + 1):
            value = np.uint64(1)
            for step in range(order):
                value = (value + np.uint64(symbols[place + step])) * np.uint64(0x9E3779B97F4A7C15)
            value = (value ^ (value >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
            slot, fingerprint = np.int64(value >> np.uint64(64 - bits)), np.uint32(value)
            while table[slot, 1] != 0 and table[slot, 0] != fingerprint:
                slot = (slot + 1) & ((1 << bits) - 1)
            if table[slot, 1] == 0:
                count += 1
                table[slot, 0], table[slot, 1] = fingerprint, count
            numbers[place] = table[slot, 1] - 1
    return count


def tally(numbers: Ints, count: int, bounds: Ints) -> Counts:
    """From what `number_grams` gives."""
    firsts = np.arange(len(bounds), dtype=np.int64) * count
    keys = np.sort((np.repeat(firsts[:-1], np.diff(bounds)) + numbers)[numbers >= 0])
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    rows = np.searchsorted(keys[starts], firsts)
    features = (keys[starts] - np.repeat(firsts[:-1], np.diff(rows))).astype(np.int32)
    spread = np.bincount(features, minlength=count).astype(np.int32)
    return Counts(rows, features, np.diff(starts, append=len(keys)).astype(np.int32), spread)


def count_grams(symbols: Array, bounds: Ints, order: int) -> Counts:
    return tally(*number_grams(symbols, bounds, order), bounds)


def rarity_weights(counts: Counts, power: float) -> Floats:
    """Each feature's inverse document frequency, to a power."""
    texts = len(counts.rows) - 1
    by_spread = np.log((texts + 1) / (np.arange(texts + 1) + 0.5) + 1) ** power
    return by_spread.astype(np.float32).take(counts.spread)


def unit_rows(counts: Counts, weights: Floats) -> Floats:
    """Each entry's value in its text's vector of length 1."""
    values = weights.take(counts.features) * np.log1p(counts.uses, dtype=np.float32)
    sizes = np.diff(counts.rows)
    squares = np.bincount(np.repeat(np.arange(len(sizes)), sizes), values * values, len(sizes))
    return values * np.repeat((squares + 1e-20) ** -0.5, sizes).astype(np.float32)
