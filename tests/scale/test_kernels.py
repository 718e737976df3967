"""Each kernel against dense NumPy, or plain Python."""

from itertools import combinations

import numpy as np
import pytest
from invented import invented_texts

from samehand.features.tokens import tokenise
from samehand.partition.sparse_linkage import join
from samehand.runtime.run import Run
from samehand.scoring.fusion.large import features, rounds, search, tables
from samehand.scoring.fusion.large.rows import COUNT_BITS, MOST_COUNT, products, totals
from samehand.scoring.fusion.large.space import build_space

RUN = Run(jobs=1)
TEXTS = invented_texts([75, *[5] * 9], words=25)[0]
LABELS = np.repeat(np.arange(10), [75, *[5] * 9])  # the first group's counts overflow an entry


@pytest.fixture(scope="module")
def space():
    return build_space(*features.read_collection(TEXTS, 8000, True, RUN)[:2], len(TEXTS), True)


def dense(rows, space):
    """Shape (rows, views, features)."""
    table = np.zeros((len(rows.starts) - 1, len(space.levels)), np.float32)
    owners = np.repeat(np.arange(len(table)), np.diff(rows.starts))
    np.add.at(table, (owners, rows.entries >> COUNT_BITS), rows.entries & MOST_COUNT)
    return table.reshape(-1, len(space.weights), len(space.levels))


def test_texts_share_as_many_slots_as_n_grams():
    texts = [*TEXTS[:3], "", "Ab", "同じ手。同じ手？"]
    rows, views = features.read(texts, 8000, 26, True).rows, features.chosen_views(True)
    for number, view in enumerate(views):
        symbols, bounds, _ = view.stream(
            tokenise([features.GAP, *(t for text in texts for t in (text, features.GAP))])
        )
        own = [part.tolist() for part in np.split(symbols, bounds[1:-1])[1::2]]
        grams = [set(zip(*(part[step:] for step in range(view.order)), strict=False)) for part in own]
        slots = np.split(rows.entries, rows.starts[1:-1])[number :: len(views)]
        assert list(map(len, slots)) == list(map(len, grams))
        for a, b in combinations(range(len(texts)), 2):
            assert len(set(slots[a]) & set(slots[b])) == len(grams[a] & grams[b])


def test_levels_are_logarithms_of_counts_however_high():
    counts = np.array([0, 1, 2, 3, 100, 65_536, 200_000])
    shard = features.Features(
        features.Rows(None, np.repeat(np.arange(7, dtype=np.uint32), counts)), None, None
    )
    assert features.count_levels([shard], 3)[:7].tolist() == np.round(8 * np.log2(counts.clip(1))).tolist()


def test_only_shared_features_are_kept(space):
    spreads = dense(space.texts.rows, space).sum(axis=(0, 1))
    in_use = spreads > 0
    assert not in_use[0]
    assert (
        np.mean(np.round(8 * np.log2(spreads[in_use])) == space.levels[in_use]) > 0.99
    )  # but for collisions
    assert space.levels[1:].min() == 8


def test_pools_products_and_totals(space):
    texts, groups = dense(space.texts.rows, space), space.pooled(LABELS)
    pooled = np.stack([texts[group == LABELS].sum(axis=0) for group in range(10)])
    assert pooled.max() > MOST_COUNT
    np.testing.assert_array_equal(dense(groups.rows, space), pooled)
    weights = space.weights[:, space.levels]
    first, second = np.divmod(np.arange(10 * len(texts)), len(texts))
    found = products(*groups.rows, *space.texts.rows, first, second, space.levels, space.weights)
    expected = np.einsum("gvf,tvf->gtv", pooled * weights, texts).reshape(found.shape)
    np.testing.assert_allclose(found, expected, rtol=1e-4)
    sums = totals(*space.texts.rows, space.levels, space.weights)
    np.testing.assert_allclose(sums, (texts * weights).sum(axis=2), rtol=1e-4)


def test_a_member_is_compared_with_the_rest_of_its_group(space):
    text, without = np.array([80]), LABELS.copy()
    without[text] = 10
    inside = space.closeness(space.pooled(LABELS), space.texts, LABELS[text], text, RUN, np.array([True]))
    outside = space.closeness(space.pooled(without), space.texts, LABELS[text], text, RUN)
    np.testing.assert_allclose(inside, outside, atol=1e-3)


def test_an_ample_budget_finds_the_true_nearest(space):
    texts = dense(space.texts.rows, space) * (features.SPREADS[space.levels] < space.size / 4 + 9)
    scores = (texts * space.search_weights[:, space.levels]).sum(axis=1) @ texts.sum(axis=1).T
    scores /= np.sqrt((space.texts.squares / space.scales.floors)[:, :-1].mean(axis=1) + 2)
    query, found = search.nearest(space, space.texts, space.texts, 5, 100_000, RUN)
    np.testing.assert_allclose(scores[query, found], -np.sort(-scores)[:, :5].ravel(), rtol=1e-4)


def test_the_budget_bounds_the_postings_read(space):
    query, _ = search.nearest(space, space.texts, space.texts, 50, 10, RUN)
    assert 1 < np.bincount(query).max() < 10


@pytest.mark.parametrize("seed", range(5))
def test_sparse_linkage_and_rivals(seed):
    rng = np.random.default_rng(seed)
    first, second = (
        end[np.sort(np.random.default_rng(seed).permutation(190)[:90])] for end in np.triu_indices(20, 1)
    )
    values, sizes, table = rng.random(90).astype(np.float32), rng.integers(1, 4, 20), np.zeros((20, 20))
    table[first, second] = table[second, first] = values
    labels = np.arange(20)
    for link in np.argsort(-values)[: np.count_nonzero(values >= 0.3)]:
        a, b = labels == labels[first[link]], labels == labels[second[link]]
        if (sizes * a) @ table @ (sizes * b) >= 0.3 * sizes[a].sum() * sizes[b].sum():
            labels[a] = labels[second[link]]
    found = join(sizes, first, second, values, 0.3)
    np.testing.assert_array_equal(found == found[:, None], labels == labels[:, None])
    best = rounds._best_few(first, second, values, 20).clip(0)
    np.testing.assert_allclose(best, -np.sort(-table)[:, : rounds.RIVALS])
    expected = [
        np.count_nonzero(values[first == owner] > value) for owner, value in zip(first, values, strict=True)
    ]
    assert tables.ranks(first, values).tolist() == expected


def test_one_false_link_does_not_chain_two_authors():
    pairs = [*combinations(range(4), 2), *combinations(range(4, 8), 2), (3, 4)]
    labels = join(np.ones(8), *np.array(pairs).T, np.array([0.9] * 12 + [0.8]), 0.3)
    assert len(set(labels[:4])) == len(set(labels[4:])) == 1
    assert labels[0] != labels[7]
