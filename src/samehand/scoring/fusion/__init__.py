"""The default method: several views of style, fused into a probability for each pair. See docs/method.md."""

from collections.abc import Sequence
from dataclasses import dataclass

from samehand.core.corpus import Corpus
from samehand.core.evidence import Evidence
from samehand.core.settings import setting
from samehand.runtime.run import Run
from samehand.scoring import Scorer
from samehand.scoring.fusion import large
from samehand.scoring.fusion.comparison import compare_texts
from samehand.scoring.fusion.model import load_model


@dataclass(frozen=True)
class Fusion(Scorer):
    topic: bool = setting(True, "Use the views that see subject matter too.")

    kind = "probability"
    uses = frozenset({"model", "reference"})
    most_texts = None

    def scores_all_pairs(self, corpus: Corpus, run: Run) -> bool:
        return not large.is_needed(corpus, run)

    def score_one(self, corpus: Corpus, run: Run) -> Evidence:
        if large.is_needed(corpus, run):
            return large.score(corpus, run, self.topic)
        model = load_model(run.model, "default" if self.topic else "style")
        comparison = compare_texts(corpus.texts, run)
        evidence = model.evidence(comparison if self.topic else comparison.without_topic())
        del comparison
        if len(corpus) > large.FEWEST_POOLED and run.model is None:
            return large.with_pooled_scores(evidence, corpus, run, self.topic)
        return evidence

    def add_pair(self, evidence: Evidence, i: int, j: int, texts: Sequence[str]) -> Evidence:
        from samehand.scoring.fusion.large.evidence import add_pair

        return add_pair(evidence, i, j, texts)
