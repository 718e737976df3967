"""Warnings about the known authors."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from samehand.core.analysis import Analysis
from samehand.core.errors import counted, name_some


def signature_warnings(analysis: Analysis, misfits: Mapping[int, str | None]) -> Iterator[str]:
    """`misfits` are signed texts, each with the other author that it is nearer, if any."""
    known = analysis.knowledge.known
    if misfits:
        listed = (
            f"{analysis.corpus.ids[position]} (signed {known[position]}{f', nearer to {by}' if by else ''})"
            for position, by in misfits.items()
        )
        yield (
            f"Unlike their author's other texts: {counted(len(misfits), 'signed text')}, "
            f"{name_some(listed)}. Each is kept with its author; check the signature."
        )
    spellings = defaultdict(set)
    for name in known.values():
        spellings[" ".join(name.casefold().split())].add(name)
    if alike := sorted(" and ".join(sorted(names)) for names in spellings.values() if len(names) > 1):
        yield f"Taken as different authors: {name_some(alike)}. If they are one, spell them alike."
