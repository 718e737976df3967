"""Collections that are large enough for pooling and small enough for all pairs."""

import math

import pytest
from invented import invented_texts

import samehand
from samehand.scoring.fusion import large


def test_all_pairs_keep_the_pooled_groups_and_their_sums(monkeypatch, tmp_path):
    texts, _ = invented_texts([6] * 90, words=120)
    result = samehand.cluster(texts)
    assert len(result.links()) == math.comb(len(texts), 2)
    assert result.author_range is not None
    for other in (1, 300):
        found = result.explain(0, other)
        assert sum(term.value for term in found.terms) == pytest.approx(found.log_odds, abs=1e-3)
    result.save(tmp_path)
    refined = samehand.load(tmp_path).refine(cannot_link=[(0, 1)], known={6: "Ann", 7: "Ann", 12: "Bo"})
    assert refined.labels[0] != refined.labels[1]
    assert next(iter(refined.attribution[8])) == "Ann"
    assert sum(refined.attribution[8].values()) == pytest.approx(1, abs=0.05)

    monkeypatch.setattr(large, "MOST_DENSE", 0)
    assert samehand.cluster(texts).clusters == result.clusters
