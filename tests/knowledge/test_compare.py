"""Likelihood ratios, against distributions for which the true ones are known."""

import json

import numpy as np
import pytest
from invented import invented_texts, write_texts
from scipy.stats import norm

from samehand import SamehandError
from samehand.explain.verbal import ratio_in_words
from samehand.questions.likelihood import Trials, cross_validate, log_ratios, performance
from samehand.questions.verification import weigh_case
from samehand.runtime.run import Run
from samehand.scoring.fusion import Fusion

TEXTS, AUTHORS = invented_texts([3] * 14, words=120)
REFERENCE, NAMES = TEXTS[6:], [str(author) for author in AUTHORS[6:]]


def normal_trials(authors, gap):
    questioned, known = np.indices((authors, authors)).reshape(2, -1)
    return Trials(np.random.default_rng(0).normal(gap * (questioned == known)), questioned, known)


def weigh(questioned, known=TEXTS[1:3], reference=REFERENCE, names=NAMES):
    return weigh_case(questioned, known, reference, names, Fusion(), Run(jobs=1))


def test_ratios_and_error_rates_match_two_normal_distributions():
    trials, scores = normal_trials(300, gap=2), np.linspace(-0.5, 2.5, 7)
    assert log_ratios(trials, scores) == pytest.approx(norm.logpdf(scores, 2) - norm.logpdf(scores), abs=0.3)
    measured = cross_validate(trials)
    assert [measured.false_support, measured.missed_support] == pytest.approx([norm.cdf(-1)] * 2, abs=0.04)
    true_cllr = norm(2).expect(lambda score: np.logaddexp(0, 2 - 2 * score)) / np.log(2)
    assert measured.cllr == pytest.approx(true_cllr, abs=0.06)


def test_useless_scores_cost_one_bit():
    assert performance(np.zeros(3), np.zeros(5)).cllr == pytest.approx(1)
    assert cross_validate(normal_trials(100, gap=0)).cllr == pytest.approx(1, abs=0.03)


def test_a_small_reference_cannot_give_a_large_ratio():
    assert np.exp(log_ratios(normal_trials(10, gap=9), np.array([-50, 50.0]))) == pytest.approx([1 / 10, 45])


def test_the_ratio_points_the_right_way_whatever_the_order():
    same = weigh(TEXTS[0])
    assert same.likelihood_ratio > 5 > 0.5 > weigh(TEXTS[3]).likelihood_ratio
    assert same == weigh(TEXTS[0], TEXTS[2:0:-1], REFERENCE[::-1], NAMES[::-1])
    assert any("too small to rely on: 12 authors" in warning for warning in same.warnings)


def test_a_near_copy_is_named_and_reaches_the_limit():
    finding = weigh(TEXTS[1] + " And so on.")
    assert finding.likelihood_ratio == pytest.approx(12 * 11 / 2)
    assert "Copying is not style" in "".join(finding.warnings) and "at the limit" in finding.warnings[-1]


def test_the_case_and_its_authors_are_taken_out_of_the_reference():
    finding = weigh(TEXTS[0], TEXTS[:2], TEXTS, [str(author) for author in AUTHORS])
    assert finding.reference_authors == 13
    assert sum("left out" in warning.lower() for warning in finding.warnings) == 2


def test_a_reference_without_authors_is_halved_with_a_warning():
    finding = weigh(TEXTS[0], reference=REFERENCE[::3], names=None)
    assert finding.likelihood_ratio > 1
    assert any("error rates are too low" in warning for warning in finding.warnings)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((TEXTS[0], TEXTS[1:3], REFERENCE[:15], NAMES[:15]), r"too small.* 5 authors"),
        (("",), "questioned text is empty"),
        ((TEXTS[0], TEXTS[:1]), "No known text"),
    ],
)
def test_cases_that_cannot_be_weighed(arguments, message):
    with pytest.raises(SamehandError, match=message):
        weigh(*arguments)


@pytest.mark.parametrize(
    ("ratio", "words"),
    [
        (1234, "1,200: strong support for the same"),
        (0.04, "1/25: moderate support for different"),
        (1.2, "no support"),
    ],
)
def test_ratios_in_words(ratio, words):
    assert words in ratio_in_words(ratio)[0]


def test_the_command(tmp_path, samehand_command):
    (questioned := tmp_path / "letter.txt").write_text(TEXTS[0])
    known = write_texts(tmp_path / "known", TEXTS[1:3])
    for start in range(0, len(REFERENCE), 3):
        write_texts(tmp_path / "people" / str(start), REFERENCE[start : start + 3])
    table = tmp_path / "people.jsonl"
    table.write_text(
        "\n".join(json.dumps({"author": a, "text": t}) for a, t in zip(NAMES, REFERENCE, strict=True))
    )

    found = json.loads(samehand_command("compare", questioned, known, "--reference", table, "--json").stdout)
    assert found["likelihood_ratio"] == pytest.approx(weigh(TEXTS[0]).likelihood_ratio)
    done = samehand_command("compare", questioned, known, "--reference", tmp_path / "people")
    assert "support for the same author" in done.stdout and f"Cllr {found['cllr']:.2f}" in done.stdout
    assert "too small" in done.stderr
    assert (
        "holds 2 texts"
        in samehand_command("compare", known, questioned, "--reference", table, status=2).stderr
    )
