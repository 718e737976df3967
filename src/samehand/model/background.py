"""How common a word is in its language. A few texts cannot show that: two that share "however" and two that
share "zeppelin" look the same among twenty.

The rates are those of `wordfreq` (Speer 2022). Without a list for the language, all words count alike.
"""

import gzip
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats
from samehand.features.languages import collection_language
from samehand.features.tokens import fold, tokenise
from samehand.features.views import VIEWS, View
from samehand.model.counting import hash_symbols

WORDS = 10_000  # of a list; the rest are all rare
RAREST, COMMON = 2e-6, 1e-3  # rates: of a word that is not listed, and of one that says next to nothing
LETTERS_SEEN, MOST_RESPELT = 500, 50_000  # characters of each text
FADING = (100, 1000)  # texts: ever more of them show their own rates, which suit them better than a list
# The views that are weighted, and for each the one whose features, of the list's words, give its rates.
RATES_FROM = {"vocabulary": "vocabulary", "names": "vocabulary", "word stems": "word stems"}
LISTS = {  # by the names that `name_language` gives
    "Arabic": "ar",
    "Bengali": "bn",
    "Bulgarian": "bg",
    "Catalan": "ca",
    "Chinese": "zh",
    "Croatian or Slovene": "sh sl",
    "Czech or Slovak": "cs sk",
    "Danish or Norwegian": "da nb",
    "Devanagari": "hi",
    "Dutch": "nl",
    "English": "en",
    "Finnish": "fi",
    "French": "fr",
    "German": "de",
    "Greek": "el",
    "Hangul": "ko",
    "Hebrew": "he",
    "Hungarian": "hu",
    "Icelandic": "is",
    "Indonesian or Malay": "id ms",
    "Italian": "it",
    "Japanese": "ja",
    "Lithuanian or Latvian": "lt lv",
    "Persian": "fa",
    "Polish": "pl",
    "Portuguese": "pt",
    "Romanian": "ro",
    "Russian": "ru",
    "Serbian or Macedonian": "mk sr",
    "Spanish": "es",
    "Swedish": "sv",
    "Tamil": "ta",
    "Turkish": "tr",
    "Ukrainian": "uk",
    "Urdu": "ur",
}


class Background:
    """The rates of the words in some texts' language."""

    def __init__(self, texts: Sequence[str], is_used: bool = True) -> None:
        self._power = np.interp(np.log(len(texts)), np.log(FADING), (2, 0)) * is_used
        codes = LISTS.get(collection_language(texts) or "", "").split() if self._power else []
        self._tables = [table for code in codes for table in (_listed(code), *_respelt(texts, code))]

    def surprises(self, view: View | None, hashes: Array) -> Floats:
        """A factor on each feature's squared weight: about 1 if it is rare, and near 0 for the commonest."""
        if not self._tables or view is None or view.name not in RATES_FROM:
            return np.ones(len(hashes), np.float32)
        rates = RAREST + sum(table[RATES_FROM[view.name]].of(hashes) for table in self._tables)
        rarity = np.log1p(COMMON / rates) / np.log1p(COMMON / RAREST) + 0.02
        return (rarity**self._power).astype(np.float32)


class _Rates(NamedTuple):
    hashes: Array  # sorted
    rates: Array

    @classmethod
    def summed(cls, hashes: Array, rates: Array) -> "_Rates":
        hashes, features = np.unique(np.append(hashes, 0), return_inverse=True)  # so that it is never empty
        return cls(hashes, np.bincount(features[:-1], rates, len(hashes)))

    def of(self, hashes: Array) -> Array:
        places = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        return self.rates[places] * (self.hashes[places] == hashes)


@cache
def _listed(code: str) -> dict[str, _Rates]:
    import wordfreq

    code = "sh" if code == "sr" else code  # Serbian has the list of Serbo-Croatian, and its own spelling
    listed = dict(islice(wordfreq.get_frequency_dict(code, "small").items(), WORDS))
    rates = np.fromiter(listed.values(), float)
    return {name: _Rates.summed(hashes, rates[word]) for name, (word, hashes) in _hash([*listed]).items()}


def _respelt(texts: Sequence[str], code: str) -> list[dict[str, _Rates]]:
    """The rates of the texts' words that the list spells otherwise, as it has "gross" for "groß"."""
    letters = set("".join(text[:: 1 + len(text) // LETTERS_SEEN] for text in texts))
    odd = [ord(one) for one in letters if one.isalpha() and _spell(one, code) != fold(one)]
    odd += [ord(one) for one in letters if unicodedata.combining(one) and _spell(one, code) != one]
    if not odd:
        return []
    tokens = tokenise(texts := [text[:MOST_RESPELT] for text in texts])
    found = np.searchsorted(tokens.starts, np.flatnonzero(np.isin(tokens.characters, odd)), "right") - 1
    found, joined = found[np.unique(tokens.hashes[found], return_index=True)[1]], "".join(texts)
    words = [
        joined[at : at + size] for at, size in zip(tokens.starts[found], tokens.lengths[found], strict=True)
    ]
    written, listed, tables = _hash(words), _hash([_spell(word, code) for word in words]), {}
    for name, (word, hashes) in written.items():
        rates = np.bincount(listed[name][0], _listed(code)[name].of(listed[name][1]), len(words))
        hashes, first = np.unique(hashes, return_index=True)
        tables[name] = _Rates.summed(hashes, (rates[word[first]] - _listed(code)[name].of(hashes)).clip(0))
    return [tables]


def _spell(word: str, code: str) -> str:
    from wordfreq.preprocess import preprocess_text

    listed = preprocess_text(word, code)  # type: ignore[arg-type]
    return listed.translate(_simplified()) if code == "zh" else listed


@cache
def _simplified() -> dict[int, str]:
    """From traditional Chinese. wordfreq's own function for it would need a word segmenter."""
    import msgpack
    from wordfreq.util import data_path

    with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as file:
        return msgpack.load(file, strict_map_key=False)


def _hash(words: list[str]) -> dict[str, tuple[Array, Array]]:
    """For the views that give rates: each feature's word, and its hash."""
    tokens, found = tokenise(words), dict[str, tuple[Array, Array]]()
    for view in VIEWS:
        if view.name in RATES_FROM.values():
            symbols, bounds, _ = view.stream(tokens)
            found[view.name] = np.repeat(np.arange(len(words)), np.diff(bounds)), hash_symbols(symbols)
    return found
