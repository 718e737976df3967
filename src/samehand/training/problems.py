"""Clustering problems with known answers, drawn from labelled texts.

The shape of a problem and the length of its texts are drawn independently, so that neither language nor
length says how many authors there are.
"""

import math
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Ints
from samehand.corpus.cleaning import fold_typography
from samehand.training.sources import Author, Pool

SHAPES = {"handful": 5, "single": 13, "strangers": 13, "sparse": 28, "prolific": 40, "any": 7, "large": 7}
SHORTEST, LONGEST = 200, 8000  # characters in a text
MOST_CHARACTERS = 400_000  # in a problem
PASSAGES = 0.25  # the share of problems in which an author's texts may be passages of one document
WHOLE = 0.1  # the share in which texts keep their own lengths
HOUSE_STYLE = 0.2  # the share in which some texts were set by another printer
SUBJECTS = 0.25  # the share in which different authors' texts are given subjects in common

_LONG_WORD = re.compile(r"[^\W\d]{5,12}")
_PRINTERS = (
    fold_typography,
    lambda text: re.sub(r'"(?=\w)', "“", text).replace('"', "”").replace("'", "’"),
    lambda text: re.sub(r"(?<=\S)([,.;:!?)，。])", r" \1", text),
    lambda text: re.sub(r"(?<=\w), (?=\w{6})", " – ", text.replace("'", "’")),
)


@dataclass(frozen=True, eq=False)
class Problem:
    texts: list[str]
    authors: Ints
    source: str
    reworded: bool = False


def draw_problems(pools: Sequence[Pool], count: int, seed: int) -> Iterator[Problem]:
    """About `count` problems. Large corpora give more of them, but far from in proportion."""
    alike = Counter((pool.source, pool.language) for pool in pools)
    shares = np.array([(pool.works / alike[pool.source, pool.language] ** 3) ** 0.25 for pool in pools])
    for number, (pool, share) in enumerate(zip(pools, shares / shares.sum(), strict=True)):
        yield from _draw(pool, math.ceil(count * share), random.Random(f"{seed} {number}"))


def _draw(pool: Pool, count: int, rng: random.Random) -> Iterator[Problem]:
    lengths = sorted(len(work[0]) for author in pool.authors for work in author)
    longest = min(LONGEST, 1.5 * lengths[len(lengths) * 9 // 10])
    for _ in range(count):
        sizes = _draw_sizes(rng)
        length = min(_log_uniform(rng, min(SHORTEST, longest), longest), MOST_CHARACTERS / sum(sizes))
        groups = _fill(pool.authors, sizes, length, rng)
        if sum(map(len, groups)) >= max(2, sum(sizes) / 3):
            if rng.random() < HOUSE_STYLE:
                groups = _reprint(groups, rng)
            if reworded := rng.random() < SUBJECTS:
                groups = _share_subjects(groups, pool.authors, rng)
            labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
            yield Problem([text for group in groups for text in group], labels, pool.source, reworded)


def _draw_sizes(rng: random.Random) -> list[int]:
    """How many texts each author gives."""
    match rng.choices(list(SHAPES), list(SHAPES.values()))[0]:
        case "handful":
            texts = rng.choice((2, 2, 2, 3, 3, 4, 5, 6, 7))
            authors = rng.randint(1, texts)
            extra = rng.choices(range(authors), k=texts - authors)
            return [1 + extra.count(author) for author in range(authors)]
        case "single":
            return [max(4, _about(rng, 12, 0.45))]
        case "strangers":
            return [1] * round(_log_uniform(rng, 7, 60))
        case "sparse":
            return _uneven(_about(rng, 50, 0.45), 1 + _log_uniform(rng, 0.07, 1.1), rng)
        case "prolific":
            return _uneven(_about(rng, 24, 0.4), 2 + _log_uniform(rng, 0.5, 12), rng)
        case "any":
            return _uneven(_log_uniform(rng, 8, 100), 1 + _log_uniform(rng, 0.05, 20), rng)
        case _:
            return _uneven(_log_uniform(rng, 60, 500), 1 + _log_uniform(rng, 0.02, 40), rng)


def _uneven(texts: float, mean: float, rng: random.Random) -> list[int]:
    evenness = _log_uniform(rng, 0.7, 10)
    extras = (rng.gammavariate(evenness, (mean - 1) / evenness) for _ in range(max(2, round(texts / mean))))
    return [1 + int(extra + rng.random()) for extra in extras]


def _fill(authors: Sequence[Author], sizes: list[int], length: float, rng: random.Random) -> list[list[str]]:
    """Texts for each size from a different author, as far as the authors reach."""
    kind = rng.random()
    passages = rng.choice((2, 3, 6)) if kind < PASSAGES else 1
    whole = kind > 1 - WHOLE and sum(sizes) < 100
    variety = rng.choice((0.1, 0.2, 0.2, 0.4, 0.7))
    stock = []
    for author in rng.sample(authors, min(len(authors), 200 + 2 * len(sizes))):
        documents = [text for text in map(rng.choice, author) if len(text) >= length / 2]
        rng.shuffle(documents)
        parts = [max(1, min(passages, int(len(text) / length))) for text in documents]
        stock.append(
            [(text, part, of) for text, of in zip(documents, parts, strict=True) for part in range(of)]
        )
    groups = []
    for size in sorted(sizes, reverse=True):
        if (size := min(size, max(map(len, stock), default=0))) == 0:
            break
        own = stock.pop(next(place for place, pieces in enumerate(stock) if len(pieces) >= size))[:size]
        cuts = (text[len(text) * part // of : len(text) * (part + 1) // of] for text, part, of in own)
        groups.append(
            [
                _excerpt(cut, LONGEST if whole else length * rng.lognormvariate(0, variety), rng)
                for cut in cuts
            ]
        )
    return groups


def _reprint(groups: list[list[str]], rng: random.Random) -> list[list[str]]:
    """Some authors' texts in another typography, to teach that not every divide is a person."""
    printer, share = rng.choice(_PRINTERS), rng.uniform(0.2, 0.6)
    chances = [0.9 if rng.random() < share else 0.1 for _ in groups]
    return [
        [printer(text) if rng.random() < chance else text for text in group]
        for group, chance in zip(groups, chances, strict=True)
    ]


def _share_subjects(
    groups: list[list[str]], authors: Sequence[Author], rng: random.Random
) -> list[list[str]]:
    """Each text with some long words from one of a few others, to teach that a subject is not a person."""
    count = round(_log_uniform(rng, 2, 2 + sum(map(len, groups)) / 3))
    lenders = (rng.choice(rng.choice(rng.choice(authors))) for _ in range(count))
    subjects = [_LONG_WORD.findall(_excerpt(text, 1000, rng)) for text in lenders]
    share = _log_uniform(rng, 0.03, 0.3)

    def borrow(text: str, words: list[str]) -> str:
        return _LONG_WORD.sub(
            lambda own: rng.choice(words) if words and rng.random() < share else own[0], text
        )

    return [[borrow(text, rng.choice(subjects)) for text in group] for group in groups]


def _excerpt(text: str, length: float, rng: random.Random) -> str:
    if len(text) < length + 1:
        return text.strip()
    start = rng.randrange(len(text) - int(length))
    words = text[start : start + int(length)].split(" ")
    return " ".join(words[1:-1] if len(words) > 20 else words).strip()


def _about(rng: random.Random, median: float, spread: float) -> int:
    return round(median * rng.lognormvariate(0, spread))


def _log_uniform(rng: random.Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))
