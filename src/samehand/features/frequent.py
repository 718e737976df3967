"""The frequency table that Delta, its principal components and Zeta start from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice, tee

import numpy as np
import regex

from samehand.core.arrays import Floats
from samehand.features.words import commonest, words

_APOSTROPHE = regex.compile(r"(?<=\p{L})[’ʼ‘´`](?=\p{L})")
SPACE = "_"  # in a character n-gram, so that a table or a list shows it


def fold(text: str) -> str:
    """Lower case, with one apostrophe inside words, so that an edition's choice of it cuts none apart."""
    return _APOSTROPHE.sub("'", text.lower())


def word_lists(texts: Iterable[str]) -> Iterator[list[str]]:
    cut = cache(lambda run: words(fold(run)))  # a novel repeats most of what stands between its spaces
    return (list(chain.from_iterable(map(cut, text.split()))) for text in texts)


def count_items(texts: Sequence[str], unit: str, n: int, stop_words: frozenset[str]) -> list[Counter[str]]:
    """Each text's n-grams. Stop words go before they are formed."""
    if unit == "characters" and not stop_words:
        return [_grams(SPACE.join(fold(text).split()), n, "") for text in texts]
    kept = ([word for word in own if word not in stop_words] for own in word_lists(texts))
    return [_grams(own, n, " ") if unit == "words" else _grams(SPACE.join(own), n, "") for own in kept]


def rank_items(uses: Sequence[Counter[str]], culling: float, listed: Sequence[str] | None) -> list[str]:
    """Those in `culling` percent of the texts: the commonest first, or in the order of the list."""
    totals: Counter[str] = Counter()
    texts_with: Counter[str] = Counter()
    for row in uses:
        totals.update(row)
        texts_with.update(row.keys())
    ranked = commonest(totals) if listed is None else [item for item in listed if item in totals]
    return [item for item in ranked if 100 * texts_with[item] >= culling * len(uses)]


def frequencies(uses: Sequence[Counter[str]], items: Sequence[str]) -> Floats:
    """In percent of each text's items, as stylo has them."""
    counts = np.array([[row[item] for item in items] for row in uses])
    return 100 * counts / np.array([[max(row.total(), 1)] for row in uses])


def _grams(items: Sequence[str], n: int, joint: str) -> Counter[str]:
    if n == 1:
        return Counter(items)
    shifted = (islice(copy, step, None) for step, copy in enumerate(tee(items, n)))
    return Counter(map(joint.join, zip(*shifted, strict=False)))
