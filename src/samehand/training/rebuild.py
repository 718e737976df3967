"""Fit the default method from nothing: `python -m samehand.training.rebuild --help`. Needs PyTorch."""

import argparse
import logging
import multiprocessing
import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from samehand.core.version import __version__
from samehand.runtime.run import available_cores, derive_seed, single_threaded_blas
from samehand.scoring.fusion.comparison import MOST_FOR_ALL_PAIRS
from samehand.scoring.fusion.layers import Weights
from samehand.scoring.fusion.model import format_model
from samehand.training.examples import Example, draw_example, draw_searched, with_answers
from samehand.training.problems import Library, Pool

PROBLEMS, STEPS = 16_000, 1500  # with more steps it fits its corpora better, and others worse
TEACHERS = 4
FIRST_SIZE, SECOND_SIZE = 40, 130  # texts. The first steps leave out larger problems, which cost far more


class Stage(NamedTuple):
    """After the small problems, the network learns from answers and the pairs that its searches list."""

    largest: int  # texts
    problems: int
    steps: int
    rate: float
    share: float  # of the steps, for the large problems


LARGE_STAGES = (Stage(4000, 50, 3500, 2e-3, 0.21), Stage(20_000, 50, 1500, 1.4e-3, 0.6))

_task: Callable[[int], list[Example]]  # forked workers inherit it, and with it all the texts


def draw(task: Callable[[int], list[Example]], seeds: Sequence[int], jobs: int) -> list[Example]:
    global _task
    _task = task
    examples = task(seeds[0])  # here, so that the kernels are compiled only once
    with multiprocessing.get_context("fork").Pool(jobs) as workers:
        for found in workers.imap(_work, seeds[1:], 1 + len(seeds) // 5000):
            examples += found
    logging.getLogger("samehand").info(f"Drew {len(examples):,} examples.")
    return examples


def _work(seed: int) -> list[Example]:
    return _task(seed)


def seeds(purpose: str, count: int) -> list[int]:
    return [derive_seed(purpose, number) for number in range(count)]


def large_sizes(stage: Stage) -> list[int]:
    """From just too many for all pairs. The largest are dear, so few."""
    shares = np.linspace(0, 1, stage.problems) ** 1.5
    return ((MOST_FOR_ALL_PAIRS + 1) ** (1 - shares) * stage.largest**shares).round().astype(int).tolist()


def fit(
    library: Library,
    encoder: Weights,
    small: Sequence[Example],
    steps: int,
    stages: Sequence[Stage],
    jobs: int,
) -> Weights:
    """With many steps a network learns its corpora by heart, and misjudges how many authors others have.
    So on the small problems it takes that from teachers, which stopped early."""
    from samehand.training.ranking import fit_terms

    loaders, fixed = min(jobs - 1, 3), {**encoder, "weights": fit_terms(small, steps * 2 // 5)}
    teachers = [fit_teacher(fixed, small, steps, seed, loaders) for seed in range(TEACHERS)]
    weights = fit_pupil(teachers, small, steps, loaders)
    for number, stage in enumerate(stages):
        searched = draw(partial(_draw_large, library, weights, stage), large_sizes(stage), jobs)
        fitted = fit_stage(weights, [weights] if number else teachers, small, searched, stage, loaders)
        # Held-out figures are of the first stage, so a later one must stay near it on the small problems.
        weights = {name: (weights[name] + fitted[name]) / 2 for name in fitted} if number else fitted
    return weights


def fit_teacher(fixed: Weights, small: Sequence[Example], steps: int, seed: int, loaders: int) -> Weights:
    from samehand.training.descent import Course, descend, first_weights

    weights = {**first_weights(seed), **fixed}
    weights = descend(weights, [Course(_up_to(FIRST_SIZE, small))], steps * 2 // 3, seed, loaders)
    return descend(weights, [Course(small)], steps // 5, seed, loaders, rate=1.5e-3)


def fit_pupil(teachers: Sequence[Weights], small: Sequence[Example], steps: int, loaders: int) -> Weights:
    from samehand.training.descent import Course, descend

    course = Course(_up_to(SECOND_SIZE, small), teachers=teachers)
    return descend(teachers[0], [course], steps * 3 // 5, TEACHERS, loaders, rate=2e-3)


def fit_stage(
    weights: Weights,
    teachers: Sequence[Weights],
    small: Sequence[Example],
    searched: Sequence[Example],
    stage: Stage,
    loaders: int,
) -> Weights:
    """The teachers saw few answers and no large problem, so there the truth takes their place."""
    from samehand.training.descent import Course, descend

    rng = random.Random(stage.largest)
    answered = [with_answers(example, rng) for example in _up_to(FIRST_SIZE, small)]
    rest = 1 - stage.share
    courses = [
        Course(small, 0.43 * rest, teachers),
        Course(searched, stage.share),
        Course(answered, 0.57 * rest),
    ]
    return descend(weights, courses, stage.steps, stage.largest, loaders, stage.rate)


def _up_to(size: int, examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if len(example.authors) <= size]


def _draw_large(library: Library, weights: Weights, stage: Stage, size: int) -> list[Example]:
    return draw_searched(library, weights, size, derive_seed(stage.largest, size))


def card(pools: Sequence[Pool], problems: int, steps: int) -> dict:
    sources = sorted({pool.source for pool in pools})
    return {"samehand": __version__, "sources": sources, "problems": problems, "steps": steps}


def main() -> None:
    from samehand.corpus import ReadOptions
    from samehand.training.profiles import fit_profiles
    from samehand.training.sources import read_pools
    from samehand.training.subjects import with_subjects

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", nargs="+", type=Path, help="as for 'samehand train'")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--without", nargs="+", default=[], help="sources to hold out, as in pan17-train/en")
    parser.add_argument("--problems", type=int, default=PROBLEMS)
    parser.add_argument(
        "--stages",
        type=int,
        choices=range(len(LARGE_STAGES) + 1),
        default=len(LARGE_STAGES),
        help="on ever larger collections; with 0 it fits only for those with all pairs, and few answers",
    )
    parser.add_argument("--steps", type=int, default=STEPS)
    options, jobs = parser.parse_args(), available_cores()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    pools = [pool for path in options.labelled for pool in read_pools(path, ReadOptions())]
    library = Library([with_subjects(pool) for pool in pools if pool.source not in options.without])
    with single_threaded_blas():
        encoder = fit_profiles(library.pools, options.steps)
        small = draw(partial(draw_example, library, encoder), seeds("problems", options.problems), jobs)
        weights = fit(library, encoder, small, options.steps, LARGE_STAGES[: options.stages], jobs)
    options.output.write_bytes(format_model(weights, card(library.pools, len(small), options.steps)))


if __name__ == "__main__":
    main()
