"""Showing the user's text as text, in a terminal, a page or a figure."""

import re

# Control codes, the marks that reorder a line, and what XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(value: object) -> str:
    """One line that shows escape codes instead of obeying them."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(value))
