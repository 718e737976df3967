"""Absolute evidence: what two texts share, judged from the two alone.

    nothing in common  <  the same kind  <  the same author  <  the same work

It means the same in any collection, and it is weak. A network with one hidden layer judges it.
"""

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.features.measures import MEASURES
from samehand.features.profile import PROFILE
from samehand.model.cohort import IS_STYLE, PLAIN, Cohort
from samehand.model.counting import TABLES
from samehand.model.layers import Tensor, Weights, dense, relu

KIND, AUTHOR, WORK = range(3)
HIDDEN, SUREST = 64, 6.0
# Past this, the odds of one kind only say that the kind is narrow. That must not pass for one author.
SUREST_KIND = 1.0
_VIEWS = slice(1, TABLES)  # which words are frequent depends on the collection
GAPS = PROFILE + len(MEASURES)  # the last of the inputs
LAYERS = {"levels": (3 * (TABLES - 1) + 3 + GAPS, HIDDEN), "levels out": (HIDDEN, 4)}


def inputs(cohort: Cohort, scores: Floats, first: Ints, second: Ints) -> Floats:
    """Each view's cosine, beside that of each text's own two halves; the lengths; the gaps in their rates."""

    def ends(table: Floats) -> tuple[Floats, Floats]:
        one, other = (table.take(end, axis=0).astype(np.float32, copy=False) for end in (first, second))
        return one, other

    cosines, (one, other) = scores[PLAIN][_VIEWS].T, (end[:, _VIEWS] for end in ends(cohort.halves))
    shuffled = [view.shuffled[first] * view.shuffled[second] for view in cohort.views[_VIEWS]]
    by_view = [
        3 * np.log((cosines + 0.02) / (np.sqrt(one * other) + 0.02)),
        3 * np.log((cosines + 0.02) / (np.sqrt(np.stack(shuffled, axis=1)) + 0.02)),
        4 * np.log((1.01 - cosines) / (1.01 - (one + other) / 2)),
    ]
    lengths = ends(cohort.lengths[:, None])
    gaps = [np.log(1 + np.abs(np.subtract(*ends(rates)))) for rates in (cohort.profiles, cohort.measures)]
    return np.hstack(
        [
            *(table * (IS_STYLE[_VIEWS] | cohort.topic) for table in by_view),
            np.minimum(*lengths),
            np.maximum(*lengths),
            np.full_like(lengths[0], not cohort.topic),
            *gaps,
        ]
    )


def log_weights(w: Weights, inputs: Tensor) -> Tensor:
    """Of the four levels, were they equally likely beforehand."""
    return dense(w, "levels out", relu(dense(w, "levels", inputs)))


def log_odds(w: Weights, inputs: Floats) -> Floats:
    """Of each level against the one below: `KIND`, `AUTHOR` and `WORK`."""
    return bounded(np.diff(log_weights(w, inputs), axis=1))


def bounded(log_odds: Floats) -> Floats:
    return log_odds.clip(-SUREST, np.array([SUREST_KIND, SUREST, SUREST], np.float32))
