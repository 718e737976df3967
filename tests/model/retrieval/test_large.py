"""The default method on collections too large for all pairs."""

import csv
import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import shortfalls
from invented import invented_texts

import samehand
from samehand.core.errors import SamehandError
from samehand.core.knowledge import Knowledge
from samehand.core.metrics import bcubed
from samehand.corpus import ReadOptions
from samehand.corpus.inputs import as_corpus
from samehand.model import budget, weights
from samehand.model.comparison import MOST_FOR_ALL_PAIRS, Comparison
from samehand.model.retrieval import candidates, search
from samehand.model.retrieval.sifting import Habits
from samehand.model.training.sources import read_pools
from samehand.pipeline.methods import parse_method
from samehand.pipeline.steps import analyse, regroup, with_pair
from samehand.runtime.run import Run


def analysed(texts, method="fusion", **run):
    return analyse([as_corpus(texts)], parse_method(method), Run(**run))[0]


def test_the_authors_are_found_from_some_of_the_pairs(crowd, result):
    texts, authors = crowd
    assert bcubed(result.labels, authors)[0] > 0.9
    assert len(result.links()) < len(texts) ** 2 / 8
    assert np.bincount(result.labels[np.bincount(authors)[authors] == 90]).max() > 80


@shortfalls.counts_too_few
def test_the_authors_are_counted_from_some_of_the_pairs(crowd, result):
    assert result.author_range[0] / 1.2 < len(set(crowd[1])) < 1.2 * result.author_range[1]


def test_weighing_a_few_pairs_copies_no_table_of_all_the_texts():
    texts, run, pairs = invented_texts([60] * 100, words=8)[0], Run(jobs=1), (np.arange(3), np.arange(3, 6))
    comparison = Comparison(texts, len(texts), weights.load_model(None), True, 1000, run)
    comparison.pairs(*pairs, run)
    tracemalloc.start()
    comparison.pairs(*pairs, run)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < comparison.whole.halves.nbytes


def test_one_text_more_than_all_pairs_allow_changes_little(crowd):
    texts = crowd[0][::2][: MOST_FOR_ALL_PAIRS + 1]
    below, above = samehand.cluster(texts[:-1]), samehand.cluster(texts)
    assert below._analysis.evidence.pairs is None and above._analysis.evidence.pairs is not None
    assert bcubed(below.labels, above.labels[:-1])[0] > 0.9


def test_the_only_pooled_texts_are_not_paired_with_all_the_others(crowd):
    texts, run = crowd[0], Run(jobs=1)
    labels = np.r_[0, np.arange(len(texts) - 1)]
    comparison = Comparison(texts, len(texts), weights.load_model(None), True, 1000, run)
    index = search.build_index(comparison.whole.views, True)
    together = candidates.bring_together(index, Habits(comparison), labels, 1, 1, run)
    keys = candidates.propose(labels, *together, 1, 1)
    assert 10 < np.bincount(np.concatenate(candidates.as_pairs(keys))).max() < 300 < len(texts) / 2


def test_order_and_jobs_change_nothing(crowd, result):
    order = np.random.default_rng(0).permutation(len(crowd[0]))
    shuffled = samehand.cluster([crowd[0][place] for place in order], jobs=3)
    np.testing.assert_array_equal(shuffled.labels, result.labels[order])
    assert [link[2] for link in shuffled.links()] == [link[2] for link in result.links()]


def test_a_pair_that_is_not_listed_gets_about_the_score_it_would_have_had(result):
    analysis = result._analysis
    evidence, ranked = analysis.evidence, np.argsort(analysis.evidence.scores)
    for place in ranked[[100, len(ranked) // 2, -1000, -100]]:
        names = ("scores", "pairs", "contributions")
        fewer = {name: np.delete(getattr(evidence, name), place, -1) for name in names}
        b, a = analysis.scored[evidence.pairs[:, place]]
        again = with_pair(replace(analysis, evidence=replace(evidence, **fewer)), a, b).evidence
        np.testing.assert_array_equal(again.pairs, evidence.pairs)
        assert again.scores[place] == pytest.approx(evidence.scores[place], abs=0.1)


def test_answers_are_kept_and_disturb_little(crowd, result):
    a, b, c = (group[:2] for group in result.clusters[1:4])
    refined = result.refine(must_link=[(a[0], b[0])], cannot_link=[c])
    assert refined.labels[a[1]] == refined.labels[b[1]]
    assert refined.labels[c[0]] != refined.labels[c[1]]
    assert (refined.score(a[0], b[0]), refined.score(*c)) == (1, 0)
    assert bcubed(refined.labels, result.labels)[0] > 0.97

    known = {text: f"writer {author}" for text, author in enumerate(crowd[1]) if text % 4 == 0}
    named = result.refine(known=known)
    assert len({(named.labels[text], name) for text, name in known.items()}) == len(set(known.values()))
    assert bcubed(named.labels, crowd[1])[0] >= bcubed(result.labels, crowd[1])[0]


@pytest.mark.parametrize("count", [1, 2, 50, 171, 500, 700])
def test_the_number_of_authors_can_be_given(crowd, result, count):
    apart = () if count == 1 else (tuple(result.clusters[0][:2]),)
    labels = regroup(result._analysis, Knowledge(count, cannot_link=apart)).labels
    assert len(set(labels)) == count
    _, precision, recall = bcubed(labels, crowd[1])
    assert (precision if count >= len(set(crowd[1])) else recall) > 0.85


def test_too_few_authors_for_the_known_names_are_refused(result):
    with pytest.raises(SamehandError, match="larger number of authors"):
        regroup(result._analysis, Knowledge(2, known={0: "A", 20: "B", 40: "C"}))


@pytest.mark.parametrize(
    "texts",
    [
        pytest.param(["The same words."] * 320, id="identical"),
        pytest.param([chr(0x4E00 + number) for number in range(320)], id="one character"),
        pytest.param([str(number) for number in range(320)], id="numbers"),
        pytest.param(["word " * 50_000, *invented_texts([3] * 107, words=20)[0]], id="one huge"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_odd_collections_get_finite_answers(texts):
    odd = samehand.cluster(texts)
    assert all(0 <= value <= 1 for value in [*odd.confidence, odd.score(0, 299), odd.score(17, 140)])
    assert len(set(regroup(odd._analysis, Knowledge(7)).labels)) == min(7, len(odd._analysis.scored))


def test_style_alone_uses_no_topic(crowd):
    analysis = analysed(crowd[0], "fusion:topic=off")
    assert "topic" not in {term.kind for term in analysis.evidence.terms}
    assert bcubed(analysis.labels, crowd[1])[0] > 0.8


def test_a_model_file_is_used(crowd, result, tmp_path):
    own = tmp_path / "model.json"
    shipped = weights.load_model(None)
    own.write_bytes(weights.format_model({**shipped, "emphasis": shipped["emphasis"] / 2}, {}))
    halved = samehand.cluster(crowd[0], model=own)
    a, b, _ = result.links(top=1)[0]
    full, half = ([term.value for term in one.explain(a, b).terms[1:-1]] for one in (result, halved))
    assert half == pytest.approx(np.array(full) / 2, abs=0.01)


def test_too_little_memory_shortens_the_texts_and_then_refuses(crowd):
    texts = crowd[0][:100]
    fixed = budget.BASE_BYTES + (budget.TEXT_BYTES + 1000) * len(texts)
    analysis = analysed(texts, memory=fixed + 250 * len(texts) * budget.CHARACTER_BYTES)
    assert any("100 texts" in warning and "higher --memory" in warning for warning in analysis.warnings)
    with pytest.raises(SamehandError, match=r"need at least \d+M"):
        analysed(texts, memory=100 << 20)


def test_an_interrupted_run_repeats_no_finished_search(crowd, result, tmp_path, monkeypatch):
    seen, propose = [], candidates.propose

    def interrupting(labels, one, other, search, *rest):
        seen.append(search)
        if len(seen) == 3:
            raise KeyboardInterrupt
        return propose(labels, one, other, search, *rest)

    monkeypatch.setattr(candidates, "propose", interrupting)
    with pytest.raises(KeyboardInterrupt):
        analysed(crowd[0], workdir=tmp_path)
    np.testing.assert_array_equal(analysed(crowd[0], workdir=tmp_path).scores, result._analysis.scores)
    assert seen == [0, 1, 2, *range(2, candidates.SEARCHES)]


def test_the_command_writes_what_load_and_explain_need(crowd, result, samehand_command, tmp_path):
    table, out = tmp_path / "posts.jsonl", tmp_path / "out"
    table.write_text("".join(json.dumps({"text": text}) + "\n" for text in crowd[0]))
    samehand_command("cluster", table, "-o", out)
    with (out / "links.csv").open(encoding="utf-8-sig") as links:
        assert len({text for row in list(csv.reader(links))[1:] for text in row[:2]}) == len(crowd[0])
    loaded = samehand.load(out)
    np.testing.assert_array_equal(loaded.labels, result.labels)
    stranger = next(text for text in range(100, 200) if result._analysis.pair(0, text) is None)
    assert 0 < loaded.score(1, stranger + 1) == result.score(0, stranger) < 0.1
    assert "rest of the collection" in str(loaded.explain(1, stranger + 1))


@pytest.fixture(scope="module")
def bloggers(data):
    [pool] = read_pools(data / "scale/blogs_25k.jsonl.gz", ReadOptions())
    return [author for author in pool.authors if len(author) >= 10]


@pytest.mark.parametrize(
    "sizes",
    [[10] * 60, [3] * 100 + [1] * 300],
    ids=["prolific", "mostly strangers"],
)
def test_real_posts_beat_leaving_all_alone_and_sure_links_are_true(bloggers, sizes):
    texts = [work[0].text for author, size in zip(bloggers, sizes, strict=False) for work in author[:size]]
    found, authors = samehand.cluster(texts), np.arange(len(sizes)).repeat(sizes)
    assert bcubed(found.labels, authors)[0] > bcubed(np.arange(len(authors)), authors)[0]
    assert np.mean([authors[a] == authors[b] for a, b, score in found.links() if score >= 0.9]) >= 0.9


def test_a_partitioner_that_needs_all_pairs_is_refused():
    with pytest.raises(SamehandError, match="needs all pairs"):
        analysed([f"Text number {number}." for number in range(5001)], "fusion:partitioner=tree")


def test_a_method_without_scores_adds_no_pair():
    assert samehand.cluster(["One text.", "Another."], method="singletons").score(0, 1) == 0
