"""The default method on collections too large for all pairs."""

import csv
import json
import logging
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from invented import invented_texts

import samehand
from samehand.core.errors import SamehandError
from samehand.core.evidence import logit
from samehand.core.knowledge import Knowledge
from samehand.corpus.inputs import as_corpus
from samehand.evaluation.metrics import bcubed, calibration_error
from samehand.pipeline.methods import parse_method
from samehand.pipeline.steps import analyse, regroup, with_pair
from samehand.runtime.run import Progress, Run
from samehand.scoring.fusion import large, model
from samehand.scoring.fusion.large import budget, rounds
from samehand.training import large as training


def analysed(texts, method="fusion", **run):
    return analyse([as_corpus(texts)], parse_method(method), Run(**run))[0]


def test_the_authors_are_found_from_few_pairs(crowd, result):
    texts, authors = crowd
    assert bcubed(result.labels, authors)[0] > 0.8  # all alone: 0.29
    assert len(result.links()) < 30 * len(texts)
    assert np.bincount(result.labels[np.bincount(authors)[authors] == 90]).max() > 70


def test_order_and_jobs_change_nothing(crowd, result):
    order = np.random.default_rng(0).permutation(len(crowd[0]))
    shuffled = samehand.cluster([crowd[0][place] for place in order], jobs=3)
    np.testing.assert_array_equal(shuffled.labels, result.labels[order])
    assert [link[2] for link in shuffled.links()] == [link[2] for link in result.links()]


def test_a_pair_that_is_not_listed_gets_the_score_it_would_have_had(result):
    analysis = result._analysis
    evidence = analysis.evidence
    np.testing.assert_allclose(evidence.contributions.sum(axis=0), logit(evidence.scores), atol=1e-3)
    for place in np.linspace(0, len(evidence.scores) - 1, 6).astype(int):
        fewer = {
            name: np.delete(getattr(evidence, name), place, -1)
            for name in ("scores", "pairs", "contributions")
        }
        b, a = analysis.scored[evidence.pairs[:, place]]
        again = with_pair(replace(analysis, evidence=replace(evidence, **fewer)), a, b).evidence
        np.testing.assert_array_equal(again.pairs, evidence.pairs)
        np.testing.assert_allclose(again.contributions[:, place], evidence.contributions[:, place], atol=0.02)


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


@pytest.mark.parametrize("count", [1, 2, 50, 347, 1500, 2001])
def test_the_number_of_authors_can_be_given(crowd, result, count):
    apart = () if count == 1 else (tuple(result.clusters[0][:2]),)
    labels = regroup(result._analysis, Knowledge(count, cannot_link=apart)).labels
    assert len(set(labels)) == count
    assert bcubed(labels, crowd[1])[1] > (0.8 if count >= 347 else 0)


def test_too_few_authors_for_the_known_names_are_refused(result):
    with pytest.raises(SamehandError, match="larger number of authors"):
        regroup(result._analysis, Knowledge(2, known={0: "A", 20: "B", 40: "C"}))


@pytest.mark.parametrize(
    "texts",
    [
        pytest.param(["The same words."] * 300, id="identical"),
        pytest.param([chr(0x4E00 + number) for number in range(300)], id="one character"),
        pytest.param([str(number) for number in range(300)], id="numbers"),
        pytest.param(["word " * 50_000, *invented_texts([3] * 100, words=20)[0]], id="one huge"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_odd_collections_get_finite_answers(texts, monkeypatch):
    monkeypatch.setattr(large, "MOST_DENSE", 100)
    odd = samehand.cluster(texts)
    assert all(0 <= value <= 1 for value in [*odd.confidence, odd.score(0, 299), odd.score(17, 140)])
    assert len(set(regroup(odd._analysis, Knowledge(7)).labels)) == min(7, len(odd._analysis.scored))


def test_style_alone_uses_no_topic_and_a_model_is_declined(crowd):
    analysis = analysed(crowd[0], "fusion:topic=off", model=model.SHIPPED)
    assert "topic" not in {term.kind for term in analysis.evidence.terms}
    assert bcubed(analysis.labels, crowd[1])[0] > 0.5  # all alone: 0.29
    assert any("--model was not used" in warning for warning in analysis.warnings)


def test_memory_switches_early_then_shortens_texts_then_refuses(crowd, caplog):
    texts = crowd[0][:1200]
    fixed = budget.held_bytes(texts) + budget.TEXT_BYTES * len(texts)
    assert not large.is_needed(as_corpus(texts), Run(memory=4 << 30))
    with caplog.at_level(logging.INFO, "samehand"):
        analysis = analysed(texts, memory=fixed + 250 * len(texts) * budget.CHARACTER_BYTES)
    assert "Expect about" in caplog.text
    assert 200 <= analysis.evidence.state["lengths"].max() <= 280
    assert any("To stay within --memory" in warning for warning in analysis.warnings)
    for few in (texts, texts[:10]):
        with pytest.raises(SamehandError, match=r"need at least \d+M"):
            analysed(few, memory=100 << 20)


def test_an_interrupted_run_repeats_no_finished_stage(crowd, result, tmp_path):
    seen = []

    class Interrupting(Progress):
        @contextmanager
        def bar(self, label, total):
            seen.append(label)
            if seen.count("Finding candidates") == 3 and label == "Finding candidates":
                raise KeyboardInterrupt
            yield lambda *_: None

    with pytest.raises(KeyboardInterrupt):
        analysed(crowd[0], workdir=tmp_path, progress=Interrupting())
    resumed = analysed(crowd[0], workdir=tmp_path, progress=Interrupting())
    assert seen.count("Reading features") == 1
    assert seen.count("Finding candidates") == len(rounds.ROUNDS) + 1
    np.testing.assert_array_equal(resumed.scores, result._analysis.scores)


def test_the_command_writes_what_load_and_explain_need(crowd, result, samehand_command, tmp_path):
    table, out = tmp_path / "posts.jsonl", tmp_path / "out"
    table.write_text("".join(json.dumps({"text": text}) + "\n" for text in crowd[0]))
    assert "Expect about" in samehand_command("cluster", table, "-o", out).stderr
    with (out / "links.csv").open(encoding="utf-8-sig") as links:
        assert len({text for row in list(csv.reader(links))[1:] for text in row[:2]}) == len(crowd[0])
    loaded = samehand.load(out)
    np.testing.assert_array_equal(loaded.labels, result.labels)
    stranger = next(text for text in range(100, 200) if result._analysis.pair(0, text) is None)
    assert 0 < loaded.score(1, stranger + 1) == result.score(0, stranger) < 0.1
    assert "pooled groups" in str(loaded.explain(1, stranger + 1)).lower()


def test_training_gives_a_model_that_works(crowd, monkeypatch, tmp_path):
    texts, authors = invented_texts([6] * 70, words=40, seed=9)
    by_author = [texts[start : start + 6] for start in range(0, len(authors), 6)]
    problems = [training.draw(by_author, training.Shape(1, single, 99), 0) for single in (0, 0.4)]
    fitted = training.fit(problems, True, Run(jobs=1))
    monkeypatch.setattr(large.model, "SHIPPED", tmp_path / "model.json")
    large.model.SHIPPED.write_bytes(large.model.format_models({"default": fitted}, {}))
    monkeypatch.setattr(large, "MOST_DENSE", 100)
    texts, authors = invented_texts([6] * 70, words=40, seed=10)
    assert bcubed(samehand.cluster(texts).labels, np.array(authors))[0] > 0.45  # all alone: 0.29


@pytest.mark.parametrize(("shape", "gain"), [((0.1, 0, 99), 0.4), ((1, 0.8, 3), 0)])
def test_real_posts_beat_leaving_all_alone_and_are_calibrated(data, shape, gain, monkeypatch):
    monkeypatch.setattr(large, "MOST_DENSE", 1000)
    problem = training.draw(
        training.read_authors(data / "scale/blogs_25k.jsonl.gz"), training.Shape(*shape), 0
    )
    found, authors = samehand.cluster(problem.texts), problem.authors
    assert bcubed(found.labels, authors)[0] >= bcubed(np.arange(len(authors)), authors)[0] + gain
    hits, scores = np.array([(authors[a] == authors[b], score) for a, b, score in found.links()]).T
    assert calibration_error(hits, scores) < 0.07


def test_a_partitioner_that_needs_all_pairs_is_refused(crowd):
    with pytest.raises(SamehandError, match="needs all pairs"):
        analysed(crowd[0], "fusion:partitioner=tree")


def test_a_method_without_scores_adds_no_pair():
    assert samehand.cluster(["One text.", "Another."], method="singletons").score(0, 1) == 0
