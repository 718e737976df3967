"""What the user already knows about the authors."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

from samehand.corpus import Corpus, DocumentId
from samehand.errors import SamehandError
from samehand.partition.constraints import Constraints, Pair

IdPairs = Iterable[tuple[DocumentId, DocumentId]]


@dataclass(frozen=True)
class Knowledge:
    """Texts are named by their position in the corpus."""

    authors: int | None = None
    must_link: tuple[Pair, ...] = ()
    cannot_link: tuple[Pair, ...] = ()
    known: Mapping[int, str] = field(default_factory=dict)

    def add(
        self,
        corpus: Corpus,
        must_link: IdPairs | None = None,
        cannot_link: IdPairs | None = None,
        known: Mapping[DocumentId, str] | None = None,
    ) -> Knowledge:
        names = {} if known is None else {corpus.position(doc): str(name) for doc, name in known.items()}
        return Knowledge(
            self.authors,
            self.must_link + _positions(corpus, must_link),
            self.cannot_link + _positions(corpus, cannot_link),
            {**self.known, **names},
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Knowledge:
        return cls(
            record["authors"],
            tuple(map(tuple, record["must_link"])),
            tuple(map(tuple, record["cannot_link"])),
            {int(position): name for position, name in record["known"].items()},
        )

    def constraints(self, corpus: Corpus) -> Constraints:
        first_by: dict[str, int] = {}
        signed = [(first_by.setdefault(name, position), position) for position, name in self.known.items()]
        apart = combinations(first_by.values(), 2)
        return Constraints.close(corpus.ids, [*self.must_link, *signed], [*self.cannot_link, *apart])


def _positions(corpus: Corpus, pairs: IdPairs | None) -> tuple[Pair, ...]:
    found = []
    for pair in () if pairs is None else pairs:
        if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
            raise SamehandError(
                f"Links are a list of pairs of ids, such as [(a, b)]; {pair!r} is not a pair."
            )
        found.append((corpus.position(pair[0]), corpus.position(pair[1])))
    return tuple(found)
