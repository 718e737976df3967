"""The share of honest texts that fit as badly as a signed one, against simulated classes."""

import numpy as np
import pytest
from scipy.special import expit

from samehand.model import honesty


def draw_class(rng, size, gap, forged=0.05):
    """Exact probabilities, from scores that are `gap` deviations lower for false signatures."""
    is_honest = rng.random(size) > forged
    scores = rng.normal(gap * is_honest)
    return expit(np.log((1 - forged) / forged) + gap * (scores - gap / 2)), is_honest


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    classes = [draw_class(rng, 40, rng.uniform(0.3, 3.5)) for _ in range(1500)]
    fits = np.concatenate([genuine[is_honest] for genuine, is_honest in classes])
    clarities = np.concatenate(
        [[honesty.clarity(genuine)] * is_honest.sum() for genuine, is_honest in classes]
    )
    return honesty.percentiles(fits, clarities)


def flagged(table, classes):
    flags = np.concatenate([honesty.share_below(table, genuine) < 0.03 for genuine, _ in classes])
    is_honest = np.concatenate([own for _, own in classes])
    return flags[is_honest].mean(), flags[~is_honest].mean()


@pytest.mark.parametrize("gap", [1.5, 2.2, 3])
@pytest.mark.parametrize("size", [12, 200])
def test_about_the_stated_share_of_honest_texts_is_flagged_however_clear_the_class(table, gap, size):
    rng = np.random.default_rng(1)
    honest, forged = flagged(table, [draw_class(rng, size, gap) for _ in range(6000 // size)])
    assert 0.01 < honest < 0.036 and forged > 5 * honest


def test_a_genre_that_scatters_more_than_training_did_gets_no_more_flags(table):
    genuine = np.r_[np.linspace(0.6, 0.7, 20), np.full(180, 0.999)]
    flags = honesty.share_below(table, genuine) < 0.03
    assert 0.02 < genuine[flags].sum() / genuine.sum() < 0.03


def test_texts_that_cannot_be_checked_stay_unknown_and_change_nothing(table):
    genuine = np.array([0.99, 0.4, 0.97, 0.9])
    found = honesty.share_below(table, np.r_[np.nan, genuine])
    assert np.isnan(found[0]) and found[1:] == pytest.approx(honesty.share_below(table, genuine))
    assert np.isnan(honesty.share_below(table, np.full(3, np.nan))).all()
