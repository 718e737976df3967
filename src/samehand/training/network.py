"""Training the network that estimates the number of authors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from samehand.arrays import Floats, Ints
from samehand.scoring.fusion.census import Signs
from samehand.scoring.fusion.model import CountNetwork

HIDDEN = 24
MEMBERS = 4  # networks trained apart, then laid side by side as one
EPOCHS = 20
BATCH = 48
RATE = 0.02
# There are few corpora, and the signs can tell them apart. Noise on the signs, and a penalty on their
# weights, keep the network from learning each corpus's ways.
NOISE = 0.38
PENALTIES = (1e-2, 1e-4, 0.0, 1e-4)


class Batch(NamedTuple):
    collections: Floats  # a row for each problem
    counts: Floats  # a row for each possible count of each problem
    sizes: Ints
    truths: Ints


def fit_network(problems: Sequence[tuple[Signs, int]], seed: int) -> CountNetwork:
    """From each problem's signs and true number of authors."""
    signs, authors = zip(*problems, strict=True)
    rng = np.random.default_rng(seed)
    values = np.array([list(sign.collection.values()) for sign in signs])
    empty = np.empty(0)
    network = CountNetwork(list(signs[0].collection), values.mean(0), values.std(0) + 1e-3, *[empty] * 4)
    batches = [
        Batch(
            np.array([network.standardise(signs[i]) for i in chosen], dtype=np.float32),
            np.concatenate([signs[i].counts for i in chosen]),
            np.array([len(signs[i].counts) for i in chosen]),
            np.array([authors[i] for i in chosen]),
        )
        for chosen in np.array_split(rng.permutation(len(signs)), -(-len(signs) // BATCH))
    ]
    members = zip(*(_train(batches, rng) for _ in range(MEMBERS)), strict=True)
    from_collection, from_count, bias, output = (np.concatenate(parts, axis=-1) for parts in members)
    return replace(
        network, from_collection=from_collection, from_count=from_count, bias=bias, output=output / MEMBERS
    )


def _train(batches: Sequence[Batch], rng: np.random.Generator) -> list[Floats]:
    """Adam, with a rate that falls to zero."""
    shapes = [
        (batches[0].collections.shape[1], HIDDEN),
        (batches[0].counts.shape[1], HIDDEN),
        *[(HIDDEN,)] * 2,
    ]
    weights = [
        rng.normal(0, size, shape).astype(np.float32)
        for size, shape in zip((0.05, 0.3, 0, 0.3), shapes, strict=True)
    ]
    means, squares = ([np.zeros_like(layer) for layer in weights] for _ in range(2))
    steps = max(EPOCHS * len(batches), 300)
    for step in range(steps):
        batch = batches[int(rng.integers(len(batches)))]
        noisy = batch.collections + NOISE * rng.standard_normal(batch.collections.shape, dtype=np.float32)
        for layer, gradient in enumerate(gradients(weights, batch._replace(collections=noisy))):
            gradient += PENALTIES[layer] * weights[layer]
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
    scores = hidden @ output
    error = np.exp(scores - each_count(np.maximum.reduceat(scores, starts)))
    error /= each_count(np.add.reduceat(error, starts))
    error[starts + batch.truths - 1] -= 1
    error /= len(starts)
    back = error[:, None] * output * (1 - hidden * hidden)
    by_problem = np.add.reduceat(back, starts)
    return [batch.collections.T @ by_problem, batch.counts.T @ back, by_problem.sum(axis=0), hidden.T @ error]
