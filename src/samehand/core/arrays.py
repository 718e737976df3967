"""Array types, and the archive format in which arrays are stored."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Array = NDArray[Any]

ROUNDING = 1e-6  # relative; about ten units in the last place of a 32-bit float


def pack(arrays: Mapping[str, Array]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)  # type: ignore[arg-type]
    return buffer.getvalue()


def unpack(path: Path) -> dict[str, Array]:
    with np.load(path, allow_pickle=False) as archive:
        return dict(archive)


def renumber(labels: Ints) -> Ints:
    """The same groups, numbered from 0 in order of first appearance."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


def members(labels: Ints) -> list[Ints]:
    """The positions in each group, for labels numbered from 0 without gaps."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def by_label(labels: Ints, count: int) -> tuple[Ints, Ints]:
    """The positions in the order of their labels, stably; and the bounds of each of `count` labels."""
    keys = labels.astype(np.int64) << 32 | np.arange(len(labels))  # far quicker to sort than by argsort
    return np.sort(keys) & 0xFFFFFFFF, np.r_[0, np.cumsum(np.bincount(labels, minlength=count))]


def ranks_within(labels: Ints, values: Floats) -> Ints:
    """Each value's place among those of its label, the highest first."""
    order = np.argsort(labels - values / (3 * np.abs(values).max(initial=1).astype(float)))
    counts, ranks = np.bincount(labels), np.empty(len(labels), int)
    ranks[order] = np.arange(len(labels)) - np.repeat(np.cumsum(counts) - counts, counts)
    return ranks


def z_scores(values: Floats, ddof: int = 0) -> Floats:
    """Down each column. A column that varies by no more than rounding is all 0."""
    spread = values.std(axis=0, ddof=ddof)
    varies = spread > ROUNDING * np.abs(values).max(axis=0)
    return (values - values.mean(axis=0)) / np.where(varies, spread, np.inf)


def components(count: int, first: Ints, second: Ints) -> Ints:
    """For each of `count` nodes, the lowest node that the edges `first`-`second` join it to."""
    lowest = np.arange(count)
    while (apart := lowest[first] != lowest[second]).any():
        ends = lowest[first[apart]], lowest[second[apart]]
        np.minimum.at(lowest, np.maximum(*ends), np.minimum(*ends))
        while (lowest != (further := lowest[lowest])).any():
            lowest = further
    return lowest
