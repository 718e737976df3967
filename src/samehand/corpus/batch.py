"""The texts of one file."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass
class Batch:
    texts: list[str]
    keys: list[str] | None = None  # the ids within the file, unless the file is itself one text
    metadata: Mapping[str, list[str]] = field(default_factory=dict)
    format: str = ""
    encoding: str = ""
    warnings: list[str] = field(default_factory=list)  # each follows the file's name
