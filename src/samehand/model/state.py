"""The model's work as Evidence, which keeps enough of it to run the network again on new answers."""

from dataclasses import replace

import numpy as np

from samehand.core.evidence import Evidence, Term, sigmoid
from samehand.model import honesty, inference
from samehand.model.cohort import IS_STYLE, TERMS
from samehand.model.comparison import MOST_FOR_ALL_PAIRS, Weighed
from samehand.model.conditions import prior_log_odds
from samehand.model.layers import Weights
from samehand.model.weights import load_model
from samehand.partition import Request
from samehand.runtime.run import Run

PRIOR = Term("prior", "collection", "The odds for any pair before a text is read, from what you expect")
_WEIGHTS = "weights."  # kept with the result, so that it needs no model file and outlives the shipped one


def as_evidence(found: Weighed, weights: Weights, topic: bool) -> Evidence:
    """Until `infer` has run, the scores rest on the terms alone."""
    size, used = len(found.texts), np.flatnonzero(IS_STYLE | topic)
    contributions = np.zeros((1 + len(used), len(found.first)), np.float32)
    for row, term in enumerate(used, 1):
        contributions[row] = found.pairs[:, term]
    return Evidence(
        size,
        sigmoid(contributions.sum(axis=0, dtype=float).clip(-30, 30)),
        "probability",
        pairs=np.array(found[:2], np.int32) if size > MOST_FOR_ALL_PAIRS else None,
        terms=(PRIOR, *(TERMS[term] for term in used)),
        contributions=contributions,
        kinds=found.kinds,
        state={
            "pair_inputs": found.pairs,
            "text_inputs": found.texts,
            **{_WEIGHTS + name: table.astype(np.float16) for name, table in weights.items()},
        },
    )


def as_weighed(evidence: Evidence) -> Weighed | None:
    """None for evidence that holds only its scores."""
    if "pair_inputs" not in (state := evidence.state) or evidence.kinds is None:
        return None
    return Weighed(*evidence.pair_indices(), state["pair_inputs"], state["text_inputs"], evidence.kinds)


def infer(evidence: Evidence, request: Request, run: Run | None = None) -> Evidence:
    """Without the network's inputs, answers settle their own pairs and revise no other."""
    state, said = evidence.state, np.array(request.expect or "")
    is_plain = not request.constraints and not len(request.constraints.named) and request.authors is None
    if (is_plain and state.get("expect") == said) or not (weighed := as_weighed(evidence)):
        return evidence
    assert evidence.contributions is not None
    weights, contributions = weights_of(evidence), evidence.contributions
    beliefs = inference.infer(weights, weighed, request, run)._asdict()
    if contributions[0, 0] != (
        prior := np.float32(prior_log_odds(weights["prior"], evidence.size, request.expect))
    ):
        contributions = contributions.copy() if "expect" in state else contributions
        contributions[0] = prior
    unusual = honesty.share_below(weights["honest"], beliefs["genuine"])
    beliefs["genuine"] = np.array([beliefs["genuine"], unusual])
    return replace(
        evidence,
        scores=sigmoid(beliefs.pop("log_odds").astype(float)),
        contributions=contributions,
        state={**state, "expect": said if is_plain else np.array("answers")},
        **beliefs,
    )


def same_weights(one: Evidence, other: Evidence) -> bool:
    names = (name for name in one.state.keys() & other.state.keys() if name.startswith(_WEIGHTS))
    return all(np.array_equal(one.state[name], other.state[name]) for name in names)


def uses_topic(evidence: Evidence) -> bool:
    return any(term.kind == "topic" for term in evidence.terms)


def weights_of(evidence: Evidence) -> Weights:
    own = (name for name in evidence.state if name.startswith(_WEIGHTS))
    weights = {name.removeprefix(_WEIGHTS): evidence.state[name].astype(np.float32) for name in own}
    return weights or load_model(None)
