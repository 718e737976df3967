import json
import random
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from invented import invented_texts, write_texts
from sklearn.metrics import adjusted_rand_score

import samehand
from samehand.core.knowledge import EXPECTATIONS
from samehand.corpus import ReadOptions
from samehand.model import levels, network
from samehand.model.conditions import conditions
from samehand.model.graph import Graph
from samehand.model.training import disguises, examples, problems
from samehand.model.training.adapting import hold_out
from samehand.model.training.library import Pool, Text
from samehand.model.training.shapes import draw_sizes
from samehand.model.training.sources import read_pools
from samehand.model.training.subjects import with_subjects
from samehand.model.weights import load_model
from samehand.runtime.intrinsics import LANES

TEXTS = invented_texts([4, 4, 3, 1], words=60)[0]
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch: make neural")


@pytest.fixture(scope="module")
def drawn():
    texts, w = invented_texts([12] * 30, words=50)[0], load_model(None)
    pools = [Pool("invented", "", [[[Text(t, t)] for t in texts[a : a + 12]] for a in range(0, 360, 12)])]
    w = {**w, **{f"{layer}{examples.WITHOUT}0": w[layer] for layer in levels.LAYERS}}
    return [example for seed in range(16) for example in examples.draw_example(pools, w, seed)]


@pytest.mark.parametrize("shape", EXPECTATIONS)
def test_every_shape_can_be_drawn_at_every_size(shape):
    for texts in (2, 3, 5, 40, 1000):
        sizes = draw_sizes(shape, texts, random.Random(texts))
        assert sum(sizes) == texts and min(sizes) > 0


@pytest.fixture
def numbered(monkeypatch):
    """Each text says its author's number, and nothing else."""
    monkeypatch.setattr(disguises, "SHARE_DILUTED", 0)  # it puts other people's words in a text
    authors = [[[Text(f"{a} " * 500, "")]] * 40 for a in range(100, 250)]
    return [Pool("invented", language, own) for language, own in (("a", authors[:120]), ("b", authors[120:]))]


@pytest.mark.parametrize("question", problems.QUESTIONS)
def test_problems_keep_their_labels(numbered, question):
    drawn = [problems.Drawing(numbered, random.Random(seed)).problem(question) for seed in range(30)]
    assert sum(map(bool, drawn)) > 12
    for problem in filter(None, drawn):
        names = [max(text.split(), key=len) for text in problem.texts[: len(problem.authors)]]
        assert len(set(zip(names, problem.authors, strict=True))) == len(set(problem.authors))
        assert question == "class" or (problem.signers == problem.authors)[problem.signers >= 0].all()


def test_a_class_made_from_groups_has_a_few_false_signatures_and_more_where_users_err_more(drawn):
    def forged(errors):
        rng = random.Random(0)
        asked = [(one, *examples.imagine_request(one, rng, errors)) for one in drawn * 60]
        classes = [
            signers != one.authors for one, _, signers in asked if (signers >= 0).all() and one.shape >= 0
        ]
        return np.concatenate(classes).mean()

    assert 0.02 < forged(1) < 0.08 < forged(9)


def test_a_verification_is_true_half_of_the_time_so_that_its_odds_are_a_ratio(numbered):
    drawn = [problems.Drawing(numbered, random.Random(seed)).problem("verification") for seed in range(300)]
    assert np.mean([not one.authors.any() for one in drawn if one]) == pytest.approx(0.5, abs=0.08)


@needs_torch
@pytest.mark.parametrize("tiles", [True, False])
def test_the_network_gives_the_same_in_training_as_in_use(drawn, tiles):
    import torch

    from samehand.model.training import batches

    w, rng = load_model(None), random.Random(0)
    batch = batches.collate(drawn, w, random.Random(0), jitter=False)
    batch.graph.tiles *= tiles
    together = network.run({name: torch.tensor(table) for name, table in w.items()}, *batch[:4])
    apart = []
    for example in drawn:
        given = conditions(w, example.weighed, examples.imagine_request(example, rng)[0])
        graph = Graph(example.kinds, example.first, example.second)
        apart.append(network.run(w, graph, example.texts.astype(np.float32), example.pairs, given))
    assert len(together.candidates) and len(drawn) > 8
    np.testing.assert_allclose(
        together.log_odds[-1], np.vstack([one.log_odds[-1] for one in apart]), atol=0.01
    )
    for place in range(1, len(together)):
        np.testing.assert_allclose(together[place], np.vstack([one[place] for one in apart]), atol=0.01)


@needs_torch
def test_the_terms_weights_are_the_log_odds_that_the_pairs_were_drawn_with(monkeypatch):
    from samehand.model.training import fit_terms

    monkeypatch.setattr(fit_terms, "VIEW_GAIN", 0)
    rng, pairs = np.random.default_rng(0), fit_terms.TRUE_PAIRS + fit_terms.FALSE_PAIRS
    inputs = np.zeros((200, pairs, len(fit_terms.TERM_OF_INPUT)), np.float32)
    # Normal curves with unit variance, whose means are d apart, have a log-ratio with slope d.
    means = np.outer(np.arange(pairs) < fit_terms.TRUE_PAIRS, [0.25, 0, -0.2]) + rng.normal(size=(200, 1, 1))
    inputs[..., :3] = rng.normal(means)
    settings = np.eye(fit_terms.SETTINGS, dtype=np.float32)[[0] * pairs]
    fitted = fit_terms.fit_terms([fit_terms.Inputs(own, settings, np.ones(1)) for own in inputs], 0, 200)
    assert fitted["terms"][0, :3] == pytest.approx([0.25, 0, -0.2], abs=0.05)


@needs_torch
def test_a_rebuild_learns_from_nothing_and_resumes_to_the_same_file(tmp_path):
    rows = [
        {"text": text, "author": author, "lang": language, "genre": "invented"}
        for language, alphabet in (("a", "abdeghiklmn"), ("b", "αβγδεζηθικλ"))
        for text, author in zip(*invented_texts([6] * 20, words=130, alphabet=alphabet), strict=True)
    ]
    (tmp_path / "invented.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = [sys.executable, "-m", "samehand.model.training.rebuild", "invented.jsonl", "--cache", "cache"]
    command += ["--problems", "80", "--steps", "20", "--encoder", "", "--jobs", "1", "-o"]
    subprocess.run([*command, "first.json"], cwd=tmp_path, check=True)
    for latest in sorted((tmp_path / "cache").glob("*.npz"), key=lambda path: path.stat().st_mtime_ns)[-5:]:
        latest.unlink()
    subprocess.run([*command, "again.json"], cwd=tmp_path, check=True)
    assert (tmp_path / "first.json").read_bytes() == (tmp_path / "again.json").read_bytes()
    found = samehand.cluster(TEXTS, model=tmp_path / "first.json", authors=4)
    assert adjusted_rand_score(found.labels, [0] * 4 + [1] * 4 + [2] * 3 + [3]) > 0.7


def test_subjects_are_found_across_authors_unless_a_corpus_names_its_own():
    texts, subjects = invented_texts([50] * 6, words=200)  # here an invented writer stands for a subject
    pool = Pool("invented", "", [[[Text(text, text)] for text in texts[first::30]] for first in range(30)])
    found = with_subjects(pool)
    given = {work[0].text: work[0].topic for author in found.authors for work in author}
    named = [(subject, given[text]) for text, subject in zip(texts, subjects, strict=True) if given[text]]
    assert len(named) > len(texts) / 2 and adjusted_rand_score(*zip(*named, strict=True)) > 0.9
    assert with_subjects(found) is found


def test_held_out_authors_share_no_text_with_the_rest(data):
    kept, held = hold_out(read_pools(data / "pan17-train", ReadOptions()), seed=0)
    seen, unseen = (
        {work[0].text for p in pools for own in p.authors for work in own} for pools in (kept, held)
    )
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
    assert json.loads(model.read_bytes())["format_version"] == 3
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


@needs_torch
def test_the_kernel_gives_the_gradient_that_pytorch_finds_through_square_tables(drawn):
    import torch

    from samehand.model.training import batches

    batch = batches.collate(drawn[:3], load_model(None), random.Random(0))
    torch.manual_seed(0)
    weights = (torch.rand(len(batch.pairs), 1) - 0.5).relu()
    pairs, *slopes = torch.randn(3, len(weights), LANES)
    pairs.requires_grad_()
    [by_tables] = torch.autograd.grad(batch.graph.between(weights, pairs), pairs, slopes)
    batch.graph.tiles = 0
    [by_kernel] = torch.autograd.grad(batch.graph.between(weights, pairs), pairs, slopes)
    np.testing.assert_allclose(by_kernel, by_tables, atol=1e-4)
