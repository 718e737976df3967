"""What became of the groups when texts were added."""

from typing import Any, NamedTuple

import numpy as np

from samehand.core.analysis import Analysis
from samehand.core.corpus import DocumentId
from samehand.corpus import format_csv

TABLE = "changes.csv"


class Change(NamedTuple):
    """Groups are named as in clusters.csv."""

    document: DocumentId
    before: str | int | None  # None for a new text
    after: str | int
    mates: int  # the other texts in its group now


def changes(analysis: Analysis) -> list[Change]:
    """The texts that the latest `add` brought, and then the older ones that are now in another group."""
    if not (earlier := analysis.knowledge.earlier_groups):
        return []
    ids, sizes = analysis.corpus.ids, np.bincount(analysis.labels).tolist()
    names = {earlier.get(str(ids[at])): name for at, name in analysis.knowledge.known.items()}
    found = [
        Change(
            document,
            None if before is None else names.get(before, before),
            analysis.titles[label],
            sizes[label] - 1,
        )
        for document, label in zip(ids, analysis.labels.tolist(), strict=True)
        if (before := earlier.get(str(document))) != analysis.numbers[label]
    ]
    return sorted(found, key=lambda change: change.before is not None)


def summary(analysis: Analysis) -> dict[str, Any]:
    """JSON values for result.json."""
    if not analysis.knowledge.earlier_groups:
        return {}
    return {"numbers": analysis.numbers, "changes": [change._asdict() for change in changes(analysis)]}


def files(analysis: Analysis) -> dict[str, bytes]:
    return {TABLE: format_csv(Change._fields, changes(analysis))} if analysis.knowledge.earlier_groups else {}
