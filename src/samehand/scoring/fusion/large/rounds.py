"""Groups grow in rounds. Each pools the groups' texts, finds candidates, and then merges or moves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints, renumber
from samehand.core.evidence import sigmoid
from samehand.partition.sparse_linkage import join
from samehand.runtime.jit import kernel
from samehand.runtime.run import Run
from samehand.scoring.fusion.large.model import Judge, chunks, columns
from samehand.scoring.fusion.large.search import nearest
from samehand.scoring.fusion.large.space import CHANCES, Space, Units
from samehand.scoring.fusion.large.tables import Table, distinct, ranks, summed

RIVALS = 5
FUSED = (-9, 12)  # the range in which fused scores are told apart
SMALL_GROUP = 0.25  # added to the probability needed, over a group's size: joining a small one gains less
KEPT_LINKS = 10  # of each text, after the first round
# The model has seen no more than this, so beyond it nothing changes.
FITTED_TEXTS = (250, 30_000)
FITTED_GROUP = 40


class Round(NamedTuple):
    moves: bool  # single texts move between groups, or else whole groups merge
    candidates: int  # for each
    postings: int  # read for each
    least: float  # the probability needed


ROUNDS = (
    Round(False, 20, 12_000, 0.45),
    Round(False, 10, 5000, 0.33),
    Round(False, 10, 5000, 0.27),
    Round(True, 4, 2000, 0.2),
    Round(False, 10, 5000, 0.27),
    Round(True, 4, 2000, 0.25),
)


class State(NamedTuple):
    labels: Ints  # a text that has just left its group has a number beyond all the others
    links: Table  # from the first round: the probability for each text and its nearest, the lower first
    fits: Table  # from the latest move: the probability for each text and its nearest groups

    @classmethod
    def start(cls, size: int) -> State:
        empty = Table(np.empty(0, np.int64), np.empty(0, np.float32))
        return cls(np.arange(size), empty, empty)


@dataclass(frozen=True, eq=False)
class Candidates:
    """A round's Question. Nodes are the groups and, in a round of moves, the texts after them."""

    step: Round
    labels: Ints
    nodes: Floats  # a row for each, as `_describe` gives it
    group: Ints
    other: Ints  # the node of a text, or of a group with fewer texts
    inside: Array  # the text is now in the group
    closeness: Floats
    chance: Floats  # of the closeness
    linked: Floats  # the sum of the first round's probabilities between the two
    collection: tuple[float, float]

    def __len__(self) -> int:
        return len(self.group)

    @property
    def groups(self) -> int:
        return int(self.labels.max()) + 1

    @cached_property
    def usual(self) -> Floats:
        """Each node's mean closeness to its candidates, which a shared language or genre raises."""

        def total(values: Floats | None) -> Array:
            return np.add(*(np.bincount(end, values, len(self.nodes)) for end in (self.group, self.other)))

        return columns(*map(total, self.closeness.T)) / columns(total(None).clip(1))

    def evidence(self, part: slice) -> Floats:
        group, other = self.group[part], self.other[part]
        usual, linked = self.usual[group] + self.usual[other], np.log1p(self.linked[part])
        return columns(
            self.closeness[part], usual, self.nodes[group], self.nodes[other], linked, *self.collection, 1
        )

    def signs(self, fused: Floats) -> Iterator[Floats]:
        best = _best_few(self.group, self.other, fused, len(self.nodes)).clip(*FUSED)
        asking = best[self.groups :] if self.step.moves else best
        # How many have one clear match shows how much company the collection's texts have.
        company = float(np.log(sigmoid(asking[:, 0]).mean())), float(np.median(asking[:, 0] - asking[:, 2]))
        for part in chunks(len(self)):
            own, context = fused[part].clip(*FUSED), []
            for rivals in (best[self.group[part]], best[self.other[part]]):
                context += [np.where(own >= rivals[:, 0], rivals[:, 1], rivals[:, 0]), rivals[:, 2::2]]
            linked = np.sqrt(self.linked[part].clip(max=100))
            evidence = self.evidence(part)[:, :-1]
            yield columns(evidence, own, *context, self._kinship(part), self.inside[part], linked, *company)

    def _kinship(self, part: slice) -> Floats:
        """Two halves of one author's work are as like each other as each is like itself. Dialects are not."""
        cosine = np.sinh(self.closeness[part]) @ (CHANCES * self.chance / len(self.chance))
        own = self.nodes[self.group[part], -1] * self.nodes[self.other[part], -1]
        return columns(cosine, (own > 0) * np.clip(cosine / np.sqrt(own + 1e-3), 0, 1.5), own > 0)


def play(space: Space, state: State, step: Round, judge: Judge, run: Run) -> State:
    asked = ask(space, state, step, run)
    return settle(asked, sigmoid(judge.log_odds(asked)), state)


def ask(space: Space, state: State, step: Round, run: Run) -> Candidates:
    labels = renumber(state.labels)
    groups = space.pooled(labels)
    queries = space.texts if step.moves else groups
    other, group = nearest(space, queries, groups, step.candidates + 1, step.postings, run)

    first, second = state.links.pairs()
    ends, far = np.r_[first, second], labels[np.r_[second, first]]
    linked = summed(ends if step.moves else labels[ends], far, np.tile(state.links.values, 2))
    near, far = (end[linked.values > 0.1] for end in linked.pairs())
    other, group = np.r_[other, near], np.r_[group, far]
    if step.moves:
        group, other = distinct(np.r_[group, labels], np.r_[other, np.arange(space.size)])
        inside = labels[other] == group
        wanted = ~inside | (groups.sizes[group] > 1)
    else:
        place = np.argsort(np.lexsort((groups.lengths, groups.sizes)))
        swap = place[other] > place[group]
        group, other = distinct(np.choose(swap, [group, other]), np.choose(swap, [other, group]))
        inside, wanted = np.zeros(len(group), dtype=bool), group != other
    group, other, inside = group[wanted], other[wanted], inside[wanted]
    return Candidates(
        step,
        labels,
        np.concatenate(
            [_describe(groups, labels, space), *([_describe(queries, None, space)] if step.moves else [])]
        ),
        group,
        other + step.moves * len(groups.sizes),
        inside,
        space.closeness(groups, queries, group, other, run, inside),
        space.scales.chance,
        linked.at(other, group),
        describe_collection(space.size, space.log_length),
    )


def settle(asked: Candidates, probabilities: Floats, state: State) -> State:
    sizes = np.bincount(asked.labels)
    if asked.step.moves:
        return _move(asked, probabilities, sizes, state)
    labels = join(sizes, asked.group, asked.other, probabilities, asked.step.least)[asked.labels]
    if len(state.links.keys) or len(sizes) < len(labels):
        return state._replace(labels=labels)
    ends = np.stack([asked.group, asked.other])
    kept = (ranks(ends.ravel(), np.tile(probabilities, 2)).reshape(2, -1) < KEPT_LINKS).any(axis=0)
    return state._replace(
        labels=labels, links=summed(ends[:, kept].min(axis=0), ends[:, kept].max(axis=0), probabilities[kept])
    )


def _move(asked: Candidates, probabilities: Floats, sizes: Ints, state: State) -> State:
    """Each text goes to its likeliest group, or leaves to be alone. Texts that are alone take in nobody."""
    text = asked.other - len(sizes)
    needed = asked.step.least + SMALL_GROUP / (sizes[asked.group] - asked.inside)
    enough = np.flatnonzero((probabilities >= needed) & (sizes[asked.group] > 1))
    best = enough[ranks(text[enough], probabilities[enough]) == 0]
    labels = np.where(sizes[asked.labels] > 1, len(sizes) + np.arange(len(asked.labels)), asked.labels)
    labels[text[best]] = asked.group[best]
    kept = probabilities > 0.01
    return State(labels, state.links, summed(text[kept], asked.group[kept], probabilities[kept]))


def describe_collection(size: int, log_length: float) -> tuple[float, float]:
    return float(np.log(np.clip(size, *FITTED_TEXTS) / 5000)), float(np.clip(log_length - 7, -2, 1.5))


def _describe(units: Units, labels: Ints | None, space: Space) -> Floats:
    """Logarithms of each one's size and its texts' mean length, and how much of its square they share."""
    sizes, shared = units.sizes, np.zeros(len(units.sizes))
    if labels is not None:
        apart = columns(*(np.bincount(labels, view) for view in space.texts.squares.T))
        shared = ((units.squares - apart) / (units.squares + space.scales.floors)).mean(axis=1)
        shared = (shared * sizes / np.maximum(sizes - 1, 1)).clip(0.01, 1) * (sizes > 1)
    return columns(
        np.log(np.minimum(sizes, FITTED_GROUP)), np.log(units.lengths / sizes).clip(4, 9) - 7, shared
    )


@kernel()
def _best_few(first: Ints, second: Ints, values: Floats, nodes: int) -> Floats:
    """Each node's highest values, falling."""
    best = np.full((nodes, RIVALS), -np.inf, np.float32)
    for pair in range(len(values)):
        for node in (first[pair], second[pair]):
            value = values[pair]
            if value > best[node, RIVALS - 1]:
                for place in range(RIVALS):
                    best[node, place], value = max(value, best[node, place]), min(value, best[node, place])
    return best
