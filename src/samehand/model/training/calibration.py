"""What the questions need beside the network's probabilities, measured on problems drawn for training."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Floats
from samehand.model import honesty, verification
from samehand.model.comparison import Comparison
from samehand.model.encoder import Encoder
from samehand.model.inference import infer
from samehand.model.layers import Weights
from samehand.model.training import adapting, fit_hands
from samehand.model.training.examples import Example, as_unseen, draw_example, signed_by
from samehand.model.training.library import Pool
from samehand.model.training.problems import UNSIGNED, Drawing
from samehand.model.training.workshop import Workshop
from samehand.partition import Request
from samehand.runtime.run import Run

MEANING_PROBLEMS = 400  # of which the encoder reads the smallest
TESTS_PER_EXAMPLE = 0.15  # verification problems that the network has not seen


def fit(w: Weights, shop: Workshop, encoder: str) -> Weights:
    w = shop.fit("the check of signatures", w, lambda: {"honest": _honest(w, shop)})
    w = shop.fit("the hands in a work", w, lambda: fit_hands.fit(w, shop))
    w = shop.fit("the error rates of compare", w, lambda: _error_rates(w, shop))
    return shop.fit(f"the weight of {encoder or 'no encoder'}", w, lambda: _meaning(w, shop, encoder))


def _meaning(w: Weights, shop: Workshop, encoder: str) -> Weights:
    w = {**w, "meaning": np.zeros((1, 1))}
    if encoder:
        problems = adapting.draw_problems(shop.pools, MEANING_PROBLEMS, shop.run.seed)
        w = adapting.with_meaning(w, problems, Encoder(encoder), shop.run)
    return {"meaning": w["meaning"]}


def _honest(w: Weights, shop: Workshop) -> Floats:
    """On new classes, since the network is a little too sure of those that it learned from."""
    fits, clarities = list[float](), list[float]()
    for example in shop.draw(Example, draw_example, w, [("class",)] * max(shop.problems // 16, 10), batch=1):
        genuine = infer(w, example.weighed, Request(signed_by(example.signers))).genuine
        has_two_more = np.bincount(example.signers)[example.signers] > 2
        if honest := genuine[(example.signers == example.authors) & has_two_more].tolist():
            fits += honest
            clarities += [honesty.clarity(genuine)] * len(honest)
    return honesty.percentiles(np.array(fits), np.array(clarities))


class _Test(NamedTuple):
    outcome: Floats  # its band of lengths, whether one person wrote it all, and the log ratio


def _error_rates(w: Weights, shop: Workshop) -> Weights:
    tests = shop.draw(_Test, _draw_test, w, [()] * int(TESTS_PER_EXAMPLE * shop.problems))
    edges = np.arange(len(verification.LENGTHS) + 1), np.arange(3), verification.EDGES
    counts = np.histogramdd(np.array([test.outcome for test in tests]), edges)[0]
    return {verification.TESTS: counts.reshape(-1, counts.shape[-1])}


def _draw_test(pools: Sequence[Pool], w: Weights, seed: int) -> list[_Test]:
    """A verification problem, weighed without its reference."""
    if not (problem := Drawing(pools, random.Random(seed)).problem("verification")):
        return []
    known, [questioned] = (
        np.flatnonzero(problem.signers != UNSIGNED),
        np.flatnonzero(problem.signers == UNSIGNED),
    )
    texts, w = [problem.texts[row] for row in (questioned, *known)], as_unseen(w, pools, problem.pool)
    comparison = Comparison(texts, len(texts), w, True, verification.LONGEST, Run(jobs=1))
    ratio = verification.log_ratio(comparison, verification.Trial(0, range(1, len(texts))))
    is_same = len(set(problem.authors)) == 1
    return [_Test(np.array([verification.band_of(texts[0], texts[1:]), is_same, ratio]))]
