"""Findings in plain words, the same in the terminal and in the report."""

from samehand.analysis import Analysis
from samehand.errors import counted

SCALE = (
    (0.95, "very likely"),
    (0.75, "likely"),
    (0.5, "more likely than not"),
    (0.25, "doubtful"),
    (0, "unlikely"),
)


def percent(probability: float) -> str:
    """Only the user's own answers are certain, so nothing else rounds to 0% or 100%."""
    if 0 < probability < 0.01 or 0.99 < probability < 1:
        return "under 1%" if probability < 0.5 else "over 99%"
    return f"{probability:.0%}"


def in_words(probability: float) -> str:
    words = next(words for least, words in SCALE if probability >= least)
    return f"{words} ({percent(probability)})"


def headline(analysis: Analysis) -> str:
    groups = sum(len(group) > 1 for group in analysis.groups)
    alone = len(analysis.groups) - groups
    found = f"{counted(len(analysis.corpus), 'text')}: {counted(groups, 'group')}, and {alone:,} alone."
    if analysis.knowledge.authors is not None:
        return f"{found} The number of authors was given as {analysis.knowledge.authors}."
    if analysis.grouping.author_range is None:
        return found
    low, high = analysis.grouping.author_range
    authors = counted(low, "author") if low == high else f"{low:,} to {high:,} authors"
    return f"{found} Probably {authors} (90% range)."
