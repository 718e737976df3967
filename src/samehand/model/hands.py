"""The hands inside one work, and whose they are. See docs/guides/rolling.md."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.core.constraints import Constraints
from samehand.core.corpus import order_key
from samehand.core.evidence import pair_position, softmax, square
from samehand.features.sampling import sample_text
from samehand.features.windows import pieces
from samehand.model.cohort import Cohort
from samehand.model.comparison import PAIR_INPUTS, RELATIVE, Comparison, pair_inputs
from samehand.model.inference import infer
from samehand.model.layers import Weights
from samehand.partition import Request
from samehand.partition.hands import bisect_parts, bisect_text, centred
from samehand.runtime.run import Run

SHORTEST_HAND, LONGEST_HAND = 1500, 60_000  # characters: a longer one is sampled, as none was fitted on
MOST_HANDS, BLOCKS = 12, 3
EVIDENCE = 1 + PAIR_INPUTS - RELATIVE.stop  # numbers for a pair, with its terms summed
CONTRASTS = 4 + 2 * EVIDENCE  # numbers in a contrast
DOUBTFUL = -3.0  # log-odds of two hands: above this, the candidates are asked
PART_WINDOWS = 48  # in a work that comes in parts
MOST_WORKS = 6  # of a candidate; more are pooled, so that many short texts count as a few long ones
KNOWN_PIECES, LONGEST_PIECE, LEANING_WEIGHT = 96, 5000, 0.5

Known = Sequence[Sequence[str]]  # each candidate's works


class Hand(NamedTuple):
    windows: Ints
    apart: float  # the log-odds that it is by another hand than what it was last divided from
    whole: float  # ... and that it is by one hand itself


class Work:
    """A text as windows in their order; or, with `parts`, as windows of parts that have no order."""

    def __init__(
        self, windows: Sequence[str], w: Weights, run: Run, known: Known = (), parts: Ints | None = None
    ) -> None:
        self.windows, self.w, self.run, self.parts = windows, w, run, parts
        self.lengths, size = np.array([len(window) for window in windows]), len(windows)
        own = [_known_pieces(works, KNOWN_PIECES // len(known) + 1) for works in known]
        table = likeness([*windows, *(piece for some in own for piece in some)], w, run)
        self.likeness = table[:size, :size]
        candidates = np.repeat(np.eye(len(own)), [len(some) for some in own], axis=0)
        self.leanings = table[:size, size:] @ candidates / candidates.sum(axis=0)  # window by candidate

    @classmethod
    def of_parts(cls, parts: Sequence[str], w: Weights, run: Run) -> "Work":
        each, limit = -(-PART_WINDOWS // len(parts)), 2 * LONGEST_HAND // len(parts)
        windows = [window for part in parts for window in pieces(_middle(part, limit), each)]
        return cls(windows, w, run, parts=np.arange(len(windows)) // each)

    def hands(self, bar: float) -> list[Hand]:
        """Divided again and again while the log-odds of two hands pass the bar. The longest comes first."""
        found, waiting = list[Hand](), [(np.arange(len(self.windows)), np.inf)]
        while waiting:
            rows, apart = waiting.pop(0)
            sides = self.bisect(rows)
            odds = self.odds_of_two(rows[~sides], rows[sides]) if sides.any() else -np.inf
            if odds > bar and len(found) + len(waiting) + 2 <= MOST_HANDS:
                waiting += [(rows[~sides], odds), (rows[sides], odds)]
            else:
                found.append(Hand(rows, apart, -odds))
        return sorted(found, key=lambda hand: -self.lengths[hand.windows].sum())

    def bisect(self, rows: Ints) -> Array:
        """Which of these windows would be a second hand; none, where they are too few to hold two."""
        if len(rows) < 2:
            return np.zeros(len(rows), bool)
        table, least = centred(self.likeness[np.ix_(rows, rows)]), min(SHORTEST_HAND, self.lengths.sum() // 6)
        if self.leanings.shape[1] > 1:  # a shared subject does not hide what tells the candidates apart
            leanings = self.leanings[rows] - self.leanings[rows].mean(axis=1, keepdims=True)
            table += LEANING_WEIGHT * centred(leanings @ leanings.T)
        if self.parts is None:
            return bisect_text(table, self.lengths[rows], max(least, 1))
        return bisect_parts(table, self.lengths[rows], SHORTEST_HAND, self.parts[rows])

    def odds_of_two(self, one: Ints, other: Ints) -> float:
        return float(self.contrast(one, other) @ self.w["two hands"][0])

    def contrast(self, one: Ints, other: Ints) -> Floats:
        """The sides' lengths; and the evidence for pairs of a few blocks, across the sides and within them.

        Blocks are as long as the sides allow, so none of this depends on the length of a window.
        """
        sides = sorted(map(self.text_of, (one, other)), key=len)
        blocks = [block for side in sides for block in pieces(side, BLOCKS)]
        cohort = Cohort(blocks, self.w, True, LONGEST_HAND, self.run)
        first, second = cohort.sample
        pairs, across = pair_inputs(cohort, first, second, self.run), (first < BLOCKS) & (second >= BLOCKS)
        evidence = np.column_stack([pairs[:, RELATIVE].sum(axis=1), pairs[:, RELATIVE.stop :]])
        lengths = np.log([(len(side) + 1) / LONGEST_HAND for side in sides])
        return np.r_[1, lengths, self.parts is not None, evidence[across].mean(0), evidence[~across].mean(0)]

    def authors(self, hands: Sequence[Hand], known: Known, most: int) -> tuple[Floats, Floats]:
        """The network's log-odds of each candidate against nobody, for each hand; and those of another
        author than the first hand's, for the later ones. About `most` characters of the works are read."""
        works = [(work, author) for author, own in enumerate(known) for work in pooled(own)]
        texts = [*(self.text_of(hand.windows) for hand in hands), *(work for work, _ in works)]
        limit = min(LONGEST_HAND, most // len(works))
        weighed = Comparison(texts, len(texts), self.w, True, limit, self.run).among(range(len(texts)))
        firsts = len(hands) + np.searchsorted(authors := [author for _, author in works], range(len(known)))
        same = [(firsts[author], row) for row, author in enumerate(authors, len(hands))]
        beliefs = infer(
            self.w, weighed, Request(Constraints.close(range(len(texts)), same, (), firsts.tolist()))
        )
        named = beliefs.log_odds[pair_position(np.arange(len(hands))[:, None], firsts, len(texts))]
        odds = -np.logaddexp(0, -named) - np.log(beliefs.nobody[: len(hands), None])
        return odds, np.array([self.odds_of_two(hands[0].windows, hand.windows) for hand in hands[1:]])

    def text_of(self, rows: Ints) -> str:
        return sample_text(" ".join(self.windows[row] for row in rows), LONGEST_HAND)


def attribute(weights: Floats, odds: Floats, apart: Floats) -> Floats:
    """From `Work.authors`, a row for each hand: the probability of each candidate, and last of nobody."""
    slope, common_slope, bias, guest_bias, tie_slope, tie_bias = weights
    best = odds.max(axis=1, keepdims=True)
    own = np.pad(slope * (odds - best) + common_slope * best + bias, ((0, 0), (0, 1)))
    own[1:, -1] += guest_bias
    # Each later hand is tied to the first alone, so one message each way gives the exact marginals.
    ties = np.expm1((tie_bias + np.log(own.shape[1]) - tie_slope * apart).clip(-9, 9))[:, None]
    messages = np.log1p(ties * softmax(own[1:]))
    own[0] += messages.sum(axis=0)
    own[1:] += np.log1p(ties * softmax(own[0] - messages))
    return softmax(own)


def likeness(texts: Sequence[str], w: Weights, run: Run) -> Floats:
    """The relative evidence for every pair, as a square table."""
    order = np.argsort([order_key(text) for text in texts], kind="stable")
    cohort = Cohort([texts[row] for row in order], w, True, LONGEST_HAND, run)
    pairs, places = np.triu_indices(len(texts), 1), np.argsort(order)
    return square(cohort.terms(cohort.scores(*pairs, run), *pairs).sum(axis=1), len(texts))[places][:, places]


def pooled(works: Sequence[str]) -> list[str]:
    return ["\n".join(works[start::MOST_WORKS]) for start in range(min(len(works), MOST_WORKS))]


def _known_pieces(works: Sequence[str], count: int) -> list[str]:
    return [_middle(piece, LONGEST_PIECE) for piece in pieces("\n".join(works), count)]


def _middle(text: str, length: int) -> str:
    return text[max(len(text) - length, 0) // 2 :][:length]
