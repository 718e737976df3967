"""One cheap pass over many texts, for how much wording each shares with a few queries.

It reads UTF-8 bytes as they are. `tokens.tokenise` is more exact, but would take most of a search's time.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from samehand.core.arrays import Array, Floats, Ints
from samehand.runtime.jit import kernel

BITS = 20  # of a feature's hash; the table of the queries' features then stays in the processor's cache
BATCH = 256  # texts
LONGEST = 20_000  # characters of a text that are read: enough to be found by
SHORTEST = 20  # tokens that are added to each length, so that one shared word does not make a match


def scan(queries: Sequence[str], texts: Sequence[str]) -> Iterator[Floats]:
    """For each query, a score for each text: the words, marks and pairs of them shared, by their rarity."""
    asked = _presence(queries, np.ones(1 << BITS, bool))[0]
    is_wanted = np.zeros(1 << BITS, bool)
    is_wanted[asked.indices] = True
    present, lengths = _presence(texts, is_wanted)
    rarity = np.log((len(texts) + 1) / (np.bincount(present.indices, minlength=1 << BITS) + 1)) ** 2
    for own in np.split(asked.indices, asked.indptr[1:-1]):
        weights = np.zeros(1 << BITS, np.float32)
        weights[own] = rarity[own]
        yield present @ weights / np.sqrt(lengths + SHORTEST)


def _presence(texts: Sequence[str], is_wanted: Array) -> tuple[sparse.csr_array, Ints]:
    """Which of the wanted features each text has, and its length in tokens."""
    latest, found = np.full(len(is_wanted), -1, np.int32), []
    for start in range(0, len(texts), BATCH):
        batch = [text[:LONGEST].encode(errors="replace") + b" " for text in texts[start : start + BATCH]]
        bounds = np.cumsum([0, *map(len, batch)])
        found.append(_features(np.frombuffer(b"".join(batch), np.uint8), bounds, start, is_wanted, latest))
    features, counts, lengths = map(np.concatenate, zip(*found, strict=True))
    table = np.ones(len(features), np.float32), features, np.cumsum(np.r_[0, counts], dtype=np.int32)
    return sparse.csr_array(table, (len(texts), len(is_wanted))), lengths


@kernel()
def _features(
    data: Array, bounds: Ints, first: int, is_wanted: Array, latest: Ints
) -> tuple[Ints, Ints, Ints]:
    """Texts are numbered from `first`. `latest` holds the last text in which each feature was seen."""
    features, found = np.empty(2 * len(data), np.int32), 0
    counts, lengths = np.zeros(len(bounds) - 1, np.int32), np.zeros(len(bounds) - 1, np.int32)
    for text in range(len(counts)):
        token = previous = np.uint32(0)
        is_open = False  # a word, which more letters may join
        for byte in data[bounds[text] : bounds[text + 1]]:
            # From 0xE2 to 0xE9 begin marks and East Asian characters, and from 0xEF on, wide marks and emoji.
            is_letter = 97 <= (byte | 32) <= 122 or 0xC0 <= byte < 0xE2 or 0xEA <= byte < 0xEF
            if not (is_letter and is_open) and not 0x80 <= byte < 0xC0:
                if token:
                    for value in (token, np.uint32(((token >> 7) + previous) * 0x9E3779B1)):
                        feature = value >> (32 - BITS)
                        if is_wanted[feature] and latest[feature] != first + text:
                            latest[feature], features[found] = first + text, feature
                            found += 1
                            counts[text] += 1
                    lengths[text] += 1
                    previous, token = token, np.uint32(0)
                is_open = is_letter
            if byte > 32:
                token = np.uint32(((token ^ (token >> 15)) + byte) * 0x85EBCA6B)
    return features[:found].copy(), counts, lengths
