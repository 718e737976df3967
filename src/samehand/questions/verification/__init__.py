"""One questioned text against one person's known texts, as a likelihood ratio. See docs/guides/compare.md."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial

import numpy as np

from samehand.core.errors import SamehandError, counted
from samehand.core.evidence import Term
from samehand.core.settings import DEFAULT_METHOD
from samehand.diagnostics.texts import SHORT_BYTES
from samehand.model.cohort import IS_STYLE, TERMS
from samehand.model.comparison import Comparison
from samehand.model.kinds import APART, shortfall
from samehand.model.verification import LONGEST, STRONGEST, band_of, recorded_tests
from samehand.questions.verification import population
from samehand.questions.verification.case import Case
from samehand.questions.verification.population import Lineup
from samehand.questions.verification.trials import ENOUGH_AUTHORS, FEWEST_AUTHORS, Tests, Verifier
from samehand.runtime.run import Run, derive_seed, single_threaded_blas


@dataclass(frozen=True)
class Finding:
    case: Case
    settings: dict[str, object]
    verifier: Verifier
    lineup: Lineup  # with only those of the reference who count
    log_ratio: float | None  # before any limit; None where the case cannot be weighed
    terms: dict[Term, float]  # addends of the log ratio; empty unless the model had a reference
    tests: Tests
    band: int | None  # of lengths, where the tests are the model file's and not mock cases
    mismatches: tuple[str, ...]  # they change how the ratio is to be read, and so come before it
    cautions: tuple[str, ...]
    made: date = field(default_factory=date.today)

    @property
    def likelihood_ratio(self) -> float:
        return self._limited(math.exp(self.log_ratio or 0))

    @cached_property
    def interval(self) -> tuple[float, float]:
        if self.log_ratio is None or len(self.lineup.people) < FEWEST_AUTHORS:
            return self.likelihood_ratio, self.likelihood_ratio
        low, high = self.verifier.interval(self.lineup, self.log_ratio)
        return self._limited(low), self._limited(high)

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.mismatches, *self.cautions)

    def _limited(self, ratio: float) -> float:
        return float(np.clip(ratio, 1 / self.lineup.strongest, self.lineup.strongest))


def weigh_case(case: Case, run: Run, topic: bool = True, method: str = DEFAULT_METHOD) -> Finding:
    verifier = Verifier.named(method, topic, run)
    given, notes = _line_up(case, run)
    with single_threaded_blas():
        lineup, comparison = _of_its_kind(given, verifier)
        if verifier.impostors and len(lineup.testable) < FEWEST_AUTHORS:
            raise SamehandError(
                f"impostors needs a --reference with two texts by each of {FEWEST_AUTHORS} or more people, "
                f"of the case's language and kind. There are {len(lineup.testable)}. The default method "
                "needs none."
            )
        log_ratio, tests = verifier.weigh(lineup, comparison)
    sides, band, (questioned, *known) = lineup.sides, None, lineup.rows[0]
    if tests is None:
        band, *recorded = recorded_tests(verifier.w, band_of(sides.questioned, sides.known))
        tests = Tests(*recorded)
    limit = math.log(lineup.strongest)
    tests = Tests(*(logs.clip(-limit, limit) for logs in tests))
    mismatches, terms = [*_mismatches(given, lineup, tests)], {}
    if not (can_weigh := comparison.kinds[questioned] in comparison.kinds[known]):
        mismatches[:0] = [
            "The questioned text and the known writing are of different kinds, such as two languages or "
            "genres. One person's writing would differ for that alone, so the case cannot be weighed. Give "
            "known texts of the questioned text's kind."
        ]
    elif lineup.people and not verifier.impostors:
        means = comparison.pairs(np.zeros(len(known), int), np.array(known), run).mean(axis=0, dtype=float)
        terms = {TERMS[at]: float(means[at]) for at in np.flatnonzero(IS_STYLE | verifier.topic)}
    notes += _cautions(given, lineup, log_ratio * can_weigh)
    return Finding(
        case,
        {"method": method, "topic": verifier.topic, "model": run.model and str(run.model), "seed": run.seed},
        verifier,
        lineup,
        log_ratio if can_weigh else None,
        terms,
        tests,
        band,
        tuple(mismatches),
        (*case.questioned.warnings, *case.known.warnings, *case.reference.warnings, *notes),
    )


def _line_up(case: Case, run: Run) -> tuple[Lineup, list[str]]:
    [questioned], known, notes = case.questioned.texts, set(case.known.texts) - {""}, []
    people, left_out = population.find_people(case.reference.texts, case.authors, {questioned, *known})
    if left_out:
        notes.append(
            f"Left out of the reference: {counted(left_out, 'text')} of the case, or by its authors."
        )
    if questioned in known:
        known.remove(questioned)
        notes.append("The questioned text is also among the known ones, and was left out of them.")
    if not questioned or not known:
        side = "No known text is left that is not empty, or the questioned one itself" if questioned else ""
        raise SamehandError(
            f"{side or 'The questioned text is empty'}. 'samehand inspect' shows what is read."
        )
    sides, rng = population.own_words(questioned, [*known]), random.Random(derive_seed(run.seed, "reference"))
    return Lineup(sides, population.cut_to_measure(people, sides, rng)), notes


def _of_its_kind(lineup: Lineup, verifier: Verifier) -> tuple[Lineup, Comparison]:
    """Without the reference's authors who write another kind of text, as if they had not been given."""
    comparison, (case, *rows) = verifier.compare(lineup.texts), lineup.rows
    is_apt = np.isin(comparison.kinds, comparison.kinds[case])
    people = [own for own, at in zip(lineup.people, rows, strict=True) if is_apt[at].mean() >= 0.5]
    if len(people) < len(lineup.people):
        return _of_its_kind(lineup._replace(people=people), verifier)
    if len(people) > 1 and _shortfall(comparison, len(case), verifier.run) > APART:
        return _of_its_kind(lineup._replace(people=[]), verifier)
    return lineup, comparison


def _shortfall(comparison: Comparison, case: int, run: Run) -> float:
    """Of the side that is more like the reference: two that both lie outside it look alike for that alone."""
    questioned, known, reference = np.split(np.arange(comparison.size), [1, case])
    return min(
        shortfall(side, reference, partial(comparison.levels, run=run)) for side in (questioned, known)
    )


def _mismatches(given: Lineup, lineup: Lineup, tests: Tests) -> Iterator[str]:
    if 2 * (kept := len(lineup.people)) < (authors := len(given.people)):
        which = f"Only {kept:,} of its {authors:,} authors could be used" if kept else "It was not used"
        yield (
            "The reference does not match in kind: it seems to be of another language or genre than the "
            f"case. {which}. Give texts by people who write as the questioned text's author might."
        )
    for name, text in (
        ("questioned text", lineup.sides.questioned),
        ("known writing", "".join(lineup.sides.known)),
    ):
        if len(text.encode()) < SHORT_BYTES:
            yield f"The evidence is thin: the {name} is only a sentence or so."
    if tests.cllr >= 1:
        yield "In tests like this case, the ratios misled as much as they helped. Do not rely on this one."


def _cautions(given: Lineup, lineup: Lineup, log_ratio: float) -> Iterator[str]:
    kept, authors, testable = len(lineup.people), len(given.people), len(lineup.testable)
    if kept < authors <= 2 * kept:
        yield f"Left out of the reference, as writing of another kind: {counted(authors - kept, 'author')}."
    if kept and testable < FEWEST_AUTHORS:
        yield (
            f"The method could not be tested on the reference, which names {counted(testable, 'author')} "
            f"with two texts or more. That takes {FEWEST_AUTHORS}. Add texts, or name their authors with "
            "--author-column."
        )
    elif kept and testable < ENOUGH_AUTHORS:
        yield f"The error rates rest on only {testable} authors. {ENOUGH_AUTHORS} or more are advised."
    if removed := lineup.sides.removed:
        yield (
            f"The questioned text shares passages or a heading with a known one, {removed:,} characters in "
            "all. Copying is not style, so they were removed from both."
        )
    if max(map(len, lineup.sides.texts)) > LONGEST:
        yield f"Of a long text, {LONGEST:,} characters were read, in slices from all through it."
    if abs(log_ratio) > math.log(lineup.strongest):
        more = " A reference with more authors might support a stronger one." * (lineup.strongest < STRONGEST)
        yield f"The ratio is held at the limit of what the tests can support.{more}"
