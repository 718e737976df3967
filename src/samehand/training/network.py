"""Training the network that estimates the number of authors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Floats, Ints, members
from samehand.scoring.fusion.census import SIZE_SIGNS, Signs
from samehand.scoring.fusion.model import CountNetwork
from samehand.training.confounds import corpus_offsets, drawn_log_priors

HIDDEN = 24
MEMBERS = 4  # networks trained apart, then laid side by side as one
EPOCHS = 16
BATCH = 48
RATE = 0.02
# There are few corpora, and the signs can tell them apart. Noise on the signs, noise along the directions in
# which corpora differ, and a penalty on the signs' weights keep the network from learning each one's ways.
NOISE, CORPUS_NOISE = 0.4, 1.0
SIGN_PENALTY, SIZE_PENALTY, PENALTY = 2.5e-2, 1e-3, 3e-4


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
    offsets = corpus_offsets(signs, truths, sizes, lengths, sources)
    noise = (np.vstack([NOISE * np.eye(len(names)), CORPUS_NOISE * offsets]) * doubted).astype(np.float32)
    penalties = (np.where(doubted, SIGN_PENALTY, SIZE_PENALTY)[:, None], PENALTY, 0, PENALTY)
    trained = zip(*(_train(batches, noise, penalties, rng) for _ in range(MEMBERS)), strict=True)
    from_collection, from_count, bias, output = (np.concatenate(parts, axis=-1) for parts in trained)
    return replace(
        network, from_collection=from_collection, from_count=from_count, bias=bias, output=output / MEMBERS
    )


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
