"""The people of a reference population, and their texts cut to the measure of the case."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Ints
from samehand.core.errors import SamehandError, counted
from samehand.diagnostics.texts import SHORT_BYTES

FEWEST_AUTHORS = 6  # with fewer there is no ratio at all
ENOUGH_AUTHORS = 30
MOST_AUTHORS = 200  # these and the next four keep a case to seconds, however much is given
MOST_TEXTS = 800  # of the reference
MOST_CHARACTERS = 6_000_000  # of the reference, unless that would leave someone under two texts
LONGEST = 20_000  # characters in a portion
MOST_PORTIONS = 40  # of each side of the case
USUAL_TEXTS = 4  # by each person, if they have so many: a few more trials than the least
THE_CASE = -1  # in place of a reference author's number


class Portion(NamedTuple):
    text: str
    author: int
    source: int  # the text that it was cut from


@dataclass(frozen=True)
class Side:
    """The portions that stand as questioned texts, or as known ones: the case's, and the reference's."""

    texts: tuple[str, ...]
    authors: Ints
    sources: Ints

    @classmethod
    def of(cls, portions: Sequence[Portion]) -> "Side":
        texts, authors, sources = zip(*portions, strict=True)
        return cls(texts, np.array(authors), np.array(sources))


def find_people(
    reference: Sequence[str], authors: Sequence[str] | None, in_case: set[str]
) -> tuple[list[list[str]], list[str]]:
    """Two or more texts for each person, in an order that owes nothing to the input's; and any warnings."""
    warnings = []
    named = list(zip(reference, authors or [""] * len(reference), strict=True))
    involved = {name for text, name in named if text and text in in_case} - {""}
    kept = [(text, name) for text, name in named if text and text not in in_case and name not in involved]
    if left_out := sum(map(bool, reference)) - len(kept):
        warnings.append(
            f"Left out of the reference: {counted(left_out, 'text')} of the case, or by its authors."
        )
    by_person = defaultdict(list)
    for text, name in dict(sorted(kept)).items():
        by_person[name or text].append(text)
    people = [texts for texts in by_person.values() if len(texts) > 1]
    if len(people) < FEWEST_AUTHORS:
        longest = (max(texts, key=len) for texts in by_person.values())
        people = [_split(text, 2) for text in longest if len(text.encode()) >= SHORT_BYTES]
        warnings.append(
            "The reference names too few authors with two texts, so each text stands for a different person, "
            "and its halves for two texts by them. Halves are more alike than separate texts, so the ratio "
            "leans towards different authors and the error rates are too low. Give --author-column."
        )
    check_enough(people)
    return sorted(people), warnings


def check_enough(people: Sequence[object]) -> None:
    if len(people) < FEWEST_AUTHORS:
        raise SamehandError(
            f"The reference is too small: it has usable texts by {counted(len(people), 'author')}. "
            f"A ratio needs {FEWEST_AUTHORS} at the very least, and should have {ENOUGH_AUTHORS} or more. "
            "Add texts of the same kind by other people, two or more by each."
        )


def sample_people(
    people: list[list[str]], questioned: str, known: Sequence[str], rng: random.Random
) -> list[list[str]]:
    """As much of the population as the case needs, in random order. Texts that are long enough come first."""
    people = rng.sample(people, min(len(people), MOST_AUTHORS))
    wanted = [min(int(length), LONGEST) for length in (len(questioned), median(map(len, known)))]
    room = min(MOST_TEXTS, MOST_CHARACTERS // sum(wanted)) // len(people)
    each = max(2, min(room, max(len(known) + 1, USUAL_TEXTS)))
    shuffled = (rng.sample(texts, len(texts)) for texts in people)
    return [
        [text[: 2 * LONGEST] for text in sorted(texts, key=lambda text: 2 * len(text) < max(wanted))[:each]]
        for texts in shuffled
    ]


def cut_side(case: Sequence[str], people: list[list[str]], first_source: int) -> Side:
    """The case's texts and the reference's, in portions of one length: the shorter of their usual ones.

    A score so always compares the amounts of text that the trials do. The reference's texts are sources
    0 and up, and the case's follow from `first_source`.
    """
    reference = [(author, text) for author, texts in enumerate(people) for text in texts]
    own_length = min(median(map(len, case)), LONGEST)
    length = min(own_length, median(len(text) for _, text in reference))
    own = [
        Portion(part, THE_CASE, source)
        for source, text in enumerate(case, first_source)
        for part in _split(text, max(1, round(len(text) / length)))
    ]
    spread = np.unique(np.linspace(0, len(own) - 1, MOST_PORTIONS).round().astype(int))
    theirs = (
        Portion(text[: _word_end(text, int(own_length))], author, source)
        for source, (author, text) in enumerate(reference)
    )
    return Side.of([*(own[place] for place in spread), *theirs])


def _split(text: str, parts: int) -> list[str]:
    ends = [0, *(_word_end(text, len(text) * part // parts) for part in range(1, parts + 1))]
    return [piece for start, end in pairwise(ends) if (piece := text[start:end].strip())]


def _word_end(text: str, place: int) -> int:
    end = text.find(" ", place, place + 30)
    return place if end < 0 else end
