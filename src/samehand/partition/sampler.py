"""A Gibbs sampler over partitions, held near a given number of groups.

A partition's log-probability is a sum over its groups: the pair weights inside the group, damped by its
size because its pairs are not independent, and a term that lets large groups attract more texts.
"""

import math

import numpy as np

from samehand.arrays import Floats, Ints
from samehand.jit import kernel

FORBIDDEN = -1e9  # the weight between blocks that must stay apart
REDUNDANCY = 0.25  # how much of a further pair's evidence a group's other pairs already hold
PIN = 1.0  # how firmly the number of groups is held


def sample(weights: Floats, sizes: Ints, start: Ints, sweeps: int, seed: int) -> tuple[Floats, Ints]:
    """How often each two blocks share a group, and the labels after each sweep.

    `weights[a, b]` is the sum over the pairs of texts between blocks a and b, or inside one. The chain
    keeps, on average, as many groups as `start` has.
    """
    texts = np.arange(sizes.sum() + 1)
    damping = 1 / (1 + REDUNDANCY * np.maximum(texts - 2, 0))
    attraction = np.array([math.lgamma(max(size, 1)) for size in texts.tolist()])
    uniforms = np.random.default_rng(seed).random((sweeps + max(sweeps // 5, 3), len(sizes)))
    together, states = _sweep(weights, sizes, start.copy(), damping, attraction, uniforms, sweeps)
    return (together + together.T) / (2 * sweeps), states


@kernel(fastmath=True)
def _sweep(
    weights: Floats,
    sizes: Ints,
    labels: Ints,
    damping: Floats,
    attraction: Floats,
    uniforms: Floats,
    kept: int,
) -> tuple[Floats, Ints]:
    count = len(sizes)
    members, inside = np.zeros(count, np.int64), np.zeros(count)
    groups = 0
    for a in range(count):
        groups += members[labels[a]] == 0
        members[labels[a]] += sizes[a]
        for b in range(a + 1):
            inside[labels[a]] += weights[a, b] * (labels[a] == labels[b])
    wanted, novelty = groups, 0.0  # the log-weight of a new group adapts, to keep the number wanted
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
                    odds[group] += FORBIDDEN if offered else novelty - PIN * (groups + 0.5 - wanted)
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
            novelty += PIN * (wanted - groups) / count * (1.0 if sweep < 0 else 0.2)
        if sweep >= 0:
            states[sweep] = labels
    return together, states
