"""Where in the texts a view's n-grams stand."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, Ints
from samehand.core.shared import Span
from samehand.features import streams
from samehand.features.grams import number_grams, tally
from samehand.features.sampling import MOST_CHARACTERS, SLICES, sample_text
from samehand.features.tokens import HAN, LOWER, MARK, SPACE, tokenise
from samehand.features.views import View
from samehand.runtime.jit import kernel

MOST_COVERED = 0.15  # of a text: a pattern that fits more of it points at nothing
SIEVE = 32  # slots for each n-gram that is sought
MOST_REPEATED = 0.5  # of a habit's uses may touch a stronger habit's


class Reading:
    """Texts as the views see them: laid end to end, and sampled if very long.

    A span is a start and a stop in `joined`.
    """

    def __init__(self, texts: Sequence[str], cuts: Sequence[Sequence[Span]] = ()) -> None:
        """`cuts` are the spans that each text has lost."""
        self._cuts = cuts
        self._limit = MOST_CHARACTERS // len(texts)
        seen = [sample_text(text, self._limit) for text in texts]
        self.texts = texts
        self.joined = "".join(seen)
        self.tokens = tokenise(seen)

    @cached_property
    def words(self) -> Ints:
        """How many each text has."""
        return np.diff(np.r_[0, np.cumsum(self.tokens.kinds >= LOWER)][self.tokens.text_starts])

    @cached_property
    def is_unspaced(self) -> bool:
        """Whether most of it is in scripts without spaces, in which each character counts as a word."""
        return 2 * np.count_nonzero(self.tokens.kinds >= HAN) > self.words.sum()

    @cached_property
    def blanked(self) -> Array:
        """For each character, whether it is in a word that the style views hide."""
        return streams.masked(self.tokens).symbols == 0

    def within(self, spans: Ints) -> Ints:
        """The same spans, each counted from the start of the whole of its text."""
        texts = np.searchsorted(self.tokens.bounds, spans[:, :1], "right") - 1
        spans, lengths = spans - self.tokens.bounds[texts], np.array([*map(len, self.texts)])[texts]
        step = self._limit // SLICES + 1
        spans += spans[:, :1] // step * (-(-lengths // SLICES) - step) * (lengths > self._limit)
        for text in np.intersect1d(texts, [text for text, cuts in enumerate(self._cuts) if cuts]).astype(int):
            own, (starts, stops) = texts[:, 0] == text, np.array(self._cuts[text]).T
            lost = np.r_[0, np.cumsum(stops - starts)]
            seams = starts - lost[:-1]
            passed = np.searchsorted(seams, spans[own, 0], "right")
            ends = np.minimum(spans[own, 1], np.r_[seams, np.iinfo(int).max][passed])  # at the next cut
            spans[own] = np.stack([spans[own, 0], ends], axis=1) + lost[passed, None]
        return spans


class Grams:
    """One view's n-grams in a reading."""

    def __init__(self, reading: Reading, view: View) -> None:
        self.view, self.tokens = view, reading.tokens
        self.stream = symbols, bounds, _ = view.stream(reading.tokens)
        self.numbers, self.count = number_grams(symbols, bounds, view.order)
        self.counts = tally(self.numbers, self.count, bounds)

    @cached_property
    def telling(self) -> Array:
        """Which features are worth showing. Marks, numbers and a letter or two are no sign of a topic."""
        telling = np.ones(self.count + 1, dtype=bool)
        if self.view.term.kind == "topic" and self.stream.tokens is not None:
            kinds, lengths = self.tokens.kinds[self.stream.tokens], self.tokens.lengths[self.stream.tokens]
            scrap = (kinds != HAN) & (lengths < 3) & (self.view.order == 1)
            others = np.flatnonzero((kinds < LOWER) | scrap)
            for step in range(self.view.order):
                telling[self.numbers[np.maximum(others - step, 0)]] = False
        return telling

    def find(self, owner_of_text: Ints, owners: Ints, features: Ints) -> tuple[Ints, Ints]:
        """Every use of each feature in its owner's texts: a table of spans, and each one's range of rows."""
        keys = owners.astype(np.int64) * self.count + features
        sought = np.zeros(self.count + 1, dtype=bool)
        sought[features] = True
        places = np.flatnonzero(sought[self.numbers])
        texts = np.repeat(owner_of_text, np.diff(np.searchsorted(places, self.stream.bounds)))
        found = texts.astype(np.int64) * self.count + self.numbers[places]
        # A sieve that lets a few others through, which no range will cover. It is quicker than a search.
        sieve = np.zeros(SIEVE * keys.size + 1, dtype=bool)
        sieve[keys % len(sieve)] = True
        order = np.flatnonzero(sieve[found % len(sieve)])
        order = order[np.argsort(found[order], kind="stable")]
        ranges = np.stack([np.searchsorted(found[order], keys, side) for side in ("left", "right")], -1)
        return self._spans(places[order]), ranges

    def _spans(self, places: Ints) -> Ints:
        if self.stream.tokens is None:
            return np.stack([places, places + self.view.order], axis=1).astype(np.int32)
        first, last = self.stream.tokens[places], self.stream.tokens[places + self.view.order - 1]
        if self.view.stream is streams.marks_in_place:
            first, last = self._whole_mark(first)
        return np.stack([self.tokens.starts[first], self.tokens.starts[last] + self.tokens.lengths[last]], 1)

    def _whole_mark(self, at: Ints) -> tuple[Ints, Ints]:
        """The first and last token of a mark with the marks that touch it, and with any space before."""
        kinds, starts = self.tokens.kinds, self.tokens.text_starts
        opens = np.r_[True, (kinds[1:] != MARK) | (kinds[:-1] != MARK), True]
        opens[starts] = True
        edges = np.flatnonzero(opens)
        run = np.searchsorted(edges, at, "right")
        first = edges[run - 1]
        return first - ((kinds[first - 1] == SPACE) & ~np.isin(first, starts)), edges[run] - 1


def choose(spans: Ints, ranges: Ints, room: Ints, most: int) -> Array:
    """Which candidates to show: the first `most` of each row that point at something new.

    `ranges` has the shape (rows, candidates, parts, 2), and `room` is each row's number of characters.
    """
    covered = np.r_[0, np.cumsum(spans[:, 1] - spans[:, 0])][ranges]
    narrow = (covered[..., 1] - covered[..., 0]).sum(axis=2) <= MOST_COVERED * room[:, None]
    taken = np.full(spans.max(initial=0), -1, np.int32)
    chosen = np.zeros(ranges.shape[:2], dtype=bool)
    _first_distinct(spans, np.ascontiguousarray(ranges * narrow[..., None, None]), taken, most, chosen)
    return chosen


@kernel()
def _first_distinct(spans: Ints, ranges: Ints, taken: Ints, most: int, chosen: Array) -> None:
    for row in range(ranges.shape[0]):
        count = 0
        for candidate in range(ranges.shape[1]):
            uses = repeats = 0
            for part in range(ranges.shape[2]):
                for use in range(ranges[row, candidate, part, 0], ranges[row, candidate, part, 1]):
                    uses += 1
                    for place in range(spans[use, 0], spans[use, 1]):
                        if taken[place] == row:
                            repeats += 1
                            break
            if repeats >= MOST_REPEATED * uses:
                continue
            chosen[row, candidate] = True
            for part in range(ranges.shape[2]):
                for use in range(ranges[row, candidate, part, 0], ranges[row, candidate, part, 1]):
                    for place in range(spans[use, 0], spans[use, 1]):
                        taken[place] = row
            count += 1
            if count == most:
                break
