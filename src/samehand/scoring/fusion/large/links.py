"""The probability for a pair of texts, from their views and from the groups that the rounds left."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samehand.arrays import Floats, Ints
from samehand.scoring.fusion.large.model import chunks, columns
from samehand.scoring.fusion.large.rounds import FITTED_GROUP, State, describe_collection
from samehand.scoring.fusion.large.tables import distinct

MATES = 20  # in a group, each text is listed with this many before it and after it


@dataclass(frozen=True, eq=False)
class Outcome:
    """What the rounds found about each text."""

    state: State
    lengths: Floats

    @cached_property
    def collection(self) -> tuple[float, ...]:
        company = np.log([self.texts[:, 3].mean() + 0.01, np.exp(self.texts[:, 1]).mean()])
        return (
            *describe_collection(len(self.lengths), float(np.log(self.lengths).mean())),
            *company.tolist(),
        )

    @cached_property
    def texts(self) -> Floats:
        """For each: its length, its group's size, its fit there, its best fit, its group's mean fit."""
        labels, fits = self.state.labels, self.state.fits
        sizes, own = np.bincount(labels)[labels], fits.at(np.arange(len(labels)), labels)
        best = np.zeros(len(labels), np.float32)
        np.maximum.at(best, fits.pairs()[0], fits.values)
        length, size = np.log(self.lengths).clip(4, 9) - 7, np.log(np.minimum(sizes, FITTED_GROUP))
        return columns(length, size, own, best, np.bincount(labels, own)[labels] / sizes)

    def listed_pairs(self) -> tuple[Ints, Ints]:
        """Each text's best links, and its links inside its group."""
        order = np.argsort(self.state.labels, kind="stable")
        labels, pairs = self.state.labels[order], [self.state.links.pairs()]
        for step in range(1, MATES + 1):
            same = labels[step:] == labels[:-step]
            pairs.append((order[:-step][same], order[step:][same]))
        return distinct(*map(np.concatenate, zip(*pairs, strict=True)))

    def signs_of_company(self, first: Ints, second: Ints, probabilities: Floats) -> Floats:
        """For each text, what bears on whether its author wrote no other."""
        best, total = np.zeros(len(self.lengths), np.float32), np.zeros(len(self.lengths))
        for end in (first, second):
            np.maximum.at(best, end, probabilities)
            total += np.bincount(end, probabilities, len(total))
        return columns(self.texts, np.log(best + 1e-3), np.log(total.clip(max=20) + 1e-3), *self.collection)


@dataclass(frozen=True, eq=False)
class Links:
    """The last Question: pairs of texts, the lower first."""

    outcome: Outcome
    first: Ints
    second: Ints
    closeness: Floats

    def __len__(self) -> int:
        return len(self.first)

    def evidence(self, part: slice) -> Floats:
        length = self.outcome.texts[self.first[part], 0] + self.outcome.texts[self.second[part], 0]
        return columns(self.closeness[part], length, *self.outcome.collection, 1)

    def signs(self, fused: Floats) -> Iterator[Floats]:
        labels, links, fits = self.outcome.state
        for part in chunks(len(self)):
            a, b = self.first[part], self.second[part]
            one, other = self.outcome.texts[a], self.outcome.texts[b]
            there, back = fits.at(a, labels[b]), fits.at(b, labels[a])
            chances = np.column_stack([np.minimum(there, back), np.maximum(there, back), links.at(a, b)])
            yield columns(
                fused[part].clip(-16, 6),
                labels[a] == labels[b],
                np.log((chances + 0.003) / (1.003 - chances)),
                np.minimum(one, other),
                np.maximum(one, other),
                *self.outcome.collection,
            )
