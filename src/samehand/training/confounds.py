"""What sets a corpus's problems apart from others', so that the count network need not learn it."""

import numpy as np

from samehand.core.arrays import Floats, Ints

BANDS = 10  # of counts, between one author and all strangers


def drawn_log_priors(truths: Ints, sizes: Ints, lengths: Floats) -> list[Floats]:
    """For each of a corpus's problems, how often each count was drawn in problems of like size and length.

    Added to the network's scores in training, this leaves it only the evidence to learn. Otherwise it
    would learn that novels never come from one author, because no novelist gave more than three.
    """
    bands = [_bands(size) for size in sizes]
    drawn = np.eye(BANDS + 2)[[own[truth - 1] for own, truth in zip(bands, truths, strict=True)]]
    log_priors = []
    for own, size, length in zip(bands, sizes, lengths, strict=True):
        likeness = np.exp(-((np.log(sizes / size) / 0.25) ** 2 + (lengths - length) ** 2) / 2)
        log_priors.append(np.log((likeness @ drawn + 0.02)[own] / np.bincount(own)[own]))
    return log_priors


def _bands(size: int) -> Ints:
    """Each count's band. One author and all strangers have a band each to themselves."""
    count = np.arange(1, size + 1)
    place = (np.log(count) / np.log(size) + (count - 1) / (size - 1)) / 2
    return np.ceil(place * BANDS).astype(int).clip(max=BANDS) + (count == size)


def corpus_offsets(signs: Floats, truths: Ints, sizes: Ints, lengths: Floats, sources: list[Ints]) -> Floats:
    """For each corpus, how its signs differ from those of other problems of the same shape."""
    place, crowd = np.log(truths) / np.log(sizes), np.log(sizes) - 3
    shape = np.column_stack([place**0, place, place**2, truths == 1, truths == sizes])
    known = np.column_stack([shape, shape * lengths[:, None], shape * crowd[:, None], lengths**2, crowd**2])
    rest = signs - known @ np.linalg.lstsq(known, signs)[0]
    offsets = np.array([rest[own].mean(axis=0) for own in sources])
    return (offsets - offsets.mean(axis=0)) / np.sqrt(len(sources))
