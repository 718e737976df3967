"""Shingles: runs of a few words, hashed whatever their case, marks and numbers.

Lengths are in letters. A character of a script without spaces counts as the Latin letters that say as much.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Ints
from samehand.features.tokens import HAN, HIRAGANA, KATAKANA, LOWER, UNSPACED, tokenise
from samehand.runtime.run import Run

SHINGLE = 32  # letters, about six words: short enough to fit between the edits of a near-copy
LONGEST_WORD = 10  # letters, with its space: a longer word is hardly more of a surprise
LONGEST_EDIT = 30  # letters: a passage goes on after a change of up to about five words
BATCH = 130_000  # characters that are tokenised at once, so that their arrays stay in the processor's cache
BATCHES_AT_ONCE = 64  # so that the keys are never all held twice

# A key is a shingle's hash with its text's number in the lowest bits, so one sort brings equals together.
TEXT_MASK = np.uint64(2**24 - 1)
_ODD = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which mixes bits well

_UNSPACED_LETTERS = np.zeros(UNSPACED + 1, dtype=np.int32)
_UNSPACED_LETTERS[[HAN, HIRAGANA, KATAKANA, UNSPACED]] = 3, 2, 2, 1


class Runs(NamedTuple):
    """Stretches of words that shingles cover, but for small edits."""

    texts: Ints
    first: Ints  # words, numbered through the batch
    stop: Ints
    unbroken: Ints  # the letters that an unedited run of as many shingles would have
    of_shingle: Ints  # the run of each shingle that was given


@dataclass(frozen=True, eq=False)
class Shingles:
    """Of a batch of texts. Shingle s covers the words from `first[s]` up to `stop[s]`."""

    hashes: Array  # the bits of TEXT_MASK are 0
    texts: Ints
    first: Ints
    stop: Ints
    bounds: Ints  # text t has the words from bounds[t] up to bounds[t + 1]
    letters: Ints  # before each word, and in all
    offsets: Ints  # each word's first character, counted through the batch
    text_offsets: Ints

    def runs(self, chosen: Ints) -> Runs:
        """`chosen` are shingles, in order."""
        texts, first, stop, letters = self.texts[chosen], self.first[chosen], self.stop[chosen], self.letters
        opens = np.ones(len(chosen), dtype=bool)
        opens[1:] = (texts[1:] != texts[:-1]) | (letters[first[1:]] - letters[stop[:-1]] > LONGEST_EDIT)
        closes, of_shingle = np.roll(opens, -1), np.cumsum(opens) - 1
        steps = np.where(closes, letters[stop], letters[first + 1]) - letters[first]
        return Runs(
            texts[opens], first[opens], stop[closes], np.bincount(of_shingle, steps).astype(int), of_shingle
        )


def shingle(texts: Sequence[str], length: int = SHINGLE) -> Shingles:
    tokens = tokenise(texts)
    words = np.flatnonzero(tokens.kinds >= LOWER)
    bounds, hashes = np.searchsorted(words, tokens.text_starts), tokens.hashes[words].astype(np.uint64)
    sizes, unspaced = (
        np.minimum(tokens.lengths[words] + 1, LONGEST_WORD),
        _UNSPACED_LETTERS[tokens.kinds[words]],
    )
    letters = np.r_[0, np.cumsum(np.where(unspaced, unspaced, sizes))]
    owners = np.repeat(np.arange(len(texts)), np.diff(bounds))
    stop = np.searchsorted(letters, letters[:-1] + length)
    first = np.flatnonzero(stop <= bounds[1:][owners])
    stop = stop[first]
    # The sum of the hashes of each pair of neighbours: it heeds the order, and running sums give any length.
    sums = np.zeros(len(words) or 1, dtype=np.uint64)
    np.cumsum(mix(hashes[:-1] << np.uint64(32) | hashes[1:]), out=sums[1:])
    found = (sums[stop - 1] - sums[first]) & ~TEXT_MASK
    return Shingles(found, owners[first], first, stop, bounds, letters, tokens.starts[words], tokens.bounds)


def mix(values: Array) -> Array:
    values = values * _ODD
    return (values ^ values >> np.uint64(32)) * _ODD


def batches(lengths: Ints) -> Iterator[slice]:
    """Neighbouring items of about BATCH characters in all."""
    starts = np.flatnonzero(np.diff((np.cumsum(lengths) - lengths) // BATCH, prepend=-1)).tolist()
    return map(slice, starts, [*starts[1:], len(lengths)])


def index_shingles(texts: Sequence[str], run: Run) -> tuple[Array, Ints, Ints]:
    """The sorted keys of the shingles that several texts have; and each text's shingles and letters."""
    lengths = np.fromiter(map(len, texts), int, len(texts))
    counts, letters = np.zeros((2, len(texts)), dtype=int)

    def read(batch: slice, _: Run) -> Array:
        found = shingle(texts[batch])
        counts[batch] = np.bincount(found.texts, minlength=len(found.bounds) - 1)
        letters[batch] = np.diff(found.letters[found.bounds])
        return found.hashes | (found.texts + batch.start).astype(np.uint64)

    keys, filled = np.empty(lengths.sum() // 5, dtype=np.uint64), 0  # words have about five characters
    work = list(batches(lengths))
    for start in range(0, len(work), BATCHES_AT_ONCE):
        for own in run.map(read, work[start : start + BATCHES_AT_ONCE]):
            if (end := filled + len(own)) > len(keys):
                keys.resize(end + end // 4, refcheck=False)
            keys[filled:end], filled = own, end
    keys[:filled].sort()
    return keep_shared(keys[:filled]), counts, letters


def keep_shared(keys: Array) -> Array:
    """Of sorted keys, those whose hash another text has too, each once."""
    kept = [keys[:0]]
    for start in range(0, len(keys), BATCH):
        part = keys[start : start + BATCH + 1]
        change = part[1:] ^ part[:-1]
        at = np.flatnonzero((change > 0) & (change <= TEXT_MASK))
        kept.append(distinct(np.stack([part[at], part[at + 1]], axis=1).ravel()))
    return distinct(np.concatenate(kept))


def distinct(ordered: Array) -> Array:
    return ordered[np.r_[True, ordered[1:] != ordered[:-1]]] if len(ordered) else ordered


def owners_of(keys: Array) -> Ints:
    return (keys & TEXT_MASK).astype(np.int32)
