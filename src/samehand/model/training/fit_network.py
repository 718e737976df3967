"""Fitting the network, in one run of gradient descent."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from samehand.core.arrays import Floats
from samehand.model import network
from samehand.model.layers import Weights
from samehand.model.training.batches import collate
from samehand.model.training.descent import Soap, initial, schedule
from samehand.model.training.examples import Example
from samehand.model.training.loss import WEIGHTS, losses
from samehand.runtime.run import Run, derive_seed

LEARNING_RATE, WEIGHT_DECAY, AVERAGING, LARGEST_GRADIENT = 6e-3, 0.04, 0.995, 50
BATCHES, CELLS, MOST_EXAMPLES = 4, 6000, 40  # in a step; in a batch's square tables; in a batch
MOST_BATCHED = 64  # texts; each step also has one larger problem with all its pairs, and one searched
USUAL_PAIRS = 700  # a batched problem with more is used less often, and counts for more
SEARCHES = (1, 4)  # the checks after which large problems are drawn afresh
SEARCHED_WORTH = 10  # as many small problems
CHECKS, HELD_OUT = 10, 16  # times that it is validated and saved; one example in so many is for that

Searcher = Callable[[Weights, int], list[Example]]


def fit(
    fixed: Weights, examples: Sequence[Example], search: Searcher, steps: int, key: object, run: Run
) -> Weights:
    """`search` gives large problems. Which pairs those list depends on the network, so they are redrawn."""
    torch.manual_seed(run.seed)
    w = initial(network.LAYERS)
    optimiser, means = Soap(list(w.values())), {name: table.detach().clone() for name, table in w.items()}
    held_out = list(_batches(examples[::HELD_OUT], random.Random(0)))
    examples = [example for number, example in enumerate(examples) if number % HELD_OUT]
    small = [one for one in examples if len(one.authors) <= MOST_BATCHED]
    middling = [one for one in examples if len(one.authors) > MOST_BATCHED]
    searcher = {name: table.clone() for name, table in means.items()}  # the network at the last search
    tensors, searched = [*optimiser.tensors, *means.values(), *searcher.values()], list[Example]()

    for check in range(CHECKS):
        start, stop = steps * check // CHECKS, steps * (check + 1) // CHECKS
        if saved := run.recall((key, steps, check)):
            for number, tensor in enumerate(tensors):
                tensor.data.copy_(torch.from_numpy(saved[str(number)]))
            continue
        if check in SEARCHES:
            torch._foreach_copy_(list(searcher.values()), list(means.values()))
            searched = []
        if check >= SEARCHES[0] and not searched:
            searched = search({**fixed, **_as_arrays(searcher)}, sum(check >= at for at in SEARCHES))
        rng, optimiser.steps = random.Random(derive_seed(run.seed, "check", check)), start
        batches = _endless(small, rng)
        for step in range(start, stop):
            # The largest come first, so that the other core has the small ones meanwhile.
            work = [*(rng.choices(own) for own in (searched, middling) if own), *islice(batches, BATCHES)]
            seeded = [(own, rng.getrandbits(32)) for own in work]
            parts = run.map(lambda item, _: _gradients(w, fixed, *item), seeded)
            gradients = [sum(part[1:], part[0]) for part in zip(*parts, strict=True)]
            optimiser.step(gradients, LEARNING_RATE * schedule(step / steps), WEIGHT_DECAY)
            for name, table in w.items():
                means[name].lerp_(table.detach(), max(1 - AVERAGING, 3 / (step + 3)))
        found = validate(means, fixed, held_out, run)
        logging.getLogger("samehand").info(
            f"Step {stop:,}: " + ", ".join(f"{k} {v:.4f}" for k, v in found.items())
        )
        run.remember(
            (key, steps, check), {str(n): tensor.detach().numpy() for n, tensor in enumerate(tensors)}
        )
    return _as_arrays(means)


def validate(w: Weights, fixed: Weights, batches: Sequence[list[Example]], run: Run) -> dict[str, float]:
    """The mean of each loss."""
    found = run.map(lambda own, _: losses(w, collate(own, fixed, random.Random(len(own)), False), 0), batches)
    return {name: float(torch.cat([one[name] for one in found]).mean()) for name in WEIGHTS}


def _gradients(w: Weights, fixed: Weights, examples: list[Example], seed: int) -> tuple[Tensor, ...]:
    found = losses(w, collate(examples, fixed, random.Random(seed)))
    sizes = torch.tensor([len(one.authors) for one in examples])
    worth = torch.where(sizes > 400, SEARCHED_WORTH, (sizes / 12) ** torch.where(sizes < 60, 0.25, 0.5))
    loss = sum(weight * found[name] for name, weight in WEIGHTS.items()) @ worth
    gradients = torch.autograd.grad(loss, list(w.values()))
    excess = (torch.stack([gradient.norm() for gradient in gradients]).norm() / LARGEST_GRADIENT).clip(min=1)
    return tuple(gradient / excess for gradient in gradients)


def _endless(examples: Sequence[Example], rng: random.Random) -> Iterator[list[Example]]:
    while True:
        used = [one for one in examples if rng.random() < (USUAL_PAIRS / len(one.first)) ** 0.75]
        yield from _batches(used, rng)


def _batches(examples: Sequence[Example], rng: random.Random) -> list[list[Example]]:
    """Of examples of about one size, which waste little padding."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda one: len(one.authors) * rng.uniform(1, 1.25)):
        if batches[-1] and (
            len(batches[-1]) * len(example.authors) ** 2 > CELLS or len(batches[-1]) == MOST_EXAMPLES
        ):
            batches.append([])
        batches[-1].append(example)
    return rng.sample(batches, len(batches))


def _as_arrays(w: dict[str, Tensor]) -> dict[str, Floats]:
    return {name: table.detach().half().float().numpy().astype(np.float32) for name, table in w.items()}
