"""Each scorer turns collections of texts into Evidence."""

from collections.abc import Sequence
from typing import ClassVar

from samehand.core.corpus import Corpus
from samehand.core.evidence import Evidence, ScoreKind
from samehand.runtime.run import Run


class Scorer:
    """Subclasses are frozen dataclasses, and their fields are the user's settings.

    A scorer's collections hold at least two texts, in the order of their hashes, all accepted by it.
    """

    kind: ClassVar[ScoreKind] = "similarity"
    gives_vectors: ClassVar[bool] = False
    uses: ClassVar[frozenset[str]] = frozenset()  # of the Run's "model", "controls" and "reference"
    most_texts: ClassVar[int | None] = 5000

    def accepts(self, text: str) -> bool:
        """Whether a text that is not empty is long enough. The others are named and left alone."""
        return True

    def scores_all_pairs(self, corpus: Corpus, run: Run) -> bool:
        """False where it will score only candidates, and grow the groups itself."""
        return True

    def add_pair(self, evidence: Evidence, i: int, j: int, texts: Sequence[str]) -> Evidence:
        """Its evidence with a pair that was no candidate, if it can score one. `texts` are rows i < j."""
        return evidence

    def score(self, corpora: Sequence[Corpus], run: Run) -> list[Evidence]:
        """Scorers that learn across the collections of a run override this instead of `score_one`."""
        return run.map(self.score_one, corpora, "Comparing texts")

    def score_one(self, corpus: Corpus, run: Run) -> Evidence:
        raise NotImplementedError
