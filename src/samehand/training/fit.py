"""Fitting a model to problems with known answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samehand.arrays import Array, Floats, Ints
from samehand.evidence import condense, logit
from samehand.scoring.fusion.census import read_signs
from samehand.scoring.fusion.comparison import Comparison
from samehand.scoring.fusion.model import Model, weigh
from samehand.training.network import fit_network

FALSE_PAIRS, TRUE_PAIRS = 120, 40  # sampled from each problem
RIDGE = 50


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
        chosen, weights = [], []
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

    def without_topic(self) -> "Example":
        return replace(self, comparison=self.comparison.without_topic())


def fit(examples: Sequence[Example], seed: int = 0) -> Model:
    weights = fit_weights(examples)
    signs = [read_signs(e.comparison, weigh(e.comparison, weights)[1].sum(axis=0)) for e in examples]
    return Model(weights, fit_network(signs, [len(set(example.authors)) for example in examples], seed))


def fit_weights(examples: Sequence[Example]) -> dict[str, Floats]:
    mixed = [e.sampled_pairs for e in examples if len(e.authors) >= 8 and 0 < e.same.mean() < 1]
    weights = _logistic_regression(*map(np.concatenate, zip(*mixed, strict=True)))
    widths = {term.name: len(block) for term, block in examples[0].comparison.pair_features()}
    return dict(zip(widths, np.split(weights, np.cumsum(list(widths.values()))), strict=False))


def _logistic_regression(rows: Floats, answers: Floats, weights: Floats) -> Floats:
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(C=1 / RIDGE, solver="newton-cholesky", fit_intercept=False)
    return regression.fit(rows, answers, sample_weight=weights).coef_[0]
