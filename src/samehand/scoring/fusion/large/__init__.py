"""The default method for collections in which all pairs do not fit."""

from samehand.corpus import Corpus
from samehand.errors import SamehandError
from samehand.evidence import Evidence
from samehand.runtime import Run

MOST_DENSE = 2000


def is_needed(corpus: Corpus, run: Run) -> bool:
    return len(corpus) > MOST_DENSE


def score(corpus: Corpus, run: Run, topic: bool) -> Evidence:
    raise SamehandError(f"fusion takes at most {MOST_DENSE:,} texts.")
