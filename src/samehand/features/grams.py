"""Kernels: n-grams to counts, and counts to the similarity of every pair of texts."""

from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.core.evidence import condense
from samehand.runtime.jit import kernel

# Sublinear term frequency, by table: a logarithm for each entry would dominate the run.
_DAMPED = np.log1p(np.arange(1 << 16)).astype(np.float32)


class Counts(NamedTuple):
    """A sparse table with a row for each text: row t is the entries `rows[t]:rows[t + 1]`."""

    rows: Ints
    features: Ints
    halves: Array  # shape (entries, 2): occurrences in the text's first and second half
    spread: Ints  # for each feature, the number of texts that have it


class Similarity(NamedTuple):
    cosines: Floats  # for each pair of texts, after taking away the collection's mean
    consistency: Floats  # the same between each text's own two halves
    surplus: Floats  # for each pair, the rare features that it shares beyond what its lengths would give
    chance: float  # the cosines' standard deviation if the features were independent

    @property
    def reliability(self) -> float:
        """How far beyond chance the texts resemble themselves: the most that this view can tell."""
        return float(np.arcsinh(self.consistency.mean() / (self.chance + 0.01)))


@kernel()
def number_grams(symbols: Array, bounds: Ints, order: int) -> tuple[Ints, int]:
    """Number the distinct n-grams from 0. Gives the number at each position, and how many there are.

    An n-gram that would run past the end of its text is -1.
    """
    numbers = np.full(len(symbols), -1, np.int32)
    bits = 4
    while 1 << bits < 1.3 * len(symbols):
        bits += 1
    table = np.zeros((1 << bits, 2), np.uint32)  # a fingerprint, and the number plus one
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
    return numbers, count


@kernel()
def _tally(numbers: Ints, count: int, bounds: Ints) -> tuple[Ints, Ints, Array, Ints]:
    rows = np.zeros(len(bounds), np.int64)
    features, halves = np.empty(len(numbers), np.int32), np.zeros((len(numbers), 2), np.int32)
    latest, spread = np.full(count, -1, np.int32), np.zeros(count, np.int32)
    entries = 0
    for text in range(len(bounds) - 1):
        middle = (bounds[text] + bounds[text + 1]) // 2
        for place in range(bounds[text], bounds[text + 1]):
            feature = numbers[place]
            if feature >= 0:
                if latest[feature] < rows[text]:
                    latest[feature], features[entries] = entries, feature
                    spread[feature] += 1
                    entries += 1
                halves[latest[feature], np.int64(place >= middle)] += 1
        rows[text + 1] = entries
    return rows, features[:entries], halves[:entries], spread


def count_grams(symbols: Array, bounds: Ints, order: int) -> Counts:
    return Counts(*_tally(*number_grams(symbols, bounds, order), bounds))


def rarity_weights(counts: Counts, power: float) -> Floats:
    """Each feature's inverse document frequency, to a power."""
    texts = len(counts.rows) - 1
    by_spread = np.log((texts + 1) / (np.arange(texts + 1) + 0.5) + 1) ** power
    return by_spread.astype(np.float32).take(counts.spread)


def unit_rows(counts: Counts, weights: Floats) -> Floats:
    """Each entry's value in its text's vector of length 1."""
    return _unit_rows(counts.rows, counts.features, counts.halves, weights, _DAMPED)[0]


def compare(counts: Counts, weights: Floats) -> Similarity:
    values, first, second = _unit_rows(counts.rows, counts.features, counts.halves, weights, _DAMPED)
    cosines = condense(centred_cosines(_products(counts, values)))
    consistency, chance = _consistency(counts.rows, counts.features, values, first, second, counts.spread)
    return Similarity(cosines, consistency, _surplus(counts), chance)


def _surplus(counts: Counts) -> Floats:
    """In units of chance, which mean the same in any collection. Square roots even out a count's noise."""
    rarity = rarity_weights(counts, 1) * (counts.spread > 1)
    shared = condense(_products(counts, rarity.take(counts.features)))
    distinct = np.diff(counts.rows).astype(np.float32) + 3
    expected = condense(np.outer(distinct, distinct))
    expected *= shared.sum() / expected.sum()
    unit = 0.4 * (rarity**4).sum() / (rarity @ rarity + 1e-9) + 1e-6
    surplus = np.sqrt(shared / unit + 1) - np.sqrt(expected / unit + 1)
    return 3 * np.tanh(surplus / 3)  # a copied passage is no surer a sign than this


def _products(counts: Counts, values: Floats) -> Floats:
    products, common = _rare_products(counts.rows, counts.features, values, counts.spread)
    return products + common @ common.T


def centred_cosines(products: Floats) -> Floats:
    """From vectors' inner products to their cosines around their mean."""
    means = products.mean(axis=0)
    centred = products - means - means[:, None] + means.mean()
    scale = 1 / np.sqrt(np.maximum(centred.diagonal(), 1e-4))
    return centred * scale * scale[:, None]


@kernel(fastmath=True)
def _unit_rows(rows: Ints, features: Ints, halves: Array, weights: Floats, damped: Floats) -> Floats:
    """The weighted vectors of the whole texts, their first halves and their second halves."""
    values = np.empty((3, len(features)), np.float32)
    most = len(damped) - 1
    for text in range(len(rows) - 1):
        for entry in range(rows[text], rows[text + 1]):
            weight, first, second = weights[features[entry]], halves[entry, 0], halves[entry, 1]
            values[0, entry] = weight * damped[min(first + second, most)]
            values[1, entry] = weight * damped[min(first, most)]
            values[2, entry] = weight * damped[min(second, most)]
        for part in range(3):
            row, square = values[part, rows[text] : rows[text + 1]], np.float32(1e-20)
            for entry in range(len(row)):
                square += row[entry] * row[entry]
            scale = np.float32(1 / np.sqrt(square))
            for entry in range(len(row)):
                row[entry] *= scale
    return values


@kernel()
def _rare_products(rows: Ints, features: Ints, values: Floats, spread: Ints) -> tuple[Floats, Floats]:
    """Inner products over the rarer features, by posting lists; and the common ones as a dense table."""
    texts = len(rows) - 1
    threshold = max(texts // 8, 3)
    place = np.empty(len(spread), np.int32)  # a common feature's column, or where a rare one's list starts
    columns = postings = 0
    for feature in range(len(spread)):
        if spread[feature] > threshold:
            place[feature] = columns
            columns += 1
        else:
            place[feature] = postings
            postings += spread[feature]
    common, products = np.zeros((texts, columns), np.float32), np.zeros((texts, texts), np.float32)
    owners, owned = np.empty(postings, np.int32), np.empty(postings, np.float32)
    end = place.copy()
    for text in range(texts):
        own = np.float32(0)
        for entry in range(rows[text], rows[text + 1]):
            feature, value = features[entry], values[entry]
            if spread[feature] > threshold:
                common[text, place[feature]] = value
                continue
            own += value * value
            for posting in range(place[feature], end[feature]):
                products[text, owners[posting]] += value * owned[posting]
            owners[end[feature]], owned[end[feature]] = text, value
            end[feature] += 1
        products[text, text] = own
        for other in range(text):
            products[other, text] = products[text, other]
    return products, common


@kernel(fastmath=True)
def _consistency(
    rows: Ints, features: Ints, values: Floats, first: Floats, second: Floats, spread: Ints
) -> tuple[Floats, float]:
    texts = len(rows) - 1
    sums = np.zeros((len(spread), 4), np.float32)
    for entry in range(len(features)):
        feature = features[entry]
        sums[feature, 0] += first[entry]
        sums[feature, 1] += second[entry]
        sums[feature, 2] += values[entry]
        sums[feature, 3] += values[entry] ** 2
    both = first_square = second_square = variance = variance_square = 0.0
    share = 1.0 / texts
    for feature in range(len(spread)):
        a, b = sums[feature, 0] * share, sums[feature, 1] * share
        both, first_square, second_square = both + a * b, first_square + a * a, second_square + b * b
        own = sums[feature, 3] * share - (sums[feature, 2] * share) ** 2
        variance += own
        variance_square += own * own * (spread[feature] > 1)
    consistency = np.empty(texts, np.float32)
    for text in range(texts):
        ab, aa, bb = both, first_square, second_square
        for entry in range(rows[text], rows[text + 1]):
            mean_a, mean_b = sums[features[entry], 0] * share, sums[features[entry], 1] * share
            ab += first[entry] * (second[entry] - mean_b) - second[entry] * mean_a
            aa += first[entry] * (first[entry] - 2 * mean_a)
            bb += second[entry] * (second[entry] - 2 * mean_b)
        consistency[text] = ab / np.sqrt(max(aa, 1e-4) * max(bb, 1e-4))
    return consistency, np.sqrt(variance_square) / max(variance, 1e-4)
