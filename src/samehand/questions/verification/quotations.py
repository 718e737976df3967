"""Taking out the passages that texts share, since copying is not style."""

from collections.abc import Sequence

import numpy as np

from samehand.features.grams import number_grams
from samehand.features.tokens import DIGITS, HAN, tokenise

WORDS = 8  # strangers hardly ever share so long a run by chance
CHARACTERS = 16  # the same, in scripts without spaces


def without_shared(texts: Sequence[str]) -> list[str]:
    tokens = tokenise(texts)
    words = np.flatnonzero(tokens.kinds >= DIGITS)
    run = CHARACTERS if 2 * np.count_nonzero(tokens.kinds >= HAN) > len(words) else WORDS
    bounds = np.searchsorted(words, tokens.text_starts)
    numbers, count = number_grams(tokens.hashes[words], bounds, run)
    starts = np.flatnonzero(numbers >= 0)
    owner = np.searchsorted(bounds, starts, "right")
    some_owner = np.zeros(count, int)
    some_owner[numbers[starts]] = owner
    shared = starts[np.isin(numbers[starts], numbers[starts][some_owner[numbers[starts]] != owner])]
    depth = np.zeros(len(tokens.characters) + 1, int)
    np.add.at(depth, tokens.starts[words[shared]], 1)
    last = words[shared + run - 1]
    np.add.at(depth, tokens.starts[last] + tokens.lengths[last], -1)
    kept = np.cumsum(depth[:-1]) == 0
    pieces = (
        tokens.characters[a:b][kept[a:b]] for a, b in zip(tokens.bounds, tokens.bounds[1:], strict=False)
    )
    return [" ".join(piece.tobytes().decode("utf-32-le").split()) for piece in pieces]
