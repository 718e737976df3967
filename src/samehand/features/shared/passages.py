"""Passages that several texts have word for word, or nearly, beyond what chance would give."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Ints, components
from samehand.core.shared import Passage, Place
from samehand.features.shared.shingles import (
    LONGEST_WORD,
    SHINGLE,
    TEXT_MASK,
    Shingles,
    batches,
    distinct,
    owners_of,
    shingle,
)

# The longest run that strangers share by chance grows with the logarithm of the collection's length.
SHORTEST = 50  # letters, about nine words, in a collection of up to SMALL letters
SMALL = 30_000
PER_TENFOLD = 8  # letters more for each tenfold growth
# In a short text even one shingle outweighs the style, and many texts seldom have the same one by chance.
SHORT_TEXT, MANY_TEXTS, LETTERS_PER_TEXT_MORE = 2000, 4, 1_000_000
LONGEST_FORMULA = 90  # letters, about fifteen words
AFTER_FORMULA = 20  # letters that may follow one, such as a name
OPENING_MARKS = "\"'“‘„«‹([¿¡「『（"


class _Occurrence(NamedTuple):
    place: Place
    is_closing: bool  # short, and at the end of a text that has more to it


def shortest_passage(letters: int) -> int:
    return SHORTEST + int(PER_TENFOLD * math.log10(max(letters / SMALL, 1)))


def find_passages(texts: Sequence[str], keys: Array, letters: Ints) -> list[Passage]:
    """`keys` are those of the shingles that several of the texts have. A text with none is not read."""
    hashes = distinct(keys & ~TEXT_MASK)
    of_key = np.searchsorted(hashes, keys & ~TEXT_MASK)
    owners, shortest = owners_of(keys), shortest_passage(total := int(letters.sum()))
    short_texts = np.bincount(of_key, letters[owners] <= SHORT_TEXT)
    is_stock = short_texts >= MANY_TEXTS + total // LETTERS_PER_TEXT_MORE
    enough = max(1, (shortest - SHINGLE) // LONGEST_WORD)
    suspects = np.union1d(np.flatnonzero(np.bincount(owners) >= enough), owners[is_stock[of_key]])
    found: list[_Occurrence] = []
    first_with, edges = np.full(len(hashes), -1), [np.empty(0, dtype=int)]  # occurrences that share a shingle
    for batch in batches(np.array([len(texts[text]) for text in suspects.tolist()], dtype=int)):
        shingles = shingle([texts[text] for text in suspects[batch].tolist()])
        chosen, numbers = _look_up(shingles, hashes)
        runs = shingles.runs(chosen)
        long = runs.unbroken >= shortest
        long[runs.of_shingle[is_stock[numbers]]] = True
        inside = long[runs.of_shingle]
        occurrences, numbers = (len(found) + np.cumsum(long) - 1)[runs.of_shingle[inside]], numbers[inside]
        fresh = first_with[numbers] < 0
        first_with[numbers[fresh]] = occurrences[fresh]
        edges.append(distinct(occurrences << 32 | first_with[numbers]))
        for number, first, stop in np.stack([runs.texts, runs.first, runs.stop], axis=1)[long].tolist():
            text = int(suspects[batch.start + number])
            found.append(_occurrence(shingles, number, first, stop, text, texts[text]))
    joined = np.concatenate(edges)
    return _gather(found, components(len(found), joined >> 32, joined & (2**32 - 1)))


def _look_up(shingles: Shingles, hashes: Array) -> tuple[Ints, Ints]:
    """Which shingles are among the hashes, and where."""
    order = np.argsort(shingles.hashes)  # sorted, the searches stay in the processor's cache
    numbers = np.empty(len(order), dtype=int)
    numbers[order] = np.searchsorted(hashes, shingles.hashes[order]).clip(max=len(hashes) - 1)
    chosen = np.flatnonzero(hashes[numbers] == shingles.hashes)
    return chosen, numbers[chosen]


def _occurrence(
    shingles: Shingles, number: int, first: int, stop: int, position: int, text: str
) -> _Occurrence:
    """The words from `first` up to `stop`, of the batch's text `number`, with the marks that go with them."""
    letters, (opening, ending) = shingles.letters, shingles.bounds[number : number + 2]

    def before(word: int) -> int:
        if word in (opening, ending):
            return 0 if word == opening else len(text)
        place = int(shingles.offsets[word] - shingles.text_offsets[number])
        while text[place - 1] in OPENING_MARKS:
            place -= 1
        return place

    is_short, is_last = (
        letters[stop] - letters[first] <= LONGEST_FORMULA,
        letters[ending] - letters[stop] <= AFTER_FORMULA,
    )
    return _Occurrence(
        Place(position, before(first), before(stop), True), is_short and is_last and first > opening
    )


def _gather(found: Sequence[_Occurrence], labels: Ints) -> list[Passage]:
    """A run that is pieced together from several texts' idioms has no fellow, and is no passage."""
    together = defaultdict(list)
    for occurrence, label in zip(found, labels.tolist(), strict=True):
        together[label].append(occurrence)
    passages = []
    for fellows in together.values():
        if len({one.place.text for one in fellows}) > 1:
            is_formula = all(one.is_closing for one in fellows)
            places = tuple(one.place._replace(cut=not is_formula) for one in fellows)
            passages.append(Passage("formula" if is_formula else "passage", places))
    return passages
