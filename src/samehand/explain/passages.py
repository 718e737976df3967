"""Passages that two texts have word for word."""

from collections.abc import Iterator

import numpy as np

from samehand.core.arrays import Ints
from samehand.explain.places import Reading
from samehand.features.grams import count_grams, number_grams
from samehand.features.tokens import DIGITS

WORDS = 9  # in a row, whatever the case and marks
CHARACTERS = 20  # in scripts that have no spaces


def copied_passages(reading: Reading, pairs: Ints) -> Iterator[tuple[tuple[Ints, Ints], float]]:
    """For each pair: the spans in both texts, and the larger of the shares of them that those make up."""
    tokens = reading.tokens
    words = np.flatnonzero(tokens.kinds >= DIGITS)
    run = CHARACTERS if reading.is_unspaced else WORDS
    bounds = np.searchsorted(words, tokens.text_starts)
    numbers, _ = number_grams(tokens.hashes[words], bounds, run)
    spread = np.r_[count_grams(tokens.hashes[words], bounds, run).spread, 0]
    repeated = np.flatnonzero(spread[numbers] > 1)
    of_text = np.split(repeated, np.searchsorted(repeated, bounds[1:-1]))
    nothing = np.empty((0, 2), dtype=int)

    def passages(text: int, other: int) -> Ints:
        places = of_text[text][np.isin(numbers[of_text[text]], numbers[of_text[other]])]
        if not len(places):
            return nothing
        gaps = np.diff(places) > run
        first, last = words[places[np.r_[True, gaps]]], words[places[np.r_[gaps, True]] + run - 1]
        return np.stack([tokens.starts[first], tokens.starts[last] + tokens.lengths[last]], axis=1)

    lengths = np.diff(tokens.bounds)
    for a, b in pairs.tolist():
        if len(of_text[a]) and len(of_text[b]) and len(first := passages(a, b)):
            second = passages(b, a)
            yield (first, second), max(np.diff(first).sum() / lengths[a], np.diff(second).sum() / lengths[b])
        else:
            yield (nothing, nothing), 0.0
