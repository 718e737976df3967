"""Values for the page's scripts, as small JSON."""

import base64
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from samehand.core.arrays import Array, Floats, Ints

SAMPLED = 200  # texts, from which to estimate the bytes that a character takes
SAMPLED_CHARACTERS = 1000


def as_json(value: Any) -> str:
    """Without "<", nothing in the data can end its element. A dataclass becomes an object."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=vars).replace("<", "\\u003c")


def packed(values: Array | Sequence[float], kind: str) -> dict[str, str]:
    """A typed array. `kind` is NumPy's code for its numbers, such as "u4"."""
    data = np.ascontiguousarray(values, dtype=f"<{kind}").tobytes()
    return {"kind": kind, "bytes": base64.b64encode(data).decode()}


def packed_scores(scores: Floats) -> dict[str, str]:
    """Rounding makes nothing certain that was not."""
    narrow, limits = scores.astype(np.float32), np.finfo(np.float32)
    is_open = (scores > 0) & (scores < 1)
    return packed(np.where(is_open, narrow.clip(limits.tiny, 1 - limits.epsneg), narrow), "f4")


def rounded(array: Array, digits: int = 4) -> list[Any]:
    return array.astype(float).round(digits).tolist()


def most_each(sizes: Ints, room: float, most: int) -> int:
    """The largest size, up to `most`, to which all can be cut so that they fit the room together."""
    sizes = np.sort(sizes.clip(max=most))
    shares = (room - np.cumsum(sizes) + sizes) / np.arange(len(sizes), 0, -1)
    return int(shares[shares < sizes][0]) if sizes.sum() > room else most


def longest_excerpt(texts: Sequence[str], room: int, most: int) -> int:
    """In characters, for `room` bytes in all."""
    sample = "".join(text[:SAMPLED_CHARACTERS] for text in texts[:: 1 + len(texts) // SAMPLED])
    width = len(as_json(sample).encode(errors="backslashreplace")) / (len(sample) + 2)
    return most_each(np.array([*map(len, texts)], dtype=int), room / width, most)
