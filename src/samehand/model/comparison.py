"""A collection as the network reads it: each pair's absolute evidence, and its terms within its own kind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints, members
from samehand.core.evidence import pair_position, sigmoid
from samehand.model import levels
from samehand.model.cohort import MOST_WITH_ALL_PAIRS, TERMS, Cohort, tame
from samehand.model.kinds import find_kinds
from samehand.model.layers import Weights
from samehand.model.levels import AUTHOR, KIND, WORK
from samehand.runtime.run import Run

MOST_FOR_ALL_PAIRS = 300  # texts; among more, a search picks the pairs
PAIRS_AT_ONCE = 3000  # not a power of two, with which the rows of a table would share cache lines
NEARLY_ALL = 0.95  # of the texts: such a kind has the whole collection as its cohort
FITTED_SIZE = 20_000  # texts: the most that it was fitted on

# A pair's row: its terms, the log-odds of the three levels, and the rare features shared in style and topic.
PAIR_INPUTS, TEXT_INPUTS = len(TERMS) + 5, 16
RELATIVE, ABSOLUTE, RARE = slice(len(TERMS)), slice(len(TERMS), -2), slice(-2, None)


class Weighed(NamedTuple):
    """All that the network needs. Half precision is ample, and is what a result stores."""

    first: Ints  # the listed pairs: sorted, with the lower text first
    second: Ints
    pairs: Floats
    texts: Floats
    kinds: Ints

    @property
    def lengths(self) -> Floats:
        return self.texts[:, -3].astype(np.float32) * 1.5

    def of(self, kept: Array) -> Weighed:
        """With only some of its texts."""
        listed, places = self.select(kept[self.first] & kept[self.second]), np.cumsum(kept) - 1
        return Weighed(
            places[listed.first], places[listed.second], listed.pairs, self.texts[kept], self.kinds[kept]
        )

    def select(self, kept: Array) -> Weighed:
        return self._replace(first=self.first[kept], second=self.second[kept], pairs=self.pairs[kept])


class Comparison:
    """The first `size` texts are the collection. Any others are its reference."""

    def __init__(
        self,
        texts: Sequence[str],
        size: int,
        w: Weights,
        topic: bool,
        limit: int,
        run: Run,
        listed: bool = True,
    ) -> None:
        self.size, self.w, self.topic, total = size, w, topic, len(texts)
        self.whole = whole = Cohort(texts, w, topic, limit, run, listed)
        self._cohorts: dict[int, Cohort] = {}
        self._table: Floats | None = None
        self.kinds = np.zeros(total, int)
        first, second = whole.sample
        pairs = self.pairs(first, second, run)
        if total <= MOST_WITH_ALL_PAIRS:
            self._table = pairs
        odds = pairs[:, ABSOLUTE][:, KIND].astype(np.float32)
        self.kinds = find_kinds(total, total - size, whole.sample, odds, partial(self.levels, run=run))
        self._places, rows = np.empty(total, int), members(self.kinds)
        for kind, own in enumerate(rows):
            self._places[own] = np.arange(len(own))
            if 1 < len(own) < NEARLY_ALL * total:
                self._cohorts[kind] = Cohort([texts[row] for row in own], w, topic, limit, run, listed)
        if total <= MOST_WITH_ALL_PAIRS:
            self._within_kinds(pairs, first, second, run)
        elif self._cohorts:
            kept = ~np.isin(self.kinds[first], list(self._cohorts))
            samples = [rows[kind][np.array(cohort.sample)] for kind, cohort in self._cohorts.items()]
            low, high = np.sort(np.hstack(samples), axis=0)
            first, second = np.r_[first[kept], low], np.r_[second[kept], high]
            pairs = np.vstack([pairs[kept], self.pairs(low, high, run)])
        self.texts = describe(first, second, pairs, whole.lengths, self.kinds, size, topic)

    def weigh(
        self, first: Ints, second: Ints, run: Run, advance: Callable[[int], None] | None = None
    ) -> Weighed:
        return Weighed(
            first, second, self.pairs(first, second, run, advance), self.texts, self.kinds[: self.size]
        )

    def among(self, rows: Sequence[int], reference: Sequence[int] = ()) -> Weighed:
        """Some of the texts as a collection of their own. It takes no reading, but needs all pairs."""
        assert self._table is not None
        chosen = np.array([*rows, *reference])
        first, second = np.triu_indices(len(rows), 1, len(chosen))
        low, high = np.sort([chosen[first], chosen[second]], axis=0)
        pairs, kinds = self._table[pair_position(low, high, len(self.kinds))], self.kinds[chosen]
        texts = describe(first, second, pairs, self.whole.lengths[chosen], kinds, len(rows), self.topic)
        return Weighed(first, second, pairs, texts, kinds[: len(rows)]).select(second < len(rows))

    def pairs(
        self, first: Ints, second: Ints, run: Run, advance: Callable[[int], None] | None = None
    ) -> Floats:
        """A row for each pair, the lower text first."""
        if self._table is not None:
            return self._table[pair_position(first, second, len(self.kinds))]
        table = np.empty((len(first), PAIR_INPUTS), np.float16)

        def fill(start: int, run: Run) -> None:
            part = slice(start, start + PAIRS_AT_ONCE)
            table[part] = pair_inputs(self.whole, *(ends := (first[part], second[part])), run)
            self._within_kinds(table[part], *ends, run)
            if advance:
                advance(len(ends[0]))

        run.map(fill, range(0, len(first), PAIRS_AT_ONCE))
        return table

    def _within_kinds(self, pairs: Floats, first: Ints, second: Ints, run: Run) -> None:
        """In place: a pair of one kind gets its relative evidence from that kind alone."""
        kinds = np.where(self.kinds[first] == self.kinds[second], self.kinds[first], -1)
        for kind, cohort in self._cohorts.items():
            if len(own := np.flatnonzero(kinds == kind)):
                ends = self._places[first[own]], self._places[second[own]]
                scores = cohort.scores(*ends, run)
                pairs[own, RELATIVE] = cohort.terms(scores, *ends)
                pairs[own, RARE] = cohort.rare_features(scores)

    def levels(self, first: Ints, second: Ints, run: Run) -> Floats:
        """The absolute evidence alone."""
        if self._table is not None:
            return self.pairs(first, second, run)[:, ABSOLUTE].astype(np.float32)

        def odds(start: int, run: Run) -> Floats:
            ends = first[start : start + PAIRS_AT_ONCE], second[start : start + PAIRS_AT_ONCE]
            return levels.log_odds(self.w, levels.inputs(self.whole, self.whole.scores(*ends, run), *ends))

        return np.vstack([np.empty((0, 3)), *run.map(odds, range(0, len(first), PAIRS_AT_ONCE))])


def pair_inputs(cohort: Cohort, first: Ints, second: Ints, run: Run) -> Floats:
    scores = cohort.scores(first, second, run)
    absolute = levels.log_odds(cohort.w, levels.inputs(cohort, scores, first, second))
    return np.hstack([cohort.terms(scores, first, second), absolute, cohort.rare_features(scores)])


def describe(
    first: Ints, second: Ints, pairs: Floats, lengths: Floats, kinds: Ints, size: int, topic: bool
) -> Floats:
    """For each of the collection's texts: how large and apt its cohort is, and what it usually scores there.

    Another text counts by its probability of being of the same kind.
    """
    total, akin = len(kinds), kinds[first] == kinds[second]
    ends, others = np.r_[first[akin], second[akin]], np.r_[second[akin], first[akin]]
    likeness = np.tile(tame(pairs[akin, RELATIVE].sum(axis=1, dtype=np.float32)), 2)
    odds = np.tile(pairs[akin, ABSOLUTE].T.astype(np.float32), 2)
    columns, kind_size = [], np.bincount(kinds[:size], minlength=kinds.max() + 1)[kinds]
    for wanted in (others < size, others >= size):
        own, weights = ends[wanted], sigmoid(odds[KIND, wanted])
        count, mass = np.bincount(own, minlength=total), np.bincount(own, weights, total)
        values = (likeness, likeness**2, odds[AUTHOR], odds[WORK])
        mean, square, author, work = (
            np.bincount(own, x[wanted] * weights, total) / (mass + 0.2) for x in values
        )
        kind = np.bincount(own, odds[KIND, wanted], total) / count.clip(1)
        columns += [mean, np.sqrt(square - mean**2 + 0.01), kind / 2, author, work / 2]
        columns.append(np.log1p(mass / count.clip(1) * (kind_size - 1) if len(columns) == 5 else mass) / 2)
    best = np.zeros(total, np.float32)
    np.maximum.at(best, ends[others >= size], likeness[others >= size])
    sizes = np.full(total, np.log(min(size, FITTED_SIZE) / 20) / 2)
    columns[5] = columns[5].clip(max=np.log(FITTED_SIZE) / 2)
    return np.stack([*columns, best / 2, lengths / 1.5, sizes, np.full(total, not topic)], axis=1)[
        :size
    ].astype(np.float16)
