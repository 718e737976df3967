"""What a collection shows about its number of authors."""

from typing import NamedTuple

import numpy as np

from samehand.arrays import Floats
from samehand.evidence import pair_position, square
from samehand.linkage import average_linkage
from samehand.scoring.fusion.comparison import Comparison
from samehand.scoring.fusion.views import VIEWS

_LEVELS = {"low": 0.2, "middle": 0.5, "high": 0.85}


class Signs(NamedTuple):
    collection: dict[str, float]
    counts: Floats  # a row for each possible number of authors, from 1


def read_signs(comparison: Comparison, fused: Floats) -> Signs:
    """`fused` is the sum of the views' terms for each pair."""
    size = len(comparison.lengths)
    fused = fused - fused.mean()
    z = fused / (fused.std() + 1e-3)
    table = square(z, size)
    nearest = np.argmax(table - 99 * np.eye(size), axis=1)
    best = table[np.arange(size), nearest]
    low, high = np.minimum(np.arange(size), nearest), np.maximum(np.arange(size), nearest)
    nearest_pairs = pair_position(low, high, size)
    counts = _signs_by_count(table)
    first, second = comparison.measures[1:] - comparison.measures[1:].mean(axis=1, keepdims=True)
    signs = {
        "texts": np.log(size),
        "few texts": 1 / size,
        "length": comparison.log_lengths.mean(),
        "length spread": comparison.log_lengths.std(),
        "spread": fused.std(),
        "skew": np.arcsinh(np.mean(z * z * z)),
        "low tail": np.sort(fused)[len(fused) // 20],
        "nearest": best.mean(),
        "loneliest": np.sort(best)[size // 5] * fused.std(),
        "mutual": np.mean(nearest[nearest] == np.arange(size)),
        "best cut": counts[:, 8].max(),
        "measures consistency": np.mean((first * second).sum(0) / ((first**2 + second**2).sum(0) / 2 + 1e-3)),
    }
    for rank, scores in _neighbour_scores(table).items():
        ordered = np.sort(scores)
        signs |= {f"neighbour {rank} {name}": ordered[int(level * size)] for name, level in _LEVELS.items()}
    for family in dict.fromkeys(view.family for view in VIEWS if view.term in comparison.views):
        views = [comparison.views[view.term] for view in VIEWS if view.family == family]
        cosines = np.stack([view.cosines for view in views])
        cosines -= cosines.mean(axis=1, keepdims=True)
        spread = cosines.std(axis=1)
        scaled = cosines / (spread[:, None] + 1e-3)
        consistency = float(np.mean([view.consistency for view in views]))
        signs |= {
            f"{family} consistency": np.arcsinh(10 * consistency),
            f"{family} spread": np.mean(np.log((spread + 0.01) / [view.chance + 0.01 for view in views])),
            f"{family} skew": np.mean(np.arcsinh(np.mean(scaled * scaled * scaled, axis=1))),
            f"{family} nearest": np.log(
                (max(cosines[:, nearest_pairs].mean(), 0) + 0.01) / (max(consistency, 0) + 0.01)
            ),
        }
    return Signs({name: float(value) for name, value in signs.items()}, counts)


def _neighbour_scores(table: Floats) -> dict[int, Floats]:
    """How far each text's nearest, second nearest... neighbours stand above its ordinary ones.

    The unit is what chance would give the nearest, so that it means the same at any size.
    """
    size = len(table)
    ranked = -np.sort(np.where(np.eye(size, dtype=bool), np.inf, -table), axis=1)[:, :-1]
    middle, upper = ranked[:, size // 2 - 1], ranked[:, size // 6]
    unit = (np.mean(upper - middle) + 0.1) * np.sqrt(2 * np.log(size))
    return {rank: (ranked[:, min(rank, size - 1) - 1] - middle) / unit for rank in (1, 3, 9)}


def _signs_by_count(table: Floats) -> Floats:
    """How natural it is to cut the average-linkage tree into each number of groups."""
    size = len(table)
    tree = average_linkage(table)
    left, right = np.diff(tree.spans, axis=1).T
    count = np.arange(size, 0.0, -1)
    last, following = np.r_[tree.heights[0] + 0.3, tree.heights], np.r_[tree.heights, tree.heights[-1] - 0.3]
    share = left * right / (size * (size - 1) / 2)
    joined, explained = np.r_[0, np.cumsum(share)], np.r_[0, np.cumsum(share * tree.heights)]
    correlation = explained / np.sqrt(np.abs(joined * (1 - joined)) + 1e-6)
    alone = size - np.r_[0, np.cumsum((left == 1).astype(int) + (right == 1))]
    columns = [
        count == 1,
        count == size,
        2 * (count - 1) / (size - 1) - 1,
        np.log(count) / 2,
        np.log(size - count + 1) / 2,
        np.arcsinh(last),
        np.arcsinh(following),
        np.minimum(last - following, 2),
        2 * correlation,
        3 * (correlation - correlation.max()),
        alone / size,
        alone / count,
    ]
    return np.array(columns, dtype=np.float32).T[::-1]
