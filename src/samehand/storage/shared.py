"""Reading the copies and passages that result.json lists."""

from collections.abc import Mapping
from typing import Any

from samehand.core.corpus import Corpus
from samehand.core.shared import Passage, Place, SharedText


def read_shared(record: Mapping[str, Any], corpus: Corpus) -> SharedText:
    def place(entry: Mapping[str, Any]) -> Place:
        return Place(corpus.position(entry["document"]), entry["start"], entry["stop"], entry["cut"])

    return SharedText(
        tuple(tuple(map(corpus.position, copies)) for copies in record["copies"]),
        tuple(
            Passage(one["kind"], tuple(map(place, one["places"])), one["in_reference"])
            for one in record["passages"]
        ),
        record["shared_excluded"],
    )
