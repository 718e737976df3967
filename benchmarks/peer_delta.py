"""Cosine Delta with Ward's linkage, as literary scholars use it. It shares no code with samehand's."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import cdist, squareform

WORDS = 1000
LETTERS = re.compile(r"[^\W\d_]+")


def cosine_delta(texts: Sequence[str]) -> np.ndarray:
    """The square matrix of distances."""
    bags, overall = [Counter(LETTERS.findall(text.lower())) for text in texts], Counter[str]()
    for bag in bags:
        overall.update(bag)
    counts = np.array([[bag[word] for bag in bags] for word, _ in overall.most_common(WORDS)])
    rates = (counts / [bag.total() for bag in bags]).T
    z_scores = (rates - rates.mean(axis=0)) / rates.std(axis=0).clip(1e-12)
    return cdist(z_scores, z_scores, "cosine")


def ward_groups(distances: np.ndarray, count: int) -> np.ndarray:
    return fcluster(ward(squareform(distances, checks=False)), count, "maxclust")


def nearest_is_right(truth: Sequence[int], distances: np.ndarray) -> float:
    """The share of texts whose nearest other text has the same author."""
    nearest = np.where(np.eye(len(truth), dtype=bool), np.inf, distances).argmin(axis=1)
    return float(np.mean(np.take(truth, nearest) == truth))
