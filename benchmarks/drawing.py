"""Collections for casework.py and compare.py, whose cases are not among the trials."""

import random
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from corpora import CORPORA, rows

LENGTHS = (1500, 3000, 5000)


@cache
def writers(name: str) -> list[list[str]]:
    """Each author's texts in the corpus's main language, one from each work."""
    found: dict = defaultdict(lambda: defaultdict(dict))
    for row in rows(name):
        found[row["lang"]][row["author"]].setdefault(row.get("work") or row["id"], row["text"])
    return [list(works.values()) for works in max(found.values(), key=len).values()]


def collections(sizes: list[int], rng: random.Random) -> Iterator[tuple[str, list[list[str]]]]:
    """From each able corpus in turn, without end: its name, and texts by another author for each size."""
    while True:
        for name in CORPORA:
            length = rng.choice(LENGTHS)
            people = [[text for text in own if 2 * len(text) >= length] for own in writers(name)]
            rng.shuffle(people)
            chosen = {}
            for place in sorted(range(len(sizes)), key=lambda place: -sizes[place]):
                if own := next((own for own in people if len(own) >= sizes[place]), None):
                    people.remove(own)
                    chosen[place] = [_stretch(text, length, rng) for text in rng.sample(own, sizes[place])]
            if len(chosen) == len(sizes):
                yield name, [chosen[place] for place in sorted(chosen)]


def _stretch(text: str, length: int, rng: random.Random) -> str:
    start = rng.randrange(max(1, len(text) - length))
    return text[start : start + length]
