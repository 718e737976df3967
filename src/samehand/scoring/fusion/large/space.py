"""A collection's texts as vectors, and how alike two texts or pooled groups are in each view."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.runtime.run import Run
from samehand.scoring.fusion.large import features
from samehand.scoring.fusion.large.features import SPREADS, USES, Features
from samehand.scoring.fusion.large.rows import Rows, pool, products, totals

BLOCK = 50_000  # pairs
CHANCE_PAIRS = 20_000
CHANCES = 4  # beyond this many standard deviations, closeness grows like a logarithm
FLOOR = 0.1  # of a usual text's square, added to each, so that a feature or two make no perfect match


class Units(NamedTuple):
    """Texts or groups. The last of the views is the measures, which have no rows."""

    rows: Rows
    measures: Floats
    usual: Floats  # in each view, the part along the collection's mean, which is left out of all products
    squares: Floats
    sizes: Floats
    lengths: Floats


class Scales(NamedTuple):
    """What the whole collection says about how to compare any two of its texts."""

    centre: Floats  # of the measures
    spread: Floats
    mean_norms: Floats  # of the collection's mean, in each view
    floors: Floats
    chance: Floats  # the standard deviation of the cosines of random pairs


@dataclass(frozen=True, eq=False)
class Space:
    texts: Units
    levels: Array  # of each feature
    weights: Floats  # for each view and level
    search_weights: Floats
    scales: Scales

    @property
    def size(self) -> int:
        return len(self.texts.sizes)

    @cached_property
    def log_length(self) -> float:
        return float(np.log(self.texts.lengths).mean())

    def pooled(self, labels: Ints) -> Units:
        if (labels == np.arange(self.size)).all():
            return self.texts
        order = np.argsort(labels, kind="stable")
        starts = np.searchsorted(labels[order], np.arange(labels.max() + 1))
        _, measures, usual, _, sizes, lengths = self.texts
        measures, usual, sizes, lengths = (
            np.add.reduceat(values[order], starts) for values in (measures, usual, sizes, lengths)
        )
        rows = pool(self.texts.rows, labels, len(self.levels))
        return _with_squares(Units(rows, measures, usual, usual, sizes, lengths), self.levels, self.weights)

    def closeness(
        self, long: Units, short: Units, first: Ints, second: Ints, run: Run, inside: Array | None = None
    ) -> Floats:
        """For the pairs `long[first]` and `short[second]`, each view's cosine on the scale of chance.

        Where `inside` holds, the second is a member of the first, and is compared with the other members.
        """
        inside = np.zeros(len(first), dtype=bool) if inside is None else inside
        order = np.argsort(first, kind="stable")
        shared = (long, short, self.levels, self.weights, self.scales)
        blocks = np.split(order, np.arange(BLOCK, len(order), BLOCK))
        work = [(shared, first[block], second[block], inside[block]) for block in blocks]
        closeness = np.empty((len(first), len(self.scales.chance)), np.float32)
        for block, found in zip(blocks, run.map(_compare_block, work, "Scoring candidates"), strict=True):
            closeness[block] = found
        return closeness


def _compare_block(work: tuple, run: Run) -> Floats:
    (long, short, levels, weights, scales), first, second, inside = work
    cosines = _cosines(long, short, first, second, inside, levels, weights, scales.floors)
    return np.arcsinh(cosines / (CHANCES * scales.chance))


def _cosines(
    long: Units,
    short: Units,
    first: Ints,
    second: Ints,
    inside: Array,
    levels: Array,
    weights: Floats,
    floors: Floats,
) -> Floats:
    shared = _products(long, short, first, second, levels, weights)
    one, other = long.squares[first], short.squares[second]
    one[inside] += other[inside] - 2 * shared[inside]
    shared[inside] -= other[inside]
    return shared / np.sqrt((np.maximum(one, 0) + floors) * (other + floors))


def _products(long: Units, short: Units, first: Ints, second: Ints, levels: Array, weights: Floats) -> Floats:
    sparse = products(*long.rows, *short.rows, first, second, levels, weights)
    sparse -= long.usual[first] * short.usual[second]
    return np.column_stack([sparse, np.einsum("ij,ij->i", long.measures[first], short.measures[second])])


def _with_squares(units: Units, levels: Array, weights: Floats) -> Units:
    each = np.arange(len(units.sizes))
    return units._replace(squares=np.maximum(_products(units, units, each, each, levels, weights), 0))


def build_space(
    found: Features, levels: Array, size: int, topic: bool, scales: Scales | None = None
) -> Space:
    """With `scales`, the texts are just a few of the collection's `size`."""
    uses = [USES[view.name] for view in features.chosen_views(topic)]
    shares = np.minimum(SPREADS / size, 1)
    rarity = np.log(1.1 / shares)
    weights = np.array([rarity**use.rarity for use in uses], dtype=np.float32)
    search_weights = np.array([use.search * rarity**2 for use in uses], dtype=np.float32)

    usual = totals(*found.rows, levels, (weights * shares).astype(np.float32))
    centre, spread, mean_norms = (
        scales[:3]
        if scales
        else (found.measures.mean(axis=0), found.measures.std(axis=0) + 0.01, np.sqrt(usual.mean(0) + 1e-6))
    )
    measures, lengths = np.clip((found.measures - centre) / spread, -3, 3), found.lengths.astype(np.float32)
    texts = Units(found.rows, measures, usual / mean_norms, usual, np.ones_like(lengths), lengths)
    texts = _with_squares(texts, levels, weights)
    if scales is None:
        floors = FLOOR * texts.squares.mean(axis=0) + 1e-3
        first, second = random_pairs(size, CHANCE_PAIRS)
        apart = np.zeros(len(first), dtype=bool)
        chance = _cosines(texts, texts, first, second, apart, levels, weights, floors).std(axis=0) + 1e-3
        scales = Scales(centre, spread, mean_norms, floors, chance)
    return Space(texts, levels, weights, search_weights, scales)


def random_pairs(size: int, count: int) -> tuple[Ints, Ints]:
    rng = np.random.default_rng(0)
    first = np.sort(rng.integers(size, size=count))
    return first, (first + rng.integers(1, size, size=count)) % size


def reread_space(
    texts: Sequence[str], limit: int, topic: bool, size: int, arrays: Mapping[str, Array]
) -> Space:
    """The part of a collection's space that these few of its texts take up."""
    table = arrays["levels"]
    found = features.read(texts, limit, len(table).bit_length() - 1, topic)
    used, slots = np.unique(found.rows.entries, return_inverse=True)
    shard = found._replace(rows=Rows(found.rows.starts, slots.astype(np.uint32)))
    scales = Scales(*(arrays[name] for name in Scales._fields))
    return build_space(*features.select([shard], table[used], size, topic), size, topic, scales)
