"""A text and the candidates' works as short windows: how alike they are, and whom each resembles."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from samehand.core.arrays import Floats, Ints, z_scores
from samehand.features import streams
from samehand.features.grams import count_grams
from samehand.features.tokens import tokenise

WINDOW = 500  # characters: short enough to place a change within a few sentences
FEWEST_WINDOWS, LEAST_WINDOW = 32, 120  # a shorter text has shorter windows, down to about a sentence
MOST_WINDOWS = 1500  # a longer text's windows are joined, since every pair of them is compared
MOST_WORKS = 6  # of a candidate; more are pooled, so that many short texts count as a few long ones
FEWEST_USES = 3  # windows; rarer features are mostly noise
MOST_FEATURES = 20_000  # of each kind
MOST_COMPARED = 6000  # of each kind, between windows, where the table is dense
# Added to a feature's variance between works, so that a rare one does not weigh much by luck: what
# sampling this many windows would give, and a floor.
SAMPLED_WINDOWS, LEAST_VARIANCE = 80, 5e-5

# Each kind of feature: a stream, the n of its n-grams, and whether windows are compared on it.
FEATURES = (
    (streams.characters, 4, True),
    (streams.words_and_marks, 1, True),
    (streams.words_and_marks, 2, False),
    (streams.clause_openers, 1, False),
)

_STOP = r"(?<![A-Z])(?<![A-Z][a-z])(?<![A-Z][a-z]{2})[.!?…।؟][\"'”’»«“)]*"  # but not that of Mrs.
# Where a window may start, the best first: after a paragraph, a sentence, a line or a word.
_BREAKS = list(map(re.compile, (rf"{_STOP} *\r?\n\s*", rf"{_STOP}\s+|[。！？]」?", r"\n\s*", r"\s+")))


class Table(NamedTuple):
    """One kind of feature. Values are square roots of counts, averaged over windows."""

    text: sparse.csr_array  # a row for each window of the text
    works: Floats  # a row for each known work
    variance: Floats  # between the windows of one work
    compared: bool


def window_for(text: str) -> int:
    return int(np.clip(len(text) // FEWEST_WINDOWS, LEAST_WINDOW, WINDOW))


def cut(text: str, window: int = WINDOW) -> list[int]:
    """Where each window starts, and the text's end. They start with a sentence where one starts near by."""
    count = max(1, round(len(text) / window))
    edges = [0]
    for aim in (len(text) * number // count for number in range(1, count)):
        near = (pattern.search(text, aim - window // 4, aim + window // 4) for pattern in _BREAKS)
        edges.append(next((found.end() for found in near if found), aim))
    return [*edges, len(text)]


def pieces(text: str, window: int = WINDOW) -> list[str]:
    return [text[start:end] for start, end in pairwise(cut(text, window))]


def sample(windows: list[str], most: int) -> list[str]:
    """From all through them."""
    count = min(len(windows), max(most, 1))
    return [windows[(2 * step + 1) * len(windows) // (2 * count)] for step in range(count)]


def pool_works(texts: Sequence[Sequence[str]], window: int = WINDOW) -> tuple[list[list[str]], list[int]]:
    """From each author's texts, works as lists of windows, and their authors."""
    works, authors = [], []
    for author, own in enumerate(texts):
        for start in range(min(len(own), MOST_WORKS)):
            works.append([piece for work in own[start::MOST_WORKS] for piece in pieces(work, window)])
            authors.append(author)
    return works, authors


def join(count: int) -> Ints:
    """For each window, the longer one that it becomes part of."""
    return np.arange(count) * min(count, MOST_WINDOWS) // count


def count_features(text: Sequence[str], works: Sequence[Sequence[str]], rows: Ints) -> list[Table]:
    """The text and each work are lists of windows. `rows` puts the text's windows in the table's rows."""
    owners = np.repeat(np.arange(len(works) + 1), [len(text), *map(len, works)])
    tokens = tokenise([*text, *(window for work in works for window in work)])
    by_owner, joined = _averager(owners), _averager(rows)
    tables = []
    for stream, order, compared in FEATURES:
        symbols, bounds, _ = stream(tokens)
        counts = count_grams(symbols, bounds, order)
        uses = counts.uses.astype(np.float32)
        table = sparse.csr_array((uses, counts.features, counts.rows), (len(owners), len(counts.spread)))
        table = table[:, _commonest(counts.spread, MOST_FEATURES)]
        means = (by_owner @ table.sqrt()).toarray()
        variance = ((by_owner @ table).toarray() - means**2).mean(axis=0)
        tables.append(Table(joined @ table[: len(text)].sqrt(), means[1:], variance, compared))
    return tables


def likeness(tables: Sequence[Table]) -> Floats:
    """How alike each two windows of the text are, in standard deviations of all its pairs."""
    kinds = [table.text for table in tables if table.compared]
    others = ~np.eye(kinds[0].shape[0], dtype=bool)
    total = np.zeros(others.shape)
    for text in kinds:
        values = text[:, _commonest(np.bincount(text.indices), MOST_COMPARED)].toarray()
        values = _unit(z_scores(values))
        cosines = (values @ values.T)[others]
        total[others] += z_scores(cosines)
    return total / np.sqrt(len(kinds))


def resemblance(tables: Sequence[Table], authors: Ints) -> Floats:
    """For each window, how far it leans from the candidates' average towards each of them.

    It is linear, so that a stretch's is the mean of its windows', and about the size of a cosine.
    """
    return np.mean([_lean(table.text, table.works, table.variance, authors) for table in tables], axis=0)


def left_out(tables: Sequence[Table], authors: Ints) -> dict[int, Floats]:
    """The resemblance of each known work whose author has another, as if it were unsigned."""
    found = {}
    for work in np.flatnonzero(np.bincount(authors)[authors] > 1).tolist():
        rest = np.arange(len(authors)) != work
        leans = [_lean(t.works[[work]], t.works[rest], t.variance, authors[rest])[0] for t in tables]
        found[work] = np.mean(leans, axis=0)
    return found


def _lean(rows: Floats | sparse.csr_array, works: Floats, variance: Floats, authors: Ints) -> Floats:
    centre = works.mean(axis=0)  # of works, not authors, or a candidate with fewer would be handicapped
    spread = np.sqrt(works.var(axis=0) + variance / SAMPLED_WINDOWS + LEAST_VARIANCE)
    standard = (works - centre) / spread
    profiles = _averager(authors) @ _unit(standard)
    weights = _unit(profiles - profiles.mean(axis=0)) / spread
    weights /= np.linalg.norm(standard, axis=1).mean() + 1e-9
    return rows @ weights.T - centre @ weights.T


def _commonest(uses: Ints, most: int) -> Ints:
    """Ties all go or all stay, since breaking them by position would favour the first texts."""
    least = max(FEWEST_USES, np.sort(uses)[-most - 1] + 1 if len(uses) > most else 0)
    return np.flatnonzero(uses >= least)


def _averager(groups: Ints) -> sparse.csr_array:
    shares = (1 / np.bincount(groups)[groups]).astype(np.float32)
    return sparse.csr_array((shares, (groups, np.arange(len(groups)))))


def _unit(rows: Floats) -> Floats:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)
