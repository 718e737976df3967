"""What a collection shows about its number of authors."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.core.evidence import Term, pair_position, square
from samehand.features.grams import Similarity
from samehand.features.measures import MEASURES
from samehand.features.views import VIEWS
from samehand.partition.linkage import average_linkage
from samehand.scoring.fusion.comparison import Comparison

SIZE_SIGNS = ("texts", "few texts")


class Signs(NamedTuple):
    collection: dict[str, float]
    counts: Floats  # a row for each possible number of authors, from 1


def read_signs(comparison: Comparison, terms: Mapping[Term, Floats]) -> Signs:
    """`terms` has each view's part in the log-odds of each pair."""
    size = len(comparison.lengths)
    fused = sum(terms.values(), np.zeros(1, np.float32))
    z = _z_scores(fused)
    table = square(z, size)
    each = np.arange(size)[:, None]
    neighbours = np.argsort(99 * np.eye(size, dtype=np.float32) - table, axis=1)[:, : min(3, size - 1)]
    near = pair_position(np.minimum(each, neighbours), np.maximum(each, neighbours), size)
    spectrum = _spectrum(table)
    signs = {
        **dict(zip(SIZE_SIGNS, (np.log(size), 1 / size), strict=True)),
        "length": comparison.log_lengths.mean(),
        "length spread": comparison.log_lengths.std(),
        "spread": fused.std(),
        "skew": np.arcsinh(np.mean(z * z * z)),
        "tails": np.log(np.mean((z * z) ** 2) + 0.1),
        "low tail": np.sort(z)[len(z) // 20] * fused.std(),
        "nearest": z[near[:, 0]].mean(),
        "loneliest": np.sort(z[near[:, 0]])[size // 5] * fused.std(),
        "mutual": np.mean(neighbours[neighbours[:, 0], 0] == each[:, 0]),
        "triangles": np.arcsinh(np.mean(spectrum**3)),
        **{f"divide {rank}": spectrum[:rank][-1] for rank in (1, 2, 4, 8)},
        "smallest divide": spectrum[-1],
        "divides": np.mean(spectrum > 0),
        **_neighbour_signs(table * fused.std()),
        **_measure_signs(comparison.measures),
    }
    families = {}
    for family in dict.fromkeys(view.family for view in VIEWS if view.term in terms):
        own = [view.term for view in VIEWS if view.family == family]
        found = _family_signs([comparison.views[term] for term in own], near)
        signs |= {f"{family} {name}": value for name, value in found.items()}
        families[family] = _z_scores(np.sum([terms[term] for term in own], axis=0))
        for term in own:
            signs |= {f"{term.name} {name}": v for name, v in _view_signs(comparison.views[term]).items()}
    # Authors show in all families at once, and above all among the closest pairs. Noise does not.
    for (one, a), (other, b) in combinations(families.items(), 2):
        signs[f"{one} with {other}"] = np.mean(a * b)
        signs[f"{one} with {other}, closest"] = np.arcsinh(np.mean(a * b * (a + b)))
    return Signs({name: float(value) for name, value in signs.items()}, _signs_by_count(table))


def _spectrum(table: Floats) -> Floats:
    """The strength of each way to divide the texts, the strongest first."""
    return np.linalg.eigvalsh(table)[::-1] / np.sqrt(len(table))


def _z_scores(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() + 1e-3)


def _neighbour_signs(table: Floats) -> dict[str, float]:
    """How close the texts' nearest, second nearest... neighbours are: in log-odds, and beside chance."""
    size = len(table)
    ranked = -np.sort(np.where(np.eye(size, dtype=bool), np.inf, -table), axis=1)[:, :-1]
    middle = ranked[:, size // 2 - 1]
    by_chance = (np.mean(ranked[:, size // 6] - middle) + 0.1) * np.sqrt(2 * np.log(size))
    scores = {f"neighbour {rank}": (ranked[:, :rank][:, -1] - 3) / 2 for rank in (1, 2, 4)}
    scores |= {f"lead {rank}": (ranked[:, :rank][:, -1] - middle) / by_chance for rank in (1, 2, 10)}
    return {
        f"{name} at {level}%": np.arcsinh(np.sort(own)[level * size // 100])
        for name, own in scores.items()
        for level in (15, 50, 85)
    }


def _measure_signs(measures: Floats) -> dict[str, float]:
    """How much more each measure varies between texts than between the halves of one."""
    whole, first, second = measures
    between, within = whole.var(axis=0, ddof=1), ((first - second) ** 2).mean(axis=0) / 4
    ratios = np.log((between + 1e-4) / (within + 1e-4))
    named = {f"{name} variety": ratio for name, ratio in zip(MEASURES, ratios, strict=True)}
    return named | {"greatest variety": np.sort(ratios)[-3:].mean(), "usual variety": np.median(ratios)}


def _view_signs(view: Similarity) -> dict[str, float]:
    return {
        "reliability": view.reliability,
        "consistency": np.arcsinh(10 * view.consistency.mean()),
        "spread": np.log((view.cosines.std() + 0.005) / (view.chance + 0.005)),
    }


def _family_signs(views: Sequence[Similarity], near: Ints) -> dict[str, float]:
    """`near` has each text's pairs with its nearest neighbours. Are they as like it as its own halves are?"""
    cosines = np.mean([view.cosines - view.cosines.mean() for view in views], axis=0)
    surplus = np.mean([view.surplus for view in views], axis=0)
    by_text, size = np.mean([view.consistency for view in views], axis=0), len(near)
    consistency, nearest, spectrum = by_text.mean(), near[:, 0], _spectrum(square(cosines, size))
    z = _z_scores(cosines)
    return {
        "skew": np.arcsinh(np.mean(z * z * z)),
        "low consistency": np.arcsinh(10 * np.sort(by_text)[size // 5]),
        "consistency spread": by_text.std(),
        **{f"divide {rank}": np.log(max(spectrum[:rank][-1], 0) + 0.02) for rank in (1, 3)},
        "smallest divide": spectrum[-1] * np.sqrt(size),
        "nearest share": np.log((max(cosines[nearest].mean(), 0) + 0.01) / (max(consistency, 0) + 0.01)),
        "nearest shortfall": np.arcsinh(3 * (consistency - cosines[nearest].mean())),
        "near shortfall": np.arcsinh(3 * (consistency - cosines[near].mean())),
        "surplus spread": np.log(surplus.std() + 0.02),
        "nearest surplus": np.arcsinh(2 * surplus[nearest].mean()),
        "near surplus": np.arcsinh(2 * surplus[near].mean()),
        "loneliest surplus": np.arcsinh(2 * np.sort(surplus[nearest])[size // 4]),
    }


def _signs_by_count(table: Floats) -> Floats:
    """How natural it is to cut the average-linkage tree into each number of groups."""
    size = len(table)
    tree = average_linkage(table)
    left, right = np.diff(tree.spans, axis=1).T
    count = np.arange(size, 0.0, -1)
    last, following = np.r_[tree.heights[0] + 0.3, tree.heights], np.r_[tree.heights, tree.heights[-1] - 0.3]
    share = left * right / (size * (size - 1) / 2)
    joined, explained = np.r_[0, np.cumsum(share)], np.r_[0, np.cumsum(share * tree.heights)]
    correlation = explained / np.sqrt(np.abs(joined * (1 - joined)) + 1e-6)
    columns = [
        count == 1,
        count == size,
        2 * (count - 1) / (size - 1) - 1,
        np.log(count) / 2,
        np.log(size - count + 1) / 2,
        np.arcsinh(last),
        np.arcsinh(following),
        np.minimum(last - following, 2),
        2 * correlation,
        3 * (correlation - correlation.max()),
    ]
    return np.array(columns, dtype=np.float32).T[::-1]
