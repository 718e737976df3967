"""Relative evidence: how far a pair stands out from a cohort of texts, as a term for each view.

Every score is normalised by what its two texts score with the others (S-norm, from speaker recognition).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.core.evidence import Term, pair_position
from samehand.features.measures import MEASURES, MEASURES_TERM
from samehand.features.typography import TYPOGRAPHY_TERM
from samehand.features.views import VIEWS
from samehand.model import whitening
from samehand.model.background import Background
from samehand.model.counting import TABLES, count_texts
from samehand.model.layers import Weights
from samehand.model.similarity import weigh_view
from samehand.runtime.run import Run

MOST_WITH_ALL_PAIRS = 500  # texts; among more, what is usual is judged from a sample of the pairs
PARTNERS = 4  # ... in which each text has twice this many
USUAL_LENGTH, FITTED_LENGTHS = 2000, (40, 70_000)  # characters
EMPHASIS = (0.5, 1.6)  # the factors on a term within which the network still reads it rightly
MOST_FOR_TYPOGRAPHY = 0.2  # log-odds: it may support a link, and never carries one

STEADINESS_TERM = Term("steadiness", "style", "Whether what the two share also stays steady inside texts")
TERMS = (*(view.term for view in VIEWS), MEASURES_TERM, STEADINESS_TERM, TYPOGRAPHY_TERM)
IS_STYLE = np.array([term.kind != "topic" for term in TERMS])

# A pair's scores, by row: three for each view, the gaps in the measures, and the whitened cosine's addends.
DELTA, OVERLAP, PLAIN = (slice(k * TABLES, (k + 1) * TABLES) for k in range(3))
_SUMMED = slice(3 * TABLES + len(MEASURES), None)
_TERM_OF_SCORE = np.r_[np.tile(range(TABLES), 3), np.full(len(MEASURES), TABLES - 1), range(TABLES + 1)]
# Noise must not be blown up.
_LEAST_DEVIATIONS = np.repeat(
    np.array([0.003, 0.03, 0.003, 0.05, 0.003], np.float32), [*[TABLES] * 3, len(MEASURES), 1]
)

# The terms are weighted sums of inputs: the normalised scores, two kinds as plain z-scores, and typography.
TERM_OF_INPUT = np.r_[_TERM_OF_SCORE, np.tile(range(TABLES), 2), len(TERMS) - 1]
# The whitened cosine's addends share one weight.
WEIGHT_OF_INPUT = np.r_[
    range(_SUMMED.start), [_SUMMED.start] * TABLES, np.arange(2 * TABLES + 2) + _SUMMED.start
]
SETTINGS = 6


class Norms(NamedTuple):
    """What is usual for each score. The last two have a row for each text."""

    mean: Floats
    deviation: Floats
    text_means: Floats
    text_scales: Floats


class Cohort:
    def __init__(
        self, texts: Sequence[str], w: Weights, topic: bool, limit: int, run: Run, listed: bool = True
    ):
        """Without `listed`, as if there were no word list for the language."""
        counts, background = count_texts(texts, limit, run), Background(texts, listed and topic)
        self.w, self.topic, self.size = w, topic, len(texts)
        self.lengths = np.log(counts.lengths.clip(*FITTED_LENGTHS) / USUAL_LENGTH).astype(np.float32)
        # Tables by text lie row by row in memory, or `take` would copy one whole for every few pairs.
        self.halves, self.measures, self.profiles = counts.halves.copy(), counts.measures, counts.profiles
        tables = list(zip((*VIEWS, None), counts.views, counts.quarters, strict=True))
        self.views = run.map(lambda table, _: weigh_view(*table, background), tables)
        self._spreads = self.measures.std(axis=0, dtype=float).astype(np.float32) + 0.003
        styles = counts.typography.astype(np.float32)
        self._styles = styles - np.abs(styles) * styles.sum(axis=0) / (np.abs(styles).sum(axis=0) + 1)
        shares = whitening.shares(w, np, float(self.lengths.mean()), IS_STYLE[:TABLES] | topic)
        self._whitening = whitening.Whitening(self.views, *shares)
        self.sample, self._all_scores = sample_pairs(self.size), None
        scores = self.scores(*self.sample, run)
        self._all_scores = scores if self.size <= MOST_WITH_ALL_PAIRS else None
        self.norms = self._norms(scores)

    def scores(self, first: Ints, second: Ints, run: Run) -> Floats:
        """A column for each pair, the lower text first."""
        if self._all_scores is not None:
            return self._all_scores.take(pair_position(first, second, self.size), axis=1)
        scores = np.empty((len(_TERM_OF_SCORE), len(first)), np.float32)

        def fill(view: int, _: Run) -> None:
            scores[view : 3 * TABLES : TABLES] = self.views[view].compare(first, second)

        run.map(fill, range(TABLES))
        scores[OVERLAP] = 4 * np.tanh(scores[OVERLAP] / 4)
        for start in range(0, len(first), 1 << 12):
            part = slice(start, start + (1 << 12))
            gaps = self.measures.take(first[part], axis=0) - self.measures.take(second[part], axis=0)
            scores[PLAIN.stop : _SUMMED.start, part] = -np.abs(gaps / self._spreads).T
            scores[_SUMMED, part] = self._whitening.addends(scores[DELTA, part], first[part], second[part])
        return scores

    def inputs(self, scores: Floats, first: Ints, second: Ints) -> Floats:
        """A row for each pair."""
        mean, deviation, text_means, text_scales = self.norms
        z = np.subtract(scores.T, mean, order="C") / deviation
        normalised = z - text_means.take(first, axis=0) - text_means.take(second, axis=0)
        normalised *= text_scales.take(first, axis=0) * text_scales.take(second, axis=0)
        normalised[:, : _SUMMED.start] = tame(normalised[:, : _SUMMED.start])
        total = np.abs(normalised[:, _SUMMED].sum(axis=1, keepdims=True)) + 0.01
        normalised[:, _SUMMED] *= 4 * tame(total) / total
        agreement = np.tanh((self._styles[first] * self._styles[second]).sum(axis=1, keepdims=True))
        inputs = np.hstack([normalised, tame(z[:, DELTA]), tame(z[:, PLAIN]), 2 * agreement])
        return inputs if self.topic else inputs * IS_STYLE[TERM_OF_INPUT]

    def settings(self, first: Ints, second: Ints) -> Floats:
        """All that the weights depend on. Richer forms did no better on new corpora."""
        length, size = (self.lengths[first] + self.lengths[second]) / 2, np.log(min(self.size, 2000) / 20) / 2
        columns = (1, length / 2, np.tanh(-length - 1), size, 3 / self.size, not self.topic)
        return np.stack(np.broadcast_arrays(*columns), axis=1, dtype=np.float32)

    def terms(self, scores: Floats, first: Ints, second: Ints) -> Floats:
        weights = self.settings(first, second) @ self.w["terms"][:, WEIGHT_OF_INPUT]
        by_term = np.eye(len(TERMS), dtype=np.float32)[TERM_OF_INPUT] * self.w["emphasis"]
        terms = (self.inputs(scores, first, second) * weights) @ by_term
        terms[:, -1] = terms[:, -1].clip(-MOST_FOR_TYPOGRAPHY, MOST_FOR_TYPOGRAPHY)
        return terms

    def rare_features(self, scores: Floats) -> Floats:
        """How many each pair shares beyond chance: in the views of style, and in those of topic."""
        families = np.stack([IS_STYLE[:TABLES], ~IS_STYLE[:TABLES] & self.topic], axis=1)
        return scores[OVERLAP].T @ (families / np.float32(8))

    def _norms(self, scores: Floats) -> Norms:
        """The addends of the whitened cosine are scaled as their sum is, so that they still add up."""
        mean, tied = scores.mean(axis=1), np.minimum(np.arange(len(scores)), _SUMMED.start)

        def summed(rows: Floats) -> Floats:
            return np.vstack([rows[: _SUMMED.start], rows[_SUMMED].sum(axis=0)])

        deviation = (summed(scores).std(axis=1) + _LEAST_DEVIATIONS)[tied]
        z = (scores - mean[:, None]) / deviation[:, None]
        z[: _SUMMED.start] = tame(z[: _SUMMED.start])
        partners = self.size - 1 if self.size <= MOST_WITH_ALL_PAIRS else 2 * PARTNERS
        means = self._by_text(z) / (partners + 2)
        variances = self._by_text(summed(z) ** 2 - 1) / (partners + 4) + 1
        return Norms(mean, deviation, means.copy(), ((variances + 0.3) ** -0.25)[:, tied].copy())

    def _by_text(self, rows: Floats) -> Floats:
        """The sums over each text's sampled pairs."""
        if self.size <= MOST_WITH_ALL_PAIRS:
            first, second = self.sample
            ends = np.r_[0, np.cumsum(np.arange(self.size - 1, 1, -1))], np.cumsum(np.arange(self.size - 1))
            sums = np.zeros((self.size, len(rows)), np.float32)
            sums[:-1] = np.add.reduceat(rows, ends[0], axis=1).T
            sums[1:] += np.add.reduceat(rows.take(np.lexsort((first, second)), axis=1), ends[1], axis=1).T
            return sums
        rings = rows.T.reshape(self.size, PARTNERS, -1)
        return rings.sum(axis=1) + sum(np.roll(rings[:, k], k + 1, axis=0) for k in range(PARTNERS))


def sample_pairs(size: int) -> tuple[Ints, Ints]:
    """The pairs that show what is usual. Texts are in the order of their hashes, so neighbours are random."""
    if size <= MOST_WITH_ALL_PAIRS:
        first, second = np.triu_indices(size, 1)
        return first.copy(), second.copy()
    texts = np.arange(size)
    return np.repeat(texts, PARTNERS), ((texts[:, None] + np.arange(1, PARTNERS + 1)) % size).ravel()


def tame(z: Floats) -> Floats:
    """Z-scores as they are near 0, and like a logarithm far from it."""
    size = np.abs(z)  # 3 asinh(z / 3), in place: NumPy's arcsinh is far slower
    size *= 1 / 3
    roots = size * size
    roots += 1
    size += np.sqrt(roots, out=roots)
    np.log(size, out=size)
    size *= 3
    return np.copysign(size, z, out=size)
