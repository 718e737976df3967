import json

import numpy as np
import pytest
from invented import invented_texts, write_texts
from scipy.optimize import approx_fprime
from scipy.special import logsumexp

import samehand
from samehand.core.evidence import logit
from samehand.corpus import ReadOptions, from_texts
from samehand.features.sampling import sample_text
from samehand.pipeline.methods import parse_method
from samehand.pipeline.steps import analyse
from samehand.runtime.run import Run
from samehand.scoring.fusion.census import Signs
from samehand.scoring.fusion.prior import prior_counts
from samehand.training.network import Batch, Lesson, fit_network, gradients
from samehand.training.problems import draw_problems
from samehand.training.recipe import hold_out
from samehand.training.sources import Pool, read_pools

TEXTS, AUTHORS = invented_texts([4, 4, 3, 1], words=60)


@pytest.mark.parametrize(("method", "has_topic"), [("fusion", True), ("fusion:topic=off", False)])
def test_the_terms_add_up(method, has_topic):
    [analysis] = analyse([from_texts(range(len(TEXTS)), TEXTS)], parse_method(method), Run())
    evidence = analysis.evidence
    assert evidence.contributions.sum(axis=0) == pytest.approx(logit(evidence.scores), abs=1e-4)
    assert {term.kind for term in evidence.terms} == {"collection", "style", *["topic"] * has_topic}


def test_a_long_text_is_sampled_from_end_to_end():
    sample = sample_text("a" * 5000 + "b" * 5000, 1000)
    assert sample.count("a") == sample.count("b") == 500


def test_the_count_network_gradient():
    rng = np.random.default_rng(0)
    weights = [rng.normal(size=shape) for shape in ((3, 4), (2, 4), 4, 4)]
    batch = Batch(
        rng.normal(size=(2, 3)),
        rng.normal(size=(7, 2)),
        rng.normal(size=7),
        np.array([3, 4]),
        np.array([1, 3]),
    )

    def loss(flat):
        from_collection, from_count, bias, output = np.split(flat, [12, 20, 24])
        total = 0
        for collection, counts, prior, truth in zip(
            batch.collections,
            np.split(batch.counts, [3]),
            np.split(batch.log_priors, [3]),
            batch.truths,
            strict=True,
        ):
            scores = (
                np.tanh(collection @ from_collection.reshape(3, 4) + counts @ from_count.reshape(2, 4) + bias)
                @ output
                + prior
            )
            total += logsumexp(scores) - scores[truth - 1]
        return total / 2

    expected = approx_fprime(np.concatenate([layer.ravel() for layer in weights]), loss)
    assert np.concatenate([layer.ravel() for layer in gradients(weights, batch)]) == pytest.approx(
        expected, abs=1e-5
    )


def test_the_count_network_learns_the_evidence_and_not_each_corpus_s_usual_count():
    rng, lessons = np.random.default_rng(0), []
    counts = np.eye(8, dtype=np.float32)[:, [0, 7]]

    def signs(accent, clue):
        return Signs({"length": 0.0, "accent": accent, "clue": clue}, counts)

    for source, accent, single in (("novels", -1, 0.1), ("blogs", 1, 0.9)):
        for alone in rng.random(400) < single:
            lessons.append(Lesson(signs(accent, rng.normal(2 * alone - 1)), 1 if alone else 8, source))
    network = fit_network(lessons, seed=0)

    def for_one_author(accent, clue):
        return np.subtract(*network.log_likelihoods(signs(accent, clue))[[0, 7]])

    assert for_one_author(0, 1) - for_one_author(0, -1) > 1.5
    assert abs(for_one_author(1, 0) - for_one_author(-1, 0)) < 1  # the corpora's own odds differ by 4.4


@pytest.mark.parametrize("size", [2, 3, 12, 85, 2000])
def test_the_prior_rules_no_count_out(size):
    prior = prior_counts(size)
    assert prior.sum() == pytest.approx(1)
    assert prior.min() > 0.005 / size
    assert prior[0] < 0.55  # without evidence, one author is never more than an even guess


def test_problems_keep_their_labels_and_length_says_nothing_of_their_shape():
    authors = [[[f"author{a} " * 900]] * 25 for a in range(70)]
    problems = [p for p in draw_problems([Pool("invented", "", authors)], 300, seed=0) if len(p.texts) < 200]
    for problem in problems:  # rewording replaces letters only, so the numbers stay
        names = [max(text.split(), key=len) for text in problem.texts]
        assert (
            len(set(names)) == len(set(problem.authors)) == len(set(zip(names, problem.authors, strict=True)))
        )
    lengths = [np.log(np.mean([len(text) for text in problem.texts])) for problem in problems]
    shares = [len(set(problem.authors)) / len(problem.texts) for problem in problems]
    assert abs(np.corrcoef(lengths, shares)[0, 1]) < 0.2


def test_held_out_authors_share_no_text_with_the_rest(data):
    kept, held = hold_out(read_pools(data / "pan17-train", ReadOptions()), seed=0)
    seen, unseen = ({work[0] for p in pools for own in p.authors for work in own} for pools in (kept, held))
    assert seen and unseen and seen.isdisjoint(unseen)


def test_train_reports_and_its_model_is_used(samehand_command, tmp_path):
    texts, authors = invented_texts([8] * 18, words=80, seed=3)
    for author in set(authors):
        write_texts(tmp_path / "labelled" / f"writer{author}", texts[8 * author : 8 * author + 8])
    model = tmp_path / "model.json"
    card = json.loads(
        samehand_command("train", tmp_path / "labelled", "-o", model, "--problems", 80, "--json").stdout
    )
    assert set(card["held_out"]) == {"yours", "shipped"}
    assert card["held_out"]["yours"]["map"] > 0.9
    assert json.loads(model.read_bytes())["format_version"] == 1
    assert "writer" not in model.read_text()

    own = samehand.cluster(TEXTS, model=model, authors=4)
    assert own.clusters[2:] == [[8, 9, 10], [11]]
    assert own.links() != samehand.cluster(TEXTS, authors=4).links()


def test_train_refuses_what_it_cannot_use_or_replace(samehand_command, tmp_path):
    folder = write_texts(tmp_path / "texts", TEXTS)
    assert "who wrote" in samehand_command("train", folder, "-o", tmp_path / "m.json", status=2).stderr
    assert (
        "at least 6 authors"
        in samehand_command("train", tmp_path, "-o", tmp_path / "m.json", status=2).stderr
    )
    assert (
        "not be replaced" in samehand_command("train", folder, "-o", folder / "text000.txt", status=2).stderr
    )
