"""The default method for collections in which all pairs do not fit. See docs/scale.md.

features.py and space.py make vectors of the texts, search.py finds candidates, rounds.py grows the
groups, links.py scores pairs in their light, and evidence.py runs it all.
"""

import math

from samehand.core.corpus import Corpus
from samehand.core.evidence import Evidence
from samehand.runtime.run import Run
from samehand.scoring.fusion.large import budget

MOST_DENSE = 2000
FEWEST_POOLED = 150  # from here to MOST_DENSE, pooling takes over from the sampler by degrees


def is_needed(corpus: Corpus, run: Run) -> bool:
    return len(corpus) > MOST_DENSE or not budget.all_pairs_fit(corpus.texts, run)


def score(corpus: Corpus, run: Run, topic: bool) -> Evidence:
    from samehand.scoring.fusion.large.evidence import gather

    limit = budget.plan(corpus.texts, run)
    budget.announce(corpus.texts, limit, run)
    return gather(corpus.texts, limit, topic, run)


def with_pooled_scores(dense: Evidence, corpus: Corpus, run: Run, topic: bool) -> Evidence:
    from samehand.scoring.fusion.large.evidence import gather, overlay

    left = math.log(MOST_DENSE / len(corpus)) / math.log(MOST_DENSE / FEWEST_POOLED)
    pooled = gather(corpus.texts, budget.plan(corpus.texts, run), topic, run)
    return overlay(dense, pooled, 1 - left**2)
