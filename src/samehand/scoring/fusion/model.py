"""The fitted numbers of the default method, and their file."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from samehand.core.arrays import Floats
from samehand.core.errors import SamehandError
from samehand.core.evidence import Evidence, Term, share_of_pairs, shift_to_share, sigmoid
from samehand.scoring.fusion.census import Signs, read_signs
from samehand.scoring.fusion.comparison import Comparison
from samehand.scoring.fusion.prior import prior_counts

FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("model.json")
LARGE = 130  # texts
PRIOR = Term("prior", "collection", "The odds for any pair, given how many authors there seem to be")


@dataclass(frozen=True, eq=False)
class CountNetwork:
    """One hidden layer that says how well each possible number of authors fits the signs."""

    signs: list[str]
    centre: Floats
    scale: Floats
    from_collection: Floats
    from_count: Floats
    bias: Floats
    output: Floats

    def standardise(self, signs: Signs) -> Floats:
        values = np.array([signs.collection[name] for name in self.signs])
        return np.clip((values - self.centre) / self.scale, -4, 4)

    def log_likelihoods(self, signs: Signs) -> Floats:
        shared = self.standardise(signs) @ self.from_collection + self.bias
        return np.tanh(shared + signs.counts @ self.from_count) @ self.output

    def probabilities(self, signs: Signs) -> Floats:
        scores = self.log_likelihoods(signs)
        odds = np.exp(scores - scores.max()) * prior_counts(len(scores))
        return odds / odds.sum()


@dataclass(frozen=True, eq=False)
class Fit:
    """The numbers for collections in one range of sizes."""

    weights: Mapping[str, Floats]  # for each term, a weight for each of its features
    census: CountNetwork


@dataclass(frozen=True, eq=False)
class Model:
    small: Fit
    large: Fit  # from LARGE texts up

    def evidence(self, comparison: Comparison) -> Evidence:
        size = len(comparison.lengths)
        fit = self.large if size >= LARGE else self.small
        try:
            terms = weigh(comparison, fit.weights)
            counts = fit.census.probabilities(read_signs(comparison, terms))
        except (KeyError, ValueError):
            raise SamehandError(
                "The model's weights do not fit the views. Fit it again with 'samehand train'."
            ) from None
        fused = sum(terms.values(), np.zeros(1))
        prior = shift_to_share(fused, float(counts @ share_of_pairs(size)))
        contributions = np.stack([np.full(len(fused), prior, dtype=np.float32), *terms.values()])
        return Evidence(
            size,
            sigmoid(np.clip(fused + prior, -30, 30)),
            "probability",
            terms=(PRIOR, *terms),
            contributions=contributions,
            state={"author_counts": counts},
        )


def weigh(comparison: Comparison, weights: Mapping[str, Floats]) -> dict[Term, Floats]:
    """Each view's term for each pair."""
    return {
        term: weights[term.name].astype(np.float32) @ features
        for term, features in comparison.pair_features()
    }


def format_models(models: Mapping[str, Model], card: Mapping[str, Any]) -> bytes:
    """A file of the variants "default", "style" and perhaps "neural", with a note of how they were made."""

    def plain(value: Any) -> Any:
        return np.round(value.astype(float), 4).tolist() if isinstance(value, np.ndarray) else vars(value)

    record = {"format_version": FORMAT_VERSION, "card": card, "variants": models}
    return json.dumps(record, default=plain).encode() + b"\n"


def load_model(path: Path | None, variant: str) -> Model:
    path = path or SHIPPED
    if not path.is_file():
        raise SamehandError(f"The model {path} does not exist. Give a file that 'samehand train' wrote.")
    try:
        record = json.loads(path.read_bytes())
        if record["format_version"] > FORMAT_VERSION:
            raise SamehandError(f"{path} is from a newer samehand. Upgrade samehand to use it.")
        if variant not in record["variants"]:
            raise SamehandError(f"{path} has no {variant} model. Fit one with 'samehand train --{variant}'.")
        return Model(**{size: _read_fit(**fit) for size, fit in record["variants"][variant].items()})
    except SamehandError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError):
        raise SamehandError(
            f"{path} is not a samehand model. Give a file that 'samehand train' wrote."
        ) from None


def _read_fit(weights: Mapping[str, Any], census: dict[str, Any]) -> Fit:
    return Fit(_arrays(weights), CountNetwork(census.pop("signs"), **_arrays(census)))


def _arrays(lists: Mapping[str, Any]) -> dict[str, Floats]:
    return {name: np.asarray_chkfinite(values, dtype=float) for name, values in lists.items()}
