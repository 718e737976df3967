"""The whole recipe: from pools of labelled texts to a model's variants, and a check on unseen authors."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from statistics import fmean

import numpy as np

from samehand.core.constraints import Constraints
from samehand.core.errors import SamehandError
from samehand.evaluation.metrics import average_precision, bcubed, calibration_error
from samehand.partition import Request
from samehand.partition.posterior import Posterior
from samehand.runtime.run import Run
from samehand.scoring.fusion.comparison import compare_texts
from samehand.scoring.fusion.encoder import Encoder
from samehand.scoring.fusion.model import Model
from samehand.scoring.fusion.neural import with_vectors
from samehand.training.fit import Example, extend, fit
from samehand.training.problems import Problem, draw_problems
from samehand.training.sources import Pool

LEAST_AUTHORS = 6  # with two texts or more
MOST_CHECKS = 200
# Encoding is slow, so the encoder's few weights are fitted on small problems.
ENCODED_CHARACTERS, ENCODED_PER_PROBLEM = 700_000, 16_000


@dataclass(frozen=True)
class Figures:
    problems: int
    bcubed_f: float
    map: float | None
    calibration_error: float


def draw_examples(pools: Sequence[Pool], count: int, run: Run) -> list[Example]:
    examples: list[Example] = []
    problems = draw_problems(pools, count, run.seed)
    with run.progress.bar("Comparing texts", count) as advance:
        while some := list(islice(problems, 50)):
            examples += run.map(_example, some)
            advance(len(some))
    return examples


def draw_encoded(pools: Sequence[Pool], encoder: Encoder, run: Run) -> list[Example]:
    problems = [
        problem
        for problem in draw_problems(pools, 600, run.seed + 1)
        if 1 < len(set(problem.authors)) < len(problem.texts)
        and 8 <= len(problem.texts) <= 30
        and not problem.reworded
    ]
    random.Random(run.seed).shuffle(problems)
    examples, room = [], ENCODED_CHARACTERS
    for problem in problems:
        if (size := sum(map(len, problem.texts))) <= min(room, ENCODED_PER_PROBLEM):
            room -= size
            example = _example(problem, run)
            vectors = encoder.embed(problem.texts, run)
            examples.append(replace(example, comparison=with_vectors(example.comparison, vectors, run)))
    return examples


def fit_variants(examples: Sequence[Example], encoded: Sequence[Example], run: Run) -> dict[str, Model]:
    with run.progress.bar("Fitting", None):
        default, style = run.map(
            lambda own, _: fit(own, run.seed), [examples, [e.without_topic() for e in examples]]
        )
        return {"default": default, "style": style} | (
            {"neural": extend(default, encoded)} if encoded else {}
        )


def require_enough(pools: Sequence[Pool]) -> None:
    most = max((sum(len(author) > 1 for author in pool.authors) for pool in pools), default=0)
    if most < LEAST_AUTHORS:
        raise SamehandError(
            f"Training needs at least {LEAST_AUTHORS} authors with two texts or more each, in one language; "
            f"there are {most}. Add authors, or cut long texts into parts with --split."
        )


def hold_out(pools: Sequence[Pool], seed: int) -> tuple[list[Pool], list[Pool]]:
    """Pools to fit on, and pools with the other third of the authors, prolific ones in both.

    An author who shares a text with a held-out one, as in PAN's problems, is left out of the fit.
    """
    ranked = []
    for pool in pools:
        shuffled = random.Random(seed).sample(pool.authors, len(pool.authors))
        ranked.append(replace(pool, authors=sorted(shuffled, key=len, reverse=True)))
    held = [replace(pool, authors=pool.authors[1::3]) for pool in ranked]
    unseen = {text for pool in held for author in pool.authors for work in author for text in work}
    kept = [
        replace(pool, authors=[own for own in pool.authors if unseen.isdisjoint(work[0] for work in own)])
        for pool in ranked
    ]
    return [pool for pool in kept if pool.works], [pool for pool in held if pool.works]


def judge(model: Model, examples: Sequence[Example], run: Run) -> Figures:
    def answer(example: Example, _: Run) -> tuple:
        request = Request(Constraints.close(example.authors.tolist()), seed=run.seed)
        grouping = Posterior().partition(model.evidence(example.comparison), request)
        assert grouping.scores is not None
        precision = average_precision(example.same, grouping.scores, int(example.same.sum()))
        return (
            bcubed(grouping.labels, example.authors)[0],
            None if example.same.all() else precision,
            grouping.scores,
        )

    f, precisions, scores = zip(*run.map(answer, examples), strict=True)
    defined = [precision for precision in precisions if precision is not None]
    error = calibration_error(np.concatenate([example.same for example in examples]), np.concatenate(scores))
    return Figures(len(examples), fmean(f), fmean(defined) if defined else None, error)


def _example(problem: Problem, run: Run) -> Example:
    return Example(compare_texts(problem.texts, run), problem.authors, problem.source, problem.reworded)
