"""Near-copies: texts that are one text, but for edits and small additions."""

from collections.abc import Sequence

import numpy as np

from samehand.core.arrays import Array, Floats, Ints, components
from samehand.features.shared.shingles import TEXT_MASK, batches, mix, owners_of, shingle

LEAST_SHARE = 0.7  # of each of two near-copies is in the other
SHORT_SHINGLE = 20  # letters, about four words: between two texts only, so short a match is seldom chance
LEAST_INTACT = 0.15  # of a near-copy's shingles; changing a word in five leaves more than this
# Answers on one form also share most of their words. But many texts have those, and add their own sentences.
FORM_SPREAD = 2.5  # texts with the shared words, on average: more than the pair itself
OWN_SENTENCE = 80  # letters in a row that the other text lacks; edits seldom leave so long a gap
LEAST_ANSWER = 0.05  # of a text, in such sentences
MOST_VOTES = 8_000_000  # keys, to bound the memory; they are sorted by hash, so the first are a fair sample


def find_originals(texts: Sequence[str], keys: Array, counts: Ints, letters: Ints) -> Ints:
    """For each text, the first of its near-copies, or itself. The rest is from `index_shingles`."""
    later, earlier, spread = _likeliest_partners(keys[:MOST_VOTES], len(texts))
    intact = np.bincount(owners_of(keys), minlength=len(texts)) >= LEAST_INTACT * counts
    shorter, longer = np.sort([letters[later], letters[earlier]], axis=0)
    possible = intact[later] & intact[earlier] & (shorter >= LEAST_SHARE * longer)
    pairs, spread = np.stack([later, earlier], axis=1)[possible], spread[possible]
    copied = np.zeros(len(pairs), dtype=bool)
    for batch in batches(letters[pairs].sum(axis=1)):
        share, own = _overlap([texts[text] for text in pairs[batch].ravel().tolist()])
        is_form = (spread[batch] > FORM_SPREAD) & (own >= LEAST_ANSWER)
        copied[batch] = (share >= LEAST_SHARE) & ~is_form
    return components(len(texts), *pairs[copied].T)


def _likeliest_partners(keys: Array, count: int) -> tuple[Ints, Ints, Floats]:
    """Texts, the earlier text most like each, and how many texts have the shingles that those two share.

    Each shingle pairs each of its texts with the one before, and its vote is worth less the more have it.
    """
    opens = np.ones(len(keys), dtype=bool)
    opens[1:] = keys[1:] ^ keys[:-1] > TEXT_MASK
    sizes = np.diff(np.flatnonzero(opens), append=len(keys))
    owners, followers = owners_of(keys).astype(np.int64), np.flatnonzero(~opens)
    pairs, pair_of = np.unique(owners[followers] * count + owners[followers - 1], return_inverse=True)
    votes = np.bincount(pair_of, 1 / np.repeat(sizes, sizes - 1), len(pairs))
    later, earlier = np.divmod(pairs, count)
    order = np.lexsort((-votes, later))
    best = order[np.diff(later[order], prepend=-1) > 0]
    return later[best], earlier[best], np.bincount(pair_of)[best] / votes[best]


def _overlap(texts: Sequence[str]) -> tuple[Floats, Floats]:
    """For texts taken two by two: the lesser share that is in the other, and the greater in own sentences."""
    found, sides = shingle(texts, SHORT_SHINGLE), np.uint64(1)
    numbers, letters = found.texts.astype(np.uint64), found.letters
    keys = (found.hashes + mix(numbers >> sides)) & ~sides | numbers & sides
    runs = found.runs(np.flatnonzero(np.isin(keys ^ sides, keys, kind="sort")))
    starts, ends = letters[found.bounds[:-1]], letters[found.bounds[1:]]
    share = np.bincount(runs.texts, letters[runs.stop] - letters[runs.first], len(texts)) / (ends - starts)
    # Between the edges of texts and runs, in order, every second stretch is a text's own.
    edges = np.sort(np.concatenate([starts, ends, letters[runs.first], letters[runs.stop]]))
    firsts = np.arange(len(texts)) + np.searchsorted(runs.texts, np.arange(len(texts)))
    stretches = edges[1::2] - edges[::2]
    own = np.add.reduceat(stretches * (stretches >= OWN_SENTENCE), firsts) / (ends - starts)
    return share.reshape(-1, 2).min(axis=1), own.reshape(-1, 2).max(axis=1)
