"""The stages of a large run, each of which leaves a checkpoint, and the Evidence that they add up to."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from samehand.core.arrays import Array, Floats, Ints
from samehand.core.errors import SamehandError
from samehand.core.evidence import Evidence, Term, logit, pair_position, shift_to_share, sigmoid
from samehand.features.measures import MEASURES_TERM
from samehand.runtime.run import Run
from samehand.scoring.fusion.large import budget, rounds
from samehand.scoring.fusion.large.features import Features, chosen_views, read_collection
from samehand.scoring.fusion.large.links import Links, Outcome
from samehand.scoring.fusion.large.model import SHIPPED, Judge, Model, fuse, load_model
from samehand.scoring.fusion.large.rounds import State
from samehand.scoring.fusion.large.rows import Rows
from samehand.scoring.fusion.large.space import Space, build_space, reread_space
from samehand.scoring.fusion.large.tables import Table, key

PRIOR = Term("prior", "collection", "The odds for any pair, given the collection and the texts' lengths")
GROUPS = Term("pooled groups", "collection", "How each text fits the other's group, and its rival groups")
UNLISTED = 0.05  # the most for a pair that no search brought up
MISSED = 0.5  # true pairs that no search brought up, for each that one did


def gather(texts: Sequence[str], limit: int, topic: bool, run: Run) -> Evidence:
    model = load_model(topic)
    job = ("large", _fingerprint(texts), limit, topic)
    space, table = _read_space(texts, limit, topic, job, run)
    outcome = Outcome(_grow_groups(space, model, job, run), space.texts.lengths)
    first, second = outcome.listed_pairs()
    links = Links(outcome, first, second, space.closeness(space.texts, space.texts, first, second, run))
    arrays = {
        "levels": table,
        "lengths": outcome.lengths,
        **space.scales._asdict(),
        **_flatten(outcome.state),
    }
    del space
    scores, contributions = _weigh(links, model.links)
    alone = sigmoid(model.alone.log_odds(outcome.signs_of_company(first, second, scores)).clip(-9, 6))
    return Evidence(
        len(texts),
        scores,
        "probability",
        pairs=np.stack([first, second]),
        terms=(PRIOR, *(view.term for view in chosen_views(topic)), MEASURES_TERM, GROUPS),
        contributions=contributions,
        state=arrays | {"alone": alone},
        details={"strategy": "candidates", "characters_read": limit, "topic": topic},
        warnings=_warnings(texts, limit, run),
    )


def overlay(dense: Evidence, pooled: Evidence, share: float) -> Evidence:
    """Evidence for all pairs, with the probabilities that pooling found and the share that they deserve."""
    first, second = pooled.pair_indices()
    log_odds, listed = logit(dense.scores), pair_position(first.astype(np.int64), second, dense.size)
    missed = min(MISSED * pooled.scores.sum() / len(log_odds), UNLISTED)
    scores = np.minimum(sigmoid(log_odds + shift_to_share(log_odds, missed)), UNLISTED).astype(np.float32)
    scores[listed] = pooled.scores
    groups = pooled.state["groups"]
    arrays = {
        "author_counts": (1 - share) * dense.state["author_counts"] + share * _author_counts(groups),
        "pooled_scores": scores,
        "pooled_groups": groups,
        "pooled_alone": pooled.state["alone"],
        "pooled_share": np.array(share),
    }
    return replace(dense, state=arrays, warnings=pooled.warnings)


def _author_counts(groups: Ints) -> Floats:
    """Pooling errs mostly by leaving texts apart, so its groups and lone texts are near the upper bound."""
    sizes, count = np.bincount(groups), np.arange(1, len(groups) + 1)
    possible = (count >= np.count_nonzero(sizes > 1) / 2) & (count <= 1.2 * np.count_nonzero(sizes))
    odds = possible / np.sqrt(count)
    return odds / odds.sum()


def add_pair(evidence: Evidence, i: int, j: int, texts: Sequence[str]) -> Evidence:
    """The same evidence, with the pair of rows i < j, whose texts these are."""
    assert evidence.pairs is not None and evidence.contributions is not None
    if not all(texts):
        raise SamehandError(
            "This pair is not among the stored links, and the result was saved without its texts. "
            "Load it with the original files as its inputs."
        )
    limit, topic = evidence.details["characters_read"], evidence.details["topic"]
    space = reread_space(texts, limit, topic, evidence.size, evidence.state)
    closeness = space.closeness(space.texts, space.texts, np.array([0]), np.array([1]), Run(jobs=1))
    outcome = Outcome(_restore(evidence.state), evidence.state["lengths"])
    links = Links(outcome, np.array([i]), np.array([j]), closeness)
    scores, contributions = _weigh(links, load_model(topic).links)
    place = np.searchsorted(key(*evidence.pairs), key(links.first, links.second))
    return replace(
        evidence,
        pairs=np.insert(evidence.pairs, place, [[i], [j]], axis=1),
        scores=np.insert(evidence.scores, place, scores),
        contributions=np.insert(evidence.contributions, place, contributions, axis=1),
    )


def _read_space(texts: Sequence[str], limit: int, topic: bool, job: tuple, run: Run) -> tuple[Space, Array]:
    if kept := run.recall(job):
        logging.getLogger("samehand").info("Resuming from the stages that an earlier run finished.")
        found = Features(Rows(kept["starts"], kept["entries"]), kept["lengths"], kept["measures"])
        levels, table = kept["levels"], kept["table"]
    else:
        found, levels, table = read_collection(texts, limit, topic, run)
        parts = {"lengths": found.lengths, "measures": found.measures, "levels": levels, "table": table}
        run.remember(job, found.rows._asdict() | parts)
    return build_space(found, levels, len(texts), topic), table


def _grow_groups(space: Space, model: Model, job: tuple, run: Run) -> State:
    state = State.start(space.size)
    with run.progress.bar("Growing groups", len(rounds.ROUNDS)) as advance:
        for number, (step, judge) in enumerate(zip(rounds.ROUNDS, model.rounds, strict=True)):
            if kept := run.recall((*job, number)):
                state = _restore(kept)
            else:
                state = rounds.play(space, state, step, judge, run)
                run.remember((*job, number), _flatten(state))
            advance()
    return state


def _weigh(links: Links, judge: Judge) -> tuple[Floats, Floats]:
    """The pairs' probabilities, and the terms that add up to their log-odds."""
    log_odds, fused = judge.log_odds(links), fuse(links, judge.weights)
    terms = np.empty((links.closeness.shape[1] + 2, len(links)), np.float32)
    np.multiply(links.closeness.T, judge.weights[: len(terms) - 2, None], out=terms[1:-1])
    terms[0], terms[-1] = fused - terms[1:-1].sum(axis=0), log_odds - fused
    return sigmoid(log_odds.astype(float)), terms


def _flatten(state: State) -> dict[str, Array]:
    return {
        "groups": state.labels,
        "link_keys": state.links.keys,
        "links": state.links.values,
        "fit_keys": state.fits.keys,
        "fits": state.fits.values,
    }


def _restore(arrays: Mapping[str, Array]) -> State:
    links, fits = (Table(arrays[f"{name}_keys"], arrays[f"{name}s"]) for name in ("link", "fit"))
    return State(arrays["groups"], links, fits)


def _fingerprint(texts: Sequence[str]) -> str:
    digest = hashlib.sha256(SHIPPED.read_bytes())
    for text in texts:
        digest.update(text.encode() + b"\xff")
    return digest.hexdigest()


def _warnings(texts: Sequence[str], limit: int, run: Run) -> tuple[str, ...]:
    warnings = []
    if run.model is not None:
        warnings.append(
            f"--model was not used: it applies where all pairs are compared, and these {len(texts):,} texts "
            "were too many for that. The built-in model for large collections was used instead."
        )
    if limit < budget.MOST_CHARACTERS and (cut := sum(len(text) > limit for text in texts)):
        warnings.append(
            f"To stay within --memory, only {limit:,} characters were read of each longer text "
            f"({cut:,} of them). More memory gives better groups."
        )
    return tuple(warnings)
