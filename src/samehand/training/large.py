"""Fits the model for large collections: `python -m samehand.training.large CORPUS... -o FILE`.

The rounds are fitted in turn, each on the groups that the fitted rounds before it have made.
"""

import argparse
import gzip
import json
import logging
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import Array, Floats, Ints, members
from samehand.core.evidence import sigmoid
from samehand.evaluation.metrics import bcubed
from samehand.runtime.run import Run, single_threaded_blas
from samehand.scoring.fusion.large import rounds
from samehand.scoring.fusion.large.budget import MOST_CHARACTERS
from samehand.scoring.fusion.large.features import read_collection
from samehand.scoring.fusion.large.links import Links, Outcome
from samehand.scoring.fusion.large.model import Judge, Model, Network, Question, chunks, format_models, fuse
from samehand.scoring.fusion.large.space import build_space, random_pairs
from samehand.scoring.fusion.large.tables import distinct
from samehand.training.problems import Problem

HIDDEN = 24
BATCH = 1024
ROWS = 12_000  # from each collection, for each network

log = logging.getLogger("samehand")


class Shape(NamedTuple):
    authors: float  # the share of the corpus's that are used
    single: float  # the share of those who give one text
    mean: float  # the texts that the others give, as far as they have them
    characters: int = MOST_CHARACTERS


SHAPES = (
    Shape(1, 0, 99),
    Shape(0.3, 0, 99),
    Shape(0.1, 0, 99),
    Shape(0.02, 0, 99),
    Shape(0.08, 0.3, 3),
    Shape(0.2, 0.8, 3),
    Shape(1, 0.2, 5),
    Shape(0.4, 0.1, 4),
    Shape(1, 0.5, 3),
    Shape(1, 0.7, 2.5),
    Shape(1, 0.9, 3),
    Shape(1, 0.85, 99),
    Shape(1, 1, 1),
    Shape(0.4, 0, 99, 250),
    Shape(1, 0.75, 4, 250),
    Shape(1, 0.3, 3, 500),
    Shape(0.15, 0, 99, 120),
    Shape(1, 0.95, 3, 120),
)
MIXED_SHAPES = (
    Shape(0.5, 0, 99, 3000),
    Shape(1, 0.3, 4),
    Shape(1, 0.7, 3),
    Shape(1, 1, 1),
    Shape(0.7, 0.2, 10, 400),
    Shape(1, 0.8, 4, 400),
)
FEWEST_TEXTS = 200


def read_authors(path: Path) -> list[list[str]]:
    """Each author's texts, from JSON Lines with `author` and `text`. One text is kept of each `work`."""
    works: dict[str, dict[object, str]] = defaultdict(dict)
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for number, row in enumerate(map(json.loads, lines)):
            works[row["author"]].setdefault(row.get("work", number), row["text"])
    return [list(texts.values()) for texts in works.values()]


def draw(authors: Sequence[Sequence[str]], shape: Shape, seed: int) -> Problem:
    rng, drawn = np.random.default_rng(seed), []
    for author in rng.permutation(len(authors))[: round(shape.authors * len(authors))]:
        count = 1 if rng.random() < shape.single else 1 + rng.geometric(1 / max(shape.mean - 1, 1))
        taken = rng.permutation(len(authors[author]))[: None if count > 1 and shape.mean >= 99 else count]
        drawn += [(authors[author][text], author) for text in taken]
    drawn = [drawn[place] for place in rng.permutation(len(drawn))]
    lengths = shape.characters * rng.lognormal(0, 0.4, len(drawn))
    texts = [text[: int(length)] for (text, _), length in zip(drawn, lengths, strict=True)]
    return Problem(texts, np.array([author for _, author in drawn]), str(tuple(shape)))


def draw_all(paths: Sequence[Path]) -> Iterator[Problem]:
    corpora = [read_authors(path) for path in paths]
    for authors in corpora:
        drawn = (draw(authors, shape, seed) for seed, shape in enumerate(SHAPES))
        yield from (problem for problem in drawn if len(problem.texts) >= FEWEST_TEXTS)
    # Without these, the model would take a language or a genre for an author.
    rng = np.random.default_rng(0)
    for seed, shape in enumerate(MIXED_SHAPES if len(corpora) > 1 else ()):
        some = [
            own[place] for own in corpora for place in rng.permutation(len(own))[: rng.integers(150, 900)]
        ]
        yield draw(some, shape, seed)


def fit(problems: Sequence[Problem], topic: bool, run: Run) -> Model:
    rng = np.random.default_rng(run.seed)
    spaces = [
        build_space(*read_collection(p.texts, MOST_CHARACTERS, topic, run)[:2], len(p.texts), topic)
        for p in problems
    ]
    states, judges = [rounds.State.start(space.size) for space in spaces], []
    for step in rounds.ROUNDS:
        asked = [rounds.ask(space, state, step, run) for space, state in zip(spaces, states, strict=True)]
        answers = [_answer(each, problem.authors, rng) for each, problem in zip(asked, problems, strict=True)]
        judges.append(judge := _fit_judge(asked, answers, rng))
        states = [
            rounds.settle(each, sigmoid(judge.log_odds(each)), state)
            for each, state in zip(asked, states, strict=True)
        ]
        reached = (bcubed(state.labels, p.authors)[0] for state, p in zip(states, problems, strict=True))
        log.info("F on the training collections: %s", " ".join(f"{f:.3f}" for f in reached))

    links, answers = [], []
    for space, state, problem in zip(spaces, states, problems, strict=True):
        # Users ask about any pair, so some are drawn at random.
        outcome = Outcome(state, space.texts.lengths)
        pairs = np.hstack([outcome.listed_pairs(), np.sort(random_pairs(space.size, 3 * space.size), axis=0)])
        first, second = distinct(*pairs)
        links.append(
            Links(outcome, first, second, space.closeness(space.texts, space.texts, first, second, run))
        )
        answers.append(problem.authors[first] == problem.authors[second])
    judge = _fit_judge(links, answers, rng)
    signs = [e.outcome.signs_of_company(e.first, e.second, sigmoid(judge.log_odds(e)))[:3000] for e in links]
    alone = [(np.bincount(problem.authors)[problem.authors] == 1)[:3000] for problem in problems]
    return Model(judges, judge, _fit_network(np.concatenate(signs), np.concatenate(alone), None, hidden=6))


def _answer(asked: rounds.Candidates, authors: Ints, rng: np.random.Generator) -> Array:
    """Whether a text drawn from one side of each pair shares its author with one from the other."""
    order, sizes = np.concatenate(members(asked.labels)), np.bincount(asked.labels)
    starts = np.cumsum(sizes) - sizes

    def member(groups: Ints, spared: Array) -> Ints:
        return order[starts[groups] + rng.integers(sizes[groups] - spared)]

    one = member(asked.group, asked.inside)
    other = asked.other - len(sizes) if asked.step.moves else member(asked.other, asked.inside)
    one = np.where(one == other, order[starts[asked.group] + sizes[asked.group] - 1], one)
    return authors[one] == authors[other]


def _fit_judge(questions: Sequence[Question], answers: Sequence[Array], rng: np.random.Generator) -> Judge:
    from sklearn.linear_model import LogisticRegression

    taken = [rng.permutation(len(answer))[:ROWS] for answer in answers]
    rows = [
        np.concatenate([question.evidence(part) for part in chunks(len(question))])[some]
        for question, some in zip(questions, taken, strict=True)
    ]
    truth = np.concatenate([answer[some] for answer, some in zip(answers, taken, strict=True)])
    regression = LogisticRegression(solver="newton-cholesky", fit_intercept=False)
    weights = regression.fit(np.concatenate(rows, dtype=float), truth).coef_[0].astype(np.float32)

    # Most candidates are plainly false. The network sees few of those, and they weigh more.
    signs, truths, shares = [], [], []
    for question, answer in zip(questions, answers, strict=True):
        fused = fuse(question, weights)
        interest = np.sqrt(sigmoid(fused)).clip(0.05, 0.5)
        chance = np.minimum(interest * ROWS * max(1, len(fused) / 50_000) ** 0.5 / interest.sum(), 1)
        some = rng.random(len(fused)) < chance
        parts = zip(question.signs(fused), chunks(len(fused)), strict=True)
        signs += [block[some[part]] for block, part in parts]
        truths.append(answer[some])
        shares.append(chance.max() / chance[some])
    return Judge(weights, _fit_network(np.concatenate(signs), np.concatenate(truths), np.concatenate(shares)))


def _fit_network(rows: Floats, truth: Array, weights: Floats | None, hidden: int = HIDDEN) -> Network:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    centre, scale = rows.mean(axis=0, dtype=float), rows.std(axis=0, dtype=float)
    scale[scale < 1e-3] = np.inf
    rows = ((rows - centre) / scale).astype(np.float32)
    batch = min(BATCH, len(rows) // 20)
    network = MLPClassifier((hidden,), alpha=0.1, batch_size=batch, random_state=0, warm_start=True)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rate, epochs in ((0.01, 8), (0.001, 3)):
            network.set_params(learning_rate_init=rate, max_iter=epochs)
            network.fit(rows, truth, sample_weight=weights)
    (first, last), (bias, offset) = network.coefs_, network.intercepts_
    first = first / scale[:, None]
    return Network(*(part.astype(np.float32) for part in (first, bias - centre @ first, last[:, 0], offset)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the model for large collections.")
    parser.add_argument("corpora", nargs="+", type=Path, help="JSON Lines with author and text")
    parser.add_argument("-o", "--output", required=True, type=Path)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    problems = list(draw_all(arguments.corpora))
    if not problems:
        parser.error(f"no corpus gives a collection of {FEWEST_TEXTS:,} texts")
    with single_threaded_blas():
        models = {"default": fit(problems, True, Run()), "style": fit(problems, False, Run())}
    card = {"corpora": [path.name.split(".")[0] for path in arguments.corpora], "collections": len(problems)}
    arguments.output.write_bytes(format_models(models, card))


if __name__ == "__main__":
    main()
