"""The best that a prior can do alone, reading no text.

To a method without evidence the texts are interchangeable, so it can only deal them into groups at random.
The way of dealing, and the one probability that every pair gets, are chosen in hindsight, which flatters it.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from random import Random
from statistics import fmean

import numpy as np
from grid import Problem
from measures import Figures, f_score, measure, true_pairs

# Groups of so many texts, or so many groups: from every text alone to all together.
DEALS = (
    *(lambda places, each=each: places // each for each in (1, 2, 3, 4, 6, 10)),
    *(lambda places, groups=groups: places % groups for groups in (6, 4, 3, 2, 1)),
)


def answer_blindly(problems: Sequence[Problem], told: bool) -> list[Figures]:
    """One answer serves all the problems; or, if `told`, all those with the same expectation."""
    alike = defaultdict(list)
    for problem in problems:
        alike[told and problem.expect].append(problem)
    rng, figures = Random(0), {}
    for own in alike.values():
        truths = [rng.sample(problem.truth, len(problem.truth)) for problem in own]
        deal = max(DEALS, key=lambda deal: fmean(f_score(one, deal(np.arange(len(one)))) for one in truths))
        chance = fmean(true_pairs(truth) / math.comb(len(truth), 2) for truth in truths)
        for problem, truth in zip(own, truths, strict=True):
            links = [(a, b, chance) for a, b in combinations(range(len(truth)), 2)]
            rng.shuffle(links)
            figures[id(problem)] = measure(truth, deal(np.arange(len(truth))), links)
    return [figures[id(problem)] for problem in problems]
