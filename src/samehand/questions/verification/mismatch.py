"""Whether the reference suits the case. Two texts that differ from it alike will resemble each other."""

from statistics import median

import numpy as np
from scipy import sparse

from samehand.core.arrays import Floats
from samehand.features import streams
from samehand.features.grams import count_grams, rarity_weights, unit_rows
from samehand.features.tokens import tokenise
from samehand.questions.verification.population import LONGEST, THE_CASE, Side
from samehand.questions.verification.similarity import Scores, as_table

# Each was set so that 5 to 10% of true same-author cases pass it, or for languages next to none.
FOREIGN = 0.75  # a text's words are this much less widely used in the reference than the reference's own
FAR = 2.5  # ... and by so many standard deviations, since short texts vary
UNUSUAL = 0.7  # standard deviations less like the reference than its own texts are, on both sides
SAME_SUBJECT = 1.3  # standard deviations by which subject outruns style, beyond same-author trials


def foreign_sides(questioned: Side, known: Side) -> list[str]:
    """Which of the case's sides seem to be in another language than the reference."""
    sides = {"the questioned text": questioned, "the known writing": known}
    return [name for name, side in sides.items() if _is_foreign(side)]


def is_another_kind(questioned: Side, known: Side) -> bool:
    return max(_typicality(questioned), _typicality(known)) < -UNUSUAL


def shares_subject(scores: Scores) -> bool:
    """Whether the case's likeness lies in subject matter, far more than one author's texts' usually does."""
    topic = np.array([term.kind == "topic" for term in scores.terms])
    contrast = np.where(topic, 1 / topic.sum(), -1 / (~topic).sum())
    usual = scores.trials[scores.questioned == scores.known] @ contrast
    return bool(scores.case @ contrast > max(usual.mean(), 0) + SAME_SUBJECT * usual.std())


def style_beyond_subject(scores: Scores) -> Floats:
    """Weights for the views that leave style alone, less what the subject would give two strangers."""
    topic = np.array([term.kind == "topic" for term in scores.terms])
    style, subject = ~topic / (~topic).sum(), topic / topic.sum()
    strangers = scores.trials[scores.questioned != scores.known]
    [carried] = np.linalg.lstsq((strangers @ subject)[:, None], strangers @ style)[0]
    return style - carried * subject


def shorter_reference(name: str, texts: list[str], side: Side) -> list[str]:
    """A warning, if the reference's texts are under half as long as these."""
    usual = median(
        len(text) for text, author in zip(side.texts, side.authors, strict=True) if author != THE_CASE
    )
    length = median(map(len, texts))
    if 2 * usual >= min(length, LONGEST):
        return []
    return [
        f"The reference does not match in length: {name} about {length:,.0f} characters, and the reference's "
        f"texts about {usual:,.0f}. The case was weighed in portions of that size, which understates the "
        "evidence. Add longer texts to the reference."
    ]


def _is_foreign(side: Side) -> bool:
    """By the share of the other reference authors who use each of a text's words. It needs no word list."""
    counts = count_grams(*streams.words_and_marks(tokenise(side.texts))[:2], 1)
    uses = counts.uses
    people = np.arange(side.authors.max() + 1)
    users = (sparse.csr_array(people[:, None] == side.authors, dtype=float) @ as_table(counts, uses) > 0).sum(
        axis=0
    )
    rows, is_reference = np.repeat(np.arange(len(side.texts)), np.diff(counts.rows)), side.authors != THE_CASE
    shares = (users[counts.features] - is_reference[rows]) / (len(people) - is_reference[rows])
    spread = np.bincount(rows, uses * shares) / np.bincount(rows, uses)
    usual = np.median(spread[is_reference])
    far = usual - FAR * _deviation(spread[is_reference])
    return bool(np.median(spread[~is_reference]) < min(FOREIGN * usual, far))


def _typicality(side: Side) -> float:
    """How like the reference the case's portions are, in standard deviations of the reference's own.

    By word pairs: a genre has its phrases, while marks and letters differ as much between its writers.
    """
    tokens, is_reference = tokenise(side.texts), side.authors != THE_CASE
    counts = count_grams(*streams.words_and_marks(tokens)[:2], 2)
    vectors = as_table(counts, unit_rows(counts, rarity_weights(counts, 0)))
    cohort = (side.authors[:, None] != side.authors) & is_reference
    likeness = np.average((vectors @ vectors.T).toarray(), axis=1, weights=cohort)
    lengths = np.column_stack([np.ones(len(side.texts)), np.log(np.diff(tokens.bounds))])
    likeness -= lengths @ np.linalg.lstsq(lengths[is_reference], likeness[is_reference], 1e-3)[0]
    scale = (_deviation(likeness[is_reference]) + likeness[is_reference].std()) / 2
    return float(likeness[~is_reference].mean() / (scale + 1e-9))


def _deviation(values: Floats) -> float:
    """The standard deviation, from the median absolute one. Importing SciPy's would double a case's time."""
    return 1.4826 * float(np.median(np.abs(values - np.median(values))))
