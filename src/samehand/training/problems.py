"""Clustering problems with known answers, drawn from labelled texts.

The number of authors, the texts for each and their length are drawn independently, so that neither the
language nor the length of a problem's texts says how many authors it has.
"""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.arrays import Ints

Work = Sequence[str]  # texts cut from one book, which share its names and typography
Author = Sequence[Work]

SHORTEST, LONGEST = 200, 8000  # characters
MOST_TEXTS = 110
PASSAGES = 0.2  # the share of problems in which an author's texts may be passages of one document


@dataclass(frozen=True)
class Problem:
    texts: list[str]
    authors: Ints
    source: str


def draw_problems(authors: Sequence[Author], source: str, count: int, seed: int) -> Iterator[Problem]:
    rng = random.Random(f"{seed} {source}")
    lengths = sorted(len(work[0]) for author in authors for work in author)
    longest = min(LONGEST, 1.5 * lengths[len(lengths) * 9 // 10])
    for _ in range(count * 5):
        length = _log_uniform(rng, min(SHORTEST, longest), longest)
        sizes = _draw_sizes(rng)
        groups = _fill(authors, sizes, length, rng)
        if sum(map(len, groups)) >= max(2, sum(sizes) / 3):
            labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
            yield Problem([text for group in groups for text in group], labels, source)
            if (count := count - 1) == 0:
                return


def _draw_sizes(rng: random.Random) -> list[int]:
    """How many texts each author gives."""
    shape = rng.random()
    if shape < 0.08:  # a handful of texts, by anyone
        texts = rng.choice((2, 2, 2, 3, 3, 4, 5, 6))
        authors = rng.randint(1, texts)
        extra = rng.choices(range(authors), k=texts - authors)
        return [1 + extra.count(author) for author in range(authors)]
    if shape < 0.18:
        return [round(_log_uniform(rng, 5, 30))]
    if shape < 0.30:
        return [1] * round(_log_uniform(rng, 8, 60))
    mean = 1 + _log_uniform(rng, 0.1, 1.2) if shape < 0.55 else _log_uniform(rng, 2, 12)
    authors = max(2, round(_log_uniform(rng, 12, MOST_TEXTS if shape < 0.55 else 60) / mean))
    evenness = _log_uniform(rng, 0.7, 10)
    extras = (rng.gammavariate(evenness, (mean - 1) / evenness) for _ in range(authors))
    return [1 + int(extra + rng.random()) for extra in extras]


def _fill(authors: Sequence[Author], sizes: list[int], length: float, rng: random.Random) -> list[list[str]]:
    """Texts for each size from a different author, as far as the authors reach."""
    passages = rng.choice((2, 3, 6)) if rng.random() < PASSAGES else 1
    variety = rng.choice((0.1, 0.2, 0.2, 0.4, 0.7))
    pool = []
    for author in rng.sample(authors, min(len(authors), 300)):
        documents = [text for text in map(rng.choice, author) if len(text) >= length / 2]
        rng.shuffle(documents)
        pieces = [(text, max(1, min(passages, int(len(text) / length)))) for text in documents]
        pool.append([(text, part, parts) for text, parts in pieces for part in range(parts)])
    groups = []
    for size in sorted(sizes, reverse=True):
        if (size := min(size, max(map(len, pool), default=0))) == 0:
            break
        own = pool.pop(next(place for place, pieces in enumerate(pool) if len(pieces) >= size))
        cuts = (
            text[len(text) * part // parts : len(text) * (part + 1) // parts] for text, part, parts in own
        )
        lengths = (int(length * rng.lognormvariate(0, variety)) for _ in range(size))
        groups.append([_excerpt(cut, wanted, rng) for wanted, cut in zip(lengths, cuts, strict=False)])
    return groups


def _excerpt(text: str, length: int, rng: random.Random) -> str:
    if len(text) <= length:
        return text.strip()
    start = rng.randrange(len(text) - length)
    words = text[start : start + length].split(" ")
    return " ".join(words[1:-1] if len(words) > 20 else words).strip()


def _log_uniform(rng: random.Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))
