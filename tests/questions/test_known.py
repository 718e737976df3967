"""Known authors, accounts, and keeping only the sure groups."""

import csv
import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from invented import invented_texts

import samehand
from samehand import SamehandError
from samehand.core.evidence import Evidence, square
from samehand.core.grouping import Grouping
from samehand.core.knowledge import NOBODY, Knowledge
from samehand.corpus import Corpus
from samehand.partition.pruning import keep_sure
from samehand.questions import attribution, next_pair

TEXTS, AUTHORS = invented_texts([6, 6, 6, 3], words=250)
KNOWN = {6 * author + k: name for author, name in enumerate(["Ann", "Bob", "Cy"]) for k in range(4)}


@pytest.fixture(scope="module")
def plain():
    return samehand.cluster(TEXTS, jobs=1)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def test_other_texts_go_to_their_authors_and_strangers_to_none(plain):
    result = plain.refine(known=KNOWN)
    assert result.attribution.keys() == set(range(21)) - KNOWN.keys()
    for document, chances in result.attribution.items():
        name = ["Ann", "Bob", "Cy", None][AUTHORS[document]]
        assert next(iter(chances)) == (name or NOBODY)
        assert result.names[result.labels[document]] == name
        assert sum(chances.values()) == pytest.approx(1)
        assert len(chances) == 4 and all(0 < chance < 1 for chance in chances.values())
    assert result.misfits == []


def test_only_answers_make_an_attribution_certain(plain):
    result = plain.refine(known=KNOWN, must_link=[(18, 0)], cannot_link=[(4, 0), (5, 0), (5, 6), (5, 12)])
    assert result.attribution[18] == {"Ann": 1, NOBODY: 0}
    assert result.attribution[5][NOBODY] == 1
    assert result.attribution[4]["Ann"] == 0 < result.attribution[4][NOBODY] < 1


def test_one_signed_text_and_missing_names(plain):
    result = plain.refine(known={0: "Ann", 1: None, 2: float("nan"), 3: " "})
    assert result.attribution[1]["Ann"] > 0.5 > result.attribution[7]["Ann"]


def test_empty_texts_may_be_signed_and_numbers_may_be_names():
    result = samehand.cluster(["", ""], known={0: 7.0}, must_link=[(0, 1)], min_probability=0.5)
    assert (result.clusters, result.names, result.attribution) == ([[0, 1]], ["7"], {})


def test_a_method_without_probabilities_states_none():
    result = samehand.cluster(TEXTS, method="delta", known=KNOWN, authors=4)
    assert result.attribution[4] == {"Ann": None, NOBODY: None}


def test_a_false_signature_is_pointed_out_and_kept(plain):
    result = plain.refine(known=KNOWN | {10: "Ann", 19: "Cy"})
    assert result.misfits == [10, 19]
    assert result.labels[10] == result.labels[0]
    assert any("10 (signed Ann, nearer to Bob)" in warning for warning in result.warnings)


def test_names_that_clash(plain):
    assert any("ANN and Ann" in warning for warning in plain.refine(known={0: "Ann", 1: "ANN"}).warnings)
    with pytest.raises(SamehandError, match="two authors, 'Ann' and 'Bob'"):
        plain.refine(known=KNOWN).refine(known={0: "Bob"})


def test_a_file_a_column_and_file_names_say_the_same(tmp_path, samehand_command, plain):
    (folder := tmp_path / "texts").mkdir()
    names = [f"{KNOWN.get(number, 'Anon')}_{number}.txt" for number in range(21)]
    for name, text in zip(names, TEXTS, strict=True):
        (folder / name).write_text(text)
    rows = [(name, KNOWN.get(number, "")) for number, name in enumerate(names)]
    table = write(tmp_path / "signed.csv", [("document", "author"), *rows])
    expected = {names[number]: chances for number, chances in plain.refine(known=KNOWN).attribution.items()}
    for flags in (["--known", table], ["--metadata", table, "--known-column", "Author"]):
        assert (
            json.loads(samehand_command("cluster", folder, *flags, "--json").stdout)["attribution"]
            == expected
        )

    printed = samehand_command("cluster", folder, "--known-from-names", "-o", tmp_path / "out").stdout
    assert "Ann: 4 signed, and 2 more" in printed and "Anon_18.txt  none of these" in printed
    stored = {
        (row["document"], row["author"]): float(row["probability"])
        for row in read(tmp_path / "out/authors.csv")
    }
    assert stored == {
        (document, name): p for document, chances in expected.items() for name, p in chances.items()
    }
    assert samehand.load(tmp_path / "out").attribution == expected


def test_a_split_work_is_signed_in_all_its_parts(tmp_path, samehand_command):
    table = write(tmp_path / "texts.csv", [("id", "text"), *zip("abc", TEXTS[4:7], strict=True)])
    known = write(tmp_path / "known.csv", [("document", "author"), ("a", "Ann")])
    found = json.loads(samehand_command("cluster", table, "--split", 125, "--known", known, "--json").stdout)
    assert list(found["attribution"]) == ["b#1", "b#2", "c#1", "c#2"]


def test_the_disputed_federalist_papers_go_to_madison(data):
    with gzip.open(data / "federalist.jsonl.gz") as lines:
        papers = [json.loads(line) for line in lines]
    known = {paper["id"]: paper["author"] for paper in papers if paper["status"] == "known"}
    found = samehand.cluster({paper["id"]: paper["text"] for paper in papers}, known=known).attribution
    assert sum(found[paper["id"]]["Madison"] > 0.5 for paper in papers if paper["status"] == "disputed") == 12


def test_accounts_are_pooled_and_may_be_one_person(tmp_path, samehand_command):
    texts, _ = invented_texts([8, 8, 4, 4, 4, 4], words=80)
    accounts = [str(1 + number // 4) for number in range(32)]  # numbered, as the rows are
    result = samehand.cluster(texts, group_by=accounts)
    assert ["1", "2"] in result.clusters and ["3", "4"] in result.clusters
    backwards = samehand.cluster(texts[::-1], group_by=dict(enumerate(accounts[::-1])))
    assert backwards.score("1", "2") == result.score("1", "2")
    assert result.refine(must_link=[(20, 31)]).score("6", "8") == 1

    signed = ["Ann" if number == 5 else "" for number in range(32)]
    rows = [("user", "text", "signed"), *zip(accounts, texts, signed, strict=True), ("", TEXTS[20], "")]
    flags = ["--group-by", "user", "--known-column", "signed", "-o", tmp_path / "out"]
    done = samehand_command("cluster", write(tmp_path / "posts.csv", rows), *flags)
    assert "9 accounts" in done.stdout and "No account" in done.stderr
    stored = read(tmp_path / "out/accounts.csv")
    assert [row["account"] for row in stored] == [*accounts, "33"]
    assert [row["cluster"] == "Ann" for row in stored] == [True] * 8 + [False] * 25

    error = samehand_command("cluster", tmp_path / "posts.csv", "--group-by", "usr", status=2).stderr
    assert "Did you mean 'user'" in error


@given(st.integers(0, 10_000), st.floats(0.05, 0.95))
def test_sure_groups_are_parts_of_the_old_ones_and_every_block_is_that_sure(seed, least):
    rng = np.random.default_rng(seed)
    blocks = np.unique(rng.integers(10, size=14), return_inverse=True)[1]
    labels, scores = rng.integers(2, size=14)[blocks], rng.random(91)
    kept, table = keep_sure(labels, blocks, np.triu_indices(14, 1), scores, least), square(scores, 14)
    for block in set(blocks):
        own = blocks == block
        rest = (kept == kept[own][0]) & ~own
        assert len(set(kept[own])) == len(set(labels[own | rest])) == 1
        assert not rest.any() or table[np.ix_(own, rest)].mean() >= least - 1e-9


def test_two_sure_pairs_outlive_their_doubtful_group():
    scores = np.array([0.95, 0.5, 0.5, 0.5, 0.5, 0.97])
    assert keep_sure(np.zeros(4, int), np.arange(4), np.triu_indices(4, 1), scores, 0.9).tolist() == [
        0,
        0,
        1,
        1,
    ]


def test_the_least_probability_is_kept_through_saving_and_refining(tmp_path):
    texts, _ = invented_texts([4] * 6, words=25)
    loose = samehand.cluster(texts)
    least = np.median([loose.confidence[k] for group in loose.clusters if len(group) > 1 for k in group])
    samehand.cluster(texts, min_probability=least).save(tmp_path)
    saved = samehand.load(tmp_path)
    assert len(loose.clusters) < len(saved.clusters) < 24
    for result in (saved, saved.refine(cannot_link=[(0, 23)])):
        assert all(
            result.confidence[k] >= least for group in result.clusters if len(group) > 1 for k in group
        )


def test_attribution_takes_no_step_where_all_pairs_end():
    texts, authors = invented_texts([7] * 38 + [1] * 35, words=40)
    known = {at: str(author) for at, author in enumerate(authors[:266]) if at % 7 < 4}
    below, above = (samehand.cluster(texts[:size], known=known).attribution for size in (300, 301))
    assert np.mean([next(iter(below[at])) == next(iter(above[at])) for at in below]) > 0.9
    assert np.mean([abs(below[at][NOBODY] - above[at][NOBODY]) for at in below]) < 0.1


def test_a_thousand_known_authors_among_sparse_links(plain):
    """Author a signed 3a and 3a + 1; 3a + 2 is linked to the first of those, and less to the next author."""
    size, starts = 30_000, np.arange(0, 3000, 3)
    pairs = np.stack([np.ravel([starts, starts + 2], "F"), np.ravel([starts + 2, starts + 3], "F")])
    analysis = replace(
        plain._analysis,
        corpus=Corpus(tuple(range(size)), ("text",) * size),
        scored=np.arange(size),
        evidence=Evidence(size, np.tile([0.9, 0.05], 1000), "probability", pairs),
        grouping=Grouping(np.r_[np.arange(3000) // 3, np.arange(3000, size)]),
        knowledge=Knowledge(known={int(start) + k: f"a{start // 3}" for start in starts for k in (0, 1)}),
    )
    found = attribution.attribute(analysis)
    assert "apart" not in vars(analysis.constraints)  # which lists every pair of known authors
    assert found[2] == pytest.approx({"a0": 0.9, "a1": 0.05, NOBODY: 0.05})
    assert list(found[size - 1]) == [NOBODY]
    assert analysis.confidence[1] == 0.5
    assert analysis.score(*next_pair.next_question(analysis)) == 0.9
    strict = keep_sure(analysis.grouping.labels, analysis.constraints.blocks, pairs, analysis.scores, 0.95)
    assert strict[0] == strict[1] != strict[2]
