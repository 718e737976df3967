"""Which known author wrote each of the other texts."""

from typing import Any

from samehand.analysis import Analysis


def summary(analysis: Analysis) -> dict[str, Any]:
    """JSON values for result.json."""
    return {}


def files(analysis: Analysis) -> dict[str, bytes]:
    """Tables for the result's folder, by name."""
    return {}
