"""Training the network that estimates the number of authors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from samehand.arrays import Floats, Ints, members
from samehand.scoring.fusion.census import SIZE_SIGNS, Signs
from samehand.scoring.fusion.model import CountNetwork

HIDDEN = 24
MEMBERS = 4  # networks trained apart, then laid side by side as one
EPOCHS = 16
BATCH = 48
RATE = 0.02
BANDS = 10  # of counts, between one author and all strangers
# There are few corpora, and the signs can tell them apart. Noise on the signs, noise along the directions in
# which corpora differ, and a penalty on the signs' weights keep the network from learning each one's ways.
NOISE, CORPUS_NOISE = 0.4, 1.0
SIGN_PENALTY, PENALTY = 2.5e-2, 3e-4


class Lesson(NamedTuple):
    signs: Signs
    authors: int
    source: str


class Batch(NamedTuple):
    collections: Floats  # a row for each problem
    counts: Floats  # a row for each possible count of each problem
    log_priors: Floats  # for each of those rows
    sizes: Ints
    truths: Ints


def fit_network(lessons: Sequence[Lesson], seed: int) -> CountNetwork:
    rng, names = np.random.default_rng(seed), list(lessons[0].signs.collection)
    values = np.array([list(lesson.signs.collection.values()) for lesson in lessons])
    network = CountNetwork(names, values.mean(0), values.std(0) + 1e-3, *[np.empty(0)] * 4)
    signs = np.array([network.standardise(lesson.signs) for lesson in lessons], dtype=np.float32)
    sizes = np.array([len(lesson.signs.counts) for lesson in lessons])
    truths, lengths = np.array([lesson.authors for lesson in lessons]), values[:, names.index("length")]
    sources = members(np.unique([lesson.source for lesson in lessons], return_inverse=True)[1])
    log_priors = {
        lesson: log_prior
        for own in sources
        for lesson, log_prior in zip(
            own, drawn_log_priors(truths[own], sizes[own], lengths[own]), strict=True
        )
    }
    batches = [
        Batch(
            signs[chosen],
            np.concatenate([lessons[i].signs.counts for i in chosen]),
            np.concatenate([log_priors[i] for i in chosen], dtype=np.float32),
            sizes[chosen],
            truths[chosen],
        )
        for chosen in np.array_split(rng.permutation(len(lessons)), -(-len(lessons) // BATCH))
    ]
    doubted = ~np.isin(names, SIZE_SIGNS)
    offsets = _corpus_offsets(signs, truths, sizes, lengths, sources)
    noise = (np.vstack([NOISE * np.eye(len(names)), CORPUS_NOISE * offsets]) * doubted).astype(np.float32)
    penalties = (np.where(doubted, SIGN_PENALTY, 1e-3)[:, None], PENALTY, 0, PENALTY)
    trained = zip(*(_train(batches, noise, penalties, rng) for _ in range(MEMBERS)), strict=True)
    from_collection, from_count, bias, output = (np.concatenate(parts, axis=-1) for parts in trained)
    return replace(
        network, from_collection=from_collection, from_count=from_count, bias=bias, output=output / MEMBERS
    )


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


def _corpus_offsets(signs: Floats, truths: Ints, sizes: Ints, lengths: Floats, sources: list[Ints]) -> Floats:
    """For each corpus, how its signs differ from those of other problems of the same shape."""
    place, crowd = np.log(truths) / np.log(sizes), np.log(sizes) - 3
    shape = np.column_stack([place**0, place, place**2, truths == 1, truths == sizes])
    known = np.column_stack([shape, shape * lengths[:, None], shape * crowd[:, None], lengths**2, crowd**2])
    rest = signs - known @ np.linalg.lstsq(known, signs)[0]
    offsets = np.array([rest[own].mean(axis=0) for own in sources])
    return (offsets - offsets.mean(axis=0)) / np.sqrt(len(sources))


def _train(
    batches: Sequence[Batch], noise: Floats, penalties: Sequence, rng: np.random.Generator
) -> list[Floats]:
    """Adam, with a rate that falls to zero. The signs are shaken along each row of `noise`."""
    shapes = [(noise.shape[1], HIDDEN), (batches[0].counts.shape[1], HIDDEN), (HIDDEN,), (HIDDEN,)]
    weights = [
        rng.normal(0, size, shape).astype(np.float32)
        for size, shape in zip((0.05, 0.3, 0, 0.3), shapes, strict=True)
    ]
    means, squares = ([np.zeros_like(layer) for layer in weights] for _ in range(2))
    steps = max(EPOCHS * len(batches), 400)
    for step in range(steps):
        batch = batches[int(rng.integers(len(batches)))]
        noisy = batch.collections + rng.standard_normal((len(batch.sizes), len(noise)), np.float32) @ noise
        for layer, gradient in enumerate(gradients(weights, batch._replace(collections=noisy))):
            gradient += penalties[layer] * weights[layer]
            means[layer] += 0.1 * (gradient - means[layer])
            squares[layer] += 0.01 * (gradient**2 - squares[layer])
            weights[layer] -= RATE * (1 - step / steps) * means[layer] / (np.sqrt(squares[layer]) + 1e-6)
    return weights


def gradients(weights: Sequence[Floats], batch: Batch) -> list[Floats]:
    """Of the mean cross-entropy, under a softmax over each problem's possible counts."""
    from_collection, from_count, bias, output = weights
    starts = np.cumsum(batch.sizes) - batch.sizes

    def each_count(rows: Floats) -> Floats:
        return np.repeat(rows, batch.sizes, axis=0)

    hidden = np.tanh(each_count(batch.collections @ from_collection + bias) + batch.counts @ from_count)
    scores = hidden @ output + batch.log_priors
    error = np.exp(scores - each_count(np.maximum.reduceat(scores, starts)))
    error /= each_count(np.add.reduceat(error, starts))
    error[starts + batch.truths - 1] -= 1
    error /= len(starts)
    back = error[:, None] * output * (1 - hidden * hidden)
    by_problem = np.add.reduceat(back, starts)
    return [batch.collections.T @ by_problem, batch.counts.T @ back, by_problem.sum(axis=0), hidden.T @ error]
