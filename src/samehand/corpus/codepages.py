"""Which legacy code page some bytes are in: the one whose reading is the likeliest text in some language.

Costs are in bits. General detectors judge one file alone and give no usable odds; here the rest of the
collection is the prior, and the margin over the next reading says when to warn.
"""

import codecs
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from math import log2
from typing import NamedTuple

from samehand.corpus.languages import LANGUAGES, count_common_words

_WESTERN = (
    *("English", "French", "German", "Spanish", "Portuguese", "Italian", "Dutch", "Catalan", "Swedish"),
    *("Danish or Norwegian", "Finnish", "Icelandic", "Estonian"),
)
_CENTRAL = ("Polish", "Czech or Slovak", "Hungarian", "Croatian or Slovene", "Romanian")
_CYRILLIC = ("Russian", "Ukrainian", "Bulgarian", "Serbian or Macedonian")
_EASTERN = ("Japanese", "Chinese", "Korean")

# Each code page's cost, by how seldom it is met, and its languages.
CODE_PAGES: dict[str, tuple[int, tuple[str, ...]]] = {
    "cp1252": (0, _WESTERN),
    "iso8859-15": (6, _WESTERN),
    "mac-roman": (6, _WESTERN),
    "cp850": (7, _WESTERN),
    "cp1250": (2, _CENTRAL),
    "iso8859-2": (3, _CENTRAL),
    "cp852": (8, _CENTRAL),
    "cp1254": (2, ("Turkish",)),
    "cp857": (8, ("Turkish",)),
    "cp1257": (5, ("Lithuanian or Latvian", "Estonian")),
    "cp1253": (2, ("Greek",)),
    "iso8859-7": (3, ("Greek",)),
    "cp737": (8, ("Greek",)),
    "cp1251": (2, _CYRILLIC),
    "koi8-u": (4, _CYRILLIC),  # holds KOI8-R's letters
    "cp866": (5, _CYRILLIC),
    "iso8859-5": (6, _CYRILLIC),
    "mac-cyrillic": (9, _CYRILLIC),
    "cp1255": (5, ("Hebrew",)),
    "cp1256": (5, ("Arabic",)),
    "cp932": (2, ("Japanese",)),
    "euc_jis_2004": (4, ("Japanese",)),
    "gb18030": (2, ("Chinese",)),
    "cp950": (3, ("Chinese",)),
    "cp949": (5, ("Korean",)),
    "utf-16-le": (8, _EASTERN),  # other languages give themselves away by the zero byte in a space
    "utf-16-be": (9, _EASTERN),
}
SURE = 5  # bits between the best reading and the next
NONSENSE = 13.5  # bits for each character beyond ASCII
SAMPLE_BYTES = 1200

_ASCII_COST = 4.5
_MARKS = "’“”‘–—…«»„\xa0\u3000"
_SIGNS = "€£°§©®™•·´½¼¾×²ºª‚‹›\xad―"
_LATIN = "A-Za-zÀ-ÖØ-öø-ɏ"
_OTHER = "Ά-ώЀ-ӿא-תء-ي"
_ODD_COST = 7
_ODD_SEQUENCE = (
    rf"[A-Za-z](?=[{_OTHER}])|[{_OTHER}](?=[A-Za-z])"  # two alphabets in a word
    r"|[a-zß-öø-ÿ](?=[À-ÖØ-ÞŠŽŒŚŹŁĽŤ])|[ß-öø-ÿ](?=[A-Z])|[ά-ώа-џ](?=[ΆΈ-ΫЀ-Я])"  # a capital inside a word
    r"|[À-ÖØ-öø-ɏ](?=[À-ÖØ-öø-ɏ]{2})|ς(?=\w)|\b[ьыъ]"
    rf"|(?<=[{_LATIN}{_OTHER}])[“”«»„‚‹›€£°§©®™•½¼¾×²¿¡](?=[{_LATIN}{_OTHER}])"
    r"|(?<=[A-Za-z])[\u3400-\u9fff\uac00-\ud7a3](?=[a-z])|(?<!\w)’(?=[ά-ώ])"
)
_HIGH_WORD = rb"(?<![^\0- ])[!-\x7f]*+[\x80-\xff][^\0- ]*"

Costs = dict[tuple[str, str], float]  # by code page and language


class Guess(NamedTuple):
    encoding: str
    rival: str | None  # a code page that is nearly as likely, and reads otherwise


class Guesser:
    def __init__(self) -> None:
        self._costs: dict[bytes, Costs] = {}
        self._share: Counter[str] = Counter()  # of each code page and language, in the collection

    def study(self, data: bytes) -> Costs:
        """Weigh the readings of a file, or of a piece of one."""
        if data not in self._costs:
            self._costs[data] = _weigh(data)
        return self._costs[data]

    def settle(self, known_texts: Iterable[str]) -> None:
        """Let the files that were studied, and texts in no doubt, show what the collection is made of."""
        known: Counter[str] = Counter()
        for text in known_texts:
            letters, words = Counter(text), count_common_words(text)
            known[min(LANGUAGES, key=lambda name: _text_cost(letters, name) - _word_gain(words, name))] += 1
        for _ in range(4):
            counts = known.copy()
            for costs in filter(None, self._costs.values()):
                totals = self._with_prior(costs)
                least = min(totals.values())
                odds = {reading: 2 ** (least - cost) for reading, cost in totals.items() if cost < least + 20}
                for reading, odd in odds.items():
                    for name in reading:
                        counts[name] += odd / sum(odds.values())  # type: ignore[assignment]
            # One file alone is no evidence about itself.
            self._share = Counter({name: count - 1 for name, count in counts.items() if count > 1})

    def guess(self, data: bytes) -> Guess | None:
        """None if no code page makes sense of the bytes."""
        totals = self._with_prior(self.study(data))
        if not totals:
            return None
        best, language = min(totals, key=totals.__getitem__)
        text = _decode(data, best) or ""
        letters = Counter(character for character in text[:20_000] if character > "\x7f")
        if letters.total() > 20 and _text_cost(letters, language) > NONSENSE * letters.total():
            return None
        near = [page for (page, _), cost in totals.items() if cost < totals[best, language] + SURE]
        return Guess(best, next((page for page in near if _decode(data, page) != text), None))

    def _with_prior(self, costs: Costs) -> Costs:
        return {
            (page, language): cost - log2(1 + 8 * self._share[page]) - log2(1 + 30 * self._share[language])
            for (page, language), cost in costs.items()
        }


def _weigh(data: bytes) -> Costs:
    sample, costs = _sample(data), {}
    context = count_common_words(data[:3000].decode("ascii", "replace"))
    # Among Latin words, a stray byte is a mark or an accent, not a word in another alphabet.
    latin = len(data.translate(None, bytes(range(128)))) < len(data) / 8 and not re.search(
        rb"[\x80-\xff]{4}", sample
    )
    for page, (rarity, languages) in CODE_PAGES.items():
        if _decode(data, page) is None:
            continue
        wide = page.startswith("utf-16")
        text = (data[: len(sample) + 1] if wide else sample).decode(page, "ignore")
        letters = Counter(text)
        shared = rarity + _ODD_COST * len(re.findall(_ODD_SEQUENCE, text))
        shared += 2 * _ODD_COST * (latin and not LANGUAGES[languages[0]].is_latin)
        for language in languages:
            costs[page, language] = shared + _text_cost(letters, language) - _word_gain(context, language)
    return costs


def _sample(data: bytes) -> bytes:
    """Distinct words with bytes beyond ASCII: the first few, then each that brings a new byte."""
    sample, seen = bytearray(), set(range(128))
    for word in dict.fromkeys(re.findall(_HIGH_WORD, data)):
        if len(sample) < SAMPLE_BYTES or not seen.issuperset(word):
            sample += re.sub(rb"(.)\1{3,}", rb"\1\1", word[:SAMPLE_BYTES]) + b" "
            seen.update(word)
    return bytes(sample[:-1])


def _decode(data: bytes, page: str) -> str | None:
    try:
        decoder = codecs.getincrementaldecoder(page)()
        text = decoder.decode(data)
        # A piece of a file may end inside a character, but a lone accent must not pass for half of one.
        return text if len(text) < len(data) - 10 else text + decoder.decode(b"", final=True)
    except UnicodeError:
        return None


def _word_gain(words: Counter[str], language: str) -> float:
    return 2 * min(words[language], 12)


def _text_cost(letters: Counter[str], language: str) -> float:
    return sum(count * _cost(character, language) for character, count in letters.items())


@cache
def _cost(character: str, language: str) -> float:
    letters = LANGUAGES[language].letters
    if character.isascii():
        return _ASCII_COST if character.isprintable() or character.isspace() else 20
    if (rank := letters.find(character)) >= 0:
        return 4 + log2(rank + 2) / 1.5 if language in _EASTERN else 3 + 4 * rank / max(len(letters), 20)
    if len(lower := character.lower()) == 1 and lower in letters:
        return _cost(lower, language) + 3
    if character == "’" and language in ("English", "French", "Italian", "Catalan"):
        return 3
    if character in _MARKS or character in _SIGNS:
        return 6 if character in _MARKS else 9
    if language in _EASTERN:
        return _eastern_cost(character, language)
    if unicodedata.category(character)[0] == "C":
        return 30
    if character in "éèáàíóúäöüçñëïêâô":  # in names and borrowed words
        return 10
    return 15 if character.isalpha() else 17


def _eastern_cost(character: str, language: str) -> float:
    """Each national standard lists its everyday characters first."""
    everyday = {
        "Japanese": [("euc_jp", b"\xa1", b"\xa6"), ("euc_jp", b"\xb0", b"\xd0")],
        "Chinese": [
            ("gb2312", b"\xa1", b"\xa4"),
            ("gb2312", b"\xb0", b"\xd8"),
            ("big5", b"\xa4", b"\xc6\x7f"),
        ],
        "Korean": [("euc_kr", b"\xa1", b"\xa2"), ("euc_kr", b"\xb0", b"\xc9")],
    }
    for standard, first, last in everyday[language]:
        if len(code := character.encode(standard, "ignore")) == 2 and first <= code < last:
            return 12 if "\u3400" <= character < "\uff00" else 9
    return 30 if unicodedata.category(character)[0] == "C" else 20
