import csv
import json
import shlex

import pytest
import shortfalls
from invented import invented_texts, write_texts
from released import run

import samehand
from samehand.explain.wording.leads import leads


def novel(text, name):
    """With a character whom no other work has."""
    words = text.split()
    return " ".join(word if at % 12 else f"{word} {name}" for at, word in enumerate(words))


TEXTS = invented_texts([3, 3, 2], words=1600)[0]
NOVELS = {f"novel{n}": novel(text, "Zy" + "abcdefgh"[n] * 4) for n, text in enumerate(TEXTS)}
KNOWN = {f"novel{n}": name for n, name in enumerate("AA BB CC") if name != " "}


@pytest.fixture(scope="module")
def split():
    return samehand.cluster(samehand.read(NOVELS, split=450), known=KNOWN)


def first_choices(result):
    return {part: next(iter(chances)) for part, chances in result.attribution.items()}


def test_parts_go_to_the_author_of_their_work(split):
    assert first_choices(split) == {
        f"novel{n}#{k}": name for n, name in ((2, "A"), (5, "B")) for k in range(1, 5)
    }
    whole = samehand.cluster(NOVELS, known=KNOWN).attribution
    for verdict in split.works:
        assert verdict.parts == [f"{verdict.work}#{k}" for k in range(1, 5)]
        assert verdict.attribution == pytest.approx(whole.get(verdict.work, {}), abs=0.02)
    assert len(split.works) == len(NOVELS)


def test_only_a_work_with_one_verdict_is_called_whole():
    files = {"one.txt": TEXTS[2][:900], "two.txt": TEXTS[2][900:1800], "other.txt": TEXTS[5][:900]}
    texts = files | {"A": TEXTS[0][:2000], "B": TEXTS[3][:2000]}
    works = {"one.txt": "play", "two.txt": "play", "other.txt": "poem"}
    result = samehand.cluster(texts, known={"A": "A", "B": "B"}, works=works)
    assert [row[1:3] for row in leads(result._analysis)[0].rows] == [("play", "whole"), ("poem", "whole")]
    half_signed = result.refine(known={"one.txt": "A"})._analysis
    assert leads(half_signed)[0].rows[0][1:3] == ("play", "two.txt")


def test_delta_places_them_too():
    result = samehand.cluster(samehand.read(NOVELS, split=450), known=KNOWN, method="delta")
    assert "".join(first_choices(result).values()) == "AAAABBBB"


def test_one_novel_is_one_group_unless_more_authors_are_asked_for():
    corpus = samehand.read([NOVELS["novel0"]], split=200)
    result = samehand.cluster(corpus)
    assert len(result.clusters) == 1 and all(0.9 < sure < 1 for sure in result.confidence)
    assert len(samehand.cluster(corpus, min_probability=0.999).clusters) == len(corpus)
    assert len(samehand.cluster(corpus, authors=2).clusters) == 2


@pytest.mark.parametrize("known", [pytest.param(KNOWN, marks=shortfalls.misses_a_collaborator), None])
def test_a_work_by_two_has_a_verdict_for_each(known):
    texts = {name: NOVELS[name] for name in known or ()}
    texts["joint"] = f"{novel(TEXTS[2], 'Zyx')}.\n{novel(TEXTS[5], 'Zyx')}"
    result = samehand.cluster(samehand.read(texts, split=440), known=known)
    first, second = (verdict for verdict in result.works if verdict.work == "joint")
    assert (first.parts, second.parts) == tuple([f"joint#{k + at}" for k in range(1, 5)] for at in (0, 4))
    assert not known or (first.group, second.group) == ("A", "B")
    assert any("joint are not all in one group" in warning for warning in result.warnings)


def test_an_answer_about_a_part_speaks_for_its_work_and_may_part_it(split):
    signed = split.refine(known={"novel2#1": "C"})
    assert signed.attribution["novel2#2"]["C"] == pytest.approx(0.99)
    parted = split.refine(known={"novel2#1": "C", "novel2#2": "A"})
    author = dict(zip(parted.ids, (parted.names[label] for label in parted.labels), strict=True))
    assert [author[part] for part in ("novel2#1", "novel2#2", "novel5#3")] == ["C", "A", "B"]


@pytest.mark.parametrize("excerpts", [True, False])
def test_the_works_are_saved_and_can_be_grouped_again(split, tmp_path, excerpts):
    split.save(tmp_path, excerpts=excerpts)
    loaded = samehand.load(tmp_path)
    assert (loaded.works, loaded.confidence) == (split.works, split.confidence)
    assert first_choices(loaded.refine(known={"novel5": "D"})) == {f"novel2#{k}": "A" for k in range(1, 5)}
    rows = {row["work"]: row for row in csv.DictReader((tmp_path / "works.csv").open())}
    assert (rows["novel5"]["author"], rows["novel5"]["parts"]) == ("B", "4")


def test_the_methods_paragraph_has_the_command_that_repeats_the_result(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = samehand.read(write_texts(tmp_path / "my novels", TEXTS), split=800, normalise_typography=True)
    result = samehand.cluster(corpus, method="delta:distance=cosine,mfw=20,mfw-max=40,mfw-step=10", authors=5)
    result.save("out")
    paragraph, cited = result.methods.split("\n\nWorks to cite:\n")
    assert samehand.load("out").methods == (tmp_path / "out/methods.txt").read_text() == result.methods
    assert "16 parts of 8 works" in paragraph and "cosine Delta on 20 to 40 most frequent words" in paragraph
    assert "Burrows" in cited and samehand.__version__ in cited
    again = json.loads(run(*shlex.split(paragraph.partition("repeated by: samehand ")[2]), "--json"))
    assert again["clusters"] == result.clusters
    assert again["settings"] == json.loads((tmp_path / "out/result.json").read_text())["settings"]
