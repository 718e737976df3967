"""Fitting a model to problems with known answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.core.errors import SamehandError
from samehand.core.evidence import Term, condense, logit
from samehand.scoring.fusion.census import read_signs
from samehand.scoring.fusion.comparison import Comparison
from samehand.scoring.fusion.model import LARGE, Fit, Model, weigh
from samehand.training.network import Lesson, fit_network

FALSE_PAIRS, TRUE_PAIRS = 80, 30  # sampled from each problem
RIDGE = 5
PRIOR_FEATURES = 6
LEAST_LARGE = 100  # problems


@dataclass(frozen=True, eq=False)
class Example:
    comparison: Comparison
    authors: Ints
    source: str
    reworded: bool = False  # good for teaching the count, but the weights learn from real texts alone

    @property
    def teaches_weights(self) -> bool:
        return len(self.authors) >= 6 and 0 < self.same.mean() < 1 and not self.reworded

    @cached_property
    def same(self) -> Array:
        return condense(self.authors == self.authors[:, None])

    @cached_property
    def sampled_pairs(self) -> tuple[Floats, Floats, Floats]:
        """Features, answers and weights of a sample of pairs. Problems weigh about the same."""
        rng = np.random.default_rng(len(self.same))
        chosen: list[int] = []
        weights: list[float] = []
        for pairs, most in (
            (np.flatnonzero(~self.same), FALSE_PAIRS),
            (np.flatnonzero(self.same), TRUE_PAIRS),
        ):
            chosen.extend(taken := rng.permutation(pairs)[:most])
            weights.extend([len(pairs) / len(taken) * 20 / (self.same.sum() + 5)] * len(taken))
        features = np.concatenate([block[:, chosen] for _, block in self.comparison.pair_features()])
        # The true share of pairs stands in for the prior, so that the weights learn only to rank.
        share, length = logit(self.same.mean()), self.comparison.log_lengths.mean()
        reliability = np.mean([view.reliability for view in self.comparison.views.values()])
        prior = 10 * np.array([1, share, length, share * length, reliability, np.log(len(self.authors))])
        rows = np.hstack([features.T, np.tile(prior, (len(chosen), 1))], dtype=np.float32)
        return rows, self.same[chosen].astype(np.float32), np.array(weights, dtype=np.float32)

    def without_topic(self) -> Example:
        return replace(self, comparison=self.comparison.without_topic())


def fit(examples: Sequence[Example], seed: int = 0) -> Model:
    # The two ranges overlap, so that neither fit works at the edge of what it saw.
    small = [e for e in examples if len(e.authors) < 1.2 * LARGE]
    large = [e for e in examples if len(e.authors) > LARGE / 2]
    first = _with_census(fit_weights(small), small, seed)
    if len(large) < LEAST_LARGE:
        return Model(first, first)
    # Few corpora can fill a large problem, too few for weights that suit any other.
    return Model(first, _with_census(fit_weights(examples), large, seed))


def _with_census(weights: Mapping[str, Floats], examples: Sequence[Example], seed: int) -> Fit:
    lessons = [
        Lesson(read_signs(e.comparison, weigh(e.comparison, weights)), len(set(e.authors)), e.source)
        for e in examples
    ]
    return Fit(weights, fit_network(lessons, seed))


def fit_weights(examples: Sequence[Example]) -> dict[str, Floats]:
    return _by_term(_regress(*_pairs(examples)), examples[0])


def extend(model: Model, examples: Sequence[Example]) -> Model:
    """The model with the further views that these examples have."""
    return Model(
        *(replace(fit, weights=_extend(fit.weights, examples)) for fit in (model.small, model.large))
    )


def _extend(weights: Mapping[str, Floats], examples: Sequence[Example]) -> dict[str, Floats]:
    """So that few examples will do, the known weights are only rescaled: for style, and for topic."""
    widths = _widths(examples[0])
    terms = [term for term, width in widths.items() for _ in range(width)]
    known = np.concatenate([weights.get(term.name, np.zeros(width)) for term, width in widths.items()])
    is_new = [term.name not in weights for term in terms] + [True] * PRIOR_FEATURES
    rescaled = [
        np.pad(known * [t.kind == kind for t in terms], (0, PRIOR_FEATURES)) for kind in ("style", "topic")
    ]
    basis = np.vstack([*rescaled, np.eye(len(is_new))[is_new]])
    rows, answers, shares = _pairs(examples)
    return _by_term(_regress(rows @ basis.T, answers, shares) @ basis, examples[0])


def _pairs(examples: Sequence[Example]) -> tuple[Floats, Floats, Floats]:
    mixed = [e.sampled_pairs for e in examples if e.teaches_weights]
    if not mixed:
        raise SamehandError(
            "Too few problems could be drawn to fit a model. Give more texts, or more --problems."
        )
    rows, answers, weights = map(np.concatenate, zip(*mixed, strict=True))
    return rows, answers, weights


def _regress(rows: Floats, answers: Floats, weights: Floats) -> Floats:
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(C=1 / RIDGE, solver="newton-cholesky", fit_intercept=False)
    return regression.fit(rows.astype(float), answers, sample_weight=weights).coef_[0]


def _widths(example: Example) -> dict[Term, int]:
    return {term: len(block) for term, block in example.comparison.pair_features()}


def _by_term(weights: Floats, example: Example) -> dict[str, Floats]:
    widths = _widths(example)
    parts = np.split(weights, np.cumsum(list(widths.values())))
    return {term.name: part for term, part in zip(widths, parts, strict=False)}
