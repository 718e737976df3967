"""The user's choices about reading."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

UNITS = ("division", "act", "scene", "speaker")  # what `split_at` may name in place of a pattern


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    metadata: Path | None = None
    normalise_typography: bool = False
    split: int | None = None
    strict: bool = False
    split_at: str | None = None
    keep_elements: str | Sequence[str] | None = None  # of XML, as in "stage,div[type=preface]"
    drop_elements: str | Sequence[str] | None = None
