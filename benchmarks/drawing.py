"""People and their texts, drawn from the labelled corpora under $SAMEHAND_DATA."""

import gzip
import json
import os
import random
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

DATA = Path(os.environ.get("SAMEHAND_DATA", "data"))
LENGTHS = (1500, 3000, 5000)


@cache
def writers(path: Path) -> list[list[str]]:
    """Each author's texts in the corpus's main language, one from each work."""
    found: dict = defaultdict(lambda: defaultdict(dict))
    with gzip.open(path) as lines:
        for row in map(json.loads, lines):
            found[row["lang"]][row["author"]].setdefault(row.get("work") or row["id"], row["text"])
    return [list(works.values()) for works in max(found.values(), key=len).values()]


def collections(sizes: list[int], rng: random.Random) -> Iterator[tuple[str, list[list[str]]]]:
    """From each able corpus in turn, without end: its name, and texts by another author for each size."""
    while True:
        for path in sorted((DATA / "corpora").iterdir()):
            length = rng.choice(LENGTHS)
            people = [[text for text in own if 2 * len(text) >= length] for own in writers(path)]
            rng.shuffle(people)
            chosen = {}
            for place in sorted(range(len(sizes)), key=lambda place: -sizes[place]):
                if own := next((own for own in people if len(own) >= sizes[place]), None):
                    people.remove(own)
                    chosen[place] = [_stretch(text, length, rng) for text in rng.sample(own, sizes[place])]
            if len(chosen) == len(sizes):
                yield path.name.split(".")[0], [chosen[place] for place in sorted(chosen)]


def fold_model(folds: Path | None, corpus: str) -> Path | None:
    """The model in `folds` that was fitted without this corpus."""
    left_out = json.loads((DATA / "folds.json").read_text())
    return folds and folds / f"{[corpus in names for names in left_out].index(True)}.json"


def _stretch(text: str, length: int, rng: random.Random) -> str:
    start = rng.randrange(max(1, len(text) - length))
    return text[start : start + length]
