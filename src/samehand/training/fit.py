"""Fitting a model to problems with known answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samehand.arrays import Array, Floats, Ints
from samehand.errors import SamehandError
from samehand.evidence import Term, condense, logit
from samehand.scoring.fusion.census import read_signs
from samehand.scoring.fusion.comparison import Comparison
from samehand.scoring.fusion.model import LARGE, Model, weigh
from samehand.training.network import fit_network

FALSE_PAIRS, TRUE_PAIRS = 120, 40  # sampled from each problem
RIDGE = 50
PRIOR_FEATURES = 3
LEAST_LARGE = 100  # problems
LARGE_DOUBT = 0.75  # few corpora can fill a large problem, so that network is too sure about others


@dataclass(frozen=True, eq=False)
class Example:
    comparison: Comparison
    authors: Ints
    source: str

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
        prior = 10 * np.array([1, logit(self.same.mean()), self.comparison.log_lengths.mean()])
        rows = np.hstack([features.T, np.tile(prior, (len(chosen), 1))], dtype=np.float32)
        return rows, self.same[chosen].astype(np.float32), np.array(weights, dtype=np.float32)

    def without_topic(self) -> Example:
        return replace(self, comparison=self.comparison.without_topic())


def fit(examples: Sequence[Example], seed: int = 0) -> Model:
    weights = fit_weights(examples)
    signs = [read_signs(e.comparison, weigh(e.comparison, weights)[1].sum(axis=0)) for e in examples]
    answered = [(sign, len(set(example.authors))) for sign, example in zip(signs, examples, strict=True)]
    # The two ranges overlap, so that neither network works at the edge of what it saw.
    small = large = fit_network([row for row in answered if len(row[0].counts) < 1.5 * LARGE], seed)
    if len(rows := [row for row in answered if len(row[0].counts) > LARGE / 2]) >= LEAST_LARGE:
        large = fit_network(rows, seed)
        large = replace(large, output=large.output * LARGE_DOUBT)
    return Model(weights, {"small": small, "large": large})


def fit_weights(examples: Sequence[Example]) -> dict[str, Floats]:
    return _by_term(_regress(*_pairs(examples), RIDGE), examples[0])


def extend(model: Model, examples: Sequence[Example]) -> Model:
    """The model with the further views that these examples have. So that few examples will do, the weights
    that it has already are only rescaled: once for style and once for topic."""
    terms = [term for term, width in _widths(examples[0]).items() for _ in range(width)]
    known = np.concatenate([model.weights.get(t.name, np.zeros(n)) for t, n in _widths(examples[0]).items()])
    is_new = [term.name not in model.weights for term in terms] + [True] * PRIOR_FEATURES
    rescaled = [
        np.pad(known * [t.kind == kind for t in terms], (0, PRIOR_FEATURES)) for kind in ("style", "topic")
    ]
    basis = np.vstack([*rescaled, np.eye(len(is_new))[is_new]])
    rows, answers, weights = _pairs(examples)
    return replace(
        model, weights=_by_term(_regress(rows @ basis.T, answers, weights, 1) @ basis, examples[0])
    )


def _pairs(examples: Sequence[Example]) -> tuple[Floats, Floats, Floats]:
    mixed = [e.sampled_pairs for e in examples if len(e.authors) >= 6 and 0 < e.same.mean() < 1]
    if not mixed:
        raise SamehandError(
            "Too few problems could be drawn to fit a model. Give more texts, or more --problems."
        )
    rows, answers, weights = map(np.concatenate, zip(*mixed, strict=True))
    return rows, answers, weights


def _regress(rows: Floats, answers: Floats, weights: Floats, ridge: float) -> Floats:
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(C=1 / ridge, solver="newton-cholesky", fit_intercept=False)
    return regression.fit(rows.astype(float), answers, sample_weight=weights).coef_[0]


def _widths(example: Example) -> dict[Term, int]:
    return {term: len(block) for term, block in example.comparison.pair_features()}


def _by_term(weights: Floats, example: Example) -> dict[str, Floats]:
    widths = _widths(example)
    parts = np.split(weights, np.cumsum(list(widths.values())))
    return {term.name: part for term, part in zip(widths, parts, strict=False)}
