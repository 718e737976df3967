"""From probabilities to groups."""

import numpy as np
import pytest
from scipy import optimize, special, stats
from scipy.cluster.hierarchy import cophenet, cut_tree, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

from samehand.core.constraints import Constraints
from samehand.core.evidence import Evidence, condense, square
from samehand.core.metrics import bcubed
from samehand.core.scenarios import SHIFTS, averaged
from samehand.partition import Request
from samehand.partition.expected_f import STEEPNESS, Stakes, best_count, expected_scores
from samehand.partition.linkage import average_linkage, link_blocks
from samehand.partition.moves import improve
from samehand.partition.posterior import Posterior, shortest_range


def unconstrained(size):
    return Constraints.close(range(size))


@pytest.mark.parametrize("size", [2, 3, 9, 40])
def test_the_tree_is_scipy_s(size):
    scores = np.random.default_rng(size).random(size * (size - 1) // 2)
    reference = linkage(1 - scores, "average")
    for tree in (
        average_linkage(square(scores, size)),
        link_blocks(unconstrained(size), *np.triu_indices(size, 1), scores),
    ):
        assert tree.heights == pytest.approx(1 - reference[:, 2], abs=1e-5)
        for merges, labels in enumerate(cut_tree(reference).T):
            assert adjusted_rand_score(labels, tree.cut(size - merges)) == 1


@pytest.mark.parametrize("seed", range(5))
def test_where_all_is_certain_the_expected_f_is_the_true_one(seed):
    truth = np.random.default_rng(seed).integers(5, size=20)
    tree = average_linkage((truth[:, None] == truth).astype(float))
    f, doubt = expected_scores(tree.spans, np.ones(20), tree.heights)
    for merges in range(20):
        labels = tree.cut(20 - merges)
        together = labels[:, None] == labels
        strangers = (together & (truth[:, None] != truth)).sum(1) / np.maximum(together.sum(1) - 1, 1)
        assert doubt[merges] == pytest.approx(strangers.mean())
        assert f[merges] == pytest.approx(bcubed(labels, truth)[0])


def test_one_false_link_does_not_chain_two_authors():
    authors = np.repeat([0, 1], 6)
    listed = condense((authors[:, None] == authors) | np.eye(12, k=6, dtype=bool) & (np.arange(12) == 6))
    pairs = np.array(np.triu_indices(12, 1))[:, listed]
    evidence = Evidence(12, np.where(pairs[0] + 6 == pairs[1], 0.9, 0.95), "probability", pairs)
    labels = Posterior().partition(evidence, Request(unconstrained(12))).labels
    assert adjusted_rand_score(labels, authors) == 1


def test_a_large_group_holds_together_though_few_of_its_pairs_are_listed():
    first = np.arange(500).repeat(10)
    pairs = np.sort([first, (first + np.tile(np.arange(1, 11), 500)) % 500], axis=0)
    evidence = Evidence(500, np.full(5000, 0.95), "probability", pairs)
    assert len(set(Posterior().partition(evidence, Request(unconstrained(500))).labels)) == 1


@pytest.mark.parametrize(("caution", "chance", "groups"), [(0, 0.7, 1), (0.2, 0.4, 12), (2, 0.7, 12)])
def test_between_one_author_and_all_strangers_the_likelier_wins_unless_it_is_too_dear(
    caution, chance, groups
):
    counts = np.r_[chance, np.zeros(10), 1 - chance]
    scenarios = np.r_[1 - chance, np.zeros(len(SHIFTS) - 2), chance]
    evidence = Evidence(12, np.full(66, chance), "probability", author_counts=counts, scenarios=scenarios)
    found = Posterior(caution).partition(evidence, Request(unconstrained(12)))
    assert (len(set(found.labels)), found.author_range) == (groups, (1, 12))


@pytest.mark.parametrize(
    ("size", "one", "expect", "groups"),
    [(20, 0.8, None, 1), (80, 0.8, None, 4), (80, 0.95, None, 1), (80, 0.8, "one", 1)],
)
def test_a_large_collection_is_taken_for_one_person_s_only_if_that_is_very_likely(size, one, expect, groups):
    """Otherwise four people wrote it."""
    authors = np.arange(size) % 4
    scenarios = (1 - one) * (np.array(SHIFTS) == 0) + one * (np.array(SHIFTS) == 9)
    scores = special.expit(averaged(np.where(condense(authors[:, None] == authors), 3.0, -3), scenarios))
    shapes = np.array([0, 0, 1 - one, one])
    evidence = Evidence(size, scores, "probability", scenarios=scenarios, shapes=shapes)
    labels = Posterior().partition(evidence, Request(unconstrained(size), expect=expect)).labels
    assert labels.max() + 1 == groups and (labels == labels[authors]).all()


def judge(scores, scenarios, caution):
    """What a grouping is worth, by sums over square tables."""

    def unshifted(chance):
        return optimize.brentq(lambda z: scenarios @ special.expit(np.add(z, SHIFTS)) - chance, -40, 40)

    log_odds = np.array([unshifted(chance) for chance in np.clip(scores, 1e-12, 1 - 1e-9)])
    tables = np.array([squareform(special.expit(log_odds + shift)) for shift in SHIFTS])
    tables += np.eye(tables.shape[1])

    def worth(labels):
        together = labels[:, None] == labels
        hits, sizes = (tables * together).sum(2), together.sum(1)
        f = 2 / (1 / np.mean(hits / sizes, axis=1) + 1 / np.mean(hits / tables.sum(2), axis=1))
        doubt = np.mean((sizes - hits) / np.maximum(sizes - 1, 1), axis=1)
        return scenarios @ (f - caution * doubt * (1 + STEEPNESS * doubt))

    return worth


@pytest.mark.parametrize("seed", range(10))
def test_the_cut_is_the_best_over_the_scenarios(seed):
    """Here a pair has the chance of the merge that joins it."""
    rng = np.random.default_rng(seed)
    scores, scenarios = rng.beta(0.6, 1.2, 91), rng.dirichlet(np.full(len(SHIFTS), 8))
    tree = linkage(1 - scores, "average")
    best = max(cut_tree(tree).T, key=judge(1 - cophenet(tree), scenarios, 0.1))
    count = best_count(average_linkage(square(scores, 14)), np.ones(14, int), Stakes(scenarios, 0.1))
    assert count == len(set(best))


@pytest.mark.parametrize("seed", range(12))
def test_no_move_that_keeps_the_answers_would_improve_the_groups(seed):
    rng = np.random.default_rng(seed)
    answers = ([(0, 1), (1, 2), (3, 4)], [(0, 5), (6, 7)], [8, 9]) if seed % 2 else ()
    constraints, (first, second) = Constraints.close(range(14), *answers), np.triu_indices(14, 1)
    verdicts, scenarios = constraints.verdicts(first, second), rng.dirichlet(np.full(len(SHIFTS), 8))
    scores, caution = np.where(verdicts == 0, rng.beta(0.6, 1.2, 91), verdicts > 0), 0.05 * (seed % 3)
    start, worth = np.arange(constraints.block_count), judge(scores, scenarios, caution)
    labels = improve(start, constraints, first, second, scores, Stakes(scenarios, caution))
    labels = labels[constraints.blocks]
    moves = [np.where(constraints.blocks == block, group, labels) for block in start for group in range(15)]
    assert constraints.hold_in(labels)
    assert max(map(worth, filter(constraints.hold_in, moves))) == pytest.approx(worth(labels), abs=2e-5)


def test_a_text_leaves_its_nearest_for_a_group_that_it_fits_better():
    """The tree joins 0 and 1 first, and can never part them."""
    authors = np.array([0, 1, 0, 0, 0, 1, 1, 1])
    table = np.where(authors[:, None] == authors, 0.8, 0.02)
    table[0, 1] = table[1, 0] = 0.9
    evidence = Evidence(8, condense(table), "probability")
    assert (
        adjusted_rand_score(Posterior().partition(evidence, Request(unconstrained(8))).labels, authors) == 1
    )


@pytest.mark.parametrize("seed", range(3))
def test_weak_ties_among_listed_pairs_do_not_snowball_into_one_group(seed):
    rng = np.random.default_rng(seed)
    pairs = np.unique(np.sort(rng.integers(600, size=(2, 6000)), axis=0), axis=1)
    pairs = pairs[:, pairs[0] < pairs[1]]
    start, scores = np.arange(600) // 20, rng.uniform(0, 0.3, pairs.shape[1])
    labels = improve(start, unconstrained(600), *pairs, scores, Stakes(None, 0))
    assert np.bincount(labels).max() < 60


def test_where_a_search_has_missed_most_pairs_a_doubtful_one_is_worth_more():
    """Joining gives F 0.77 against 0.88; but 0.21 against 0.18 if each author has ten texts."""
    tree = link_blocks(unconstrained(40), np.arange(0, 40, 2), np.arange(1, 40, 2), np.full(20, 0.26), 0.25)
    counts = [best_count(tree, np.ones(40, int), Stakes(None, 0), least) for least in (1, 10)]
    assert counts == [40, 20]


def test_a_probability_is_the_mean_over_the_scenarios():
    rng = np.random.default_rng(0)
    log_odds, scenarios = rng.normal(0, 6, 200), rng.dirichlet(np.full(len(SHIFTS), 0.3))
    expected = sum(
        own * special.expit(log_odds + shift) for own, shift in zip(scenarios, SHIFTS, strict=True)
    )
    assert averaged(log_odds, scenarios) == pytest.approx(special.logit(expected), abs=1e-3)


def test_among_many_texts_the_range_leaves_out_counts_that_nobody_believes():
    belief = np.diff(stats.lognorm(1.3, scale=300).cdf(np.arange(5001)))
    evidence = Evidence(5000, np.array([0.9]), "probability", np.array([[0], [1]]), author_counts=belief)
    request = Request(unconstrained(5000), expect="several")
    low = Posterior().partition(evidence, request).author_range[0]
    assert low == pytest.approx(stats.lognorm(1.3, scale=300).ppf(0.05), abs=2)


@pytest.mark.parametrize("seed", range(20))
def test_the_range_is_the_shortest_that_holds_nine_tenths(seed):
    belief = np.random.default_rng(seed).dirichlet(np.full(1 + seed, 0.3))
    runs = [(low, high) for low in range(1, seed + 2) for high in range(low, seed + 2)]
    held = {(low, high): belief[low - 1 : high].sum() for low, high in runs}
    enough = [run for run in runs if held[run] >= 0.9]
    assert shortest_range(belief) == min(enough, key=lambda run: (run[1] - run[0], -held[run]))
