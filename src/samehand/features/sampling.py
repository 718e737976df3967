"""Reading part of each text, where a collection is too long to read whole."""

from collections.abc import Sequence

MOST_CHARACTERS = 20_000_000  # in a collection; longer texts are sampled, to bound the memory
LEAST_READ = 8000  # characters of each text, however many texts there are
SLICES = 20  # enough to reach every part of a book, and few enough that each holds whole sentences


def reading_limit(texts: Sequence[str]) -> int:
    """The most characters to read of one text. What the short texts leave over goes to the long ones."""
    left = MOST_CHARACTERS
    for taken, length in enumerate(sorted(map(len, texts))):
        if length * (len(texts) - taken) > left:
            return max(left // (len(texts) - taken), LEAST_READ)
        left -= length
    return MOST_CHARACTERS


def sample_text(text: str, limit: int) -> str:
    """At most about `limit` characters, from all through the text."""
    if len(text) <= limit:
        return text
    return " ".join(
        text[start : start + limit // SLICES] for start in range(0, len(text), -(-len(text) // SLICES))
    )
