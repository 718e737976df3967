"""The one error that users see, and wording shared by errors and warnings."""

from collections.abc import Iterable

MOST_NAMED = 8  # about a line of file names


class SamehandError(ValueError):
    """Bad input or usage. The message names the file or value, the cause and the next step."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or nothing when none is near."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(word.casefold(), by_folded, n=1)
    return f" Did you mean '{by_folded[near[0]]}'?" if near else ""


def name_some(names: Iterable[object], most: int = MOST_NAMED) -> str:
    listed = [str(name) for name in names]
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
