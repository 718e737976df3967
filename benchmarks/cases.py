"""One case of a trial, and the drawing of many from the corpora in turn."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

from corpora import Authors, Subjects, TooSmall, excerpt, fold_model, labelled, pick, read_source
from measures import Figures

import samehand

CASES = 200
LENGTHS = (1500, 3000, 5000)  # characters
REFERENCE_AUTHORS, REFERENCE_TEXTS = 12, 2
ATTEMPTS = 100  # for each case wanted; most corpora cannot fill most trials


@dataclass
class Case:
    """A corpus to draw from, and samehand as it is set up for that corpus."""

    authors: Authors
    subjects: Subjects
    rng: Random
    length: int
    model: Path
    options: Mapping[str, Any]  # for `samehand.cluster`
    gives_reference: bool
    reference: Authors = field(default_factory=list)

    def draw(self, counts: Sequence[int], reference_authors: int = 0) -> Authors:
        """Texts by a different author for each count, in that order.

        The reference is drawn whether or not it is given, so that the cases are the same either way.
        """
        wanted = [*counts, *[REFERENCE_TEXTS] * reference_authors]
        free, dealt = pick(self.authors, wanted, self.length, self.rng), []
        for count in wanted:
            place = self.rng.choice([place for place, texts in enumerate(free) if len(texts) == count])
            dealt.append(free.pop(place))
        self.reference = dealt[len(counts) :]
        return dealt[: len(counts)]

    def excerpt(self, text: str, length: int | None = None) -> str:
        return excerpt(text, length or self.length, self.rng)

    def choose(self, able: Sequence[Any]) -> Any:
        if not able:
            raise TooSmall
        return self.rng.choice(able)

    def at_most(self, count: int, items: Sequence[Any]) -> list[Any]:
        return self.rng.sample(items, min(count, len(items)))

    def cluster(self, texts: list[str], **knowledge: Any) -> samehand.Result:
        if self.gives_reference:
            knowledge["reference"] = labelled(self.reference)[1]
        return samehand.cluster(texts, model=self.model, **self.options, **knowledge)


def run_trial(
    trial: Callable[[Case], Figures],
    corpora: Iterable[str],
    folds: Path,
    cases: int = CASES,
    seed: int = 0,
    reference: bool = False,
    **options: Any,
) -> list[Figures]:
    """Each case's figures, by the model that did not see its corpus. Fewer, if the corpora give fewer."""
    rng = Random(seed)
    sources = [read_source(name, rng) for name in sorted(corpora)]

    def attempts() -> Iterator[Figures]:
        for attempt, source in enumerate(islice(cycle(sources), ATTEMPTS * cases)):
            own, model = Random(f"{seed} {attempt}"), fold_model(folds, source.name)
            authors, length = rng.choice(source.kinds), own.choice(LENGTHS)
            with suppress(TooSmall):
                yield trial(Case(authors, source.subjects, own, length, model, options, reference))

    return list(islice(attempts(), cases))
