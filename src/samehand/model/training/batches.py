"""Examples side by side as PyTorch's tensors, with the twin of `model.graph.Graph`."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from samehand.core.arrays import Floats
from samehand.model import graph, levels
from samehand.model.comparison import ABSOLUTE, MOST_FOR_ALL_PAIRS, RELATIVE, describe
from samehand.model.conditions import Conditions, Contests, conditions
from samehand.model.counting import TABLES
from samehand.model.layers import Weights
from samehand.model.training.examples import Example, imagine_request

# A new language or genre shifts the absolute evidence of all its pairs alike. In standard deviations:
KIND_SHIFT, AUTHOR_SHIFT, WORK_SHIFT = 0.4, 0.12, 0.9
TEXT_NOISE = 0.06  # keeps the network from learning problems by heart
SHARE_PLAINER = 0.2
MOST_STEADYING = 0.55  # the share of their scatter that scores lose, at the usual strength
PLAINER_ERRORS = 6  # times as often, users are wrong about those. Such cases are else too rare to learn from
# What is then added to a pair's levels and rare features, at the least and at the most.
PLAINER_FALSE = (-1.5, -3, -1, -0.8, -0.5), (2, -1.5, 1, -0.3, -0.1)
PLAINER_TRUE = (1, 0.8, 0, 0.3, 0.1), (3, 2, 4, 1, 0.6)


class Batch(NamedTuple):
    graph: "Graph"
    texts: Tensor
    pairs: Tensor
    given: Conditions
    authors: Tensor  # for each text
    signers: Tensor
    shapes: Tensor  # for each example: its number, or -1
    counts: Tensor  # ... the number of its authors, or 0 where that was given


def collate(examples: Sequence[Example], w: Weights, rng: random.Random, jitter: bool = True) -> Batch:
    rows, texts, pairs, contests, kinds, people = [], 0, 0, 0, 0, 0
    for example in examples:
        is_plainer = jitter and rng.random() < SHARE_PLAINER and _can_be_plainer(example)
        example = _varied(example, is_plainer, rng) if jitter else example
        request, signers = imagine_request(example, rng, PLAINER_ERRORS if is_plainer else 1)
        given, size = conditions(w, example.weighed, request), len(example.authors)
        own = given.contests
        rows.append(
            (
                *(example.first + texts, example.second + texts, example.kinds + kinds, [size]),
                *(example.texts, example.pairs),
                *(given.prior.repeat(len(example.first), 0), given.pairs, given.texts),
                *(own.pairs + pairs, own.of_pair + contests, own.texts + texts, *own[3:]),
                *(example.authors + people, np.where(signers < 0, -1, signers + people)),
                *([example.shape], [0 if request.authors else len(np.unique(example.authors))]),
            )
        )
        texts, pairs, contests = texts + size, pairs + len(example.first), contests + len(own.texts)
        kinds, people = (
            kinds + example.kinds.max() + 1,
            people + max(example.authors.max(), signers.max()) + 1,
        )
    joined = (torch.from_numpy(np.concatenate(column)) for column in zip(*rows, strict=True))
    tables = (table.float() if table.is_floating_point() else table.long() for table in joined)
    twin, inputs = Graph(*islice(tables, 4)), list(islice(tables, 2))
    given = Conditions._make([*islice(tables, 3), Contests._make(islice(tables, 6))])
    return Batch._make([twin, *inputs, given, *tables])


def _can_be_plainer(example: Example) -> bool:
    """Not with a search or a reference, whose other pairs are gone."""
    return len(example.texts) <= MOST_FOR_ALL_PAIRS and not example.texts[:, 6:12].any()


def _varied(example: Example, is_plainer: bool, rng: random.Random) -> Example:
    draws = np.random.default_rng(rng.getrandbits(32))
    kind, author, work = draws.normal(0, (KIND_SHIFT, AUTHOR_SHIFT, WORK_SHIFT))
    pairs, texts = torch.from_numpy(example.pairs).float().numpy(), example.texts.astype(np.float32)
    texts += draws.normal(0, TEXT_NOISE, texts.shape[1]) * (texts != 0)
    if is_plainer:
        _make_plainer(example, pairs, texts, draws)
    pairs[:, ABSOLUTE] = levels.bounded(pairs[:, ABSOLUTE] + np.array([kind, author, work], np.float32))
    for own in (texts[:, :6], texts[:, 6:12]):  # their means over the cohort, and over any reference
        own[:, 2:5] += np.array([kind / 2, author, work / 2]) * (own[:, 5:] > 0)
        own[:, 2].clip(max=levels.SUREST_KIND / 2, out=own[:, 2])
    return example._replace(pairs=pairs, texts=texts)


def _make_plainer(example: Example, pairs: Floats, texts: Floats, draws: np.random.Generator) -> None:
    """In place. Few writers in the corpora differ plainly, and the network must not be lost when some do."""
    same = example.authors[example.first] == example.authors[example.second]
    strength, shares = draws.uniform(0.1, 1.4), draws.dirichlet(np.full(TABLES, 3))
    steadiness = MOST_STEADYING * strength * draws.random()
    for side in (same, ~same):  # a plain writer is also a steady one
        pairs[side] -= (pairs[side] - pairs[side].sum(axis=0) / max(side.sum(), 1)) * steadiness
    pairs[:, :TABLES] += np.outer(same - same.mean(), shares * 4 * strength * draws.random())
    changes = np.array([draws.uniform(*PLAINER_FALSE), draws.uniform(*PLAINER_TRUE)])
    pairs[:, RELATIVE.stop :] += strength * changes[same.astype(int)]
    pairs[:, ABSOLUTE] = levels.bounded(pairs[:, ABSOLUTE])
    ends, lengths = (example.first, example.second), example.weighed.lengths
    texts[:, :6] = describe(*ends, pairs, lengths, example.kinds, len(texts), True)[:, :6]


class Graph:
    xp = torch

    def __init__(self, first: Tensor, second: Tensor, kinds: Tensor, sizes: Tensor) -> None:
        self.first, self.second, self.kinds, self.sizes, self.size = first, second, kinds, sizes, len(kinds)
        self.example, self.starts = torch.arange(len(sizes)).repeat_interleave(sizes), sizes.cumsum(0) - sizes
        # Where all pairs are listed, each example is a square table, padded to the size of the largest.
        self.tile, self.tiles = int(sizes.max()), len(sizes) if sizes.max() <= MOST_FOR_ALL_PAIRS else 0
        self.place = self.example * self.tile + torch.arange(self.size) - self.starts[self.example]

    def each_pair(self, layer: Callable[[slice], Tensor], spare: Tensor | None = None) -> Tensor:
        return layer(slice(None))

    def each_text(self, layer: Callable[[slice], Tensor]) -> Tensor:
        return layer(slice(None))

    def ends(self, texts: Tensor, part: slice) -> tuple[Tensor, Tensor]:
        return texts.index_select(0, self.first), texts.index_select(0, self.second)

    def sum_pairs(self, weights: Tensor, pairs: Tensor) -> Tensor:
        if not weights.requires_grad and not weights.any():  # as with answers, mostly
            return pairs.new_zeros(self.size, pairs.shape[1])
        rows = weights * pairs
        return sums(self.first, rows, self.size).index_add_(0, self.second, rows)

    def sum_partners(self, weights: Tensor, texts: Tensor) -> Tensor:
        one, other = self.ends(texts, slice(None))
        return sums(self.first, weights * other, self.size).index_add_(0, self.second, weights * one)

    def largest(self, pairs: Tensor) -> Tensor:
        ends = torch.cat([self.first, self.second])[:, None].expand(-1, pairs.shape[1])
        return pairs.new_zeros(self.size, pairs.shape[1]).scatter_reduce(0, ends, pairs.repeat(2, 1), "amax")

    def mean(self, texts: Tensor) -> Tensor:
        return _means(self.example, texts)

    def kind_mean(self, texts: Tensor) -> Tensor:
        return _means(self.kinds, texts)

    @staticmethod
    def sums(labels: Tensor, rows: Tensor, count: int) -> Tensor:
        return sums(labels, rows, count)

    def between(self, weights: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
        if not self.tiles:
            listed = graph.Graph(self.kinds.numpy(), self.first.numpy(), self.second.numpy())
            return _BetweenListed.apply(listed, weights.numpy(force=True), pairs)
        tile, shares = self.tile, 1 / (1 + self.sum_pairs(weights, torch.ones_like(weights)))
        first, second, lanes = self.place[self.first], self.place[self.second], pairs.shape[1]
        there, back = first * tile + second % tile, second * tile + first % tile
        one, other = self.ends(shares, slice(None))
        cells, count = (
            torch.cat([there, back, self.place * tile + self.place % tile]),
            self.tiles * tile * tile,
        )
        groups = sums(cells, torch.cat([weights * one, weights * other, shares]), count).view(-1, tile, tile)
        table = sums(cells[: 2 * len(pairs)], pairs.repeat(2, 1), count).view(-1, tile, tile * lanes)
        near = (groups @ table).view(-1, tile, tile, lanes)
        far = (groups @ near.transpose(1, 2).reshape(table.shape)).view(-1, lanes)
        near = near.view(-1, lanes)
        return near.index_select(0, there) + near.index_select(0, back), far.index_select(0, there)


class _BetweenListed(torch.autograd.Function):
    """By the kernel that the method itself uses. No gradient reaches the weights: that would cost tenfold."""

    @staticmethod
    def forward(context: Any, listed: graph.Graph, weights: Floats, pairs: Tensor) -> tuple[Tensor, ...]:
        context.between = partial(listed.between, weights)
        return tuple(torch.from_numpy(x).to(pairs.device) for x in context.between(pairs.numpy(force=True)))

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[None, None, Tensor]:
        near, far = (context.between(slope.numpy(force=True), transposed=True) for slope in slopes)
        return None, None, torch.from_numpy(near[0] + far[1]).to(slopes[0].device)


def _means(labels: Tensor, rows: Tensor) -> Tensor:
    counts = labels.bincount().clip(min=1)
    return (sums(labels, rows, len(counts)) / counts[:, None]).index_select(0, labels)


def sums(places: Tensor, rows: Tensor, count: int) -> Tensor:
    return rows.new_zeros(count, *rows.shape[1:]).index_add_(0, places, rows)
