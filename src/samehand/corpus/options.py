"""The user's choices about reading."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    metadata: Path | None = None
    normalise_typography: bool = False
    split: int | None = None
    strict: bool = False
