"""`compare`: what may change a ratio and what may not, and the tests that it rests on."""

import gzip
import hashlib
import json
import random

import numpy as np
import pytest
from invented import invented_texts, write_texts
from scipy.stats import norm

import samehand
from samehand import SamehandError
from samehand.explain.wording.verbal import in_words, ratio_in_words
from samehand.model import verification
from samehand.model.weights import load_model
from samehand.questions.verification import population, trials

TEXTS, AUTHORS = invented_texts([3] * 14, words=120, seed=2)
REFERENCE, NAMES = TEXTS[6:], [str(author) for author in AUTHORS[6:]]
GREEK = str.maketrans("abdeghiklmnoprstu", "αβδεγηικλμνοπρστυ")


def weigh(questioned, known=TEXTS[1:3], reference=REFERENCE, names=NAMES, **options):
    if names:
        pairs = list(zip(names, reference, strict=True))
        reference = {name: [text for by, text in pairs if by == name] for name in names}
    return samehand.compare([questioned], known, reference=reference, **options)


def test_cllr_and_the_errors_match_two_normal_distributions():
    scores = norm.ppf((np.arange(2000) + 0.5) / 2000)
    tests = trials.Tests(2 * (scores + 2) - 2, 2 * scores - 2)
    true_cllr = norm(2).expect(lambda score: np.logaddexp(0, 2 - 2 * score)) / np.log(2)
    assert tests.cllr == pytest.approx(true_cllr, abs=0.005)
    assert tests.errors == pytest.approx([2000 * norm.cdf(-1)] * 2, abs=1)
    assert trials.Tests(np.zeros(3), np.zeros(5)).cllr == pytest.approx(1)


def test_scores_are_calibrated_to_their_true_ratios():
    mocks, scores = np.random.default_rng(0).normal([2, 0, 0], size=(2000, 3)), np.linspace(-0.5, 2.5, 7)
    assert trials._calibrated(mocks, scores) == pytest.approx(2 * scores - 2, abs=0.2)
    assert np.exp(trials._calibrated(mocks[:10], np.array([-99, 99.0]))) == pytest.approx([1 / 10, 20])


@pytest.mark.parametrize("method", ["fusion", "impostors:rounds=20"])
def test_the_ratio_points_the_right_way_whatever_the_order(method):
    same = weigh(TEXTS[0], method=method)
    assert same.likelihood_ratio > 2 > 1 > weigh(TEXTS[3], method=method).likelihood_ratio
    assert same.interval[0] <= same.likelihood_ratio <= same.interval[1] <= 12 * 11 / 2
    again = weigh(TEXTS[0], TEXTS[2:0:-1], REFERENCE[::-1], NAMES[::-1], method=method)
    assert (same.likelihood_ratio, same.cllr) == (again.likelihood_ratio, again.cllr)
    assert any("only 12 authors" in warning for warning in same.warnings)


def test_without_a_reference_the_error_rates_are_the_models_for_that_length():
    texts, _ = invented_texts([3, 1], words=1500)
    same, other, short = (
        samehand.compare([text], texts[1:3]) for text in (texts[0], texts[3], texts[0][:300])
    )
    assert population.STRONGEST_ALONE >= same.likelihood_ratio > max(other.likelihood_ratio, 1)
    assert "under 500 characters" in str(short) and "5,000 to 12,000 characters" in str(same)
    assert same.cllr < short.cllr < 1 and "when the model was fitted" in str(same)
    _, *recorded = verification.recorded_tests(load_model(None), 0)
    assert f"of {len(recorded[1])} tests" in str(short) and min(map(len, recorded)) > 100


def test_no_mock_case_has_its_own_authors_or_the_case_in_its_reference():
    lineup = population.Lineup(population.Sides("q", ["k"], 0), [["a1", "a2"], ["b1", "b2", "b3"], ["c1"]])
    questioned, known, reference = (np.array(lineup.texts)[rows].tolist() for rows in lineup.trial(1, 2))
    assert (questioned, known, reference) == ("a1", ["b2", "b3"], ["c1"])
    assert lineup.testable == [1, 2] and lineup.trial().reference == [2, 3, 4, 5, 6, 7]


def test_the_reference_is_cut_to_the_measure_of_the_case():
    people = [REFERENCE[start : start + 3] for start in range(0, 36, 3)]
    cut = population.cut_to_measure(people, population.Sides("q" * 100, ["k" * 300], 0), random.Random(0))
    assert [[*map(len, own)] for own in cut] == [[100, 300]] * 12


def test_many_known_texts_are_all_read():
    texts, _ = invented_texts([40], words=20)
    sides = population.own_words(texts[0], texts[1:])
    assert len(sides.texts) == 1 + population.MOST_KNOWN
    assert sorted("\n".join(sides.texts).splitlines()) == sorted(texts)


def test_a_heading_and_a_second_draft_change_nothing():
    headed = [f"Anna Verhoeven\nStudent no. 4471902\n\n{text}" for text in TEXTS[1:4]]
    plain = samehand.compare(TEXTS[3], TEXTS[1:3]).likelihood_ratio
    assert samehand.compare(headed[2], headed[:2]).likelihood_ratio == plain
    assert samehand.compare(TEXTS[3], headed[:2]).likelihood_ratio == plain
    assert samehand.compare(TEXTS[3], [*TEXTS[1:3], f"{TEXTS[1]} Yours."]).likelihood_ratio == plain


def test_strangers_who_share_a_quotation_stay_strangers():
    [passage], _ = invented_texts([1], words=150, seed=9)
    finding = weigh(f"{TEXTS[3]} {passage}", [f"{passage} {TEXTS[1]}", TEXTS[2]])
    assert finding.likelihood_ratio < 1
    assert "Copying is not style" in "".join(finding.warnings)


def test_texts_of_another_kind_in_the_reference_change_nothing():
    foreign = [text.translate(GREEK) for text in REFERENCE]
    unfit, alone = weigh(TEXTS[3], reference=foreign), samehand.compare(TEXTS[3], TEXTS[1:3])
    assert (unfit.likelihood_ratio, unfit.cllr) == (alone.likelihood_ratio, alone.cllr)
    assert "does not match in kind" in unfit.warnings[0] and str(unfit).startswith(unfit.warnings[0])


def test_sides_in_two_languages_cannot_be_weighed():
    finding = weigh(TEXTS[0].translate(GREEK))
    assert (finding.likelihood_ratio, finding.interval) == (1, (1, 1))
    assert "cannot be weighed" in finding.warnings[0] and "Cllr" not in str(finding)


def test_bloggers_weighed_among_novelists_do_not_become_one_person(data):
    def writers(name):
        found = {}
        with gzip.open(data / "corpora" / f"{name}.jsonl.gz") as lines:
            for row in map(json.loads, lines):
                if len(row["text"]) >= 2000:
                    found.setdefault(row["author"], []).append(row["text"][:2000])
        return [own[:2] for own in found.values() if len(own) > 1]

    bloggers, reference = writers("blogs_en"), dict(enumerate(writers("novels_en")[-20:]))
    found = [samehand.compare(bloggers[k][:1], bloggers[k + 1], reference) for k in range(0, 12, 2)]
    assert max(one.likelihood_ratio for one in found) < 10
    assert sum("does not match in kind" in "".join(one.warnings) for one in found) >= 4


def test_a_reference_of_shorter_texts_is_said_to_overstate_the_errors():
    texts, authors = invented_texts([3] * 10, words=600, seed=2)
    short, names = [text[:700] for text in texts[6:]], [str(author) for author in authors[6:]]
    same, other = (weigh(texts[at], texts[1:3], short, names) for at in (0, 3))
    assert same.likelihood_ratio > other.likelihood_ratio and "overstate the errors" in str(same)


def test_a_string_is_a_text_unless_it_looks_like_a_file():
    by_author = {str(start): REFERENCE[start : start + 3] for start in range(0, len(REFERENCE), 3)}
    assert samehand.compare(TEXTS[0], TEXTS[1], by_author).likelihood_ratio > 1
    with pytest.raises(SamehandError, match=r"letter\.txt"):
        samehand.compare("letter.txt", TEXTS[1], by_author)


def test_the_case_and_its_authors_are_taken_out_of_the_reference():
    finding = weigh(TEXTS[0], TEXTS[:2], TEXTS, [str(author) for author in AUTHORS])
    assert "13 authors" in "".join(finding.warnings)
    assert sum("left out" in warning.lower() for warning in finding.warnings) == 2


@pytest.mark.parametrize(("reference", "names"), [(REFERENCE[::3], None), (REFERENCE[:15], NAMES[:15])])
def test_a_reference_that_makes_no_mock_cases_still_shows_what_is_ordinary(reference, names):
    finding, alone = weigh(TEXTS[0], reference=reference, names=names), samehand.compare(TEXTS[0], TEXTS[1:3])
    assert 1 < finding.likelihood_ratio != alone.likelihood_ratio
    assert "could not be tested" in "".join(finding.warnings) and "when the model was fitted" in str(finding)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "impostors"}, "needs a --reference"),
        ({"method": "impostors", "topic": False}, "always sees the subject"),
        ({"method": "delta"}, "Use fusion or impostors"),
        ({"author_column": "by"}, "Add --reference"),
    ],
)
def test_options_that_cannot_be_met(options, message):
    with pytest.raises(SamehandError, match=message):
        samehand.compare(TEXTS[0], TEXTS[1:3], **options)


def test_cluster_on_two_texts_leads_with_their_probability(tmp_path, samehand_command):
    first = samehand_command("cluster", write_texts(tmp_path / "two", TEXTS[:2])).stdout.splitlines()[0]
    assert (
        first == f"That one person wrote both texts is {in_words(samehand.cluster(TEXTS[:2]).score(0, 1))}."
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((TEXTS[1].upper(),), "are copies"),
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
    headline, meaning = ratio_in_words(ratio)
    assert words in headline and "%" not in meaning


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
    done = samehand_command(
        "compare", questioned, known, "--reference", tmp_path / "people", "-o", tmp_path / "case"
    )
    assert "support for the same author" in done.stdout and f"Cllr {found['cllr']:.2f}" in done.stdout
    assert "only 12 authors" in done.stderr
    page = (tmp_path / "case" / "case.html").read_text()
    for path in (questioned, *known.iterdir(), *(tmp_path / "people").glob("*/*")):
        assert hashlib.sha256(path.read_bytes()).hexdigest() in page
    assert done.stdout.splitlines()[0] in page and "Tippett" in page
    assert json.loads((tmp_path / "case" / "case.json").read_text())["interval"] == found["interval"]
    assert (
        "holds 2 texts"
        in samehand_command("compare", known, questioned, "--reference", table, status=2).stderr
    )


def test_curly_quotation_marks_on_both_sides_leave_the_ratio_as_it_was():
    texts = [f'"{text}" it\'s said' for text in invented_texts([3, 1] + [2] * 6, words=80)[0]]
    reference = {f"person {k}": texts[4 + 2 * k : 6 + 2 * k] for k in range(6)}
    curly = [text.replace('"', "“").replace("'", "’") for text in texts[:4]]
    plain, retyped = (samehand.compare(own[3], own[:3], reference) for own in (texts, curly))
    assert retyped.likelihood_ratio == pytest.approx(plain.likelihood_ratio, rel=0.15)
