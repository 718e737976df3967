"""The default method for collections in which all pairs do not fit. See docs/scale.md.

features.py and space.py make vectors of the texts, search.py finds candidates, rounds.py grows the
groups, links.py scores pairs in their light, and evidence.py runs it all.
"""

from samehand.corpus import Corpus
from samehand.evidence import Evidence
from samehand.runtime import Run
from samehand.scoring.fusion.large import budget

MOST_DENSE = 2000
MOST_SAMPLED = 500  # among more texts, growing pooled groups is more accurate than sampling partitions


def is_needed(corpus: Corpus, run: Run) -> bool:
    return len(corpus) > MOST_DENSE or not budget.all_pairs_fit(corpus.texts, run)


def score(corpus: Corpus, run: Run, topic: bool) -> Evidence:
    from samehand.scoring.fusion.large.evidence import gather

    return gather(corpus.texts, topic, run)


def with_pooled_groups(dense: Evidence, corpus: Corpus, run: Run, topic: bool) -> Evidence:
    from samehand.scoring.fusion.large.evidence import gather, overlay

    return overlay(dense, gather(corpus.texts, topic, run))
