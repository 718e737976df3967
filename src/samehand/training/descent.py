"""Fitting the network by gradient descent, with PyTorch."""

import logging
import random
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, cycle

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from samehand.core.arrays import Floats
from samehand.core.knowledge import EXPECTATIONS, SHAPE_PRIOR
from samehand.scoring.fusion import network
from samehand.scoring.fusion.comparison import RELATIVE, TERM_OF_PAIR_INPUT, TERMS
from samehand.scoring.fusion.layers import Weights
from samehand.training.batches import collate
from samehand.training.examples import Example, rarity
from samehand.training.loss import loss
from samehand.training.shapes import prior_table
from samehand.training.soap import Soap

LEARNING_RATE, WEIGHT_DECAY = 2.5e-3, 0.2
PAIRS_IN_BATCH = 3000
USUAL_SIZE = 32  # texts. Larger problems, which cost far more, are visited less often
SHARE_SEARCHED = 0.5  # of the steps
MEANING = 0.15  # the weight of an encoder's likeness in fusion-neural. A guess: `train --encoder` fits it


def first_weights(seed: int) -> dict[str, Floats]:
    rng, weights = np.random.default_rng(seed), {}
    for name, (inputs, outputs) in network.LAYERS.items():
        is_last = name == "told texts" or "out" in name or "odds" in name
        layer = rng.normal(0, (0.3 if is_last else 1) / np.sqrt(inputs), (inputs + 1, outputs))
        layer[-1] = 0
        weights[name] = layer.astype(np.float32)
    return weights | {
        "meaning": np.full((1, 1), MEANING, np.float32),
        "prior": prior_table(),
        "term of input": np.eye(len(TERMS), dtype=np.float32)[TERM_OF_PAIR_INPUT[RELATIVE]],
    }


def descend(
    weights: Weights,
    small: Sequence[Example],
    searched: Sequence[Example],
    steps: int,
    seed: int,
    loaders: int,
    rate: float = LEARNING_RATE,
    teachers: Sequence[Weights] = (),
    rows: Mapping[str, slice] | None = None,
) -> dict[str, Floats]:
    """The weights after so many more steps, on a GPU if there is one.

    On the small problems the `teachers`, in turn, say how many pairs are true. Without them the
    terms' weights stay as they are. Given `rows`, only those change.
    """
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # they slow a CPU down
    fixed = {name: torch.tensor(table, device=device) for name, table in weights.items()}
    rows = rows or {name: slice(None) for name in (*network.LAYERS, *(["weights"] if teachers else []))}
    free = [fixed[name][part].clone().requires_grad_() for name, part in rows.items()]

    def current() -> dict[str, Tensor]:
        w = fixed | {name: fixed[name].clone() for name in rows}
        for (name, part), table in zip(rows.items(), free, strict=True):
            w[name][part] = table
        return w

    optimiser, decay = Soap(free), WEIGHT_DECAY / (2 if teachers else 1)
    turns = cycle([{name: torch.tensor(x, device=device) for name, x in own.items()} for own in teachers])
    batches = _Batches(small, searched, weights["prior"], seed)
    loader = DataLoader(batches, batch_size=None, num_workers=loaders, pin_memory=device == "cuda")
    recent, began = [], time.monotonic()
    for step, batch in zip(range(steps), loader, strict=False):
        batch = {k: v.to(device, non_blocking=True) if isinstance(v, Tensor) else v for k, v in batch.items()}
        is_small = batch["tiles"] > 0  # searched problems are not tiled
        (cost := loss(current(), batch, next(turns, None) if is_small else None)).backward()
        torch.nn.utils.clip_grad_norm_(free, 0.5)
        optimiser.step(rate * min((step + 1) / 50, 1, 1.3 * (1 - step / steps)), decay)
        recent.append(cost.detach())
        if len(recent) == 500:
            mean, recent = torch.stack(recent).mean().item(), []
            logging.getLogger("samehand").info(
                f"Step {step + 1}: loss {mean:.4f}, {time.monotonic() - began:.0f} s"
            )
    return {name: table.detach().cpu().numpy() for name, table in current().items()}


def balance(examples: Sequence[Example], start: Floats) -> Floats:
    """Weights under which each corpus, length and size has the shapes in the prior's proportions, if it can.

    No novelist gave more than a few books; unweighted, that would teach that novels never have one author.
    """
    weights, shapes = start / start.mean(), np.array([(*EXPECTATIONS, None).index(e.shape) for e in examples])
    groups = defaultdict(list)
    for place, example in enumerate(examples):
        for kind, trait in enumerate(example.traits if example.shape else ()):
            groups[kind, trait].append(place)
    for _ in range(8):
        for _, places in sorted(groups.items()):
            shares = np.bincount(shapes[places], weights[places], len(EXPECTATIONS)) / weights[places].sum()
            changed = weights[places] * (SHAPE_PRIOR / (shares + 1e-3))[shapes[places]]
            weights[places] = (changed * weights[places].sum() / changed.sum()).clip(0.05, 8)
    return weights


class _Batches(IterableDataset):
    def __init__(
        self, small: Sequence[Example], searched: Sequence[Example], prior: Floats, seed: int
    ) -> None:
        self.small, self.searched, self.prior, self.seed = small, searched, prior, seed

    def __iter__(self) -> Iterator[dict]:
        worker = get_worker_info()
        rng = random.Random(f"{self.seed} {worker and worker.id}")
        sizes = np.array([len(example.authors) for example in self.small])
        visits = balance(self.small, rarity(self.small)) * np.minimum(USUAL_SIZE / sizes, 1) ** 0.7
        small = self.small, list(accumulate(visits))
        searched = self.searched, list(accumulate(len(example.keys) ** -0.3 for example in self.searched))
        while True:
            examples, chances = searched if self.searched and rng.random() < SHARE_SEARCHED else small
            chosen: list[Example] = []
            while sum(len(example.keys) for example in chosen) < PAIRS_IN_BATCH:
                chosen += rng.choices(examples, cum_weights=chances)
            chosen.sort(key=lambda example: -len(example.authors))
            # A large problem holds more to learn from, but a user with few texts matters as much.
            yield collate(chosen, [len(example.authors) ** 0.5 for example in chosen], self.prior, rng)
