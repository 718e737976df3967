"""The sampler against the exact posterior, found by listing every partition."""

import math
from itertools import product

import numpy as np

from samehand.partition import sampler

SIZES = np.array([1, 2, 1, 3, 1])


def exact(weights, sizes, novelties):
    """The probability of each partition, by its labels in order of first appearance."""
    odds = {}
    for labels in product(range(len(sizes)), repeat=len(sizes)):
        if any(label > max(labels[:place], default=-1) + 1 for place, label in enumerate(labels)):
            continue
        log_odds = sum(novelties[: max(labels) + 1])
        for label in set(labels):
            group = np.array(labels) == label
            texts = sizes[group].sum()
            inside = np.triu(weights[np.ix_(group, group)]).sum()
            log_odds += inside / (1 + sampler.redundancy(len(sizes), sizes.sum()) * max(texts - 2, 0))
            log_odds += math.lgamma(texts)
        odds[labels] = math.exp(log_odds)
    return {labels: value / sum(odds.values()) for labels, value in odds.items()}


def some_weights():
    weights = np.random.default_rng(1).normal(size=(5, 5))
    return (weights + weights.T) * np.where(np.eye(5), SIZES > 1, 1)


def test_a_free_chain_has_the_exact_chances():
    weights, novelties = some_weights(), np.array([0, 1.0, 2, 0.5, -1])
    weights[0, 1] = weights[1, 0] = sampler.FORBIDDEN
    expected = sum(
        p * np.equal.outer(labels, labels) for labels, p in exact(weights, SIZES, novelties).items()
    )
    together, states = sampler.sample_freely(weights, SIZES, np.arange(5), 40_000, 0, novelties)
    assert np.abs(np.triu(together - expected, 1)).max() < 0.015
    assert (states[:, 0] != states[:, 1]).all()


def test_a_held_chain_keeps_its_count_unless_new_groups_are_kept_open():
    def mean_count(*least_novelty):
        states = sampler.sample(
            np.full((12, 12), -1.0), np.ones(12, int), np.arange(12) % 2, 500, 0, *least_novelty
        )[1]
        return np.mean([len(set(state)) for state in states])

    assert abs(mean_count() - 2) < 0.2
    assert mean_count(0.0) > 3


def test_the_steady_novelty_keeps_a_free_chain_at_that_count():
    weights = np.random.default_rng(2).normal(size=(30, 30))
    weights, start = np.triu(weights, 1) + np.triu(weights, 1).T, np.arange(30) % 12
    novelties = np.full(30, sampler.steady_novelty(weights, start, 500, 0))
    states = sampler.sample_freely(weights, np.ones(30, int), start, 1000, 1, novelties)[1]
    assert abs(np.mean([len(set(state)) for state in states]) - 12) < 1
