"""`fusion-neural`: the default method, with a view from a pretrained multilingual encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Floats
from samehand.core.corpus import Corpus
from samehand.core.evidence import Evidence, Term, condense
from samehand.core.settings import setting
from samehand.features.grams import Similarity, centred_cosines
from samehand.runtime.run import Run
from samehand.scoring import Scorer
from samehand.scoring.fusion.comparison import Comparison, compare_texts
from samehand.scoring.fusion.encoder import DEFAULT_ENCODER, Encoder
from samehand.scoring.fusion.model import load_model

MEANING = Term("meaning", "topic", "What the texts are about, as a pretrained encoder sees it")


@dataclass(frozen=True)
class NeuralFusion(Scorer):
    encoder: str = setting(DEFAULT_ENCODER, "A model's name on Hugging Face, or its folder.")
    cache: bool = setting(True, "Keep the texts' vectors in your cache folder, for later runs.")

    kind = "probability"
    uses = frozenset({"model", "reference"})
    most_texts = 2000

    def score(self, corpora: Sequence[Corpus], run: Run) -> list[Evidence]:
        load_model(run.model, "neural")  # so that a bad file is refused before the encoder is fetched
        vectors = Encoder(self.encoder).embed([text for c in corpora for text in c.texts], run, self.cache)
        parts = np.split(vectors, np.cumsum([len(corpus) for corpus in corpora])[:-1])
        return run.map(_score, list(zip(corpora, parts, strict=True)), "Comparing texts")


def _score(work: tuple[Corpus, Floats], run: Run) -> Evidence:
    corpus, vectors = work
    comparison = with_vectors(compare_texts(corpus.texts, run), vectors, run)
    return load_model(run.model, "neural").evidence(comparison)


def with_vectors(comparison: Comparison, vectors: Floats, run: Run) -> Comparison:
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = condense(centred_cosines(unit @ unit.T))
    return comparison.add(
        {MEANING: Similarity(cosines, np.zeros(len(unit), np.float32), 0 * cosines, 0.0)}, run
    )
