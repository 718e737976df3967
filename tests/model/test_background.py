"""Word rates from outside the collection. The sentences are model-written."""

from unittest.mock import patch

import numpy as np
import pytest
import wordfreq

from samehand.features.languages import collection_language
from samehand.features.views import VIEWS
from samehand.model import background
from samehand.model.counting import count_texts, number_features
from samehand.model.similarity import weigh_view
from samehand.runtime.run import Run

BY_NAME = {view.name: view for view in VIEWS}


def counts_of(texts, name):
    counts, number = count_texts(texts, 999, Run()), VIEWS.index(BY_NAME[name])
    return counts.views[number], counts.quarters[number]


def background_of(texts, language):
    with patch.object(background, "collection_language", lambda _: language):
        return background.Background(texts)


def surprises(words, name="vocabulary", language="English", texts=20):
    hashes = number_features(counts_of([text := " ".join(words)], name)[0])
    return background_of([text] + [""] * (texts - 1), language).surprises(BY_NAME[name], hashes)


@pytest.mark.parametrize(
    "language, text",
    [
        ("English", "It was late, and the train that she had been waiting for did not come."),
        ("Dutch", "Het was laat, en de trein waar ik op wachtte is niet gekomen."),
        ("Greek", "Ήταν αργά, και το τρένο που περίμενε δεν ήρθε ποτέ."),
        ("Japanese", "もう遅かったが、彼女が待っていた列車は来なかった。"),
    ],
)
def test_a_collection_s_language_is_named_though_a_text_is_in_another(language, text):
    assert collection_language([text] * 19 + ["Il est tard."]) == language


@pytest.mark.parametrize("language", background.LISTS)
def test_in_every_listed_language_a_word_counts_for_more_the_rarer_it_is(language):
    words = wordfreq.top_n_list(background.LISTS[language].split()[0], 5000, "small")
    assert collection_language([" ".join(words[:100])]) == language
    assert np.median(surprises(words[:20], language=language)) < 0.05
    assert np.median(surprises(words[-20:], language=language)) > 2 * np.median(
        surprises(words[:20], language=language)
    )


def test_a_word_s_weight_follows_its_published_rate():
    words = ["the", "because", "garden", "gently", "zqxzeppelin"]
    rates = np.array([wordfreq.word_frequency(word, "en", "small") for word in words]) + 2e-6
    expected = (np.log1p(1e-3 / rates) / np.log1p(500) + 0.02) ** 2
    assert surprises(words) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(
    "language, written, listed",
    [
        ("German", "groß", "gross"),
        ("Chinese", "們", "们"),
        ("Serbian or Macedonian", "такође", "takođe"),
        ("Romanian", "şi", "și"),
        ("Turkish", "ARTIK", "artık"),
    ],
)
def test_a_word_is_as_common_in_its_own_spelling_as_in_the_list_s(language, written, listed, caplog):
    background._listed.cache_clear()
    own, usual = (surprises([word], language=language) for word in (written, listed))
    assert own == pytest.approx(usual, rel=0.02) and own < 0.2
    assert not caplog.records  # wordfreq warns if it has to guess the list


def test_a_stem_is_as_common_as_all_its_words():
    [word], [stem] = (surprises(["interestingly"], name) for name in ("vocabulary", "word stems"))
    assert stem < word / 3


def test_style_views_unlisted_languages_and_large_collections_use_no_list():
    assert surprises(["people"], "frequent words") == surprises(["people"], language="Latin") == 1
    fading = [surprises(["people"], texts=texts)[0] for texts in (2, 100, 101, 400, 999, 1000, 10**6)]
    assert fading == sorted(fading) and fading[0] == fading[1] < 0.1 and fading[-2:] == [1, 1]
    assert fading[2] == pytest.approx(fading[1], rel=0.05) and fading[4] == pytest.approx(1, rel=0.05)


@pytest.mark.parametrize("name", background.RATES_FROM)
def test_sharing_a_rare_word_says_more_than_sharing_a_common_one(name):
    texts = [f"we saw {word} there" for word in ("Zeppelin", "Zeppelin", "People", "People")]

    def overlaps(language):
        vectors = weigh_view(BY_NAME[name], *counts_of(texts, name), background_of(texts, language))
        return vectors.compare(*np.array([[0, 2], [1, 3]]))[1]

    (rare, common), unlisted = overlaps("English"), overlaps(None)
    assert rare > common + 0.1 and unlisted[0] == pytest.approx(unlisted[1])
