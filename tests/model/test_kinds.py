"""What texts share besides their author must not pass for one. These hold for any good fit."""

import gzip
import json
import random
from collections import defaultdict
from itertools import combinations

import numpy as np
import pytest
import shortfalls
from invented import invented_texts
from scipy.special import logit

import samehand
from samehand.model.cohort import MOST_FOR_TYPOGRAPHY, sample_pairs
from samehand.model.kinds import find_kinds

GREEK = "αβγδεζηθικλμνοπρστ"


@pytest.fixture(scope="module")
def corpus(data):
    def by_author(name, least=0):
        authors = defaultdict(list)
        with gzip.open(data / "check" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                authors[row["author"]] += [row["text"]] * (len(row["text"]) >= least)
        return sorted(filter(None, authors.values()), key=len, reverse=True)

    return by_author


def log_odds(result, texts):
    return np.mean([logit(result.score(a, b)) for a, b in combinations(range(texts), 2)])


def terms(result):
    return {
        term.name: term.value for term in result.explain(*result.ids[:2]).terms if term.kind != "collection"
    }


@pytest.mark.parametrize("others", [24, 700])
def test_a_rare_language_is_a_kind_and_its_strangers_are_judged_among_themselves(others):
    rare, common = (
        invented_texts([1] * 6, alphabet=GREEK)[0],
        invented_texts([4] * (others // 4), words=60)[0],
    )
    mixed = samehand.cluster(rare + common)
    assert [0, 1, 2, 3, 4, 5] in mixed.kinds and len(mixed.kinds[0]) > others / 2
    assert len(set(mixed.labels[:6])) == 6
    if others < 300:
        assert terms(mixed) == pytest.approx(terms(samehand.cluster(rare)), abs=0.02)


def test_a_reference_in_another_language_changes_no_probability():
    texts, reference = invented_texts([2, 1, 1], alphabet=GREEK)[0], invented_texts([2] * 10)[0]
    alone, beside = samehand.cluster(texts), samehand.cluster(texts, reference=reference)
    np.testing.assert_allclose(beside.matrix(), alone.matrix(), atol=0.01)


@pytest.mark.parametrize("author", [0, 2])
@pytest.mark.parametrize("size", [30, 900])
def test_one_plain_writer_is_no_kind_and_an_unlike_reference_is_one_at_any_size(size, author):
    writer, reference = np.arange(size) < 5, np.arange(size) >= size - 8

    def levels_of(first, second):
        kind = 0.7 - 1.5 * (writer[first] != writer[second]) - 0.7 * (reference[first] != reference[second])
        return np.column_stack([kind, author * (writer[first] & writer[second]), 0 * kind])

    sample = sample_pairs(size)
    kinds = find_kinds(size, 8, sample, levels_of(*sample)[:, 0], levels_of)
    assert (kinds == reference + 2 * writer * (not author)).all()


def test_each_of_many_languages_is_a_kind():
    alphabets = ["".join(chr(0x561 + (7 * k + at) % 38) for at in range(9)) for k in range(3)]
    alphabets += [GREEK, "абвгдежзиклмнопр", "abdeghiklmnoprstu", "აბგდევზთიკლმნოპ", "אבגדהוזחטיכלמנ"]
    texts = [text for k, own in enumerate(alphabets) for text in invented_texts([1] * 4, 150, k, own)[0]]
    assert all(len({at // 4 for at in kind}) == 1 for kind in samehand.cluster(texts).kinds)


def test_kinds_are_shown_and_stored(tmp_path, corpus, samehand_command):
    texts = [own[0] for own in corpus("reviews_no", 1500)[:8] + corpus("posts_uk", 1500)[:3]]
    assert samehand.cluster(texts[:8]).kinds == [list(range(8))]
    (table := tmp_path / "texts.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    done = samehand_command("cluster", table, "-o", tmp_path / "result")
    assert "in Ukrainian" in " ".join(done.stdout.split()) and "apart" not in done.stderr
    assert "kinds of writing" in (tmp_path / "result" / "report.html").read_text()
    assert len(samehand.load(tmp_path / "result").kinds[0]) == 8


@pytest.mark.parametrize(
    ("other", "as_reference"),
    [
        ("reviews_no", False),
        ("reviews_no", True),
        pytest.param("reddit_en", False, marks=shortfalls.takes_two_genres_for_one),
        ("reddit_en", True),
    ],
)
def test_texts_of_another_kind_do_not_make_strangers_one_person(corpus, other, as_reference):
    rng, reporters, others = random.Random(0), corpus("news_en"), corpus(other, 1500)
    gains = []
    for _ in range(8):
        three = [rng.choice(own) for own in rng.sample(reporters, 3)]
        more = [text[:3000] for own in rng.sample(others[:16], 8) for text in own[:3]]
        mixed = samehand.cluster(three, reference=more) if as_reference else samehand.cluster(three + more)
        gains.append(log_odds(mixed, 3) - log_odds(samehand.cluster(three), 3))
    assert np.mean(gains) < 0.7


def test_retyping_some_texts_changes_one_small_term_and_no_other(corpus):
    plain = [text.replace("’", "'") for own in corpus("news_en")[:5] for text in own[:3]]
    retyped = [text.replace("'", "’").replace('"', "”").replace("--", "—") for text in plain[:7]] + plain[7:]
    before, after = map(samehand.cluster, (plain, retyped))
    assert abs(terms(after)["typography"]) <= MOST_FOR_TYPOGRAPHY
    assert np.nanmean(np.abs(before.matrix() - after.matrix())) < 0.04


def test_an_unsigned_work_in_chapters_goes_where_it_goes_whole(corpus):
    authors, agreed = [own[:3] for own in corpus("plays_fr", 20_000)[:12]], []
    for first in range(0, 12, 2):
        (work, *signed), *rivals = (authors * 2)[first : first + 4]
        texts = signed + [text for own in rivals for text in own[:2]]
        known = {at: f"author {at // 2}" for at in range(8)}
        acts = [work[k * len(work) // 5 : (k + 1) * len(work) // 5] for k in range(5)]
        whole, in_acts = (samehand.cluster(texts + own, known=known).attribution for own in ([work], acts))
        agreed += [next(iter(one)) == next(iter(whole[8])) for one in in_acts.values()]
    assert np.mean(agreed) > 0.65


@pytest.mark.parametrize("way", ["column", "other column", "ids"])
def test_the_texts_of_one_work_count_as_one(way):
    texts = invented_texts([3, 1, 1, 2], words=200)[0]
    names = ["A", "A", "A", "", "", "", ""]
    if way == "ids":
        result = samehand.cluster(texts, works=dict(enumerate(names[:3])))
    else:
        frame = pytest.importorskip("pandas").DataFrame(
            {"text": texts, "work" if way == "column" else "play": names}
        )
        result = samehand.cluster(frame, works=None if way == "column" else "play")
    whole = samehand.cluster(["\n".join(texts[:3]), *texts[3:]])
    assert result.works[0].parts == [0, 1, 2]
    assert result.score(1, 3) == pytest.approx(whole.score(0, 1), abs=0.01)
