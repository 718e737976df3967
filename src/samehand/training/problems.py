"""Clustering problems with known answers, drawn from labelled texts.

The shape of a problem and the length of its texts are drawn independently, so that neither language nor
length says how many authors there are. The mix of shapes is the model's prior.
"""

import math
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.arrays import Ints
from samehand.corpus.cleaning import fold_typography
from samehand.training.sources import Author, Pool

SHAPES = {"handful": 7, "single": 11, "strangers": 12, "sparse": 34, "prolific": 42, "large": 8}
SHORTEST, LONGEST = 200, 8000  # characters in a text
MOST_CHARACTERS = 400_000  # in a problem
PASSAGES = 0.25  # the share of problems in which an author's texts may be passages of one document
WHOLE = 0.1  # the share in which texts keep their own lengths
HOUSE_STYLE = 0.15  # the share in which some texts were set by another printer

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


def draw_problems(pools: Sequence[Pool], count: int, seed: int) -> Iterator[Problem]:
    """About `count` problems. Large corpora give more of them, but far from in proportion."""
    alike = Counter((pool.source, pool.language) for pool in pools)
    shares = np.cbrt([pool.works / alike[pool.source, pool.language] ** 2 for pool in pools])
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
            labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
            yield Problem([text for group in groups for text in group], labels, pool.source)


def _draw_sizes(rng: random.Random) -> list[int]:
    """How many texts each author gives."""
    match rng.choices(list(SHAPES), list(SHAPES.values()))[0]:
        case "handful":
            texts = rng.choice((2, 2, 2, 3, 3, 4, 5, 6, 7))
            authors = rng.randint(1, texts)
            extra = rng.choices(range(authors), k=texts - authors)
            return [1 + extra.count(author) for author in range(authors)]
        case "single":
            return [max(4, _about(rng, 11, 0.4))]
        case "strangers":
            return [1] * round(_log_uniform(rng, 6, 60))
        case "sparse":
            return _uneven(_about(rng, 55, 0.5), 1 + _log_uniform(rng, 0.07, 1.1), rng)
        case "prolific":
            return _uneven(_about(rng, 22, 0.38), 2 + _log_uniform(rng, 0.4, 10), rng)
        case _:
            return _uneven(_log_uniform(rng, 60, 700), 1 + _log_uniform(rng, 0.02, 40), rng)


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
