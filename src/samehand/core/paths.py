"""A path as its user meant it."""

import os
from os import PathLike
from pathlib import Path

from samehand.core.errors import SamehandError


def user_path(path: str | PathLike[str]) -> Path:
    """With `~` expanded, which only some shells do. An empty string is a slip, not the current folder."""
    if not (typed := os.fspath(path)):
        raise SamehandError("A path is empty. Give a file or a folder, or '.' for the current folder.")
    return Path(typed if os.path.lexists(typed) else os.path.expanduser(typed))  # noqa: PTH111
