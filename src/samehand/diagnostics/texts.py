"""Warnings about texts that say little, or that repeat each other."""

import numpy as np

from samehand.core.arrays import Ints
from samehand.core.corpus import Corpus
from samehand.core.errors import counted, name_some
from samehand.features.copies import find_copies

FEW_TEXTS = 8
SHORT_BYTES = 150  # bytes, since a Chinese character says about as much as three Latin letters


def caution(corpus: Corpus, scored: Ints, method: str) -> list[str]:
    def named(positions: list[int]) -> str:
        return f"{counted(len(positions), 'text')} ({name_some(corpus.ids[p] for p in positions)})"

    warnings = []
    left_out = np.setdiff1d(np.arange(len(corpus)), scored).tolist()
    if empty := [p for p in left_out if not corpus.texts[p]]:
        warnings.append(f"Empty, and left alone: {named(empty)}.")
    if refused := [p for p in left_out if corpus.texts[p]]:
        warnings.append(f"Too short for {method}, and left alone: {named(refused)}.")
    if len(scored) < FEW_TEXTS:
        warnings.append(
            f"The evidence is thin: only {counted(len(scored), 'text')} to compare. "
            "More texts of the same kind, by anyone, show which habits are unusual."
        )
    if short := [
        p for p in sorted(scored.tolist()) if len(corpus.texts[p][:SHORT_BYTES].encode()) < SHORT_BYTES
    ]:
        warnings.append(f"The evidence is thin for {named(short)}: a sentence or so shows little style.")

    identical, overlapping = find_copies([corpus.texts[p] for p in scored])
    for sets, sign, what in (
        (identical, " = ", "are identical"),
        (overlapping, " ~ ", "are near duplicates"),
    ):
        if sets:
            listed = (sign.join(str(corpus.ids[p]) for p in sorted(scored[list(rows)])[:6]) for rows in sets)
            warnings.append(
                f"Some texts {what}: {name_some(listed)}. Copying is not style, so a link between them "
                "says nothing about who wrote them."
            )
    return warnings
