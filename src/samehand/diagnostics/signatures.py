"""Warnings about the known authors."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from samehand.core.analysis import Analysis
from samehand.core.corpus import STUDENT
from samehand.core.errors import counted
from samehand.core.notices import name_all
from samehand.corpus.tables.columns import fold
from samehand.partition.signatures import by_author

FALSE_ALARMS = 0.03  # a signed text is doubted if no more than this share of honest ones fit so badly
PLAINLY_NEARER = 1.0  # in log-odds, to another author than to its own
UNLIKE = "Unlike their author's other texts"


def works_signed(analysis: Analysis) -> Counter[str]:
    """How many separate pieces of work that could be scored each known author has."""
    works, rows = analysis.corpus.works, analysis.rows
    known = ((position, name) for position, name in analysis.knowledge.known.items() if rows[position] >= 0)
    return Counter(name for name, _ in {(name, (works and works[at]) or rows[at]) for at, name in known})


def doubted(analysis: Analysis) -> list[int]:
    """The signed texts that are unlike their author's others."""
    if (genuine := analysis.grouping.genuine) is None:
        return []
    return sorted(set(analysis.scored[genuine[1] < FALSE_ALARMS].tolist()) & analysis.knowledge.known.keys())


def find_misfits(analysis: Analysis) -> dict[int, str | None]:
    """Each with another author that it is nearer, if any. Of only two texts that differ, neither is one."""
    if stored := analysis.findings.get("class_check"):
        flagged = (one for one in stored["signatures"] if one["flagged"])
        return dict(sorted((analysis.corpus.position(one["document"]), one["resembles"]) for one in flagged))
    known, works = analysis.knowledge.known, works_signed(analysis)
    if not (misfits := [position for position in doubted(analysis) if works[known[position]] > 2]):
        return {}
    names = sorted(works)
    numbers = {name: number for number, name in enumerate(names)}
    author_of = np.array([numbers.get(known.get(position, ""), -1) for position in analysis.scored.tolist()])
    means = by_author(analysis.evidence, analysis.evidence.likeness(), author_of)

    def rival(row: int) -> str | None:
        own = slice(*np.searchsorted(means.rows, [row, row + 1]))
        fits = dict(zip(means.authors[own].tolist(), means.values[own].tolist(), strict=True))
        least = max(fits.pop(author_of[row], 0), 0) + PLAINLY_NEARER
        return next(
            (names[best] for best in sorted(fits, key=fits.__getitem__)[-1:] if fits[best] > least), None
        )

    return {position: rival(analysis.rows[position]) for position in misfits}


def signature_warnings(analysis: Analysis, misfits: Mapping[int, str | None]) -> Iterator[str]:
    """`misfits` are signed texts, each with the other author that it is nearer, if any."""
    known = analysis.knowledge.known
    if misfits:
        listed = (
            f"{analysis.corpus.ids[position]} (signed {known[position]}{f', nearer to {by}' if by else ''})"
            for position, by in misfits.items()
        )
        yield (
            f"{UNLIKE}: {counted(len(misfits), 'signed text')}, "
            f"{name_all(listed)}. Each is kept with its author; check the signature."
        )
    spellings = defaultdict(set)
    for name in set(known.values()):
        spellings["".join(sorted(map(fold, name.split())))].add(name)  # "Lee, Ann" is like "ann lee"
    if alike := sorted(" and ".join(sorted(names)) for names in spellings.values() if len(names) > 1):
        yield f"Taken as different authors: {name_all(alike)}. If they are one, spell them alike."
    if known and (reason := _why_unchecked(analysis)):
        yield f"Nothing could be checked against its author's other work, since {reason}"


def _why_unchecked(analysis: Analysis) -> str:
    known, metadata = analysis.knowledge.known, analysis.corpus.metadata
    paired = sum(count for count in works_signed(analysis).values() if count > 1)
    if not paired and STUDENT in metadata:
        return "no student has two pieces of work. Give the downloads of several assignments together."
    if not paired:
        return (
            f"no author has two texts: there are {counted(len(set(known.values())), 'name')}, such as "
            f"'{min(known.values())}'. To check a signature, give another text under the same name."
        )
    if analysis.evidence.kind != "probability" and len(known) == len(analysis.corpus):
        return f"{analysis.method} gives no probabilities. Use the default method."
    return ""
