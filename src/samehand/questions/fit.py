"""Does one not fit? In a portfolio that should be one person's, or in a class where each text is signed."""

from typing import NamedTuple

import numpy as np

from samehand.core.analysis import Analysis
from samehand.core.corpus import DocumentId
from samehand.pipeline.grouping import signature_fits


class Fit(NamedTuple):
    document: DocumentId
    fit: float  # its mean score with the other texts: with the default method, a probability
    set_apart: bool  # it is not in the largest group


class Signature(NamedTuple):
    document: DocumentId
    author: str
    fit: float  # with the author's other texts, in standard deviations above two different people's texts
    flagged: bool
    resembles: str | None  # another author, where one is plainly nearer


class ClassCheck(NamedTuple):
    signatures: list[Signature]  # the flagged first, then the worst fit first
    by_chance: float  # how many flags a collection of this size would get if every signature were true
    unchecked: int  # signed texts that could not be scored, or whose author has no other

    @property
    def flagged(self) -> list[Signature]:
        return [signature for signature in self.signatures if signature.flagged]


def rank_portfolio(analysis: Analysis) -> list[Fit]:
    """The scored texts, the worst fit first."""
    if analysis.evidence.size < 2:
        return []
    ends, size = np.concatenate(analysis.evidence.pair_indices()), analysis.evidence.size
    totals = np.bincount(ends, np.tile(np.nan_to_num(analysis.scores), 2), size)
    fits = (totals / np.bincount(ends, minlength=size).clip(1))[analysis.rows].tolist()
    scored = sorted(np.flatnonzero(analysis.rows >= 0), key=lambda at: (fits[at], analysis.rows[at]))
    has_core = len(analysis.groups[0]) > 1
    return [
        Fit(analysis.corpus.ids[at], fits[at], bool(analysis.labels[at]) or not has_core) for at in scored
    ]


def check_class(analysis: Analysis) -> ClassCheck | None:
    """Every signed text against its author's others. None where too few authors have two."""
    names, fits = signature_fits(analysis)
    if fits is None:
        return None
    known, flagged = analysis.knowledge.known, set(analysis.misfits)
    signatures = [
        Signature(
            analysis.corpus.ids[position],
            known[position],
            float(fits.own[row]),
            position in flagged,
            names[fits.rival[row]] if fits.rival[row] >= 0 else None,
        )
        for row, position in enumerate(analysis.scored.tolist())
        if not np.isnan(fits.own[row])
    ]
    signatures.sort(key=lambda signature: (not signature.flagged, signature.fit))
    return ClassCheck(signatures, fits.by_chance, len(known) - len(signatures))
