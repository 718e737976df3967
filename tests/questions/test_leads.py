"""A closed set of candidates, a portfolio, a class, and the closest pairs."""

import csv
import gzip
import json
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from invented import invented_texts

import samehand
from samehand import SamehandError
from samehand.cli.summary import print_summary
from samehand.core.knowledge import NOBODY
from samehand.questions.closest import expected_by_chance

LETTERS = Path(__file__).parents[2] / "examples" / "signed-letters.csv"
TEXTS, AUTHORS = invented_texts([7, 4, 2] + [1] * 12, words=250)


def first_line(result, capsys):
    print_summary(result._analysis, None)
    return capsys.readouterr().out.splitlines()[0]


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_stranger_is_none_of_these_unless_the_set_is_closed(capsys):
    texts, known = [*TEXTS[:11], TEXTS[13]], {k: "AB"[AUTHORS[k]] for k in range(11)}
    result = samehand.cluster(texts, known=known)
    assert result.attribution[11][NOBODY] > 0.5
    assert first_line(result, capsys).startswith("11 points to someone who is not a known author")
    closed = samehand.cluster(texts, known=known, closed=True)
    assert closed.attribution[11][NOBODY] == 0 and sum(closed.attribution[11].values()) == pytest.approx(1)
    assert closed.names == [name for name in closed.names if name] and len(closed.clusters) == 2
    with pytest.raises(SamehandError, match="Leave --authors out"):
        samehand.cluster(texts, known=known, closed=True, authors=3)


def test_a_portfolio_is_ranked_by_the_mean_score_with_the_rest(tmp_path, capsys):
    result = samehand.cluster([*TEXTS[:7], TEXTS[13], ""], expect="one")
    assert [fit.fit for fit in result.fit] == pytest.approx(
        sorted(np.mean([result.score(a, b) for b in range(8) if b != a]) for a in range(8))
    )
    assert result.fit[0].document == 7 and "7" in first_line(result, capsys)
    result.save(tmp_path)
    assert [row["document"] for row in table(tmp_path / "fit.csv")] == [
        str(fit.document) for fit in result.fit
    ]


def test_a_class_check_names_the_misfit_and_whom_it_resembles(tmp_path, samehand_command):
    done = samehand_command("cluster", LETTERS, "--known-column", "author", "-o", tmp_path)
    assert done.stdout.startswith("1 of 24 signed texts does not fit") and "Chance alone" in done.stdout
    worst = table(tmp_path / "signatures.csv")[0]
    assert (worst["document"], worst["flagged"], worst["resembles"]) == ("femi-3", "yes", "Ben")
    stored = json.loads((tmp_path / "result.json").read_text())["class_check"]
    assert stored["by_chance"] == samehand.load(tmp_path).class_check.by_chance
    assert stored["by_chance"] == pytest.approx(24 * 0.03)


def test_honest_classes_get_about_as_many_flags_as_are_put_down_to_chance(data):
    rng, flags, stated = random.Random(0), 0, 0
    for corpus in ("news_en", "reviews_no", "posts_uk", "list_en"):
        authors = defaultdict(list)
        with gzip.open(data / "check" / f"{corpus}.jsonl.gz") as lines:
            for row in map(json.loads, lines):
                authors[row["author"]].append(row["text"][:2000])
        for _ in range(6):
            students = rng.sample([own for own in authors.values() if len(own) >= 4], 12)
            texts = [text for own in students for text in rng.sample(own, 4)]
            check = samehand.cluster(texts, known={at: str(at // 4) for at in range(48)}).class_check
            flags, stated = flags + len(check.flagged), stated + check.by_chance
    assert 1 / 1.8 < stated / flags < 1.8


def test_of_two_texts_that_differ_neither_is_accused(capsys):
    texts, authors = invented_texts([1] + [2] * 5 + [1], words=400)
    result = samehand.cluster(texts, known={at: "FABCDEF"[author] for at, author in enumerate(authors)})
    assert (result.misfits, result.class_check.differing) == ([], ["F"])
    print_summary(result._analysis, None)
    assert "the two differ: F" in " ".join(capsys.readouterr().out.split())


def test_candidates_in_different_editions_are_pointed_out():
    texts = invented_texts([3, 2], words=3000, alphabet="aeilmnorstuv")[0]
    known = {0: "A", 1: "A", 3: "B", 4: "B"}
    respelt = [text.replace("v", "u") for text in texts[:3]] + texts[3:]
    alike, unlike = (" ".join(samehand.cluster(own, known=known).warnings) for own in (texts, respelt))
    assert "the letter v" in unlike and "the letter" not in alike


@pytest.mark.parametrize("draw", ["normal", "exponential"])
def test_strangers_come_no_closer_than_chance_is_said_to_bring_them(draw):
    rng = np.random.default_rng(0)
    samples = [np.sort(getattr(rng, draw)(size=435))[::-1] for _ in range(400)]
    assert np.mean([expected_by_chance(values, values, 43)[0] < 0.1 for values in samples]) < 0.13
    assert expected_by_chance(np.array([15.0]), samples[0], 43)[0] < 0.1


def test_among_strangers_the_true_pair_is_closest_and_copies_are_named_first(capsys):
    texts = invented_texts([2] + [1] * 12, words=600)[0]
    result = samehand.cluster([*texts, texts[4]], expect="strangers")
    first, second, *_ = result.closest_pairs.pairs
    assert (first.first, first.second, result.closest_pairs.compared) == (0, 1, 91)
    assert first.by_chance < second.by_chance and first.score == result.score(0, 1)
    assert "whoever wrote them: 4 and 14. Of 91 pairs of texts" in first_line(result, capsys)
    assert result.refine(must_link=[(0, 1)]).closest_pairs.pairs[0][:2] != (0, 1)


def test_split_works_are_paired_whole():
    works = samehand.read({f"work {k}": TEXTS[k] for k in range(11, 19)}, split=125)
    closest = samehand.cluster(works, expect="strangers").closest_pairs
    assert closest.compared == 8 * 7 // 2
    assert {end for pair in closest.pairs for end in pair[:2]} <= {f"work {k}#1" for k in range(11, 19)}


def test_accounts_are_expected_to_be_strangers_and_ranked_in_pairs(tmp_path):
    accounts = ["a"] * 4 + ["b"] * 3 + [f"user {author}" for author in AUTHORS[7:]]
    samehand.cluster(TEXTS, group_by=accounts).save(tmp_path)
    closest = table(tmp_path / "pairs.csv")[0]
    assert [closest[key] for key in ("first", "second", "first_texts", "second_texts")] == [
        "a",
        "b",
        "4",
        "3",
    ]
    assert json.loads((tmp_path / "result.json").read_text())["expect"] == "strangers"
