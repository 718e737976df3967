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

    @property
    def flags(self) -> list[str]:
        """The same choices on a command line."""
        return as_flags(**vars(self))


def as_flags(**options: object) -> list[str]:
    flags = []
    for name, value in options.items():
        if value is not None and value is not False:
            shown = ",".join(value) if isinstance(value, list | tuple) else str(value)
            flags += [f"--{name.replace('_', '-')}", *[shown] * (value is not True)]
    return flags
