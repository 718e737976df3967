"""Problems as the network sees them, and what a user is imagined to have said of them."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.core.constraints import Constraints
from samehand.core.knowledge import EXPECTATIONS
from samehand.model import levels
from samehand.model.comparison import MOST_FOR_ALL_PAIRS, RELATIVE, Comparison, Weighed
from samehand.model.layers import Weights
from samehand.model.retrieval import candidates
from samehand.model.retrieval.listing import list_pairs, searches
from samehand.model.training.library import Pool
from samehand.model.training.problems import FORGERY_RATES, QUESTIONS, UNSIGNED, Drawing, Problem, Question
from samehand.model.training.shapes import log_uniform
from samehand.partition import Request
from samehand.runtime.run import Run

FOLDS, WITHOUT = 4, " without fold "  # marks the weights that only training uses
LONGEST = 200_000  # characters that are read of a text
TRIES, LARGE_TRIES = 4, 100
SHARE_WITHOUT_TOPIC, SHARE_UNLISTED = 0.08, 0.1  # the second: as if the language had no word list
SHARE_EXPECTED, SHARE_MISTAKEN, SHARE_COUNTED, SHARE_CLOSED = 0.42, 0.05, 0.08, 0.12
SHARE_SIGNED, SHARE_ANSWERED, SHARE_ONE_SIDED = 0.05, 0.14, 0.2
SHARE_AS_CLASS = 0.2  # of the problems with groups of moderate size: all signed, and a few falsely


class Example(NamedTuple):
    """Arrays alone, so that it can be cached."""

    first: Ints
    second: Ints
    pairs: Floats
    texts: Floats
    kinds: Ints
    authors: Ints
    signers: Ints
    facts: Ints  # the number of its shape, or -1; and that of its question

    @property
    def weighed(self) -> Weighed:
        return Weighed(*self[:5])

    @property
    def shape(self) -> int:
        return int(self.facts[0])

    @property
    def question(self) -> Question:
        return list(QUESTIONS)[self.facts[1]]


def fold_of(pools: Sequence[Pool], pool: Pool) -> int:
    """Pools of one genre and language may hold the same people, so they share a fold."""
    return sorted({(one.genre, one.language) for one in pools}).index((pool.genre, pool.language)) % FOLDS


def as_unseen(w: Weights, pools: Sequence[Pool], pool: Pool) -> Weights:
    """With levels that were fitted without this pool, as a user's texts will be new to the shipped ones."""
    return {**w, **{layer: w[f"{layer}{WITHOUT}{fold_of(pools, pool)}"] for layer in levels.LAYERS}}


def draw_example(
    pools: Sequence[Pool], w: Weights, seed: int, question: Question | None = None
) -> list[Example]:
    rng = random.Random(seed)
    question = question or rng.choices(list(QUESTIONS), list(QUESTIONS.values()))[0]
    if not (
        problem := next(filter(None, (Drawing(pools, rng).problem(question) for _ in range(TRIES))), None)
    ):
        return []
    return [_example(problem, list_pairs(_compare(pools, w, problem, rng), Run(jobs=1)))]


def draw_searched(pools: Sequence[Pool], w: Weights, seed: int, size: int) -> list[Example]:
    """A large problem, after the last search that this network leads to, and after an earlier one."""
    rng = random.Random(seed)
    drawn = (Drawing(pools, rng).problem("groups", size) for _ in range(LARGE_TRIES))
    if not (problem := next(filter(None, drawn), None)):
        return []
    plenty = candidates.plenty_for(size) ** rng.choice((0, 0, 0.5, 1))  # mostly few pairs: they cost less
    *earlier, last = searches(_compare(pools, w, problem, rng), Run(jobs=1), plenty=plenty)
    return [_example(problem, weighed) for weighed in (rng.choice(earlier), last)]


def imagine_request(example: Example, rng: random.Random, errors: float = 1) -> tuple[Request, Ints]:
    """Drawn afresh each time that an example is used. Also gives who signed each text.

    What is said is false `errors` times as often as usual.
    """
    authors, signers, question = example.authors, example.signers, example.question
    could_be_class = question == "groups" and len(authors) > 1.5 * len(np.unique(authors))
    if could_be_class and len(authors) <= MOST_FOR_ALL_PAIRS and rng.random() < SHARE_AS_CLASS:
        signers = _forged(authors, rng.choice(FORGERY_RATES) * errors**0.5, rng)
        return Request(signed_by(signers)), signers
    same: Sequence = ()
    different: Sequence | Array = ()
    expect, count = None, None
    if example.shape >= 0 and rng.random() < (0.9 if question == "accounts" else SHARE_EXPECTED):
        is_mistaken = question != "accounts" and rng.random() < SHARE_MISTAKEN * errors
        expect = rng.choice(EXPECTATIONS) if is_mistaken else EXPECTATIONS[example.shape]
    if question in ("groups", "accounts"):
        if rng.random() < SHARE_SIGNED * (4 if len(authors) > 60 else 1):
            signers, expect = _some_signed(authors, rng), expect if rng.random() < 0.3 else None
        elif rng.random() < SHARE_ANSWERED:
            same, different = _answers(example, rng)
        count = len(np.unique(authors)) if rng.random() < SHARE_COUNTED else None
    elif question == "attribution" and np.isin(authors, signers).all() and rng.random() < 2 * SHARE_CLOSED:
        count = len(np.unique(authors))
    return Request(signed_by(signers, same, different), count, 0, expect, question == "accounts"), signers


def signed_by(signers: Ints, same: Sequence = (), different: Sequence | Array = ()) -> Constraints:
    signed = np.flatnonzero(signers != UNSIGNED)
    _, firsts, own = np.unique(signers[signed], return_index=True, return_inverse=True)
    joined = np.column_stack([signed[firsts][own], signed]).tolist()
    return Constraints.close(range(len(signers)), [*same, *joined], different, signed[firsts].tolist())


def _some_signed(authors: Ints, rng: random.Random) -> Ints:
    draws = np.random.default_rng(rng.getrandbits(32))
    is_known = draws.random(authors.max() + 1) < rng.uniform(0.2, 1.3)
    return np.where(
        is_known[authors] & (draws.random(len(authors)) < rng.uniform(0.2, 0.95)), authors, UNSIGNED
    )


def _forged(authors: Ints, rate: float, rng: random.Random) -> Ints:
    """Mostly by a ghostwriter, who signs nothing; else by a classmate."""
    signers, ghosts = authors.copy(), np.flatnonzero(np.isin(np.bincount(authors), (1, 2))).tolist()
    rng.shuffle(ghosts)
    for _ in range(sum(rng.random() < rate for _ in authors)):
        is_ghost = ghosts and rng.random() < 0.75
        forged = np.flatnonzero(authors == ghosts.pop()) if is_ghost else [rng.randrange(len(authors))]
        signers[forged] = rng.choices(signers.tolist(), k=len(forged))
    return signers


def _answers(example: Example, rng: random.Random) -> tuple[list, Array]:
    """About pairs at random, or about the likeliest, as a review asks. Some people list only true pairs."""
    pairs, draws = len(example.first), np.random.default_rng(rng.getrandbits(32))
    most = 2 + min(0.35 * pairs, 4 * len(example.authors))
    count = int(rng.choice((log_uniform(1, most, rng), rng.uniform(1, most))))
    likeness = example.pairs[:, RELATIVE].sum(axis=1, dtype=np.float32) * rng.choice((0, 0.7))
    is_true = example.authors[example.first] == example.authors[example.second]
    asked = np.argsort(-likeness - draws.gumbel(size=pairs))
    if rng.random() < SHARE_ONE_SIDED:
        asked, count = asked[is_true[asked]], 1 + count // 4
    asked = asked[:count]
    ends = np.column_stack([example.first[asked], example.second[asked]])
    return ends[is_true[asked]].tolist(), ends[~is_true[asked]]


def _compare(pools: Sequence[Pool], w: Weights, problem: Problem, rng: random.Random) -> Comparison:
    topic, listed = rng.random() >= SHARE_WITHOUT_TOPIC, rng.random() >= SHARE_UNLISTED
    w = as_unseen(w, pools, problem.pool)
    return Comparison(problem.texts, len(problem.authors), w, topic, LONGEST, Run(jobs=1), listed)


def _example(problem: Problem, weighed: Weighed) -> Example:
    shape = EXPECTATIONS.index(problem.shape) if problem.shape else -1
    facts = np.array([shape, list(QUESTIONS).index(problem.question)])
    first, second = (end.astype(np.int32) for end in weighed[:2])
    return Example(first, second, *weighed[2:], problem.authors, problem.signers, facts)
