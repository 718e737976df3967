"""One questioned text against one person's known texts, weighed by mock cases from a reference population."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from samehand.core.arrays import Floats
from samehand.core.errors import SamehandError, counted
from samehand.core.evidence import logit
from samehand.corpus import Corpus
from samehand.diagnostics.texts import SHORT_BYTES
from samehand.features.shared import without_shared
from samehand.questions.accounts import join
from samehand.questions.likelihood import Performance, Trials, cross_validate, limits, log_ratios
from samehand.runtime.run import Run, derive_seed, single_threaded_blas
from samehand.scoring import Scorer

FEWEST_AUTHORS = 6  # with fewer there is no ratio at all
ENOUGH_AUTHORS = 30
MOCK_CASES = 200  # at most this many authors; fewer are drawn on several times
MOST_ROUNDS = 8

Case = tuple[str, str]  # the questioned text, and the known ones pooled


@dataclass(frozen=True)
class Finding:
    likelihood_ratio: float  # how much likelier the similarity is with one author than with two
    performance: Performance
    reference_authors: int
    warnings: tuple[str, ...]


def weigh_case(
    questioned: str,
    known: Sequence[str],
    reference: Sequence[str],
    authors: Sequence[str] | None,
    scorer: Scorer,
    run: Run,
) -> Finding:
    """`authors` names the author of each reference text; an empty name, or None, is no name."""
    case = (questioned, join([text for text in known if text != questioned]))
    if not questioned or not case[1]:
        side = "No known text is left that is not empty, or the questioned one itself" if questioned else ""
        raise SamehandError(
            f"{side or 'The questioned text is empty'}. 'samehand inspect' shows what is read."
        )
    people, warnings = _population(reference, authors, {questioned, *known})
    rng = random.Random(derive_seed(run.seed, "reference"))
    people = rng.sample(people, min(len(people), MOCK_CASES))
    rounds = min(MOCK_CASES // len(people), MOST_ROUNDS)
    draws = [[case, *(_mock_case(texts, case, rng) for texts in people)] for _ in range(rounds)]
    with single_threaded_blas():
        tables = _score(draws, scorer, run)
        sides = np.tile(np.indices((len(people), len(people))).reshape(2, -1), rounds)
        trials = Trials(tables[:, 1:, 1:].ravel(), *sides)
        ratio = float(np.exp(log_ratios(trials, tables[:, 0, 0]).mean()))
        measured = cross_validate(trials)
    warnings += _cautions(case, known, [mock for draw in draws for mock in draw[1:]], len(people), measured)
    if np.isclose(ratio, limits(len(people))).any():
        warnings.append(
            f"The ratio is at the limit of what {len(people)} reference authors can support. "
            "With more it might be stronger."
        )
    return Finding(ratio, measured, len(people), tuple(warnings))


def _population(
    reference: Sequence[str], authors: Sequence[str] | None, in_case: set[str]
) -> tuple[list[list[str]], list[str]]:
    """Two or more texts for each person, in an order that owes nothing to the input's."""
    warnings = []
    named = list(zip(reference, authors or [""] * len(reference), strict=True))
    involved = {name for text, name in named if text in in_case} - {""}
    kept = [(text, name) for text, name in named if text and text not in in_case and name not in involved]
    if left_out := sum(map(bool, reference)) - len(kept):
        warnings.append(
            f"Left out of the reference: {counted(left_out, 'text')} of the case, or by its authors."
        )
    by_person, seen = defaultdict(list), set()
    for text, name in sorted(kept):
        if text not in seen:
            seen.add(text)
            by_person[name or text].append(text)
    people = [texts for texts in by_person.values() if len(texts) > 1]
    if len(people) < FEWEST_AUTHORS:
        longest = (max(texts, key=len) for texts in by_person.values())
        people = [_halves(text) for text in longest if len(text.encode()) >= SHORT_BYTES]
        warnings.append(
            "The reference names too few authors with two texts, so each text stands for a different person, "
            "and its halves for two texts by them. Halves are more alike than separate texts, so the ratio "
            "leans towards different authors and the error rates are too low. Give --author-column."
        )
    if len(people) < FEWEST_AUTHORS:
        raise SamehandError(
            f"The reference is too small: it has usable texts by {counted(len(people), 'author')}. "
            f"A ratio needs {FEWEST_AUTHORS} at the very least, and should have {ENOUGH_AUTHORS} or more. "
            "Add texts of the same kind by other people, two or more by each."
        )
    return sorted(people), warnings


def _halves(text: str) -> list[str]:
    first = _start(text, len(text) // 2)
    return [first, text[len(first) :].strip()]


def _start(text: str, length: int) -> str:
    """About so many characters, in whole words."""
    end = text.find(" ", length, length + 30)
    return text[: length if end < 0 else end]


def _mock_case(texts: list[str], case: Case, rng: random.Random) -> Case:
    """One person's texts, as long as the real case's where they reach."""
    shuffled = rng.sample(texts, len(texts))
    shuffled.sort(key=lambda text: len(text) < 0.7 * len(case[0]))
    return _start(shuffled[0], len(case[0])), _start("\n".join(shuffled[1:]), len(case[1]))


def _score(draws: list[list[Case]], scorer: Scorer, run: Run) -> Floats:
    """For each draw, every questioned text against every known one, in standard deviations."""
    collections = [[text for case in draw for text in case] for draw in draws]
    orders = [sorted(range(len(texts)), key=texts.__getitem__) for texts in collections]
    corpora = [
        Corpus(tuple(range(len(order))), tuple(texts[place] for place in order))
        for texts, order in zip(collections, orders, strict=True)
    ]
    tables = []
    for evidence, order in zip(scorer.score(corpora, run), orders, strict=True):
        rows = np.argsort(order)
        table = evidence.matrix(logit(evidence.scores))[np.ix_(rows[::2], rows[1::2])]
        different = table[1:, 1:][~np.eye(len(table) - 1, dtype=bool)]
        tables.append((table - different.mean()) / (different.std() + 1e-9))
    return np.stack(tables)


def _cautions(
    case: Case, known: Sequence[str], mocks: list[Case], people: int, measured: Performance
) -> list[str]:
    warnings = []
    if people < ENOUGH_AUTHORS:
        warnings.append(
            f"The reference is too small to rely on: {people} authors, where {ENOUGH_AUTHORS} or more "
            "are needed. The ratio and the error rates are both rough."
        )
    if case[0] in known:
        warnings.append("The questioned text is also among the known ones, and was left out of them.")
    if without_shared(case)[0] != case[0]:
        warnings.append("The questioned text shares long passages with a known one. Copying is not style.")
    for side, name in enumerate(("questioned text", "known writing")):
        if len(case[side].encode()) < SHORT_BYTES:
            warnings.append(f"The evidence is thin: the {name} is only a sentence or so.")
        if (usual := median(len(mock[side]) for mock in mocks)) < len(case[side]) / 2:
            warnings.append(
                f"The {name} has {len(case[side]):,} characters, and its like in the reference only about "
                f"{usual:,.0f}. The calibration is for shorter texts; add longer ones to the reference."
            )
    if measured.cllr > 0.9:
        warnings.append("On the reference, the method hardly tells authors apart. The ratio says little.")
    return warnings
