"""Problems to learn from: every question that users ask, with what makes texts alike besides their author."""

import math
import random
from collections.abc import Sequence
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from samehand.core.arrays import Ints
from samehand.core.knowledge import EXPECTATIONS, Expectation
from samehand.model.comparison import MOST_FOR_ALL_PAIRS
from samehand.model.training import disguises
from samehand.model.training.library import Pool, Sample, Text, Unit, draw_sample, excerpt
from samehand.model.training.shapes import deal, draw_shape, draw_sizes, log_uniform

Question = Literal["groups", "attribution", "verification", "class", "accounts"]
QUESTIONS: dict[Question, float] = {
    "groups": 0.53,
    "attribution": 0.16,
    "verification": 0.13,
    "class": 0.08,
    "accounts": 0.1,
}
SHARE_MIXED, SHARE_FOREIGN = (
    0.22,
    0.25,
)  # of problems: with a second kind; of those kinds: in another language
SHARE_TWO_REGISTERS, SHARE_RETYPED, SHARE_IN_CHAPTERS = 0.05, 0.2, 0.3
SHARE_WITH_REFERENCE: dict[Question, float] = {"verification": 0.6, "attribution": 0.25, "groups": 0.12}
MINOR_SHAPES = (9, 4, 3, 4)  # the odd texts in a folder are more often strangers' than a whole folder is
SIZES = {(2, 4): 0.05, (4, 64): 0.87, (64, MOST_FOR_ALL_PAIRS): 0.08}  # texts, and how common such are
SHARE_WITH_REGULARS, FEWEST_WITH_REGULARS, MOST_WITH_REGULARS = 0.3, 80, 3000  # the corpora have no more
FORGERY_RATES = (0.01, 0.04, 0.1)  # of the texts in a class
UNSIGNED, SHORTEST_CHAPTER, MOST_BY_ONE = -1, 1200, 230


class Entry(NamedTuple):
    text: Text
    author: int
    signer: int = UNSIGNED


class Problem(NamedTuple):
    texts: list[str]  # the collection, and then its reference
    authors: Ints  # of the collection's texts
    signers: Ints  # who each is said to be by, which a forged one is not
    shape: Expectation | None
    question: Question
    pool: Pool


class Unfillable(Exception):
    """No corpus has the texts."""


class Drawing:
    """One problem, as it is put together."""

    def __init__(self, pools: Sequence[Pool], rng: random.Random) -> None:
        self.pools, self.rng, self.numbers = pools, rng, count()
        self.reference: list[Text] = []
        self.shape: Expectation | None = None

    def problem(self, question: Question, size: int = 0) -> Problem | None:
        """`size` is for a collection of which a search lists the pairs."""
        rng, self.question = self.rng, question
        ways = {"attribution": self._attribution, "verification": self._verification, "class": self._class}
        try:
            entries = ways.get(question, lambda: self._groups(size))()
            if self.reference and rng.random() < 0.3:  # a reference of the wrong kind, wholly or in part
                unfit = [text for own in self.other_kind([2] * rng.randint(3, 20)) for text in own]
                self.reference = unfit + self.reference * (rng.random() < 0.3)
        except Unfillable:
            return None
        if not size and not 2 <= len(entries) <= MOST_FOR_ALL_PAIRS:
            return None
        rng.shuffle(entries)
        texts = self._disguised([entry.text.text for entry in entries], [own.text for own in self.reference])
        authors, signers = np.array([entry[1:] for entry in entries]).T
        return Problem(texts, authors, signers, self.shape, question, self.main.pool)

    def main_kind(self, sizes: list[int], unit: Unit | None = None) -> list[list[Text]]:
        """Sometimes with a reference."""
        rng, others = self.rng, []
        if sum(sizes) < 100 and rng.random() < SHARE_WITH_REFERENCE.get(self.question, 0.08):
            others = [rng.choice((1, 2, 2, 3))] * int(log_uniform(3, 36, rng))
        self.main: Sample = _filled(draw_sample(self.pools, sizes + others, rng, unit))
        self.reference = [text for own in self.main.groups[len(sizes) :] for text in own]
        return self.main.groups[: len(sizes)]

    def other_kind(self, sizes: list[int]) -> list[list[Text]]:
        main = self.main
        near = [] if self.rng.random() < SHARE_FOREIGN else other_genres(self.pools, main.pool)
        foreign = [pool for pool in self.pools if pool.language != main.pool.language]
        unit: Unit = main.unit if main.unit in ("account", "post", "line") else "work"
        found = draw_sample(near, sizes, self.rng, unit, main.length)
        return _filled(found or draw_sample(foreign, sizes, self.rng, unit, main.length)).groups

    def _unsigned(self, groups: list[list[Text]]) -> list[Entry]:
        return [
            Entry(text, author) for own, author in zip(groups, self.numbers, strict=False) for text in own
        ]

    def _signed(self, groups: list[list[Text]]) -> list[Entry]:
        return [entry._replace(signer=entry.author) for entry in self._unsigned(groups)]

    def _groups(self, size: int) -> list[Entry]:
        rng = self.rng
        unit: Unit | None = None
        if self.question == "accounts":
            self.shape, unit = "strangers", rng.choice(("account", "account", "account", "work"))
            sizes = _accounts(int(log_uniform(rng.choice((3, 12)), 100, rng)), rng)
        else:
            bounds = rng.choices(list(SIZES), list(SIZES.values()))[0]
            sizes, unit = self._shaped(size or int(log_uniform(*bounds, rng)))
        entries = self._unsigned(self.main_kind(sizes, unit))
        if rng.random() < SHARE_MIXED * (0.4 if self.shape == "one" else 1.2):
            most = rng.choice((6, 6, min(len(entries), 300) + 2))
            shape, extra = rng.choices(EXPECTATIONS, MINOR_SHAPES)[0], int(log_uniform(1.5, most, rng))
            entries += self._unsigned(self.other_kind(draw_sizes(shape, extra, rng)))
            self.shape = self.shape if 3 * extra <= sum(sizes) or shape == self.shape != "one" else None
        return self._in_chapters(entries, 0.25) if len(entries) < 30 else entries

    def _shaped(self, size: int) -> tuple[list[int], Unit | None]:
        """Each author's number of texts. Large collections are mostly posts, or the parts of works."""
        rng = self.rng
        if size > FEWEST_WITH_REGULARS and rng.random() < SHARE_WITH_REGULARS * (size <= MOST_WITH_REGULARS):
            self.shape = "few"
            return _regulars(size, rng), rng.choice(("post", "part", "part"))
        if size <= MOST_FOR_ALL_PAIRS:
            self.shape = draw_shape(rng)
            return draw_sizes(self.shape, size, rng), None
        self.shape = rng.choices(EXPECTATIONS, (2, 3, 10, 0))[0]
        sizes = _forum(size, rng) if self.shape == "few" else draw_sizes(self.shape, size, rng)
        return sizes, rng.choice(("post", "post", "post", "work"))

    def _verification(self) -> list[Entry]:
        """Even odds, whatever else: so the network's odds are a likelihood ratio."""
        rng = self.rng
        (own, *known), (stranger,) = self.main_kind([1 + rng.choice((1, 1, 2, 3, 3, 4, 5, 8)), 1])
        if rng.random() < 0.05:
            [[stranger]] = self.other_kind([1])
        text, author = rng.choice(((own, 0), (stranger, 1)))
        if rng.random() < 0.2:
            text = text._replace(text=excerpt(text.text, len(text.text) * rng.uniform(0.1, 0.7), rng))
        return [Entry(text, author), *(Entry(one, 0, 0) for one in known)]

    def _attribution(self) -> list[Entry]:
        """Candidates' signed texts, and unsigned ones that are by them or by others, in any proportion."""
        rng = self.rng
        unit: Unit | None = "book" if rng.random() >= 0.85 else None
        usual, spread = log_uniform(1, 2.6 if unit else 12, rng), rng.choice((0, 0.5))
        signed = [
            max(1, int(usual * rng.lognormvariate(0, spread))) for _ in range(int(log_uniform(1, 32, rng)))
        ]
        inside, habit, writer, extra = rng.random(), rng.random() ** 2, 0, [0] * len(signed)
        unsigned = 1 if rng.random() < 0.4 else int(log_uniform(2, 8 + 5 * len(signed), rng))
        # One text is by nobody half of the time. With many texts and candidates, most authors are known.
        inside **= 1 / (1 + math.log(min(unsigned, len(signed))) * 0.6)
        for turn in range(unsigned):
            if not turn or rng.random() >= habit:
                writer = rng.randrange(len(signed)) if rng.random() < inside else len(extra)
                extra += [0] * (writer == len(extra))
            extra[writer] += 1
        signed += [0] * (len(extra) - len(signed))
        groups = self.main_kind([a + b for a, b in zip(signed, extra, strict=True)], unit)
        entries = [
            Entry(text, author, author if place < known else UNSIGNED)
            for own, known, author in zip(groups, signed, self.numbers, strict=False)
            for place, text in enumerate(own)
        ]
        if rng.random() < SHARE_MIXED:
            entries += self._signed(self.other_kind([round(min(usual, 4))] * int(log_uniform(1, 9, rng))))
        return self._in_chapters(entries, 1)

    def _class(self) -> list[Entry]:
        """Every text is signed, and a few are by a classmate or by an outsider."""
        rng, each, spread = self.rng, log_uniform(2, 9, self.rng), self.rng.choice((0, 0, 0.4))
        sizes = [
            max(1, int(each * rng.lognormvariate(0, spread))) for _ in range(int(log_uniform(1, 36, rng)))
        ]
        rate = rng.choice(FORGERY_RATES)
        ghosts = deal(sum(rng.random() < rate for _ in range(sum(sizes))), lambda: rng.choice((1, 1, 1, 3)))
        groups = self.main_kind(sizes + ghosts)
        entries = self._signed(groups[: len(sizes)])
        is_foreign = ghosts and rng.random() < 0.15
        for ghost in self._unsigned(self.other_kind(ghosts) if is_foreign else groups[len(sizes) :]):
            place = rng.randrange(len(entries))
            if rng.random() < 0.25:
                ghost = entries.pop(rng.randrange(len(entries))) if len(entries) > 4 else ghost
                place = rng.randrange(len(entries))
            entries[place] = ghost._replace(signer=entries[place].signer)
        return entries

    def _in_chapters(self, entries: list[Entry], boost: float) -> list[Entry]:
        """Sometimes a few long works come as several texts each, and nothing says so."""
        rng = self.rng
        if rng.random() >= boost * (2 if self.main.unit == "book" else 1) * SHARE_IN_CHAPTERS:
            return entries
        able = [at for at, entry in enumerate(entries) if len(entry.text.text) >= 3 * SHORTEST_CHAPTER]
        able = [at for at in able if entries[at].signer == UNSIGNED or rng.random() < 0.05]
        cut, found = set(rng.sample(able, min(len(able), rng.choice((1, 2, 6))))), []
        for at, entry in enumerate(entries):
            parts = in_parts(entry.text, rng.randint(2, 8)) if at in cut else [entry.text]
            found += [entry._replace(text=part) for part in parts]
        return found

    def _disguised(self, texts: list[str], reference: list[str]) -> list[str]:
        rng, genres = self.rng, other_genres(self.pools, self.main.pool)
        if genres and rng.random() < SHARE_TWO_REGISTERS:
            authors, some = rng.choice(genres).authors, rng.randint(1, max(1, len(texts) // 2))
            changed = disguises.in_another_register(texts[:some], lambda: rng.choice(authors)[0][0].text, rng)
            texts = changed + texts[some:]
        if rng.random() >= SHARE_RETYPED:
            return texts + reference
        shares = [rng.choice((0, rng.random(), rng.random(), 1)) for _ in range(2)]
        is_typeset = [rng.random() < shares[at >= len(texts)] for at in range(len(texts) + len(reference))]
        return disguises.retype(texts + reference, is_typeset)


def other_genres(pools: Sequence[Pool], pool: Pool) -> list[Pool]:
    return [other for other in pools if other.language == pool.language and other.genre != pool.genre]


def in_parts(text: Text, most: int) -> list[Text]:
    whole, parts = text.text, max(2, min(most, len(text.text) // SHORTEST_CHAPTER))
    return [
        text._replace(text=whole[k * len(whole) // parts : (k + 1) * len(whole) // parts])
        for k in range(parts)
    ]


def _filled(sample: Sample | None) -> Sample:
    if sample is None:
        raise Unfillable
    return sample


def _accounts(accounts: int, rng: random.Random) -> list[int]:
    """Doubles are mostly rare."""
    repeated = int(accounts * rng.choice((0, 0.15, 0.3, 0.7)) * rng.random() + rng.random()) + (
        rng.random() < 0.4
    )
    repeated = min(repeated, accounts)
    return deal(repeated, lambda: 2 + int(rng.expovariate(1.5))) + [1] * (accounts - repeated)


def _regulars(size: int, rng: random.Random) -> list[int]:
    """Some people wrote dozens of the texts, or hundreds."""
    usual, spread = log_uniform(4, min(size / 3, 80), rng), rng.choice((0.4, 1.3, 1.3))
    return deal(size, lambda: min(int(usual * rng.lognormvariate(0, spread)), MOST_BY_ONE))


def _forum(size: int, rng: random.Random) -> list[int]:
    """Many prolific people and, in half the cases, some who wrote once."""
    once, least = min(int(size * rng.uniform(0, 0.4)), 600) * (rng.random() < 0.5), rng.randint(4, 14)
    most = rng.choice((12, 20, 20))
    return deal(size - once, lambda: rng.randint(min(least, most - 2), most)) + [1] * once
