"""Each kernel against a short, plain version of the same thing."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from invented import invented_texts
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.metrics import adjusted_rand_score

from samehand.core.evidence import condense, share_of_pairs, shift_to_share, sigmoid, square
from samehand.evaluation.metrics import bcubed
from samehand.features import streams
from samehand.features.grams import compare, count_grams, rarity_weights
from samehand.features.measures import MEASURES, measure
from samehand.features.tokens import tokenise
from samehand.partition.expected_f import expected_scores
from samehand.partition.linkage import average_linkage
from samehand.partition.posterior import shortest_range
from samehand.scoring.fusion.comparison import standardise

TOKEN = regex.compile(
    r"[\p{Han}\p{Hiragana}]\p{M}*|[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}]]+|\d[\d\p{M}]*|.\p{M}*", regex.V1
)


@given(st.lists(st.text("abÉé Ωωبहिं日の12.?'", min_size=1, max_size=30), min_size=1, max_size=4))
def test_tokens(texts):
    tokens, joined = tokenise(texts), "".join(texts)
    found = [
        joined[start : start + length] for start, length in zip(tokens.starts, tokens.lengths, strict=True)
    ]
    assert found == [token for text in texts for token in TOKEN.findall(text)]
    folded = [regex.sub(r"\d", "7", token.lower()) for token in found]
    assert len(set(folded)) == len(set(tokens.hashes)) == len(set(zip(folded, tokens.hashes, strict=True)))


def test_stems_are_the_first_five_letters():
    stems = streams.stems(tokenise(["Walking, a walkin and walked"])).symbols
    assert len(stems) == 3 and stems[0] == stems[1] != stems[2]


@pytest.mark.parametrize("order", [1, 3, 5])
def test_similarities(order):
    texts, _ = invented_texts([12, 12, 10], words=30)
    tokens = tokenise(texts)
    counts = count_grams(tokens.characters, tokens.bounds, order)
    found = compare(counts, rarity_weights(counts, 1))

    grams = [[text[place : place + order] for place in range(len(text) - order + 1)] for text in texts]
    vocabulary = sorted({gram for own in grams for gram in own})
    middles = [(tokens.bounds[t] + tokens.bounds[t + 1]) // 2 - tokens.bounds[t] for t in range(len(texts))]
    halves = [
        (Counter(own[:middle]), Counter(own[middle:])) for own, middle in zip(grams, middles, strict=True)
    ]
    first, second = (np.array([[pair[half][g] for g in vocabulary] for pair in halves]) for half in (0, 1))
    rarity = np.log((len(texts) + 1) / (((first + second) > 0).sum(0) + 0.5) + 1)

    def directions(table):
        vectors = np.log1p(table) * rarity
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        vectors -= vectors.mean(0)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    whole = directions(first + second)
    assert found.cosines == pytest.approx(condense(whole @ whole.T), abs=1e-4)
    assert found.consistency == pytest.approx((directions(first) * directions(second)).sum(1), abs=1e-4)

    has = first + second > 0
    worth = rarity**2 * (has.sum(0) > 1)
    shared, expected = condense(has * worth @ has.T), condense(np.outer(has.sum(1) + 3, has.sum(1) + 3))
    unit = 0.4 * np.average(worth, weights=worth)
    surplus = np.sqrt(shared / unit + 1) - np.sqrt(expected * shared.sum() / expected.sum() / unit + 1)
    assert found.surplus == pytest.approx(3 * np.tanh(surplus / 3), abs=1e-3)


def test_measures():
    found = dict(
        zip(MEASURES, measure(tokenise(["so, NASA met Ann. it was 1999, surprisingly!"]))[0, 0], strict=True)
    )
    words = 7 + 1
    for name, count in {
        "commas": 2,
        "marks": 4,
        "numbers": 1,
        "long words": 1,
        "words in capitals": 1,
    }.items():
        assert found[name] == pytest.approx(np.sqrt(count / words)), name
    assert found["capitals mid-sentence"] == pytest.approx(np.sqrt(1 / words))
    assert found["sentence length"] == pytest.approx(np.log(words / 2))


@pytest.mark.parametrize("size", [3, 8, 30])
def test_standardise(size):
    values = np.random.default_rng(size).uniform(size=size * (size - 1) // 2).astype(np.float32)
    table = square((values - values.mean()) / values.std(), size)
    mean, scale = table.mean(1), ((table**2).sum(1) / (size - 1) + 0.3) ** -0.25
    expected = condense((table - mean - mean[:, None]) * scale * scale[:, None])
    assert standardise(values, size) == pytest.approx((expected - expected.mean()) / expected.std(), abs=1e-3)


def test_one_copied_pair_does_not_flatten_the_rest():
    values = np.random.default_rng(0).normal(0, 0.01, 435).astype(np.float32)
    values[0] = 1
    assert standardise(values, 30)[1:].std() > 0.8


@pytest.mark.parametrize("size", [2, 3, 9, 40])
def test_linkage_and_expected_f(size):
    rng = np.random.default_rng(size)
    similarities = rng.random(size * (size - 1) // 2)
    tree, reference = average_linkage(square(similarities, size)), linkage(1 - similarities, "average")
    assert tree.heights == pytest.approx(1 - reference[:, 2])

    sizes, truths = rng.integers(1, 4, size), rng.integers(min(size, 4), size=(3, size))
    f, precision = expected_scores(tree.spans, sizes[tree.order], truths.take(tree.order, axis=1))
    for merges, labels in enumerate(cut_tree(reference).T):
        assert adjusted_rand_score(labels, tree.cut(size - merges)) == 1
        scores = np.mean([bcubed(labels.repeat(sizes), truth.repeat(sizes)) for truth in truths], axis=0)
        assert (f[merges], precision[merges]) == pytest.approx(scores[:2])


@pytest.mark.parametrize("seed", range(20))
def test_the_range_is_the_shortest_that_holds_nine_tenths(seed):
    belief = np.random.default_rng(seed).dirichlet(np.full(1 + seed, 0.3))
    runs = [(low, high) for low in range(1, seed + 2) for high in range(low, seed + 2)]
    held = {(low, high): belief[low - 1 : high].sum() for low, high in runs}
    enough = [run for run in runs if held[run] >= 0.9]
    assert shortest_range(belief) == min(enough, key=lambda run: (run[1] - run[0], -held[run]))


def test_the_prior_gives_the_share_of_pairs():
    rng = np.random.default_rng(0)
    sizes = 1 + rng.multinomial(15, rng.dirichlet([2] * 5, 20_000))
    shares = share_of_pairs(20)
    assert shares[[0, 4, 19]] == pytest.approx([1, np.mean((sizes * (sizes - 1)).sum(1)) / 380, 0], abs=2e-3)
    log_odds = rng.normal(0, 3, len(list(combinations(range(20), 2))))
    for share in (1e-4, 0.3, 0.99):
        assert sigmoid(log_odds + shift_to_share(log_odds, share)).mean() == pytest.approx(share, rel=1e-2)
