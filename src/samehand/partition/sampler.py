"""A Gibbs sampler over partitions, with the number of groups either held or free.

A partition's log-probability is a sum over its groups: the pair weights inside the group, damped by its
size because its pairs are not independent, and a term that lets large groups attract more texts.
"""

import math

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.runtime.jit import kernel

FORBIDDEN = -1e9  # the weight between blocks that must stay apart
PIN = 1.0  # how firmly the number of groups is held


def sample(
    weights: Floats, sizes: Ints, start: Ints, sweeps: int, seed: int, least_novelty: float = FORBIDDEN
) -> tuple[Floats, Ints]:
    """How often each two blocks share a group, and the labels after each sweep.

    `weights[a, b]` is the sum over the pairs of texts between blocks a and b, or inside one. The chain
    keeps, on average, as many groups as `start` has, unless that would take the log-weight of a new group
    below `least_novelty`.
    """
    return _run(weights, sizes, start, sweeps, seed, None, least_novelty)[:2]


def sample_freely(
    weights: Floats, sizes: Ints, start: Ints, sweeps: int, seed: int, novelties: Floats
) -> tuple[Floats, Ints]:
    """The same, with the number of groups free. A new group beside g others has `novelties[g]`."""
    return _run(weights, sizes, start, sweeps, seed, novelties, FORBIDDEN)[:2]


def steady_novelty(weights: Floats, start: Ints, sweeps: int, seed: int) -> float:
    """The log-weight of a new group at which single texts keep as many groups as `start` has."""
    return _run(weights, np.ones(len(start), np.int64), start, sweeps, seed, None, FORBIDDEN)[2]


def redundancy(groups: int, texts: int) -> float:
    """How much of a further pair's evidence a group's other pairs already hold.

    More where most authors have one text, since there a large, close group is likelier to be a genre.
    """
    return 0.25 * math.exp(2 * (groups / texts - 0.4))


def _run(
    weights: Floats, sizes: Ints, start: Ints, sweeps: int, seed: int, novelties: Floats | None, least: float
) -> tuple[Floats, Ints, float]:
    texts = np.arange(sizes.sum() + 1)
    damping = 1 / (1 + redundancy(len(set(start.tolist())), int(sizes.sum())) * np.maximum(texts - 2, 0))
    attraction = np.array([math.lgamma(max(size, 1)) for size in texts.tolist()])
    uniforms = np.random.default_rng(seed).random((sweeps + max(sweeps // 5, 3), len(sizes)))
    pin = PIN if novelties is None else 0.0
    rule = (np.zeros(len(sizes)) if novelties is None else novelties, pin, least)
    together, states, novelty = _sweep(
        weights, sizes, start.copy(), damping, attraction, uniforms, sweeps, rule
    )
    return (together + together.T) / (2 * sweeps), states, novelty


@kernel(fastmath=True)
def _sweep(
    weights: Floats,
    sizes: Ints,
    labels: Ints,
    damping: Floats,
    attraction: Floats,
    uniforms: Floats,
    kept: int,
    rule: tuple[Floats, float, float],
) -> tuple[Floats, Ints, float]:
    novelties, pin, least_novelty = rule
    count = len(sizes)
    members, inside = np.zeros(count, np.int64), np.zeros(count)
    groups = 0
    for a in range(count):
        groups += members[labels[a]] == 0
        members[labels[a]] += sizes[a]
        for b in range(a + 1):
            inside[labels[a]] += weights[a, b] * (labels[a] == labels[b])
    wanted, novelty = groups, 0.0  # the log-weight of a new group adapts, to keep the number wanted
    steady = 0.0
    links, odds = np.empty(count), np.empty(count)
    together, states = np.zeros((count, count)), np.empty((kept, count), np.int64)
    for sweep in range(kept - len(uniforms), kept):
        for a in range(count):
            links[:] = 0
            for b in range(count):
                links[labels[b]] += weights[a, b]
            own, size, group = weights[a, a], sizes[a], labels[a]
            members[group] -= size
            inside[group] -= links[group]
            links[group] -= own
            groups -= members[group] == 0

            best, offered = -1e30, False
            for group in range(count):
                before = members[group]
                odds[group] = (
                    damping[before + size] * (inside[group] + links[group] + own)
                    - damping[before] * inside[group]
                    + attraction[before + size]
                    - attraction[before]
                )
                if before == 0:  # one empty group stands for them all
                    fresh = max(novelties[groups] + novelty - pin * (groups + 0.5 - wanted), least_novelty)
                    odds[group] += FORBIDDEN if offered else fresh
                    offered = True
                best = max(best, odds[group])
            total = 0.0
            for group in range(count):
                odds[group] = np.exp(np.float32(odds[group] - best)) if odds[group] > best - 20 else 0.0
                total += odds[group]
            if sweep >= 0:  # the chances, rather than the draw, make a far less noisy estimate
                for b in range(count):
                    together[a, b] += odds[labels[b]] / total

            left, chosen = uniforms[sweep, a] * total, 0
            for group in range(count):
                if odds[group] > 0:
                    chosen = group
                    left -= odds[group]
                    if left < 0:
                        break
            groups += members[chosen] == 0
            labels[a] = chosen
            members[chosen] += size
            inside[chosen] += links[chosen] + own
            novelty += pin * (wanted - groups) / count * (1.0 if sweep < 0 else 0.2)
        if sweep >= 0:
            states[sweep] = labels
            steady += (novelty - pin * (groups - wanted)) / kept
    return together, states, steady
