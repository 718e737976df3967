"""The public face of an analysis."""

from __future__ import annotations

import math
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from samehand import pipeline, storage
from samehand.analysis import Analysis
from samehand.arrays import Ints
from samehand.corpus import DocumentId
from samehand.errors import SamehandError, counted
from samehand.evidence import ScoreKind
from samehand.knowledge import IdPairs


class Result:
    """Groups of texts, with the evidence for them. Made by `cluster` and `load`; never changes."""

    __slots__ = ("_analysis",)

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    @property
    def ids(self) -> list[DocumentId]:
        """The texts' ids, in input order."""
        return list(self._analysis.corpus.ids)

    @property
    def labels(self) -> Ints:
        """Each text's group, in input order: its place in `clusters`."""
        return self._analysis.labels.copy()

    @property
    def clusters(self) -> list[list[DocumentId]]:
        """The ids in each group, the largest group first."""
        ids = self._analysis.corpus.ids
        return [[ids[position] for position in group] for group in self._analysis.groups]

    @property
    def confidence(self) -> list[float | None]:
        """For each text, the mean probability that it shares an author with the others in its group.

        For a text alone, that it shares one with none. None for a text that could not be scored, and
        an empty list when the scores are not probabilities.
        """
        if self.score_kind != "probability":
            return []
        return [None if math.isnan(value) else value for value in self._analysis.confidence.tolist()]

    @property
    def score_kind(self) -> ScoreKind:
        """`"probability"`, or `"similarity"` for scores that only rank the pairs."""
        return self._analysis.evidence.kind

    @property
    def author_range(self) -> tuple[int, int] | None:
        """A 90% range for the number of authors, from methods that can give one."""
        return self._analysis.grouping.author_range

    @property
    def warnings(self) -> list[str]:
        return list(self._analysis.warnings)

    @property
    def details(self) -> dict[str, Any]:
        """What is particular to the method, such as `hdp`'s topics. Its page in the docs lists the keys."""
        evidence, grouping = self._analysis.evidence, self._analysis.grouping
        return {**evidence.details, **grouping.details}

    def links(self, top: int | None = None) -> list[tuple[DocumentId, DocumentId, float]]:
        """Pairs of ids with their scores, best first."""
        if top is not None and top < 0:
            raise SamehandError(f"top must be 0 or more, not {top}.")
        return list(self._analysis.links(top))

    def score(self, a: DocumentId, b: DocumentId) -> float:
        corpus = self._analysis.corpus
        return self._analysis.score(corpus.position(a), corpus.position(b))

    def refine(
        self,
        *,
        must_link: IdPairs | None = None,
        cannot_link: IdPairs | None = None,
        known: Mapping[DocumentId, str] | None = None,
    ) -> Result:
        """A new result with these answers added to the earlier ones. No text is read again."""
        analysis = self._analysis
        knowledge = analysis.knowledge.add(analysis.corpus, must_link, cannot_link, known)
        return Result(pipeline.regroup(analysis, knowledge))

    def save(self, folder: str | PathLike[str]) -> None:
        storage.save(self._analysis, Path(folder))

    def __repr__(self) -> str:
        texts, groups = counted(len(self.ids), "text"), counted(len(self._analysis.groups), "group")
        return f"<samehand.Result: {texts} in {groups}, by {self._analysis.method}>"


def load(folder: str | PathLike[str]) -> Result:
    """Open what `Result.save` or `samehand cluster -o` wrote."""
    return Result(storage.load(Path(folder)))
