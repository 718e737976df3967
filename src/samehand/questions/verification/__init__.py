"""One questioned text against one person's known texts, weighed by mock cases from a reference population."""

import math
import random
from dataclasses import dataclass
from itertools import islice

import numpy as np

from samehand.core.arrays import Floats
from samehand.core.errors import SamehandError
from samehand.diagnostics.texts import SHORT_BYTES
from samehand.features.shared import without_shared
from samehand.pipeline.methods import parse_method
from samehand.questions.verification import likelihood, mismatch, population
from samehand.questions.verification.case import Case
from samehand.questions.verification.likelihood import Performance, Trials
from samehand.questions.verification.population import ENOUGH_AUTHORS, Side
from samehand.questions.verification.similarity import (
    MODEL_TERM,
    Scores,
    model_similarities,
    score_cases,
    similarities,
)
from samehand.runtime.run import Run, derive_seed, single_threaded_blas

WEAK = 9.0  # the most that a reference of another kind can support: still "weak" in words
USELESS = 0.9  # a Cllr from which the ratio says little


@dataclass(frozen=True)
class Finding:
    case: Case
    settings: dict[str, object]
    likelihood_ratio: float  # how much likelier the similarity is with one author than with two
    interval: tuple[float, float]
    performance: Performance
    held_out: tuple[Floats, Floats]  # the log ratios of the same-author trials, and of the others
    questioned: Side
    known: Side
    scores: Scores
    removed: int  # characters of the questioned text that a known one has too
    mismatches: tuple[str, ...]  # to be read before the ratio
    cautions: tuple[str, ...]

    @property
    def reference_authors(self) -> int:
        return int(self.known.authors.max()) + 1

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.mismatches, *self.cautions)


def weigh_case(case: Case, run: Run, topic: bool = True) -> Finding:
    [questioned], known = case.questioned.texts, sorted(set(case.known.texts) - {""})
    people, notes = population.find_people(case.reference.texts, case.authors, {questioned, *known})
    if questioned in known:
        known.remove(questioned)
        notes.append("The questioned text is also among the known ones, and was left out of them.")
    if not questioned or not known:
        side = "No known text is left that is not empty, or the questioned one itself" if questioned else ""
        raise SamehandError(
            f"{side or 'The questioned text is empty'}. 'samehand inspect' shows what is read."
        )
    questioned, known, removed = _own_words(questioned, known)
    seed = derive_seed(run.seed, "reference")
    people = _unquoted(population.sample_people(people, questioned, known, random.Random(seed)))
    sources = sum(map(len, people))
    sides = (
        population.cut_side([questioned], people, sources),
        population.cut_side(known, people, sources + 1),
    )

    with single_threaded_blas():
        scores = _score(*sides, run, topic)
        held_out = likelihood.cross_validate(scores.combined()[1])
        ratios, mismatches = _ratios(scores, sides, seed)
    mismatches += mismatch.shorter_reference("the questioned text has", [questioned], sides[0])
    mismatches += mismatch.shorter_reference("the known texts have", known, sides[1])
    measured = likelihood.performance(*held_out)
    notes += _cautions(questioned, known, removed, len(people), ratios[1], measured)
    return Finding(
        case,
        {"topic": topic, "model": run.model and str(run.model), "seed": run.seed},
        ratios[1],
        (ratios[0], ratios[2]),
        measured,
        held_out,
        *sides,
        scores,
        removed,
        tuple(mismatches),
        (*case.questioned.warnings, *case.known.warnings, *case.reference.warnings, *notes),
    )


def _own_words(questioned: str, known: list[str]) -> tuple[str, list[str], int]:
    """Both sides without the passages that they share, and how many characters the questioned one lost."""
    own = without_shared([questioned, "\n".join(known)])[0]
    removed = max(0, len(" ".join(questioned.split())) - len(" ".join(own.split())))
    if removed:
        known = [rest for text in known if (rest := without_shared([questioned, text])[1])]
    if not own or not known:
        raise SamehandError(
            "The questioned text and the known writing are copies: nothing is left of one without the "
            "passages that they share. Copying is not style. Give known texts that are separate writing."
        )
    return own, known, removed


def _unquoted(people: list[list[str]]) -> list[list[str]]:
    """Mock cases lose their shared passages as the real one does, or a sign-off would flatter the method."""
    texts = iter(without_shared([text for own in people for text in own]))
    kept = [rest for own in people if len(rest := list(filter(None, islice(texts, len(own))))) > 1]
    population.check_enough(kept)
    return kept


def _score(questioned: Side, known: Side, run: Run, topic: bool) -> Scores:
    tables = similarities(questioned, known)
    if run.model is not None:
        scorer = parse_method("fusion" if topic else "fusion:topic=off").scorer
        tables[MODEL_TERM] = model_similarities(questioned, known, scorer, run)
    return score_cases(tables, questioned, known, topic)


def _ratios(scores: Scores, sides: tuple[Side, Side], seed: int) -> tuple[list[float], list[str]]:
    """The ratio between the ends of its interval, held down for each way in which the reference is unfit."""

    def weigh(score: float, trials: Trials) -> Floats:
        low, high = likelihood.interval(trials, score, np.random.default_rng(seed))
        [middle] = likelihood.log_ratios(trials, np.array([score]))
        return np.exp([min(low, middle), middle, max(high, middle)])

    if foreign := mismatch.foreign_sides(*sides):
        return [1.0] * 3, [
            f"The reference does not match in language: it has few of the words of {' or '.join(foreign)}. "
            "The case cannot be weighed, so the ratio is set to 1. Use a reference in the case's language."
        ]
    ratios, warnings = weigh(*scores.combined()), []
    if mismatch.shares_subject(scores):
        ratios = np.minimum(ratios, weigh(*scores.combined(mismatch.style_beyond_subject(scores))))
        warnings.append(
            "The questioned and known texts seem to share a subject that the reference's do not. Strangers "
            "on one subject look alike, so only the style beyond it counts in their favour. Use a reference "
            "on the same subject."
        )
    if mismatch.is_another_kind(*sides):
        ratios = np.minimum(ratios, WEAK)
        warnings.append(
            "The reference does not match in kind: the questioned and known texts are both unlike it. They "
            "may look alike for that alone, so the support is held to weak at most. Use a reference of the "
            "same genre, period and medium."
        )
    return ratios.round(12).tolist(), warnings


def _cautions(
    questioned: str, known: list[str], removed: int, people: int, ratio: float, measured: Performance
) -> list[str]:
    warnings = []
    if people < ENOUGH_AUTHORS:
        warnings.append(
            f"The reference is too small to rely on: {people} authors, where {ENOUGH_AUTHORS} or more "
            "are needed. The ratio and the error rates are both rough."
        )
    if removed:
        warnings.append(
            f"The questioned text shares passages with a known one, {removed:,} characters in all. "
            "Copying is not style, so they were removed from both."
        )
    for name, text in (("questioned text", questioned), ("known writing", "".join(known))):
        if len(text.encode()) < SHORT_BYTES:
            warnings.append(f"The evidence is thin: the {name} is only a sentence or so.")
    if measured.cllr > USELESS:
        warnings.append("On the reference, the method hardly tells authors apart. The ratio says little.")
    if any(math.isclose(ratio, limit) for limit in likelihood.limits(people)):
        warnings.append(
            f"The ratio is at the limit of what {people} reference authors can support. "
            "With more it might be stronger."
        )
    return warnings
