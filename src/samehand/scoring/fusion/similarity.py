"""How alike any two texts are in one view, at a cost that does not grow with the collection."""

from math import comb
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.features.views import FREQUENT_WORDS, View
from samehand.runtime.jit import kernel
from samehand.scoring.fusion.counting import CODE_BITS, CODE_MASK, COUNTS, Rows, number_features

DELTA_WORDS = 1000  # where cosine Delta levels off (Evert et al. 2017)


def _halving(count: float) -> tuple[float, float, float]:
    """If a count is dealt out to two halves by chance: the mean damped count, its square, both's product."""
    if count > 28:
        return np.log1p(count / 2), np.log1p(count / 2) ** 2, np.log1p(count / 2) ** 2
    damped = np.log1p(np.arange(int(count) + 1))
    chances = np.array([comb(int(count), k) for k in range(len(damped))]) / 2**count
    return chances @ damped, chances @ damped**2, chances @ (damped * damped[::-1])


_HALF, _HALF_SQUARE, _HALVES = np.array([_halving(count) for count in COUNTS], np.float32).T.copy()
_LOG, _ROOT, _PRESENT = np.array([np.log1p(COUNTS), np.sqrt(COUNTS), COUNTS > 0], np.float32)


class Vectors(NamedTuple):
    """A view of a collection. Features that only one text has count in the norms, and are then dropped."""

    rows: Rows
    damped: Floats  # by code
    spread: Ints  # for each feature, the number of texts that have it
    weights: Floats  # for each feature, its squared weights: in the cosine, and in the overlap
    norms: Floats  # for each text, like the next four
    along: Floats  # its product with the collection's mean, less half the mean's square
    half_norms: Floats
    expected: Floats  # two texts' product is their overlap by chance
    shuffled: Floats  # the cosine of its two halves, had its words been dealt out at random

    def compare(self, first: Ints, second: Ints) -> Floats:
        """Shape (3, pairs). Quickest when `first` is sorted.

        The cosine around the collection's mean; the rare features shared beyond chance, in standard
        errors; and the plain cosine of half of each text, which means the same in any collection.
        """
        sums, scratch = np.empty((3, len(first)), np.float32), np.zeros(len(self.spread), np.uint8)
        _products(*self.rows, first, second, self.damped, _HALF, self.weights, scratch, sums)
        along_first, along_second = self.along[first], self.along[second]
        centred = sums[0] / (self.norms[first] * self.norms[second]) - along_first - along_second
        sums[0] = centred / np.sqrt((1.001 - 2 * along_first) * (1.001 - 2 * along_second))
        sums[1] = np.sqrt(sums[1] + 1) - np.sqrt(self.expected[first] * self.expected[second] + 1)
        sums[2] /= self.half_norms[first] * self.half_norms[second]
        return sums


def weigh_view(view: View, rows: Rows) -> Vectors:
    """Uses `rows` up."""
    size, features = len(rows.starts) - 1, number_features(rows)
    everywhere = np.ones(features, np.float32)

    def by_text(values: Floats, factors: Array = everywhere) -> Floats:
        return _row_sums(*rows, values, factors.astype(np.float32, copy=False), np.zeros(size, np.float32))

    def by_feature(values: Floats, factors: Floats) -> Floats:
        return _column_sums(*rows, values, factors.astype(np.float32), np.zeros(features, np.float32))

    spread = by_feature(_PRESENT, np.ones(size)).astype(np.int32)
    rarities = np.log((size + 1) / (np.arange(size + 1, dtype=np.float32) + 0.5) + 1)
    if view is FREQUENT_WORDS:
        shares = 1 / (by_text(_ROOT**2) + 1) / size
        damped, rates = _ROOT, by_feature(_ROOT**2, shares)
        weights = _delta_weights(rates, by_feature(_ROOT, np.sqrt(shares / size)), spread, shares.sum())
    else:
        damped, weights = _LOG, (rarities ** (2 * view.rarity))[spread]
    norms = np.sqrt(by_text(damped**2, weights) + 1e-9)
    mean = by_feature(damped, 1 / norms / size)
    along = by_text(damped, mean * weights) / norms - (mean * mean) @ weights / 2

    kept = (spread > 1) & (weights > 0)
    counted = kept if view is FREQUENT_WORDS else everywhere
    half_squares, distinct = by_text(_HALF_SQUARE, counted) + 1e-9, np.diff(rows.starts) + 3.0
    shuffled = by_text(_HALVES, counted) / half_squares
    spread = spread[kept]
    rarity = rarities[spread] ** 2
    rarity /= 0.4 * (rarity @ rarity) / (rarity.sum() + 1e-9) + 1e-6  # so that a sum's variance is its mean
    by_chance = rarity @ (spread * (spread - 1.0)) / (distinct.sum() ** 2 - distinct @ distinct)
    _renumber(*rows, np.where(kept, np.cumsum(kept, dtype=np.int32) - 1, -1))
    rows.entries.resize(rows.starts[-1], refcheck=False)
    return Vectors(
        rows,
        damped,
        spread,
        np.column_stack([weights[kept], rarity]).astype(np.float32),
        norms,
        np.minimum(along, 0.5),
        np.sqrt(half_squares),
        (distinct * np.sqrt(by_chance)).astype(np.float32),
        shuffled,
    )


def _delta_weights(rates: Floats, roots: Floats, spread: Ints, noise: float) -> Floats:
    """One over the variance of each frequent word's root rate, which sampling `noise` keeps from 0."""
    weights = np.zeros(len(rates), np.float32)
    frequent = np.argsort(-rates * (spread > 1), kind="stable")[:DELTA_WORDS]
    weights[frequent] = noise / (rates[frequent] - roots[frequent] ** 2 + noise / 8)
    return weights


@kernel(fastmath=True)
def _row_sums(starts: Ints, entries: Array, values: Floats, factors: Floats, sums: Floats) -> Floats:
    for text in range(len(sums)):
        total = np.float32(0)
        for place in range(np.uint64(starts[text]), np.uint64(starts[text + 1])):
            total += values[np.uint8(entries[place])] * factors[np.uint32(entries[place] >> CODE_BITS)]
        sums[text] = total
    return sums


@kernel()
def _column_sums(starts: Ints, entries: Array, values: Floats, factors: Floats, sums: Floats) -> Floats:
    for text in range(len(factors)):
        for place in range(np.uint64(starts[text]), np.uint64(starts[text + 1])):
            sums[np.uint32(entries[place] >> CODE_BITS)] += values[np.uint8(entries[place])] * factors[text]
    return sums


@kernel()
def _renumber(starts: Ints, entries: Array, numbers: Ints) -> None:
    """In place. Features numbered -1 go."""
    start = end = 0
    for text in range(1, len(starts)):
        for place in range(start, starts[text]):
            number = numbers[entries[place] >> CODE_BITS]
            entries[end] = number << CODE_BITS | entries[place] & CODE_MASK
            end += number >= 0
        start, starts[text] = starts[text], end


@kernel(fastmath=True)
def _products(
    starts: Ints,
    entries: Array,
    first: Ints,
    second: Ints,
    damped: Floats,
    half: Floats,
    weights: Floats,
    codes: Array,
    sums: Floats,
) -> None:
    shared = np.empty(len(codes) + 1, np.uint32)
    for pair in range(len(first)):
        a, b = first[pair], second[pair]
        own = range(np.uint64(starts[a]), np.uint64(starts[a + 1]))
        if pair == 0 or first[pair - 1] != a:
            for place in own:
                codes[np.uint32(entries[place] >> CODE_BITS)] = entries[place]
        count = np.uint64(0)
        for place in range(np.uint64(starts[b]), np.uint64(starts[b + 1])):  # no branch could be predicted
            shared[count] = entries[place]
            count += np.uint64(codes[np.uint32(entries[place] >> CODE_BITS)] != 0)
        cosine = overlap = halves = np.float32(0)
        for place in range(count):
            feature = np.uint32(shared[place] >> CODE_BITS)
            here, there = codes[feature], np.uint8(shared[place])
            cosine += weights[feature, 0] * damped[here] * damped[there]
            overlap += weights[feature, 1]
            halves += half[here] * half[there]
        sums[0, pair], sums[1, pair], sums[2, pair] = cosine, overlap, halves
        if pair == len(first) - 1 or first[pair + 1] != a:
            for place in range(np.uint64(starts[a]), np.uint64(starts[a + 1])):
                codes[np.uint32(entries[place] >> CODE_BITS)] = 0
