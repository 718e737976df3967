"""Collections that are large enough for pooling and small enough for all pairs."""

import math

import numpy as np
import pytest
from invented import invented_texts

import samehand
from samehand.evaluation.metrics import bcubed
from samehand.scoring.fusion import large
from samehand.training.large import Shape, draw, read_authors


def test_all_pairs_keep_their_sums_and_answers_revise_them(tmp_path):
    texts, authors = invented_texts([6] * 50, words=120)
    result = samehand.cluster(texts)
    assert len(result.links()) == math.comb(len(texts), 2)
    assert result.author_range is not None
    for other in (1, 200):
        found = result.explain(0, other)
        assert sum(term.value for term in found.terms) == pytest.approx(found.log_odds, abs=1e-3)
    result.save(tmp_path)
    loaded = samehand.load(tmp_path)
    assert loaded.refine().clusters == result.clusters
    named = loaded.refine(known={text: str(author) for text, author in enumerate(authors) if text % 2})

    def unsigned_false_links(found):
        return sum(p for a, b, p in found.links() if a % 2 == b % 2 == 0 and authors[a] != authors[b])

    assert unsigned_false_links(named) < 0.8 * unsigned_false_links(result)
    refined = loaded.refine(cannot_link=[(0, 1)], known={6: "Ann", 7: "Ann", 12: "Bo"})
    assert refined.labels[0] != refined.labels[1]
    assert next(iter(refined.attribution[8])) == "Ann"
    assert sum(refined.attribution[8].values()) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("shape", [Shape(0.025, 0, 99), Shape(0.3, 0.8, 3)])
def test_the_strategies_agree_where_they_meet(data, shape, monkeypatch):
    problem = draw(read_authors(data / "scale/blogs_25k.jsonl.gz"), shape, 0)

    def f_if_most_dense_is(texts):
        monkeypatch.setattr(large, "MOST_DENSE", texts)
        return bcubed(samehand.cluster(problem.texts).labels, problem.authors)[0]

    all_pairs, candidates = (f_if_most_dense_is(len(problem.texts) - less) for less in (0, 1))
    assert all_pairs == pytest.approx(candidates, abs=0.02)
    assert all_pairs > bcubed(np.arange(len(problem.texts)), problem.authors)[0]
