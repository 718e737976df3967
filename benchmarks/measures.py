"""The figures of one answer to one problem, and their means. docs/data.md defines them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from samehand.evaluation.metrics import average_precision, bcubed

Figures = dict[str, float]

COLUMNS = ("F", "MAP", "misplaced", "sure-false", "sure-true", "Brier", "range")
SURE = 0.9


def f_score(truth: ArrayLike, labels: ArrayLike) -> float:
    return bcubed(np.asarray(labels), np.asarray(truth))[0]


def misplaced(truth: ArrayLike, labels: ArrayLike) -> float:
    """The share of texts whose companions in a group are mostly by other people."""
    together, same = np.equal.outer(labels, labels), np.equal.outer(truth, truth)
    own, foreign = (together & same).sum(axis=1) - 1, (together & ~same).sum(axis=1)
    return float(np.mean(foreign > own))


def measure(
    truth: Sequence[int],
    labels: ArrayLike,
    links: Sequence[tuple],
    author_range: tuple[int, int] | None = None,
) -> Figures:
    """`links` are (position, position, probability), best first. A figure that is undefined is left out."""
    authors, ends = np.asarray(truth), np.array([link[:2] for link in links])
    scores, hits = np.array([link[2] for link in links]), authors[ends[:, 0]] == authors[ends[:, 1]]
    figures = {
        "F": f_score(truth, labels),
        "misplaced": misplaced(truth, labels),
        "sure-false": len(np.unique(ends[(scores >= SURE) & ~hits])) / len(truth),
        "sure-true": len(np.unique(ends[(scores >= SURE) & hits])) / len(truth),
        "Brier": float(np.mean((scores - hits) ** 2)),
    }
    count = len(set(truth))
    if 1 < count < len(truth):  # otherwise every ranking is as good as any other
        figures["MAP"] = average_precision(hits, scores, true_pairs(truth)) or 0.0
    if author_range:
        figures["range"] = float(author_range[0] <= count <= author_range[1])
    return figures


def true_pairs(truth: Sequence[int]) -> int:
    sizes = np.bincount(truth)
    return int(sizes @ (sizes - 1)) // 2


def gather(rows: Iterable[Mapping[str, float]]) -> dict[str, list[float]]:
    """Each figure's values, from the rows that have it."""
    values = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            values[name].append(float(value))
    return values


def means(rows: Iterable[Mapping[str, float]]) -> Figures:
    return {name: float(np.mean(values)) for name, values in gather(rows).items()}
