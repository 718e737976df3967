"""The probability for a pair of texts, from their views and from the groups that the rounds left."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.scoring.fusion.large.model import chunks, columns
from samehand.scoring.fusion.large.rounds import FITTED_GROUP, State, describe_collection
from samehand.scoring.fusion.large.tables import distinct

# The pairs inside groups are all listed, unless there are more than this many in all and for each text.
MOST_INSIDE, MOST_INSIDE_EACH = 1_000_000, 12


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
        room, near = max(MOST_INSIDE, MOST_INSIDE_EACH * len(order)), np.arange(len(order))
        for step in range(1, len(order)):  # so only the largest groups can be left incomplete
            near = near[near + step < len(order)]
            near = near[labels[near] == labels[near + step]]
            if not len(near) or (room := room - len(near)) < 0:
                break
            pairs.append((order[near], order[near + step]))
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
