"""Values for some pairs of numbers."""

from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Floats, Ints


class Table(NamedTuple):
    keys: Ints  # sorted
    values: Floats

    def at(self, first: Ints, second: Ints) -> Floats:
        """0 for the pairs that are not listed."""
        if not len(self.keys):
            return np.zeros(len(first), np.float32)
        wanted = key(first, second)
        places = np.searchsorted(self.keys, wanted).clip(max=len(self.keys) - 1)
        return self.values[places] * (self.keys[places] == wanted)

    def pairs(self) -> tuple[Ints, Ints]:
        return split(self.keys)


def key(first: Ints, second: Ints) -> Ints:
    return first.astype(np.int64, copy=False) << 32 | second


def split(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> 32, keys & 0xFFFFFFFF


def summed(first: Ints, second: Ints, values: Floats) -> Table:
    keys, places = np.unique(key(first, second), return_inverse=True)
    return Table(keys, np.bincount(places, values).astype(np.float32))


def distinct(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Each pair once, sorted."""
    keys = np.sort(key(first, second))
    return split(keys[np.diff(keys, prepend=-1) > 0])


def ranks(owners: Ints, values: Floats) -> Ints:
    """Each probability's place among those of its owner, the highest at 0."""
    order = np.argsort(owners - values.astype(float) / 2, kind="stable")
    places = np.empty(len(owners), np.int64)
    places[order] = np.arange(len(owners))
    return places - np.r_[0, np.cumsum(np.bincount(owners))][owners]
