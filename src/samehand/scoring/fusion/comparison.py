"""A collection seen through every view, and the features of its pairs."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.core.evidence import Term, condense, square
from samehand.features.grams import Similarity
from samehand.features.measures import MEASURES_TERM, measure
from samehand.features.sampling import MOST_CHARACTERS, sample_text
from samehand.features.tokens import tokenise
from samehand.features.views import VIEWS
from samehand.runtime.jit import kernel
from samehand.runtime.run import Run

# The weights change with the texts' length and with their number, but not beyond what was fitted.
TYPICAL_LENGTH, FITTED_LENGTHS = 1200, (100, 10_000)  # characters
TYPICAL_SIZE, FITTED_SIZES = 27, (8, 100)  # texts


@dataclass(frozen=True, eq=False)
class Comparison:
    lengths: Ints
    views: Mapping[Term, Similarity]
    closeness: Mapping[Term, Floats]  # for each view and pair
    measures: Floats  # as `measure` gives them

    @property
    def log_lengths(self) -> Floats:
        return np.log(np.clip(self.lengths, *FITTED_LENGTHS) / TYPICAL_LENGTH).astype(np.float32)

    def add(self, views: Mapping[Term, Similarity], run: Run) -> Comparison:
        found = run.map(lambda view, _: _closeness(view.cosines, len(self.lengths)), list(views.values()))
        closeness = dict(zip(views, found, strict=True))
        return replace(self, views={**self.views, **views}, closeness={**self.closeness, **closeness})

    def without_topic(self) -> Comparison:
        return replace(self, views={term: view for term, view in self.views.items() if term.kind != "topic"})

    def pair_features(self) -> Iterator[tuple[Term, Floats]]:
        """For each term, its features: shape (features, pairs). The term is their weighted sum."""
        size = len(self.lengths)
        first, second = np.triu_indices(size, 1)
        length = (self.log_lengths[first] + self.log_lengths[second]) / 2
        crowd = math.log(np.clip(size, *FITTED_SIZES) / TYPICAL_SIZE)
        for term, view in self.views.items():
            closeness = self.closeness[term]
            breadth = standardise(view.cosines, size) - closeness  # what the partial correlation left out
            oddness = 3 * (view.consistency - view.consistency.mean())
            forms = [closeness, np.maximum(closeness, 0), breadth, oddness[first] + oddness[second]]
            forms += [view.surplus, standardise(view.surplus, size)]
            in_context = [closeness * (view.reliability - 1), closeness * crowd, breadth * crowd]
            yield term, np.stack([*forms, *(form * length for form in forms), *in_context])
        columns = self.measures[0].T.astype(np.float32)
        features = np.empty((2, len(columns), len(first)), dtype=np.float32)
        for row, column in enumerate(columns):
            features[0, row] = standardise(-np.abs(column[first] - column[second]), size)
        np.multiply(features[0], length, out=features[1])
        yield MEASURES_TERM, features.reshape(-1, len(first))


def compare_texts(texts: Sequence[str], run: Run) -> Comparison:
    limit = MOST_CHARACTERS // len(texts)
    tokens = tokenise([sample_text(text, limit) for text in texts])
    found = run.map(lambda view, _: view.compare(tokens), VIEWS)
    views = {view.term: similarity for view, similarity in zip(VIEWS, found, strict=True)}
    return Comparison(np.diff(tokens.bounds), {}, {}, measure(tokens)).add(views, run)


def _closeness(cosines: Floats, size: int) -> Floats:
    """Partial correlations, standardised: what a pair shares beyond what many texts share.

    That damps the broad divides of a collection, such as genre, length or a printer's quotation marks.
    """
    table = square(cosines, size)
    np.fill_diagonal(table, 2 + size / 80)
    return standardise(-condense(np.linalg.inv(table)) * np.float32(table[0, 0] ** 2), size)


@kernel(fastmath=True)
def standardise(values: Floats, size: int) -> Floats:
    """Pairs' values as z-scores, after allowing for how high and how varied each text's values run."""
    result = _z_scores(values)
    for _ in range(3):  # a copied text would otherwise dwarf all other pairs
        result = _z_scores(np.minimum(result, np.float32(2 + 0.6 * np.log(len(values)) + size / 50)))
    mean, scale = np.zeros(size, np.float32), np.zeros(size, np.float32)
    pair = 0
    for i in range(size):
        for j in range(i + 1, size):
            value = result[pair + j - i - 1]
            mean[i], mean[j] = mean[i] + value, mean[j] + value
            scale[i], scale[j] = scale[i] + value * value, scale[j] + value * value
        pair += size - i - 1
        mean[i], scale[i] = mean[i] / size, (scale[i] / (size - 1) + 0.3) ** -0.25
    pair = 0
    for i in range(size):
        for j in range(i + 1, size):
            result[pair] = (result[pair] - mean[i] - mean[j]) * scale[i] * scale[j]
            pair += 1
    return _z_scores(result)


@kernel(fastmath=True)
def _z_scores(values: Floats) -> Floats:
    total = squares = 0.0
    for value in values:
        total += value
        squares += np.float64(value) ** 2
    mean = total / len(values)
    # The floor keeps rounding noise from being blown up where all values are the same.
    scale = 1 / np.sqrt(max(squares / len(values) - mean * mean, 0.0) + 1e-7)
    result = np.empty(len(values), np.float32)
    for place in range(len(values)):
        result[place] = (values[place] - mean) * scale
    return result
