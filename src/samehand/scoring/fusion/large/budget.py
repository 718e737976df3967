"""What a run will cost, and how to keep it within --memory. The figures follow docs/scale.md."""

import logging
import math
import sys
from collections.abc import Callable, Sequence

import numpy as np

from samehand.core.errors import SamehandError
from samehand.features import sampling
from samehand.runtime.run import Run

MOST_CHARACTERS = 8000  # read of one text; more would saturate the common features
FEWEST_CHARACTERS = 200
FEWEST_TEXTS = 1000  # with fewer, all pairs take little room, and the large model is out of its depth

MEBIBYTE = 1 << 20
BASE_BYTES = 300 * MEBIBYTE
TEXT_BYTES, CHARACTER_BYTES = 6000, 8
DENSE_PAIR_BYTES, DENSE_CHARACTER_BYTES = 450, 60
TEXT_SECONDS, CHARACTER_SECONDS = 7e-4, 4.5e-7  # of one core


def all_pairs_fit(texts: Sequence[str], run: Run) -> bool:
    if run.memory is None:
        return True
    characters = min(sum(map(len, texts)), sampling.MOST_CHARACTERS)
    needed = held_bytes(texts) + DENSE_PAIR_BYTES * len(texts) ** 2 // 2 + DENSE_CHARACTER_BYTES * characters
    if needed > run.memory and len(texts) < FEWEST_TEXTS:
        raise _too_little(len(texts), needed, run.memory)
    return needed <= run.memory


def plan(texts: Sequence[str], run: Run) -> int:
    """How many characters of each text can be read."""
    limit, cost = MOST_CHARACTERS, _cost_by_limit(texts)
    while run.memory is not None and (needed := cost(limit)[0]) > run.memory:
        if limit == FEWEST_CHARACTERS:
            raise _too_little(len(texts), needed, run.memory)
        limit = max(limit * 9 // 10, FEWEST_CHARACTERS)
    return limit


def announce(texts: Sequence[str], limit: int, run: Run) -> None:
    needed, seconds = _cost_by_limit(texts)(limit)
    seconds *= 0.35 + 0.65 / run.jobs  # about a third of the work is not spread over the cores
    logging.getLogger("samehand").info(
        f"{len(texts):,} texts: comparing likely candidates, not all pairs. "
        f"Expect about {_duration(seconds)} and {_size(needed)} of memory."
    )


def _cost_by_limit(texts: Sequence[str]) -> Callable[[int], tuple[int, float]]:
    """The bytes, and the seconds of one core, that reading so many characters of each text takes."""
    lengths, fixed = np.fromiter(map(len, texts), int), held_bytes(texts) + TEXT_BYTES * len(texts)

    def cost(limit: int) -> tuple[int, float]:
        read = int(lengths.clip(max=limit).sum())
        return fixed + CHARACTER_BYTES * read, TEXT_SECONDS * len(texts) + CHARACTER_SECONDS * read

    return cost


def held_bytes(texts: Sequence[str]) -> int:
    return BASE_BYTES + sum(map(sys.getsizeof, texts))


def _too_little(texts: int, needed: int, memory: int) -> SamehandError:
    return SamehandError(
        f"These {texts:,} texts need at least {_size(needed)} of memory, and --memory allows "
        f"{memory // MEBIBYTE:,}M. Allow more, or give fewer texts."
    )


def _size(count: int) -> str:
    megabytes = math.ceil(count / MEBIBYTE / 10) * 10
    return f"{megabytes}M" if megabytes < 1000 else f"{math.ceil(megabytes / 102.4) / 10}G"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{math.ceil(seconds / 5) * 5} seconds"
    return f"{round(seconds / 60)} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"
