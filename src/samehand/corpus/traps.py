"""Warnings about what can pass for style."""

from samehand.arrays import Ints
from samehand.corpus.model import Corpus


def collection_warnings(corpus: Corpus) -> list[str]:
    """What is worth knowing before any grouping."""
    return []


def grouping_warnings(corpus: Corpus, labels: Ints) -> list[str]:
    """What is worth knowing about these groups."""
    return []
