"""Each partitioner turns Evidence into groups."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from samehand.core.arrays import Array, Floats, Ints
from samehand.core.constraints import Constraints
from samehand.core.evidence import Evidence


@dataclass(frozen=True)
class Request:
    constraints: Constraints
    authors: int | None = None  # from 1 to the number of blocks in the constraints
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Grouping:
    labels: Ints
    # The evidence's scores, revised in the light of all texts and answers. NaN: the pair is not listed.
    scores: Floats | None = None
    alone: Floats | None = None  # for each text, the probability that it shares its author with none
    author_range: tuple[int, int] | None = None  # holds the number of authors nine times in ten
    arrays: Mapping[str, Array] = field(default_factory=dict)
    details: Mapping[str, Any] = field(default_factory=dict)  # JSON values
    warnings: tuple[str, ...] = ()


class Partitioner:
    """Subclasses are frozen dataclasses, and their fields are the user's settings.

    The evidence covers at least two texts. The pipeline checks the request against the flags below.
    """

    needs: ClassVar[Literal["scores", "probabilities", "vectors"]] = "scores"
    takes_constraints: ClassVar[bool] = False
    takes_authors: ClassVar[bool] = True
    takes_grown_groups: ClassVar[bool] = False  # from a scorer that did not score all pairs

    def partition(self, evidence: Evidence, request: Request) -> Grouping:
        raise NotImplementedError
