"""Which known author wrote each of the other texts."""

import math

import numpy as np

from samehand.core.analysis import ONE_HAND, Analysis, Works
from samehand.core.arrays import Ints
from samehand.core.evidence import Evidence
from samehand.core.knowledge import NOBODY
from samehand.partition.signatures import by_author
from samehand.questions.discriminant import second_opinion

ALWAYS_LISTED = 5  # authors for each text; more are listed only from WORTH_LISTING up
WORTH_LISTING = 0.01
LEAST_DOUBT = 0.005  # that the author is none of the known ones, unless the user has said
SURENESS = 0.75  # the power of the odds that was best calibrated on held-out cases
FEWEST_TO_CHECK = 20  # signed texts

Candidates = dict[str, float | None]


def attribute(analysis: Analysis) -> dict[int, Candidates]:
    """For each scored text that is not signed, its likely authors and NOBODY, the likeliest first.

    A method without probabilities gives None for each, and lists only the author of the text's group.
    """
    known = analysis.knowledge.known
    if not known:
        return {}
    unsigned = sorted(set(np.flatnonzero(analysis.rows >= 0).tolist()) - known.keys())
    if works := analysis.by_work:
        return _of_parts(analysis, works, unsigned)
    groups = {position: analysis.names.get(int(analysis.labels[position])) for position in unsigned}
    if analysis.evidence.kind != "probability":
        return {position: dict.fromkeys([name or NOBODY, NOBODY]) for position, name in groups.items()}

    blocks, apart = analysis.constraints.blocks, analysis.constraints.refused
    name_of_block = {int(blocks[position]): name for position, name in known.items()}
    is_named = np.isin(np.arange(analysis.constraints.block_count), list(name_of_block))
    refused = np.bincount(apart[is_named[apart[:, ::-1]]], minlength=len(is_named))
    scored_blocks = blocks[analysis.scored]
    author_of = np.where(is_named[scored_blocks], scored_blocks, -1)
    means = by_author(analysis.evidence, analysis.scores, author_of)
    strangers = 1.0 if analysis.evidence.pairs is None else _share_of_strangers(analysis.evidence, author_of)
    starts = np.searchsorted(means.rows, np.arange(len(scored_blocks) + 1))
    opinion = second_opinion(analysis.evidence, author_of)
    opinion_names = [name_of_block[block] for block in opinion.authors.tolist()] if opinion else []

    found: dict[int, Candidates] = {}
    for position in unsigned:
        block, row = int(blocks[position]), analysis.rows[position]
        if block in name_of_block:
            found[position] = {name_of_block[block]: 1.0, NOBODY: 0.0}
            continue
        own = slice(starts[row], starts[row + 1])
        chances = dict(
            zip(map(name_of_block.get, means.authors[own]), means.values[own].tolist(), strict=True)
        )
        if groups[position] is not None:  # in a large collection it may have joined through other texts
            chances.setdefault(groups[position], float(analysis.confidence[position]))
        if refused[block] == len(name_of_block):
            found[position] = _ranked(chances, 1.0)
            continue
        if analysis.knowledge.closed:
            chances, nobody = _tempered(chances, 0.0, 1.0)
        else:
            total = sum(chances.values())
            scale = (1 - LEAST_DOUBT) / max(total, 1 - LEAST_DOUBT)
            nobody = strangers * (1 - max(total * scale, 1e-6))
            chances = {name: chance * scale for name, chance in chances.items()}
            chances, nobody = _tempered(chances, nobody, total * scale + nobody)
        if opinion:
            log_odds = dict(zip(opinion_names, opinion.log_odds[row].tolist(), strict=True))
            chances, nobody = _pooled(chances, nobody, log_odds, opinion.weight)
        found[position] = _ranked(chances, nobody)
    return found


def _of_parts(analysis: Analysis, works: Works, unsigned: list[int]) -> dict[int, Candidates]:
    """Each part has the verdict of its hand. A signature on another part is not certain of this one."""
    blocks, found = analysis.constraints.blocks, attribute(works.analysis)
    name_of_block = {int(blocks[position]): name for position, name in analysis.knowledge.known.items()}

    def verdict(position: int) -> Candidates:
        hand = int(works.of_row[analysis.rows[position]])
        chances = found.get(hand) or {works.analysis.knowledge.known.get(hand, NOBODY): 1.0}
        name = name_of_block.get(int(blocks[position])) or next(iter(chances))
        if analysis.evidence.kind != "probability":
            return dict.fromkeys([name, NOBODY])
        if blocks[position] in name_of_block:
            return {name: 1.0, NOBODY: 0.0}
        is_assumed = chances[name] == 1 and name != NOBODY and not analysis.knowledge.closed
        return {name: ONE_HAND, NOBODY: 1 - ONE_HAND} if is_assumed else dict(chances)

    return {position: verdict(position) for position in unsigned}


def _share_of_strangers(evidence: Evidence, author_of: Ints) -> float:
    """Of the texts with no link to a known author, the share that is by none of them.

    A large collection lists only some of the true links. The signed texts show how many are missed.
    """
    means = by_author(evidence, evidence.scores, author_of)
    is_own, signed = means.authors == author_of[means.rows], author_of >= 0
    checkable = np.count_nonzero(np.bincount(author_of[signed])[author_of[signed]] > 1)
    if checkable < FEWEST_TO_CHECK or signed.all():
        return 1.0
    found = max(means.values[is_own].sum() / checkable, 1e-3)
    by_chance = means.values[signed[means.rows] & ~is_own].sum() / signed.sum()
    linked = means.values[~signed[means.rows]].sum() / (~signed).sum()
    by_known = np.clip((linked - by_chance) / found, 0, 0.8)  # never rule strangers out
    return float((1 - by_known) / (1 - by_known * found))


def _tempered(chances: dict, nobody: float, whole: float) -> tuple[dict, float]:
    """Less sure, and adding up to `whole`. The unlikely authors count as one, or a thousand would add up."""
    ranked = sorted(chances, key=lambda name: -chances[name])
    rest = sum(chances[name] for name in ranked[ALWAYS_LISTED:])
    weights = {
        name: chances[name] * (chances[name] if rank < ALWAYS_LISTED else rest) ** (SURENESS - 1)
        if chances[name]
        else 0.0
        for rank, name in enumerate(ranked)
    }
    scale = whole / (sum(weights.values()) + nobody**SURENESS or 1)
    return {name: weight * scale for name, weight in weights.items()}, nobody**SURENESS * scale


def _pooled(chances: dict, nobody: float, log_odds: dict, weight: float) -> tuple[dict, float]:
    """The weighted mean of two sets of log-odds. What the user ruled out stays so."""
    weights = {name: own ** (1 - weight) * math.exp(weight * log_odds[name]) for name, own in chances.items()}
    total = sum(weights.values()) + nobody ** (1 - weight) or 1
    return {name: own / total for name, own in weights.items()}, nobody ** (1 - weight) / total


def _ranked(chances: dict, nobody: float) -> Candidates:
    ranked = sorted(chances.items(), key=lambda item: (-item[1], item[0]))
    listed = ranked[:ALWAYS_LISTED] + [item for item in ranked[ALWAYS_LISTED:] if item[1] >= WORTH_LISTING]
    return dict(sorted([(NOBODY, nobody), *listed], key=lambda item: -item[1]))
