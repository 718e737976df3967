"""Delta: distances between the z-scores of the commonest words' frequencies."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.spatial.distance import pdist

from samehand.core import arrays
from samehand.core.arrays import Floats
from samehand.core.corpus import Corpus
from samehand.core.errors import counted
from samehand.core.evidence import Evidence, condense
from samehand.core.settings import setting
from samehand.features.words import commonest, cosines, words
from samehand.runtime.run import Run
from samehand.scoring import Scorer


@dataclass(frozen=True)
class Delta(Scorer):
    gives_vectors = True

    distance: Literal["burrows", "eder", "cosine"] = setting("burrows", "Which Delta.")
    mfw: int = setting(100, "How many of the most frequent words to use.", least=1)
    culling: float = setting(0.0, "Use only words found in this percentage of texts.", least=0, most=100)

    def accepts(self, text: str) -> bool:
        return any(character.isalpha() for character in text)

    def score_one(self, corpus: Corpus, run: Run) -> Evidence:
        uses = [Counter(words(text)) for text in corpus.texts]
        chosen = self._choose_words(uses)
        if not chosen:
            warning = f"No word is in {self.culling:g}% of the texts, so none were compared. Lower culling."
            nothing = np.zeros((len(uses), len(uses)))
            return Evidence(len(uses), condense(nothing), vectors=nothing[:, :1], warnings=(warning,))
        frequencies = np.array([[row[word] / max(row.total(), 1) for word in chosen] for row in uses])
        z_scores = arrays.z_scores(frequencies, ddof=1)
        distances = self._distances(z_scores) if z_scores.any() else pdist(z_scores)
        largest = 2.0 if self.distance == "cosine" else float(distances.max())
        few = f"Only {counted(len(chosen), 'word')} could be used, where mfw asks for {self.mfw:,}."
        return Evidence(
            len(corpus),
            1 - distances / (largest or 1.0),
            vectors=z_scores,
            per_text={"z_scores": z_scores},
            details={"words": chosen, "distance_scale": largest},
            warnings=(few,) if len(chosen) < self.mfw else (),
        )

    def _choose_words(self, uses: list[Counter[str]]) -> list[str]:
        totals: Counter[str] = Counter()
        texts_with: Counter[str] = Counter()
        for row in uses:
            totals.update(row)
            texts_with.update(row.keys())
        kept = (word for word in commonest(totals) if 100 * texts_with[word] >= self.culling * len(uses))
        return list(kept)[: self.mfw]

    def _distances(self, z_scores: Floats) -> Floats:
        if self.distance == "cosine":
            return 1 - condense(cosines(z_scores @ z_scores.T))
        count = z_scores.shape[1]
        weights = np.arange(count, 0, -1) / count if self.distance == "eder" else 1.0
        return pdist(z_scores * weights, "cityblock") / count
