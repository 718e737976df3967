"""Fitting the small regressions of `model.hands`, on whole works and on texts spliced from several."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from samehand.core.arrays import Floats, Ints
from samehand.features import windows
from samehand.model.hands import CONTRASTS, DOUBTFUL, EVIDENCE, Work, attribute
from samehand.model.layers import Weights
from samehand.model.training.examples import as_unseen
from samehand.model.training.library import Author, Pool, excerpt
from samehand.model.training.shapes import log_uniform
from samehand.model.training.workshop import Workshop
from samehand.runtime.run import Run

TEXTS, WORKS_IN_PARTS, WITH_CANDIDATES = 900, 300, 500
SHARE_BOOKS = 0.8  # the others are made of one writer's shorter texts, whose subjects differ
SHARE_ABSENT = (0.15, 0.5)  # of hosts, and of guests: they are not among the candidates
ONE_HAND_WEIGHT = 2  # texts by one hand are commoner than they are drawn: there is less to learn from them
BOOK, TRIES, PENALTY = 25_000, 200, 0.1
PLAIN = np.array([1.0, 1, 0, 0, 1, 0])  # for `attribute`: the network's odds, as they are
# Who writes each stretch in turn, and how common that is.
PLANS = {(0,): 8, (0, 1): 3, (0, 1, 0): 4, (0, 1, 0, 1, 0): 1.5, (0, 1, 2): 1}


class Splice(NamedTuple):
    text: str
    writers: Ints  # of each character
    known: list[list[str]]  # other works of each writer, and then those of people who took no part
    pool: Pool


class Division(NamedTuple):
    contrast: Floats
    truth: Floats  # how little the two sides' writers overlap, from 0 to 1


class Attribution(NamedTuple):
    odds: Floats
    apart: Floats
    truth: Floats  # of each hand: the shares of the candidates, and of nobody


def fit(w: Weights, shop: Workshop) -> Weights:
    if not any(map(_has_books, shop.pools)):
        shop.say("The corpora hold no long works, so this model will never divide a text into hands")
        return {"two hands": -9 * np.eye(1, CONTRASTS), "whose hand": PLAIN[None]}
    two = _fit_two(shop.draw(Division, draw_division, w, [(False,)] * TEXTS + [(True,)] * WORKS_IN_PARTS))[
        None
    ]
    drawn = shop.draw(Attribution, draw_attribution, {**w, "two hands": two}, [()] * WITH_CANDIDATES)
    return {"two hands": two, "whose hand": _fit_whose(drawn)[None]}


def draw_division(pools: Sequence[Pool], w: Weights, seed: int, in_parts: bool) -> list[Division]:
    if not (splice := _splice(pools, rng := random.Random(seed), 0)):
        return []
    w, count = as_unseen(w, pools, splice.pool), min(windows.count_for(splice.text), 120)
    if in_parts:  # a hand changes between parts, and they come in any order
        length, stretches = (
            len(splice.text) / log_uniform(2, 50, rng),
            np.flatnonzero(np.diff(splice.writers, prepend=-1)),
        )
        parts = [
            (part, splice.writers[start])
            for start, end in zip(stretches, [*stretches[1:], len(splice.text)], strict=True)
            for part in windows.pieces(splice.text[start:end], int((end - start) / length) + 1)
        ]
        rng.shuffle(parts)
        work = Work.of_parts([part for part, _ in parts], w, Run(jobs=1))
        shares = np.eye(3)[np.array([writer for _, writer in parts])[work.parts]]
    else:
        work, shares = Work(windows.pieces(splice.text, count), w, Run(jobs=1)), _shares(splice, count)
    if not (sides := work.bisect(rows := np.arange(len(shares)))).any():
        return []
    overlap = np.minimum(shares[sides].mean(axis=0), shares[~sides].mean(axis=0)).sum()
    return [Division(work.contrast(rows[~sides], rows[sides]), np.array([1 - overlap]))]


def draw_attribution(pools: Sequence[Pool], w: Weights, seed: int) -> list[Attribution]:
    if not (splice := _splice(pools, rng := random.Random(seed), rng.choice((1, 2, 2, 3)))):
        return []
    present = [who for who in range(len(splice.known)) if rng.random() >= SHARE_ABSENT[who > 0]]
    present = present[: rng.choice((1, 2, 3, 4, 6, 6))] or [len(splice.known) - 1]
    known, count = [splice.known[who] for who in present], windows.count_for(splice.text)
    work = Work(windows.pieces(splice.text, count), as_unseen(w, pools, splice.pool), Run(jobs=1), known)
    hands, shares = work.hands(DOUBTFUL), _shares(splice, count, len(splice.known))[:, present]
    truth = np.array([shares[hand.windows].mean(axis=0) for hand in hands])
    odds, apart = work.authors(hands, known, 10**6)
    return [Attribution(odds.ravel(), apart, np.column_stack([truth, 1 - truth.sum(axis=1)]).ravel())]


def _splice(pools: Sequence[Pool], rng: random.Random, others: int) -> Splice | None:
    """`others` is the number of known works that each person has."""
    [plan], is_book = rng.choices(list(PLANS), list(PLANS.values())), rng.random() < SHARE_BOOKS
    length, people = log_uniform(8000, 55_000, rng) if rng.random() < 0.7 else 55_000, 6 if others else 3
    able = [pool for pool in pools if _has_books(pool) == is_book]
    for pool in rng.choices(able, [1 + (pool.genre == "play") for pool in able], k=10) if able else ():
        authors = rng.sample(pool.authors, min(len(pool.authors), TRIES))
        found = [own for own in (_works(one, length, others + 1, rng) for one in authors) if own][:people]
        if len(found) == people:
            break
    else:
        return None
    shares = [1, *(log_uniform(0.1, 0.6, rng) if len(plan) == 3 else rng.uniform(0.3, 1) for _ in range(2))]
    stretches = [_stretches(found[who][0], length * shares[who], plan.count(who), rng) for who in {*plan}]
    texts = [stretches[who].pop(0) + " " for who in plan]
    return Splice("".join(texts), np.repeat(plan, [*map(len, texts)]), [own[1:] for own in found], pool)


def _has_books(pool: Pool) -> bool:
    return len(pool.authors[0][0][0].text) > BOOK


def _works(author: Author, length: float, count: int, rng: random.Random) -> list[str]:
    """So many texts of about this length, each a book or shorter texts joined; none, if there are too few."""
    found = [""]
    for work in rng.sample(author, len(author)):
        found[-1] += work[0].text + "\n"
        found += [""] * (len(found[-1]) >= 0.6 * length)
    return [excerpt(text, length, rng) for text in found[:count]] if len(found) > count else []


def _stretches(work: str, length: float, count: int, rng: random.Random) -> list[str]:
    text = excerpt(work, length, rng)
    cuts = [round(len(text) * (k + rng.uniform(-0.4, 0.4)) / count) for k in range(1, count)]
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def _shares(splice: Splice, count: int, people: int = 3) -> Floats:
    """For each window, the share of each writer."""
    edges = windows.cut(splice.text, count)
    return np.add.reduceat(np.eye(people)[splice.writers], edges[:-1]) / np.diff(edges)[:, None]


def _fit_two(drawn: Sequence[Division]) -> Floats:
    inputs, truth = np.array([one.contrast for one in drawn]), np.array([one.truth[0] > 0.7 for one in drawn])

    def loss(weights: Floats) -> float:
        return (
            np.logaddexp(0, (1 - 2 * truth) * (inputs @ weights)) @ np.where(truth, 1, ONE_HAND_WEIGHT)
            + PENALTY * weights[1:] @ weights[1:]
        )

    # The inputs are nearly collinear. Free signs would turn plainer evidence than any seen here upside down.
    bounds = [(None, None)] * (CONTRASTS - 2 * EVIDENCE) + [(None, 0)] * EVIDENCE + [(0, None)] * EVIDENCE
    return minimize(loss, np.zeros(CONTRASTS), bounds=bounds).x


def _fit_whose(drawn: Sequence[Attribution]) -> Floats:
    def loss(weights: Floats) -> float:
        chances = (attribute(weights, odds.reshape(len(apart) + 1, -1), apart) for odds, apart, _ in drawn)
        fits = (one.truth @ np.log(own.ravel() + 1e-3) for one, own in zip(drawn, chances, strict=True))
        return PENALTY * ((weights - PLAIN) ** 2).sum() - sum(fits)

    return minimize(loss, PLAIN, tol=1e-2).x
