"""Expectations, closed sets and references reach the method, and the saved result."""

import json

import pytest
from invented import invented_texts, write_texts

import samehand
from samehand.partition import Partitioner
from samehand.pipeline.methods import parse_method

TEXTS, _ = invented_texts([3, 3, 2], words=60)
OTHERS, _ = invented_texts([1] * 4, words=60, seed=1)


def test_the_reference_is_cleaned_and_holds_each_outside_text_once_in_any_order():
    untidy = [OTHERS[0].replace(" ", "  "), TEXTS[0], "", *OTHERS]
    results = [samehand.cluster(TEXTS, reference=given) for given in (untidy, dict(enumerate(OTHERS[::-1])))]
    first, second = (result._analysis.reference for result in results)
    assert first == second and sorted(first) == sorted(OTHERS)
    assert results[0].ids == list(range(len(TEXTS)))
    assert any("left out of the reference: 1 text" in warning for warning in results[0].warnings)


def test_the_partitioner_hears_the_expectation_again_when_refining(monkeypatch):
    partitioner: type[Partitioner] = type(parse_method("fusion").partitioner)
    heard, partition = [], partitioner.partition

    def listen(self, evidence, request):
        heard.append(request.expect)
        return partition(self, evidence, request)

    monkeypatch.setattr(partitioner, "partition", listen)
    samehand.AuthorClusterer(expect="few", reference=OTHERS).fit(TEXTS).result_.refine(must_link=[(0, 1)])
    assert len(heard) >= 2 and set(heard) == {"few"}


@pytest.mark.parametrize("excerpts", [True, False])
def test_they_are_saved_and_the_reference_only_with_excerpts(tmp_path, excerpts):
    result = samehand.cluster(TEXTS, expect="few", known={0: "a", 3: "b"}, closed=True, reference=OTHERS)
    result.save(tmp_path, excerpts=excerpts)
    loaded = samehand.load(tmp_path)._analysis
    assert (loaded.knowledge.expect, loaded.knowledge.closed, loaded.reference_size) == ("few", True, 4)
    assert loaded.reference == (result._analysis.reference if excerpts else ())
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert (OTHERS[0][:40].encode() in stored) == excerpts


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"expect": "stranger"}, "Did you mean 'strangers'"),
        ({"closed": True}, "needs known authors"),
        ({"reference": OTHERS, "method": "delta"}, "delta does not use --reference"),
        ({"reference": TEXTS[:2]}, "no text that is not empty or in the collection"),
        ({"reference": "no/such/folder"}, "The reference: .*folder"),
    ],
)
def test_what_cannot_be_used_is_refused(options, message):
    with pytest.raises(samehand.SamehandError, match=message):
        samehand.cluster(TEXTS, **options)


def test_a_method_without_a_prior_says_that_it_ignores_the_expectation():
    assert any("--expect" in line for line in samehand.cluster(TEXTS, method="delta", expect="one").warnings)


def test_the_command_takes_them(tmp_path, samehand_command):
    texts, others = write_texts(tmp_path / "texts", TEXTS), write_texts(tmp_path / "others", OTHERS)
    (known := tmp_path / "known.csv").write_text("document,author\ntext000.txt,a\ntext003.txt,b\n")
    flags = ("--expect", "few", "--reference", others, "--known", known, "--closed", "--json")
    found = json.loads(samehand_command("cluster", texts, *flags).stdout)
    assert (found["expect"], found["closed"], found["reference_size"]) == ("few", True, 4)
    assert sum(map(len, found["clusters"])) == len(TEXTS)
