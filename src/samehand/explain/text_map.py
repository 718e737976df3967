"""A map of the texts: each pulls on those most like it, and all push each other apart."""

import numpy as np

from samehand.core.arrays import Floats, Ints, renumber
from samehand.runtime.jit import kernel

NEIGHBOURS = 8
STEPS = 150
PULL = 3.0
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def lay_out(scores: Floats, labels: Ints, shades: tuple[float, float]) -> Floats:
    """A point for each text, inside the unit square. The texts are in the order of their tree."""
    size = len(scores)
    table = np.where(np.eye(size, dtype=bool), -1, scores)
    neighbours = np.argsort(-table, axis=1, kind="stable")[:, : min(NEIGHBOURS, size - 1)]
    strength = np.clip((np.take_along_axis(table, neighbours, 1) - shades[0]) / (shades[1] - shades[0]), 0, 1)
    pulls = PULL * (0.01 + strength**2) / np.sqrt(1 + np.arange(neighbours.shape[1]))
    # Each group starts in one place, since the forces alone would leave some of them torn.
    groups, turns = renumber(labels), np.arange(size)
    middles = (np.bincount(groups, turns) / np.bincount(groups))[groups]
    start = np.sqrt(size * (0.15 + 0.85 * (groups * 0.618034 % 1))) * np.exp(2j * np.pi * middles / size)
    start += 0.3 * np.exp(1j * GOLDEN_ANGLE * turns) * (1 + turns / size)
    x, y = start.real.astype(np.float32), start.imag.astype(np.float32)
    _relax(x, y, np.ascontiguousarray(neighbours), pulls)
    points = np.stack([x, y], axis=1).astype(float)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return 0.5 + points / (2 * np.abs(points).max() + 1e-9)


@kernel(fastmath=True, error_model="numpy")
def _relax(x: Floats, y: Floats, neighbours: Ints, pulls: Floats) -> None:
    size = len(x)
    for step in range(STEPS):
        reach = 0.02 + 0.1 * np.sqrt(size) * (1 - step / STEPS) ** 2
        force, stiffness = np.zeros((size, 2)), np.full(size, 4.0)
        for a in range(size):
            push_x = push_y = np.float32(0)
            for b in range(size):
                across, down = x[a] - x[b], y[a] - y[b]
                push = np.float32(1) / (across * across + down * down + np.float32(0.01))
                push_x, push_y = push_x + across * push, push_y + down * push
            force[a, 0] += push_x - x[a]
            force[a, 1] += push_y - y[a]
            for rank in range(neighbours.shape[1]):
                b, pull = neighbours[a, rank], pulls[a, rank]
                force[a, 0], force[a, 1] = (
                    force[a, 0] + pull * (x[b] - x[a]),
                    force[a, 1] + pull * (y[b] - y[a]),
                )
                force[b, 0], force[b, 1] = (
                    force[b, 0] + pull * (x[a] - x[b]),
                    force[b, 1] + pull * (y[a] - y[b]),
                )
                stiffness[a], stiffness[b] = stiffness[a] + 2 * pull, stiffness[b] + 2 * pull
        for a in range(size):
            scale = min(1 / stiffness[a], reach / (np.hypot(force[a, 0], force[a, 1]) + 1e-9))
            x[a], y[a] = x[a] + scale * force[a, 0], y[a] + scale * force[a, 1]
