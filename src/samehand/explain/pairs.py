"""What can be said about pairs of texts: their terms, habits and copied passages."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samehand.core.analysis import OTHER_TEXTS, WITH_ANSWERS, Analysis
from samehand.core.arrays import Floats, Ints
from samehand.core.evidence import Term, logit
from samehand.explain.context import Context
from samehand.explain.habits import Use, account_for
from samehand.explain.passages import copied_passages
from samehand.explain.phrases import describe

MOSTLY_COPIED = 0.15  # of either text: much less than half is enough to outweigh all else
FLAGS = {
    "topic": "This link rests mostly on topic. Two people who write on one subject can look as alike.",
    "copied": "These texts share copied passages. Copying is not style, and does not show who wrote them.",
}


@dataclass(frozen=True, eq=False)
class Findings:
    uses: list[tuple[str, Use]]  # each with its label
    copied: tuple[Ints, Ints]  # spans in the whole texts, not in the reading
    is_copy: bool


class Terms(NamedTuple):
    terms: tuple[Term, ...]
    values: Floats  # a row for each term and a column for each pair, which adds up to its log-odds

    def has(self, name: str) -> bool:
        return any(term.name == name for term in self.terms)

    def total(self, kind: str) -> Floats:
        return self.values[[term.kind == kind for term in self.terms]].sum(axis=0)

    def rest_on_topic(self) -> Ints:
        """Which pairs are links, and owe that more to topic than to style."""
        topic, log_odds = self.total("topic"), self.values.sum(axis=0)
        return (topic > np.maximum(self.total("style"), 0)) & (log_odds > -1) & np.isfinite(log_odds)


def terms_of(analysis: Analysis, places: Ints) -> Terms | None:
    """`Analysis.contributions` for many pairs, given by their places in the evidence."""
    evidence = analysis.evidence
    if evidence.contributions is None:
        return None
    values = evidence.contributions[:, places].astype(float)
    with np.errstate(divide="ignore"):
        rest = logit(np.nan_to_num(analysis.scores[places]).astype(float)) - values.sum(axis=0)
    last = WITH_ANSWERS if analysis.has_answers else OTHER_TEXTS
    return Terms((*evidence.terms, last), np.vstack([values, rest]))


def examine(context: Context, pairs: Ints, terms: Terms | None) -> list[Findings]:
    """`pairs` has a row of two positions for each pair, and `terms` a column."""
    reading, numbers = context.reading, context.numbers(pairs)
    by_name = {term.name: row for term, row in zip(*terms, strict=True)} if terms else {}
    labels: dict[tuple[str, int], str] = {}

    def labelled(use: Use) -> tuple[str, Use]:
        if (key := (use.view.name, use.feature)) not in labels:
            labels[key] = describe(
                reading, use.view, *(use.first if len(use.first) else use.second)[0].tolist()
            )
        return labels[key], use

    def distinct(uses: list[Use]) -> list[tuple[str, Use]]:
        by_label: dict[str, Use] = {}
        for label, use in map(labelled, uses):
            by_label.setdefault(label, use)
        return list(by_label.items())

    return [
        Findings(distinct(uses), spans, share >= MOSTLY_COPIED)
        for uses, (spans, share) in zip(
            account_for(reading, numbers, by_name), copied_passages(context.analysis, pairs), strict=True
        )
    ]
