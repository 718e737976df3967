"""A metadata column as a few categories, for the colours of the map."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from samehand.core.analysis import Analysis
from samehand.core.printable import visible

MOST_CATEGORIES = 24  # each has its own colour and shape
MOST_UNORDERED = 8  # different numbers or dates, before they may be put in bands
BANDS = 5
LONGEST = 40


class Colouring(NamedTuple):
    categories: list[str]
    codes: list[int]  # each text's category; -1 for an empty cell or a rare value
    ordered: bool


def columns_of(analysis: Analysis) -> dict[str, Sequence[str]]:
    corpus = analysis.corpus
    stored = {"file format": corpus.formats, "encoding": corpus.encodings}
    return {name: cells for name, cells in stored.items() if len(set(cells)) > 1} | dict(corpus.metadata)


def categorise(cells: Sequence[str]) -> Colouring:
    counts = Counter(filter(None, cells))
    # Numbers that come again and again are more often names, such as a user's, than amounts.
    many = len(counts) > MOST_CATEGORIES or len(counts) > max(MOST_UNORDERED, counts.total() / 2)
    if many and (values := _in_order(list(counts))):
        bands: list[list[str]] = [[] for _ in range(BANDS)]
        before = 0
        for value in values:
            bands[BANDS * before // counts.total()].append(value)
            before += counts[value]
        bands = list(filter(None, bands))
    else:
        values = []
        common = sorted(counts, key=lambda value: (-counts[value], value))[:MOST_CATEGORIES]
        bands = [[value] for value in sorted(common)]
    codes = {value: code for code, band in enumerate(bands) for value in band}
    ends = [list(dict.fromkeys((band[0], band[-1]))) for band in bands]
    cut = Counter(end[:LONGEST] for both in ends for end in both)
    names = [" to ".join(visible(e[:LONGEST] if cut[e[:LONGEST]] == 1 else e) for e in both) for both in ends]
    return Colouring(names, [codes.get(cell, -1) for cell in cells], bool(values))


def _in_order(values: list[str]) -> list[str]:
    """Sorted, if all are numbers or all are dates."""
    if all(re.match(r"\d{4}-\d\d", value) for value in values):
        return sorted(values)
    try:
        return sorted(values, key=float) if all(math.isfinite(float(value)) for value in values) else []
    except ValueError:
        return []
