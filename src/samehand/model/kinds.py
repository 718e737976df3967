"""Which texts are of one kind: a language, a genre, a register, an edition's spelling."""

from collections.abc import Callable

import numpy as np

from samehand.core.arrays import Floats, Ints, members
from samehand.core.constraints import Constraints
from samehand.model.cohort import MOST_WITH_ALL_PAIRS
from samehand.model.levels import AUTHOR, KIND
from samehand.partition.linkage import link_blocks

GAP = 0.9  # log-odds: two groups differ in kind if they are so much less alike than the larger one's texts
# What is usual is held in this range: a mixture scores less, and one author more. A small group leans low.
USUAL, USUAL_PAIRS = (-0.6, 0.5), 20
APART, FEWEST_APART = 0.5, 4  # a smaller gap shows in a reference, which comes as a group; of so many texts
ONE_WRITER = 1.0  # the mean log-odds of one author, above which a group's oddness is that writer's own
LANDMARKS, EXEMPLARS = 250, 6  # of a large collection; of each of its kinds
SAMPLED = 40  # texts of a group, by which it is compared with another
MARGIN = 0.2  # log-odds

Levels = Callable[[Ints, Ints], Floats]  # the log-odds for some pairs


def find_kinds(
    size: int, references: int, sample: tuple[Ints, Ints], odds: Floats, levels_of: Levels
) -> Ints:
    """Each text's kind, the largest 0. The last texts may be `references`. `odds` are for the `sample`."""
    kinds = _by_size(_grouped(size, sample, odds, lambda *ends: levels_of(*ends)[:, KIND]))
    largest, *others = members(kinds)
    for own in others:
        if _is_one_writer(own, largest, levels_of):
            kinds[own] = 0
    for kind in np.unique(kinds[: size - references]):
        own = np.flatnonzero(kinds == kind)
        own, given = own[own < size - references], own[own >= size - references]
        if len(given) >= FEWEST_APART and shortfall(own, given, levels_of) > APART:
            kinds[given] = kinds.max() + 1
    return _by_size(kinds)


def shortfall(texts: Ints, reference: Ints, levels_of: Levels) -> float:
    """How much less like the reference in kind some texts are than its own are like each other."""
    return float((_mean(reference, reference, levels_of) - _mean(texts, reference, levels_of))[KIND])


def _is_one_writer(texts: Ints, usual: Ints, levels_of: Levels) -> bool:
    """Such a group is no kind, unless it lies as far off as another language."""
    return (
        len(texts) > 1
        and _mean(texts, texts, levels_of)[AUTHOR] > ONE_WRITER
        and _mean(texts, usual, levels_of)[KIND] > USUAL[0] - GAP
    )


def _mean(one: Ints, other: Ints, levels_of: Levels) -> Floats:
    """The mean log-odds of each level. Texts are in the order of their hashes, so the first are a sample."""
    ends = np.sort(np.reshape(np.meshgrid(one[:SAMPLED], other[:SAMPLED]), (2, -1)), axis=0)
    return levels_of(*ends[:, ends[0] < ends[1]]).mean(axis=0, dtype=float)


def _grouped(size: int, sample: tuple[Ints, Ints], odds: Floats, odds_of: Levels) -> Ints:
    if size <= MOST_WITH_ALL_PAIRS:
        return _cut(size, odds)
    # Kinds are found among landmarks. The odder a text the likelier it is one, so that rare kinds have some.
    fits = np.bincount(np.concatenate(sample), np.tile(odds, 2)) / np.bincount(np.concatenate(sample))
    ranks = np.unique(np.geomspace(1, size, LANDMARKS).astype(int)) - 1
    landmarks = np.argsort(fits, kind="stable")[ranks][::-1]
    labels = _cut(len(landmarks), odds_of(*(landmarks[end] for end in np.triu_indices(len(landmarks), 1))))
    kinds = np.full(size, labels[0])  # as is any text that fits better than the odd landmarks
    if labels.any():
        odd = np.setdiff1d(
            np.flatnonzero(fits <= fits[landmarks[labels != labels[0]]].max() + MARGIN), landmarks
        )

        def mean_odds(texts: Ints, kind: int) -> Floats:
            exemplars = landmarks[labels == kind][:EXEMPLARS]
            odds = odds_of(np.repeat(texts, len(exemplars)), np.tile(exemplars, len(texts)))
            return odds.reshape(len(texts), len(exemplars)).mean(axis=1)

        odd = odd[mean_odds(odd, labels[0]) < -GAP / 2]
        means = np.stack([mean_odds(odd, kind) for kind in range(labels.max() + 1)], axis=1)
        means[:, labels[0]] += GAP  # and it leaves that kind only for a plainly better one
        kinds[odd], kinds[landmarks] = means.argmax(axis=1), labels
    return kinds


def _cut(size: int, odds: Floats) -> Ints:
    """By average linkage: merges are undone from the last on, while each spans a gap."""
    if odds.min(initial=0) >= USUAL[1] - GAP:
        return np.zeros(size, int)
    tree = link_blocks(Constraints.close(range(size)), *np.triu_indices(size, 1), odds, -np.inf)
    start, middle, stop = tree.spans.T
    inside = np.cumsum(np.bincount(middle, tree.heights * (middle - start) * (stop - middle), size))
    low, high = np.where(middle - start >= stop - middle, (start, middle), (middle, stop))
    pairs = (high - low) * (high - low - 1) / 2
    usual = (inside[high - 1] - inside[low] + USUAL[0] * USUAL_PAIRS) / (pairs + USUAL_PAIRS)
    return tree.cut(1 + int(np.cumprod((tree.heights < usual.clip(*USUAL) - GAP)[::-1]).sum()))


def _by_size(labels: Ints) -> Ints:
    """Numbered from 0 without a gap, the largest first."""
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
