"""Reading part of each text, where a collection is too long to read whole."""

MOST_CHARACTERS = 20_000_000  # in a collection; longer texts are sampled, to bound the memory
SLICES = 20  # enough to reach every part of a book, and few enough that each holds whole sentences


def sample_text(text: str, limit: int) -> str:
    """At most about `limit` characters, from all through the text."""
    if len(text) <= limit:
        return text
    return " ".join(
        text[start : start + limit // SLICES] for start in range(0, len(text), -(-len(text) // SLICES))
    )
